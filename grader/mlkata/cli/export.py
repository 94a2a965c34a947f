"""mlkata export"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mlkata.cli.lms import say, say_list
from mlkata.course.assignment.assignment import Assignment
from mlkata.course.course import Course
from mlkata.course.lms.filling import fill
from mlkata.course.lms.table import read_table
from mlkata.course.marks.mark import Mark
from mlkata.course.marks.reading import each_mark
from mlkata.course.output.scores import Zeroed, bundle_feedback, final_score, scores_csv
from mlkata.errors import UserError


def export(
    name: str,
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
        The assignment.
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
    course = Course.find()
    with course.locked():
        assignment = course.assignment(name)
        marks = list(each_mark(assignment))
        scores = {mark.student.id: score for mark in marks if (score := final_score(mark, zero)) is not None}
        is_complete = True
        if into:
            is_complete = _fill_gradebook(assignment, scores, into, output, column, id_column)
        elif output:
            # Without the byte-order mark, Excel garbles names.
            output.write_text(scores_csv(assignment, marks, zero), encoding="utf-8-sig")
            say(f"Wrote {len(scores)} scores to {output}.")
        else:
            sys.stdout.flush()
            sys.stdout.buffer.write(scores_csv(assignment, marks, zero).encode())
            sys.stdout.flush()
        if feedback:
            from mlkata.course.marks.sync import refresh

            refresh(course, name)
            say(f"Wrote the feedback of {bundle_feedback(assignment, scores, feedback)} students to {feedback}.")
            if assignment.disclosure in ("later", "never"):
                say("It shows no hidden input, because the deadline has not passed or the policy says so.")
    is_settled = _list_blanks([mark for mark in marks if mark.student.id not in scores])
    return 0 if is_complete and is_settled else 1


def _fill_gradebook(
    assignment: Assignment,
    scores: dict[str, float],
    into: Path,
    output: Path | None,
    column: str | None,
    id_column: str | None,
) -> bool:
    table = read_table(into, id_column)
    filled = fill(table, assignment, scores, column)
    output = output or into.with_stem(f"{into.stem}-{assignment.name}")
    output.write_bytes(table.encoded())
    scaling = f", scaled from {assignment.max_score:g} to {filled.scaled_to:g} points" if filled.scaled_to else ""
    say(f"Wrote {filled.written} scores to the column '{filled.column}' of {output}{scaling}.")
    say_list("Excused in the LMS, and left so", filled.excused)
    say_list("In the gradebook but not in this course", filled.strangers)
    say_list("Not written, because no row is clearly theirs", filled.without_row)
    return not filled.without_row


def _list_blanks(blank: Sequence[Mark]) -> bool:
    """Whether every blank is that of a student who handed in nothing."""
    missing = [mark.student.id for mark in blank if mark.status == "missing"]
    unmarked = [mark.student.id for mark in blank if mark.status == "unmarked"]
    say_list("Missing, so left blank (--zero missing gives them 0)", missing)
    say_list("Left blank until their written answers are marked (--zero unmarked counts those as 0)", unmarked)
    ungraded = [mark for mark in blank if mark.status in ("ungraded", "undated")]
    for cause in dict.fromkeys(mark.cause for mark in ungraded):
        say_list(
            f"Left blank. {cause.removesuffix('.')}", [mark.student.id for mark in ungraded if mark.cause == cause]
        )
    for mark in blank:
        if mark.status == "held":
            say(f"Held, so left blank: {mark.student.id}: {mark.cause}")
    return len(missing) == len(blank)
