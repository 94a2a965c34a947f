"""Everything that a bank's checks, mistakes, drills and plots import."""

from mlkata.authoring.checks import invariant, mistake, pin, public
from mlkata.authoring.contract import Contract
from mlkata.authoring.dice import Dice, problems
from mlkata.authoring.kinds import (
    count,
    features,
    labels,
    length,
    numbers,
    positive,
    probabilities,
    signs,
    targets,
    weights,
)
from mlkata.authoring.practice import Calculation, by_hand, picture
from mlkata.portable.expect import (
    as_array,
    as_dict,
    as_integer,
    as_integers,
    as_list,
    as_number,
    expect,
    expect_close,
    show,
)

__all__ = [
    "Calculation",
    "Contract",
    "Dice",
    "as_array",
    "as_dict",
    "as_integer",
    "as_integers",
    "as_list",
    "as_number",
    "by_hand",
    "count",
    "expect",
    "expect_close",
    "features",
    "invariant",
    "labels",
    "length",
    "mistake",
    "numbers",
    "picture",
    "pin",
    "positive",
    "probabilities",
    "problems",
    "public",
    "show",
    "signs",
    "targets",
    "weights",
]
