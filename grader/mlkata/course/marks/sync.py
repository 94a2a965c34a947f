"""Storing new facts, and making the gradebook and the pages show each student's mark. No student code runs here.

Every step can be repeated, so a run that is killed anywhere is put right by the next.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.policy import Lateness
from mlkata.course.course import Course
from mlkata.course.grade.attempts import attempts_of
from mlkata.course.marks import formgrader
from mlkata.course.marks.changes import report_of
from mlkata.course.marks.facts import Attempt, Graded, Hold
from mlkata.course.marks.history import History
from mlkata.course.marks.mark import Mark, Status, mark_of, why_ungraded
from mlkata.course.output.publish import publish
from mlkata.course.roster import Student

_BATCH = 50


class Update(NamedTuple):
    student: str
    history: History
    attempts: list[Attempt]
    # What running some of the attempts has just given.
    outcomes: Sequence[Graded | Hold] = ()


class Settled(NamedTuple):
    """The little of a Mark that a command prints, since a large class's marks would not fit in memory."""

    student: Student
    status: Status
    score: float | None
    so_far: float
    cause: str
    lateness: Lateness | None
    late_penalty: float
    unmarked: int
    is_overridden: bool
    # How and why the score differs from the last one reported, if it does.
    change: str


def refresh(course: Course, name: str, students: Sequence[str] | None = None) -> list[Settled]:
    """Bring decisions, policy and the passing of the deadline into the gradebook and the pages."""
    settled = []
    with course.locked():
        assignment = taken_in(course, name)
        students = assignment.students() if students is None else students
        for start in range(0, len(students), _BATCH):
            batch = students[start : start + _BATCH]
            settled += settle(assignment, [Update(each, *attempts_of(assignment, each)[:2]) for each in batch])
    return settled


def taken_in(course: Course, name: str) -> Assignment:
    """The assignment, with all that has been typed in the formgrader stored. The caller holds the course's lock."""
    assignment = course.assignment(name)
    if not assignment.edits:
        return assignment
    with course.database.transaction():
        for student in assignment.edits:
            formgrader.take_in(assignment, student)
    return course.assignment(name)


def settle(assignment: Assignment, updates: Sequence[Update]) -> list[Settled]:
    """The caller holds the course's lock, and has the assignment from `taken_in`."""
    with assignment.course.database.transaction():
        assignment.gradebook.set_maximums()
        saved = [_save(assignment, update) for update in updates]
    for mark, _ in saved:
        publish(assignment, mark)
        if mark.override:  # without this folder, the formgrader shows no score
            assignment.autograded(mark.student.id).mkdir(parents=True, exist_ok=True)
    return [
        Settled(
            mark.student,
            mark.status,
            mark.score,
            mark.so_far,
            mark.cause,
            mark.lateness,
            mark.late_penalty,
            len(mark.unmarked),
            mark.override is not None,
            change,
        )
        for mark, change in saved
    ]


def _save(assignment: Assignment, update: Update) -> tuple[Mark, str]:
    student, history, attempts, outcomes = update
    reasons = []
    if outcomes and history.graded():
        reasons.append(why_ungraded(assignment.terms, history, attempts[-1]) or "run again")
    # A fault that recurs is no news.
    news = [each for each in outcomes if not _is_repeated_hold(history, each)]
    assignment.add(student, *history.unsaved, *news)
    history.facts += news
    if formgrader.take_in(assignment, student):  # a marker may have been at work meanwhile
        history = assignment.history(student, attempts[-1].receipt.group if attempts else "")
    mark = mark_of(assignment.terms, assignment.course.student(student), history, attempts)
    if attempts or mark.override or assignment.gradebook.has_rows(student):
        assignment.gradebook.write(mark, history.extension(assignment.due), assignment.submitted(student))
        # Until new work is graded, the formgrader goes on displaying the old.
        is_displayed = mark.attempt and mark.status != "ungraded"
        files = mark.attempt.files if mark.attempt and is_displayed else formgrader.shown(assignment, student).files
        formgrader.remember_shown(assignment, student, files, mark.group)
    report = report_of(mark, history, reasons)
    if report:
        assignment.add(student, report)
    return mark, report.change if report else ""


def _is_repeated_hold(history: History, outcome: Graded | Hold) -> bool:
    last = history.run(outcome.files)
    return (
        isinstance(last, Hold)
        and isinstance(outcome, Hold)
        and (last.cause, last.engine) == (outcome.cause, outcome.engine)
    )
