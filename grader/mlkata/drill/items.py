"""What a bank offers to drill, and each kind of item made concrete."""

import ast
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from mlkata.authoring import Calculation, Dice
from mlkata.authoring.practice import ByHand
from mlkata.bank import Bank, Topic
from mlkata.bank.classes import with_methods_of
from mlkata.bank.manifest import ConceptQuestion, ConceptQuestions, read_toml
from mlkata.bank.mistakes import Mistake, used_by
from mlkata.bank.stubs import first_line, source_of
from mlkata.drill.answers import agrees
from mlkata.errors import BankError, unknown
from mlkata.judge.recording import trusted
from mlkata.portable.result import NamedMistake
from mlkata.portable.values import plain
from mlkata.wire import Run, pack, unpack

Kind = Literal["hand", "concept", "bug", "memory"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Item(NamedTuple):
    """One thing to remember. `name` is a generator's, a question's or an exercise's."""

    kind: Kind
    topic: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.topic}.{self.name}"


def drill_topics(bank: Bank) -> list[str]:
    """The topics that have only concept questions, and then the others in teaching order."""
    return [name for name in bank.question_files if name not in bank.names] + [topic.name for topic in bank.topics]


def require_drill_topic(bank: Bank, name: str) -> None:
    if name not in bank.names and name not in bank.question_files:
        raise unknown("topic", name, drill_topics(bank))


def generators(bank: Bank, topic: str) -> dict[str, ByHand]:
    if topic not in bank.names or not bank.topic(topic).path("drills").is_file():
        return {}
    return {generator.name: generator for generator in bank.topic(topic).declared("drills", ByHand)}


def concept_questions(bank: Bank, topic: str) -> dict[str, ConceptQuestion]:
    path = bank.question_files.get(topic)
    return {question.name: question for question in read_toml(path, ConceptQuestions).questions} if path else {}


@dataclass(frozen=True)
class Sum:
    """A by-hand question with fresh numbers, answered by the reference."""

    topic: Topic
    exercise: str
    calculation: Calculation
    answer: float

    @classmethod
    def drawn(cls, topic: Topic, generator: ByHand, rng: np.random.Generator) -> "Sum":
        try:
            with topic.supplies.at_hand():
                calculation = Dice(rng).until_accepted(generator.generate)
                returned = getattr(topic.module("reference"), generator.exercise)(*plain(calculation.arguments))
            return cls(topic, generator.exercise, calculation, float(calculation.pick(returned)))
        except BankError:
            raise
        except Exception as error:
            where = topic.importer.located(error)
            raise BankError(f"The drill {topic.name}.{generator.name} broke: {where}") from error

    def mistaken_answers(self) -> list[tuple[NamedMistake, float]]:
        """What each known mistake of the exercise makes of these numbers, where that is not the answer."""
        request = Run(self.topic.name, self.exercise, [], [pack(plain(self.calculation.arguments))])
        found = []
        for mistake in self.topic.mistakes:
            if mistake.exercise == self.exercise:
                (reply,) = trusted(self.topic.name, mistake.applied_to(self.topic.solution), self.topic.supplies).run(
                    request
                )
                with suppress(TypeError, ValueError, LookupError, AttributeError):  # it may not even have the form
                    value = math.nan if reply.fault else float(self.calculation.pick(unpack(reply.value)))
                    if math.isfinite(value) and abs(value - self.answer) > 1e-6 * (1 + abs(self.answer)):
                        found.append((mistake.named, value))
        return found

    def marked(self, given: float) -> tuple[bool, list[NamedMistake]]:
        """Whether a number is right, and if not, the known mistakes that lead to it."""
        matches = [(mistake, value) for mistake, value in self.mistaken_answers() if agrees(given, value)]
        # Rounding must not let through a number that is exactly a mistake's and not the answer's.
        is_exactly_a_mistake = any(math.isclose(given, value, rel_tol=1e-7) for _, value in matches)
        if agrees(given, self.answer) and not (is_exactly_a_mistake and given != float(f"{self.answer:.3g}")):
            return True, []
        return False, [mistake for mistake, _ in matches]


@dataclass(frozen=True)
class Choice:
    """A concept question with its options shuffled."""

    question: ConceptQuestion
    options: dict[str, str]

    @classmethod
    def drawn(cls, question: ConceptQuestion, rng: np.random.Generator) -> "Choice":
        options = [question.answer, *question.wrong]
        return cls(question, {chr(ord("a") + n): options[i] for n, i in enumerate(rng.permutation(len(options)))})

    @property
    def right_letter(self) -> str:
        return next(letter for letter, option in self.options.items() if option == self.question.answer)


@dataclass(frozen=True)
class Coding:
    """One function to fix or to write, with the solution's other functions at hand."""

    topic: Topic
    exercise: str
    start: str
    mistake: NamedMistake | None = None

    @classmethod
    def from_memory(cls, topic: Topic, exercise: str) -> "Coding":
        return cls(topic, exercise, topic.stub.module([exercise]))

    @classmethod
    def with_bug(cls, topic: Topic, mistake: Mistake) -> "Coding":
        exercise = mistake.exercise
        tree, lines = ast.parse(mistake.source), mistake.source.split("\n")
        function = tree.body[-1]
        if isinstance(function, ast.ClassDef) and isinstance(right := topic.definition(exercise), ast.ClassDef):
            if not (merged := with_methods_of(function, right)):
                return cls.from_memory(topic, exercise)
            parts = [topic.stub.preamble, *helpers(topic, tree, merged), *map(ast.unparse, [*tree.body[:-1], merged])]
            return cls(topic, exercise, "\n\n\n".join(parts) + "\n", mistake.named)
        assert isinstance(function, ast.FunctionDef)
        contract = topic.stub.functions[exercise].removesuffix("    raise NotImplementedError").partition('"""')
        opened = function.body[0].lineno - 1
        while lines[opened - 1].lstrip().startswith("#") or not lines[opened - 1].strip():
            opened -= 1
        lines.insert(opened, f"    {''.join(contract[1:]).rstrip()}")
        parts = [f"{topic.stub.docstring}\n\n{topic.stub.preamble}".strip(), *helpers(topic, tree), "\n".join(lines)]
        return cls(topic, exercise, "\n\n\n".join(parts) + "\n", mistake.named)

    @property
    def surroundings(self) -> str:
        """The solution without this function, so that deleting it from the drill cannot pass."""
        lines, definition = self.topic.solution.split("\n"), self.topic.definition(self.exercise)
        return "\n".join(lines[: first_line(definition) - 1] + lines[definition.end_lineno :])


def helpers(topic: Topic, *users: ast.AST) -> list[str]:
    """The solution's imports, constants and private functions that this code needs."""
    others = [node for node in topic.solution_tree.body if getattr(node, "name", None) not in topic.exercises]
    needed = {node for user in users for node in used_by(ast.Expr(user), others)}  # type: ignore[arg-type]
    lines = topic.solution.split("\n")
    return [source_of(node, lines) for node in others if node in needed]


def worked_answer(topic: Topic, exercises: list[str]) -> str:
    definitions = [topic.definition(exercise) for exercise in exercises]
    lines = topic.solution.split("\n")
    return "\n\n\n".join([*helpers(topic, *definitions), *(source_of(node, lines) for node in definitions)])
