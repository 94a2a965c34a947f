"""Stock `nbgrader autograde` and `otter run` on the same answers and properties, as live Hypothesis tests.

Each doubt is settled in the peers' favour. They get one notebook per student, with no lesson, so one kernel serves
all topics. They write no feedback page, are not confined, and do not shrink unless asked to.
"""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.classes import NAME, GradedClass
from benchmarks.measuring import BIN, Cost, Failed, measure
from mlkata.demo.students import Student
from mlkata.handout.cells import code_cell, notebook

# So that the peers' kernels can import `live_tests`.
_WITH_TESTS = ("env", f"PYTHONPATH={Path(__file__).resolve().parents[1]}")

Passed = dict[str, dict[str, bool]]


@dataclass(frozen=True)
class Peer:
    """What is the same for both peers."""

    ours: GradedClass
    sample: list[Student]
    shrink: bool

    def nbgrader(self, root: Path) -> tuple[Cost, str]:
        """The cost for the whole class, with one start-up, and how far the verdicts agree with ours."""
        _write(root / "nbgrader_config.py", 'c.CourseDirectory.course_id = "peer"\n')
        _write(root / "source" / NAME / "work.ipynb", self._notebook(None, with_tests=True))
        measure(BIN / "nbgrader", "generate_assignment", NAME, cwd=root)
        autograde = (*_WITH_TESTS, BIN / "nbgrader", "autograde", NAME)
        _write(root / "submitted/warm-up" / NAME / "work.ipynb", self._notebook(self.sample[0], with_tests=True))
        measure(*autograde, cwd=root)
        start_up = measure(*autograde, cwd=root)
        for student in self.sample:
            _write(root / "submitted" / student.id / NAME / "work.ipynb", self._notebook(student, with_tests=True))
        cost = measure(*autograde, cwd=root)
        passed = {student.id: _cells_passed(root / "autograded" / student.id / NAME) for student in self.sample}
        return start_up + self._scaled(cost - start_up), self._agreement("nbgrader", passed)

    def otter(self, root: Path, program: Path) -> tuple[Cost, str]:
        root.mkdir()
        with zipfile.ZipFile(root / "autograder.zip", "w") as archive:
            archive.writestr("otter_config.json", "{}")
            for topic, name in self._exercises():
                test = _OTTER_TEST.format(id=f"{topic}.{name}", name=name, call=self._call(topic, name))
                archive.writestr(f"tests/{topic}.{name}.py", test)

        def run(student: Student) -> Cost:
            _write(root / "work.ipynb", self._notebook(student, with_tests=False))
            cost = measure(*_WITH_TESTS, program, "run", "work.ipynb", "--no-logo", cwd=root)
            tests = json.loads((root / "results.json").read_text(encoding="utf-8"))["tests"]
            passed[student.id] = {test["name"]: test["score"] == 1 for test in tests if "score" in test}
            return cost

        passed: Passed = {}
        run(self.sample[0])  # to warm the caches
        return self._scaled(sum(map(run, self.sample), Cost(0, 0))), self._agreement("Otter", passed)

    def _scaled(self, cost: Cost) -> Cost:
        return cost * (self.ours.size / len(self.sample))

    def _exercises(self) -> Iterator[tuple[str, str]]:
        return ((topic, name) for topic, names in self.ours.exercises.items() for name in names)

    def _call(self, topic: str, exercise: str) -> str:
        return f"live_tests.run({topic!r}, {exercise!r}, {exercise}, shrink={self.shrink})"

    def _notebook(self, student: Student | None, *, with_tests: bool) -> str:
        cells = [code_cell("import numpy as np" + "\nfrom benchmarks import live_tests" * with_tests)]
        for topic, names in self.ours.exercises.items():
            source = student.work[topic].module() if student else "### BEGIN SOLUTION\n### END SOLUTION"
            cells.append(_marked(source, topic, solution=True) if with_tests else code_cell(source))
            for name in names if with_tests else []:
                cells.append(_marked(self._call(topic, name), f"{topic}-{name}", solution=False))
        return json.dumps(notebook(cells))

    def _agreement(self, peer: str, passed: Passed) -> str:
        """The peers draw other cases, so a rare difference on a wrong answer is no fault."""
        same = []
        for student in self.sample:
            ours, theirs = self.ours.passed[student.id], passed[student.id]
            if ours.keys() != theirs.keys() or (student.kind == "right" and theirs != ours):
                raise Failed(f"{peer} did not grade {student.id} properly: {theirs}")
            same += [ours[exercise] == theirs[exercise] for exercise in ours]
        return f"{sum(same)} of {len(same)} verdicts equal ours"


_OTTER_TEST = """\
from otter.test_files import test_case

from benchmarks import live_tests

OK_FORMAT = False
name = "{id}"


@test_case(points=1)
def properties({name}):
    {call}
"""


def _marked(source: str, grade_id: str, *, solution: bool) -> dict[str, Any]:
    flags = {"solution": solution, "grade": not solution, "locked": not solution} | ({} if solution else {"points": 1})
    return code_cell(source, nbgrader={"schema_version": 3, "grade_id": grade_id, **flags})


def _cells_passed(folder: Path) -> dict[str, bool]:
    cells = json.loads((folder / "work.ipynb").read_text(encoding="utf-8"))["cells"]
    return {
        cell["metadata"]["nbgrader"]["grade_id"].replace("-", "."): bool(cell["execution_count"])
        and all(output["output_type"] != "error" for output in cell["outputs"])
        for cell in cells
        if cell["metadata"].get("nbgrader", {}).get("grade")
    }


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
