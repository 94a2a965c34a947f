"""mlkata report"""

import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mlkata.cli.scores import shown_path
from mlkata.course.course import Course
from mlkata.course.marks.sync import refresh
from mlkata.course.output.report.findings import named_mistakes
from mlkata.course.output.report.gathering import gather
from mlkata.course.output.report.page import report_page
from mlkata.errors import UserError
from mlkata.render.terminal import console

Open = Annotated[bool, Parameter(name="--open", negative="", show_default=False)]

_MISTAKES_PRINTED = 3


def report(name: str, /, *, output: Path | None = None, show: Open = False) -> None:
    """Write one offline page on what to reteach, who needs attention and which pairs are unusually alike.

    Parameters
    ----------
    name
        The assignment.
    output
        Where to write the page. By default, reports/NAME.html in the course.
    show
        Open it in a browser.
    """
    write_report(Course.find(), name, output, show=show)


def write_report(course: Course, name: str, output: Path | None = None, *, show: bool = False) -> None:
    path = output.resolve() if output else course.root / "reports" / f"{name}.html"
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page, so --output needs a name that ends in .html, not '{path.name}'.")
    with course.at_rest():
        if not course.is_read_only:  # the report links to the feedback pages, so they should show the same marks
            refresh(course, name)
        results = gather(course.assignment(name))
    # It holds everyone's scores and code.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.write_text(report_page(results, path.parent), encoding="utf-8")
    out = console()
    if mistakes := named_mistakes(results)[:_MISTAKES_PRINTED]:
        out.print("The commonest mistakes", style="bold")
    for group in mistakes:
        mistake = group.example.result.mistake
        assert mistake
        out.print(f"{len(group.members):5}  {group.exercise}: {mistake.explanation}", soft_wrap=True)
    out.print(f"The class report is {shown_path(path)}", style="bold", soft_wrap=True)
    if show:
        webbrowser.open(path.as_uri())
