"""The files that a learner starts from."""

import json
import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlkata.bank import Topic
from mlkata.handout import cells
from mlkata.learn.files import write
from mlkata.learn.lessons import lesson_html
from mlkata.learn.workspace import Workspace
from mlkata.submission.cells import UNGRADED_MARK

_PREFACE = (
    "Read the lesson, then replace each `raise NotImplementedError` and run the cell below it. "
    'If you are stuck, `mlkata.hint("{first}")` gives one hint at a time.'
)


class Started(NamedTuple):
    added: list[Path]
    kept: list[Path]


def fill(workspace: Workspace, topics: Sequence[Topic], suffix: str) -> Started:
    """Give each topic a lesson page, its data and a file to work in. A file is only replaced if it is untouched."""
    started = Started([], [])
    for topic in topics:
        write(workspace.lesson_page(topic.name), lesson_html(topic))
        for name, data in topic.supplies.files.items():
            if not os.path.lexists(workspace.root / name):
                (workspace.root / name).write_bytes(data)
        present, wanted = workspace.file(topic.name), workspace.root / f"{topic.name}{suffix}"
        if present.is_file() and (wanted.exists() or not is_untouched(topic, present)):
            started.kept.append(present)
            continue
        write(wanted, starter(topic, suffix))
        started.added.append(wanted)
        if present != wanted:
            present.unlink(missing_ok=True)
    return started


def is_untouched(topic: Topic, path: Path) -> bool:
    return path.read_bytes() == starter(topic, path.suffix).encode()


def starter(topic: Topic, suffix: str) -> str:
    return _module(topic) if suffix == ".py" else _notebook(topic)


def _module(topic: Topic) -> str:
    code = [cell["source"] for cell in cells.try_it_cells(topic) if cell["cell_type"] == "code"]
    demonstration = "\n\n".join(source.removeprefix(UNGRADED_MARK).strip() for source in code)
    if not demonstration:
        return topic.stub.module()
    return (
        f"{topic.stub.module()}\n\n"
        f"# Try it on data: `python {topic.name}.py` runs this on your own functions. It is never graded.\n"
        f'if __name__ == "__main__":\n{textwrap.indent(demonstration, "    ")}\n'
    )


def _notebook(topic: Topic) -> str:
    first = f"{topic.name}.{next(iter(topic.exercises), '')}"
    content = [*cells.lesson_cells(topic, _PREFACE.format(first=first)), *cells.preamble_cells(topic)]
    content[-1]["source"] += "\nimport mlkata"
    for name, exercise in topic.exercises.items():
        content += [
            cells.exercise_heading(name, exercise.points),
            cells.code_cell(topic.stub.functions[name]),
            cells.code_cell(f"mlkata.check({name})"),
        ]
    if topic.path("plots").is_file():
        content += [cells.markdown_cell("## See what your code does"), cells.code_cell(f'mlkata.plot("{topic.name}")')]
    return json.dumps(cells.notebook([*content, *cells.try_it_cells(topic)]), indent=1, ensure_ascii=False) + "\n"
