"""A Result for the terminal. Student text goes in as Text objects, so it is never read as markup."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from mlkata.portable.result import ExerciseResult, Result, Status
from mlkata.portable.wording import Row, feedback, headline, points

MARKS: dict[Status, tuple[str, str]] = {
    "passed": ("✓", "green"),
    "failed": ("✗", "red"),
    "error": ("✗", "red"),
    "timeout": ("✗", "red"),
    "not_attempted": ("·", "dim"),
}
_STYLES = {"mistake": "yellow", "try": "cyan"}
_INDENT = "    "
# Beside a long label, text that has less room than this starts from the margin instead.
_LEAST_ROOM = 40

_PLAIN_SIGNS = dict(zip("✓✗·━─−–≈∣•⋅×⊤∂⁄′∝⟨⟩│▌├└", "+x*#---~|**xTd/'~<>||+`"))
_PLAIN_SIGNS |= {"‖": "||", "≤": "<=", "≥": ">=", "≠": "!=", "≫": ">>", "≪": "<<", "←": "<-", "→": "->", "∈": "in"}
_PLAIN_SIGNS |= {"√": "sqrt", "∑": "sum", "∏": "prod", "∇": "grad", "∞": "inf", "λ": "lambda"}
_PLAIN_SIGNS |= {"\N{COMBINING MACRON}": "_bar", "\N{COMBINING CIRCUMFLEX ACCENT}": "_hat"}


def _spelt(character: str) -> str:
    if character.isascii():
        return character
    if character in _PLAIN_SIGNS:
        return _PLAIN_SIGNS[character]
    name, parts = unicodedata.name(character, ""), unicodedata.normalize("NFKD", character)
    if parts != character:
        position = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).split()[0], "")
        return position + "".join(map(_spelt, parts))
    if name.startswith("GREEK"):
        return name.split()[-1].title() if "CAPITAL" in name else name.split()[-1].lower()
    return "?"


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """On a console without them, Φθ is still readable as "Phi theta", which "??" is not."""
    assert isinstance(error, UnicodeEncodeError)
    text, spelt = error.object, ""
    for index in range(error.start, error.end):
        word = _spelt(text[index])
        before, after = spelt[-1:] or text[index - 1 : index], text[index + 1 : index + 2]
        is_word = len(word) > 1 and word.isalpha()
        spelt += " " * (is_word and before.isalpha()) + word + " " * (is_word and after.isascii() and after.isalpha())
    return spelt, error.end


codecs.register_error("mlkata.spell", _spell_out)


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is, and survives an encoding without Greek letters."""
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="mlkata.spell")
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@dataclass(frozen=True)
class Hanging:
    """Text after a label. It wraps under its own start, and in a pipe it does not wrap at all."""

    label: Text | str
    text: Text | str
    # The indent of the wrapped lines where the label leaves too little room.
    margin: int = 0

    def __rich_console__(self, out: Console, options: ConsoleOptions) -> RenderResult:
        width = options.max_width if out.is_terminal or "COLUMNS" in os.environ else sys.maxsize
        for line in self._lines(out, width):
            line.rstrip()
            yield from line.render(out, end="\n")

    def _lines(self, out: Console, width: int) -> Iterator[Text]:
        label, text = Text.assemble(self.label), Text.assemble(self.text)
        indent = label.cell_len
        if self.margin and width - indent < min(_LEAST_ROOM, text.cell_len):
            yield label
            indent, label = self.margin, Text(" " * self.margin)
        for line in text.wrap(out, max(width - indent, 8)):
            yield label + line
            label = Text(" " * indent)


def say(out: Console, text: Text | str, style: str = "", indent: int = 0) -> None:
    """Print a sentence in which `backticks` mark code."""
    out.print(Hanging(" " * indent, prose(text, style)), crop=False)


def prose(text: Text | str, style: str = "") -> Text:
    styled = Text.assemble(text, style=style)
    styled.highlight_regex(r"`[^`\n]+`", "cyan")
    return styled


def mark(status: Status) -> Text:
    return Text(*MARKS[status])


def bar(done: float, total: float, width: int) -> Text:
    filled = max(int(width * done / total), done > 0) if total else 0
    return Text.assemble(("━" * filled, "green"), ("─" * (width - filled), "dim"))


def exercise_view(exercise: ExerciseResult, name_width: int = 0, score_width: int = 0) -> RenderableType:
    """Print it with `crop=False`, so that the line to copy stays whole."""
    is_waiting = exercise.status == "not_attempted"
    title = Text.assemble(
        mark(exercise.status),
        " ",
        (exercise.name.ljust(name_width), "dim" if is_waiting else "bold"),
        f"  {points(exercise.score, exercise.max_score).rjust(score_width)}   ",
    )
    said = Text(headline(exercise), "dim" if is_waiting else "")
    return Group(Hanging(title, said, len(_INDENT)), *map(_row_view, feedback(exercise)))


def _row_view(row: Row) -> RenderableType:
    style = _STYLES.get(row.role, "")
    gap = " " if row.role in ("outcome", "mistake") and row.label != "problem" else "   "
    label = Text.assemble(_INDENT, (row.label, style if row.role == "mistake" else "dim"), gap)
    if row.role == "try":
        # Left for the terminal to wrap, so that it can be copied as one line.
        return Text.assemble(label, (row.text, style), no_wrap=True, overflow="ignore")
    if "\n" in row.text:
        return Group(Hanging(label, ""), Hanging(_INDENT + "  ", Text(row.text, style)))
    return Hanging(label, Text(row.text, style), len(_INDENT) + 2)


def notes_view(notes: list[str], shown: list[ExerciseResult]) -> RenderableType:
    """The notes on statements that were left out, less those that an exercise's feedback already points at."""
    labels = tuple(f"{row.label} " for exercise in shown for row in feedback(exercise) if row.role == "line")
    return Group(*(Hanging(Text("note: ", "dim"), Text(note, "dim")) for note in notes if not note.startswith(labels)))


def print_result(out: Console, result: Result) -> None:
    for topic in dict.fromkeys(exercise.topic for exercise in result.exercises):
        exercises = [exercise for exercise in result.exercises if exercise.topic == topic]
        if len(result.exercises) > len(exercises) and all(other.status == "not_attempted" for other in exercises):
            out.print(Text.assemble((topic, "bold underline"), (f"  {len(exercises)} exercises not attempted", "dim")))
            continue
        name_width = max(len(other.name) for other in exercises)
        score_width = max(len(points(other.score, other.max_score)) for other in exercises)
        views = [exercise_view(exercise, name_width, score_width) for exercise in exercises]
        out.print(Group(Text(topic, "bold underline"), *views, ""), crop=False)
    out.print(notes_view(result.notes, result.exercises), crop=False)
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    total = f"{points(result.score, result.max_score)} points, {passed} of {len(result.exercises)} exercises passed"
    out.print(Text(total, "bold green" if result.passed else "bold"))
