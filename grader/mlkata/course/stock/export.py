"""`nbgrader export`, with our final scores."""

import csv
from pathlib import Path
from typing import Any

from nbgrader.plugins import ExportPlugin

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.course import Course
from mlkata.course.marks.mark import Mark
from mlkata.course.marks.reading import each_mark
from mlkata.course.output.scores import as_text


class Export(ExportPlugin):  # type: ignore[misc]
    """For `nbgrader export`: the stock columns, with overrides applied and held work blank instead of 0."""

    def export(self, gradebook: Any) -> None:
        course = Course(Path(self.parent.coursedir.root))
        names, students = [str(name) for name in self.assignment], [str(student) for student in self.student]
        with open(self.to or "grades.csv", "w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(_COLUMNS.split())
            for assignment in map(course.assignment, names or course.assignment_names):
                for mark in each_mark(assignment):
                    if students and mark.student.id not in students:
                        continue
                    if mark.cause:
                        self.log.warning("%s has no score for %s. %s", mark.student.id, assignment.name, mark.cause)
                    table.writerow(_row(assignment, mark))


_COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email"
    " raw_score late_submission_penalty score max_score"
)


def _row(assignment: Assignment, mark: Mark) -> list[object]:
    student = mark.student
    times = [time and time.replace(tzinfo=None) for time in (assignment.due, mark.submitted_at)]
    who = [as_text(text or "") for text in (student.id, student.last_name, student.first_name, student.email)]
    scores = (mark.so_far, 0, mark.so_far) if mark.override else (mark.raw_score, mark.late_penalty, mark.score or 0)
    return [
        assignment.name,
        *times,
        *who,
        *("" if mark.cause else float(score) for score in scores),
        float(mark.max_score),
    ]
