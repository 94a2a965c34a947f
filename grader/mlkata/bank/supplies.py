"""The packages and data files that a topic's manifest asks for."""

from pathlib import Path

from mlkata.bank.manifest import Manifest
from mlkata.errors import BankError, UserError
from mlkata.submission.files import MAX_OTHER_BYTES, is_clutter, is_code
from mlkata.submission.supplies import Supplies
from mlkata.worker.packages import canonical

DATA_FOLDER = "data"
# Loading one runs code, and a student's worker can rewrite the copy that the reference loads.
_PICKLES = (".pkl", ".pickle", ".joblib")


def supplies_of(topic: str, root: Path, manifest: Manifest) -> Supplies:
    try:
        return Supplies(canonical(manifest.packages), tuple(_data_file(root, name) for name in manifest.data))
    except UserError as error:
        raise BankError(f"exercises/{topic}.toml: {error}") from error


def _data_file(root: Path, name: str) -> Path:
    path = root / DATA_FOLDER / name
    if path.name != name or "\\" in name or is_clutter(name):
        raise UserError(f"'{name}' cannot name a data file. Give the plain name of a file in {DATA_FOLDER}/.")
    if is_code(name) or name.lower().endswith(_PICKLES):
        raise UserError(f"{name} is code or a pickle, not data. Use a format such as CSV or .npz.")
    if not path.is_file():
        raise UserError(f"{DATA_FOLDER}/{name} is missing from the bank.")
    if not 0 < path.stat().st_size <= MAX_OTHER_BYTES:
        raise UserError(f"{DATA_FOLDER}/{name} is empty or larger than the limit of {MAX_OTHER_BYTES // 2**20} MB.")
    return path
