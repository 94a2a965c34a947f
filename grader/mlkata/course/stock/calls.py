"""What we ask nbgrader to do, because it owns the gradebook's schema and the format of a release."""

import logging
from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader.api import Base
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, create_engine, text
from traitlets.config.loader import PyFileConfigLoader

from mlkata.errors import UserError


def create_gradebook(path: Path) -> None:
    """nbgrader's own way runs the `alembic` program, which is not on PATH outside an activated environment."""
    engine = create_engine(URL.create("sqlite", database=str(path)))
    with engine.begin() as connection:
        connection.execute(text("BEGIN"))  # or each table waits for the disk by itself
        Base.metadata.create_all(connection)
        connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
        revision = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": revision})
    engine.dispose()


def generate_assignment(root: Path, name: str) -> None:
    """From source/ to release/ and the gradebook's cells, as `nbgrader generate_assignment --force` does."""
    config = PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(logging.StreamHandler())
    folders = CourseDirectory(config=config, root=str(root), assignment_id=name)
    try:
        GenerateAssignment(coursedir=folders, config=config, force=True, log=log).start()
    except NbGraderException as error:
        raise UserError(f"nbgrader could not generate {name}, for the reason above.") from error
