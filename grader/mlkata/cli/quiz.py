"""mlkata quiz"""

import secrets
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from mlkata.bank import Bank
from mlkata.cli.check import Seed
from mlkata.cli.options import Banks
from mlkata.course.course import Course
from mlkata.course.settings import FILE
from mlkata.drill.quiz import key_html, papers, papers_html
from mlkata.errors import UserError
from mlkata.learn.files import shown, unused
from mlkata.render.terminal import console, say

Students = Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=10_000))]
Questions = Annotated[int, Parameter(validator=validators.Number(gte=1))]


def quiz(
    *topics: str,
    students: Students = None,
    questions: Questions = 4,
    seed: Seed = None,
    output: Path = Path("quizzes"),
    bank: Banks = None,
) -> None:
    """Write a paper quiz with different numbers for each student, and its key. Print them from a browser.

    Parameters
    ----------
    topics
        The topics to ask about.
    students
        How many numbered papers to make. In a course, the default is one for each student on the roster.
    questions
        Questions on each paper: two calculations to each concept question.
    seed
        Make an earlier quiz again, from the seed on its key. Keep it secret: it gives the answers.
    output
        The folder to write to. Earlier quizzes there are kept.
    bank
        A private bank's folder. In a course, the course's own banks are used too.
    """
    if not topics:
        raise UserError("Name at least one topic, as in `mlkata quiz ridge --students 30`.")
    roster, banks = _course()
    names = {f"Paper {number}": "" for number in range(1, students + 1)} if students else roster
    if not names:
        raise UserError("There is no course roster here. Say how many papers to make with --students.")
    topics = tuple(dict.fromkeys(topics))
    seed = secrets.randbelow(10**12) if seed is None else seed
    printed = papers(Bank.with_builtin([*(bank or []), *banks]), topics, list(names), questions, seed)
    title = f"Quiz: {', '.join(topics).replace('_', ' ')}"
    sheets = unused(output, "-".join(topics[:3]), ".html")
    key = unused(output, f"{sheets.stem}-key", ".html")
    sheets.write_text(papers_html(title, printed, names), encoding="utf-8")
    key.write_text(key_html(title, printed, names, seed), encoding="utf-8")
    say(console(), f"Wrote the papers ({len(printed)}) to {shown(sheets)} and the key to {shown(key)}.")


def _course() -> tuple[dict[str, str], list[Path]]:
    """The enclosing course's students' names by id, and its banks, if there is one."""
    if not any((folder / FILE).is_file() for folder in [Path.cwd(), *Path.cwd().parents]):
        return {}, []
    course = Course.find()
    names = {id: student.name for id, student in course.roster().items()}
    return names, [course.root / folder for folder in course.settings.banks]
