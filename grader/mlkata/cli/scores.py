"""A class's scores, holds and changes, for the terminal."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.grade.run import Summary
from mlkata.course.marks.sync import Settled
from mlkata.course.times import duration_text, time_text
from mlkata.portable.values import printable
from mlkata.render.terminal import console


def print_scores(out: Console, assignment: Assignment, summary: Summary) -> None:
    students, name = summary.students, assignment.name
    if all(each.status == "missing" for each in students):
        print_changes(out, students)
        out.out(f"No work yet. Use `mlkata import` or `nbgrader collect`, or put it in submitted/STUDENT/{name}/.")
        return
    _print_rows(out, "", [(each, _score_text(each, assignment.max_score)) for each in students], with_names=True)
    print_changes(out, students)
    _print_rows(out, "Held, with no score", [(each, each.cause) for each in students if each.status == "held"], "red")
    counts = Counter("graded" if each.status == "unmarked" else each.status for each in students)
    states = ", ".join(
        f"{counts[state]} {state}" for state in ("graded", "held", "undated", "missing") if counts[state]
    )
    scores = [each.so_far for each in students if each.status in ("graded", "unmarked")]
    mean = f" The mean is {sum(scores) / len(scores):.1f} of {assignment.max_score:g}." if scores else ""
    out.print(f"\n{name}: {states}; {summary.run} run just now.{mean}", style="bold", soft_wrap=True)
    notes = [f"Undated work has no final score. {each.cause}" for each in students if each.status == "undated"][:1]
    if any(each.status == "held" for each in students):
        notes.append(f"Repair held work and grade again, or mark it with `mlkata override {name} STUDENT SCORE`.")
    if unmarked := sum(each.unmarked for each in students):
        how = f"in the formgrader, or with `mlkata import {name} --marks FILE`"
        notes.append(f"Written answers to mark, or to look for, {how}: {unmarked}.")
    if scores:
        notes.append(f"Feedback is in {shown_path(assignment.feedback('STUDENT'))}.")
    if assignment.disclosure == "later" and assignment.last_deadline:
        until = time_text(assignment.last_deadline + assignment.policy.grace, assignment.course.settings.timezone)
        notes.append(f"It shows no hidden input. Grade again after {until} to reveal them.")
    for note in notes:
        out.print(note, soft_wrap=True)


def print_changes(out: Console, students: Sequence[Settled], title: str = "Changed") -> None:
    _print_rows(out, title, [(each, each.change) for each in students if each.change], "yellow")


def print_effect(name: str, students: Sequence[Settled], title: str = "Changed") -> None:
    """What a decision has done."""
    print_changes(console(), students, title)
    if any(each.status == "ungraded" for each in students):
        console().print(f"Some work awaits `mlkata grade {name}`.")
    for cause in [each.cause for each in students if each.status == "undated"][:1]:
        console().print(f"Some work has no final score. {cause}", soft_wrap=True)


def shown_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _score_text(settled: Settled, max_score: float) -> str:
    if settled.status not in ("graded", "unmarked"):
        return f"{settled.status:>7}"
    notes = []
    if late := settled.lateness:
        how_late = f"{duration_text(late.by)} late" if late.by else "late by an unknown time"
        notes.append(
            how_late
            + ", past the cutoff" * late.is_past_cutoff
            + (f" (-{settled.late_penalty:g})" if settled.late_penalty else "")
        )
    if settled.is_overridden:
        notes = ["overridden"]
    if settled.unmarked:
        notes.append(f"{settled.unmarked} to mark")
    return f"{settled.so_far:7.2f} / {max_score:g}  {', '.join(notes)}".rstrip()


def _print_rows(
    out: Console, title: str, rows: list[tuple[Settled, str]], style: str = "", *, with_names: bool = False
) -> None:
    if not rows:
        return
    if title:
        out.print(f"\n{title}", style=f"bold {style}")
    columns = [_padded([each.student.id for each, _ in rows])]
    if with_names and any(each.student.name for each, _ in rows):
        columns.append(_padded([each.student.name for each, _ in rows]))
    columns.append([_one_line(text) for _, text in rows])
    # Plain printing, because laying out a table of thousands takes longer than an unchanged regrade.
    out.out("\n".join("  ".join(row) for row in zip(*columns)))


def _padded(texts: list[str]) -> list[str]:
    texts = [_one_line(text) for text in texts]
    width = min(40, max(map(cell_len, texts)))
    return [text + " " * (width - cell_len(text)) for text in texts]


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")
