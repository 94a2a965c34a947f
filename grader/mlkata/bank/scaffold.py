"""Starting a topic, as a copy of a small example or of an existing topic."""

import keyword
import re
import sys
from pathlib import Path

from mlkata.bank.bank import Bank
from mlkata.bank.manifest import read_text
from mlkata.bank.topic import Topic
from mlkata.errors import UserError

_TEMPLATE = Path(__file__).with_name("template")
_FOLDERS = ("exercises", "solutions", "reference", "drills", "plots", "tests/hidden", "tests/mistakes")


def new_topic(root: Path, name: str, original: Topic | None = None, *, one_file: bool = False) -> list[Path]:
    """Write the topic's files into the bank at `root`, which is made if need be, and return them."""
    _require_usable(name)
    files = (
        _renamed(original, name)
        if original
        else _from_template(_TEMPLATE.with_name("one_file") if one_file else _TEMPLATE, name)
    )
    if taken := [relative for relative in files if (root / relative).exists()]:
        raise UserError(f"{root / taken[0]} exists already. Choose another name.")
    root.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds solutions
    for relative, text in files.items():
        (root / relative).parent.mkdir(parents=True, exist_ok=True)
        (root / relative).write_text(text, encoding="utf-8", newline="\n")
    if one_file:
        return [root / relative for relative in files]
    topic = Bank.with_builtin([root]).topic(name)
    topic.write_stub()
    return sorted({root / relative for relative in files} | {root / "exercises" / f"{name}.py"})


def _require_usable(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise UserError(f"'{name}' cannot name a topic. Use up to 40 lower-case letters, digits and underscores.")
    # A student's <topic>.py would hide a module of the same name, and a bank's shared strategies have this one.
    if keyword.iskeyword(name) or name in sys.stdlib_module_names or name in ("numpy", "strategies"):
        raise UserError(f"'{name}' cannot name a topic, because Python or the bank already uses it.")


def _from_template(folder: Path, name: str) -> dict[Path, str]:
    return {
        path.relative_to(folder).with_name(path.stem.replace("example", name)): read_text(path)
        for path in folder.rglob("*.in")
    }


def _renamed(topic: Topic, name: str) -> dict[Path, str]:
    paths = [path for folder in _FOLDERS for path in (topic.root / folder).glob(f"{topic.name}.*")] + topic.variants
    files = {}
    for path in paths:
        text = re.sub(rf"(?m)^from (solutions|reference)\.{topic.name} ", rf"from \1.{name} ", read_text(path))
        text = re.sub(rf"(?m)^(from reference import ){topic.name} as ", rf"\1{name} as ", text)
        text = re.sub(rf"(?m)^(from reference import ){topic.name}$", rf"\1{name} as {topic.name}", text)
        files[path.relative_to(topic.root).with_stem(name)] = text
    return files
