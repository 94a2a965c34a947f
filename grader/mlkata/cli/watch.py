"""mlkata watch"""

from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher
from mlkata.learn.strangers import ignore_strange_matplotlibrc
from mlkata.learn.workspace import Workspace


def watch(start: str | None = None, /) -> None:
    """Show the next exercise and check it on every save. Edit any other function, and it follows you there.

    Parameters
    ----------
    start
        The topic or exercise to start at. By default, where you left off.
    """
    workspace = Workspace.here()
    ignore_strange_matplotlibrc(workspace)
    with Launcher("if possible") as launcher:
        from mlkata.learn.coach import Coach
        from mlkata.learn.files import require_file
        from mlkata.learn.path import current_exercise, named, topic_of
        from mlkata.learn.watching import Watch
        from mlkata.render.terminal import console

        if not workspace.topics:
            raise UserError("This workspace has no exercises. Add some with `mlkata init . TOPIC`.")
        coach = Coach(workspace, launcher, workspace.topics)
        if start:
            among = named(workspace.bank, start, workspace.topics)
            require_file(workspace, topic_of(among[0]))
            coach.current = current_exercise(workspace, among) or among[0]
        Watch(console(), coach, launcher).run()
