"""One topic's files, each read when it is first needed."""

import ast
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from mlkata.authoring.checks import Check
from mlkata.bank import stubs
from mlkata.bank.importing import Importer
from mlkata.bank.manifest import Exercise, Manifest, read_text, read_toml
from mlkata.bank.mistakes import Mistake, read_mistakes
from mlkata.errors import BankError, unknown

T = TypeVar("T")


class Topic:
    def __init__(self, name: str, root: Path, importer: Importer) -> None:
        self.name = name
        self.root = root
        self.importer = importer

    def path(self, folder: str, suffix: str = ".py") -> Path:
        return self.root / folder / f"{self.name}{suffix}"

    def text(self, folder: str, suffix: str = ".py") -> str:
        return read_text(self.path(folder, suffix))

    def module(self, folder: str) -> ModuleType:
        return self.importer.module(f"{folder.replace('/', '.')}.{self.name}")

    def declared(self, folder: str, kind: type[T]) -> list[T]:
        """The checks, drills or pictures that this topic's module in a folder declares, in file order."""
        return [value for value in vars(self.module(folder)).values() if isinstance(value, kind)]

    @cached_property
    def manifest(self) -> Manifest:
        return read_toml(self.path("exercises", ".toml"), Manifest)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {exercise.name: exercise for exercise in self.manifest.exercises}

    def exercise(self, name: str) -> Exercise:
        if name not in self.exercises:
            raise unknown(f"exercise in {self.name}", name, self.exercises)
        return self.exercises[name]

    def prerequisites(self, exercise: str) -> list[str]:
        """What the manifest requires, as topic.name."""
        return [name if "." in name else f"{self.name}.{name}" for name in self.exercises[exercise].requires]

    @property
    def lesson(self) -> str:
        return self.text("exercises", ".md")

    @cached_property
    def solution(self) -> str:
        return self.text("solutions")

    @cached_property
    def solution_tree(self) -> ast.Module:
        try:
            return ast.parse(self.solution)
        except SyntaxError as error:
            raise BankError(f"solutions/{self.name}.py, line {error.lineno}: {error.msg}") from error

    def definition(self, exercise: str) -> ast.FunctionDef:
        for statement in self.solution_tree.body:
            if isinstance(statement, ast.FunctionDef) and statement.name == exercise:
                return statement
        raise BankError(f"solutions/{self.name}.py does not define {exercise}.")

    def parameters(self, exercise: str) -> list[str]:
        return [parameter.arg for parameter in stubs.required_parameters(self.definition(exercise))]

    @cached_property
    def stub(self) -> stubs.Stub:
        """Generated from the solution, whatever exercises/<topic>.py holds."""
        exercises = [(exercise, self.definition(name)) for name, exercise in self.exercises.items()]
        return stubs.generate(self.solution, self.solution_tree, exercises)

    @property
    def has_current_stub(self) -> bool:
        return self.path("exercises").is_file() and self.text("exercises") == self.stub.module()

    def write_stub(self) -> None:
        self.path("exercises").write_text(self.stub.module(), encoding="utf-8", newline="\n")

    @cached_property
    def checks(self) -> dict[str, list[Check]]:
        """Each exercise's checks, public ones first."""
        found: dict[str, list[Check]] = {name: [] for name in self.exercises}
        for check in sorted(self.declared("tests/hidden", Check), key=lambda check: check.kind != "public"):
            if check.exercise not in found:
                raise BankError(f"tests/hidden/{self.name}.py: {check.name} checks no exercise of this topic.")
            found[check.exercise].append(check)
        return found

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return read_mistakes(self.name, self.text("tests/mistakes"), self.exercises)

    @property
    def variants(self) -> list[Path]:
        """tests/variants/<topic>.py, and the same name in any folder below it."""
        return sorted((self.root / "tests/variants").rglob(f"{self.name}.py"))
