"""A topic's pictures, each drawn twice: by the learner's functions and by correct ones."""

import textwrap
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from mlkata.authoring.practice import Picture
from mlkata.bank import Topic
from mlkata.errors import BankError, UserError
from mlkata.judge.launcher import Launcher, WorkerLost
from mlkata.judge.runners import Runner
from mlkata.judge.session import Session
from mlkata.portable.expect import Mismatch, as_array, as_dict, as_list, as_number
from mlkata.portable.faults import FINAL, Fault
from mlkata.portable.values import plain
from mlkata.submission import Outline, Submission
from mlkata.wire import Run, pack, unpack

_PANEL_INCHES = (5.2, 3.8)
# Automatic layout is slow, and a wild answer can make it collapse.
_MARGINS = {"left": 0.16, "right": 0.96, "top": 0.84, "bottom": 0.14}


class _CannotDraw(Exception):
    """The message goes in the panel."""


def save_pictures(launcher: Launcher, topic: Topic, submission: Submission, path: Path) -> list[str]:
    """Returns what stopped any panel from being drawn."""
    with Session(launcher, Outline(submission, {topic.name: topic.exercises}, topic.supplies)) as session:
        figure, problems = drawn(topic, session)
    if path.suffix.lower()[1:] not in figure.canvas.get_supported_filetypes():
        raise UserError(f"{path.name} does not end in a picture format, such as .png, .svg or .pdf.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        figure.savefig(path, dpi=110)
    return problems


def drawn(topic: Topic, runner: Runner) -> tuple[Figure, list[str]]:
    if not topic.path("plots").is_file():
        raise UserError(f"The topic {topic.name} has no pictures.")
    pictures = topic.declared("plots", Picture)
    figure = Figure((2 * _PANEL_INCHES[0], len(pictures) * _PANEL_INCHES[1]))
    code, problems = _LearnersCode(topic, runner), []
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for picture, row in zip(pictures, figure.subfigures(len(pictures), 1, squeeze=False).flat):
            row.suptitle(picture.title, y=0.97, fontweight="bold")
            yours, expected = row.subfigures(1, 2)
            try:
                picture.draw(_axes(expected, "expected"), topic.module("solutions"))
            except Exception as error:
                raise BankError(f"The picture '{picture.title}' broke: {topic.importer.located(error)}") from error
            if problem := _problem_drawing(yours, picture, code):
                _explain(yours, problem)
                problems.append(problem)
    return figure, list(dict.fromkeys(problems))


def _axes(panel: SubFigure, whose: str) -> Axes:
    panel.clear()
    axes = panel.subplots(gridspec_kw=_MARGINS)
    axes.set_title(whose, color="dimgrey", fontsize="medium")
    return axes


def _problem_drawing(panel: SubFigure, picture: Picture, code: "_LearnersCode") -> str:
    code.called.clear()
    try:
        picture.draw(_axes(panel, "your code"), code)
    except _CannotDraw as error:
        return str(error)
    except WorkerLost:
        raise
    except Exception as error:
        return f"What {' and '.join(code.called)} returned cannot be drawn ({type(error).__name__}: {error})."
    return ""


def _explain(panel: SubFigure, problem: str) -> None:
    axes = _axes(panel, "your code")
    axes.set(xticks=[], yticks=[], facecolor="whitesmoke")
    text = "\n".join(textwrap.fill(line, 48, max_lines=6) for line in problem.split("\n"))
    axes.text(0.5, 0.5, text, ha="center", va="center", parse_math=False)


class _LearnersCode:
    """Stands for the solution's module. Answers come in its form, so whatever passes a check can be drawn."""

    def __init__(self, topic: Topic, runner: Runner) -> None:
        self.called: dict[str, None] = {}
        self._topic = topic
        self._runner = runner
        self._stopped: dict[str, str] = {}

    def __getattr__(self, name: str) -> Any:
        own: Callable[..., Any] = getattr(self._topic.module("solutions"), name)
        if name not in self._topic.exercises:
            return own

        def function(*arguments: Any, **named: Any) -> Any:
            arguments += tuple(named[parameter] for parameter in self._topic.parameters(name)[len(arguments) :])
            answer, model = self._answer(name, plain(arguments)), None
            with suppress(Exception):  # the arguments may have been made from an earlier wrong answer
                model = plain(own(*arguments))
            try:
                return _in_form_of(model, answer, f"what {name} returns")
            except Mismatch as mismatch:
                raise _CannotDraw(f"{str(mismatch)[0].upper()}{str(mismatch)[1:]}.") from None

        return function

    def _answer(self, name: str, arguments: tuple[Any, ...]) -> Any:
        topic, loaded = self._topic, self._runner.loaded
        self.called[name] = None
        if name in self._stopped:
            raise _CannotDraw(self._stopped[name])
        if name not in loaded.written[topic.name]:
            broken = loaded.broken.get(topic.name, {}).get(name)
            raise _CannotDraw(self._described(name, broken) if broken else f"Write {name} to see this picture.")
        self._runner.begin_exercise()
        (reply,) = self._runner.run(Run(topic.name, name, topic.exercises[name].banned, [pack(arguments)]))
        if reply.fault:
            problem = self._described(name, reply.fault)
            if reply.fault.cause in FINAL:
                self._stopped[name] = problem
            raise _CannotDraw(problem)
        return unpack(reply.value)

    def _described(self, name: str, fault: Fault) -> str:
        if fault.cause == "unwritten":
            return f"Write {fault.missing} to see this picture."
        lines = fault.lines[-1:]
        return "\n".join([f"{name}: {fault.message}", *(f"{line.place}, line {line.number}" for line in lines)])


def _in_form_of(model: Any, answer: Any, what: str) -> Any:
    """The answer with the model's types. Its length may differ, as that of a history or a selection does."""
    if isinstance(model, np.ndarray) and model.ndim:
        try:
            array = as_array(answer, model.shape, what, finite=False)
        except Mismatch:
            if not isinstance(answer, list | np.ndarray) or np.array(answer, dtype=object).ndim != model.ndim:
                raise
            array = as_array(answer, np.array(answer, dtype=object).shape, what, finite=False)
        converted = array.astype(model.dtype)
        return converted if np.array_equal(converted, array) else array
    if isinstance(model, int | float) and not isinstance(answer, str | dict):
        number = as_number(answer, what, finite=False)
        return type(model)(number) if number.is_integer() else number
    if isinstance(model, tuple):
        return tuple(_in_form_of(*pair, what) for pair in zip(model, as_list(answer, len(model), what)))
    if isinstance(model, list):
        parts = as_list(answer, None, what)
        return [_in_form_of(*pair, what) for pair in zip(model, parts)] + parts[len(model) :]
    return as_dict(answer, (), what) if isinstance(model, dict) else answer
