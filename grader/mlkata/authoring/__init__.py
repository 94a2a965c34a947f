"""Everything that a bank's checks, mistakes, drills and plots import."""

from mlkata.authoring.checks import invariant, mistake, pin, public
from mlkata.authoring.dice import Dice, problems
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
    "Dice",
    "as_array",
    "as_dict",
    "as_integer",
    "as_integers",
    "as_list",
    "as_number",
    "by_hand",
    "expect",
    "expect_close",
    "invariant",
    "mistake",
    "picture",
    "pin",
    "problems",
    "public",
    "show",
]
