"""A learner's folder: one module or notebook per topic, with settings and progress in `.mlkata`."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mlkata.errors import UserError

if TYPE_CHECKING:
    from mlkata.bank import Bank
    from mlkata.learn.progress import Progress

FORMAT = 1
_SETTINGS = Path(".mlkata/workspace.json")


class Workspace:
    """Finding one imports nothing heavy, since the bare command does that before anything else."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.settings_file = self.root / _SETTINGS
        self.cases_folder = self.settings_file.with_name("cases")

    @classmethod
    def find(cls, start: Path = Path()) -> "Workspace | None":
        """The workspace that `start` lies in, if any."""
        start = start.resolve()
        return next((cls(folder) for folder in [start, *start.parents] if (folder / _SETTINGS).is_file()), None)

    @classmethod
    def here(cls) -> "Workspace":
        if workspace := cls.find():
            return workspace
        raise UserError("This folder is not in a workspace. Go to yours, or make one with `mlkata init FOLDER`.")

    @property
    def private_banks(self) -> list[Path]:
        if not self.settings_file.is_file():
            return []
        try:
            settings = json.loads(self.settings_file.read_text(encoding="utf-8-sig"))
            if settings["format"] > FORMAT:
                raise UserError("This workspace was made by a later version of mlkata. Upgrade it.")
            return [self.root / bank for bank in settings["banks"]]
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{self.settings_file} is damaged. Delete it and run `mlkata init` again: your work is kept."
            ) from error

    def settings_with(self, private_banks: list[Path]) -> str:
        return json.dumps({"format": FORMAT, "banks": [str(bank) for bank in private_banks]}, indent=2) + "\n"

    @cached_property
    def bank(self) -> "Bank":
        from mlkata.bank import Bank

        for bank in self.private_banks:
            if not bank.is_dir():
                raise UserError(f"The bank {bank} has gone. Say where it is now: `mlkata init . --bank FOLDER`.")
        return Bank.with_builtin(self.private_banks)

    @cached_property
    def progress(self) -> "Progress":
        from mlkata.learn.progress import Progress

        return Progress(self.settings_file.with_name("progress.db"))

    def file(self, topic: str) -> Path:
        """The learner's module or notebook for a topic. Of the two, it is the one saved last."""
        module, notebook = self.root / f"{topic}.py", self.root / f"{topic}.ipynb"
        present = [path for path in (module, notebook) if path.is_file()]
        return max(present, key=lambda path: path.stat().st_mtime, default=module)

    @property
    def topics(self) -> list[str]:
        """The topics that have a file here, alphabetically."""
        return [name for name in self.bank.names if self.file(name).is_file()]

    def lesson_page(self, topic: str) -> Path:
        return self.root / "lessons" / f"{topic}.html"
