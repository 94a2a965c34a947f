"""Where we meet stock nbgrader. Importing it takes seconds, so only this package does, and only on demand."""

from importlib.util import find_spec

from mlkata.errors import UserError


def require_nbgrader() -> None:
    if not find_spec("nbgrader"):
        raise UserError("A course needs nbgrader. Install mlkata with the extra `teach`.")
