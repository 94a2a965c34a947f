"""Commands for an instructor's decisions about an assignment or a student."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace
from rich.console import Console

from mlkata.cli.scores import print_changes
from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.policy import Disclosure, Policy
from mlkata.course.course import Course
from mlkata.course.marks import decide as adjusting
from mlkata.course.marks.sync import Settled
from mlkata.course.times import duration_text, parse_duration, parse_time, time_text
from mlkata.errors import UserError
from mlkata.portable.values import printable
from mlkata.render.terminal import console

Many = Annotated[list[str] | None, Parameter(negative="", consume_multiple=True)]
LatePercent = Annotated[
    str | None, Parameter(help="The percentage of the score lost for each day late, or part of one, such as 10%.")
]
Grace = Annotated[str | None, Parameter(help="How late is still on time, such as 15m.")]

_DISCLOSURES: dict[Disclosure, str] = {
    "after-deadline": "shows hidden inputs after the last deadline",
    "full": "shows hidden inputs",
    "concealed": "never shows hidden inputs",
}


def policy(
    name: str,
    /,
    *,
    due: str | None = None,
    late: LatePercent = None,
    grace: Grace = None,
    feedback: Disclosure | None = None,
    points: Many = None,
    drop: Many = None,
    restore: Many = None,
) -> None:
    """Show an assignment's policy, or change it. Scores and feedback follow at once, and no code runs again.

    Parameters
    ----------
    name
        The assignment.
    due
        Such as "2027-03-01 23:59 Europe/Berlin", or none.
    feedback
        When feedback shows hidden inputs.
    points
        EXERCISE=POINTS. Manual marks are scaled to match.
    drop
        Exercises or written questions that no longer count, for anyone.
    restore
        Dropped ones that count again.
    """
    course, settled = Course.find(), []
    if any(option is not None for option in (due, late, grace, feedback, points, drop, restore)):
        settled = adjusting.change_policy(
            course,
            name,
            due=... if due is None else None if due.lower() == "none" else parse_time(due, course.settings.timezone),
            policy=changed_policy(course.assignment(name).policy, late, grace, feedback),
            points=parse_points(points),
            drop=drop or [],
            restore=restore or [],
        )
    print_policy(console(), course.assignment(name))
    _print_effect(name, settled)
    if (points or drop or restore) and (fixed := [each.student.id for each in settled if each.is_overridden]):
        console().out(f"These final scores were set by hand, and stay as they are: {printable(', '.join(fixed))}.")


def extend(name: str, student: str, /, *, by: str | None = None, until: str | None = None) -> None:
    """Give a student more time, before or after they submit. It replaces any earlier extension.

    Parameters
    ----------
    name
        The assignment.
    student
        The student's id.
    by
        The time after the due date, such as 2d or 36h. 0 takes an extension back.
    until
        The student's own deadline, such as "2027-03-03 23:59 Europe/Berlin".
    """
    course = Course.find()
    due, zone = course.assignment(name).require_due(), course.settings.timezone
    if by is not None and until is None:
        extension = parse_duration(by)
    elif until is not None and by is None:
        extension = parse_time(until, zone) - due
    else:
        raise UserError("Give either --by, such as --by 2d, or --until TIME.")
    settled = adjusting.extend(course, name, student, extension)
    console().print(f"{name} is due from {student} at {time_text(due + extension, zone)}.", soft_wrap=True)
    _print_effect(name, settled)


def override(
    name: str,
    student: str,
    score: float | None = None,
    /,
    *,
    reason: str = "",
    exercise: str | None = None,
    clear: Annotated[bool, Parameter(negative="")] = False,
) -> None:
    """Set a score by hand. It outlasts regrades, but not a new answer from the student.

    Parameters
    ----------
    name
        The assignment.
    student
        The student's id.
    score
        The final score, from which no late penalty is taken. With --exercise, that exercise's score.
    reason
        Why. The student sees it in the feedback.
    exercise
        The exercise or written question to set.
    clear
        Take an override back.
    """
    if clear == (score is not None):
        raise UserError("Give either a score with a --reason, or --clear.")
    course = Course.find()
    (settled,) = adjusting.override(course, name, student, score, reason, exercise)
    now = (
        f"is {settled.state}"
        if settled.score is None
        else f"has {settled.score:g} of {course.assignment(name).max_score:g}"
    )
    console().print(f"{student} {now} in {name}.", soft_wrap=True)
    _print_effect(name, [settled])


def changed_policy(old: Policy, late: str | None, grace: str | None, feedback: Disclosure | None) -> Policy:
    return replace(
        old,
        late_percent=old.late_percent if late is None else _percentage(late),
        grace=old.grace if grace is None else parse_duration(grace),
        feedback=feedback or old.feedback,
    )


def _percentage(text: str) -> float:
    with suppress(ValueError):
        value = float(text.strip().removesuffix("%"))
        # A bare 0.1 could be meant as a tenth.
        if 0 <= value <= 100 and ("%" in text or not 0 < value <= 1):
            return value
    raise UserError(f"--late needs a percentage from 0% to 100%, such as 10%, and '{text}' is not clearly one.")


def parse_points(pairs: list[str] | None) -> dict[str, float]:
    points = {}
    for pair in pairs or []:
        name, _, value = pair.partition("=")
        try:
            points[name.strip()] = float(value)
        except ValueError:
            raise UserError(f"'{pair}' is not EXERCISE=POINTS, such as ridge_gradient=5.") from None
    return points


def print_policy(out: Console, assignment: Assignment) -> None:
    rules, due, zone = assignment.policy, assignment.due, assignment.course.settings.timezone
    late = f"costs {rules.late_percent:g}% of the score a day" if rules.late_percent else "costs nothing"
    width = max(len(item.id) for item in assignment.items)
    lines = [
        *(f"  {item.id:{width}}  {'dropped' if item.dropped else f'{item.points:g}'}" for item in assignment.items),
        f"due        {time_text(due, zone) if due else 'no date'}",
        f"lateness   {late}" + (f", with {duration_text(rules.grace)} of grace" if rules.grace else ""),
        f"feedback   {_DISCLOSURES['full' if rules.feedback == 'after-deadline' and not due else rules.feedback]}",
        *(f"extension  {printable(student)}: {duration_text(by)}" for student, by in assignment.extensions.items()),
    ]
    out.print(f"{assignment.name}: {assignment.max_score:g} points", style="bold")
    out.print("\n".join(lines), soft_wrap=True)


def _print_effect(name: str, settled: Sequence[Settled]) -> None:
    print_changes(console(), settled)
    if any(each.state == "ungraded" for each in settled):
        console().print(f"Some work awaits `mlkata grade {name}`.")
