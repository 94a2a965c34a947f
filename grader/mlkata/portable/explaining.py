"""Explaining a wrong answer that matches no known mistake, by guesses that are confirmed on its cases."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from .attempt import Arguments
from .diagnosis import Diagnosis, broke_down
from .evidence import Evidence, Guess, Sample, general
from .faults import FINAL
from .guesses import exact_guesses, loose_guesses, swapped_parts
from .replay import CheckRun, core_first
from .result import ExerciseResult
from .scoring import Task

_WHOLE = "an answer that is"
_NO_RETURN = "a missing `return`: your function gives back None."
_BREAKDOWN = (
    "arithmetic that breaks down on some inputs, and is right on the rest. "
    "Look for a division by 0, a logarithm of 0, or something that overflows."
)


def lacks_explanation(result: ExerciseResult) -> bool:
    failures = [check.failure for check in result.checks if check.failure]
    is_finished = all(failure.cause not in FINAL for failure in failures)
    return not result.mistake and is_finished and any(failure.calls for failure in failures)


def explain(
    task: Task,
    runs: list[CheckRun],
    right: Callable[[Arguments], Any],
    more_guesses: Callable[[Evidence], Iterable[Guess]] = lambda evidence: (),
    experiment: Callable[[Evidence], Diagnosis | None] = lambda evidence: None,
) -> Diagnosis | None:
    """The most exact explanation that holds. The last two arguments are for those that need further calls."""
    runs = core_first(runs)
    with np.errstate(all="ignore"):
        if found := _missing_return(runs) or _breakdown(runs):
            return found
        evidence = Evidence.of(runs, right)
        exact, loose = _guesses(evidence, task) if evidence else ((), ())
        return (
            evidence.first_confirmed(chain(exact, more_guesses(evidence) if evidence else ()))
            or experiment(evidence)
            or _missed_edge(runs)
            or evidence.first_confirmed(loose)
        )


def _guesses(evidence: Evidence, task: Task) -> tuple[Iterable[Guess], Iterable[Guess]]:
    """Those that say what the answer is, and those that say only where it is wrong."""
    exact = chain(swapped_parts(task.parts), exact_guesses(evidence, task.parameters, _WHOLE))
    name, part = _only_wrong_part(evidence, task)
    if not part:
        return exact, loose_guesses(_WHOLE)
    subject = f"an answer whose other parts are right, but whose `{name}` is"
    only = Guess("wrong", f"{subject} wrong.", lambda sample: True, False)
    return (
        chain(exact, _of_part(exact_guesses(part, task.parameters, subject), name, task)),
        _of_part([*loose_guesses(subject), only], name, task),
    )


def _missed_edge(runs: list[CheckRun]) -> Diagnosis | None:
    run = next(run for run in runs if run.failed)
    words = f"an answer that is right on ordinary inputs, but misses this: {run.check.description}"
    return general(f"edge_{run.check.name}", words, run.failed) if run.check.tier == "edge" else None


def _missing_return(runs: list[CheckRun]) -> Diagnosis | None:
    replies = {case: failed.calls[-1][1] for run in runs for case, failed in run.failed.items() if failed.calls}
    empty = [case for case, reply in replies.items() if reply.value is None and not reply.fault]
    is_main_fault = len(empty) == sum(not reply.fault for reply in replies.values()) and 2 * len(empty) > len(replies)
    return general("no_return", _NO_RETURN, empty) if is_main_fault else None


def _breakdown(runs: list[CheckRun]) -> Diagnosis | None:
    failed = {case: tried for run in runs for case, tried in run.failed.items()}
    is_mostly_right = 2 * len(failed) < sum(len(run.tried) for run in runs)
    return (
        general("breakdown", _BREAKDOWN, failed) if is_mostly_right and all(map(broke_down, failed.values())) else None
    )


def _only_wrong_part(evidence: Evidence, task: Task) -> tuple[str, Evidence | None]:
    """The named part that is wrong most often, as if it were the whole answer."""
    whole = [sample for sample in evidence.samples if _has_parts(sample, len(task.parts))]
    parts = [[sample.part(index) for sample in whole] for index in range(len(task.parts))]
    counts = [sum(sample.is_wrong for sample in part) for part in parts]
    if not any(counts):
        return "", None
    index = counts.index(max(counts))
    return task.parts[index], Evidence(parts[index], evidence.failures)


def _has_parts(sample: Sample, count: int) -> bool:
    answers = sample.given, sample.right
    return all(len(each) == count if isinstance(each, list | tuple) else np.shape(each) == (count,) for each in answers)


def _of_part(guesses: Iterable[Guess], name: str, task: Task) -> Iterator[Guess]:
    """The same guesses about one part, with every other part right."""
    index, count = task.parts.index(name), len(task.parts)

    def widened(guess: Guess) -> Guess:
        def fits(sample: Sample) -> bool | None:
            if not _has_parts(sample, count) or any(sample.part(i).is_wrong for i in range(count) if i != index):
                return False
            return guess.fits(sample.part(index))

        return guess._replace(id=f"{name}_{guess.id}", fits=fits)

    return map(widened, guesses)
