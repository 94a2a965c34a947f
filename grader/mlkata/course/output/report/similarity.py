"""Pairs of submissions that share code which hardly anyone else has.

Code is compared as runs of tokens, with comments, strings, layout and the student's own names taken out. Starter
code, short answers and whatever many students wrote count for nothing.
"""

import builtins
import keyword
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlkata.portable.result import Excerpt
from mlkata.render.code import COMMENT, STRING

# Tokens in a run. Shorter runs match by chance, and one small edit hides a longer one.
RUN = 12
# A function with no more runs of its own than this can be written in only a few ways.
SHORT_ANSWER = 30
# A pair shares at least this many uncommon runs, and this part of all that one of the two has.
LEAST_RUNS = 60
LEAST_SHARE = 0.5

_TOKEN = re.compile(rf"{STRING}|{COMMENT}|(\.?\w+|\S)")
_SIGNATURE = re.compile(r"\A\s*def[^(]*\(.*?\)[^\n():]*:", re.DOTALL)
_MEANINGFUL = {*keyword.kwlist, *dir(builtins)}
_WEIGHTS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, RUN + 1, dtype=np.uint64)

# One student's code, by exercise.
Code = Mapping[str, list[Excerpt]]


@dataclass(frozen=True)
class Passage:
    """One student's answer, with the numbers of the lines that the other has too."""

    excerpt: Excerpt
    shared_lines: set[int]


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    # Of the uncommon code of whichever student has less.
    share: float
    runs: np.ndarray


def most_sharers(class_size: int) -> int:
    """Code that more students than this have is common."""
    return min(max(3, class_size // 10), 20)


def similar_pairs(code: Mapping[str, Code], starter: Iterable[str]) -> Iterator[Pair]:
    """The pairs, those who share most first."""
    students = sorted(code)
    given = frozenset(run for source in starter for run in _runs(source).tolist())
    own = [_own_runs(code[student], given) for student in students]
    if len(own) < 2:
        return
    runs, owners = _uncommon(own, most_sharers(len(students)))
    totals = np.bincount(owners, minlength=len(students))
    # Sorting has put each run's owners side by side.
    neighbours = [
        (owners[:-gap] * len(students) + owners[gap:])[runs[:-gap] == runs[gap:]]
        for gap in range(1, most_sharers(len(students)))
    ]
    codes, counts = np.unique(np.concatenate(neighbours), return_counts=True)
    first, second = np.divmod(codes, len(students))
    shares = counts / np.minimum(totals[first], totals[second])
    found = np.flatnonzero((counts >= LEAST_RUNS) & (shares >= LEAST_SHARE))
    for index in found[np.argsort(-counts[found], kind="stable")]:
        a, b = first[index], second[index]
        both = np.intersect1d(own[a], own[b], assume_unique=True)
        is_uncommon = runs[np.searchsorted(runs, both).clip(max=len(runs) - 1)] == both
        yield Pair((students[a], students[b]), float(shares[index]), both[is_uncommon])


def passages(excerpts: list[Excerpt], pair: Pair) -> list[Passage]:
    """The excerpts that hold code which the pair shares."""
    found = []
    for excerpt in excerpts:
        body = _without_signature(excerpt.text)
        starts = [token.start() for token in _TOKEN.finditer(body) if token[1]]
        shared = np.flatnonzero(np.isin(_runs(excerpt.text), pair.runs))
        covered = np.unique(shared[:, None] + np.arange(RUN))
        if lines := {excerpt.first_line + body.count("\n", 0, starts[token]) for token in covered}:
            found.append(Passage(excerpt, lines))
    return found


def _own_runs(code: Code, given: frozenset[int]) -> np.ndarray:
    found = [np.empty(0, np.uint64)]
    for excerpts in code.values():
        runs = [_new_runs(excerpt.text, given) for excerpt in excerpts]
        found += runs if sum(map(len, runs)) > SHORT_ANSWER else []
    return np.unique(np.concatenate(found))


def _uncommon(own: list[np.ndarray], limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Every run that at most `limit` students have, sorted, once for each of them; and who they are."""
    runs = np.concatenate(own)
    owners = np.repeat(np.arange(len(own)), [len(one) for one in own])
    order = np.argsort(runs, kind="stable")
    counts = np.unique(runs, return_counts=True)[1]
    kept = order[np.repeat(counts <= limit, counts)]
    return runs[kept], owners[kept]


@lru_cache(maxsize=4096)
def _new_runs(source: str, given: frozenset[int]) -> np.ndarray:
    return np.array([run for run in _runs(source).tolist() if run not in given], np.uint64)


def _runs(source: str) -> np.ndarray:
    """A hash of the run that starts at each token. It is the same in every process, which `hash` is not."""
    tokens = np.array([_kind(token) for token in _TOKEN.findall(_without_signature(source)) if token], np.uint64)
    return np.convolve(tokens, _WEIGHTS, "valid") if len(tokens) >= RUN else tokens[:0]


def _without_signature(source: str) -> str:
    return _SIGNATURE.sub(lambda signature: "\n" * signature[0].count("\n"), source)


@lru_cache(maxsize=4096)
def _kind(token: str) -> int:
    return zlib.crc32(b"name" if token.isidentifier() and token not in _MEANINGFUL else token.encode(errors="replace"))
