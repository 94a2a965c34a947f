"""Commands that make a course, assign homework and grade it."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from mlkata.cli.policy import Grace, LatePercent, Many, changed_policy, parse_points, print_policy
from mlkata.cli.scores import print_changes, print_scores, shown_path
from mlkata.course.assignment.policy import Disclosure, Policy
from mlkata.course.course import Course
from mlkata.course.grade import run as grading
from mlkata.course.marks.mark import collect
from mlkata.course.times import parse_time, time_text
from mlkata.errors import UserError
from mlkata.portable.values import printable
from mlkata.render.terminal import console, print_result

Flag = Annotated[bool, Parameter(negative="")]
Banks = Annotated[list[Path] | None, Parameter(negative="")]


def course(folder: Path, /, *, timezone: str = "", bank: Banks = None) -> None:
    """Make a course folder, which is an ordinary nbgrader course too.

    Parameters
    ----------
    folder
        The folder to make.
    timezone
        The zone of due dates that name none, such as Asia/Shanghai.
    bank
        A folder of your own topics, to use beside the built-in ones. May be repeated.
    """
    from mlkata.course.create import create_course

    made = create_course(folder, timezone=timezone, banks=bank or [])
    console().print(
        f"Made the course {shown_path(made.root)}. Its settings are in mlkata.toml.\n"
        "Next, inside it: mlkata assign hw1 ridge",
        soft_wrap=True,
    )


def assign(
    name: str,
    /,
    *topics: str,
    due: str | None = None,
    written: bool | None = None,
    points: Many = None,
    late: LatePercent = None,
    grace: Grace = None,
    feedback: Disclosure | None = None,
    bank: Banks = None,
    update: Flag = False,
    gradescope: Flag = False,
) -> None:
    """Turn topics or exercises into homework, as notebooks in release/NAME.

    Parameters
    ----------
    name
        The assignment's name, of letters, digits, _ and -.
    topics
        Topics such as `ridge`, or exercises such as `ridge.ridge_gradient`.
    due
        Such as "2027-03-01 23:59 Europe/Berlin".
    written
        Add the topics' written questions, which are marked by hand.
    points
        EXERCISE=POINTS, in place of the bank's points.
    feedback
        When feedback shows hidden inputs. By default, after the last deadline.
    bank
        A folder of your own topics, beyond those in mlkata.toml. May be repeated.
    update
        Take up changes in the bank. Unchanged checks keep their cases, and marks are kept.
    gradescope
        Also build an autograder zip for Gradescope.
    """
    from mlkata.bank import builtin_root
    from mlkata.course.assignment import create as assigning
    from mlkata.course.marks import decide as adjusting

    opened, out = Course.find(), console()
    deadline = parse_time(due, opened.settings.timezone) if due is not None else None
    chosen_points = parse_points(points)
    if update:
        old = opened.assignment(name)
        policy = changed_policy(old.policy, late, grace, feedback)
        new = assigning.update(opened, name, topics, written=written, banks=bank or [])
        if deadline or chosen_points or policy != old.policy:
            print_changes(
                out, adjusting.change_policy(opened, name, due=deadline or ..., policy=policy, points=chosen_points)
            )
        changed = [id for id, version in new.versions.items() if old.versions.get(id) != version]
        next_step = f"Changed checks: {', '.join(changed)}. Regrade with `mlkata grade {name}`."
        out.print(next_step if changed else "No check has changed.", soft_wrap=True)
    # The zip can be asked for later, without assigning again.
    elif (
        not gradescope
        or name not in opened.assignment_names
        or any((topics, due, written, points, late, grace, feedback, bank))
    ):
        policy = changed_policy(Policy(), late, grace, feedback)
        assigning.assign(
            opened,
            name,
            topics,
            due=deadline,
            written=bool(written),
            points=chosen_points,
            policy=policy,
            banks=bank or [],
        )
    assignment = opened.assignment(name)
    print_policy(out, assignment)
    for topic in assignment.titles:
        out.print(f"Hand out {shown_path(opened.release / name / f'{topic}.ipynb')}", soft_wrap=True)
    live = assigning.live_bank(opened, assignment.plan)
    if public := [
        topic for topic in assignment.titles if topic in live.names and live.topic(topic).root == builtin_root()
    ]:
        out.print(
            f"The solutions of {', '.join(public)} are public: they come with mlkata. "
            f"For marks that matter, fork a topic with `mlkata new-topic NAME --from {public[0]}` and change it.",
            style="yellow",
            soft_wrap=True,
        )
    if gradescope:
        from mlkata.course.gradescope import build_autograder

        out.print(f"Upload {shown_path(build_autograder(opened, name))} to Gradescope.", soft_wrap=True)


def grade(
    name: str,
    /,
    *,
    jobs: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    force: Flag = False,
    scheduler: str | None = None,
) -> int:
    """Grade what has changed in submitted/, and write the gradebook and feedback. Exits with 1 if work is held.

    Parameters
    ----------
    name
        The assignment.
    jobs
        How many submissions to grade at once. By default, one for each core.
    force
        Run every submission again, changed or not.
    scheduler
        The address of a dask scheduler, to grade on its cluster.
    """
    if jobs and scheduler:
        raise UserError("--jobs is for this machine. With --scheduler, the cluster's size decides.")
    return run_grading(Course.find(), name, jobs=jobs, force=force, scheduler=scheduler)


def run_grading(
    course: Course, name: str, *, jobs: int | None = None, force: bool = False, scheduler: str | None = None
) -> int:
    errors = console(stderr=True)
    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
        bar = progress.add_task("", total=None)
        summary = grading.grade(
            course,
            name,
            jobs=jobs,
            force=force,
            scheduler=scheduler,
            on_progress=lambda done, total: progress.update(bar, completed=done, total=total),
        )
    print_scores(console(), course.assignment(name), summary)
    return int(any(each.state == "held" for each in summary.students))


def reproduce(name: str, student: str, /) -> int:
    """Run one graded submission again from the record, and show its result in full. Nothing is changed.

    Exits with 1 if the result differs from the recorded one.

    Parameters
    ----------
    name
        The assignment.
    student
        The student's id.
    """
    assignment, out = Course.find().assignment(name), console()
    assignment.require_student(student)
    reproduction = grading.reproduce(assignment, student)
    graded, zone = reproduction.graded, assignment.course.settings.timezone
    handed_in, _ = collect(assignment, student)
    is_current = handed_in and handed_in.files_hash == graded.files_hash
    print_result(out, reproduction.repeated)
    lines = [
        "",
        f"graded      {time_text(graded.time, zone)}, with {', '.join(map(' '.join, graded.software.items()))}",
        f"cases       snapshot {graded.snapshot}, seed {assignment.plan.seed}",
        f"submission  SHA-256 {graded.files_hash}{'' if is_current else ' (submitted/ has changed since)'}",
        *(
            f"changed     {time_text(time, zone)}, {printable(text)}"
            for time, text in assignment.record(student).history
        ),
    ]
    out.print("\n".join(lines), soft_wrap=True)
    if differing := reproduction.differing:
        out.print(
            f"This differs from the record, {reproduction.recorded.score:g}, in {', '.join(differing)}.",
            style="bold red",
        )
        return 1
    out.print("This is the recorded result, before any manual mark or late penalty.", style="bold green")
    return 0
