"""The judge holds the checks and decides. It never runs student code.

Names are imported on first use, so that a Launcher can be started before this process has imported NumPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlkata.judge.grading import judge
    from mlkata.judge.launcher import CannotConfine, Launcher, WorkerLost
    from mlkata.judge.recorded import Recording
    from mlkata.judge.recording import record
    from mlkata.judge.runners import InProcess, Runner
    from mlkata.judge.session import Session

__all__ = ["CannotConfine", "InProcess", "Launcher", "Recording", "Runner", "Session", "WorkerLost", "judge", "record"]

_MODULES = ("launcher", "recorded", "runners", "session", "recording", "grading")


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(name)
