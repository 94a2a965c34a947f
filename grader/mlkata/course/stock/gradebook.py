"""One assignment's rows in nbgrader's gradebook.db, in plain SQL because importing nbgrader takes seconds."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from mlkata.course.assignment.plan import Item
from mlkata.course.marks.mark import Mark
from mlkata.course.marks.store import Database
from mlkata.errors import UserError

# SQLAlchemy stores a duration as the time that long after this one.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Manual(NamedTuple):
    """What a person entered for one item."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str = ""


class _Cells(NamedTuple):
    notebook: str
    graded: str
    answer: str


class Gradebook:
    def __init__(self, database: Database, assignment: str, items: Sequence[Item]) -> None:
        self._db = database
        self._name = assignment
        self._items = items

    @cached_property
    def _id(self) -> str:
        return str(self._found("SELECT id FROM assignment WHERE name = ?", self._name))

    @cached_property
    def _cells(self) -> dict[str, _Cells]:
        cells = {}
        cell = "SELECT id FROM base_cell WHERE name = ? AND notebook_id = ? AND type = ?"
        for item in self._items:
            notebook = self._found("SELECT id FROM notebook WHERE name = ? AND assignment_id = ?", item.topic, self._id)
            graded = self._found(cell, item.graded_cell, notebook, "GradeCell")
            cells[item.id] = _Cells(notebook, graded, self._found(cell, item.answer_cell, notebook, "SolutionCell"))
        sql = (
            "SELECT base_cell.id, base_cell.name FROM base_cell JOIN notebook ON notebook.id = notebook_id"
            " WHERE assignment_id = ? AND type != 'SolutionCell'"
        )
        ours = {each.graded for each in cells.values()}
        if foreign := [name for id, name in self._db.run(sql, self._id) if id not in ours]:
            raise UserError(
                f"source/{self._name} has graded cells that mlkata would not count: {', '.join(foreign)}. "
                "Remove them, and put your own questions in a bank."
            )
        return cells

    def _found(self, sql: str, *values: str) -> str:
        if (found := self._db.value(sql, *values)) is None:
            raise UserError(f"'{values[0]}' has gone from gradebook.db. Run `mlkata assign {self._name} --update`.")
        return str(found)

    def due(self) -> datetime | None:
        return _time(self._db.value("SELECT duedate FROM assignment WHERE id = ?", self._id))

    def set_due(self, due: datetime | None) -> None:
        self._db.run("UPDATE assignment SET duedate = ? WHERE id = ?", _text(due), self._id)

    def set_maximums(self) -> None:
        for item in self._items:
            sql = "UPDATE grade_cells SET max_score = ?1 WHERE id = ?2 AND max_score != ?1"
            self._db.run(sql, item.max_score, self._cells[item.id].graded)

    def extension(self, student: str) -> timedelta:
        sql = "SELECT extension FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
        return (_time(self._db.value(sql, self._id, student)) or _EPOCH) - _EPOCH

    def with_entries(self) -> set[str]:
        """The students who have a manual mark, extra credit, a comment or an extension."""
        sql = (
            "SELECT student_id FROM submitted_assignment a WHERE assignment_id = ? AND (extension NOT NULL OR id IN"
            " (SELECT assignment_id FROM submitted_notebook WHERE id IN"
            " (SELECT notebook_id FROM grade WHERE manual_score NOT NULL OR extra_credit"
            " UNION SELECT notebook_id FROM comment WHERE manual_comment != '')))"
        )
        return {student for (student,) in self._db.run(sql, self._id)}

    def has_submissions(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM submitted_assignment WHERE assignment_id = ? LIMIT 1", self._id))

    def has_rows(self, student: str) -> bool:
        return self._submission(student) is not None

    def manual(self, student: str) -> dict[str, Manual]:
        """By item id."""
        notebooks = self._notebooks(self._submission(student))
        sql = (
            "SELECT manual_score, extra_credit, coalesce(manual_comment, '') FROM grade"
            " LEFT JOIN comment ON comment.cell_id = ?3 AND comment.notebook_id = ?1"
            " WHERE grade.cell_id = ?2 AND grade.notebook_id = ?1"
        )
        rows = {
            item: self._db.run(sql, notebooks.get(cells.notebook), cells.graded, cells.answer)
            for item, cells in self._cells.items()
        }
        return {item: Manual(*found[0]) if found else Manual() for item, found in rows.items()}

    def write(self, mark: Mark, extension: timedelta) -> None:
        """Make a student's rows show this mark. Rows that do already are untouched."""
        student, penalties = mark.student.id, mark.penalties
        unanswered = {id for id, each in mark.items.items() if each.item.kind == "written" and not each.answer}
        unanswered |= (
            {each.id for each in mark.result.exercises if each.status == "not_attempted"} if mark.result else set()
        )
        run = self._db.run
        run("INSERT OR IGNORE INTO student (id) VALUES (?)", student)
        run(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp, extension)"
            " VALUES (?, ?, ?, ?4, ?5) ON CONFLICT (assignment_id, student_id)"
            " DO UPDATE SET timestamp = ?4, extension = ?5 WHERE (timestamp, extension) IS NOT (?4, ?5)",
            *(_new_id(), self._id, student, _text(mark.submitted_at), _text(_EPOCH + extension) if extension else None),
        )
        submission = self._submission(student)
        for topic, notebook in {item.topic: self._cells[item.id].notebook for item in self._items}.items():
            run(
                "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged, late_submission_penalty)"
                " VALUES (?, ?, ?, 0, ?4) ON CONFLICT (notebook_id, assignment_id)"
                " DO UPDATE SET late_submission_penalty = ?4 WHERE late_submission_penalty IS NOT ?4",
                *(_new_id(), submission, notebook, penalties.get(topic) or None),
            )
        notebooks = self._notebooks(submission)
        for item, cells in self._cells.items():
            own = mark.items.get(item)
            scores = (own.auto_score, own.manual_score, own.extra_credit or None) if own else (None, None, None)
            run(
                "INSERT INTO grade"
                " (id, notebook_id, cell_id, auto_score, manual_score, extra_credit, needs_manual_grade)"
                " VALUES (?, ?, ?, ?4, ?5, ?6, coalesce(?4, ?5) IS NULL) ON CONFLICT (cell_id, notebook_id) DO UPDATE"
                " SET auto_score = ?4, manual_score = ?5, extra_credit = ?6,"
                " needs_manual_grade = coalesce(?4, ?5) IS NULL"
                " WHERE (auto_score, manual_score, extra_credit) IS NOT (?4, ?5, ?6)",
                *(_new_id(), notebooks[cells.notebook], cells.graded, *scores),
            )
            comments = "No response." if item in unanswered else None, (own.comment or None) if own else None
            run(
                "INSERT INTO comment (id, notebook_id, cell_id, auto_comment, manual_comment) VALUES (?, ?, ?, ?4, ?5)"
                " ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = ?4, manual_comment = ?5"
                " WHERE (auto_comment, manual_comment) IS NOT (?4, ?5)",
                *(_new_id(), notebooks[cells.notebook], cells.answer, *comments),
            )

    def _submission(self, student: str) -> str | None:
        sql = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
        found: str | None = self._db.value(sql, self._id, student)
        return found

    def _notebooks(self, submission: str | None) -> dict[str, str]:
        """The submitted notebook's id for each of the assignment's notebooks."""
        sql = "SELECT id FROM submitted_notebook WHERE notebook_id = ? AND assignment_id = ?"
        notebooks = {cells.notebook for cells in self._cells.values()}
        return {notebook: self._db.value(sql, notebook, submission) for notebook in notebooks}


def _new_id() -> str:
    return secrets.token_hex(16)


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None


def _text(time: datetime | None) -> str | None:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if time else None
