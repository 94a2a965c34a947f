"""mlkata policy, and the options that it shares with assign."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated

from cyclopts import Parameter
from rich.console import Console

from mlkata.cli.options import Many
from mlkata.cli.scores import print_effect
from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.change import Changes, change_policy
from mlkata.course.assignment.policy import Counting, Feedback
from mlkata.course.course import Course
from mlkata.course.times import duration_text, parse_duration, parse_time, time_text
from mlkata.errors import UserError
from mlkata.portable.values import printable
from mlkata.render.terminal import console

_FEEDBACK: dict[Feedback, str] = {
    "after-deadline": "shows a hidden example of each failure after the last deadline",
    "full": "shows hidden inputs",
    "concealed": "never shows hidden inputs",
}


@dataclass(frozen=True, kw_only=True)
class PolicyOptions:
    """An assignment's terms, as they are typed.

    Parameters
    ----------
    due
        Such as "2027-03-01 23:59 Europe/Berlin", or none.
    late
        The percentage of the score lost for each day late, or part of one, such as 10%.
    grace
        How late is still on time, such as 15m.
    cap
        The most that lateness costs, such as 30%.
    cutoff
        Later work does not count. A time, or how long after a student's deadline, such as 3d; or none.
    attempt
        Which of a student's attempts counts.
    undated
        A rule for work whose time is not known: on-time, how late it is, such as 1d, or none to leave it open.
    feedback
        When feedback shows hidden inputs. By default, after the last deadline.
    points
        EXERCISE=POINTS. Manual marks are scaled to match.
    """

    due: str | None = None
    late: str | None = None
    grace: str | None = None
    cap: str | None = None
    cutoff: str | None = None
    attempt: Counting | None = None
    undated: str | None = None
    feedback: Feedback | None = None
    points: Many = None

    def changes(self, zone: str) -> Changes:
        def moment(text: str) -> object:
            return parse_time(text, zone) if ":" in text or "-" in text else parse_duration(text)

        def rule(text: str) -> timedelta:
            return timedelta(0) if text.lower() in ("on-time", "on time") else parse_duration(text)

        readers: dict[str, tuple[str | None, Callable[[str], object]]] = {
            "late_percent": (self.late, lambda text: _percentage("late", text)),
            "cap_percent": (self.cap, lambda text: 100 if _is_none(text) else _percentage("cap", text)),
            "grace": (self.grace, parse_duration),
            "cutoff": (self.cutoff, lambda text: None if _is_none(text) else moment(text)),
            "undated": (self.undated, lambda text: None if _is_none(text) else rule(text)),
            "attempt": (self.attempt, str),
            "feedback": (self.feedback, str),
        }
        return Changes(
            ... if self.due is None else None if _is_none(self.due) else parse_time(self.due, zone),
            {field: read(text) for field, (text, read) in readers.items() if text is not None},
            dict(map(_points, self.points or [])),
        )


Terms = Annotated[PolicyOptions | None, Parameter(name="*")]


def policy(name: str, /, *, terms: Terms = None, drop: Many = None, restore: Many = None) -> None:
    """Show an assignment's policy, or change it. Scores and feedback follow at once, and no code runs again.

    Parameters
    ----------
    name
        The assignment.
    drop
        Exercises or written questions that no longer count, for anyone.
    restore
        Dropped ones that count again.
    """
    course = Course.find()
    changes = (terms or PolicyOptions()).changes(course.settings.timezone)
    changes = replace(changes, drop=tuple(drop or ()), restore=tuple(restore or ()))
    settled = change_policy(course, name, changes) if changes else []
    print_policy(console(), course.assignment(name))
    print_effect(name, settled)
    if (changes.points or drop or restore) and (fixed := [each.student.id for each in settled if each.is_overridden]):
        console().out(f"These final scores were set by hand, and stay as they are: {printable(', '.join(fixed))}.")


def print_policy(out: Console, assignment: Assignment) -> None:
    rules, due, zone = assignment.policy, assignment.due, assignment.course.settings.timezone
    late = f"costs {rules.late_percent:g}% of the score a day" if rules.late_percent else "costs nothing"
    late += f", up to {rules.cap_percent:g}%" * (rules.cap_percent < 100)
    late += f", with {duration_text(rules.grace)} of grace" * bool(rules.grace)
    width = max(len(item.id) for item in assignment.items)
    lines = [f"  {item.id:{width}}  {'dropped' if item.dropped else f'{item.points:g}'}" for item in assignment.items]
    lines += [f"due        {time_text(due, zone) if due else 'no date'}", f"lateness   {late}"]
    if rules.cutoff is not None:
        lines.append(f"cutoff     {duration_text(rules.cutoff)} after a student's deadline")
    if rules.undated is not None:
        lines.append(f"undated    counts as {f'{duration_text(rules.undated)} late' if rules.undated else 'on time'}")
    feedback = _FEEDBACK[rules.feedback] if due else _FEEDBACK[rules.feedback].removesuffix(" after the last deadline")
    lines += [f"attempt    the {rules.attempt} counts", f"feedback   {feedback}"]
    lines += [f"extension  {printable(student)}: {duration_text(by)}" for student, by in assignment.extensions.items()]
    out.print(f"{assignment.name}: {assignment.max_score:g} points", style="bold")
    out.print("\n".join(lines), soft_wrap=True)


def _is_none(text: str) -> bool:
    return text.strip().lower() == "none"


def _percentage(option: str, text: str) -> float:
    with suppress(ValueError):
        value = float(text.strip().removesuffix("%"))
        # A bare 0.1 could be meant as a tenth.
        if 0 <= value <= 100 and ("%" in text or not 0 < value <= 1):
            return value
    raise UserError(f"--{option} needs a percentage from 0% to 100%, such as 10%, and '{text}' is not clearly one.")


def _points(pair: str) -> tuple[str, float]:
    name, _, value = pair.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise UserError(f"'{pair}' is not EXERCISE=POINTS, such as ridge_gradient=5.") from None
