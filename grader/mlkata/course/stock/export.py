"""`nbgrader export`, with our final scores."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import MissingEntry
from nbgrader.plugins import ExportPlugin

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.course import Course
from mlkata.course.marks.reading import read_mark
from mlkata.course.output.scores import as_text, csv_text
from mlkata.course.roster import Student
from mlkata.course.stock.own import own_scores
from mlkata.errors import UserError

_COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email"
    " raw_score late_submission_penalty score max_score"
)


class Export(ExportPlugin):  # type: ignore[misc]
    """The stock columns. Our scores are blank unless final, and other assignments get stock nbgrader's numbers."""

    def export(self, gradebook: Any) -> None:
        try:
            text = csv_text([_COLUMNS.split(), *self._rows(Course(Path(self.parent.coursedir.root)), gradebook)])
        except UserError as error:
            self.parent.fail("%s", error)
        Path(self.to or "grades.csv").write_text(text, encoding="utf-8", newline="")

    def _rows(self, course: Course, gradebook: Any) -> Iterator[list[object]]:
        names, students = [str(name) for name in self.assignment], [str(student) for student in self.student]
        stored = {each.name: each for each in gradebook.assignments}
        for name in dict.fromkeys([*stored, *course.assignment_names]):
            if names and name not in names:
                continue
            if name in course.assignment_names:
                yield from self._our_rows(course.assignment(name), students)
            else:
                yield from self._stock_rows(course, gradebook, stored[name], students)

    def _our_rows(self, assignment: Assignment, students: list[str]) -> Iterator[list[object]]:
        for mark in (read_mark(assignment, id) for id in assignment.students() if not students or id in students):
            scores: list[object] = ["", "", ""]
            if mark.score is None:
                cause = mark.cause or "Nothing was handed in."
                self.log.warning("%s has no score for %s. %s", mark.student.id, assignment.name, cause)
            else:
                parts = (mark.score, 0) if mark.override else (mark.raw_score, mark.late_penalty)
                scores = [float(each) for each in (*parts, mark.score)]
            times = [time and time.replace(tzinfo=None) for time in (assignment.due, mark.submitted_at)]
            yield [assignment.name, *times, *_who(mark.student), *scores, float(mark.max_score)]

    def _stock_rows(self, course: Course, gradebook: Any, stored: Any, students: list[str]) -> Iterator[list[object]]:
        standing, removed = own_scores(course, stored.name), course.removed
        for student in gradebook.students:
            if student.id in removed or (students and student.id not in students):
                continue
            if student.id in standing and (status := standing[student.id].status) != "graded":
                self.log.warning("%s's score for %s is not final: it is %s.", student.id, stored.name, status)
            try:
                work = gradebook.find_submission(stored.name, student.id)
                time, raw, penalty = work.timestamp, work.score, work.late_submission_penalty
            except MissingEntry:
                time, raw, penalty = None, 0.0, 0.0
            scores = raw, penalty, max(0.0, raw - penalty), stored.max_score
            yield [as_text(stored.name), stored.duedate, time, *_who(student), *scores]


def _who(student: Student) -> list[str]:
    return [as_text(text or "") for text in (student.id, student.last_name, student.first_name, student.email)]
