"""The report as HTML."""

from itertools import islice
from statistics import fmean, median
from typing import NamedTuple

from mlkata.course.output.pages import page
from mlkata.course.output.report import findings, similarity
from mlkata.course.output.report.entries import ClassResults, Entry
from mlkata.portable.result import Excerpt

# Every finding is listed, but only this many of a kind come with code, so that a large class's page stays small.
WITH_CODE = 20
MOST_PAIRS = 500


class Comparison(NamedTuple):
    entries: list[Entry]
    share: float
    # For each exercise in which they share code, the two students' passages.
    sides: dict[str, list[list[similarity.Passage]]]


def report_page(results: ClassResults) -> str:
    graded = results.graded
    scores = [entry.score for entry in graded]
    by_id = {entry.student: entry for entry in graded}
    pairs = similarity.similar_pairs({e.student: e.code for e in graded}, [item.starter for item in results.items])
    shown = list(islice(pairs, MOST_PAIRS + 1))
    groups = findings.clusters(results)
    return page(
        "report.html",
        assignment=results.assignment,
        max_score=results.max_score,
        graded=graded,
        held=[entry for entry in results.entries if entry.state == "held"],
        missing=[entry for entry in results.entries if entry.state == "missing"],
        median=median(scores or [0]),
        mean=fmean(scores or [0]),
        full_marks=sum(score >= results.max_score for score in scores),
        unmarked=sum(entry.unmarked_answers for entry in graded),
        bands=findings.distribution(results),
        outcomes=list(findings.outcomes(results)),
        mistakes=findings.named_mistakes(results),
        clusters=[group for group in groups if len(group.members) > 1],
        lone_answers=sum(len(group.members) == 1 for group in groups),
        concerns=findings.concerns(results),
        pairs=[_compared(pair, by_id, with_code=place < WITH_CODE) for place, pair in enumerate(shown[:MOST_PAIRS])],
        more_pairs=len(shown) > MOST_PAIRS,
        most_sharers=similarity.most_sharers(len(graded)),
        with_code=WITH_CODE,
    )


def _compared(pair: similarity.Pair, by_id: dict[str, Entry], *, with_code: bool) -> Comparison:
    entries = [by_id[student] for student in pair.students]
    sides = {}
    # A helper that several exercises use is shown once.
    shown: list[set[Excerpt]] = [set(), set()]
    for exercise in entries[0].code | entries[1].code if with_code else []:
        new = [[one for one in entry.code.get(exercise, []) if one not in old] for entry, old in zip(entries, shown)]
        shown = [old.union(excerpts) for old, excerpts in zip(shown, new)]
        if any(both := [similarity.passages(excerpts, pair) for excerpts in new]):
            sides[exercise] = both
    return Comparison(entries, pair.share, sides)
