"""Making a course folder that both mlkata and stock nbgrader can work in, or making an nbgrader course into one."""

import os
import re
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

from mlkata.bank import Bank
from mlkata.course.course import Course
from mlkata.course.folders import start_record
from mlkata.course.privacy import group_id, share
from mlkata.course.settings import FILE, Confine, read_settings, relative_path, set_group, settings_text
from mlkata.course.stock import config, require_nbgrader
from mlkata.course.times import parse_zone
from mlkata.errors import UserError


def is_nbgrader_course(root: Path) -> bool:
    return (root / config.FILE).exists() or (root / "gradebook.db").exists()


def create_course(
    root: Path,
    *,
    timezone: str = "",
    banks: Iterable[Path] = (),
    confine: Confine = "required",
    group: str | None = None,
) -> Course:
    """An nbgrader course that is there already keeps all it has. mlkata.toml comes last, so this can be retried."""
    root = root.resolve()
    if (root / FILE).exists():
        raise UserError(f"{root} already has a {FILE}. Change its settings there, or choose a new folder.")
    if set(str(root)) & set("[]*?"):
        raise UserError(f"nbgrader cannot work in {root}, because the path has one of [ ] * ?. Choose another.")
    if root in (Path.home().resolve(), *Path.home().resolve().parents) or (
        root.exists() and root.stat().st_mode & stat.S_ISVTX
    ):
        raise UserError(f"A course's folder is made private, and {root} has other uses. Choose a folder inside it.")
    if timezone:
        parse_zone(timezone)
    if group:
        group_id(group)
    private_banks = [relative_path(bank, root) for bank in Bank(list(banks)).roots]
    require_nbgrader()
    if is_nbgrader_course(root):
        group = _adopt(root, group)
    else:
        root.mkdir(parents=True, exist_ok=True)
        course_lines = config.NEW_COURSE.format(course_id=re.sub(r"[^\w-]+", "-", root.name))
        text = config.OPENING + course_lines + config.hooks_text(list(config.HOOKS))
        (root / config.FILE).write_text(text, encoding="utf-8")
    start_record(root)
    (root / FILE).write_text(settings_text(timezone, private_banks, confine, group or ""), encoding="utf-8")
    return _opened(root)


def change_group(root: Path, group: str) -> Course:
    """An empty name makes the course private again."""
    if group:
        group_id(group)
    if sys.platform != "win32" and os.geteuid() not in (0, root.stat().st_uid):
        raise UserError(f"Only the owner of {root} can change who shares it.")
    read_settings(root / FILE)
    set_group(root / FILE, group)
    return _opened(root)


def _opened(root: Path) -> Course:
    course = Course(root)
    share(course.root, course.settings.group)
    return course


def _adopt(root: Path, group: str | None) -> str | None:
    """Returns the group to share with, which is the folder's own if nbgrader shared it."""
    from mlkata.course.stock.adoption import missing_hooks
    from mlkata.course.stock.calls import load_config

    theirs = load_config(root)
    hooks = missing_hooks(root, theirs)
    if (root / theirs.get("Exchange", {}).get("root", "/")).resolve().is_relative_to(root):
        print(
            "The exchange is inside the course, which is now private. Move it where students can reach it.",
            file=sys.stderr,
        )
    opening = "" if (root / config.FILE).exists() else config.OPENING
    if hooks or opening:
        with (root / config.FILE).open("ab") as file:
            file.write((opening + "\n" + config.hooks_text(hooks)).encode())
    if (
        "ExportApp.plugin_class" not in hooks
        and theirs.ExportApp.plugin_class != config.HOOKS["ExportApp.plugin_class"]
    ):
        print(
            "Your export plugin is kept. Unlike `mlkata export`, it may show scores that are not final.",
            file=sys.stderr,
        )
    return root.group() if group is None and theirs.get("CourseDirectory", {}).get("groupshared") else group
