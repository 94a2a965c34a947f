"""Files that we cannot read as answers, and that a person must therefore look at before anything counts as missing."""

import re

from mlkata.submission.files import UNREAD, Files, is_code

# Data, settings and compiled files. Anything else may be somebody's way of handing in an answer.
_NEVER_AN_ANSWER = re.compile(
    r"\.(csv|tsv|npy|npz|mat|pkl|pickle|h5|parquet|pyc|toml|ya?ml|cfg|ini|lock)$|(^|/)requirements\.txt$", re.IGNORECASE
)
_PLAIN_TEXT = re.compile(r"\.(txt|md|html?|tex|json|log)$", re.IGNORECASE)
_CODE_OR_LINK = re.compile(rb"\b(def|return|lambda)\b|<img|!\[|https?://|\0", re.IGNORECASE)


def other_files(files: Files) -> Files:
    """Those that may hold a written answer. A link or a file that was too large to import has no contents."""
    return {name: data for name, data in files.items() if not is_code(name) and not _NEVER_AN_ANSWER.search(name)}


def may_hold_code(name: str, data: bytes, exercise: str) -> bool:
    """Plain text can be searched. Everything else has to be opened."""
    if data.startswith(UNREAD) or not _PLAIN_TEXT.search(name):
        return True
    return exercise.encode() in data or bool(_CODE_OR_LINK.search(data))
