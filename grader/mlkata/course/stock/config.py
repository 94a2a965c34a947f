"""A course's nbgrader_config.py: the one that we write, and the lines that we add to an instructor's own."""

from pathlib import Path

# nbgrader only logs an error in this file and then grades without it, so nothing here can fail. The classes are
# named in strings: if mlkata is missing, the command stops.
FILE = "nbgrader_config.py"
OPENING = '''\
"""nbgrader's settings. mlkata's own are in mlkata.toml."""

import os

c = get_config()  # noqa: F821
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
'''
NEW_COURSE = """\
c.CourseDirectory.course_id = {course_id!a}
# To use the exchange with real students, move it to a folder that they can reach.
c.Exchange.root = os.path.join(c.CourseDirectory.root, "exchange")
"""
HOOKS = {
    "Autograde.exporter_class": "mlkata.course.stock.converters.Grading",
    "GenerateFeedback.exporter_class": "mlkata.course.stock.converters.Feedback",
    "ExportApp.plugin_class": "mlkata.course.stock.export.Export",
    "ExchangeFactory.collect": "mlkata.course.stock.collect.Collect",
}
_HOOKS_HEADING = """
# These send mlkata's assignments through mlkata, and confine the notebooks of any other. Keep them last.
"""
_OLD_FORCING = b"# mlkata knows what has changed. nbgrader would skip"


def hooks_text(names: list[str]) -> str:
    return _HOOKS_HEADING + "".join(f'c.{name} = "{HOOKS[name]}"\n' for name in names)


def has_our_force(root: Path) -> bool:
    """Whether it sets `force` because mlkata 0.1 wrote that, for the sake of its own assignments."""
    return (root / FILE).is_file() and _OLD_FORCING in (root / FILE).read_bytes()


def has_our_exchange(root: Path) -> bool:
    return NEW_COURSE.splitlines()[-1].encode() in (root / FILE).read_bytes()
