"""Moving many folders as one step. They are prepared aside, and the list of moves is committed with the facts."""

import shutil
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

if TYPE_CHECKING:
    from mlkata.course.course import Course

_MEMO = "moves"
STAGE = "importing"
_GATHERED = "gathered"


class Moves(msgspec.Struct):
    """Pairs of paths in the course. Folders can take each other's places, so all leave before any arrives."""

    leaving: list[tuple[str, str]] = []
    arriving: list[tuple[str, str]] = []


class Stage:
    def __init__(self, course: "Course") -> None:
        self._course = course
        self._folder = course.private / STAGE
        self._numbers = count()
        self._moves = Moves()
        finish_moves(course)
        self.clear()

    def new_path(self) -> Path:
        self._folder.mkdir(exist_ok=True)
        return self._folder / str(next(self._numbers))

    def move(self, folder: Path, target: Path | None) -> None:
        """With no target, the folder is deleted."""
        root = self._course.root
        staged = folder if folder.parent == self._folder else self.new_path()
        if staged != folder:
            self._moves.leaving.append((str(folder.relative_to(root)), str(staged.relative_to(root))))
        if target:
            self._moves.arriving.append((str(staged.relative_to(root)), str(target.relative_to(root))))

    def commit(self) -> None:
        """Call it in the transaction, and `finish_moves` after it."""
        if self._moves != Moves():
            self._course.database.set_memo(_MEMO, msgspec.json.encode(self._moves))

    def clear(self) -> None:
        if not self._course.database.memo(_MEMO):
            shutil.rmtree(self._folder, ignore_errors=True)


def finish_moves(course: "Course") -> None:
    """Make the committed moves that are still to make. Hold the course's lock."""
    if not (memo := course.database.memo(_MEMO)):
        return
    moves, stage = msgspec.json.decode(memo, type=Moves), course.private / STAGE
    if stage.is_dir():
        if not (stage / _GATHERED).exists():
            _move_all(course.root, moves.leaving)
            (stage / _GATHERED).touch()
        _move_all(course.root, moves.arriving)
    with course.database.transaction():
        course.database.set_memo(_MEMO, b"")
    shutil.rmtree(stage, ignore_errors=True)


def _move_all(root: Path, pairs: list[tuple[str, str]]) -> None:
    for source, target in pairs:
        if (root / source).exists():
            (root / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(root / source, root / target)
