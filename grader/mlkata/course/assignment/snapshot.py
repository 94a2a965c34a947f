"""A frozen copy of the banks and the recorded cases, so that a grade outlives upgrades and edits of a bank."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mlkata.bank.files import graded_files
from mlkata.errors import BankError

if TYPE_CHECKING:
    from mlkata.bank import Bank
    from mlkata.judge import Recording
    from mlkata.submission.supplies import Supplies


class Snapshot:
    """A folder, named by its hash, that never changes: banks/<rank>/... and cases/<rank>-<topic>.msgpack.

    It needs no course around it, so it can be copied to another machine.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._supplies: dict[tuple[str, ...], Supplies] = {}

    @classmethod
    def take(cls, parent: Path, bank: "Bank", recordings: Sequence["Recording"]) -> "Snapshot":
        files = {f"cases/{rank:03}-{each.topic}.msgpack": each.encode() for rank, each in enumerate(recordings)}
        for rank, root in enumerate(bank.roots):
            for path in graded_files(root):
                files[f"banks/{rank:03}/{path.relative_to(root).as_posix()}"] = path.read_bytes()
        return cls.of(parent, files)

    @classmethod
    def of(cls, parent: Path, files: Mapping[str, bytes]) -> "Snapshot":
        folder = parent / files_hash(files)[:16]
        if not folder.is_dir():
            unfinished = folder.with_suffix(".part")
            shutil.rmtree(unfinished, ignore_errors=True)
            for name, data in files.items():
                (unfinished / name).parent.mkdir(parents=True, exist_ok=True)
                (unfinished / name).write_bytes(data)
            for root in unfinished.glob("banks/*"):
                (root / "exercises").mkdir(exist_ok=True)
            unfinished.rename(folder)
        return cls(folder)

    def files(self) -> dict[str, bytes]:
        paths = [path for path in self.folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    @cached_property
    def bank(self) -> "Bank":
        from mlkata.bank import Bank

        return Bank(self._listed("banks"))

    @cached_property
    def recordings(self) -> list["Recording"]:
        from mlkata.judge import Recording

        return [Recording.decode(path.read_bytes()) for path in self._listed("cases")]

    @property
    def exercises(self) -> dict[str, list[str]]:
        return {recording.topic: list(recording.exercises) for recording in self.recordings}

    def supplies(self, packages: tuple[str, ...]) -> "Supplies":
        """The topics' data, with the assignment's packages."""
        if packages not in self._supplies:
            self._supplies[packages] = self.bank.supplies(self.exercises, packages)
        return self._supplies[packages]

    def _listed(self, part: str) -> list[Path]:
        if not (found := sorted((self.folder / part).glob("[0-9]*"))):
            raise BankError(f"The snapshot {self.folder.name} has gone from the course's .mlkata folder. Restore it.")
        return found


def files_hash(files: Mapping[str, bytes]) -> str:
    hashed = hashlib.sha256()
    for name in sorted(files):
        hashed.update(f"{name!a} {len(files[name])} ".encode())
        hashed.update(files[name])
    return hashed.hexdigest()
