"""Grading one submission in Gradescope's layout. A fault of ours writes no results, so Gradescope flags it."""

import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from mlkata.course.assignment.policy import visible
from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.grade.intake import read_files, with_doubts
from mlkata.course.grade.receipt import Receipt
from mlkata.course.gradescope.building import TERMS, Carried
from mlkata.course.marks.facts import Attempt, Extended, Graded
from mlkata.course.marks.history import History
from mlkata.course.marks.mark import Mark, Terms, mark_of
from mlkata.course.roster import Student
from mlkata.errors import UserError
from mlkata.judge import Launcher, Session, judge
from mlkata.portable.wording import feedback_text, points
from mlkata.submission import Outline, Unreadable, find_work

_NOBODY = 65534


class _Dates(msgspec.Struct):
    due_date: datetime | None = None


class _Earlier(msgspec.Struct):
    score: float | str | None = None


class _User(msgspec.Struct):
    email: str = ""
    # This student's own dates, where Gradescope gives them.
    assignment: _Dates | None = None


class _Metadata(msgspec.Struct):
    created_at: datetime
    assignment: _Dates
    users: list[_User] = []
    previous_submissions: list[_Earlier] = []

    @property
    def due(self) -> datetime | None:
        dates = [self.assignment, *(user.assignment for user in self.users if user.assignment)]
        return max((each.due_date for each in dates if each.due_date), default=None)


def run(root: Path) -> None:
    carried = msgspec.json.decode((root / "source" / TERMS).read_bytes(), type=Carried)
    metadata = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=_Metadata)
    try:
        results = _results(_mark(root, carried, metadata), carried.terms, metadata)
    except Unreadable as error:
        # Gradescope shows no message without a score, and the student is the one who can put this right.
        results = {"score": 0, "output": f"NOT GRADED. {error} Then submit again.", "extra_data": {"held": str(error)}}
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_bytes(msgspec.json.encode({"output_format": "text", **results}))


def _mark(root: Path, carried: Carried, metadata: _Metadata) -> Mark:
    """By the same function as in a course, but from Gradescope's own due date."""
    terms, rules = replace(carried.terms, due=metadata.due), carried.terms.basis.rules
    # Gradescope's kernel may lack Landlock. Then it is the file modes that keep the bank from the student.
    with Launcher("required", user=_NOBODY if os.geteuid() == 0 else None) as launcher:
        snapshot = Snapshot(root / "source/snapshot")
        supplies = snapshot.supplies(rules.packages)
        work = find_work(read_files(root / "submission"), snapshot.exercises, supplies)
        with Session(launcher, Outline(work.modules, snapshot.exercises, supplies), rules.limits) as session:
            result = with_doubts(judge(snapshot.bank, snapshot.recordings, session, carry=rules.carry_forward), work)
    attempt = Attempt("", receipt=Receipt(metadata.created_at))
    history = History([attempt, Graded("", "", terms.basis, {}, result, work.modules)])
    lengths = [carried.extensions.get(user.email.lower()) for user in metadata.users]
    if any(lengths) and (due := metadata.assignment.due_date):
        history.facts.append(Extended(until=due + max(filter(None, lengths))))
    return mark_of(terms, Student(""), history, [attempt])


def _results(mark: Mark, terms: Terms, metadata: _Metadata) -> dict[str, Any]:
    assert mark.result
    # Students may submit again until grades are published, so only then may hidden inputs appear.
    shown = visible(mark.result, "all" if terms.policy.feedback == "full" else "later")
    for exercise in mark.result.guarded().exercises:
        print(f"{exercise.id}  {points(exercise.score, exercise.max_score)}  {feedback_text(exercise)}".rstrip())
    score, notes = mark.so_far, [*shown.notes, *mark.notes]
    earlier = [float(each.score or 0) for each in metadata.previous_submissions]
    is_refused = mark.lateness and mark.lateness.is_past_cutoff
    kept = max(earlier, default=0) if terms.policy.attempt == "best" else earlier[-1] if earlier and is_refused else 0
    if kept > score:
        score, notes = min(kept, terms.max_score), [*notes, "The score is that of an earlier submission."]
    if mark.status == "held":
        notes.insert(0, "NOT FINAL. Part of this could not be judged. Submit again, or tell your instructor.")
    return {
        **({"extra_data": {"held": mark.cause}} if mark.status == "held" else {}),
        "score": score,
        "output": "\n".join(notes),
        "test_output_format": "text",
        "stdout_visibility": "after_published" if terms.policy.feedback == "after-deadline" else "hidden",
        "tests": [
            {
                "name": exercise.id,
                "score": exercise.score,
                "max_score": exercise.max_score,
                "status": "passed" if exercise.status == "passed" else "failed",
                "output": feedback_text(exercise),
            }
            for exercise in shown.exercises
        ],
    }


if __name__ == "__main__":
    try:
        run(Path(sys.argv[1]))
    except UserError as error:
        sys.exit(f"mlkata: {error}")
