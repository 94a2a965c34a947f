"""One assignment as it stands: its items and policy, its frozen cases, and each student's history."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from mlkata.course.assignment.plan import Item, Plan, find_item
from mlkata.course.assignment.policy import Disclosure, visible
from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.grade.basis import Basis, Rules, engine_version, runtime_of, software
from mlkata.course.grade.intake import Questions
from mlkata.course.lms.ledger import Ledger
from mlkata.course.marks import formgrader
from mlkata.course.marks.facts import Cleared, Commented, Extended, Fact, Marked
from mlkata.course.marks.history import History
from mlkata.course.marks.mark import Terms
from mlkata.course.stock.gradebook import Gradebook
from mlkata.errors import UserError
from mlkata.portable.result import Result
from mlkata.submission import Unreadable, read_file
from mlkata.submission.documents import Document
from mlkata.submission.written import line_key

if TYPE_CHECKING:
    from mlkata.bank import Bank
    from mlkata.course.course import Course
    from mlkata.judge import Recording


_ENROL = "Add students with `mlkata import` or `nbgrader db student add`."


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
        self.rules = Rules(course.settings.carry_forward, self.limits, plan.packages)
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

    @cached_property
    def terms(self) -> Terms:
        basis = Basis(self.versions, self.rules, engine_version(), runtime_of(software(self.plan.packages)))
        return Terms(self.name, self.items, self.policy, self.due, basis)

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
        texts = [item.question for item in written]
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
    def edits(self) -> dict[str, list[Fact]]:
        """By student, what has been typed in the formgrader and is not in the store yet."""
        found = {}
        for student in sorted(self.gradebook.with_entries() | formgrader.with_entries(self)):
            if facts := list(formgrader.edits(self, student, formgrader.shown(self, student))):
                found[student] = facts
        return found

    @cached_property
    def extensions(self) -> dict[str, timedelta]:
        """By student, from whatever source."""
        granted: dict[str, list[Fact]] = {}
        for student, fact in self.course.database.facts_of_kind(self.name, Extended):
            granted.setdefault(student, []).append(fact)
        students = sorted({*granted, *self.edits} - self.course.removed)
        histories = {each: History([*granted.get(each, []), *self.edits.get(each, [])]) for each in students}
        return {student: by for student, history in histories.items() if (by := history.extension(self.due))}

    @cached_property
    def imported(self) -> set[str]:
        """The students whose attempts an import keeps on the disk."""
        return set(Ledger.read(self.course).book(self.name).attempts)

    @cached_property
    def last_deadline(self) -> datetime | None:
        return self.due and self.due + max([timedelta(0), *self.extensions.values()])

    @cached_property
    def disclosure(self) -> Disclosure:
        return self.policy.disclosure(self.last_deadline, datetime.now(UTC))

    def visible(self, result: Result) -> Result:
        """What a student may see of it at present."""
        return visible(result, self.disclosure)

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

    def deadline(self, student: str) -> datetime:
        return self.require_due() + self.extensions.get(student, timedelta(0))

    def submitted(self, student: str) -> Path:
        return self.course.submitted / student / self.name

    def superseded(self, student: str) -> Path:
        """Holds earlier attempts as 1, 2 and so on."""
        return self.course.root / "superseded" / student / self.name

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
        return sorted({*self.course.roster(), *submitting} - self.course.removed)

    def history(self, student: str, group: str = "") -> History:
        facts = [*self.course.database.facts(self.name, student), *self.edits.get(student, [])]
        if not group:
            return History(facts)
        typed = (
            fact for each, own in self.edits.items() if formgrader.shown(self, each).group == group for fact in own
        )
        return History(facts, [*self.course.database.facts(self.name, f"group/{group}"), *typed])

    def add(self, student: str, *facts: Fact, group: str = "") -> None:
        """With `group`, marks and comments also count for those of its members who have none of their own."""
        for fact in facts:
            self.course.database.add(self.name, student, fact)
            if group and isinstance(fact, Marked | Cleared | Commented):
                self.course.database.add(self.name, f"group/{group}", fact)

    def save(self) -> None:
        self.course.database.run("REPLACE INTO plan VALUES (?, ?)", self.name, msgspec.json.encode(self.plan))
        self.gradebook.set_maximums()
