"""nbgrader follows links when it copies, so a link in a submission would fetch any of the instructor's files."""

import os
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect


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


class Collect(ExchangeCollect):  # type: ignore[misc]
    """For `nbgrader collect`."""

    src_records: list[dict[str, Any]]

    def copy_files(self) -> None:
        faults = [why_unsafe(Path(self.inbound_path, each["filename"])) for each in self.src_records]
        self.src_records = [each for each, fault in zip(self.src_records, faults) if not fault]
        super().copy_files()
        if any(faults):
            self.fail("\n".join(f"Not collected: {fault}" for fault in faults if fault))
