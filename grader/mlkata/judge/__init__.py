"""The judge holds the checks and decides. It never runs student code."""

from mlkata.judge.grading import judge
from mlkata.judge.launcher import CannotConfine, Launcher
from mlkata.judge.recording import Recording, record, record_exercise
from mlkata.judge.runners import InProcess, Runner
from mlkata.judge.session import Session, WorkerLost

__all__ = [
    "CannotConfine",
    "InProcess",
    "Launcher",
    "Recording",
    "Runner",
    "Session",
    "WorkerLost",
    "judge",
    "record",
    "record_exercise",
]
