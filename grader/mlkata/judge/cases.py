"""Drawing a check's cases, from a family of problems or any Hypothesis strategy."""

import atexit
import functools
import hashlib
import shutil
import tempfile
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from mlkata.authoring.checks import Check
from mlkata.authoring.dice import Inputs, Problems, Rejected
from mlkata.portable.values import plain
from mlkata.wire import pack

if TYPE_CHECKING:
    from hypothesis import settings
    from hypothesis.strategies import SearchStrategy

_TINY_SHARE = 0.25


class _Enough(BaseException):
    """Ends a Hypothesis run without being taken for a failing example."""


def draw_cases(check: Check, seed: int) -> list[bytes]:
    """The check's packed inputs: its own examples, then drawn ones, smallest first."""
    own_seed = int.from_bytes(hashlib.sha256(f"{seed} {check.exercise} {check.name}".encode()).digest()[:8])
    if isinstance(check.family, Problems):
        drawn = _thrown(check.family, check.cases, np.random.default_rng(own_seed))
    else:
        drawn = _generated(check.family, check.cases, own_seed) if check.family is not None else []
    examples = [pack(plain(example)) for example in check.examples]
    return list(dict.fromkeys(examples + sorted(drawn, key=len)))


def _thrown(family: Problems, count: int, rng: np.random.Generator) -> list[bytes]:
    """Tiny problems, the simplest first, and then full-size ones."""
    found: dict[bytes, None] = {}
    with suppress(Rejected):  # some families have no tiny member
        for lean in np.linspace(0.9, 0, round(_TINY_SHARE * count)).tolist():
            found[pack(plain(family.thrown(rng, lean=lean)))] = None
    for _ in range(3 * count):
        if len(found) < count:
            with suppress(Rejected):
                found[pack(plain(family.thrown(rng)))] = None
    return list(found)


def _generated(strategy: "SearchStrategy[Inputs]", count: int, seed: int) -> list[bytes]:
    import hypothesis

    found: dict[bytes, None] = {}

    @hypothesis.seed(seed)
    @quiet_settings(max_examples=3 * count, phases=[hypothesis.Phase.generate])
    @hypothesis.given(strategy)
    def collect(inputs: Inputs) -> None:
        found[pack(plain(inputs))] = None
        if len(found) == count:
            raise _Enough

    with suppress(_Enough, hypothesis.errors.Unsatisfiable):
        collect()
    return list(found)


def quiet_settings(**options: Any) -> "settings":
    """No deadline, database, health check or output: none of them may decide a grade."""
    import hypothesis

    _keep_hypothesis_out_of_the_working_folder()
    return hypothesis.settings(
        deadline=None,
        database=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
        print_blob=False,
        **options,
    )


@functools.cache
def _keep_hypothesis_out_of_the_working_folder() -> None:
    from hypothesis.configuration import set_hypothesis_home_dir

    folder = tempfile.mkdtemp(prefix="mlkata-hypothesis-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    set_hypothesis_home_dir(folder)
