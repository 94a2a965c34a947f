"""A synthetic class in a real course, made and graded through the `mlkata` command."""

from functools import cached_property
from pathlib import Path

from benchmarks.measuring import BIN, Cost, Failed, measure, mlkata
from mlkata.bank import Bank
from mlkata.course.course import Course
from mlkata.course.marks.reading import each_mark
from mlkata.demo.handin import hand_in
from mlkata.demo.students import HALF_MISTAKEN, Student, repeated, synthetic_class

NAME = "hw"


class GradedClass:
    def __init__(self, root: Path, assigned: list[str], size: int, *, memory: bool = False) -> None:
        """Sampling `memory` takes CPU from the grader, so it is off where peers are timed without it."""
        self.root, self.size, self._memory = root, size, memory
        self._bank, self._assigned = Bank.with_builtin(), assigned
        self.exercises = self._bank.select(assigned)
        self.assignment = " + ".join(f"`{name}`" for name in assigned)
        self.label = f"{size:,} students, {self.assignment}"
        self.creating = mlkata("course", root, cwd=root.parent)
        self.assigning = mlkata("assign", NAME, *assigned, cwd=root)
        hand_in(root, NAME, self.sample(size))
        self.grading = self.grade()
        if not all(all(self.passed[student.id].values()) for student in self.sample(size) if student.kind == "right"):
            raise Failed("mlkata took points from a correct answer")

    def grade(self) -> Cost:
        return measure(BIN / "mlkata", "grade", NAME, cwd=self.root, memory=self._memory)

    def sample(self, size: int) -> list[Student]:
        """The first students. The kinds take turns, so a multiple of six is in proportion."""
        return list(synthetic_class(self._bank, self._assigned, repeated(HALF_MISTAKEN, min(size, self.size))))

    @cached_property
    def passed(self) -> dict[str, dict[str, bool]]:
        """By student and exercise, whether the student's own code passed, with no stand-in."""
        found = {}
        for mark in each_mark(Course(self.root).assignment(NAME)):
            if mark.result is None:
                raise Failed(f"{mark.student.id} is {mark.status}: {mark.cause}")
            found[mark.student.id] = {e.id: e.status == "passed" and not e.carried for e in mark.result.exercises}
        return found
