"""The demo's course: one assignment, handed in by a varied synthetic class."""

from pathlib import Path

from mlkata.bank import Bank
from mlkata.course.assignment.create import assign
from mlkata.course.course import Course
from mlkata.course.create import create_course
from mlkata.course.roster import Student
from mlkata.demo.handin import hand_in
from mlkata.demo.students import Kind, repeated, synthetic_class

NAME = "hw1"
TOPICS = ("ridge", "information")

_USUAL: tuple[Kind, ...] = (
    "known mistakes", "right", "unknown mistakes", "partly done", "known mistakes", "broken", "unknown mistakes"
)  # fmt: skip
# A class of this size also has a copied pair, an endless loop, a damaged file and an absentee.
_ROOM_FOR_ODDITIES = 12


def build_course(root: Path, size: int) -> Course:
    # The synthetic students' code is our own, so the demo also runs where nothing can be confined.
    course = create_course(root, confine="if possible")
    assign(course, NAME, TOPICS, seed=1)
    has_oddities = size >= _ROOM_FOR_ODDITIES
    kinds = repeated(_USUAL, size)
    if has_oddities:
        # The loop comes early, so that the others are graded while it runs out its time.
        kinds[2], kinds[6], kinds[-3] = "endless loop", "copied", "copied"
    students = list(synthetic_class(Bank.with_builtin(), TOPICS, kinds))
    course.enrol(Student(student.id) for student in students)
    hand_in(root, NAME, students[:-1] if has_oddities else students)
    if has_oddities:
        cut_short = course.submitted / students[-2].id / NAME / f"{TOPICS[0]}.ipynb"
        cut_short.write_bytes(cut_short.read_bytes()[:4096])
    return course
