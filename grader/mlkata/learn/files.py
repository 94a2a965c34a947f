"""Reading and writing a workspace's files. Whatever a learner has typed is copied before it is replaced."""

import itertools
import json
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date
from importlib.util import decode_source
from pathlib import Path

from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher
from mlkata.learn.workspace import Workspace
from mlkata.practice import Cases, Checker, session_for
from mlkata.submission import Cell, Submission, read_file, read_paths, source_cells
from mlkata.submission.statements import statements_of

_CODING_LINE = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


def require_file(workspace: Workspace, topic: str) -> Path:
    path = workspace.file(workspace.bank.topic(topic).name)
    if not path.is_file():
        raise UserError(
            f"This workspace has no {path.name}. Get it with `mlkata init {shown(workspace.root)} {topic}`."
        )
    return path


def read_topics(workspace: Workspace, topics: Collection[str]) -> Submission:
    """These topics' code, and that of the modules which they import."""
    submission: Submission = {}
    for topic in topics:
        exercises = {topic: workspace.bank.topic(topic).exercises}
        submission |= read_paths([Path(shown(require_file(workspace, topic)))], exercises, topic)[0]
    return submission


@contextmanager
def checker_for(
    workspace: Workspace, launcher: Launcher, cases: Cases, submission: Submission, topic: str
) -> Iterator[Checker]:
    with session_for(launcher, workspace.bank, submission, [topic], workspace.bank.names) as session:
        yield Checker(workspace.bank, cases, session)


def shown(path: Path) -> str:
    """A path as short as the working folder allows."""
    path = path.absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def unused(folder: Path, stem: str, suffix: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in itertools.count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def write(path: Path, text: str) -> None:
    """All of the text or, after a kill, none of it."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8", newline="\n")
    partial.replace(path)


def back_up(workspace: Workspace, path: Path) -> Path:
    return Path(shutil.copy2(path, unused(workspace.root / "backups", f"{path.stem}-{date.today()}", path.suffix)))


def with_stub(path: Path, exercise: str, stub: str) -> str:
    """The file's text with one function put back to its stub."""
    data = read_file(path)
    source_cells(path.name, data, path.stem)  # refuses a damaged file with the usual message
    text = decode_source(data)
    if path.suffix == ".py":
        text = _CODING_LINE.sub(r"\1utf-8", text)  # which is how it will be saved
        return _restored(text, exercise, stub) or f"{text.rstrip()}\n\n\n{stub}\n"
    notebook = json.loads(text, strict=False)
    restored = {
        index: source
        for index, cell in enumerate(notebook["cells"])
        if cell.get("cell_type") == "code" and (source := _restored("".join(cell.get("source", "")), exercise, stub))
    }
    if not restored:
        raise UserError(f"No cell of {path.name} defines {exercise}. `mlkata reset {path.stem}` starts it all again.")
    for index, source in restored.items():
        notebook["cells"][index].update(source=source, outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1) + "\n"


def _restored(source: str, exercise: str, stub: str) -> str | None:
    """Every definition goes, since a stub never hides an earlier answer. The last one's place gets the stub."""
    lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    found = [
        each
        for each in statements_of([Cell("", "\n".join(lines))])
        if exercise in each.meaning.defines and each.meaning.kind != "code"
    ]
    for each in reversed(found):
        lines[each.line - 1 : each.line + each.text.count("\n")] = [stub] * (each is found[-1])
    return "\n".join(lines) if found else None
