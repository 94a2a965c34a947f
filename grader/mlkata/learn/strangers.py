"""Care that the learner's commands take over a folder that may be somebody else's."""

import sys
from contextlib import chdir
from pathlib import Path

from mlkata.judge.launcher import Launcher
from mlkata.learn.workspace import Workspace


def warn_if_passed_over(path: Path) -> None:
    for nearest in Workspace.around(path)[:1]:
        if reason := nearest.why_not_own():
            _warn(f"The banks and progress of {nearest.root} are not used, because {reason}.")


def warn_if_unconfined(launcher: Launcher, source: Workspace | None) -> None:
    """Learners need no warning about their own code. `source` is the workspace that the code is from."""
    if launcher.shortfall and not (source and source.is_sealed):
        _warn(f"{launcher.shortfall} It runs all the same, with the parts of confinement that work.")


def ignore_strange_matplotlibrc(workspace: Workspace | None) -> None:
    """Matplotlib obeys the one in the folder that it is imported from."""
    is_own = workspace and workspace.is_sealed and workspace.root == Path.cwd()
    if Path("matplotlibrc").exists() and not is_own:
        with chdir(Path(__file__).parent):
            import matplotlib  # noqa: F401


def _warn(text: str) -> None:
    from mlkata.portable.values import printable

    print(f"mlkata: {printable(text)}", file=sys.stderr)
