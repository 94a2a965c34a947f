"""The one function from facts to a mark. It reads no file, runs no code and writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import dropwhile
from typing import Literal

import msgspec

from mlkata.course.assignment.plan import Item
from mlkata.course.assignment.policy import Lateness, Policy
from mlkata.course.grade.basis import Basis
from mlkata.course.marks.answers import same_answers, written_answer
from mlkata.course.marks.facts import FORMGRADER, TOTAL, Attempt, Graded, Hold, Marked
from mlkata.course.marks.history import History
from mlkata.course.marks.lateness import arrival, lateness_of
from mlkata.course.roster import Student
from mlkata.course.times import duration_text
from mlkata.portable.result import ExerciseResult, Result
from mlkata.portable.scoring import partial_credit

# Only "graded" is final. "ungraded" awaits `mlkata grade`; "held", "undated" and "unmarked" await a person.
Status = Literal["graded", "missing", "held", "ungraded", "undated", "unmarked"]
_EARLIER_UNDATED = (
    "The late policy needs the time of an earlier attempt. Write it in timestamp.txt in that attempt's folder "
    "in superseded/, or give a rule with `mlkata policy NAME --undated`."
)


class Terms(msgspec.Struct, frozen=True):
    """All that a mark depends on besides the student's own history."""

    name: str
    items: list[Item]
    policy: Policy
    due: datetime | None
    basis: Basis

    @property
    def max_score(self) -> float:
        return round(sum(item.max_score for item in self.items), 2)


@dataclass(frozen=True)
class ItemMark:
    item: Item
    # With any extra credit. None while it awaits a person, and 0 for a dropped item.
    score: float | None
    # The engine's score: None for an exercise in doubt, and for a written answer unless it is blank.
    auto_score: float | None
    # What a person put in its place.
    manual_score: float | None = None
    extra_credit: float = 0
    comment: str = ""
    reason: str = ""
    marker: str = ""
    # The points given for each criterion of the item's rubric.
    criteria: dict[str, float] = field(default_factory=dict)
    # The text of a written answer.
    answer: str = ""

    @property
    def is_manual(self) -> bool:
        return self.manual_score is not None or bool(self.extra_credit)


@dataclass(frozen=True)
class Mark:
    student: Student
    status: Status
    max_score: float
    # The score with all that is still open counted as 0.
    so_far: float = 0
    # Why it is not final, for the instructor.
    cause: str = ""
    # By item id, in the assignment's order. Empty when `result` is None.
    items: dict[str, ItemMark] = field(default_factory=dict)
    # The engine's whole verdict, in the assignment's points. A dropped exercise is 0 of 0.
    result: Result | None = None
    # The attempt that counts, and the topics that it has a file for.
    attempt: Attempt | None = None
    topics: list[str] = field(default_factory=list)
    is_earlier_attempt: bool = False
    submitted_at: datetime | None = None
    lateness: Lateness | None = None
    # Points lost to lateness, by topic.
    penalties: dict[str, float] = field(default_factory=dict)
    # Replaces the whole score, late penalty included.
    override: Marked | None = None
    # A phrase for each mark that was given for another answer than the present one.
    set_aside: list[str] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        """None unless it is final."""
        return self.so_far if self.status == "graded" else None

    @property
    def late_penalty(self) -> float:
        return round(sum(self.penalties.values()), 2)

    @property
    def raw_score(self) -> float:
        """Before any late penalty or override."""
        return round(sum(each.score or 0 for each in self.items.values()), 2)

    def part(self, topic: str) -> tuple[float, float]:
        """A topic's share of `raw_score`, and of `max_score`."""
        own = [each for each in self.items.values() if each.item.topic == topic]
        return round(sum(each.score or 0 for each in own), 2), round(sum(each.item.max_score for each in own), 2)

    @property
    def unmarked(self) -> list[str]:
        """The ids of the written answers that stand between this and a final score."""
        waiting = (id for id, each in self.items.items() if each.score is None and each.item.kind == "written")
        return [] if self.status == "graded" else list(waiting)

    @property
    def group(self) -> str:
        return self.attempt.receipt.group if self.attempt else ""

    @property
    def notes(self) -> list[str]:
        """Sentences for the student about the submission as a whole."""
        notes = ["An earlier attempt of yours is the one that counts."] * self.is_earlier_attempt
        if (late := self.lateness) and not self.override:
            how_late = f"{duration_text(late.by)} late" if late.by else "late"
            if late.is_open:
                notes.append("The time of this submission is not known yet, so a late penalty may follow.")
            elif late.is_past_cutoff:
                notes.append(f"This was handed in {how_late}, after the cutoff, so it does not count.")
            else:
                cost = f", which costs {100 * late.share:g}% of the score" if late.share else ""
                notes.append(f"This was handed in {how_late}{cost}.")
        return notes + [f"{phrase[0].upper()}{phrase[1:]}." for phrase in self.set_aside]


