"""Runs the benchmarks and prints their table."""

import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Literal, get_args

from cyclopts import App, Parameter, validators

from benchmarks import commands, learner
from benchmarks.classes import GradedClass
from benchmarks.floor import floor
from benchmarks.measuring import BIN, Cost, Failed
from benchmarks.peers import Peer
from benchmarks.table import Figure, Row, row, table
from mlkata.bank import Bank, Topic

Section = Literal["peers", "regrade", "floor", "scale", "check", "watch", "commands"]
Count = Annotated[int, Parameter(validator=validators.Number(gte=2))]
Names = Annotated[tuple[str, ...], Parameter(negative="", consume_multiple=True)]

ROOT = Path(__file__).resolve().parents[1]
LIGHT = ["ridge", "information"]
HEAVY = ["svm", "em", "trees"]
SMALL_CLASS = 6


@Parameter(name="*")
@dataclass(frozen=True)
class Options:
    students: Count = 300
    """The size of a class. `scale` also grades ten times as many."""
    peer_sample: Count = 12
    """How many students the peers are timed on. A multiple of six has the class's mix."""
    peers_shrink: bool = False
    """Let the peers' Hypothesis shrink failures, as it does by default. That slows them."""
    floor_every: int = 2
    """Time the floor on one in this many groups of six students."""
    scale_assignment: Names = tuple(LIGHT)
    """What `scale` grades."""
    exercises: int = 99
    """The most exercises of a topic that `check` and `watch` try."""
    bank_topics: Names = ()
    """The topics of the large workspace, among them ridge. By default, all."""
    otter: Path = BIN / "otter"
    """Otter's program, in an environment that can import mlkata."""


class Run:
    """Each method named as a section yields that section's rows."""

    def __init__(self, root: Path, options: Options) -> None:
        self._root, self._options = root, options

    @cached_property
    def _light(self) -> GradedClass:
        return GradedClass(self._root / "light", LIGHT, self._options.students)

    @cached_property
    def _import(self) -> Cost:
        return learner.import_time(self._root, 9)

    @property
    def _learners_topics(self) -> list[Topic]:
        return [Bank.with_builtin().topic(name) for name in LIGHT]

    def peers(self) -> Iterator[Row]:
        ours, options = self._light, self._options
        yield from _class_rows(ours)
        yield from _floor_rows(ours, options.floor_every)
        peer = Peer(ours, ours.sample(options.peer_sample), options.peers_shrink)
        for name, run in (
            ("nbgrader autograde", partial(peer.nbgrader, self._root / "nbgrader")),
            ("otter run", partial(peer.otter, self._root / "otter", options.otter)),
        ):
            cost, agreement = run()
            yield row(
                f"`{name}`, the same class, scaled from {len(peer.sample)} students",
                cost,
                Figure(cost.wall / ours.grading.wall, "× ours by wall", "at least", 40),
                Figure(cost.cpu / ours.grading.cpu, "× by CPU", "at least", 20),
                agreement,
            )

    def regrade(self) -> Iterator[Row]:
        cost = self._light.grade()
        share = Figure(100 * cost.wall / self._light.grading.wall, "% of the full run", "under", 5)
        yield row(f"`grade` with nothing changed, {self._light.label}", cost, share)

    def floor(self) -> Iterator[Row]:
        ours = GradedClass(self._root / "heavy", HEAVY, self._options.students)
        yield from _class_rows(ours)
        yield from _floor_rows(ours, self._options.floor_every)

    def scale(self) -> Iterator[Row]:
        assigned, size = list(self._options.scale_assignment), self._options.students
        usual, large = (GradedClass(self._root / f"scale-{n}", assigned, n, memory=True) for n in (size, 10 * size))
        yield row(f"`grade`, {usual.label}", usual.grading, Figure(usual.grading.megabytes, " MB"))
        yield row(
            f"`grade`, {large.label}",
            large.grading,
            Figure(large.grading.wall / usual.grading.wall, "× the time", "at most", 11),
            Figure(large.grading.megabytes / usual.grading.megabytes, "× the memory", "at most", 1.5),
            Figure(large.grading.megabytes, " MB", "under", 1000),
        )
        yield commands.timed("report hw", large.root, large.label)

    def check(self) -> Iterator[Row]:
        yield row('`python -c "import numpy, hypothesis"`', self._import)
        yield from learner.checking(self._root, self._learners_topics, self._options.exercises, self._import)

    def watch(self) -> Iterator[Row]:
        yield from learner.watching(self._root, self._learners_topics, self._options.exercises, self._import)

    def commands(self) -> Iterator[Row]:
        yield from commands.learning(self._root, list(self._options.bank_topics) or Bank.with_builtin().names)
        yield from commands.authoring(self._root, self._options.students)
        yield row("`mlkata course`", self._light.creating)
        if self._options.students > SMALL_CLASS:
            yield from commands.teaching(GradedClass(self._root / "few", LIGHT, SMALL_CLASS))
        yield from commands.teaching(self._light)


def _class_rows(graded: GradedClass) -> Iterator[Row]:
    yield row(f"`assign`, once, {graded.assignment}", graded.assigning)
    yield row(f"`grade`, {graded.label}", graded.grading)


def _floor_rows(ours: GradedClass, every: int) -> Iterator[Row]:
    least, sampled = floor(ours, every)
    scaling = f", scaled from {sampled} students" * (sampled < ours.size)
    ratio = Figure(ours.grading.cpu / least.judging, "× this is ours by CPU", "at most", 2.5)
    yield Row(f"The floor: the same cases in-process{scaling}", None, least.judging, (ratio,))
    ratio = Figure(ours.grading.cpu / least.students_calls, "× this is ours by CPU")
    yield Row("Of the floor, the calls of students' functions alone", None, least.students_calls, (ratio,))


def main(*sections: Section, options: Options = Options()) -> int:
    """Time mlkata and its peers, and print a Markdown table. Exits with 1 if something could not be timed.

    Parameters
    ----------
    sections
        By default, all.
    """
    _level_the_field()
    rows, failures = [], 0
    with tempfile.TemporaryDirectory(prefix="mlkata-bench-") as folder:
        run = Run(Path(folder), options)
        for section in (name for name in get_args(Section) if name in sections or not sections):
            try:
                for found in getattr(run, section)():
                    print(found, file=sys.stderr)
                    rows.append(found)
            except (Failed, OSError) as error:
                print(f"{section}: {error}", file=sys.stderr)
                rows.append(Row(f"The rest of `{section}`", remarks=("**could not be timed**",)))
                failures += 1
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, {platform.machine()} Linux, Python {platform.python_version()}.\n\n{table(rows)}")
    return int(failures > 0)


def _level_the_field() -> None:
    """Everyone gets cached bytecode and one BLAS thread."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for folder in ("grader", "benchmarks", "solutions", "reference", "tests/hidden", "drills", "plots"):
        compileall.compile_dir(ROOT / folder, quiet=1)


App(name="python -m benchmarks", default_command=main, help_format="markdown")()
