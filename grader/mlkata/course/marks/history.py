"""The facts about one student in one assignment, and the plain questions that they answer."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from mlkata.course.marks.facts import Attempt, Cleared, Commented, Extended, Fact, Graded, Hold, Marked

F = TypeVar("F", bound=Fact)


class History:
    def __init__(self, facts: Sequence[Fact], of_group: Sequence[Fact] = ()) -> None:
        """Both are oldest first. `of_group` holds what was decided for any member of the student's group."""
        self.facts = list(facts)
        self.of_group = list(of_group)
        # Those of `facts` that the store lacks so far.
        self.unsaved: list[Attempt] = []

    def all(self, kind: type[F]) -> list[F]:
        return [fact for fact in self.facts if isinstance(fact, kind)]

    def attempt(self, files: str) -> Attempt | None:
        return next((each for each in self.all(Attempt)[::-1] if each.files == files), None)

    def first_seen(self, files: str) -> datetime:
        return min(each.at for each in self.facts if isinstance(each, Attempt | Graded) and each.files == files)

    def graded(self, files: str | None = None) -> Graded | None:
        """The latest verdict on these files, or on any."""
        return next((each for each in self.all(Graded)[::-1] if files in (None, each.files)), None)

    def run(self, files: str) -> Graded | Hold | None:
        runs = (each for each in self.facts[::-1] if isinstance(each, Graded | Hold))
        return next((each for each in runs if each.files == files), None)

    def marks(self, item: str) -> list[Marked]:
        """Those that have not been taken back: the student's own first, and of each kind the latest first."""
        found = []
        for facts in (self.facts, self.of_group):
            for fact in (each for each in facts[::-1] if isinstance(each, Marked | Cleared) and each.item == item):
                if isinstance(fact, Cleared):
                    break
                found.append(fact)
        return found

    def comment(self, item: str) -> str:
        facts = (*self.of_group, *self.facts)[::-1]
        return next((each.text for each in facts if isinstance(each, Commented) and each.item == item), "")

    def extension(self, due: datetime | None) -> timedelta:
        latest = {each.source: each for each in self.all(Extended)}.values()
        return max([timedelta(0), *(each.until - due if each.until and due else each.by for each in latest)])
