"""What `check` was asked to check: which code, which exercises, and whether it is a workspace's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlkata.bank import Bank
from mlkata.errors import UserError, unknown
from mlkata.learn.files import read_topics
from mlkata.learn.path import exercise_named, topic_of
from mlkata.learn.workspace import Workspace
from mlkata.submission import Submission, read_paths


class Target(NamedTuple):
    bank: Bank
    submission: Submission
    selection: dict[str, list[str]]
    # The topics that a whole check would grade, since one mistake in them costs only once.
    graded: list[str]
    workspace: Workspace | None
    # Whether the code is the workspace's, so that the verdict is progress.
    is_own: bool


def bank_for(workspace: Workspace | None, private: Sequence[Path]) -> Bank:
    if not workspace:
        return Bank.with_builtin(private)
    if private:
        workspace.bank = workspace.bank_with(private)
    return workspace.bank


def find_target(paths: Sequence[Path], topic: str | None, exercise: str | None, private: Sequence[Path]) -> Target:
    """A path that does not exist may be a name, as in `mlkata check ridge`."""
    workspace = (Workspace.find(paths[0]) if paths else None) or Workspace.find()
    bank = bank_for(workspace, private)
    if topic:
        bank.topic(topic)
    choices = [_as_choice(bank, path, workspace) for path in paths if not path.exists()]
    files = [path for path in paths if path.exists()]
    own = _own_topics(workspace, files) if workspace else None
    if workspace and own is not None:
        topics = [topic] if topic else own if files or not choices else []
        if not topics and not choices:
            raise UserError("This workspace has no exercises. Add some with `mlkata init . TOPIC`.")
        selection = bank.select(_narrowed(bank, [*topics, *choices], exercise))
        submission = read_topics(workspace, selection)
        return Target(bank, submission, selection, bank.names, workspace, True)
    exercises = {name: bank.topic(name).exercises for name in ([topic] if topic else bank.names)}
    submission, found = read_paths(files or [Path()], exercises, topic)
    for choice in choices:
        if topic_of(choice) not in found:
            raise UserError(f"No code for {topic_of(choice)} was found. Give the path of its file.")
    return Target(bank, submission, bank.select(_narrowed(bank, choices or found, exercise)), found, workspace, False)


def _own_topics(workspace: Workspace, paths: Sequence[Path]) -> list[str] | None:
    """The topics that these paths stand for, or None if any is something other than the workspace's own."""
    topics = []
    for path in paths or [workspace.root]:
        if path.resolve() == workspace.root:
            topics += workspace.topics
        elif path.stem in workspace.bank.names and path.resolve() == workspace.file(path.stem).resolve():
            topics.append(path.stem)
        else:
            return None
    return topics


def _as_choice(bank: Bank, path: Path, workspace: Workspace | None) -> str:
    if len(path.parts) > 1 or path.suffix.lower() in (".py", ".ipynb", ".zip"):
        nearby = [other.name for other in path.parent.glob(f"*{path.suffix}")] if path.suffix else []
        raise unknown("file", str(path), nearby) if 0 < len(nearby) < 30 else UserError(f"{path} does not exist.")
    if path.name in bank.names:
        return path.name
    return exercise_named(bank, path.name, workspace.topics if workspace else (), "file, topic or exercise")


def _narrowed(bank: Bank, choices: list[str], exercise: str | None) -> list[str]:
    if not exercise:
        return choices
    topics = list(dict.fromkeys(map(topic_of, choices)))
    chosen = exercise_named(bank, exercise, topics)
    if topic_of(chosen) not in topics:
        raise UserError(f"{exercise} belongs to {topic_of(chosen)}, which is not among the code being checked.")
    return [chosen]
