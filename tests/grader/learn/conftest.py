import os
import re
import sys

import pexpect
import pytest

from mlkata.bank import Bank
from mlkata.cli import main
from mlkata.learn.workspace import Workspace

RIDGE = Bank.with_builtin().topic("ridge")


class Terminal(pexpect.spawn):
    """A real pseudo-terminal, read without bold and dim so that tests can match what a person sees."""

    unfinished = ""

    def read_nonblocking(self, size=1, timeout=-1):
        text = self.unfinished + super().read_nonblocking(size, timeout)
        text, self.unfinished = re.fullmatch(r"(.*?)((?:\x1b\[?[\d;]*)?)", text, re.S).groups()
        return re.sub(r"\x1b\[[0-4;]*m", "", text)


class Learner:
    """Someone in a fresh workspace that has the ridge topic."""

    def __init__(self, root, capsys):
        self.root = root
        self.file = root / "ridge.py"
        self.terminals = []
        self._capsys = capsys

    @property
    def progress(self):
        return Workspace(self.root).progress

    def run(self, *arguments):
        """The exit code, stdout and stderr of a command."""
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as leaving:
            main([str(argument) for argument in arguments])
        return leaving.value.code or 0, *self._capsys.readouterr()

    def with_body(self, exercise, body, source=None):
        """The module's text with a new body for one function."""
        source = self.file.read_text(encoding="utf-8") if source is None else source
        pattern = rf'(^def {exercise}\(.*?""".*?"""\n).*?(?=\n\n\n|\n?\Z)'
        indented = "\n".join(f"    {line}" for line in body.split("\n"))
        changed, count = re.subn(pattern, lambda found: found[1] + indented, source, count=1, flags=re.S | re.M)
        assert count == 1
        return changed

    def write(self, exercise, body):
        self.file.write_text(self.with_body(exercise, body), encoding="utf-8")

    def solve_all(self):
        self.file.write_text(RIDGE.solution, encoding="utf-8")

    def terminal(self, *arguments, columns=120, **environment):
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        child = Terminal(
            sys.executable,
            ["-m", "mlkata", *arguments],
            env=inherited | {"TERM": "xterm", "NO_COLOR": "1", "PYTHONUTF8": "1"} | environment,
            dimensions=(40, columns),
            encoding="utf-8",
            timeout=60,
        )
        child.delaybeforesend = None
        self.terminals.append(child)
        return child


@pytest.fixture
def learner(tmp_path, monkeypatch, capsys):
    root = tmp_path / "my katas"
    someone = Learner(root, capsys)
    monkeypatch.delenv("COLUMNS", raising=False)
    assert someone.run("init", root, "ridge")[0] == 0
    monkeypatch.chdir(root)
    yield someone
    for child in someone.terminals:
        child.close(force=True)
