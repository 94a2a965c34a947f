"""A learner's folder: one module or notebook per topic, with settings and progress in `.mlkata`.

A student can send such a folder too, so `init` seals the settings with their fingerprint. A workspace without a seal
is old, copied or somebody else's. It serves only a user who is working inside it, and only with what cannot do harm.
"""

import json
import os
import shlex
import shutil
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mlkata.errors import UserError
from mlkata.origin import fingerprint, is_apart, is_handed_in, is_users

if TYPE_CHECKING:
    from mlkata.bank import Bank
    from mlkata.learn.progress import Progress

FORMAT = 1
_SETTINGS = Path(".mlkata/workspace.json")
# Where commands write without being given a file's name.
_WRITTEN = (".mlkata", "backups", "drills", "lessons", "plots")


class Workspace:
    """Finding one imports nothing heavy, since the bare command does that before anything else."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.settings_file = self.root / _SETTINGS
        self._seal_file = self.settings_file.with_name("seal")

    @classmethod
    def around(cls, start: Path) -> "list[Workspace]":
        """Every folder at or above `start` that claims to be a workspace, whoever made it. The nearest is first."""
        start = start.resolve()
        return [cls(folder) for folder in [start, *start.parents] if os.path.isfile(folder / _SETTINGS)]

    @classmethod
    def find(cls, start: Path = Path()) -> "Workspace | None":
        """The user's workspace that `start` lies in, if any."""
        return next((workspace for workspace in cls.around(start) if not workspace.why_not_own()), None)

    @classmethod
    def here(cls) -> "Workspace":
        if workspace := cls.find():
            return workspace
        if others := cls.around(Path()):
            raise UserError(f"The workspace {others[0].root} is not used, because {others[0].why_not_own()}.")
        raise UserError("This folder is not in a workspace. Go to yours, or make one with `mlkata init FOLDER`.")

    def why_not_own(self) -> str | None:
        if self.is_sealed:
            return None
        if reason := self.why_unsafe_to_write():
            return reason
        advice = f"If it is yours, run `{self._confirmation([])}`"
        if not is_users(self.settings_file):
            return f"it belongs to another user. {advice}"
        return None if Path.cwd().is_relative_to(self.root) else f"it may be somebody else's. {advice}"

    def _confirmation(self, banks: list[Path]) -> str:
        """The command that seals it. It names a topic that is here already, since `init` would otherwise add all."""
        names = sorted(page.stem for page in self.root.glob("lessons/*.html") if page.stem.isidentifier())
        topic = [name for name in names if self.file(name).is_file()][:1]
        options = [word for bank in banks for word in ("--bank", str(bank.resolve()))]
        notebook = ["--notebook"] if topic and self.file(topic[0]).suffix == ".ipynb" else []
        return shlex.join(["mlkata", "init", str(self.root), *topic, *options, *notebook])

    def why_unsafe_to_write(self) -> str | None:
        if is_handed_in(self.root):
            return "it is among a course's submissions"
        patterns = [".*.partial", *(f"{name}/*" for name in _WRITTEN)]
        paths = [*(self.root / name for name in _WRITTEN), *(path for p in patterns for path in self.root.glob(p))]
        paths += [path for path in self.root.glob("*") if path.suffix in (".py", ".ipynb") and not path.exists()]
        link = next((path for path in paths if path.is_symlink()), None)
        return f"{link} is a link, and writing to it could damage another file. Remove it first" if link else None

    @property
    def is_sealed(self) -> bool:
        """Whether this user's `init` wrote these very settings."""
        if not os.path.isfile(self._seal_file) or not os.path.isfile(self.settings_file):
            return False
        if self.settings_file.resolve() != self.settings_file or not is_users(self.settings_file):
            return False
        seal = fingerprint(self.settings_file, "seal").encode()
        return self._seal_file.stat().st_size == len(seal) and self._seal_file.read_bytes() == seal

    def save(self, private_banks: list[Path]) -> None:
        """Write the settings and seal them."""
        from mlkata.learn.files import write

        if self.is_sealed and private_banks == self.named_banks:
            return
        settings = {"format": FORMAT, "banks": [str(bank) for bank in private_banks]}
        write(self.settings_file, json.dumps(settings, indent=2) + "\n")
        write(self._seal_file, fingerprint(self.settings_file, "seal"))
        for outdated in self.settings_file.parent.glob("cases*"):
            shutil.rmtree(outdated, ignore_errors=True)

    @property
    def cases_folder(self) -> Path:
        """Nobody can foresee its name, so no cases that came with the folder are ever read."""
        return self.settings_file.with_name(f"cases-{fingerprint(self.settings_file, 'cases')}")

    @property
    def named_banks(self) -> list[Path]:
        """What the settings ask for. To import any, go through `private_banks`."""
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

    def private_banks(self, confirmed: Collection[Path] = ()) -> list[Path]:
        """The banks that are still there. It stops at any that may have come with the folder, unless `confirmed`."""
        banks = [bank for bank in self.named_banks if bank.is_dir()]
        typed = {path.resolve() for path in confirmed}
        doubted = [bank for bank in banks if bank.resolve() not in typed and not is_apart(bank, self.root)]
        if doubted and not self.is_sealed:
            raise UserError(
                "This folder names a bank that may have come with it, and a bank's code runs unconfined. "
                "Check somebody else's work from outside their folder. "
                f"If the bank is one you trust: `{self._confirmation(doubted)}`"
            )
        return [bank.resolve() for bank in banks]

    def bank_with(self, private: Collection[Path]) -> "Bank":
        from mlkata.bank import Bank

        for bank in self.named_banks:
            if not bank.is_dir():
                raise UserError(f"The bank {bank} has gone. Say where it is now: `mlkata init . --bank FOLDER`.")
        return Bank.with_builtin([*private, *self.private_banks(private)])

    @cached_property
    def bank(self) -> "Bank":
        return self.bank_with([])

    @cached_property
    def progress(self) -> "Progress":
        from mlkata.learn.progress import Progress

        if not self.is_sealed:
            _ = self.bank  # it stops at a bank that is in doubt, and then nothing is written either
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
