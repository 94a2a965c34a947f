"""An assignment's notebooks in source/, and the release that nbgrader makes from them."""

import json
import sys
import time
from copy import copy
from pathlib import Path

from msgspec.structs import replace

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.stock import require_nbgrader
from mlkata.handout import source_notebook
from mlkata.judge import Recording


def write_handouts(assignment: Assignment) -> None:
    """Also makes the gradebook's cells. A notebook that the instructor has edited is never lost."""
    require_nbgrader()
    from mlkata.course.stock.calls import generate_assignment

    course = assignment.course
    source, copies = course.source / assignment.name, course.private / "handouts" / assignment.name
    for folder in (source, copies):
        folder.mkdir(parents=True, exist_ok=True)
    notebooks = {f"{recording.topic}.ipynb": _notebook(assignment, recording) for recording in assignment.recordings}
    for name in sorted({*notebooks, *(path.name for path in copies.glob("*.ipynb"))}):
        wanted, last_written, current = notebooks.get(name), _contents(copies / name), _contents(source / name)
        if current and wanted == last_written:
            continue
        if current not in (None, wanted, last_written):
            kept = (source / name).rename(copies / f"{name}.edited-{time.time_ns()}")
            print(f"{name} is written anew. The one that you edited is kept as {kept}.", file=sys.stderr)
        for path in (source / name, copies / name):
            if wanted:
                path.write_bytes(wanted)
            else:
                path.unlink(missing_ok=True)
    generate_assignment(course.root, assignment.name)


def _notebook(assignment: Assignment, recording: Recording) -> bytes:
    items = [item for item in assignment.items if item.topic == recording.topic]
    points = {item.answer_cell: item.points for item in items}
    # The bank may have gained questions since the assignment was made.
    topic = copy(assignment.bank.topic(recording.topic))
    asked = {item.name for item in items if item.kind == "written"}
    topic.manifest = replace(topic.manifest, written=[each for each in topic.manifest.written if each.name in asked])
    notebook = source_notebook(topic, recording, points, bool(asked), assignment.limits)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
