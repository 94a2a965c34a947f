"""One topic's files, each read when it is first needed."""

import ast
import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from mlkata.authoring.checks import Check
from mlkata.authoring.derived import Deriver
from mlkata.bank import contracts, stubs
from mlkata.bank.classes import classes_in
from mlkata.bank.importing import Importer
from mlkata.bank.manifest import Exercise, Manifest, read_text, read_toml
from mlkata.bank.mistakes import Mistake, read_mistakes
from mlkata.bank.supplies import supplies_of
from mlkata.errors import BankError, unknown
from mlkata.portable.scripts import Methods, with_classes
from mlkata.submission.supplies import Supplies

T = TypeVar("T")
# Not "a list of (a, b)", which names the parts of an item, nor "an array of shape (n, d)" or "the (n, d) matrix".
_PARTS = re.compile(
    r"\breturns?\s+(?:(?!(?:of|shape|with|an?\s+list)\b)[\w'-]+\s+){0,5}\((?!\w, \w\) (?:matrix|array|table))"
    r"([^\W\d]\w*(?:,\s+\w+)+)\)",
    re.IGNORECASE,
)


class Topic:
    def __init__(self, name: str, root: Path, importer: Importer) -> None:
        self.name = name
        self.root = root
        self.importer = importer

    def path(self, folder: str, suffix: str = ".py") -> Path:
        return self.root / folder / f"{self.name}{suffix}"

    def has(self, folder: str, suffix: str = ".py") -> bool:
        return self.path(folder, suffix).is_file()

    def text(self, folder: str, suffix: str = ".py") -> str:
        """Only the solution must be there. It stands in for a missing reference, and any other part is empty."""
        folder = self._or_solution(folder)
        return read_text(self.path(folder, suffix)) if folder == "solutions" or self.has(folder, suffix) else ""

    def module(self, folder: str) -> ModuleType:
        self.supplies.require()  # a package that is missing is said to be, before an import fails
        with self.supplies.at_hand():
            return self.importer.module(f"{self._or_solution(folder).replace('/', '.')}.{self.name}")

    def _or_solution(self, folder: str) -> str:
        return "solutions" if folder == "reference" and not self.has(folder) else folder

    def declared(self, folder: str, kind: type[T]) -> list[T]:
        """The checks, drills or pictures that this topic's module in a folder declares, in file order."""
        values = vars(self.module(folder)).values() if self.has(folder) else ()
        return [value for value in values if isinstance(value, kind)]

    @cached_property
    def manifest(self) -> Manifest:
        if not self.has("exercises", ".toml"):
            return contracts.manifest_of(self.name, self.solution_tree)
        return read_toml(self.path("exercises", ".toml"), Manifest)

    @cached_property
    def supplies(self) -> Supplies:
        return supplies_of(self.name, self.root, self.manifest)

    @cached_property
    def classes(self) -> dict[str, Methods]:
        """The methods of each exercise that is a class."""
        return {name: methods for name, methods in classes_in(self.solution_tree).items() if name in self.exercises}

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
        return self.text("exercises", ".md") or f"# {self.manifest.title}\n\nEach docstring says what to write.\n"

    @cached_property
    def solution(self) -> str:
        return self.text("solutions")

    @cached_property
    def solution_tree(self) -> ast.Module:
        try:
            return ast.parse(self.solution)
        except SyntaxError as error:
            raise BankError(f"solutions/{self.name}.py, line {error.lineno or 1}: {error.msg}") from error

    def definition(self, exercise: str) -> ast.FunctionDef | ast.ClassDef:
        for statement in self.solution_tree.body:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef) and statement.name == exercise:
                return statement
        raise BankError(f"solutions/{self.name}.py does not define {exercise}.")

    def parameters(self, exercise: str) -> list[str]:
        """A function's, or those of a class's constructor."""
        if isinstance(definition := self.definition(exercise), ast.ClassDef):
            return self.classes[exercise]["__init__"][0]
        return [parameter.arg for parameter in stubs.required_parameters(definition)]

    def parts(self, exercise: str) -> list[str]:
        """The names of the parts of the answer, if its docstring has them: "Return the (w, b) that ..."."""
        definition = self.definition(exercise)
        if isinstance(definition, ast.ClassDef):
            return []
        is_one_value = definition.returns and re.match(r"np\.|list|dict|float|int", ast.unparse(definition.returns))
        found = None if is_one_value else _PARTS.search(ast.get_docstring(definition) or "")
        return re.findall(r"\w+", found[1]) if found else []

    @cached_property
    def stub(self) -> stubs.Stub:
        """Generated from the solution, whatever exercises/<topic>.py holds."""
        exercises = [(exercise, self.definition(name)) for name, exercise in self.exercises.items()]
        with self.supplies.at_hand():
            closings = {name: contracts.closing_of(self, name) for name in self.exercises}
        return stubs.generate(self.solution, self.solution_tree, exercises, closings, self.manifest)

    @property
    def has_current_stub(self) -> bool:
        return self.path("exercises").is_file() and self.text("exercises") == self.stub.module()

    def write_stub(self) -> None:
        self.path("exercises").parent.mkdir(exist_ok=True)
        self.path("exercises").write_text(self.stub.module(), encoding="utf-8", newline="\n")

    @cached_property
    def derivers(self) -> dict[str, Deriver]:
        return contracts.derivers(self)

    @cached_property
    def checks(self) -> dict[str, list[Check]]:
        """Each exercise's checks: the public ones, the rest of the core, and then the edges."""
        found: dict[str, list[Check]] = {name: [] for name in self.exercises}
        for check in self.declared("tests/hidden", Check):
            if check.exercise not in found:
                raise BankError(f"tests/hidden/{self.name}.py: {check.name} checks no exercise of this topic.")
            found[check.exercise].append(replace(check, function=with_classes(check.function, self.classes)))
        for name, deriver in self.derivers.items():
            found[name] += list(deriver.checks(found[name]))
        return {name: sorted(own, key=lambda each: (each.kind != "public", each.tier)) for name, own in found.items()}

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return read_mistakes(self.name, self.text("tests/mistakes"), self.exercises)

    @property
    def variants(self) -> list[Path]:
        """tests/variants/<topic>.py, and the same name in any folder below it."""
        return sorted((self.root / "tests/variants").rglob(f"{self.name}.py"))
