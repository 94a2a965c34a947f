"""An assignment's notebooks and data in source/, and the release that nbgrader makes from them."""

import json
import shutil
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
    files = notebooks | assignment.snapshot.supplies(assignment.plan.packages).files
    for name in sorted({*files, *(path.name for path in copies.iterdir() if ".edited-" not in path.name)}):
        wanted, last_written, current = files.get(name), _contents(copies / name), _contents(source / name)
        # An edit of the data cannot stand, since the grader has the bank's.
        if current and wanted == last_written and (name in notebooks or current == wanted):
            continue
        if current not in (None, wanted, last_written):
            kept = shutil.copyfile(source / name, copies / f"{name}.edited-{time.time_ns()}")
            print(f"{name} is written anew. The one that you edited is kept as {kept}.", file=sys.stderr)
        for path in (source / name, copies / name):
            if wanted:
                _write_whole(path, wanted, course.private / "handout.part")
            else:
                path.unlink(missing_ok=True)
    # nbgrader begins by deleting what it is to write, so it writes elsewhere.
    draft = course.private / "release"
    shutil.rmtree(draft, ignore_errors=True)
    generate_assignment(course.root, assignment.name, draft)
    _move_over(draft / assignment.name, course.release / assignment.name)
    shutil.rmtree(draft)


def _write_whole(path: Path, data: bytes, unfinished: Path) -> None:
    unfinished.unlink(missing_ok=True)
    unfinished.write_bytes(data)
    unfinished.replace(path)


def _move_over(draft: Path, release: Path) -> None:
    """File by file, so that each notebook is at every moment the old one or the new."""
    new = sorted(path.relative_to(draft) for path in draft.rglob("*"))
    for folder in (draft, *(draft / name for name in new if (draft / name).is_dir())):
        folder.chmod(folder.stat().st_mode | 0o055)  # the exchange copies the mode, and students must get in
    release.parent.mkdir(exist_ok=True)
    if not release.exists():
        draft.rename(release)
        return
    for name in new:
        if (draft / name).is_dir():
            (release / name).mkdir(exist_ok=True)
        else:
            (draft / name).replace(release / name)
    for path in sorted({*release.rglob("*")} - {release / name for name in new}, reverse=True):
        if path.is_dir() and not path.is_symlink():
            path.rmdir()
        else:
            path.unlink()


def _notebook(assignment: Assignment, recording: Recording) -> bytes:
    items = [item for item in assignment.items if item.topic == recording.topic]
    points = {item.answer_cell: item.points for item in items}
    # The bank may have gained questions since the assignment was made.
    topic = copy(assignment.bank.topic(recording.topic))
    asked = {item.name for item in items if item.kind == "written"}
    topic.manifest = replace(topic.manifest, written=[each for each in topic.manifest.written if each.name in asked])
    supplies = assignment.snapshot.supplies(assignment.plan.packages)
    notebook = source_notebook(topic, recording, points, bool(asked), assignment.limits, supplies)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
