"""Making a course folder that both mlkata and stock nbgrader can work in."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from mlkata.bank import Bank
from mlkata.course.course import Course
from mlkata.course.marks.store import STORE_SCHEMA
from mlkata.course.settings import FILE, Confine, relative_path, settings_text
from mlkata.course.stock import require_nbgrader
from mlkata.course.times import parse_zone
from mlkata.errors import UserError

# nbgrader only logs an error in this file and then grades without it, so nothing here can fail. The classes are
# named in strings: if mlkata is missing, the command stops.
_CONFIG = '''\
"""nbgrader's settings. mlkata's own are in mlkata.toml."""

import os

c = get_config()  # noqa: F821
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
c.CourseDirectory.course_id = {course_id!a}
# To use the exchange with real students, move it to a folder that they can reach.
c.Exchange.root = os.path.join(c.CourseDirectory.root, "exchange")

# These send grading, feedback and export through mlkata. Without them, notebooks would grade themselves.
c.Autograde.exporter_class = "mlkata.course.stock.converters.Grading"
c.GenerateFeedback.exporter_class = "mlkata.course.stock.converters.Feedback"
c.ExportApp.plugin_class = "mlkata.course.stock.export.Export"
# mlkata knows what has changed. nbgrader would skip a changed check, a new mark or an undated resubmission.
c.Autograde.force = True
c.GenerateFeedback.force = True
'''


def create_course(
    root: Path, *, timezone: str = "", banks: Iterable[Path] = (), confine: Confine = "required"
) -> Course:
    root = root.resolve()
    for name in (FILE, "nbgrader_config.py", "gradebook.db"):
        if (root / name).exists():
            raise UserError(f"{root} already has a {name}. Choose a new folder.")
    if set(str(root)) & set("[]*?"):
        raise UserError(f"nbgrader cannot work in {root}, because the path has one of [ ] * ?. Choose another.")
    if timezone:
        parse_zone(timezone)
    private_banks = [relative_path(bank, root) for bank in Bank(list(banks)).roots]
    require_nbgrader()
    from mlkata.course.stock.calls import create_gradebook

    course_id = re.sub(r"[^\w-]+", "-", root.name)
    (root / "exchange").mkdir(parents=True, exist_ok=True)
    for name in (".mlkata", "source", "submitted", "autograded", "feedback"):
        (root / name).mkdir(mode=0o700, exist_ok=True)
    with closing(sqlite3.connect(root / ".mlkata/store.db")) as store:
        store.executescript(STORE_SCHEMA)
    (root / "gradebook.db").touch(mode=0o600)
    create_gradebook(root / "gradebook.db")
    (root / "nbgrader_config.py").write_text(_CONFIG.format(course_id=course_id), encoding="utf-8")
    (root / FILE).write_text(settings_text(timezone, private_banks, confine), encoding="utf-8")
    return Course(root)
