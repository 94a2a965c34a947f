"""Grading a class: only what has changed is run, and what is finished is saved as it comes."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.course import Course
from mlkata.course.grade.attempts import attempts_of
from mlkata.course.grade.basis import Basis
from mlkata.course.grade.job import Job
from mlkata.course.grade.pool import LOST_CLUSTER, Executor, executor
from mlkata.course.marks.facts import Attempt, Graded, Hold
from mlkata.course.marks.history import History
from mlkata.course.marks.sync import Settled, Update, settle, taken_in
from mlkata.errors import UserError
from mlkata.portable.result import ExerciseResult
from mlkata.worker.packages import import_names

_SECONDS_BETWEEN_SAVES = 0.5
_MOST_UNSAVED = 50


@dataclass
class Summary:
    # In order of id.
    students: list[Settled] = field(default_factory=list)
    # How many submissions were run. The others had not changed.
    run: int = 0
    unconfined: set[str] = field(default_factory=set)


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
        assignment = taken_in(course, name)
        if not scheduler:
            import_names(assignment.plan.packages)  # say what is missing before anything is graded
        students = assignment.students() if students is None else students
        processes = min(jobs or _cores(), len(students))
        with executor(assignment.snapshot, course.settings.confine, processes, scheduler) as running:
            for batch in _batches(_updates(assignment, students, running, force)):
                summary.students += settle(assignment, batch)
                summary.run += sum(bool(update.outcomes) for update in batch)
                runs = (each for update in batch for each in update.outcomes if isinstance(each, Graded))
                summary.unconfined.update(each.unconfined for each in runs if each.unconfined)
                if on_progress:
                    on_progress(len(summary.students), len(students))
    summary.students.sort(key=lambda settled: settled.student.id)
    return summary


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _updates(assignment: Assignment, students: Sequence[str], running: Executor, force: bool) -> Iterator[Update]:
    # A student has a job for each attempt that may count, and is done when all of them are.
    waiting: list[tuple[Update, dict[str, Future[bytes]]]] = []

    def finished() -> Iterator[Update]:
        if not any(all(future.done() for future in own.values()) for _, own in waiting):
            wait([each for _, own in waiting for each in own.values() if not each.done()], 1, FIRST_COMPLETED)
        for entry in [entry for entry in waiting if all(future.done() for future in entry[1].values())]:
            waiting.remove(entry)
            yield entry[0]._replace(outcomes=[_outcome(*each) for each in entry[1].items()])

    basis, confine = assignment.terms.basis, assignment.course.settings.confine
    try:
        for student in students:
            history, attempts, files = attempts_of(assignment, student)
            futures = {}
            for attempt in {each.files: each for each in attempts if not each.fault}.values():
                graded = history.graded(attempt.files)
                work = files.get(attempt.files, graded)
                if work is not None and (force or _must_run(basis, history, attempt)):
                    known = _still_standing(basis, graded) if graded and not force else []
                    job = Job(attempt.files, work, basis, confine, known, assignment.questions)
                    futures[attempt.files] = running.submit(job)
            if not futures:
                yield Update(student, history, attempts)
                continue
            waiting.append((Update(student, history, attempts), futures))
            while len(waiting) >= running.width():
                yield from finished()
        while waiting:
            yield from finished()
    except BrokenExecutor as error:
        raise UserError("A grading process was killed, perhaps for memory. Run the command again to go on.") from error


def _must_run(basis: Basis, history: History, attempt: Attempt) -> bool:
    run = history.run(attempt.files)
    return run is None or (run.engine != basis.engine if isinstance(run, Hold) else run.basis != basis)


def _still_standing(basis: Basis, graded: Graded) -> list[ExerciseResult]:
    old, standing = graded.basis, list[ExerciseResult]()
    if replace(old, versions=basis.versions) != basis or old.versions.keys() != basis.versions.keys():
        return standing
    follows_change = False
    for exercise in graded.result.exercises:
        is_changed = old.versions[exercise.id] != basis.versions[exercise.id]
        # Whether an earlier exercise is wrong decides what may be carried forward into this one.
        is_independent = exercise.status in ("passed", "not_attempted") and not exercise.carried
        if not is_changed and (is_independent or not follows_change):
            standing.append(exercise)
        follows_change |= is_changed
    return standing


def _outcome(files: str, future: "Future[bytes]") -> Graded | Hold:
    try:
        outcome: Graded | Hold = msgspec.json.decode(future.result(), type=Graded | Hold)
    except (UserError, BrokenExecutor):
        raise
    except CancelledError as error:
        raise UserError(LOST_CLUSTER) from error
    except Exception as error:  # such as a cluster that keeps losing the worker with this job
        return Hold(files, f"A fault in grading: {error!r}")
    return outcome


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
