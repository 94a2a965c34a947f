"""Every other command, on a small input and a large one."""

import json
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import NAME, GradedClass
from benchmarks.measuring import measure, mlkata
from benchmarks.table import Row, row
from mlkata.bank import Bank

# Prints the wall and CPU seconds of each call. The first includes importing mlkata, as in a notebook.
_NOTEBOOK = """
import json, time
exec(open("ridge.py", encoding="utf-8").read())
times = []
for target in (ridge_gradient, ridge_gradient, "ridge"):
    wall, cpu = time.perf_counter(), time.process_time()
    import mlkata
    assert mlkata.check(target)
    times.append([time.perf_counter() - wall, time.process_time() - cpu])
print(json.dumps(times))
"""


def timed(command: str, cwd: Path, size: str = "", typed: str = "") -> Row:
    return row(f"`mlkata {command}`{size and ', '}{size}", mlkata(*command.split(), cwd=cwd, typed=typed))


def learning(root: Path, topics: list[str]) -> Iterator[Row]:
    bank, workspace = Bank.with_builtin(), root / "large"
    yield timed("--help", root)
    yield timed("list", root)
    yield timed("init small ridge", root)
    yield row(f"`mlkata init`, {len(topics)} topics", mlkata("init", workspace, *topics, cwd=root))
    cost = mlkata("init", "notebooks", *topics, "--notebook", cwd=root)
    yield row(f"`mlkata init --notebook`, {len(topics)} topics", cost)
    for name in topics:
        (workspace / f"{name}.py").write_text(bank.topic(name).solution, encoding="utf-8")
    for size in ("first time", "cases cached"):
        yield timed("check ridge", workspace, size)
    for size in ("first time", "cases cached"):
        yield timed("check", workspace, f"{len(topics)} topics, {size}")
    for command in ("list", "lesson ridge", "hint ridge_svd", "solution ridge_svd", "plot ridge", "progress"):
        yield timed(command, workspace, f"workspace of {len(topics)} topics")
    yield timed("drill --kind hand --kind concept", workspace, "a round of six", typed="?\n" * 6)
    (root / "ridge.py").write_text(bank.topic("ridge").solution, encoding="utf-8")
    times = json.loads(measure(sys.executable, "-c", _NOTEBOOK, cwd=root).output.splitlines()[-1])
    for call, (wall, cpu) in zip(("one function, first call", "one function, again", "a whole topic"), times):
        yield Row(f"`mlkata.check`, {call}", wall, cpu)
    yield timed("reset ridge_svd", workspace)


def authoring(root: Path, students: int) -> Iterator[Row]:
    for size in sorted({1, students}):
        yield timed(f"quiz ridge information --students {size} --output quizzes-{size}", root)
    for command in ("new-topic mine", "build --bank bank", "audit mine --bank bank", "demo"):
        yield timed(command, root)


def teaching(graded: GradedClass) -> Iterator[Row]:
    """These change the course, so they come after everything else that uses it."""
    root, size, student = graded.root, f"{graded.size:,} students", "synthetic-002"
    for command in (
        f"report {NAME}",
        f"export {NAME}",
        f"export {NAME} --feedback feedback.zip",
        f"policy {NAME} --due 2030-01-01T12:00Z --late 10%",
        f"extend {NAME} {student} --by 2d",
        f"override {NAME} {student} 1 --reason appeal",
        f"reproduce {NAME} {student}",
        f"assign {NAME} --update",
    ):
        yield timed(command, root, size)
    with zipfile.ZipFile(root / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, folder in enumerate(sorted((root / "submitted").iterdir()), 1):
            for path in (folder / NAME).glob("*.ipynb"):
                download.write(path, f"synthetic_{number}_{number}_{path.name}")
    yield timed(f"import {NAME} canvas.zip --enrol", root, size)
