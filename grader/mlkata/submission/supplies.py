"""What an answer is given besides NumPy and the standard library: packages and data files."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mlkata.errors import BankError
from mlkata.submission.files import Files, unzipped
from mlkata.worker.packages import canonical, import_names

# The working folder belongs to the whole process.
_moving = threading.RLock()


@dataclass(frozen=True)
class Supplies:
    # Distributions, by their canonical names.
    packages: tuple[str, ...] = ()
    data: tuple[Path, ...] = ()

    @classmethod
    def joined(cls, parts: Iterable["Supplies"], packages: Iterable[str] = ()) -> "Supplies":
        """Topics that are graded together share a worker, so each may use what any of them is given."""
        parts = list(parts)
        data = dict.fromkeys(path for part in parts for path in part.data)
        return cls(canonical([*packages, *(name for part in parts for name in part.packages)]), tuple(data))

    @property
    def modules(self) -> tuple[str, ...]:
        """The packages' names in an import. Raises UserError if one is not installed."""
        return import_names(self.packages)

    @cached_property
    def files(self) -> Files:
        found: Files = {}
        for path in self.data:
            if found.setdefault(path.name, data := path.read_bytes()) != data:
                raise BankError(f"Two of these topics ship different files called {path.name}. Rename one.")
        return found

    def require(self) -> None:
        """Raise UserError unless this machine has all of it."""
        _ = self.modules, self.files

    def without_own(self, handed_in: Files) -> Files:
        """Leave out the data files that came back unchanged, under any name and with any line endings."""
        if not self.data:
            return handed_in
        own = {_evened(data) for data in unzipped(self.files).values()}
        return {name: data for name, data in handed_in.items() if _evened(data) not in own}

    @contextmanager
    def at_hand(self) -> Iterator[None]:
        """Lets one topic's own code load its data by name, outside a worker."""
        if not self.data:
            yield
            return
        with _moving, chdir(self.data[0].parent):
            yield


NO_SUPPLIES = Supplies()


def _evened(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")
