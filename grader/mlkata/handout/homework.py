"""A topic as an nbgrader source notebook. It holds stubs, never a solution."""

import re
from collections.abc import Iterator

from mlkata.bank import Topic
from mlkata.bank.manifest import WrittenQuestion
from mlkata.handout.cells import (
    Json,
    code_cell,
    counted_points,
    exercise_heading,
    lesson_cells,
    markdown_cell,
    notebook,
    preamble_cells,
    try_it_cells,
)
from mlkata.handout.packing import setup_source
from mlkata.judge import Recording
from mlkata.submission.cells import LAST_CHECK_HEADING, QUESTION_HEADING
from mlkata.submission.supplies import Supplies
from mlkata.wire import Limits
from mlkata.worker.packages import versions

_STUB_BODY = re.compile(r"^( +)raise NotImplementedError$", re.MULTILINE)
_INSTRUCTIONS = """\
**How this homework works**

- Run the first two cells under *Exercises*, then replace each `raise NotImplementedError` with your code. Keep each
  function's name and parameters. You may add helpers and cells.
- The cell below each exercise tries your function on a few public examples. **Hidden checks on other inputs decide
  your grade**, so passing the examples does not promise the points. The docstring says all that is graded.
- Use NumPy{packages} and the standard library only. Prints and plots cost nothing.{data}
- A call may take {limits.call_seconds:g} s of CPU time, and an exercise {limits.exercise_seconds:g} s in all, with
  {limits.memory_megabytes} MB of memory. The inputs are small, so plain loops are fast enough.
- Hand in this notebook, as `{topic}.ipynb`, with any module of your own that it imports.

**How your work is read.** Answers and helpers count in any code cell. If you have bound a name twice, as with a
leftover draft, the notebook is read in the order that you ran it, from the top as far as the exercise's self-check,
and from top to bottom. The best result stands, and your feedback names the cells. A demo that fails or is slow costs
nothing. Other packages are not there when your work is graded, so an optional import takes its fallback.

---"""
_LAST_CHECK = f"""{LAST_CHECK_HEADING}

Restart the kernel and run all cells. This one repeats every self-check, so it shows anything that a later cell has
broken or a deleted cell has taken away. Then save."""


def source_notebook(
    topic: Topic,
    recording: Recording,
    points: dict[str, float],
    written: bool,
    limits: Limits | None = None,
    supplies: Supplies | None = None,
) -> Json:
    """The notebook for the recorded exercises. `points` replaces the manifest's, by exercise or `written-<name>`."""
    limits, supplies = limits or Limits(), supplies or topic.supplies
    conventions, imports = preamble_cells(topic)
    folded = code_cell(
        setup_source(topic, recording, limits, supplies.modules), cellView="form", jupyter={"source_hidden": True}
    )
    setup = _tagged(folded, "setup", locked=True)
    cells = [*lesson_cells(topic, _instructions(topic, limits, supplies)), conventions, setup, imports]
    for name in recording.exercises:
        cells += _exercise_cells(topic, name, points.get(name, topic.exercises[name].points))
    for question in topic.manifest.written if written else []:
        cells += _question_cells(question, points.get(f"written-{question.name}", question.points))
    if recording.exercises.keys() == topic.exercises.keys():
        cells += try_it_cells(topic)
    every_check = code_cell("\n".join(f'self_check("{name}")' for name in recording.exercises))
    return notebook([*cells, markdown_cell(_LAST_CHECK), every_check])


def _instructions(topic: Topic, limits: Limits, supplies: Supplies) -> str:
    installed = versions(supplies.packages).items()
    packages = "".join(f", {name} {'.'.join(version.split('.')[:2])}" for name, version in installed)
    files = ", ".join(f"`{name}`" for name in topic.supplies.files)
    data = f"\n- Keep {files} beside this notebook, and load data by its name alone. The grader has its own copy."
    return _INSTRUCTIONS.format(limits=limits, topic=topic.name, packages=packages, data=data if files else "")


def _exercise_cells(topic: Topic, name: str, points: float) -> Iterator[Json]:
    # nbgrader replaces a whole answer cell unless markers say which parts are the solution.
    marked = _STUB_BODY.sub(r"\1### BEGIN SOLUTION\n\g<0>\n\1### END SOLUTION", topic.stub.functions[name])
    yield exercise_heading(name, points)
    yield _tagged(code_cell(marked), name, solution=True)
    yield _tagged(code_cell(f'self_check("{name}")'), f"check-{name}", locked=True, points=points)


def _question_cells(question: WrittenQuestion, points: float) -> Iterator[Json]:
    yield markdown_cell(f"{QUESTION_HEADING} `{question.name}` ({counted_points(points)})\n\n{question.question}")
    # The marker finds the model answer here. nbgrader replaces it in the release.
    yield _tagged(markdown_cell(question.model_answer), f"written-{question.name}", solution=True, points=points)


def _tagged(
    cell: Json, grade_id: str, *, solution: bool = False, locked: bool = False, points: float | None = None
) -> Json:
    tag = {"schema_version": 3, "grade_id": grade_id, "solution": solution, "locked": locked, "task": False}
    tag |= {"grade": False} if points is None else {"grade": True, "points": points}
    # A cell's id may have 64 characters at most.
    return cell | {"id": grade_id[:64], "metadata": cell["metadata"] | {"nbgrader": tag}}
