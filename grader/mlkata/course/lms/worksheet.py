"""Moodle's grading worksheet. Its titles follow the user's language, but its values and their order do not."""

import re
from collections.abc import Callable, Mapping, Sequence

from mlkata.course.lms.dates import looks_like_time

PARTICIPANT = re.compile(r"([^\W\d_]\D{3,}|[^\x00-\x7f]\D*)(\d+)")
# What stands for the name in an anonymous download.
NOBODY = "Participant|Participante|Partecipante|Teilnehmer.?in|Deelnemer|参与者|參與者"
_DASH = re.compile(" [-–—] ")
_NUMBER = re.compile(r"\d[\d., ]*")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_NO = re.compile(
    r"no|nein|non|não|nee|nej|nei|ne|nie|nu|nem|ei|ez|hayır|tidak|нет|ні|не|όχι|否|いいえ|아니[요오]", re.I
)

Column = Sequence[str]


def worksheet_columns(columns: Sequence[Column], titled: Mapping[str, int]) -> dict[str, int]:
    """What each column holds, or nothing if this is no worksheet. `titled` are those whose titles are known."""
    participants = [PARTICIPANT.fullmatch(cell) for cell in columns[0]]
    if len({found and found[1] for found in participants}) != 1 or not all(participants):
        return {}
    stamps = [index for index, cells in enumerate(columns) if _mostly(cells, lambda c: c == "-" or looks_like_time(c))]
    maximums = [index for index in range(2, max(stamps, default=0)) if _is_maximum(columns[index], columns[index - 1])]
    if not maximums:
        return {}
    maximum = maximums[-1]
    stamps = [index for index in stamps if index > maximum][:2]
    found = {"grade": maximum - 1, "maximum": maximum} | dict(zip(("graded", "time"), reversed(stamps)))
    if stamps[0] - 1 > maximum:
        found["changeable"] = stamps[0] - 1
    before = range(1, maximum - 1)
    if emails := [index for index in before if _mostly(columns[index], _EMAIL.fullmatch)]:
        found["email"] = emails[0]
    # With anonymous submissions the second column is the status, which repeats.
    if emails or (len(before) > 1 and len(set(columns[1])) > max(4, 0.8 * len(columns[1]))):
        found["name"] = 1
    # Where anybody has dates of their own, there are three columns: opens, due and closes.
    dated = [index for index in before if all(not cell or _is_only_time(cell) for cell in columns[index])]
    for first in dated:
        if {first + 1, first + 2} <= set(dated) and any(any(cells) for cells in columns[first : first + 3]):
            found["due"] = first + 1
            break
    titled = {kind: index for kind, index in titled.items() if index}
    return {kind: index for kind, index in found.items() if index not in titled.values()} | titled | {"moodle": 0}


def extension_in(cells: Sequence[str]) -> str:
    """The time in a status such as "Submitted - Extension granted until: TIME", or what stands in its place."""
    for cell in cells:
        *others, last = _DASH.split(cell)
        if others and re.search(r"\d{4}|^Extension granted", last):
            return re.sub(r"^\D*[:：] ?|^\D* até ", "", last)
    return ""


def says_no(cell: str) -> bool:
    return bool(_NO.fullmatch(cell))


def _is_only_time(cell: str) -> bool:
    return looks_like_time(cell) and not _DASH.search(cell)


def _is_maximum(cells: Column, grades: Column) -> bool:
    """The same number in every row, or the same scale with one option to a line."""
    is_number = _NUMBER.fullmatch(cells[0]) and all(not grade or _NUMBER.fullmatch(grade) for grade in grades)
    return len(set(cells)) == 1 and bool(is_number or "\n" in cells[0])


def _mostly(cells: Column, test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)
