"""The one reader of times and durations, as people and LMSs write them. An ambiguous one is refused."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from mlkata.errors import UserError

_EXAMPLE = "Write it like '2027-03-01 23:59 Europe/Berlin' or '2027-03-01 23:59 +01:00'."
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# A date of numbers alone must start with the year, since 01/02/2027 is two days.
_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    rf"{_WEEKDAY}(?P<day>\d\d?) {_MONTH},? (?P<year>\d{{4}})",
    rf"{_WEEKDAY}{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}})",
)
# Brightspace leaves out the colon before AM or PM, and Blackboard's file names have hyphens for it.
_CLOCK = (
    r"(?:T|-|,? (?:at )?)(?P<hour>\d\d?)(?:[:-]|(?=\d\d ?[AP]M))(?P<minute>\d\d)"
    r"(?:(?::|(?<=-\d\d)-)(?P<second>\d\d(?:\.\d+)?))?(?: ?(?P<half>[AP]M)\b)? ?(?P<zone>\S*)"
)
_TIMES = [re.compile(date + _CLOCK, re.IGNORECASE) for date in _DATES]
# As `date` prints it.
_TIMES.append(re.compile(rf"{_WEEKDAY}{_MONTH} (?P<day>\d\d?){_CLOCK} (?P<year>\d{{4}})", re.IGNORECASE))
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?)(?::?([0-5]\d))?", re.IGNORECASE)
_AMOUNT = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(d|days?|h|hours?|m|min|minutes?)(?![a-z]) ?")
_SECONDS = {"d": 86400, "h": 3600, "m": 60}


class UnclearZone(UserError):
    """The text is a time, but of which zone is not known."""


def parse_time(text: str, default_zone: str = "", *, takes_earlier: bool = False) -> datetime:
    """The moment in UTC. In the hour that repeats when clocks go back, a student's time `takes_earlier`."""
    match = next(filter(None, (form.fullmatch(_tidied(text)) for form in _TIMES)), None)
    if not match:
        raise UserError(f"'{text}' is not a date with a time of day. {_EXAMPLE}")
    hour, month = int(match["hour"]), match["month"].lower()
    if match["half"] and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (match["half"].upper() == "PM")
    elif match["half"]:
        raise UserError(f"'{text}' mixes the 12-hour and 24-hour clocks. {_EXAMPLE}")
    try:
        date = int(match["year"]), _MONTHS.index(month) + 1 if month.isalpha() else int(month), int(match["day"])
        clock = datetime.fromisoformat(
            f"{datetime(*date):%Y-%m-%d} {hour:02}:{match['minute']}:{match['second'] or '00'}"
        )
        if not 1970 < clock.year < 3000:
            raise ValueError("the year is out of range")
    except (ValueError, OverflowError) as error:
        raise UserError(f"'{text}' is not a real time: {error}.") from error
    if not (match["zone"] or default_zone):
        raise UnclearZone(f"'{text}' has no time zone. {_EXAMPLE} Or set timezone in mlkata.toml.")
    moments = _moments(clock, match["zone"], default_zone)
    if len(moments) > 1 and not takes_earlier:
        raise UserError(f"Clocks change at '{text}', so it is unclear. Give an offset such as +01:00 instead.")
    return min(moments)


def _moments(clock: datetime, zone: str, default_zone: str) -> set[datetime]:
    """An abbreviation is clear if it is what the default zone calls itself at that time."""
    if default_zone and zone.isalpha():
        local = [clock.replace(tzinfo=parse_zone(default_zone), fold=fold) for fold in (0, 1)]
        if named := {each.astimezone(UTC) for each in local if each.tzname() == zone.upper()}:
            return named
    return {clock.replace(tzinfo=parse_zone(zone or default_zone), fold=fold).astimezone(UTC) for fold in (0, 1)}


def parse_zone(name: str) -> tzinfo:
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2]) <= 14:
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    # CST is three zones, and EST ignores summer time, so only a place will do.
    if name.lower() in _places():
        return ZoneInfo(_places()[name.lower()])
    raise UnclearZone(f"'{name}' is not a clear time zone. Use a place such as America/New_York, an offset, or UTC.")


@cache
def _places() -> dict[str, str]:
    # Etc/GMT+5 is five hours behind GMT.
    return {zone.lower(): zone for zone in available_timezones() if "/" in zone and "GMT" not in zone}


def parse_duration(text: str) -> timedelta:
    tidy = _tidied(text).lower()
    if tidy != "0" and (not tidy or _AMOUNT.sub("", tidy)):
        raise UserError(f"'{text}' is not a duration. Write it like 2d, 36h or 1h30m.")
    return timedelta(seconds=round(sum(float(count) * _SECONDS[unit[0]] for count, unit in _AMOUNT.findall(tidy))))


def time_text(time: datetime, zone: str = "") -> str:
    return f"{time.astimezone(parse_zone(zone or 'UTC')):%Y-%m-%d %H:%M} {zone or 'UTC'}"


def duration_text(duration: timedelta) -> str:
    minutes = -(-duration // timedelta(minutes=1))
    parts = {"d": minutes // 1440, "h": minutes // 60 % 24, "m": minutes % 60}
    return " ".join(f"{count}{unit}" for unit, count in parts.items() if count) or "0m"


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())
