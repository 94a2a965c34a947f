"""The demo's folder, which may be used again only if nothing of the user's would be lost."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mlkata.errors import UserError

# Lists the files that the demo made. It is empty while the demo runs, and so after one was killed.
_MARKER = ".mlkata-demo"
# Whatever is in these can be made again.
_DERIVED = {".mlkata", "autograded", "feedback", "reports", "__pycache__", ".ipynb_checkpoints", ".DS_Store"}


def _files(folder: Path) -> list[str]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    return sorted(path.as_posix() for path in paths if _DERIVED.isdisjoint(path.parts))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Empty a folder that is new or an earlier demo, and afterwards note what the demo has put in it."""
    _clear(folder)
    (folder / _MARKER).touch()
    try:
        yield
    finally:
        (folder / _MARKER).write_text("\n".join(_files(folder)), encoding="utf-8")


def _clear(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Give the demo a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        return
    if not (folder / _MARKER).is_file():
        raise UserError(f"{folder} is not empty and is not an earlier demo. Give the demo a new folder.")
    made = set((folder / _MARKER).read_text(encoding="utf-8").splitlines())
    if made and (added := [name for name in _files(folder) if name not in made]):
        raise UserError(f"{folder} holds {added[0]}, which the demo did not make. Move it, or give a new folder.")
    for path in folder.iterdir():
        (shutil.rmtree if path.is_dir() and not path.is_symlink() else Path.unlink)(path)
