"""A bank's TOML files: what a topic's exercises are worth, need and hint, and its questions."""

import math
import tomllib
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from mlkata.errors import BankError

T = TypeVar("T")
Points = Annotated[float, msgspec.Meta(gt=0, le=1000)]


class Exercise(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    points: Points
    difficulty: Literal["easy", "medium", "hard"]
    # A nudge, the method, and nearly the answer.
    hints: list[str] = []
    # Exercises to do first, as `name` in this topic or `topic.name` in another.
    requires: list[str] = []
    # Functions that would do the work, such as "np.linalg.pinv".
    banned: list[str] = []


class Criterion(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One line of a rubric."""

    name: Annotated[str, msgspec.Meta(pattern=r"^\w+$")]
    points: Points
    text: str = ""


class WrittenQuestion(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A question for a person to mark."""

    name: str
    points: Points
    question: str
    model_answer: str
    rubric: list[Criterion] = []

    def __post_init__(self) -> None:
        if self.rubric and not math.isclose(sum(each.points for each in self.rubric), self.points):
            raise ValueError(f"the rubric of {self.name} must add up to its {self.points:g} points")
        if len({each.name for each in self.rubric}) < len(self.rubric):
            raise ValueError(f"the rubric of {self.name} has two criteria of one name")


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    # Topics are listed in this order.
    position: float
    exercises: list[Exercise]
    written: list[WrittenQuestion] = []
    # What answers may use besides NumPy, such as "scikit-learn".
    packages: list[str] = []
    # Files in the bank's `data` folder, which answers load by name.
    data: list[str] = []


class ConceptQuestion(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    prompt: str
    answer: str
    why: str
    # Each wrong option, with the reason that it is wrong.
    wrong: dict[str, str]


class ConceptQuestions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """drills/<topic>.toml"""

    questions: list[ConceptQuestion]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError as error:
        raise BankError(f"{path.parent.name}/{path.name} is missing from the bank.") from error
    except UnicodeDecodeError as error:
        raise BankError(f"{path.parent.name}/{path.name} is not UTF-8 text. Save it as UTF-8.") from error


def read_toml(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), shape)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise BankError(f"{path.parent.name}/{path.name}: {error}") from error
