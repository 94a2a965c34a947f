"""Where the report's links lead."""

import os
from functools import cache
from pathlib import Path
from urllib.parse import quote

from mlkata.course.assignment.plan import Item
from mlkata.course.marks.mark import Mark
from mlkata.course.output.report.gathering import Class


class Links:
    """Addresses that work from a page in `folder`."""

    def __init__(self, results: Class, folder: Path) -> None:
        assignment = results.assignment
        self._held_code = results.held_code
        self._assignment = assignment
        self._folder = folder
        self._pages = cache(lambda student: self._relative(assignment.feedback(student)))
        self._rows = {mark.student.id: number for number, mark in enumerate(results.marks, 1)}

    def row(self, mark: Mark) -> str:
        """The id of the student's row in the class list. A student's own id may hold any character."""
        return f"student-{self._rows[mark.student.id]}"

    def answer(self, mark: Mark, item: Item) -> str:
        """The student's code or text for one item. Empty if there is nothing to see."""
        if not mark.result:
            return f"#{self.row(mark)}-{item.id}" if item.id in self._held_code.get(mark.student.id, {}) else ""
        page = f"{self._pages(mark.student.id)}/{item.topic}.html"
        if item.kind == "written":
            return f"{page}#written-{quote(item.name)}"
        has_code = any(
            each.code for each in mark.result.exercises if each.name == item.name and each.topic == item.topic
        )
        return f"{page}#{'code' if has_code else 'exercise'}-{quote(item.name)}"

    def files(self, mark: Mark) -> str:
        """The folder that was handed in. Empty if there is none."""
        return f"{self._relative(self._assignment.submitted(mark.student.id))}/" if mark.attempt else ""

    def _relative(self, path: Path) -> str:
        return quote(Path(os.path.relpath(path, self._folder)).as_posix())
