"""The checks that a contract gives an exercise: ordinary cases if its author wrote none, and its edges."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from mlkata.authoring.checks import PUBLIC_CASES, Check
from mlkata.authoring.contract import Domain
from mlkata.authoring.dice import Dice, Inputs, Problems, Rejected
from mlkata.authoring.kinds import REAL
from mlkata.authoring.regimes import Arguments, Regime
from mlkata.portable.expect import expect_close
from mlkata.portable.values import plain

Function = Callable[..., Any]

_CORE_CASES = 16
_EDGE_CASES = 6
_LARGE_CASES = 2
# An edge that the contract or the answers rule out is given up quickly.
_EDGE_THROWS = 8
# About what working in float32 does to the inputs.
_JITTER = 1e-6
# A handout carries a public check as source.
_AGREES = """\
def {name}(student, reference, *inputs):
    *arguments, slack = inputs
    expect_close(student.{exercise}(*arguments), reference.{exercise}(*arguments), rtol={rtol!r}, atol=slack)
"""


@dataclass
class Deriver:
    exercise: str
    domain: Domain
    # Modules are asked for only when cases are drawn, since a frozen bank has no variants.
    solution: Callable[[], Any]
    reference: Callable[[], Any]
    variants: Callable[[], Sequence[Any]]
    # How many edge cases were "tried", and how many "dropped" because a correct answer could fail them.
    counts: Counter[str] = field(default_factory=Counter)

    def checks(self, own: Sequence[Check]) -> Iterator[Check]:
        """Those to add to the author's `own`."""
        pins = [check for check in own if check.kind == "pin" and check.tier == "core"]
        if pins:
            # Answers may honestly differ, so the author's own way of judging them is used for the edges too.
            base = next((pin for pin in pins if self._draws_arguments(pin)), None)
        else:
            base = self._agreeing("ordinary_inputs", "The answer is right on ordinary inputs.")
            if all(check.kind != "public" for check in own):
                yield replace(
                    self._agreeing("examples", "The examples come out right."), kind="public", cases=PUBLIC_CASES
                )
            yield base
        for regime in self.domain.regimes if base else []:
            assert base
            if not (pins and regime.sizes):  # an author's family has sizes of its own
                yield self._edge(base, regime)

    def _draws_arguments(self, check: Check) -> bool:
        inputs = list(inspect.signature(check.function).parameters)[2:]
        return isinstance(check.family, Problems) and inputs == list(self.domain.kinds)

    def _agreeing(self, suffix: str, sentence: str) -> Check:
        name = f"{self.exercise}_{suffix}"
        source = _AGREES.format(name=name, exercise=self.exercise, rtol=10.0**-self.domain.digits)
        exec(source, scope := {"expect_close": expect_close})
        function = scope[name]

        def build(dice: Dice) -> Inputs:
            arguments = self.domain.draw(dice)
            dice.require(self.domain.admits(arguments))
            inputs = (*arguments.values(), self._slack(arguments))
            dice.require(self._is_stable(function, arguments, inputs, is_about_equality=False))
            return inputs

        return Check(function, self.exercise, "pin", Problems(build), (), _CORE_CASES, name, sentence, source=source)

    def _edge(self, base: Check, regime: Regime) -> Check:
        def build(dice: Dice) -> Inputs:
            assert isinstance(base.family, Problems)
            if regime.sizes:
                ordinary = dice.until_accepted(lambda dice: self.domain.draw(dice, regime))
            else:
                ordinary = dict(zip(self.domain.kinds, dice.until_accepted(base.family)))
            arguments = ordinary | regime.change(dice, ordinary, self.domain.kinds)
            dice.require(self.domain.admits(arguments))
            self.counts["tried"] += 1
            try:
                slack = [self._slack(arguments, ordinary if regime.changes_units else None)] if base.source else []
                inputs = (*arguments.values(), *slack)
                others = [self.reference(), *self.variants()]
                dice.require(all(self._passes(base.function, self._function(each), inputs) for each in others))
                dice.require(self._is_stable(base.function, arguments, inputs, regime.is_about_equality))
            except Exception as error:  # the solution itself may raise here
                self.counts["dropped"] += 1
                raise Rejected from error
            return inputs

        is_large = any(low > 1 for low, _ in regime.sizes.values())
        return Check(
            base.function,
            self.exercise,
            "invariant",
            Problems(build, _EDGE_THROWS),
            (),
            _LARGE_CASES if is_large else _EDGE_CASES,
            f"{self.exercise}_{regime.name}",
            f"It also works with {regime.phrase}.",
            "edge",
            base.source,
            regime.phrase,
        )

    def _function(self, module: Any) -> Function:
        function = getattr(module, self.exercise)

        def answer(*arguments: Any) -> Any:
            with np.errstate(all="ignore"):
                return plain(function(*plain(arguments)))

        return answer

    def _slack(self, arguments: Arguments, ordinary: Arguments | None = None) -> Any:
        """The absolute tolerance, for answers near 0. It follows each part of the answer into other units."""
        solve, slack = self._function(self.solution()), 10.0 ** -(self.domain.digits + 1)
        answer = solve(*arguments.values())
        if not np.isfinite(_magnitude(answer)):
            raise Rejected
        if ordinary is None:
            return slack
        usual = solve(*ordinary.values())
        pairs = list(zip(answer, usual)) if isinstance(answer, tuple) else [(answer, usual)]
        if any(_magnitude(before) < 100 * slack for _, before in pairs):
            raise Rejected  # it says nothing of the units
        slacks = tuple(slack * (_magnitude(after) / _magnitude(before) or 1) for after, before in pairs)
        return slacks if isinstance(answer, tuple) else slacks[0]

    def _passes(self, check: Function, answer: Function, inputs: Inputs) -> bool:
        student = SimpleNamespace(**{self.exercise: answer})
        try:
            with np.errstate(all="ignore"):
                check(student, _Plainly(self.reference()), *plain(inputs))
        except AssertionError:
            return False
        return True

    def _is_stable(self, check: Function, arguments: Arguments, inputs: Inputs, is_about_equality: bool) -> bool:
        """Whether the solution still passes when rounding moves its inputs either way. At a tie it does not."""
        solve, rng = self._function(self.solution()), np.random.default_rng(0)
        for _ in range(2):
            nudges = [self._nudge(rng, name, value, is_about_equality) for name, value in arguments.items()]
            for sign in (1, -1):

                def nudged(*given: Any, nudges: list[Any] = nudges, sign: int = sign) -> Any:
                    fits = (np.shape(nudge) == np.shape(value) and np.any(nudge) for nudge, value in zip(nudges, given))
                    return solve(
                        *(value + sign * nudge if fit else value for value, nudge, fit in zip(given, nudges, fits))
                    )

                if not self._passes(check, nudged, inputs):
                    return False
        return True

    def _nudge(self, rng: np.random.Generator, name: str, value: Any, is_about_equality: bool) -> Any:
        family = self.domain.kinds[name].family
        if family not in (*REAL, "weights", "probabilities"):
            return 0
        noise = rng.uniform(-1, 1, np.shape(value))
        if is_about_equality:
            return _JITTER * noise * value * (np.ptp(value, axis=0) > 0) if np.ndim(value) else 0
        return _JITTER * noise * (np.abs(value).max(initial=0) if family in REAL else value)


class _Plainly:
    """A module whose functions take copies and give plain values, as they do in a real check."""

    def __init__(self, module: Any) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Function:
        return lambda *arguments: plain(getattr(self._module, name)(*plain(arguments)))


def _magnitude(value: Any) -> float:
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return float(np.max([0, *map(_magnitude, parts)]))
    return float(np.max(np.abs(value), initial=0)) if isinstance(value, float | int | np.ndarray) else 0.0
