"""The report as HTML."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from mlkata.course.marks.mark import Mark
from mlkata.course.output.pages import page
from mlkata.course.output.report import findings, similarity
from mlkata.course.output.report.gathering import Class
from mlkata.course.output.report.links import Links
from mlkata.portable.result import Excerpt

# Every finding is listed, but only this many of a kind come with code, so that a large class's page stays small.
WITH_CODE = 20
MOST_PAIRS = 500


class Comparison(NamedTuple):
    marks: list[Mark]
    share: float
    # For each exercise in which they share code, the two students' passages.
    sides: dict[str, list[list[similarity.Passage]]]


def report_page(results: Class, folder: Path) -> str:
    """A page to be saved in `folder`."""
    assignment, marks = results.assignment, results.marks
    scores = [mark.score for mark in marks if mark.score is not None]
    authors = _authors(marks)
    pairs = list(islice(_comparisons(results, authors), MOST_PAIRS + 1))
    groups = findings.clusters(results)
    return page(
        "report.html",
        assignment=assignment,
        marks=marks,
        by_id={mark.student.id: mark for mark in marks},
        links=Links(results, folder),
        checked=sum(mark.result is not None for mark in marks),
        scores=scores,
        median=median(scores or [0]),
        mean=fmean(scores or [0]),
        bands=findings.distribution(scores, assignment.max_score),
        outcomes=list(findings.outcomes(results)),
        writers=results.writers,
        answers=results.answers,
        held_code=results.held_code,
        mistakes=findings.named_mistakes(results),
        clusters=[group for group in groups if len(group.members) > 1],
        lone_answers=sum(len(group.members) == 1 for group in groups),
        waiting=findings.waiting(results),
        late=findings.lateness_text,
        latecomers=list(filter(findings.lateness_text, marks)),
        concerns=findings.concerns(results),
        pairs=pairs[:MOST_PAIRS],
        more_pairs=len(pairs) > MOST_PAIRS,
        most_sharers=similarity.most_sharers(len(authors)),
        with_code=WITH_CODE,
    )


def _authors(marks: list[Mark]) -> dict[str, Mark]:
    """By id. One member stands for a group's work, which would otherwise pass for common code."""
    found: dict[object, Mark] = {}
    for mark in marks:
        if mark.result:
            found.setdefault((mark.group, *map(tuple, _code(mark).values())) if mark.group else mark.student.id, mark)
    return {mark.student.id: mark for mark in found.values()}


def _code(mark: Mark) -> similarity.Code:
    return {each.id: each.code for each in mark.result.exercises if each.code} if mark.result else {}


def _comparisons(results: Class, authors: dict[str, Mark]) -> Iterator[Comparison]:
    bank, exercises = results.assignment.bank, results.assignment.exercises
    starter = [bank.topic(topic).stub.functions[name] for topic, names in exercises.items() for name in names]
    pairs = similarity.similar_pairs({id: _code(mark) for id, mark in authors.items()}, starter)
    with_marks = ((pair, [authors[id] for id in pair.students]) for pair in pairs)
    apart = ((pair, both) for pair, both in with_marks if not both[0].group or both[0].group != both[1].group)
    for place, (pair, both) in enumerate(apart):
        yield Comparison(both, pair.share, _sides(pair, list(map(_code, both))) if place < WITH_CODE else {})


def _sides(pair: similarity.Pair, codes: list[similarity.Code]) -> dict[str, list[list[similarity.Passage]]]:
    sides = {}
    # A helper that several exercises use is shown once.
    shown: list[set[Excerpt]] = [set(), set()]
    for exercise in {**codes[0], **codes[1]}:
        new = [[one for one in code.get(exercise, []) if one not in old] for code, old in zip(codes, shown)]
        shown = [old.union(excerpts) for old, excerpts in zip(shown, new)]
        if any(both := [similarity.passages(excerpts, pair) for excerpts in new]):
            sides[exercise] = both
    return sides
