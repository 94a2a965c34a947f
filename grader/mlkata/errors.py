"""Errors that end a command with a message instead of a traceback."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """Unusable input or usage. The message names the cause and, where it can, the fix."""


class BankError(UserError):
    """A fault in a bank's content. It is never the student's, so it holds a submission."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a mistyped name, with the likeliest correction."""
    names = list(known)
    close = difflib.get_close_matches(name.lower(), names, n=1)
    if close:
        advice = f"Did you mean '{close[0]}'?"
    else:
        advice = f"Choose from: {', '.join(names)}." if names else "There are none yet."
    return UserError(f"There is no {kind} called '{name}'. {advice}")
