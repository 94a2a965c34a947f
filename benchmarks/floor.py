"""The floor: a course's recorded cases judged in the same process as the code, with no isolation and no files."""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from benchmarks.classes import NAME, GradedClass
from benchmarks.measuring import Failed
from mlkata.course.course import Course
from mlkata.course.grade.intake import read_files
from mlkata.demo.students import HALF_MISTAKEN
from mlkata.judge import InProcess, judge
from mlkata.submission import Outline, find_work
from mlkata.wire import Returned, Run
from mlkata.worker.running import StandIn


class Floor(NamedTuple):
    """CPU seconds."""

    judging: float
    students_calls: float


class _Timed(InProcess):
    seconds = 0.0

    def run(self, request: Run, stand_in: StandIn | None = None) -> list[Returned]:
        replies = super().run(request, stand_in)
        self.seconds += sum(reply.seconds for reply in replies)
        return replies


def floor(ours: GradedClass, every: int) -> tuple[Floor, int]:
    """The whole class's floor, and the size of the sample that it is scaled from.

    It runs on every core, as `grade` does, since busy cores slow each other down.
    """
    sample = [entry for n, entry in enumerate(ours.passed.items()) if n // len(HALF_MISTAKEN) % every == 0]
    cores = len(os.sched_getaffinity(0))
    shares = [dict(sample[len(sample) * n // cores : len(sample) * (n + 1) // cores]) for n in range(cores)]
    with ProcessPoolExecutor(cores, multiprocessing.get_context("fork")) as pool:
        parts = zip(*pool.map(_judge_all, repeat(ours.root), shares))
        return Floor(*(sum(seconds) * ours.size / len(sample) for seconds in parts)), len(sample)


def _judge_all(root: Path, passed: dict[str, dict[str, bool]]) -> Floor:
    assignment = Course(root).assignment(NAME)
    bank, recordings = assignment.bank, assignment.recordings
    for name in assignment.exercises:
        _ = bank.topic(name).checks  # importing the bank is not judging
    judging = calls = 0.0
    for student, expected in passed.items():
        modules = find_work(read_files(assignment.submitted(student)), assignment.exercises).modules
        start = time.process_time()
        runner = _Timed(Outline(modules, assignment.exercises))
        result = judge(bank, recordings, runner)
        judging += time.process_time() - start
        calls += runner.seconds
        if {one.id: one.status == "passed" and not one.carried for one in result.exercises} != expected:
            raise Failed(f"the floor and `grade` disagree about {student}")
    return Floor(judging, calls)
