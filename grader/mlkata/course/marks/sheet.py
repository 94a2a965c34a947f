"""Reading a marker's table: a row for each student, or for each student and question."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from mlkata.course.assignment.plan import Item, find_item
from mlkata.course.lms.table import Table
from mlkata.errors import UserError

_OWN_COLUMNS = {
    "item": ("question", "exercise", "item"),
    "score": ("score", "mark", "points"),
    "comment": ("comment", "comments", "feedback"),
    "marker": ("marker", "grader", "marked_by"),
    "reason": ("reason",),
}
# `mlkata export` writes these, and a sheet may well start as its output.
_EXPORTED = {"score", "max_score", "status", "late_penalty"}
_NUMBER = r"\d+(?:[.,]\d{1,2}0*)?|[.,]\d{1,2}|\d+\.\d{4,}"
_SCORE = re.compile(rf"({_NUMBER})(?: ?/ ?({_NUMBER}))?")


@dataclass
class Entry:
    """What a sheet says about one answer."""

    item: Item
    score: float | None = None
    criteria: dict[str, float] = field(default_factory=dict)
    comment: str = ""
    reason: str = ""
    marker: str = ""
    is_from_export: bool = False


class Sheet:
    def __init__(self, table: Table, items: list[Item]) -> None:
        self.table = table
        self._items = items
        titles = {column: _title(text) for column, text in enumerate(table.header)}
        self._is_export = set(titles.values()) >= _EXPORTED
        ignored = _EXPORTED if self._is_export else ()
        titles = {column: text for column, text in titles.items() if column not in table.columns.values()}
        self._titles = {column: text for column, text in titles.items() if text not in ignored}
        self._own = {
            kind: column
            for kind, spellings in _OWN_COLUMNS.items()
            for column, text in self._titles.items()
            if text in spellings
        }

    @property
    def is_about_answers(self) -> bool:
        places = filter(None, (self._place(title, "", None) for title in self._titles.values()))
        return bool({"item", "marker"} & self._own.keys()) or any(item.kind == "written" for item, _ in places)

    def entries(self, row: int) -> Iterator[Entry]:
        """Raises UserError for anything that is unclear."""
        own = {kind: self._text(row, column) for kind, column in self._own.items()}
        named = self._item(_title(own["item"])) if own.get("item") else None
        if own.get("item") and not named:
            find_item(self._items, own["item"])  # raises, with the likeliest correction
        found: dict[str, Entry] = {}
        for column, title in self._titles.items():
            kind = next((kind for kind, own_column in self._own.items() if own_column == column), "")
            if not (text := self._text(row, column)) or kind in ("item", "marker", "reason"):
                continue
            if place := self._place(title, kind, named):
                item, part = place
                blank = Entry(item, None, {}, "", own.get("reason", ""), own.get("marker", ""), self._is_export)
                _enter(found.setdefault(item.id, blank), part, text)
            elif kind or _SCORE.fullmatch(text):
                raise UserError(
                    f"the column '{self.table.header[column]}' is not about one exercise or question. "
                    f"Name it as one, such as '{self._items[-1].name}', or add a column 'question'."
                )
        return map(_totalled, found.values())

    def _text(self, row: int, column: int) -> str:
        cells = self.table.rows[row]
        text = cells[column].strip() if column < len(cells) else ""
        return text if "\n" in text else self.table.cell(row, column)

    def _item(self, title: str) -> Item | None:
        for item in self._items:
            for spelling in (item.id, item.name, item.answer_cell, f"{item.topic}.{item.name}"):
                if _title(spelling) == title:
                    with suppress(UserError):  # two topics may have the name
                        return find_item(self._items, spelling)
        return None

    def _place(self, title: str, kind: str, named: Item | None) -> tuple[Item, str] | None:
        """A column's item, and which part of its mark: "score", "comment" or a criterion."""
        if named and (kind or title in map(_title, _criteria(named))):
            return named, kind or next(name for name in _criteria(named) if _title(name) == title)
        if item := self._item(title):
            return item, "score"
        for cut in re.finditer("_", title):
            if item := self._item(title[: cut.start()]):
                parts = {_title(name): name for name in ["score", "comment", *_criteria(item)]}
                if part := parts.get(title[cut.end() :]):
                    return item, part
        return None


def _title(text: str) -> str:
    """`Units matter: Idea (2)` and `units_matter.idea` are one title."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"[(\[].*[)\]]\s*$", "", text.casefold())))


def _criteria(item: Item) -> dict[str, float]:
    return {each.name: each.points for each in item.rubric}


def _enter(entry: Entry, part: str, text: str) -> None:
    if part == "comment":
        entry.comment = text
        return
    most = entry.item.points if part == "score" else _criteria(entry.item)[part]
    found = _SCORE.fullmatch(unicodedata.normalize("NFKC", text))
    numbers = [float(each.replace(",", ".")) for each in found.groups() if each] if found else []
    if not numbers or numbers[0] > round(most, 2) or not math.isclose(numbers[-1] if numbers[1:] else most, most):
        what = entry.item.name if part == "score" else f"{entry.item.name}.{part}"
        raise UserError(f"'{text}' is not a mark from 0 to {most:g} for {what}.")
    if part == "score":
        entry.score = numbers[0]
    else:
        entry.criteria[part] = numbers[0]


def _totalled(entry: Entry) -> Entry:
    if not entry.criteria:
        return entry
    if blank := [name for name in _criteria(entry.item) if name not in entry.criteria]:
        raise UserError(f"{entry.item.name} has no points for {', '.join(blank)}. Write 0 if it earns none.")
    total = min(entry.item.points, round(sum(entry.criteria.values()), 2))
    if entry.score not in (None, total):
        raise UserError(f"the criteria of {entry.item.name} add up to {total:g}, and its score is {entry.score:g}.")
    entry.score = total
    return entry
