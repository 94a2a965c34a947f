"""Commands for an instructor's decisions about one student."""

from mlkata.cli.options import Flag
from mlkata.cli.scores import print_effect
from mlkata.course.course import Course
from mlkata.course.marks import decide
from mlkata.course.times import duration_text, parse_duration, parse_time, time_text
from mlkata.errors import UserError
from mlkata.render.terminal import console


def extend(name: str, student: str | None = None, /, *, by: str | None = None, until: str | None = None) -> None:
    """Give a student more time, before or after they submit. It replaces any earlier extension of the same kind.

    Parameters
    ----------
    name
        The assignment. Leave it out for a standing accommodation, which covers every assignment.
    student
        The student's id.
    by
        The time after the due date, such as 2d or 36h. 0 takes an extension back.
    until
        The student's own deadline, such as "2027-03-03 23:59 Europe/Berlin".
    """
    course, out = Course.find(), console()
    zone = course.settings.timezone
    if (by is None) == (until is None) or (student is None and by is None):
        raise UserError("Give either --by, such as --by 2d, or for one assignment --until TIME.")
    if student is None:
        length = parse_duration(by or "")
        effects = decide.accommodate(course, name, length)
        out.print(f"{name} has {duration_text(length) if length else 'no'} more time in every assignment.")
        for assignment, settled in effects.items():
            print_effect(assignment, settled, f"Changed in {assignment}")
        return
    settled = decide.extend(course, name, student, parse_time(until or "", zone) if by is None else parse_duration(by))
    out.print(f"{name} is due from {student} at {time_text(course.assignment(name).deadline(student), zone)}.")
    print_effect(name, settled)


def override(
    name: str,
    student: str,
    score: float | None = None,
    /,
    *,
    reason: str = "",
    exercise: str | None = None,
    clear: Flag = False,
) -> None:
    """Set a score by hand. It counts for as long as the student's answer is the one that it was given for.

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
    settled = decide.override(course, name, student, score, reason, exercise)
    own = next(each for each in settled if each.student.id == student)
    now = f"is {own.status}" if own.score is None else f"has {own.score:g} of {course.assignment(name).max_score:g}"
    console().print(f"{student} {now} in {name}.", soft_wrap=True)
    print_effect(name, settled)
