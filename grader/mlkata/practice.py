"""Checking one's own files: finding their topics and grading them on practice cases."""

from collections.abc import Sequence
from pathlib import Path

from mlkata.bank import Bank
from mlkata.errors import UserError
from mlkata.judge import Launcher, Session, judge, record
from mlkata.portable.result import Result
from mlkata.submission import Submission, imported_names, read_file, source_cells, topic_named, topics_defined


def read_paths(bank: Bank, paths: Sequence[Path], topic: str | None) -> tuple[Submission, list[str]]:
    """The modules in these files and folders, and which of them are topics."""
    submission: Submission = {}
    files = [f for path in paths for f in (sorted(path.iterdir()) if path.is_dir() else [path])]
    for file in files:
        if file.suffix.lower() not in (".py", ".ipynb"):
            continue
        data = read_file(file)
        name = topic or topic_named(file.name, bank.names)
        if not name:
            exercises = {other.name: other.exercises for other in bank.topics}
            name = next(iter(topics_defined(source_cells(file.name, data, "file"), exercises)), None)
        if name:
            submission[name] = source_cells(file.name, data, name)
    if not submission:
        raise UserError("No exercise was found. Name the topic with --topic.")
    topics = list(bank.select(submission))
    for name in imported_names([cell for cells in submission.values() for cell in cells]) - set(submission):
        for helper in {file.with_name(f"{name}.py") for file in files}:
            if helper.is_file():
                submission[name] = source_cells(helper.name, read_file(helper), name)
    return submission, topics


def check(bank: Bank, launcher: Launcher, submission: Submission, selection: dict[str, list[str]], seed: int) -> Result:
    recordings = [record(bank.topic(topic), seed, exercises) for topic, exercises in selection.items()]
    with Session(launcher, submission, list(selection)) as session:
        return judge(bank, recordings, session, shrink=True)
