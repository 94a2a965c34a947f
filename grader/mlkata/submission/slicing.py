"""The statements that some names depend on, when a module's statements run in a given order."""

import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from mlkata.submission.meaning import ANY
from mlkata.submission.statements import Statement

BUILTINS = frozenset(vars(builtins))
_SURE = ("function", "constant")


class Slice(NamedTuple):
    # In the order in which they run.
    statements: list[Statement]
    names: frozenset[str]


class Order:
    """`main` runs as it stands. A statement of `spare` runs before it, and only to bind a name that it never does."""

    def __init__(self, main: Sequence[Statement], spare: Sequence[Statement], exercises: Collection[str]) -> None:
        self.main = main
        self._exercises = exercises
        self._rank = {statement: rank for rank, statement in enumerate([*spare, *main])}
        self._binders = _by_name(main, "binds", skip="stub")
        for name, found in _by_name(spare, "binds", skip="stub").items():
            if name != ANY and (name not in BUILTINS or name in exercises):
                self._binders.setdefault(name, found)
        self._stubs = _by_name([each for each in main if each.meaning.kind == "stub"], "binds")
        self._patchers = _by_name(main, "patches")
        self._readers = _by_name(main, "now")
        self._users = _by_name(main, "later")
        self._setters = _by_name(main, "sets")

    def needed_by(self, roots: Iterable[str], *, without: Collection[str] = ()) -> Slice:
        """All that may bind or change what the roots use, directly or not, stopping at the names in `without`."""
        found: set[Statement] = set()
        # A name that is read while loading may be wanted in any of its versions. Otherwise only the last counts.
        pending = [(name, False) for name in [*roots, ANY]]
        asked: set[tuple[str, bool]] = set()
        followed: set[tuple[Statement, bool]] = set()
        traced: set[str] = set()
        while pending:
            name, is_early = wanted = pending.pop()
            if wanted in asked or name in without:
                continue
            asked.add(wanted)
            binders = self._live(name, is_early)
            for statement in [*binders, *self._changers(name, binders, traced)]:
                if (statement, is_early) not in followed and statement.meaning.defines.isdisjoint(without):
                    followed.add((statement, is_early))
                    found.add(statement)
                    pending += [(used, True) for used in statement.meaning.now]
                    pending += [(used, is_early) for used in statement.meaning.later]
        return Slice(sorted(found, key=self._rank.__getitem__), frozenset(name for name, _ in asked))

    def _live(self, name: str, is_early: bool) -> list[Statement]:
        binders = self._binders.get(name) or self._stubs.get(name, [])[-1:]
        sure = [] if is_early else [rank for rank, each in enumerate(binders) if each.meaning.kind in _SURE]
        return binders[max(sure, default=0) :]

    def _changers(self, name: str, binders: list[Statement], traced: set[str]) -> list[Statement]:
        """The statements that may change a value in place, themselves or through a helper that they call."""
        is_library = all(each.meaning.kind == "import" for each in binders)
        found = [each for each in self._patchers.get(name, []) if not (is_library and each.meaning.defines)]
        is_data = any(each.meaning.kind == "code" for each in binders) and name not in self._exercises
        pending = [name] * is_data + [helper for each in self._setters.get(name, []) for helper in each.meaning.binds]
        while pending:
            holder = pending.pop()
            # The checks call an exercise anyway, so no earlier call of it can be needed.
            if holder not in traced and holder not in self._exercises:
                traced.add(holder)
                found += self._readers.get(holder, [])
                pending += [helper for each in self._users.get(holder, []) for helper in each.meaning.defines]
        return found


def _by_name(statements: Iterable[Statement], field: str, skip: str = "") -> dict[str, list[Statement]]:
    found = defaultdict(list)
    for statement in statements:
        for name in getattr(statement.meaning, field) if statement.meaning.kind != skip else ():
            found[name].append(statement)
    return dict(found)
