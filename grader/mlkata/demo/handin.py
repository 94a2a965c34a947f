"""Synthetic students' work as the files that they would hand in."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mlkata.demo.students import Student, Work


def notebook(handout: str, work: Work) -> dict[str, Any]:
    """The handout with its answer cells filled in, and added cells for helpers and scratch work."""
    filled: dict[str, Any] = json.loads(handout)
    answers = work.answers | {f"written-{name}": text for name, text in work.written.items()}
    cells = []
    for cell in filled["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cells.append(cell | {"source": answers.get(grade_id, cell["source"])})
        if grade_id == "setup":
            cells.append(code_cell("my-helpers", work.helpers))
    filled["cells"] = cells + [code_cell("my-scratch", work.scratch)] * bool(work.scratch)
    return filled


def code_cell(name: str, source: str) -> dict[str, Any]:
    return {"cell_type": "code", "id": name, "metadata": {}, "execution_count": None, "outputs": [], "source": source}


def hand_in(course: Path, assignment: str, students: Iterable[Student]) -> None:
    """Fill `submitted/` with notebooks, as `nbgrader collect` would."""
    released = (course / "release" / assignment).glob("*.ipynb")
    handouts = {path.stem: path.read_text(encoding="utf-8") for path in released}
    for student in students:
        folder = course / "submitted" / student.id / assignment
        folder.mkdir(parents=True, exist_ok=True)
        for topic, work in student.work.items():
            (folder / f"{topic}.ipynb").write_text(json.dumps(notebook(handouts[topic], work)), encoding="utf-8")
