"""mlkata course"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mlkata.cli.scores import shown_path
from mlkata.course.create import change_group, create_course, is_nbgrader_course
from mlkata.course.stock.own import own_names
from mlkata.origin import is_course
from mlkata.render.terminal import console


def course(
    folder: Path,
    /,
    *,
    timezone: str = "",
    bank: Annotated[list[Path] | None, Parameter(negative="")] = None,
    group: str | None = None,
) -> None:
    """Make a course folder, which is an ordinary nbgrader course too, or add mlkata to an nbgrader course.

    Parameters
    ----------
    folder
        A new folder, or an nbgrader course. That keeps its settings, assignments, students and marks.
    timezone
        The zone of due dates that name none, such as Asia/Shanghai.
    bank
        A folder of your own topics, to use beside the built-in ones. May be repeated.
    group
        A Unix group to share the course with, now or later. With "" it is private again.
    """
    if is_course(folder) and group is not None and not timezone and not bank:
        made, lines = change_group(folder, group), []
    else:
        is_adopted = is_nbgrader_course(folder)
        made = create_course(folder, timezone=timezone, banks=bank or [], group=group)
        done = "Added mlkata to the nbgrader course" if is_adopted else "Made the course"
        lines = [f"{done} {shown_path(made.root)}. Its settings are in mlkata.toml."]
        if own := own_names(made):
            lines.append(f"nbgrader goes on grading {', '.join(own)}, with the notebooks confined.")
        lines.append("Next, inside it: mlkata assign hw1 ridge")
    shared = made.settings.group
    lines.insert(-1, f"The group {shared} can read and change all of it." if shared else "Only you can open it.")
    console().print("\n".join(lines), soft_wrap=True)
