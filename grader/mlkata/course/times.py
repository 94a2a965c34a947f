"""Times and durations as people type them. A time that could mean two moments is refused."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from mlkata.errors import UserError

_EXAMPLE = "Write it like '2027-03-01 23:59 Europe/Berlin' or '2027-03-01 23:59 +01:00'."
_TIME = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)[T ](?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?)"
    r"(?: ?(?P<half>[AP]M)\b)? ?(?P<zone>\S*)",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-]\d\d(?::?[0-5]\d)?)", re.IGNORECASE)
_AMOUNT = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(d|days?|h|hours?|m|min|minutes?)(?![a-z]) ?")
_SECONDS = {"d": 86400, "h": 3600, "m": 60}


def parse_time(text: str, default_zone: str = "") -> datetime:
    """The moment in UTC."""
    match = _TIME.fullmatch(_tidied(text))
    if not match:
        raise UserError(f"'{text}' is not a date with a time of day. {_EXAMPLE}")
    if not (zone := match["zone"] or default_zone):
        raise UserError(f"'{text}' has no time zone. {_EXAMPLE} Or set timezone in mlkata.toml.")
    hour = int(match["hour"])
    if match["half"] and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (match["half"].upper() == "PM")
    elif match["half"]:
        raise UserError(f"'{text}' mixes the 12-hour and 24-hour clocks. {_EXAMPLE}")
    try:
        time = datetime.fromisoformat(f"{match['date']} {hour:02}{match['rest']}").replace(tzinfo=parse_zone(zone))
        if not 1970 < time.year < 3000:
            raise ValueError("the year is out of range")
        if time.utcoffset() != time.replace(fold=1).utcoffset():
            raise UserError(f"Clocks change at '{text}', so it is unclear. Give an offset such as +01:00 instead.")
        return time.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise UserError(f"'{text}' is not a real time: {error}.") from error


def parse_zone(name: str) -> tzinfo:
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if (offset := _OFFSET.fullmatch(name)) and int(offset[1][1:3]) <= 14:
        return datetime.fromisoformat(f"2000-01-01 00:00{offset[1]}").tzinfo or UTC
    # CST is three zones, and EST ignores summer time, so only a place will do.
    if name.lower() in _places():
        return ZoneInfo(_places()[name.lower()])
    raise UserError(f"'{name}' is not a clear time zone. Use a place such as America/New_York, an offset, or UTC.")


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
