"""Python source as HTML. Pygments would cost several times the rest of a feedback page."""

import keyword
import re
from collections.abc import Collection
from html import escape

from mlkata.portable.result import Excerpt

# An unclosed string runs to the end of its line or cell, so that no input makes the search quadratic.
STRING = r'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?'''
COMMENT = r"#.*"

_COLOURED = re.compile(rf"({STRING}|{COMMENT}|\b(?:{'|'.join(keyword.kwlist)})\b)")


def code_html(excerpt: Excerpt, marked: Collection[int] = ()) -> str:
    """A listing with the student's own line numbers, in which the `marked` lines stand out."""
    pieces = _COLOURED.split(escape(excerpt.text, quote=False))
    pieces[1::2] = map(_coloured, pieces[1::2])
    lines = enumerate("".join(pieces).split("\n"), excerpt.first_line)
    rows = "".join(f"<div{' class=marked' if n in marked else ''} data-line={n}>{line}</div>" for n, line in lines)
    return f'<div class="code">{rows}</div>'


def _coloured(piece: str) -> str:
    if piece[0].isalpha():
        return f"<b>{piece}</b>"
    return "<i>" + piece.replace("\n", "</i>\n<i>") + "</i>"
