"""What we ask nbgrader to do, because it owns the gradebook's schema and the format of a release."""

import logging
import sys
from contextlib import chdir
from pathlib import Path

from alembic.script import ScriptDirectory
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Base
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, create_engine, text
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from mlkata.course.stock.config import FILE
from mlkata.errors import UserError


def create_gradebook(path: Path) -> None:
    """nbgrader's own way runs the `alembic` program, which is not on PATH outside an activated environment."""
    unfinished = path.with_name(f"{path.name}.part")
    unfinished.unlink(missing_ok=True)
    engine = create_engine(URL.create("sqlite", database=str(unfinished)))
    with engine.begin() as connection:
        connection.execute(text("BEGIN"))  # or each table waits for the disk by itself
        Base.metadata.create_all(connection)
        connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
        revision = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": revision})
    engine.dispose()
    unfinished.rename(path)


def load_config(root: Path) -> Config:
    """As a stock command in `root` would read it, except that an error in it is an error."""
    config = Config()
    sys.path.insert(0, str(root))  # for the instructor's plugins
    try:
        for folder in (*reversed(jupyter_config_path()), str(root)):
            if (path := Path(folder, FILE)).is_file():
                with chdir(root):
                    config.merge(PyFileConfigLoader(str(path)).load_config())
    except Exception as error:
        raise UserError(f"{path} has an error, so nbgrader would ignore it: {error}") from error
    finally:
        sys.path.remove(str(root))
    return config


def generate_assignment(root: Path, name: str, release: Path) -> None:
    """From source/NAME to `release`/NAME and the gradebook's cells, as `nbgrader generate_assignment` does."""
    config = load_config(root)
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(logging.StreamHandler())
    folders = CourseDirectory(config=config)
    folders.root, folders.assignment_id = str(root), name
    folders.db_url = f"sqlite:///{root / 'gradebook.db'}"
    folders.release_directory = str(release.relative_to(root))
    sys.path.insert(0, str(root))
    try:
        GenerateAssignment(coursedir=folders, config=config, force=True, log=log).start()
    except NbGraderException as error:
        raise UserError(f"nbgrader could not generate {name}, for the reason above.") from error
    finally:
        sys.path.remove(str(root))
