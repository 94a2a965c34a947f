"""How long a learner waits: `check` in a new process, and `watch` from a save to its verdict."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import pexpect  # type: ignore[import-untyped]
import psutil  # type: ignore[import-untyped]

from benchmarks.measuring import BIN, Cost, Failed, measure, middle, mlkata
from benchmarks.table import Figure, Row, row
from mlkata.bank import Topic
from mlkata.demo.material import Style
from mlkata.learn.workspace import Workspace

_IDLE_SECONDS = 0.15


class Learner:
    """Works through a topic in a workspace, making each exercise's first known mistake before getting it right."""

    def __init__(self, root: Path, topic: Topic) -> None:
        self.root, self.topic = root, topic
        self._solution = Style(topic, topic.solution, topic.exercises)
        mlkata("init", root, topic.name, cwd=root.parent)

    def text(self, exercise: str, *, right: bool) -> str:
        names = list(self.topic.exercises)
        done, later = names[: names.index(exercise)], names[names.index(exercise) + 1 :]
        wrong = next(mistake.source for mistake in self.topic.mistakes if mistake.exercise == exercise)
        parts = [
            self._solution.helpers,
            *(self._solution.functions[name] for name in done),
            self._solution.functions[exercise] if right else wrong,
            *(self.topic.stub.functions[name] for name in later),
        ]
        return "\n\n\n".join(parts) + "\n"

    def save(self, text: str) -> None:
        (self.root / f"{self.topic.name}.py").write_text(text, encoding="utf-8")


def import_time(root: Path, repeats: int) -> Cost:
    return middle([measure(sys.executable, "-c", "import numpy, hypothesis", cwd=root) for _ in range(repeats)])


def checking(root: Path, topics: list[Topic], most: int, baseline: Cost) -> Iterator[Row]:
    costs: dict[tuple[str, str], list[Cost]] = {}
    for topic in topics:
        learner = Learner(root / f"check-{topic.name}", topic)
        for name in list(topic.exercises)[:most]:
            for answer in ("right", "wrong"):
                learner.save(learner.text(name, right=answer == "right"))
                shutil.rmtree(Workspace(learner.root).cases_folder, ignore_errors=True)
                for when in ("first time", "cases cached"):
                    cost = mlkata("check", f"{topic.name}.{name}", cwd=learner.root, exits=[int(answer == "wrong")])
                    costs.setdefault((when, answer), []).append(cost)
    for (when, answer), found in sorted(costs.items()):
        yield row(
            f"`check`, {when}, {answer} answer, median of {len(found)} exercises",
            middle(found),
            Figure(middle(found).wall / baseline.wall, "× the import", "at most", 5 if when == "first time" else 2),
            Figure(max(cost.wall for cost in found) / baseline.wall, "× for the slowest"),
        )


def watching(root: Path, topics: list[Topic], most: int, baseline: Cost) -> Iterator[Row]:
    waits: dict[str, list[float]] = {"right": [], "wrong": []}
    for topic in topics:
        learner = Learner(root / f"watch-{topic.name}", topic)
        environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
        terminal = pexpect.spawn(
            str(BIN / "mlkata"), ["watch"], cwd=learner.root, env=environment, encoding="utf-8", dimensions=(50, 120)
        )
        terminal.delayafterread = None
        try:
            terminal.expect_exact("raise NotImplementedError")
            for name in list(topic.exercises)[:most]:
                waits["wrong"].append(_wait(terminal, learner, learner.text(name, right=False), rf"✗[^\n]*{name}"))
                waits["right"].append(_wait(terminal, learner, learner.text(name, right=True), rf"{name} passed"))
            terminal.send("q")
            terminal.expect(pexpect.EOF)
        except (pexpect.TIMEOUT, pexpect.EOF):
            raise Failed(f"`mlkata watch` gave no verdict. It showed:\n{terminal.before}") from None
        finally:
            terminal.close(force=True)
    for answer, found in waits.items():
        figures = (
            Figure(median(found) / baseline.wall, "× the import", "under", 0.5),
            Figure(max(found) / baseline.wall, "× for the slowest"),
        )
        yield Row(
            f"`watch`, save to verdict, {answer} answer, median of {len(found)} exercises", median(found), None, figures
        )


def _wait(terminal: Any, learner: Learner, text: str, verdict: str) -> float:
    _until_idle(terminal)
    start = time.perf_counter()
    learner.save(text)
    terminal.expect(re.compile(verdict))
    return time.perf_counter() - start


def _until_idle(terminal: Any) -> None:
    """A learner thinks between saves. What was shown meanwhile is thrown away, so it cannot pass for a verdict."""
    process = psutil.Process(terminal.pid)
    while True:
        before = sum(process.cpu_times()[:2])
        terminal.expect(pexpect.TIMEOUT, timeout=_IDLE_SECONDS)
        is_running = any(one.status() == psutil.STATUS_RUNNING for one in [process, *process.children()])
        if sum(process.cpu_times()[:2]) - before < 0.015 and not is_running:
            break
    terminal.expect(re.compile(".*", re.DOTALL))
