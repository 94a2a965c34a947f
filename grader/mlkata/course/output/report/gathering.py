"""A class's marks, less what the report never shows, so that thousands fit in memory."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.marks.mark import ItemMark, Mark
from mlkata.course.marks.reading import each_mark
from mlkata.course.output.report.held import FileCode, code_in
from mlkata.errors import UserError
from mlkata.portable.result import ExerciseResult

# The page holds this many answers to a written question, and this many characters of them in all, pictures included.
# The rest are a link away.
_MOST_ANSWERS = 40
_MOST_CHARACTERS = 4_000_000
# Past this many of one status, the fault is not the students', and a link to each one's folder will do.
_MOST_HELD = 100


@dataclass
class Class:
    assignment: Assignment
    # In order of id, with one failure of each exercise and no written answer's text.
    marks: list[Mark] = field(default_factory=list)
    # Who wrote an answer, by item id.
    writers: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # The written answers to show, by item id and student.
    answers: dict[str, dict[str, ItemMark]] = field(default_factory=lambda: defaultdict(dict))
    # What could be read of work that has no verdict, by student and exercise id.
    held_code: dict[str, dict[str, list[FileCode]]] = field(default_factory=dict)


def gather(assignment: Assignment) -> Class:
    found, exercises = Class(assignment), assignment.exercises
    room = _MOST_CHARACTERS
    unread: Counter[str] = Counter()
    for mark in each_mark(assignment):
        student = mark.student.id
        found.marks.append(_lightened(mark))
        for id, each in mark.items.items():
            if each.answer:
                found.writers[id].add(student)
            if 0 < len(each.answer) <= room and len(found.answers[id]) < _MOST_ANSWERS:
                found.answers[id][student] = each
                room -= len(each.answer)
        if mark.attempt and not mark.result:
            unread[mark.status] += 1
            if unread[mark.status] <= _MOST_HELD and (code := code_in(assignment.submitted(student), exercises)):
                found.held_code[student] = code
    if all(mark.status == "missing" for mark in found.marks):
        raise UserError(f"Nobody has handed in {assignment.name} yet, so there is nothing to report.")
    return found


def _lightened(mark: Mark) -> Mark:
    items = {id: replace(each, answer="") if each.answer else each for id, each in mark.items.items()}
    result = mark.result and replace(mark.result, exercises=list(map(_one_failure, mark.result.exercises)), notes=[])
    return replace(mark, items=items, result=result)


def _one_failure(result: ExerciseResult) -> ExerciseResult:
    return replace(result, checks=[failure] if (failure := result.first_failure) else [])
