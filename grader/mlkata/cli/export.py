"""mlkata export"""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mlkata.cli.lms import say, say_list
from mlkata.course.course import Course
from mlkata.course.output.export import Export, explained, is_settled
from mlkata.course.output.scores import Zeroed
from mlkata.course.output.term import term_table
from mlkata.errors import UserError


def export(
    name: str | None = None,
    /,
    *,
    output: Path | None = None,
    into: Path | None = None,
    column: str | None = None,
    id_column: str | None = None,
    feedback: Path | None = None,
    zero: Annotated[tuple[Zeroed, ...], Parameter(negative=(), show_default=False)] = (),
) -> int:
    """Write scores, an LMS gradebook or a feedback bundle. Exits with 1 if any score had to be left out.

    Parameters
    ----------
    name
        The assignment. Without one, a table of the whole term, with your own nbgrader assignments.
    output
        Where to write the scores. By default they are printed, or with --into written beside that file.
    into
        A gradebook or grading worksheet downloaded from the LMS. A copy of it is filled in.
    column
        The gradebook's column for this assignment, if its title is not the assignment's name.
    id_column
        The gradebook's column of student ids, if it has an unusual title.
    feedback
        A zip to make of the feedback pages.
    zero
        Count missing work, or written answers that nobody has marked, as 0 instead of leaving the score blank.
    """
    if (column or id_column) and not into:
        raise UserError("--column and --id-column describe a gradebook. Name it with --into.")
    if name is None and (into or feedback):
        raise UserError("--into and --feedback are for one assignment. Name it.")
    course = Course.find()
    with course.at_rest():
        if name is None:
            return _export_term(course, output, zero)
        exported, is_complete = Export(course, name, zero), True
        if into:
            is_complete = _fill_gradebook(exported, into, output, column, id_column)
        else:
            _write(exported.csv(), output, f"{len(exported.scores)} scores")
        if feedback:
            say(f"Wrote the feedback of {exported.bundle(feedback)} students to {feedback}.")
            if exported.assignment.disclosure in ("later", "never"):
                say("It shows no hidden input, because the deadline has not passed or the policy says so.")
    for heading, students in explained(exported.blanks):
        say_list(heading, students)
    return 0 if is_complete and is_settled(exported.blanks) else 1


def _export_term(course: Course, output: Path | None, zero: tuple[Zeroed, ...]) -> int:
    term = term_table(course, zero)
    _write(term.csv, output, f"the term's scores of {term.students} students")
    for name, blanks in term.blanks.items():
        for heading, students in explained(blanks):
            say_list(f"{name}: {heading}", students)
    return 0 if all(map(is_settled, term.blanks.values())) else 1


def _write(table: str, output: Path | None, contents: str) -> None:
    if output:
        output.write_text(table, encoding="utf-8-sig")  # without the byte-order mark, Excel garbles names
        say(f"Wrote {contents} to {output}.")
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(table.encode())
        sys.stdout.flush()


def _fill_gradebook(
    exported: Export, into: Path, output: Path | None, column: str | None, id_column: str | None
) -> bool:
    filled, output = exported.fill(into, output, column, id_column)
    maximum = exported.assignment.max_score
    scaling = f", scaled from {maximum:g} to {filled.scaled_to:g} points" if filled.scaled_to else ""
    say(f"Wrote {filled.written} scores to the column '{filled.column}' of {output}{scaling}.")
    say_list("Excused in the LMS, and left so", filled.excused)
    say_list("In the gradebook but not in this course", filled.strangers)
    say_list("Not written, because no row is clearly theirs", filled.without_row)
    for note in filled.notes:
        say(note)
    return filled.is_complete
