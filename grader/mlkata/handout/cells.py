"""Notebook cells as plain JSON data. Importing nbformat would cost more than a second."""

import ast
import re
import textwrap
from collections.abc import Iterable
from typing import Any

from mlkata.bank import Topic
from mlkata.submission.cells import TRY_IT_HEADING, UNGRADED_MARK

Json = dict[str, Any]

_TRY_IT = re.compile(rf"^{TRY_IT_HEADING}.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_PYTHON_FENCE = re.compile(r"^```python[ \t]*\n(.*?)^```[ \t]*$", re.MULTILINE | re.DOTALL)


def markdown_cell(source: str, **metadata: Any) -> Json:
    return {"cell_type": "markdown", "metadata": metadata, "source": source.strip()}


def code_cell(source: str, **metadata: Any) -> Json:
    return {"cell_type": "code", "execution_count": None, "metadata": metadata, "outputs": [], "source": source.strip()}


def notebook(cells: Iterable[Json]) -> Json:
    """A whole notebook, ready for `json.dumps`. Cells that have no id get one."""
    return {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def lesson_cells(topic: Topic, preface: str = "") -> list[Json]:
    """The title with `preface` below it, then a cell for each section. "Try it on data" is left out."""
    lesson = re.sub(r"\A\s*# .*\n", "", _TRY_IT.sub("", topic.lesson))
    sections = re.split(r"^(?=## )", lesson, flags=re.MULTILINE)
    return [markdown_cell(text) for text in [f"# {topic.manifest.title}\n\n{preface}", *sections] if text.strip()]


def preamble_cells(topic: Topic) -> list[Json]:
    """The conventions that all of the topic's exercises share, and the imports that their stubs need."""
    conventions = ast.get_docstring(ast.parse(topic.stub.docstring)) or ""
    return [markdown_cell(f"## Exercises\n\n{conventions}"), code_cell(topic.stub.preamble or "import numpy as np")]


def exercise_heading(exercise: str, points: float) -> Json:
    return markdown_cell(f"### `{exercise}` ({counted_points(points)})")


def try_it_cells(topic: Topic) -> list[Json]:
    """The lesson's "Try it on data" section. Its code is in a function, so that it rebinds no name of the student's."""
    section = _TRY_IT.search(topic.lesson)
    parts = _PYTHON_FENCE.split(section[0]) if section else []
    body = textwrap.indent("\n".join(parts[1::2]).strip(), "    ")
    text = [markdown_cell(part) for part in parts[::2] if part.strip()]
    code = [code_cell(f"{UNGRADED_MARK}\ndef try_it_on_data():\n{body}\n\n\ntry_it_on_data()")] if body else []
    return [*text[:1], *code, *text[1:]]


def counted_points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"
