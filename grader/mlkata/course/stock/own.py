"""The instructor's own nbgrader assignments. Stock nbgrader grades them, and gradebook.db alone has their scores."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlkata.course.marks.mark import Status
from mlkata.errors import UserError

if TYPE_CHECKING:
    from mlkata.course.course import Course

# A written answer is a solution cell too, and a task is a cell of its own type. Any other is a test.
_SUBMISSIONS = """
SELECT student_id, total(coalesce(manual_score, auto_score) + coalesce(extra_credit, 0)),
    (SELECT total(late_submission_penalty) FROM submitted_notebook WHERE assignment_id = submission.id),
    max(needs_manual_grade AND coalesce(manual_score, auto_score) IS NULL AND cell.type = 'GradeCell' AND NOT EXISTS (
        SELECT 1 FROM base_cell WHERE (name, notebook_id, type) = (cell.name, cell.notebook_id, 'SolutionCell'))),
    max(needs_manual_grade)
FROM submitted_assignment submission JOIN assignment ON assignment.id = submission.assignment_id
    LEFT JOIN submitted_notebook notebook ON notebook.assignment_id = submission.id
    LEFT JOIN grade ON grade.notebook_id = notebook.id LEFT JOIN base_cell cell ON cell.id = cell_id
WHERE assignment.name = ? GROUP BY student_id
"""
_MAXIMUM = """
SELECT total(max_score) FROM (SELECT id, max_score FROM grade_cells UNION ALL SELECT id, max_score FROM task_cells)
    JOIN base_cell USING (id) JOIN notebook ON notebook.id = notebook_id
    JOIN assignment ON assignment.id = assignment_id WHERE assignment.name = ?
"""


class Standing(NamedTuple):
    """The part of a Mark that any assignment has."""

    status: Status
    so_far: float = 0
    cause: str = ""


def own_names(course: "Course") -> list[str]:
    """Those in the gradebook, and those that are only written in source/ so far."""
    known = {name for (name,) in course.database.run("SELECT name FROM assignment")}
    written = {path.parent.name for path in course.source.glob("*/*.ipynb")}
    return sorted(name for name in (known | written) - {*course.assignment_names} if not has_handouts(course, name))


def has_handouts(course: "Course", name: str) -> bool:
    """Whether mlkata wrote source/NAME, though the store may not know it after a killed `assign` or in a clone."""
    notebooks = (path.read_bytes() for path in (course.source / name).glob("*.ipynb"))
    return any(all(sign in text for sign in (b'"setup"', b'"check-', b'self_check(\\"')) for text in notebooks)


def refuse_own(course: "Course", name: str) -> None:
    for own in own_names(course):
        if own.lower() == name.lower():
            raise UserError(
                f"{own} is an nbgrader assignment of your own, so mlkata can neither grade it nor use its name. "
                f"Grade it with `nbgrader autograde {own}`. `mlkata export`, with no name, has its scores."
            )


def own_maximum(course: "Course", name: str) -> float:
    return float(course.database.value(_MAXIMUM, name))


def own_scores(course: "Course", name: str) -> dict[str, Standing]:
    """Of those who have handed it in."""
    ungraded = Standing("ungraded", cause=f"Run `nbgrader autograde {name}`.")
    scores = {path.name: ungraded for path in course.submitted.glob("*") if (path / name).is_dir()}
    for student, score, penalty, has_unrun_test, awaits_marker in course.database.run(_SUBMISSIONS, name):
        so_far = round(max(0, score - penalty), 6)
        # A run that fails leaves the scores of the attempt before.
        graded = _receipt(course.autograded / student / name)
        if student in scores and graded != _receipt(course.submitted / student / name):
            scores[student] = ungraded
        elif awaits_marker:
            cause = "A test has no result. Mark it in the formgrader."
            scores[student] = ungraded._replace(cause=cause) if has_unrun_test else Standing("unmarked", so_far)
        else:
            scores[student] = Standing("graded", so_far)
    return scores


def _receipt(folder: Path) -> list[bytes] | None:
    return [path.read_bytes() for path in folder.glob("timestamp.txt")] if folder.is_dir() else None
