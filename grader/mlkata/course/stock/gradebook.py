"""One assignment's rows in nbgrader's gradebook.db, in plain SQL because importing nbgrader takes seconds."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mlkata.course.assignment.plan import Item
from mlkata.course.grade.receipt import TIMESTAMP
from mlkata.course.marks.mark import Mark
from mlkata.course.marks.store import Database
from mlkata.course.stock.totals import ADJUSTMENT, SCHEMA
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
        """It comes before any `write`."""
        for statement in SCHEMA:
            self._db.run(statement)
        for item in self._items:
            self._db.run(
                "INSERT INTO mlkata_maximum VALUES (?, ?, ?, ?4) ON CONFLICT (assignment_id, topic, cell)"
                " DO UPDATE SET max_score = ?4 WHERE max_score != ?4",
                *(self._id, item.topic, item.graded_cell, item.max_score),
            )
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

    def write(self, mark: Mark, extension: timedelta, submitted: Path) -> None:
        """Make a student's rows show this mark. Rows that do already are untouched. `submitted` is their folder."""
        student, run = mark.student.id, self._db.run
        if mark.status == "missing" and not extension:
            self._delete(self._submission(student))
            return
        run("INSERT OR IGNORE INTO student (id) VALUES (?)", student)
        # Work that awaits grading keeps the old time, by which the formgrader knows that it does.
        run(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp, extension)"
            " VALUES (?, ?, ?, ?4, ?5) ON CONFLICT (assignment_id, student_id)"
            " DO UPDATE SET timestamp = iif(?6, timestamp, ?4), extension = ?5"
            " WHERE (timestamp, extension) IS NOT (iif(?6, timestamp, ?4), ?5)",
            *(_new_id(), self._id, student, _text(_stamped(submitted, mark))),
            *(_text(_EPOCH + extension) if extension else None, mark.status == "ungraded"),
        )
        submission = self._submission(student)
        topics = {item.topic: self._cells[item.id].notebook for item in self._items}
        for notebook in topics.values():
            # The penalty is in the adjustment, and would be taken twice.
            run(
                "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) VALUES (?, ?, ?, 0)"
                " ON CONFLICT (notebook_id, assignment_id)"
                " DO UPDATE SET late_submission_penalty = NULL WHERE late_submission_penalty NOT NULL",
                *(_new_id(), submission, notebook),
            )
        notebooks = self._notebooks(submission)
        for item in self._items:
            self._write_item(mark, item, notebooks[self._cells[item.id].notebook])
        self._write_adjustments(mark, {topic: notebooks[notebook] for topic, notebook in topics.items()})

    def _write_item(self, mark: Mark, item: Item, notebook: str) -> None:
        own, cells = mark.items.get(item.id), self._cells[item.id]
        scores = (own.auto_score, own.manual_score, own.extra_credit or None) if own else (None, None, None)
        self._write_grade(notebook, cells.graded, scores, mark.score is None and (not own or own.score is None))
        grade = "SELECT id FROM grade WHERE notebook_id = ?1 AND cell_id = ?2"
        if share := _uncounted(mark, item):
            sql = f"INSERT INTO mlkata_uncounted VALUES (({grade}), ?3) ON CONFLICT (grade_id)"
            self._db.run(f"{sql} DO UPDATE SET share = ?3 WHERE share != ?3", notebook, cells.graded, share)
        else:
            self._db.run(f"DELETE FROM mlkata_uncounted WHERE grade_id = ({grade})", notebook, cells.graded)
        if item.kind == "written":
            is_blank = own and not own.answer
        else:
            verdicts = mark.result.exercises if mark.result else []
            is_blank = any(each.id == item.id and each.status == "not_attempted" for each in verdicts)
        self._db.run(
            "INSERT INTO comment (id, notebook_id, cell_id, auto_comment, manual_comment) VALUES (?, ?, ?, ?4, ?5)"
            " ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = ?4, manual_comment = ?5"
            " WHERE (auto_comment, manual_comment) IS NOT (?4, ?5)",
            *(_new_id(), notebook, cells.answer),
            *("No response." if is_blank else None, (own.comment or None) if own else None),
        )

    def _write_adjustments(self, mark: Mark, notebooks: dict[str, str]) -> None:
        """Each topic bears its late penalty, and the first bears whatever else parts the cells' sum from the mark."""
        amounts = {topic: 0 if mark.override else -mark.penalties.get(topic, 0) for topic in notebooks}
        # As nbgrader adds them, which is without rounding.
        cells_sum = sum(
            (each.auto_score or 0 if each.manual_score is None else each.manual_score) + each.extra_credit
            for each in mark.items.values()
            if each.score is not None
        )
        amounts[self._items[0].topic] += mark.so_far - cells_sum - sum(amounts.values())
        # Marking every cell does not make this final.
        is_open = mark.score is None and (not mark.result or bool(mark.lateness and mark.lateness.is_open))
        is_needed = is_open or any(_uncounted(mark, item) for item in self._items)
        for topic, notebook in notebooks.items():
            if (amount := round(amounts[topic], 6)) or is_needed:
                score = amount if mark.result or mark.override else None
                self._write_grade(notebook, ADJUSTMENT, (score, None, None), is_open)
            else:
                self._db.run("DELETE FROM grade WHERE notebook_id = ? AND cell_id = ?", notebook, ADJUSTMENT)

    def _write_grade(self, notebook: str, cell: str, scores: tuple[float | None, ...], is_open: bool) -> None:
        self._db.run(
            "INSERT INTO grade (id, notebook_id, cell_id, auto_score, manual_score, extra_credit, needs_manual_grade)"
            " VALUES (?, ?, ?, ?4, ?5, ?6, ?7) ON CONFLICT (cell_id, notebook_id)"
            " DO UPDATE SET auto_score = ?4, manual_score = ?5, extra_credit = ?6, needs_manual_grade = ?7"
            " WHERE (auto_score, manual_score, extra_credit, needs_manual_grade) IS NOT (?4, ?5, ?6, ?7)",
            *(_new_id(), notebook, cell, *scores, is_open),
        )

    def _delete(self, submission: str | None) -> None:
        for notebook in self._notebooks(submission).values():
            for table in ("grade", "comment"):
                self._db.run(f"DELETE FROM {table} WHERE notebook_id = ?", notebook)
            self._db.run("DELETE FROM submitted_notebook WHERE id = ?", notebook)
        self._db.run("DELETE FROM submitted_assignment WHERE id = ?", submission)

    def _submission(self, student: str) -> str | None:
        sql = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
        found: str | None = self._db.value(sql, self._id, student)
        return found

    def _notebooks(self, submission: str | None) -> dict[str, str]:
        """The submitted notebook's id for each of the assignment's notebooks."""
        sql = "SELECT id FROM submitted_notebook WHERE notebook_id = ? AND assignment_id = ?"
        notebooks = {cells.notebook for cells in self._cells.values()}
        return {notebook: self._db.value(sql, notebook, submission) for notebook in notebooks}


def _uncounted(mark: Mark, item: Item) -> float:
    """The share of this item's points that does not reach the total."""
    return 1 if mark.override or item.dropped else mark.lateness.share if mark.lateness else 0


def _stamped(folder: Path, mark: Mark) -> datetime | None:
    """The time as nbgrader reads it from the present attempt. With any other, the formgrader shows no score."""
    try:
        time = datetime.fromisoformat((folder / TIMESTAMP).read_text(encoding="utf-8").strip().removesuffix(" UTC"))
    except FileNotFoundError:
        return None
    except (OSError, ValueError):
        return mark.submitted_at
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _new_id() -> str:
    return secrets.token_hex(16)


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None


def _text(time: datetime | None) -> str | None:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if time else None
