"""nbgrader follows links when it copies, so a link in a submission would fetch any of the instructor's files."""

import os
from pathlib import Path


def why_unsafe(folder: Path) -> str:
    """Nothing, if the folder holds only folders, files and links to its own files."""
    if folder.is_symlink():
        return f"{folder} is a link. Put the files themselves there."
    inside = folder.resolve()
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            target = Path(os.path.realpath(path))
            if not target.is_relative_to(inside):
                return f"{path} is a link that leads out of the submission. Remove it."
            if not target.is_file() and not target.is_dir():
                return f"{path} is not an ordinary file. Remove it."
    return ""
