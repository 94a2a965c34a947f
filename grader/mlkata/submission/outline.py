"""A submission's outline: what is run, what is shown as an answer, and what is still a stub all come from here."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from mlkata.portable.result import Excerpt
from mlkata.submission.cells import Submission
from mlkata.submission.imports import imports_in, package_of
from mlkata.submission.meaning import ANY
from mlkata.submission.readings import WHOLE, Reading, behaviour_of, other_orders, whole_file
from mlkata.submission.slicing import BUILTINS, Order
from mlkata.submission.statements import Statement, statements_of
from mlkata.submission.supplies import NO_SUPPLIES, Supplies
from mlkata.wire import Plan, Step

# Exercise names by topic.
Exercises = Mapping[str, Collection[str]]

_WORD = re.compile(r"\w+")
_MOST_EXCERPTS = 40
_MOST_NAMED = 4


class Outline:
    def __init__(self, submission: Submission, exercises: Exercises, supplies: Supplies = NO_SUPPLIES) -> None:
        """`exercises` says which modules are topics, and which of their names are answers."""
        self.exercises = exercises
        self.supplies = supplies
        # `sklearn.metrics` may have been taken for a handed-in metrics.py that has lost its folder.
        installed = set(supplies.modules) - submission.keys()
        submission = {name: cells for name, cells in submission.items() if name.partition(".")[0] not in installed}
        self._submission = submission
        self._statements = {module: statements_of(submission.get(module, [])) for module in {*submission, *exercises}}
        self._orders = {module: whole_file(own, exercises.get(module, ())) for module, own in self._statements.items()}
        self._readings: dict[tuple[str, str], list[Reading]] = {}
        self._called: dict[str, set[str]] = {}

    def with_imports(self, modules: Iterable[str]) -> list[str]:
        """These, and all of the submission's modules that they import, directly or not."""
        found = list(modules)
        for module in found:
            found += [name for name in self._imports[module] if name not in found]
        return found

    def readings(self, topic: str, exercise: str) -> list[Reading]:
        """Those that may give different verdicts, likeliest first. One has the manner WHOLE."""
        if (topic, exercise) not in self._readings:
            order = self._orders[topic]
            whole = Reading(topic, exercise, WHOLE, order, order.needed_by([exercise]))
            self._readings[topic, exercise] = self._distinct(whole) if self._is_ambiguous(whole) else [whole]
        return self._readings[topic, exercise]

    def plan(self, reading: Reading | None = None) -> Plan:
        """What a worker runs: every topic from top to bottom, or one reading of one."""
        roots = {reading.topic: [reading.exercise]} if reading else self.exercises
        orders = self._orders | ({reading.topic: reading.order} if reading else {})
        needed = self._needed(roots, orders)
        modules = self.with_imports(roots)
        cells = {module: self._submission.get(module, []) for module in modules}
        return Plan(
            {module: list(self._steps(module, orders[module], needed[module])) for module in modules},
            [module for module, own in cells.items() if own and package_of(module, own[0].place) == module],
            list(roots),
            {name: data for own in cells.values() for cell in own for name, data in cell.files} | self.supplies.files,
            self.supplies.modules,
        )

    def answer(self, reading: Reading) -> list[Statement]:
        """The exercise's definition and then its helpers, without other exercises. Empty for a stub."""
        others = {name for name in self.exercises[reading.topic] if name != reading.exercise}
        orders = self._orders | {reading.topic: reading.order}
        needed = self._needed({reading.topic: [reading.exercise]}, orders, others)
        found = [each for own in needed.values() for each in own if each.meaning.kind != "stub"]
        own = [each for each in found if {reading.exercise, ANY} & (each.meaning.binds | each.meaning.patches)]
        if not any(reading.exercise in each.meaning.binds or each.meaning.kind != "import" for each in own):
            return []
        definitions = [each for each in found if reading.exercise in each.meaning.defines]
        return list(dict.fromkeys([*definitions[::-1], *found]))

    def definitions(self, topic: str) -> dict[str, Excerpt]:
        """Where each exercise is defined in the topic's own file, even if only as a stub."""
        found: dict[str, Excerpt] = {}
        for name in self.exercises[topic]:
            own = [each for each in self.readings(topic, name)[0].slice.statements if name in each.meaning.defines]
            found |= {name: own[-1].excerpt} if own else {}
        return found

    def may_use(self, reading: Reading, name: str) -> bool:
        """Whether the exercise depends on a statement that binds this name, in any module."""
        needed = self._needed({reading.topic: [reading.exercise]}, self._orders | {reading.topic: reading.order})
        return any(name in each.meaning.binds for own in needed.values() for each in own)

    def excerpts(self, reading: Reading) -> list[Excerpt]:
        return [each.excerpt for each in self.answer(reading) if each.meaning.kind != "import"][:_MOST_EXCERPTS]

    def remarks(self, reading: Reading, *, is_passed: bool) -> Iterator[str]:
        """Which cells were graded where there was a choice, and what could not be read of a failed answer."""
        used = reading.slice.statements
        texts = {each.text for each in used}
        rivals = [
            each
            for each in self._statements[reading.topic]
            if each.cell and each.text not in texts and each.meaning.kind != "stub" and not each.is_aside
        ]
        choices = []
        for name in sorted(reading.slice.names - {ANY}, key=lambda name: (name != reading.exercise, name)):
            if passed_over := _labels(rivals, name):
                taken = _labels(used, name)
                choices.append(
                    f"`{name}` from {taken}, not {passed_over}" if taken else f"no `{name}` from {passed_over}"
                )
        if choices or not reading.is_whole:
            taking = f", which takes {'; '.join(choices[:_MOST_NAMED])}" if choices else ""
            yield f"Your notebook was read {reading.manner}{taking}."
        # The fault of a function that is defined nowhere else is the verdict itself.
        if not is_passed and any(reading.exercise in each.meaning.binds and not each.fault for each in used):
            for each in self._statements[reading.topic]:
                is_relevant = not reading.slice.names.isdisjoint(each.meaning.binds | each.meaning.patches)
                if each.fault and is_relevant and not each.is_aside:
                    yield f"{each.place}, line {each.line} was left out. {each.fault.message}"

    @cached_property
    def _imports(self) -> dict[str, list[str]]:
        found = {}
        for module, own in self._statements.items():
            package = package_of(module, own[0].place if own else "")
            found[module] = [name for name in imports_in(own, package, self._submission) if name in self._submission]
        return found

    @cached_property
    def _contested(self) -> dict[str, set[str]]:
        """By topic, the names that mean different things at different points of its notebook."""
        found = {}
        for topic in self.exercises:
            meanings = {each.text: each.meaning for each in self._statements[topic] if each.meaning.kind != "stub"}
            counts = Counter(name for each in meanings.values() for name in each.binds)
            changed = (name for each in meanings.values() if each.kind == "code" for name in each.binds | each.patches)
            assigned = (name for each in meanings.values() for name in each.sets)
            rebound = (name for name, count in counts.items() if count > 1 or name in BUILTINS)
            found[topic] = {*rebound, *changed, *assigned}
        return found

    def _is_ambiguous(self, whole: Reading) -> bool:
        return not whole.slice.names.isdisjoint(self._contested[whole.topic])

    def _distinct(self, whole: Reading) -> list[Reading]:
        topic, exercise, usual = whole.topic, whole.exercise, behaviour_of(whole.slice)
        found: dict[object, Reading] = {}
        for manner, order in other_orders(self._statements[topic], topic, exercise, self.exercises[topic]):
            reading = Reading(topic, exercise, manner, order, order.needed_by([exercise]))
            behaviour = behaviour_of(reading.slice)
            found.setdefault(behaviour, whole if behaviour == usual else reading)
        found.setdefault(usual, whole)
        return list(found.values())

    def _needed(
        self, roots: Exercises, orders: dict[str, Order], without: Collection[str] = ()
    ) -> dict[str, list[Statement]]:
        """By module. Of one that is imported, any name may be wanted that the importing code spells anywhere."""
        modules = self.with_imports(roots)
        imported = {name for module in modules for name in self._imports[module]}
        words: set[str] = set()
        while True:
            found = {}
            for module in modules:
                wanted = [*roots.get(module, ()), *(words if module in imported else ())]
                found[module] = orders[module].needed_by(wanted, without=without).statements
            texts = (each.text for own in found.values() for each in own) if imported else ()
            spelt = {word for text in texts for word in _WORD.findall(text)}
            if spelt <= words:
                return found
            words |= spelt

    def _steps(self, module: str, order: Order, needed: list[Statement]) -> Iterator[Step]:
        wanted, main = set(needed), set(order.main)
        answered = {name for each in needed if each.meaning.kind != "stub" for name in each.meaning.binds}
        for each in [*(each for each in needed if each not in main), *order.main]:
            kind, binds = each.meaning.kind, sorted(each.meaning.binds - {ANY})
            if (kind == "stub" and binds[0] in answered and each not in wanted) or _is_future_import(each):
                continue
            if kind in ("stub", "function"):
                yield Step(each.place, each.line, each.text, binds, "stub" if kind == "stub" else "definition")
            elif each.meaning.binds or not each.checks:
                keeps = [name for name in binds if name in self._functions(module)]
                yield Step(
                    each.place, each.line, each.text, binds, "needed" if each in wanted else "demo", keeps, each.fault
                )

    def _functions(self, module: str) -> set[str]:
        """The exercises, and the helpers that other functions call."""
        if module not in self._called:
            own = [each for each in self._statements[module] if each.meaning.defines]
            called = {
                name for each in own for name in each.meaning.later - each.meaning.defines if f"{name}(" in each.text
            }
            defined = {name for each in own for name in each.meaning.defines}
            self._called[module] = called & defined | set(self.exercises.get(module, ()))
        return self._called[module]


def _is_future_import(statement: Statement) -> bool:
    return (0, "__future__") in statement.meaning.imports


def _labels(statements: list[Statement], name: str) -> str:
    found = dict.fromkeys(each.label for each in statements if name in each.meaning.binds)
    return " and ".join(list(found)[-_MOST_NAMED:])
