"""`mlkata.check`, `mlkata.hint` and `mlkata.plot`, for functions defined in a notebook or a script."""

import inspect
import io
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rich.console import Console

from mlkata.bank import Bank, Topic
from mlkata.errors import UserError
from mlkata.judge import InProcess
from mlkata.learn.path import exercise_named, name_of, named, topic_of
from mlkata.learn.progress import ProgressUnavailable
from mlkata.learn.workspace import Workspace
from mlkata.portable.result import Result
from mlkata.portable.rules import Namespace
from mlkata.portable.scope import Kernel
from mlkata.practice import Cases, Checker
from mlkata.render.html import prose_html, result_html
from mlkata.render.terminal import console, print_result
from mlkata.submission import Outline
from mlkata.wire import Limits, Loaded

Function = Callable[..., Any]

# Hints revealed outside a workspace, for as long as the kernel lives.
_revealed: Counter[str] = Counter()


@dataclass(frozen=True)
class Checked:
    """A verdict that has already been shown. It is true if everything passed."""

    result: Result

    def __bool__(self) -> bool:
        return self.result.passed

    def __repr__(self) -> str:
        return f"<{self.result.score:g} of {self.result.max_score:g} points>"

    def _ipython_display_(self) -> None:
        pass


class _Misuse(UserError):
    """A notebook shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def check(target: Function | str) -> Checked:
    """Check a function, as in `check(ridge)`, or by name an exercise or a whole topic, as in `check("ridge")`."""
    with _briefly():
        workspace, bank, cases = _surroundings(Path.cwd())
        namespace = _namespace_of(target)
        exercises = _exercises(bank, target, namespace)
        topic = bank.topic(topic_of(exercises[0]))
        functions = _functions(topic, namespace) | ({name_of(exercises[0]): target} if callable(target) else {})
        checker = Checker(bank, cases, _runner(topic, namespace, functions))
        result = checker.check({topic.name: [name_of(exercise) for exercise in exercises]})
    text = io.StringIO()
    print_result(Console(file=text, force_jupyter=False, markup=False, highlight=False), result)
    _display({"text/html": result_html(result), "text/plain": text.getvalue().rstrip()})
    if workspace:
        with suppress(ProgressUnavailable):
            # A scratch notebook that lacks a function says nothing about the learner's own file.
            workspace.progress.record(exercise for exercise in result.exercises if exercise.status != "not_attempted")
    return Checked(result)


def hint(target: Function | str) -> None:
    """Show one more hint for a function, as in `hint(ridge)` or `hint("ridge")`."""
    with _briefly():
        workspace, bank, _ = _surroundings(Path.cwd())
        exercise = _exercise(bank, target, _namespace_of(target))
        hints = bank.topic(topic_of(exercise)).exercises[name_of(exercise)].hints
        _revealed[exercise] += 1
        count = workspace.progress.reveal_hint(exercise, len(hints)) if workspace else _revealed[exercise]
    shown = {f"Hint {number} of {len(hints)}": text for number, text in enumerate(hints[:count], 1)}
    rows = "".join(f"<div><b>{label}</b>&ensp;{prose_html(text)}</div>" for label, text in shown.items())
    style = "border-left:4px solid #8250df;padding:.3em .8em;line-height:1.6"
    plain = "\n".join(f"{label}: {text}" for label, text in shown.items()) or "This exercise has no hints."
    _display({"text/html": f'<div class="mathjax_ignore" style="{style}">{rows or plain}</div>', "text/plain": plain})


def plot(target: Function | str) -> None:
    """Draw what your functions for a topic do, beside the expected picture, as in `plot("ridge")`."""
    from mlkata.learn.files import unused
    from mlkata.learn.pictures import drawn

    with _briefly():
        bank, namespace = _surroundings(Path.cwd())[1], _namespace_of(target)
        topic = bank.topic(topic_of(_exercises(bank, target, namespace)[0]))
        figure, problems = drawn(topic, _runner(topic, namespace, _functions(topic, namespace)))
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=90)
    if not _shell():
        path = unused(Path(), topic.name, ".png")
        path.write_bytes(picture.getvalue())
        problems.append(f"The picture is in {path}.")
    _display({"image/png": picture.getvalue(), "text/plain": "\n".join(problems) or topic.manifest.title})


@contextmanager
def _briefly() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise _Misuse(str(error)) from None


@cache
def _surroundings(folder: Path) -> tuple[Workspace | None, Bank, Cases]:
    if workspace := Workspace.find(folder):
        return workspace, workspace.bank, Cases(workspace.cases_folder)
    return None, Bank.with_builtin(), Cases()


def _namespace_of(target: Function | str) -> Namespace:
    """The function's own globals, or for a name those of whoever called the public function."""
    if not callable(target) and not isinstance(target, str):
        raise UserError("Pass the function itself, as in mlkata.check(ridge), and not what it returns.")
    namespace: Namespace = getattr(inspect.unwrap(target), "__globals__", {}) if callable(target) else {}
    return namespace or sys._getframe(2).f_globals


def _functions(topic: Topic, namespace: Namespace) -> dict[str, Function]:
    return {name: namespace[name] for name in topic.exercises if callable(namespace.get(name))}


def _runner(topic: Topic, namespace: Namespace, functions: dict[str, Function]) -> InProcess:
    kernel = Kernel(topic.name, namespace, Limits().call_seconds, functions, topic.supplies.modules)
    return InProcess(
        Outline({}, {topic.name: topic.exercises}, topic.supplies),
        live=(kernel, Loaded({topic.name: [*functions]}, {}, [])),
    )


def _exercises(bank: Bank, target: Function | str, namespace: Namespace) -> list[str]:
    is_topic = isinstance(target, str) and target in bank.names
    return named(bank, str(target)) if is_topic else [_exercise(bank, target, namespace)]


def _exercise(bank: Bank, target: Function | str, namespace: Namespace) -> str:
    """Where topics share an exercise's name, it belongs to the one with the most functions defined here."""
    name = target if isinstance(target, str) else getattr(target, "__name__", type(target).__name__)
    counts = {topic.name: len(_functions(topic, namespace)) for topic in bank.topics if name in topic.exercises}
    return exercise_named(bank, name, [topic for topic, count in counts.items() if count == max(counts.values())])


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _display(forms: dict[str, Any]) -> None:
    if _shell():
        sys.modules["IPython"].display.display(forms, raw=True)
    else:
        console().print(forms["text/plain"], soft_wrap=True)
