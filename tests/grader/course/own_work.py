"""An ordinary nbgrader assignment, as an instructor would write it."""

import json
from contextlib import chdir

from mlkata.course.stock.calls import load_config

DOUBLE = "def double(x):\n    return 2 * x"


def cell(name, source, kind="code", **tags):
    tags = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False, "locked": False} | tags
    outputs = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": {"nbgrader": tags}, "source": source, **outputs}


def write_notebook(folder, answer=DOUBLE, tests=None, essay=None):
    cells = [cell("answer", answer, solution=True)]
    for name, source in (tests or {"test": "assert double(2) == 4"}).items():
        cells.append(cell(name, source, grade=True, locked=True, points=5))
    if essay:
        cells.append(cell("essay", essay, "markdown", grade=True, solution=True, points=2))
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "p.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})
    )
    return folder


def formgrader(root):
    """What the formgrader's pages and buttons call."""
    from nbgrader.apps.api import NbGraderAPI
    from nbgrader.coursedir import CourseDirectory

    config = load_config(root)
    with chdir(root):
        folders = CourseDirectory(config=config)
        folders.root = str(root)
        return NbGraderAPI(folders, config=config)


def configure(root, lines):
    with (root / "nbgrader_config.py").open("a") as file:
        file.write(f"\n{lines}\n")
