"""mlkata demo"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from rich.console import Console

from mlkata.cli.report import Open, write_report
from mlkata.cli.scores import shown_path
from mlkata.cli.teach import run_grading
from mlkata.course.assignment.assignment import Assignment
from mlkata.course.marks.reading import each_mark
from mlkata.course.stock import require_nbgrader
from mlkata.demo.course import NAME, TOPICS, build_course
from mlkata.demo.folder import claimed
from mlkata.render.terminal import console, exercise_view

Size = Annotated[int, Parameter(validator=validators.Number(gte=1, lte=10_000))]


def demo(folder: Path = Path("mlkata-demo"), /, *, students: Size = 30, show: Open = False) -> None:
    """Build a course, grade a synthetic class, and write its feedback and report.

    Parameters
    ----------
    folder
        A new or empty folder, or that of an earlier demo, which is replaced.
    students
        The size of the class.
    show
        Open the report in a browser.
    """
    require_nbgrader()
    out = console()
    with claimed(folder):
        out.print(f"Assigning {' and '.join(TOPICS)} to a synthetic class of {students}.\n", soft_wrap=True)
        course = build_course(folder, students)
        run_grading(course, NAME, is_synthetic=True)
        _print_example(out, course.assignment(NAME))
        write_report(course, NAME, show=show)


def _print_example(out: Console, assignment: Assignment) -> None:
    for mark in each_mark(assignment):
        for exercise in mark.result.exercises if mark.result else []:
            if exercise.mistake and exercise.status == "failed":
                page = assignment.feedback(mark.student.id) / f"{exercise.topic}.html"
                out.print(f"\nFrom {shown_path(page)}", style="bold", soft_wrap=True)
                out.print(exercise_view(exercise), "", crop=False)
                return
