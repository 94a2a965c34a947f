"""Paper quizzes: the same questions for everyone, with different numbers and option orders, and a key."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from mlkata.bank import Bank
from mlkata.drill.answers import ACCEPTED, shown
from mlkata.drill.items import Choice, Item, Sum, concept_questions, generators, require_drill_topic
from mlkata.errors import UserError
from mlkata.render.html import prose_html

_MOST_REDRAWS = 30
_STYLE = """
body { font: 11.5pt/1.5 Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; margin: 0 } h2 { font-size: 1.1em; margin: 1em 0 .2em }
header { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: .6em 2em }
header { border-bottom: 1px solid; margin-bottom: .6em } .paper h1 { flex-basis: 100% }
table { width: 100%; table-layout: fixed; border-spacing: 0; overflow-wrap: anywhere } thead { break-inside: avoid }
li { break-inside: avoid; white-space: pre-line } ol ol { list-style: lower-alpha }
.paper { break-after: page; margin-bottom: 4em } .paper:last-child { break-after: auto }
.questions > li { margin-bottom: 1.2em }
.answer { margin-top: 4.5em; text-align: right } .key { break-inside: avoid } small { color: #444 }
@page { margin: 18mm } @media print { body, .paper { margin: 0; max-width: none } }
"""


class Paper(NamedTuple):
    student: str
    questions: list[Sum | Choice]


def papers(bank: Bank, topics: Sequence[str], students: Sequence[str], length: int, seed: int) -> list[Paper]:
    """A paper for each student. No two are alike unless the generators run out of numbers."""
    items = _chosen(bank, topics, length, np.random.default_rng(seed))
    concepts = {topic: concept_questions(bank, topic) for topic in topics}

    def drawn(item: Item, rng: np.random.Generator) -> Sum | Choice:
        if item.kind == "hand":
            return Sum.drawn(bank.topic(item.topic), generators(bank, item.topic)[item.name], rng)
        return Choice.drawn(concepts[item.topic][item.name], rng)

    found, seen = [], set()
    for student in students:
        # Seeded by the id, so that a late enrolment leaves the others' papers as they were.
        rng = np.random.default_rng([seed, *hashlib.sha256(student.encode()).digest()])
        for _ in range(_MOST_REDRAWS):
            questions = [drawn(item, rng) for item in items]
            if (answers := tuple(map(_answer, questions))) not in seen:
                break
        seen.add(answers)
        found.append(Paper(student, questions))
    return found


def _chosen(bank: Bank, topics: Sequence[str], length: int, rng: np.random.Generator) -> list[Item]:
    """Two calculations to each concept question, spread over the topics."""
    for topic in topics:
        require_drill_topic(bank, topic)
    sums = _spread([[Item("hand", topic, name) for name in generators(bank, topic)] for topic in topics], rng)
    concepts = _spread([[Item("concept", t, name) for name in concept_questions(bank, t)] for t in topics], rng)
    if length > len(sums) + len(concepts):
        raise UserError(f"These topics have {len(sums) + len(concepts)} questions. Ask for fewer, or add a topic.")
    count = min(len(sums), max(length - length // 3, length - len(concepts)))
    return sums[:count] + concepts[: length - count]


def _spread(groups: list[list[Item]], rng: np.random.Generator) -> list[Item]:
    return in_turn([[group[index] for index in rng.permutation(len(group))] for group in groups])


def in_turn(groups: Sequence[Sequence[Item]]) -> list[Item]:
    """One from each group, then another from each, and so on."""
    return [item for row in itertools.zip_longest(*groups) for item in row if item]


def papers_html(title: str, printed: Sequence[Paper], names: Mapping[str, str]) -> str:
    """`names` goes by id. A paper with none has a line to write it on."""
    sheets = []
    for paper in printed:
        name = escape(names.get(paper.student) or "_" * 32)
        advice = f"<p>Show your working. {ACCEPTED}</p>" * any(isinstance(each, Sum) for each in paper.questions)
        header = f"<header><h1>{escape(title)}</h1><span>Name: {name}</span><b>{escape(paper.student)}</b></header>"
        questions = f'<ol class="questions">{"".join(map(_question_html, paper.questions))}</ol>'
        # A browser prints a table's head again on every page, so a loose sheet still says whose it is.
        table = f"<table><thead><tr><td>{header}</td></tr></thead><tr><td>{advice}{questions}</td></tr></table>"
        sheets.append(f'<section class="paper">{table}</section>')
    return _page(title, sheets)


def key_html(title: str, printed: Sequence[Paper], names: Mapping[str, str], seed: int) -> str:
    keys = [
        f'<section class="key"><h2>{escape(paper.student)}&ensp;{escape(names.get(paper.student, ""))}</h2>'
        f"<ol>{''.join(map(_answer_html, paper.questions))}</ol></section>"
        for paper in printed
    ]
    return _page(f"{title}: key", [f"<header><h1>{escape(title)}: key</h1>--seed {seed}</header>", *keys])


def _answer(question: Sum | Choice) -> str:
    return shown(question.answer) if isinstance(question, Sum) else question.right_letter


def _question_html(question: Sum | Choice) -> str:
    if isinstance(question, Sum):
        return f'<li>{prose_html(question.calculation.question)}<div class="answer">Answer: {"_" * 16}</div></li>'
    options = "".join(f"<li>{prose_html(option)}</li>" for option in question.options.values())
    return f"<li>{prose_html(question.question.prompt)}<ol>{options}</ol></li>"


def _answer_html(question: Sum | Choice) -> str:
    working = "; ".join(question.calculation.steps) if isinstance(question, Sum) else question.question.answer
    return f"<li><b>{_answer(question)}</b>&ensp;<small>{prose_html(working)}</small></li>"


def _page(title: str, parts: list[str]) -> str:
    head = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
    )
    return "\n".join([f"{head}<body>", *parts, "</body></html>\n"])
