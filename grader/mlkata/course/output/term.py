"""One table of the whole term: a row for each student and a column for each assignment, nbgrader's own too."""

from collections.abc import Collection
from typing import NamedTuple

from mlkata.course.course import Course
from mlkata.course.marks.reading import each_mark
from mlkata.course.output.scores import Blank, Zeroed, as_number, as_text, csv_text, final_score
from mlkata.course.stock.own import Standing, own_maximum, own_names, own_scores


class _Column(NamedTuple):
    max_score: float
    # Whoever is not in it is missing.
    scores: dict[str, Standing]


class Term(NamedTuple):
    csv: str
    students: int
    # By assignment.
    blanks: dict[str, list[Blank]]


def term_table(course: Course, zero: Collection[Zeroed] = ()) -> Term:
    """A total is there only if all that it adds up is."""
    columns = _columns(course)
    students = sorted({*course.roster(), *(id for each in columns.values() for id in each.scores)} - course.removed)
    blanks: dict[str, list[Blank]] = {name: [] for name in columns}
    maximum = round(sum(column.max_score for column in columns.values()), 6)
    rows = [["student_id", "name", *map(as_text, columns), "total", "max_total"]]
    for student in students:
        scores = []
        for name, column in columns.items():
            found = column.scores.get(student, Standing("missing"))
            if (score := final_score(found, zero)) is None:
                blanks[name].append(Blank(student, found.status, found.cause))
            scores.append(score)
        total = None if None in scores else round(sum(filter(None, scores)), 6)
        rows.append(
            [as_text(student), as_text(course.student(student).name), *map(as_number, (*scores, total, maximum))]
        )
    return Term(csv_text(rows), len(students), blanks)


def _columns(course: Course) -> dict[str, _Column]:
    """In the order of their due dates."""
    ours, own, columns = course.assignment_names, own_names(course), {}
    dated = [
        name for (name,) in course.database.run("SELECT name FROM assignment ORDER BY duedate IS NULL, duedate, name")
    ]
    for name in dict.fromkeys([*dated, *ours, *own]):
        if name in ours:
            assignment = course.assignment(name)
            marks = {mark.student.id: Standing(mark.status, mark.so_far, mark.cause) for mark in each_mark(assignment)}
            columns[name] = _Column(assignment.max_score, marks)
        elif name in own:
            column = _Column(own_maximum(course, name), own_scores(course, name))
            if column.max_score or column.scores:  # or it is only planned
                columns[name] = column
    return columns
