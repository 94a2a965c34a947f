"""One student's feedback on one topic, as a page that needs no script or network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mlkata.course.output.pages import page
from mlkata.portable.result import Excerpt, ExerciseResult, Result


@dataclass(frozen=True)
class FinalMark:
    """What an exercise counts for in the gradebook, which may differ from the checks' verdict."""

    score: float
    max_score: float
    # Why a person changed the score, if one did.
    reason: str = ""
    comment: str = ""
    # A dropped exercise counts towards neither the total nor the maximum.
    dropped: bool = False


@dataclass(frozen=True)
class WrittenAnswer:
    """The question, answer and comment are Markdown with TeX mathematics."""

    name: str
    question: str
    answer: str
    # None until a person has marked it.
    score: float | None
    max_score: float
    comment: str = ""
    dropped: bool = False


@dataclass(frozen=True)
class Feedback:
    student: str
    assignment: str
    # The topic's title.
    topic: str
    # Always the whole result: the page conceals it if asked to.
    result: Result
    # By exercise name. An exercise that is left out keeps the score in `result`.
    marks: Mapping[str, FinalMark] = field(default_factory=dict)
    written: Sequence[WrittenAnswer] = ()
    # The points taken off this topic.
    late_penalty: float = 0
    # Before the deadline, nothing that has been near a hidden input is shown.
    concealed: bool = False
    # Sentences about the submission as a whole, such as how late it was.
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class _Shown:
    result: ExerciseResult
    mark: FinalMark
    code: list[Excerpt]

    def blamed_lines(self, excerpt: Excerpt) -> set[int]:
        check = self.result.first_failure
        lines = check.failure.lines if check and check.failure else []
        return {line.number for line in lines if line.place == excerpt.place}


def feedback_page(feedback: Feedback) -> str:
    result = feedback.result.concealed() if feedback.concealed else feedback.result
    exercises = [
        _Shown(one, feedback.marks.get(one.name) or FinalMark(one.score, one.max_score), one.code)
        for one in result.exercises
    ]
    marks: list[FinalMark | WrittenAnswer] = [*(exercise.mark for exercise in exercises), *feedback.written]
    counted = [mark for mark in marks if not mark.dropped]
    return page(
        "feedback.html",
        student=feedback.student,
        assignment=feedback.assignment,
        topic=feedback.topic,
        exercises=exercises,
        written=feedback.written,
        score=max(0, sum(mark.score or 0 for mark in counted) - feedback.late_penalty),
        max_score=sum(mark.max_score for mark in counted),
        unmarked=sum(mark.max_score for mark in counted if mark.score is None),
        late_penalty=feedback.late_penalty,
        concealed=feedback.concealed and not result.passed,
        notes=feedback.notes,
        loading_notes=result.notes,
    )
