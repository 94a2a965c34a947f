"""One student's feedback on one topic, as a page that needs no script or network."""

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.policy import visible
from mlkata.course.marks.mark import Mark
from mlkata.course.output.pages import page
from mlkata.portable.result import Excerpt, ExerciseResult


def feedback_page(assignment: Assignment, mark: Mark, topic: str) -> str:
    result = assignment.visible(mark.result) if mark.result else None
    shown = {each.id: each for each in result.exercises if each.topic == topic} if result else {}
    later = visible(mark.result, "examples").exercises if mark.result and assignment.disclosure == "later" else []
    elsewhere = tuple(f"{other}." for other in assignment.titles if other != topic)
    return page(
        "feedback.html",
        assignment=assignment,
        mark=mark,
        topic=topic,
        items=[each for each in mark.items.values() if each.item.topic == topic],
        results=shown,
        # The page promises more only if there is more, and a day on which it will be shown.
        is_more_to_come=any(_adds_to(shown[each.id], each) for each in later if each.topic == topic),
        loading_notes=[note for note in result.notes if not note.startswith(elsewhere)] if result else [],
        blamed_lines=_blamed_lines,
    )


def _adds_to(now: ExerciseResult, later: ExerciseResult) -> bool:
    return now.status != "not_attempted" and now.first_failure != later.first_failure


def _blamed_lines(result: ExerciseResult, excerpt: Excerpt) -> set[int]:
    check = result.first_failure
    lines = check.failure.lines if check and check.failure else []
    return {line.number for line in lines if line.place == excerpt.place}
