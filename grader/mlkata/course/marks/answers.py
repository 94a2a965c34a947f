"""Whether two attempts give the same answer. A person's mark belongs to the answer that it was given for."""

import re
from collections.abc import Sequence

from mlkata.course.assignment.plan import Item
from mlkata.course.grade.intake import LOOK_IN, NOT_IN_PLACE
from mlkata.course.marks.facts import Graded
from mlkata.course.marks.history import History

_NOTE = re.compile(r"\.(txt|md)$", re.IGNORECASE)
_POINTS_TO_A_FILE = re.compile(r"\b(attach|pdf|photo|picture|scan|file)|附件|照片", re.IGNORECASE)


def written_answer(graded: Graded, item: Item) -> str:
    """Empty if nothing that was handed in could hold it."""
    return graded.written.get(item.topic, {}).get(item.answer_cell, "") if item.kind == "written" else ""


def same_files(history: History, then: str, now: str) -> bool:
    """`then` and `now` are the hashes of two attempts."""
    before, after = history.attempt(then), history.attempt(now)
    if then == now or not (before and after and before.digests):
        return then == now
    return _same_contents(before.digests, after.digests, before.receipt == after.receipt)


def same_answers(history: History, then: str, now: str, items: Sequence[Item]) -> bool:
    if same_files(history, then, now):
        return True
    old, new = history.graded(then), history.graded(now)
    if not old or not new:
        return False
    before, after = history.attempt(then), history.attempt(now)
    same_unread = _same_contents(old.unread, new.unread, bool(before and after and before.receipt == after.receipt))
    for item in items:
        (old_answer, may_be_in_a_file), (new_answer, _) = _answer(old, item), _answer(new, item)
        if old_answer != new_answer or (may_be_in_a_file and not same_unread):
            return False
    return True


def _same_contents(old: dict[str, str], new: dict[str, str], is_one_submission: bool) -> bool:
    """Names do not matter, since an LMS renames a file that is uploaded again."""
    # A text file that appears with no new submission is the instructor's own.
    notes = {name for name in new.keys() - old.keys() if is_one_submission and _NOTE.search(name)}
    return {digest for name, digest in new.items() if name not in notes} == set(old.values())


def _answer(graded: Graded, item: Item) -> tuple[object, bool]:
    """It without its layout, and whether the marker may have found it in a file that we cannot read."""
    if item.kind == "written":
        text = written_answer(graded, item)
        is_elsewhere = not text or text.startswith(NOT_IN_PLACE) or bool(_POINTS_TO_A_FILE.search(text))
        return text.removeprefix(NOT_IN_PLACE).partition(LOOK_IN)[0].split(), is_elsewhere
    exercise = next((each for each in graded.result.exercises if each.id == item.id), None)
    if not exercise or exercise.status == "not_attempted":
        return None, True
    outline = graded.outline
    readings = outline.readings(item.topic, item.name)
    reading = next((each for each in readings if outline.excerpts(each) == exercise.code), readings[0])
    # One import often serves many answers, so only this answer's part of it counts.
    parts = [
        each.meaning.binds & reading.slice.names - {"np"} if each.meaning.kind == "import" else each.gist
        for each in outline.answer(reading)
    ]
    return set(filter(None, parts)), False
