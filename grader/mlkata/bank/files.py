"""The files of a bank that grading may read."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mlkata.bank.bank import builtin_root
from mlkata.bank.manifest import read_text
from mlkata.bank.supplies import DATA_FOLDER
from mlkata.errors import BankError

# Whole folders, because a topic may import any other's reference or strategies.
_GRADED_FOLDERS = ("exercises", "solutions", "reference", "tests/hidden", "tests/mistakes")
_MOST_DATA_BYTES = 200 * 2**20


def graded_files(root: Path) -> list[Path]:
    """Those of the graded folders, the topics' data, and any other file or folder of the bank that their code names."""
    found = [path for folder in _GRADED_FOLDERS for path in _files(root / folder)]
    if root != builtin_root():
        code = b"".join(path.read_bytes() for path in found if path.suffix == ".py").decode(errors="replace")
        for entry in (entry for folder in (root, root / "tests") for entry in sorted(folder.glob("[!._]*"))):
            spellings = [f"{before}{entry.name}{after}" for before in "\"'/" for after in "\"'/"]
            is_named = any(each in code for each in spellings) or f"from tests.{entry.stem} " in code
            found += _files(entry) if is_named and entry != root / "tests" else []
        found += _listed_data(root)
    if sum(path.stat().st_size for path in set(found)) > _MOST_DATA_BYTES:
        raise BankError(
            f"The bank {root} has more than the limit of {_MOST_DATA_BYTES // 2**20} MB of files to grade with."
        )
    return list(dict.fromkeys(found))


def data_files(root: Path) -> list[Path]:
    """Those that are not a topic's own source, and which any check may therefore have read."""
    if root == builtin_root():
        return []
    texts = {root / "exercises", root / "tests/mistakes"}
    others = (path for path in graded_files(root) if path.suffix != ".py")
    return [path for path in others if not (path.suffix in (".md", ".toml") and path.parent in texts)]


def _listed_data(root: Path) -> list[Path]:
    present, listed = list(_files(root / DATA_FOLDER)), []
    for manifest in root.glob("exercises/*.toml") if present else []:
        with suppress(tomllib.TOMLDecodeError, TypeError, BankError):  # it is reported when that topic is used
            listed += tomllib.loads(read_text(manifest)).get("data", [])
    return [path for path in present if path.name in listed]


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for entry in sorted(path.glob("[!.]*")):
        if entry.name != "__pycache__":
            yield from _files(entry)
