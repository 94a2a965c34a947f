"""The order in which a workspace's exercises are done, and what a typed name refers to."""

import difflib
from collections.abc import Iterable, Mapping, Sequence

from mlkata.bank import Bank
from mlkata.errors import UserError, unknown
from mlkata.learn.progress import Standing
from mlkata.learn.workspace import Workspace


def topic_of(exercise: str) -> str:
    return exercise.partition(".")[0]


def name_of(exercise: str) -> str:
    return exercise.partition(".")[2]


def in_order(bank: Bank, topics: Iterable[str]) -> list[str]:
    """Every exercise as topic.name, in teaching order except that its prerequisites always come before it."""
    listed = [f"{topic}.{name}" for topic, names in bank.select(topics).items() for name in names]
    unplaced, ordered = set(listed), []

    def place(exercise: str) -> None:
        if exercise in unplaced:
            unplaced.remove(exercise)
            for required in bank.topic(topic_of(exercise)).prerequisites(name_of(exercise)):
                place(required)
            ordered.append(exercise)

    for exercise in listed:
        place(exercise)
    return ordered


def is_passed(standings: Mapping[str, Standing], exercise: str) -> bool:
    return exercise in standings and standings[exercise].status == "passed"


def next_exercise(order: Sequence[str], standings: Mapping[str, Standing], last: str | None) -> str | None:
    """The first one not passed from `last` on, finishing its topic before going to another."""
    start = order.index(last) if last in order else 0
    waiting = [exercise for exercise in [*order[start:], *order[:start]] if not is_passed(standings, exercise)]
    return min(waiting, key=lambda exercise: topic_of(exercise) != topic_of(last or ""), default=None)


def current_exercise(workspace: Workspace, among: Sequence[str] | None = None) -> str | None:
    order = in_order(workspace.bank, workspace.topics) if among is None else among
    return next_exercise(order, workspace.progress.standings(), workspace.progress.last_worked_on())


def named(bank: Bank, typed: str, near: Iterable[str] = ()) -> list[str]:
    """The exercises that `topic`, `topic.exercise` or `exercise` stands for. A topic in `near` settles a tie."""
    typed = typed.removesuffix(".py").removesuffix(".ipynb")
    if "." in typed or typed in bank.names:
        return [f"{topic}.{name}" for topic, names in bank.select([typed]).items() for name in names]
    return [exercise_named(bank, typed, near, "topic or exercise")]


def exercise_named(bank: Bank, name: str, near: Iterable[str] = (), kind: str = "exercise") -> str:
    if "." in name:
        return f"{topic_of(name)}.{bank.topic(topic_of(name)).exercise(name_of(name)).name}"
    for topics in (near, bank.names):
        found = [f"{topic}.{name}" for topic in topics if name in bank.topic(topic).exercises]
        if len(found) > 1:
            raise UserError(f"Several topics have an exercise called '{name}'. Say {' or '.join(found)}.")
        if found:
            return found[0]
    known = [exercise for topic in bank.topics for exercise in topic.exercises]
    known = known if kind == "exercise" else bank.names + known
    if close := difflib.get_close_matches(name.lower(), known, n=1):
        raise unknown(kind, name, close)
    raise UserError(f"There is no {kind} called '{name}'. `mlkata list TOPIC` shows a topic's exercises.")
