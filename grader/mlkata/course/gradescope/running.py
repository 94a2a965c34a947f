"""Grading one submission in Gradescope's layout. A fault of ours writes no results, so Gradescope flags it."""

import os
import sys
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec

from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.grade.intake import read_files, with_doubts
from mlkata.course.gradescope.building import TERMS, Terms
from mlkata.course.marks.mark import in_points
from mlkata.course.times import duration_text
from mlkata.errors import UserError
from mlkata.judge import Launcher, Session, judge
from mlkata.portable.result import Result
from mlkata.portable.wording import feedback_text, points
from mlkata.submission import Outline, Unreadable, find_work

_NOBODY = 65534


class _Dates(msgspec.Struct):
    due_date: datetime | None = None


class _User(msgspec.Struct):
    # This student's own dates, where Gradescope gives them.
    assignment: _Dates | None = None


class _Metadata(msgspec.Struct):
    created_at: datetime
    assignment: _Dates
    users: list[_User] = []

    @property
    def due(self) -> datetime | None:
        dates = [self.assignment, *(user.assignment for user in self.users if user.assignment)]
        return max((each.due_date for each in dates if each.due_date), default=None)


def run(root: Path) -> None:
    terms = msgspec.json.decode((root / "source" / TERMS).read_bytes(), type=Terms)
    metadata = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=_Metadata)
    try:
        results = _results(_graded(root, terms), terms, metadata)
    except Unreadable as error:
        # Gradescope shows no message without a score, and the student is the one who can put this right.
        results = {"score": 0, "output": f"NOT GRADED. {error} Then submit again.", "extra_data": {"held": str(error)}}
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_bytes(msgspec.json.encode({"output_format": "text", **results}))


def _graded(root: Path, terms: Terms) -> Result:
    # Gradescope's kernel may lack Landlock. Then it is the file modes that keep the bank from the student.
    with Launcher("required", user=_NOBODY if os.geteuid() == 0 else None) as launcher:
        snapshot = Snapshot(root / "source/snapshot")
        work = find_work(read_files(root / "submission"), snapshot.exercises)
        with Session(launcher, Outline(work.modules, snapshot.exercises), terms.rules.limits) as session:
            result = with_doubts(
                judge(snapshot.bank, snapshot.recordings, session, carry=terms.rules.carry_forward), work
            )
    return in_points(result, {item.id: item.max_score for item in terms.items})


def _results(result: Result, terms: Terms, metadata: _Metadata) -> dict[str, Any]:
    for exercise in result.exercises:
        print(f"{exercise.id}  {points(exercise.score, exercise.max_score)}  {feedback_text(exercise)}".rstrip())
    # Students may submit again until grades are published, so only then may hidden inputs appear.
    shown = result if terms.policy.feedback == "full" else result.concealed()
    score, notes = result.score, list(shown.notes)
    late = terms.policy.lateness(metadata.due, timedelta(0), metadata.created_at, False)
    if late and late.by and late.share:
        score = round(score - round(score * late.share, 2), 2)
        notes.append(f"Handed in {duration_text(late.by)} late, which costs {100 * late.share:g}% of the score.")
    doubts = {each.id: each.doubt for each in result.exercises if each.doubt}
    if doubts:
        notes.insert(0, f"NOT FINAL. {', '.join(doubts)} could not be judged. Submit again, or tell your instructor.")
    return {
        **({"extra_data": {"held": doubts}} if doubts else {}),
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
