"""Each student's mark as it stands. Reading one runs no code and writes nothing."""

from collections.abc import Iterator

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.grade.attempts import attempts_of
from mlkata.course.marks.mark import Mark, mark_of


def read_mark(assignment: Assignment, student: str) -> Mark:
    history, attempts, _ = attempts_of(assignment, student)
    return mark_of(assignment.terms, assignment.course.student(student), history, attempts)


def each_mark(assignment: Assignment) -> Iterator[Mark]:
    """For everyone who is on the roster or has submitted, in order of id."""
    return (read_mark(assignment, student) for student in assignment.students())
