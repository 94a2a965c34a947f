"""The converters that a course's nbgrader_config.py names, so that the stock commands give our results.

They are exporters rather than preprocessors because an exporter is handed the student's file before nbformat has
refused it or nbgrader has renumbered its cells.
"""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from mlkata.course.course import Course
from mlkata.course.grade.run import grade
from mlkata.course.marks.sync import Settled, refresh
from mlkata.errors import UserError


class _Converter(Exporter):
    """Has mlkata write the file that nbgrader is about to write, and hands over its text."""

    def settle(self, course: Course, assignment: str, student: str) -> tuple[Settled, Path]:
        raise NotImplementedError

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> tuple[Any, Any]:
        names = resources["nbgrader"]
        course = Course(Path(self.parent.coursedir.root))  # type: ignore[union-attr]
        with course.locked():
            settled, folder = self.settle(course, names["assignment"], names["student"])
            if settled.change:
                self.log.warning("%s: %s", names["student"], settled.change)
            path = folder / f"{names['notebook']}{self.file_extension}"
            if settled.status in ("held", "ungraded", "missing") or not path.is_file():
                raise UserError(f"{names['student']} is {settled.status}. {settled.cause or 'No work could be read.'}")
            return path.read_text(encoding="utf-8"), resources | {"output_extension": self.file_extension}


class Grading(_Converter):
    """For `nbgrader autograde` and the formgrader's button."""

    def _file_extension_default(self) -> str:
        return ".ipynb"

    def settle(self, course: Course, assignment: str, student: str) -> tuple[Settled, Path]:
        (settled,) = grade(course, assignment, students=[student]).students
        return settled, course.assignment(assignment).autograded(student)


class Feedback(_Converter):
    """For `nbgrader generate_feedback`."""

    def _file_extension_default(self) -> str:
        return ".html"

    def settle(self, course: Course, assignment: str, student: str) -> tuple[Settled, Path]:
        (settled,) = refresh(course, assignment, [student])
        return settled, course.assignment(assignment).feedback(student)