def mark_of(terms: Terms, student: Student, history: History, attempts: Sequence[Attempt]) -> Mark:
    """`attempts` are those that may count, oldest first. The last is what the student has handed in now."""
    marks = [_of_attempt(terms, student, history, attempt) for attempt in attempts]
    mark = _counting(terms.policy, marks) if marks else Mark(student, "missing", terms.max_score)
    # A later attempt that does not count changes no answer that does.
    since = [each.files for each in dropwhile(lambda each: each is not mark.attempt, attempts)] or [""]
    override, set_aside = _decision(history, TOTAL, since, terms.items)
    if override and override.score is not None:
        return replace(mark, status="graded", so_far=override.score, cause="", override=override)
    if set_aside and mark.status != "ungraded":
        phrase = f"the override of {set_aside.score:g} is set aside, because the submission has changed"
        return replace(mark, set_aside=[*mark.set_aside, phrase])
    return mark


def _counting(policy: Policy, marks: list[Mark]) -> Mark:
    """Under "best", an attempt that is still open counts for as long as it could turn out to be the best."""
    accepted = [mark for mark in marks if not (mark.lateness and mark.lateness.is_past_cutoff)] or marks[-1:]
    chosen = accepted[-1]
    if policy.attempt == "best":
        chosen = max(accepted[::-1], key=lambda mark: (_ceiling(mark), mark.status == "graded"))
    if chosen is marks[-1]:
        return chosen
    causes = {"held": f"In an earlier attempt, in superseded/: {chosen.cause}", "undated": _EARLIER_UNDATED}
    cause = causes.get(chosen.status, chosen.cause)
    return replace(chosen, is_earlier_attempt=True, cause=cause)


def _ceiling(mark: Mark) -> float:
    """The most that it could come to."""
    open_points = sum(each.item.max_score for each in mark.items.values() if each.score is None)
    kept = 1 - (mark.lateness.share if mark.lateness else 0)
    return round(mark.so_far + kept * (open_points if mark.result else mark.max_score), 2)


def _of_attempt(terms: Terms, student: Student, history: History, attempt: Attempt) -> Mark:
    lateness, time = lateness_of(terms.policy, terms.due, history, attempt), arrival(history, attempt)[0]
    mark = Mark(student, "held", terms.max_score, attempt=attempt, submitted_at=time, lateness=lateness)
    run = history.run(attempt.files)
    if attempt.fault or isinstance(run, Hold):
        return replace(mark, cause=run.cause if isinstance(run, Hold) else attempt.fault)
    if why := why_ungraded(terms, history, attempt):
        return replace(mark, status="ungraded", cause=f"{why.capitalize()}. Run `mlkata grade {terms.name}`.")
    assert run
    result = in_points(run.result, {item.id: item.max_score for item in terms.items})
    verdicts = {exercise.id: exercise for exercise in result.exercises}
    items, set_aside = {}, []
    for item in terms.items:
        decision, other = _decision(history, item.id, [attempt.files], [item])
        items[item.id] = _item_mark(item, verdicts.get(item.id), run, decision, history.comment(item.id))
        if other and not item.dropped:
            given = f"manual mark of {other.score:g}" if other.score is not None else "extra credit"
            set_aside.append(f"the {given} for {item.name} is set aside, because the answer has changed")
    earned = dict.fromkeys((item.topic for item in terms.items), 0.0)
    for each in items.values():
        earned[each.item.topic] += each.score or 0
    penalties = {topic: round(max(0, score) * lateness.share, 2) for topic, score in earned.items() if lateness}
    topics = [topic for topic in earned if topic in run.modules]
    mark = replace(mark, result=result, items=items, topics=topics, penalties=penalties, set_aside=set_aside)
    mark = replace(mark, so_far=max(0, round(mark.raw_score - mark.late_penalty, 2)))
    status, cause = _status(terms, mark, verdicts)
    return replace(mark, status=status, cause=cause)


