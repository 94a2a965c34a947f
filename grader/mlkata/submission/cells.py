"""A submission as source text, and the marks by which a handout's own parts are known once metadata is lost."""

from typing import Literal

import msgspec

SETUP_OPENING = "# @title Set-up: run this cell first. It unpacks the self-checks.\nimport base64, zlib"
UNGRADED_MARK = "# Not graded: experiment freely."
QUESTION_HEADING = "### Written question"
TRY_IT_HEADING = "## Try it on data"
LAST_CHECK_HEADING = "## Before you hand in"


class Cell(msgspec.Struct, frozen=True, omit_defaults=True):
    """A notebook's cell or a whole module. `place` is how feedback refers to it."""

    place: str
    source: str
    kind: Literal["module", "code", "text"] = "module"
    # The notebook's execution count.
    ran: int | None = None
    # Handed-in files that this code names, with their contents.
    files: tuple[tuple[str, bytes], ...] = ()


# Source cells by module name: a topic, or a helper module that a topic imports.
Submission = dict[str, list[Cell]]


def one_module(topic: str, source: str) -> Submission:
    return {topic: [Cell(f"{topic}.py", source)]}
