"""One assignment as it stands: its items and policy, its frozen cases, and each student's record."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.grade.intake import Questions
from mlkata.course.marks.facts import Item, Plan, Record, Rules
from mlkata.course.stock.gradebook import Gradebook
from mlkata.errors import UserError, unknown
from mlkata.submission import Unreadable, read_file
from mlkata.submission.documents import Document
from mlkata.submission.written import line_key

if TYPE_CHECKING:
    from mlkata.bank import Bank
    from mlkata.course.course import Course
    from mlkata.judge import Recording


_ENROL = "Add students with `mlkata import` or `nbgrader db student add`."
_MOST_POINTS = 1000


class Assignment:
    """A view for one command: what it has read, it remembers. Ask the course again after changing anything."""

    def __init__(self, course: "Course", name: str, plan: Plan) -> None:
        self.course = course
        self.name = name
        self.plan = plan
        # Topic by topic: the exercises in teaching order, then the written questions.
        self.items: list[Item] = plan.items
        self.policy = plan.policy
        # Each topic's title, in order.
        self.titles = plan.titles
        self.limits = course.settings.limits
        self.rules = Rules(course.settings.carry_forward, self.limits)
        self.snapshot = Snapshot(course.snapshots / plan.snapshot)
        self.gradebook = Gradebook(course.database, name, plan.items)

    @cached_property
    def exercises(self) -> dict[str, list[str]]:
        """Exercise names by topic, dropped ones too."""
        return {
            topic: [item.name for item in self.items if item.topic == topic and item.kind == "exercise"]
            for topic in self.titles
        }

    @cached_property
    def versions(self) -> dict[str, str]:
        return {item.id: item.version for item in self.items if item.kind == "exercise"}

    @property
    def points(self) -> dict[str, float]:
        """What each item counts for, by id: 0 if it is dropped."""
        return {item.id: item.max_score for item in self.items}

    @property
    def dropped(self) -> list[str]:
        return [item.id for item in self.items if item.dropped]

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 2)

    @property
    def bank(self) -> "Bank":
        """The bank as it was at `assign`."""
        return self.snapshot.bank

    @property
    def recordings(self) -> list["Recording"]:
        return self.snapshot.recordings

    @cached_property
    def questions(self) -> Questions:
        written = [item for item in self.items if item.kind == "written"]
        texts = [item.version for item in written]
        for topic in self.titles if written else []:
            texts.append(self.bank.topic(topic).stub.module())
            with suppress(Unreadable):
                handout = self.course.release / self.name / f"{topic}.ipynb"
                texts += [passage.text for passage in Document(handout.name, read_file(handout)).passages]
        asked = {item.topic: [each.answer_cell for each in written if each.topic == item.topic] for item in written}
        return Questions(asked, frozenset(line_key(line) for text in texts for line in text.split("\n")))

    @cached_property
    def due(self) -> datetime | None:
        """In UTC. The gradebook owns it, so the formgrader may change it."""
        return self.gradebook.due()

    @cached_property
    def extensions(self) -> dict[str, timedelta]:
        """By student, whether granted here or in the formgrader."""
        sql = "SELECT student, early_extension FROM record WHERE assignment = ? AND early_extension NOT NULL"
        early = {student: timedelta(seconds=seconds) for student, seconds in self.course.database.run(sql, self.name)}
        return early | self.gradebook.extensions()

    @cached_property
    def last_deadline(self) -> datetime | None:
        return self.due and self.due + max([timedelta(0), *self.extensions.values()])

    @cached_property
    def is_concealed(self) -> bool:
        """Whether students may see only `Result.concealed()` at present."""
        return self.policy.conceals(self.last_deadline, datetime.now(UTC))

    def item(self, name: str) -> Item:
        return find_item(self.items, name)

    def require_student(self, student: str) -> None:
        if student not in (students := self.students()):
            close = "".join(f" Did you mean '{each}'?" for each in get_close_matches(student, students, n=1))
            raise UserError(f"'{student}' is not on the roster and has not submitted.{close or ' ' + _ENROL}")

    def require_due(self) -> datetime:
        if not self.due:
            raise UserError(f"{self.name} has no due date. Give it one with `mlkata policy {self.name} --due TIME`.")
        return self.due

    def submitted(self, student: str) -> Path:
        return self.course.submitted / student / self.name

    def autograded(self, student: str) -> Path:
        return self.course.autograded / student / self.name

    def feedback(self, student: str) -> Path:
        """Holds <topic>.html for each topic, once the student is graded."""
        return self.course.feedback / student / self.name

    def students(self) -> list[str]:
        """The ids of all who are on the roster or have submitted, sorted."""
        submitting = [path.name for path in self.course.submitted.glob("*") if (path / self.name).is_dir()]
        if garbled := [name for name in submitting if name.encode(errors="replace").decode() != name]:
            raise UserError(f"The name of submitted/{garbled[0]!a} is not UTF-8 text. Rename it to the student's id.")
        return sorted({*self.course.roster(), *submitting})

    def record(self, student: str) -> Record:
        sql = "SELECT json FROM record WHERE assignment = ? AND student = ?"
        return msgspec.json.decode(self.course.database.value(sql, self.name, student) or b"{}", type=Record)

    def save_record(self, student: str, record: Record) -> None:
        self.course.database.run(
            "INSERT INTO record VALUES (?, ?, ?3, ?4) ON CONFLICT (assignment, student)"
            " DO UPDATE SET early_extension = ?3, json = ?4 WHERE json != ?4",
            self.name,
            student,
            record.early_extension.total_seconds() if record.early_extension else None,
            msgspec.json.encode(record),
        )

    def save(self) -> None:
        self.course.database.run("REPLACE INTO plan VALUES (?, ?)", self.name, msgspec.json.encode(self.plan))
        self.gradebook.set_maximums()


def with_points(items: list[Item], points: Mapping[str, float]) -> list[Item]:
    chosen = {find_item(items, name).id: value for name, value in points.items()}
    for id, value in chosen.items():
        if not 0 < value <= _MOST_POINTS or value != round(value, 2):
            raise UserError(
                f"The points of {id} must be from 0.01 to {_MOST_POINTS}, with two decimals at most. "
                "To count it for nothing, use `mlkata policy NAME --drop EXERCISE`."
            )
    return [msgspec.structs.replace(item, points=chosen.get(item.id, item.points)) for item in items]


def find_item(items: list[Item], name: str) -> Item:
    """By its id, or by any shorter name that only one item has."""
    for spelling in (
        lambda item: (item.id,),
        lambda item: (item.name, item.answer_cell, f"{item.topic}.{item.name}"),
    ):
        if len(found := [item for item in items if name in spelling(item)]) == 1:
            return found[0]
    raise unknown("exercise or written question in this assignment", name, [item.id for item in items])
