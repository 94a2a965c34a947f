"""The honest ways to read a notebook, which differ when it binds a name twice."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mlkata.submission.slicing import Order, Slice
from mlkata.submission.statements import Statement

WHOLE = "from top to bottom"
_AS_RUN = "in the order that you ran it"
_MOST_ENDS = 6


class Reading(NamedTuple):
    """One way to run a topic's file, and what one exercise then depends on."""

    topic: str
    exercise: str
    # Completes "The notebook was read ...".
    manner: str
    order: Order
    slice: Slice

    @property
    def is_whole(self) -> bool:
        return self.manner == WHOLE

    @property
    def keeps_state(self) -> bool:
        """Whether it has anything in which a result could outlive a call, such as a decorator or a table."""
        return any(each.meaning.kind in ("definition", "code") or each.meaning.sets for each in self.slice.statements)


def whole_file(statements: Sequence[Statement], exercises: Collection[str]) -> Order:
    return _order([each for each in statements if not each.is_aside], statements, exercises)


def other_orders(
    statements: Sequence[Statement], topic: str, exercise: str, exercises: Collection[str]
) -> Iterator[tuple[str, Order]]:
    """Those that are likeliest to be what the student saw come first."""
    ran = sorted((each for each in statements if each.ran is not None), key=lambda each: each.ran or 0)
    down = [each for each in statements if not each.is_aside]

    def self_checks(main: list[Statement]) -> list[int]:
        found = [
            rank
            for rank, each in enumerate(main)
            if any(name in (exercise, topic) or name not in exercises for name in each.checks)
        ]
        # Checks of other things must not crowd out those that name this exercise.
        own = [rank for rank in found if exercise in main[rank].checks]
        return sorted({*_latest_and_first(found), *_latest_and_first(own)}, reverse=True)

    for end in self_checks(ran):
        yield f"{_AS_RUN}, as far as the self-check in {ran[end].label}", _order(ran[:end], statements, exercises)
    if ran:
        yield _AS_RUN, _order(ran, statements, exercises)
    for end in self_checks(down):
        yield f"{WHOLE}, as far as the self-check in {down[end].label}", _order(down[:end], statements, exercises)
    # A self-check stands right below its answer, so that is where one was if it has been deleted or moved.
    answers = [each for each in down if exercise in each.meaning.defines and each.meaning.kind != "stub"]
    ends = {each.cell: rank for rank, each in enumerate(down)}
    # An answer that was replaced before its self-check is out, unless a repeated count shows that some are stale.
    has_restarted = len({each.ran for each in ran}) < len({each.cell for each in ran})
    if self_checks(down) and not has_restarted:
        answers = answers[-1:]
    for end in _latest_and_first([ends[each.cell] for each in answers if each.cell]):
        yield f"{WHOLE}, as far as {down[end].label}", _order(down[: end + 1], statements, exercises)


def behaviour_of(part: Slice) -> object:
    """Equal for two slices that surely run alike. Order matters only where a name is bound twice or changed."""
    distinct = {statement.text: statement.meaning for statement in part.statements}
    bound = [name for meaning in distinct.values() for name in meaning.binds]
    is_unordered = len(bound) == len(set(bound)) and all(meaning.binds for meaning in distinct.values())
    return frozenset(distinct) if is_unordered else tuple(statement.text for statement in part.statements)


def _latest_and_first(ends: list[int]) -> list[int]:
    return list(dict.fromkeys([*ends[::-1][: _MOST_ENDS - 1], *ends[:1]]))


def _order(main: list[Statement], everything: Sequence[Statement], exercises: Collection[str]) -> Order:
    chosen = set(main)
    spare = sorted((each for each in everything if each not in chosen), key=lambda each: not each.is_aside)
    return Order(main, spare, exercises)
