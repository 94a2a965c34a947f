"""Whether mlkata can work in an existing nbgrader course, and what its configuration lacks."""

import sqlite3
from contextlib import chdir, closing
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions
from sqlalchemy import make_url
from traitlets.config import Config

from mlkata.course.marks.store import GRADEBOOK_REVISION
from mlkata.course.stock.config import HOOKS
from mlkata.errors import UserError

_LAYOUT = [f"{step}_directory" for step in ("source", "release", "submitted", "autograded", "feedback")]
# Our handouts and paths rely on nbgrader's defaults for these.
_FIXED = {
    CourseDirectory: [*_LAYOUT, "directory_structure"],
    ClearSolutions: ["begin_solution_delimeter", "end_solution_delimeter"],
}


def missing_hooks(root: Path, config: Config) -> list[str]:
    """An instructor's own export plugin or exchange stays."""
    if faults := [*_config_faults(root, config), *_gradebook_faults(root / "gradebook.db")]:
        raise UserError("\n".join([f"mlkata cannot work in the nbgrader course {root}, and changed nothing.", *faults]))
    return [name for name in HOOKS if _setting(config, name) is None]


def _setting(config: Config, name: str) -> object:
    section, key = name.split(".")
    return config.get(section, {}).get(key)


def _config_faults(root: Path, config: Config) -> list[str]:
    faults = []
    with chdir(root):
        folders = CourseDirectory(config=config)
        if Path(folders.root).resolve() != root:
            faults.append(f"CourseDirectory.root is {folders.root}. Name that folder, or correct the setting.")
        elif (url := make_url(folders.db_url)).get_backend_name() != "sqlite" or (
            Path(url.database or "").resolve() != (root / "gradebook.db").resolve()
        ):
            faults.append("CourseDirectory.db_url must be the SQLite file gradebook.db in the course's folder.")
    for kind, names in _FIXED.items():
        chosen, usual = kind(config=config), kind()
        faults += [
            f"{kind.__name__}.{name} must be '{getattr(usual, name)}'."
            for name in names
            if getattr(chosen, name) != getattr(usual, name)
        ]
    return faults + [
        f"{name} is set, and mlkata needs it for itself."
        for name, ours in HOOKS.items()
        if name.endswith("exporter_class") and _setting(config, name) not in (None, ours)
    ]


def _gradebook_faults(path: Path) -> list[str]:
    if not path.exists():
        return []
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as gradebook:
            is_versioned = gradebook.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchall()
            revisions = is_versioned and gradebook.execute("SELECT version_num FROM alembic_version").fetchall()
    except sqlite3.DatabaseError as error:
        return [f"gradebook.db cannot be read: {error}."]
    if revisions != [(GRADEBOOK_REVISION,)]:
        return [f"gradebook.db does not have nbgrader's schema {GRADEBOOK_REVISION}. Run `nbgrader db upgrade`."]
    return []
