"""What `mlkata export` writes for one assignment, and why it leaves a score blank."""

import zipfile
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from pathlib import Path

from mlkata.course.course import Course
from mlkata.course.lms.bundle import feedback_prefixes
from mlkata.course.lms.filling import Filled, fill
from mlkata.course.lms.table import read_table
from mlkata.course.marks.reading import each_mark
from mlkata.course.output.scores import Blank, Zeroed, final_score, scores_csv
from mlkata.errors import UserError

_HEADINGS = {
    "missing": "Missing, so left blank (--zero missing gives them 0)",
    "unmarked": "Left blank until their written answers are marked (--zero unmarked counts those as 0)",
}


class Export:
    """An assignment's marks as they stand. The caller keeps the course `at_rest`."""

    def __init__(self, course: Course, name: str, zero: Collection[Zeroed] = ()) -> None:
        self.assignment = course.assignment(name)
        self._marks, self._zero = list(each_mark(self.assignment)), zero
        self.scores = {mark.student.id: score for mark in self._marks if (score := final_score(mark, zero)) is not None}
        self.blanks = [
            Blank(mark.student.id, mark.status, mark.cause)
            for mark in self._marks
            if mark.student.id not in self.scores
        ]

    def csv(self) -> str:
        return scores_csv(self.assignment, self._marks, self._zero)

    def fill(self, into: Path, output: Path | None, column: str | None, id_column: str | None) -> tuple[Filled, Path]:
        """Write a filled copy of an LMS's gradebook, by default beside it."""
        table = read_table(into, id_column)
        filled = fill(table, self.assignment, self.scores, column)
        output = output or into.with_stem(f"{into.stem}-{self.assignment.name}")
        if output.exists() and output.samefile(into):
            raise UserError(f"The upload has only one column of marks, so it may not replace {into.name}.")
        output.write_bytes(table.encoded())
        return filled, output

    def bundle(self, path: Path) -> int:
        """Zip the pages of those who have a score, named as their LMS named their files. Returns how many had any."""
        from mlkata.course.marks.sync import refresh
        from mlkata.course.output.feedback import feedback_page

        assignment, course = self.assignment, self.assignment.course
        if not course.is_read_only:
            refresh(course, assignment.name)
        marks = {mark.student.id: mark for mark in self._marks if mark.result or mark.override}
        prefixes = {id: prefix for id, prefix in feedback_prefixes(assignment, self.scores).items() if id in marks}
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
            for (student, prefix), topic in product(prefixes.items(), assignment.titles):
                if course.is_read_only:  # its pages may be older than its marks
                    page = feedback_page(assignment, marks[student], topic).encode(errors="replace")
                else:
                    page = (assignment.feedback(student) / f"{topic}.html").read_bytes()
                bundle.writestr(f"{prefix}{topic}-feedback.html", page)
        return len(prefixes)


def explained(blanks: Sequence[Blank]) -> Iterator[tuple[str, list[str]]]:
    """Headings, each with its students."""
    students: dict[str, list[str]] = {}
    for blank in blanks:
        if blank.status == "held":
            yield "Held, so left blank", [f"{blank.student}: {blank.cause}"]
        else:
            heading = _HEADINGS.get(blank.status) or f"Left blank. {blank.cause.removesuffix('.')}"
            students.setdefault(heading, []).append(blank.student)
    yield from students.items()


def is_settled(blanks: Sequence[Blank]) -> bool:
    """Whether every blank is that of a student who handed in nothing."""
    return all(blank.status == "missing" for blank in blanks)
