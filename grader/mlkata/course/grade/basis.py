"""All that a verdict depends on besides the student's files. A change to any of it makes the verdict stale."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

from mlkata.wire import Limits
from mlkata.worker.packages import versions as package_versions

# The parts of the engine between a student's files and a verdict.
_JUDGING = ("authoring", "bank", "judge", "portable", "submission", "worker", "wire.py", "course/grade/intake.py")


class Rules(msgspec.Struct, frozen=True, omit_defaults=True):
    """The settings that can change a verdict."""

    carry_forward: bool
    limits: Limits
    packages: tuple[str, ...] = ()


class Basis(msgspec.Struct, frozen=True):
    # Each exercise's checks, by its id.
    versions: dict[str, str]
    rules: Rules
    engine: str
    # `grade` runs work again if this differs. Marks stand meanwhile, so that any member of a team can export them.
    runtime: str = ""

    def change_since(self, old: "Basis") -> str:
        if old.versions != self.versions:
            return "checks changed"
        if old.rules != self.rules:
            return "settings changed"
        return "the grader changed" if old.engine != self.engine else ""


@cache
def engine_version() -> str:
    hashed, package = hashlib.sha256(), Path(__file__).parents[2]
    for part in (package / name for name in _JUDGING):
        for path in sorted(part.glob("*.py")) or [part]:
            hashed.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return hashed.hexdigest()[:16]


@cache
def software(packages: tuple[str, ...] = ()) -> dict[str, str]:
    always = {"mlkata": version("mlkata"), "Python": platform.python_version(), "NumPy": version("numpy")}
    return always | package_versions(packages)


def runtime_of(versions: dict[str, str]) -> str:
    return " ".join(f"{name} {'.'.join(versions[name].split('.')[:2])}" for name in versions if name != "mlkata")
