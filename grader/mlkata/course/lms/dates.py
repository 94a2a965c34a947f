"""Times as an LMS or a spreadsheet writes them in the user's language, reworded for `times.parse_time`."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from typing import NamedTuple

from mlkata.course.times import UnclearZone, parse_time
from mlkata.errors import UserError

_LANGUAGES = (
    "en de fr es it pt nl zh zh_Hant ja ko ru uk pl cs sk sl hr sr bg ro hu el tr sv da nb fi et lv lt ca gl eu id"
)
_CLOCK = re.compile(r"(?<!\d)(\d\d?)(?:[:._]| ?h ?|)(\d\d)(?:[:.](\d\d))?(?=\D*$)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[年년./-] ?(\d\d?) ?[月월./-] ?(\d\d?)[日일]?")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})")
# Words that join the parts of a date and say nothing about it.
_FILLER = re.compile(r"\b(?:at|of|de|del|d|a|à|às|las?|les|um|om|uhr|ore|h|hs|kl|klo|г|р|r|o|m|feira|st|nd|rd|th|er)\b")


class Language(NamedTuple):
    months: dict[str, int]
    weekdays: dict[str, int]
    # The hours that "AM" and "PM" add.
    halves: dict[str, int]


def looks_like_time(text: str) -> bool:
    return len(text) < 80 and bool(re.search(r"\d{4}", text) and re.search(r"\d(?:[:.]| ?h ?)\d\d", text))


def read_time(text: str, zone: str) -> datetime:
    """The moment in UTC. Raises UserError unless every word is understood, and in one way only."""
    try:
        return parse_time(text, zone, takes_earlier=True)
    except UnclearZone:
        raise
    except UserError:
        readings = _readings(text) if len(text) < 80 else set()
        if len(readings) > 1:
            raise UserError(f"'{text}' could be {' or '.join(sorted(readings))}. Write it in that form.") from None
        if not readings:
            raise
        return parse_time(readings.pop(), zone, takes_earlier=True)


def clock_number(text: str) -> int:
    """A number that rises with the time, whatever its zone. 0 if the time cannot be read."""
    try:
        return int(f"{read_time(text, 'UTC'):%Y%m%d%H%M%S}")
    except UserError:
        return 0


def _readings(text: str) -> set[str]:
    text = _plain(text)
    if not (clock := _CLOCK.search(text)):
        return set()
    rest = f"{text[: clock.start()]} {text[clock.end() :]}"
    hour, minute, second = (int(part or 0) for part in clock.groups())
    found = set()
    for code in _LANGUAGES.split():
        language = _language(code)
        for day, words in (days := _days(rest, language)):
            weekday, words = _take(words, language.weekdays)
            half, words = _take(words, language.halves)
            if re.search(r"[\w+]", _FILLER.sub("", words)) or weekday not in (None, day.weekday()):
                continue
            if half is None or 1 <= hour <= 12:
                reading = f"{day} {hour if half is None else hour % 12 + half:02}:{minute:02}:{second:02}"
                # A weekday confirms the month, which languages can disagree on.
                if weekday is not None and len(days) == 1:
                    return {reading}
                found.add(reading)
    return found


def _days(text: str, language: Language) -> list[tuple[date, str]]:
    """Each day that the text could name, with the words that are left."""
    options: list[tuple[str, str | int, str, str]] = []
    numbers = sorted(re.findall(r"\d+", text), key=len)
    if found := _YEAR_FIRST.search(text):
        options = [(found[1], found[2], found[3], text.replace(found[0], " "))]
    elif found := _YEAR_LAST.search(text):
        rest = text.replace(found[0], " ")
        # Only with dots does the day come first everywhere.
        options = [(found[4], found[3], found[1], rest), *[(found[4], found[1], found[3], rest)] * (found[2] != ".")]
    elif [len(number) > 2 for number in numbers] == [False, True]:
        words = re.sub(r"\d+", " ", text)
        for name, month in language.months.items():
            if name in words and (left := _take(words, {name: month}))[0]:
                options.append((numbers[1], month, numbers[0], left[1]))
    days = []
    for year, number, day, rest in options:
        with suppress(ValueError):
            days.append((date(int(year), int(number), int(day)), rest))
    return days


def _take(text: str, names: dict[str, int]) -> tuple[int | None, str]:
    """The value of the longest of these names in the text, and the text without it."""
    for name in sorted((name for name in names if name in text), key=len, reverse=True):
        # Chinese, Japanese and Korean put no spaces between words.
        pattern = re.escape(name) if max(name) >= "\u3000" else rf"(?<!\w){re.escape(name)}(?!\w)"
        rest, count = re.subn(pattern, " ", text, count=1)
        if count:
            return names[name], rest
    return None, text


@cache
def _language(code: str) -> Language:
    from babel import Locale

    locale = Locale.parse(code)
    months, weekdays = (
        {
            _plain(name).strip("."): number
            for context in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
            for number, name in names[context][width].items()
        }
        for names in (locale.months, locale.days)
    )
    periods = locale.day_periods["format"]["abbreviated"]
    halves = {
        name: hours
        for half, hours in (("am", 0), ("pm", 12))
        for name in (half, f"{half[0]}.m", f"{half[0]}. m", _plain(periods.get(half, half)).strip("."))
    }
    return Language(months, weekdays, halves)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