def why_ungraded(terms: Terms, history: History, attempt: Attempt) -> str:
    """Empty if the recorded verdict stands."""
    graded = history.graded(attempt.files)
    if graded is None:
        return "resubmitted" if history.graded() else "not graded yet"
    return terms.basis.change_since(graded.basis)


def _status(terms: Terms, mark: Mark, verdicts: dict[str, ExerciseResult]) -> tuple[Status, str]:
    waiting = [each.item for each in mark.items.values() if each.score is None]
    late = mark.lateness
    if late and late.share == 1 and not late.is_open:
        return "graded", ""
    if doubted := [item for item in waiting if item.kind == "exercise"]:
        by_doubt: dict[str, list[str]] = {}
        for item in doubted:
            by_doubt.setdefault(verdicts[item.id].doubt, []).append(item.name)
        return "held", " ".join(f"{', '.join(names)}: {doubt}" for doubt, names in by_doubt.items())
    if late and late.is_open and _ceiling(mark):
        return "undated", (
            f"The late policy needs its time. Give times with `mlkata import {terms.name} TIMES.csv`, "
            f"or a rule with `mlkata policy {terms.name} --undated on-time` or `--undated 1d`."
        )
    return ("unmarked", "Written answers await a marker.") if waiting else ("graded", "")


def _decision(
    history: History, id: str, files: list[str], items: Sequence[Item]
) -> tuple[Marked | None, Marked | None]:
    """The mark for the answer in any of these attempts, or else the latest that was given for another."""
    marks = history.marks(id)
    fitting = (each for each in marks if any(same_answers(history, each.files, now, items) for now in files))
    if found := next(fitting, None):
        # Adding extra credit in the formgrader repeats the score, which keeps its reason and marker.
        while found.marker == FORMGRADER and (before := next(fitting, None)) and _share(before) == _share(found):
            found = msgspec.structs.replace(before, extra_credit=found.extra_credit)
        return found, None
    return None, next((each for each in marks[:1] if each.score is not None or each.extra_credit), None)


def _share(decision: Marked) -> float | None:
    return None if decision.score is None else round(decision.score / decision.out_of, 5)


def _item_mark(
    item: Item, verdict: ExerciseResult | None, run: Graded, decision: Marked | None, comment: str
) -> ItemMark:
    answer = written_answer(run, item)
    if item.dropped:
        return ItemMark(item, 0, 0, comment=comment, answer=answer)
    auto = (None if verdict.doubt else verdict.score) if verdict else (None if answer else 0)
    if decision is None:
        return ItemMark(item, auto, auto, comment=comment, answer=answer)
    scale = item.points / decision.out_of
    manual = None if decision.score is None else round(decision.score * scale, 6)
    score = auto if manual is None else manual
    return ItemMark(
        item,
        None if score is None else round(score + decision.extra_credit, 2),
        auto,
        manual,
        decision.extra_credit,
        comment,
        decision.reason,
        decision.marker,
        {name: round(points * scale, 2) for name, points in decision.criteria.items()},
        answer,
    )


def in_points(result: Result, points: dict[str, float]) -> Result:
    """A Result in the bank's points as one in an assignment's, which go by exercise id."""
    return Result.of([_rescaled(each, points[each.id]) for each in result.exercises], result.seed, result.notes)


def _rescaled(exercise: ExerciseResult, points: float) -> ExerciseResult:
    if points == exercise.max_score:
        return exercise
    # The score is rounded, and scaling would magnify that, so go back to the checks that earned it.
    return replace(exercise, score=partial_credit(points, exercise.checks) if exercise.score else 0.0, max_score=points)
