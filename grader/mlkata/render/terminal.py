"""A Result for the terminal. Student text goes in as Text objects, so it is never read as markup."""

import io
import sys

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from mlkata.portable.result import ExerciseResult, Result, Status
from mlkata.portable.wording import Row, feedback, headline, points

MARKS: dict[Status, tuple[str, str, str]] = {
    "passed": ("✓", "+", "green"),
    "failed": ("✗", "x", "red"),
    "error": ("✗", "x", "red"),
    "timeout": ("✗", "x", "red"),
    "not_attempted": ("·", "-", "dim"),
}
_STYLES = {"mistake": "yellow", "try": "cyan"}


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is, and survives an encoding without Greek letters."""
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def mark(status: Status) -> Text:
    sign, ascii_sign, style = MARKS[status]
    return Text(sign if (sys.stdout.encoding or "utf-8").lower().startswith("utf") else ascii_sign, style)


def exercise_view(exercise: ExerciseResult, name_width: int = 0) -> RenderableType:
    title = Text.assemble(
        mark(exercise.status),
        " ",
        (exercise.name.ljust(name_width), "dim" if exercise.status == "not_attempted" else "bold"),
        f"  {points(exercise.score, exercise.max_score)}",
        f"   {headline(exercise)}".rstrip(),
    )
    return Group(title, *map(_row_view, feedback(exercise)))


def _row_view(row: Row) -> RenderableType:
    style = _STYLES.get(row.role, "")
    label = (row.label, style if row.role == "mistake" else "dim")
    if "\n" in row.text:
        return Group(_indented(Text.assemble(label), 4), _indented(Text(row.text, style), 6))
    gap = " " if row.role in ("outcome", "mistake") and row.label != "problem" else "   "
    text = Text.assemble(label, gap, (row.text, style))
    if row.role == "try":
        # Left for the terminal to wrap, so that it can be copied as one line.
        return Text.assemble("    ", text, no_wrap=True, overflow="ignore")
    return _indented(text, 4)


def _indented(text: Text, columns: int) -> RenderableType:
    return Padding(text, (0, 0, 0, columns), expand=False)


def print_result(out: Console, result: Result) -> None:
    for topic in dict.fromkeys(exercise.topic for exercise in result.exercises):
        exercises = [exercise for exercise in result.exercises if exercise.topic == topic]
        out.print(Text(topic, "bold underline"))
        for exercise in exercises:
            out.print(exercise_view(exercise, max(len(other.name) for other in exercises)), crop=False)
        out.print()
    for note in result.notes:
        out.print(Text(f"note: {note}", "dim"))
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    total = f"{points(result.score, result.max_score)} points, {passed} of {len(result.exercises)} exercises passed"
    out.print(Text(total, "bold green" if result.passed else "bold"))
