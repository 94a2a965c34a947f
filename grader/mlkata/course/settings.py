"""mlkata.toml: the settings of a whole course, which the instructor edits by hand."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Literal

import msgspec

from mlkata.course.times import parse_zone
from mlkata.errors import UserError
from mlkata.wire import Limits

FILE = "mlkata.toml"
FORMAT = 1

_TEMPLATE = """\
format = {format}

# The zone of due dates that name none, such as "Asia/Shanghai".
timezone = {timezone}

# Folders of your own topics, relative to this file. They hide built-in topics of the same name.
banks = {banks}

# One mistake costs once: an answer that calls a wrong earlier function is tried again with a right one.
carry_forward = true

# "required", "if possible" or "off". Unconfined student code can read the solutions and change any grade.
confine = {confine}

# Data outside source/ that the notebooks of your own nbgrader assignments may read, such as "~/scikit_learn_data".
readable = []

# A Unix group that shares the course. Change it with `mlkata course DIR --group NAME`.
group = {group}

# Seconds are CPU time, except that waiting_seconds catches code that sleeps.
[limits]
{limits}
"""

Confine = Literal["required", "if possible", "off"]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    timezone: str = ""
    banks: list[str] = []
    carry_forward: bool = True
    confine: Confine = "required"
    readable: list[str] = []
    group: str = ""
    limits: Limits = Limits()


def read_settings(path: Path) -> Settings:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if isinstance(values.get("format"), int) and values["format"] > FORMAT:
            raise UserError(f"{path} was written by a later version of mlkata. Upgrade it.")
        settings = msgspec.convert(values, Settings)
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {error}") from error
    for name, value in msgspec.structs.asdict(settings.limits).items():
        if not 0 < value < 10**6:
            raise UserError(f"{path}: limits.{name} must be above 0 and below a million.")
    if settings.timezone:
        parse_zone(settings.timezone)
    return settings


def set_group(path: Path, group: str) -> None:
    """The rest of the file stays as the instructor wrote it."""
    line, text = f"group = {json.dumps(group, ensure_ascii=False)}", path.read_text(encoding="utf-8-sig")
    text, count = re.subn(r"""(?m)^[ \t]*["']?group["']?[ \t]*=.*$""", lambda _: line, text)
    path.write_text(text if count else f"{line}\n{text}", encoding="utf-8")


def relative_path(path: Path, root: Path) -> str:
    """So that a course and its banks can be moved together."""
    return Path(os.path.relpath(path.resolve(), root)).as_posix()


def settings_text(timezone: str, banks: list[str], confine: Confine, group: str) -> str:
    limits = "\n".join(f"# {name} = {value:g}" for name, value in msgspec.structs.asdict(Limits()).items())
    chosen = {"timezone": timezone, "banks": banks, "confine": confine, "group": group}
    quoted = {name: json.dumps(value, ensure_ascii=False) for name, value in chosen.items()}
    return _TEMPLATE.format(format=FORMAT, limits=limits, **quoted)
