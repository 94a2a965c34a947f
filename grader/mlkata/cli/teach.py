"""Commands that assign homework and grade it."""

from typing import Annotated

from cyclopts import Parameter, validators
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from mlkata.cli.options import Banks, Flag
from mlkata.cli.policy import PolicyOptions, Terms, print_policy
from mlkata.cli.scores import print_changes, print_scores, shown_path
from mlkata.course.course import Course
from mlkata.course.grade import run as grading
from mlkata.course.times import time_text
from mlkata.errors import UserError
from mlkata.portable.values import printable
from mlkata.render.terminal import console, print_result


def assign(
    name: str,
    /,
    *topics: str,
    written: bool | None = None,
    terms: Terms = None,
    bank: Banks = None,
    packages: Annotated[list[str] | None, Parameter(consume_multiple=True, negative=())] = None,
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
    written
        Add the topics' written questions, which are marked by hand.
    bank
        A folder of your own topics, beyond those in mlkata.toml. May be repeated.
    packages
        Installed packages that answers may use besides NumPy and those that the topics need, such as scipy.
    update
        Take up changes in the bank. Unchanged checks keep their cases, and marks are kept.
    gradescope
        Also build an autograder zip for Gradescope.
    """
    from mlkata.course.assignment import create

    opened, out = Course.find(), console()
    changes = (terms or PolicyOptions()).changes(opened.settings.timezone)
    # The zip can be asked for later, without assigning again.
    is_only_for_zip = (
        gradescope and name in opened.assignment_names and not (topics or written or changes or bank or packages)
    )
    if update:
        changed, settled = create.update(
            opened, name, topics, written=written, changes=changes, banks=bank or [], packages=packages
        )
        print_changes(out, settled)
        next_step = f"Changed checks: {', '.join(changed)}. Regrade with `mlkata grade {name}`."
        out.print(next_step if changed else "No check has changed.", soft_wrap=True)
    elif not is_only_for_zip:
        create.assign(
            opened, name, topics, written=bool(written), changes=changes, banks=bank or [], packages=packages or []
        )
    assignment = opened.assignment(name)
    print_policy(out, assignment)
    if allowed := assignment.plan.packages:
        out.print(f"Answers may use {', '.join(allowed)}.", soft_wrap=True)
    for file in [*(f"{topic}.ipynb" for topic in assignment.titles), *assignment.snapshot.supplies(allowed).files]:
        out.print(f"Hand out {shown_path(opened.release / name / file)}", soft_wrap=True)
    if public := create.public_topics(assignment):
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
    """Grade what has changed, and write the gradebook and feedback. Exits with 1 if work is held or undated.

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
    course: Course,
    name: str,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    is_synthetic: bool = False,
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
    for shortfall in summary.unconfined if course.settings.confine != "off" and not is_synthetic else ():
        errors.print(f"{shortfall} It was run all the same, as `confine` in mlkata.toml allows.", soft_wrap=True)
    print_scores(console(), course.assignment(name), summary)
    return int(any(each.status in ("held", "undated") for each in summary.students))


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
    from mlkata.course.grade import reproduce as appeal

    assignment, out = Course.find().assignment(name), console()
    reproduction = appeal.reproduce(assignment, student)
    graded, zone, is_current = reproduction.graded, assignment.course.settings.timezone, reproduction.is_current
    print_result(out, reproduction.repeated)
    lines = [
        "",
        f"graded      {time_text(graded.at, zone)}, with {', '.join(map(' '.join, graded.software.items()))}",
        f"cases       snapshot {graded.snapshot}, seed {assignment.plan.seed}",
        f"submission  SHA-256 {graded.files}{'' if is_current else ' (submitted/ has changed since)'}",
        *(f"history     {time_text(time, zone)}, {printable(text)}" for time, text in reproduction.events),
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
