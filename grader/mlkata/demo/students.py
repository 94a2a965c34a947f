"""A synthetic class: who wrote what. The same seed gives the same class."""

import itertools
import random
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from mlkata.bank import Bank
from mlkata.demo.material import NAMINGS, Material, Style, Wrong, printing_instead_of_returning, renamed

T = TypeVar("T")
Kind = Literal["right", "partly done", "known mistakes", "unknown mistakes", "broken", "endless loop", "copied"]

HALF_MISTAKEN: tuple[Kind, ...] = ("right", "known mistakes", "right", "unknown mistakes", "right", "known mistakes")


def _with_first_line(source: str, line: str) -> str:
    """The function with one more statement, after its signature and docstring."""
    signature, _, body = source.partition("\n")
    docstring, end, rest = body.rpartition('"""\n') if body.startswith('    """') else ("", "", body)
    return f"{signature}\n{docstring}{end}    {line}\n{rest}"


_BREAKAGES: dict[str, Callable[[str], str]] = {
    "full-width colon": lambda source: source.replace(":\n", "：\n", 1),
    "no return": printing_instead_of_returning,
    "removed NumPy name": lambda source: _with_first_line(source, "total = np.float(0)"),
    "depends on demo data": lambda source: _with_first_line(source, "n = len(X_train)"),
}
_HARMLESS_CELLS = (
    "",
    "import pandas as pd\nimport matplotlib.pyplot as plt",
    'data = np.loadtxt("my_data.csv", delimiter=",")\nprint(data.shape)',
    "",
    "np.set_printoptions(precision=3)",
)


@dataclass
class Work:
    """One student's work on one topic."""

    helpers: str
    answers: dict[str, str]
    # What was done on purpose to each exercise that is not right: a mistake's id, or a description.
    faults: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    # An added cell that must cost nothing.
    scratch: str = ""

    def module(self) -> str:
        return "\n\n\n".join(filter(None, [self.helpers, *self.answers.values(), self.scratch])) + "\n"


@dataclass
class Student:
    id: str
    kind: Kind
    work: dict[str, Work]


def synthetic_class(bank: Bank, assigned: Iterable[str], kinds: Sequence[Kind], seed: int = 0) -> Iterator[Student]:
    """A student of each kind given, on topics or exercises as for `assign`.

    Those who are "copied" share a style that nobody else has.
    """
    writers = [_Writer(Material(bank.topic(topic), names), seed) for topic, names in bank.select(assigned).items()]
    for number, kind in enumerate(kinds, 1):
        name = f"synthetic-{number:03}"
        rng = random.Random(f"{seed} {name}")
        # What is broken is broken in one topic only.
        unlucky = rng.choice(writers) if kind in ("broken", "endless loop") else None
        work = {w.topic.name: w.write(name, kind if unlucky in (None, w) else "right", rng) for w in writers}
        yield Student(name, kind, work)


def repeated(kinds: Sequence[Kind], count: int) -> list[Kind]:
    return list(itertools.islice(itertools.cycle(kinds), count))


class _Writer:
    def __init__(self, material: Material, seed: int) -> None:
        self.topic = material.topic
        self._material = material
        self._seed = seed
        # Dealt in turn, so that no style is rare by chance. Most wrong answers fit only the solution's.
        self._styles = itertools.cycle([*material.styles[1:], material.solution])
        self._breakages = itertools.cycle(_BREAKAGES)

    def write(self, student: str, kind: Kind, rng: random.Random) -> Work:
        material = self._material
        style = material.rare_style if kind == "copied" else next(self._styles)
        if kind in ("known mistakes", "unknown mistakes") and not self._candidates(style, kind):
            style = material.solution
        naming = rng.choice(NAMINGS)
        work = Work(style.helpers, {name: renamed(source, naming) for name, source in style.functions.items()})
        for name, wrong in self._faults(work, style, kind, rng):
            work.faults[name] = wrong.name
            work.answers[name] = renamed(wrong.source, naming) if kind.endswith("mistakes") else wrong.source
        # No two cells in the class have the same text, so no grader can reuse a verdict.
        work.answers = {name: f"# {student}\n{source}" for name, source in work.answers.items()}
        work.written = {one.name: one.model_answer for one in self.topic.manifest.written if rng.random() < 0.8}
        work.scratch = rng.choice(_HARMLESS_CELLS) if kind in ("partly done", "broken") else ""
        return work

    def _faults(self, work: Work, style: Style, kind: Kind, rng: random.Random) -> Iterator[tuple[str, Wrong]]:
        names = list(work.answers)
        if kind == "partly done":
            for name in names[rng.randint(1, max(1, len(names) - 2)) :]:
                yield name, Wrong("not attempted", self.topic.stub.functions[name])
        elif kind == "broken":
            name, how = rng.choice(style.safe_to_break or names), next(self._breakages)
            yield name, Wrong(how, _BREAKAGES[how](work.answers[name]))
        elif kind == "endless loop":
            loop = "step = 1.0\n    while step > 1e-6:\n        step / 2"
            yield names[-1], Wrong("endless loop", _with_first_line(work.answers[names[-1]], loop))
        elif kind in ("known mistakes", "unknown mistakes"):
            candidates = self._candidates(style, kind)
            for _ in range(rng.randint(1, 3) if candidates else 0):
                name = self._favourite(list(candidates), rng)
                yield name, self._favourite(candidates[name], rng)

    def _candidates(self, style: Style, kind: Kind) -> dict[str, list[Wrong]]:
        material = self._material
        wrong_answers = material.known if kind == "known mistakes" else material.unknown
        found = {name: [w for w in wrong_answers(name) if material.fits(w, style)] for name in style.safe_to_break}
        return {name: fitting for name, fitting in found.items() if fitting}

    def _favourite(self, options: list[T], rng: random.Random) -> T:
        """A real class agrees on a few mistakes, so the first in a fixed order is much the likeliest."""
        ordered = sorted(options, key=lambda option: zlib.crc32(f"{self._seed} {option}".encode()))
        return rng.choices(ordered, [rank**-1.5 for rank in range(1, len(ordered) + 1)])[0]
