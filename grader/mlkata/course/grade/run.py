"""Grading a class: only what has changed is run, and what is finished is saved as it comes."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.course import Course
from mlkata.course.grade.job import Bench, Job
from mlkata.course.grade.pool import Executor, executor
from mlkata.course.marks.facts import Graded, Hold, Record
from mlkata.course.marks.mark import HandedIn, collect, in_points, why_ungraded
from mlkata.course.marks.sync import Settled, Update, settle
from mlkata.errors import UserError
from mlkata.portable.result import ExerciseResult, Result

_SECONDS_BETWEEN_SAVES = 0.5
_MOST_UNSAVED = 50


@dataclass
class Summary:
    # In order of id.
    students: list[Settled] = field(default_factory=list)
    # How many submissions were run. The others had not changed.
    run: int = 0


def grade(
    course: Course,
    name: str,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    students: Sequence[str] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Summary:
    """Bring the gradebook, autograded/ and feedback/ up to date. `on_progress` gets (done, total)."""
    summary = Summary()
    with course.locked():
        assignment = course.assignment(name)
        students = assignment.students() if students is None else students
        processes = min(jobs or _cores(), len(students))
        with executor(assignment.snapshot, course.settings.confine, processes, scheduler) as running:
            for batch in _batches(_updates(assignment, students, running, force)):
                summary.students += settle(assignment, batch)
                summary.run += sum(update.outcome is not None for update in batch)
                if on_progress:
                    on_progress(len(summary.students), len(students))
    summary.students.sort(key=lambda settled: settled.student.id)
    return summary


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _updates(assignment: Assignment, students: Sequence[str], running: Executor, force: bool) -> Iterator[Update]:
    pending: dict[Future[bytes], Update] = {}

    def finished() -> list[Update]:
        done, _ = wait(pending, return_when=FIRST_COMPLETED)
        return [_with_outcome(pending.pop(future), future) for future in done]

    try:
        for student in students:
            handed_in, files = collect(assignment, student)
            update = Update(student, handed_in, record := assignment.record(student))
            if not handed_in or handed_in.fault or not (force or _must_run(assignment, record, handed_in)):
                yield update
                continue
            known = [] if force else _still_standing(assignment, record.graded, handed_in)
            job = Job(
                files,
                handed_in.files_hash,
                assignment.rules,
                assignment.course.settings.confine,
                known,
                assignment.questions,
            )
            pending[running.submit(job)] = update
            while len(pending) >= running.width():
                yield from finished()
        while pending:
            yield from finished()
    except BrokenExecutor as error:
        raise UserError("A grading process was killed, perhaps for memory. Run the command again to go on.") from error


def _must_run(assignment: Assignment, record: Record, handed_in: HandedIn) -> bool:
    if record.hold and record.hold.files_hash == handed_in.files_hash:
        return not record.hold.is_in_files
    return bool(why_ungraded(assignment, record.graded, handed_in))


def _still_standing(assignment: Assignment, graded: Graded | None, handed_in: HandedIn) -> list[ExerciseResult]:
    if not graded or graded.files_hash != handed_in.files_hash or graded.rules != assignment.rules:
        return []
    standing: list[ExerciseResult] = []
    if graded.versions.keys() != assignment.versions.keys():
        return standing
    follows_change = False
    for exercise in graded.result.exercises:
        is_changed = graded.versions[exercise.id] != assignment.versions[exercise.id]
        # Whether an earlier exercise is wrong decides what may be carried forward into this one.
        is_independent = exercise.status in ("passed", "not_attempted") and not exercise.carried
        if not is_changed and (is_independent or not follows_change):
            standing.append(exercise)
        follows_change |= is_changed
    return standing


def _with_outcome(update: Update, future: "Future[bytes]") -> Update:
    assert update.handed_in
    try:
        return update._replace(outcome=msgspec.json.decode(future.result(), type=Graded | Hold))
    except (UserError, BrokenExecutor):
        raise
    except Exception as error:  # such as a cluster that keeps losing the worker with this job
        return update._replace(outcome=Hold(update.handed_in.files_hash, f"A fault in grading: {error!r}", False))


def _batches(updates: Iterable[Update]) -> Iterator[list[Update]]:
    """A commit waits for the disk, so one for each student would take longer than the grading."""
    batch: list[Update] = []
    started = time.monotonic()
    for update in updates:
        batch.append(update)
        if len(batch) >= _MOST_UNSAVED or time.monotonic() > started + _SECONDS_BETWEEN_SAVES:
            yield batch
            batch, started = [], time.monotonic()
    yield batch


class Reproduction(NamedTuple):
    """Both results are in the assignment's points."""

    graded: Graded
    recorded: Result
    repeated: Result

    @property
    def differing(self) -> list[str]:
        pairs = zip(self.recorded.exercises, self.repeated.exercises)
        return [old.id for old, new in pairs if (old.status, old.score) != (new.status, new.score)]


def reproduce(assignment: Assignment, student: str) -> Reproduction:
    """Run the code that was graded on the cases and settings that it was graded with. Nothing is changed."""
    if not (graded := assignment.record(student).graded):
        raise UserError(f"No submission of {assignment.name} by '{student}' has been graded.")
    course = assignment.course
    snapshot = Snapshot(course.snapshots / graded.snapshot)
    repeated = Bench.of_this_thread().judge(snapshot, graded.modules, graded.rules, course.settings.confine, [])
    return Reproduction(graded, in_points(graded.result, assignment.points), in_points(repeated, assignment.points))
