"""mlkata plot"""

import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mlkata.cli.options import Banks, Flag
from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher, WorkerLost
from mlkata.learn.strangers import ignore_strange_matplotlibrc, warn_if_passed_over, warn_if_unconfined
from mlkata.learn.workspace import Workspace


def plot(
    topic: str | None = None,
    /,
    *,
    file: Path | None = None,
    output: Path | None = None,
    show: Annotated[Flag, Parameter(name="--open")] = False,
    bank: Banks = None,
) -> None:
    """Draw what your code does, beside the expected picture.

    Parameters
    ----------
    topic
        By default, that of the exercise you are on.
    file
        The module or notebook with your code. By default the workspace's, or the one in the current folder.
    output
        The .png, .svg or .pdf to write. By default plots/TOPIC.png.
    show
        Open the picture once it is drawn.
    bank
        A private bank's folder, whose topics come before the built-in ones.
    """
    workspace = Workspace.find()
    with Launcher("if possible") as launcher:
        ignore_strange_matplotlibrc(workspace)
        from mlkata.learn.files import shown
        from mlkata.learn.path import current_exercise, topic_of
        from mlkata.learn.pictures import save_pictures
        from mlkata.learn.targets import find_target
        from mlkata.render.terminal import console, say

        warn_if_passed_over(file or Path())
        if not topic and not file and workspace:
            topic = topic_of(current_exercise(workspace) or "")
        target = find_target([file] if file else [], topic and topic.removesuffix(".py"), None, bank or [])
        if len(target.selection) > 1:
            raise UserError(f"Say which topic to draw: {', '.join(target.selection)}.")
        (name,) = target.selection
        path = output or (workspace.root if workspace else Path()) / "plots" / f"{name}.png"
        if not output and not workspace and (path.is_symlink() or path.parent.is_symlink()):
            raise UserError(f"{path} leads through a link. Say where to draw with --output.")
        try:
            problems = save_pictures(launcher, target.bank.topic(name), target.submission, path)
        except WorkerLost as error:
            raise UserError(f"The code could not be run: {error}.") from error
    warn_if_unconfined(launcher, target.workspace if target.is_own else None)
    out = console()
    for problem in problems:
        say(out, problem, "yellow")
    out.print(f"Drew {shown(path)}", soft_wrap=True)
    if show:
        webbrowser.open(path.resolve().as_uri())
