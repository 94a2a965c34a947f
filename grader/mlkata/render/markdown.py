"""Markdown with TeX mathematics and pasted pictures, as HTML that needs no script, font or network.

Formulas are lifted out before the Markdown is read, as Jupyter does. Otherwise a line of one that starts with a minus
sign would begin a list, and a bar would end a table's cell.
"""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mlkata.render.mathematics import FORMULA, Formula

# Longer text is shown as it was typed. Pictures do not count.
_LONGEST_TEXT = 30_000

_FENCE = r"^[ >]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ >]*+(?P=fence)|\Z)"
_CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?:(?!\n[ \t]*\n).)+?(?<!`)(?P=ticks)(?!`)"
_CODE_OR_FORMULA = re.compile(rf"{_FENCE}|{_CODE_SPAN}|(?P<formula>{FORMULA})|\\.", re.DOTALL | re.MULTILINE)
# Markdown leaves characters for private use alone.
_LIFTED = re.compile("\ue000([0-9]{1,5})\ue001")

_DATA = re.compile(r"data:[\w/+.-]{1,50};base64,[A-Za-z0-9+/=]*")
# SVG is left out because it can hold a script.
_RASTER = re.compile(r"data:image/(?:png|jpe?g|gif|webp|bmp|avif);")
# The only way to set a picture's size in a notebook.
_IMG_TAG = re.compile(r"""<img\s[^<>]{0,500}?\bsrc\s*=\s*["']?(pasted-picture-\d+)[^<>]{0,500}>""", re.IGNORECASE)


class _Lifted:
    """A text with short stand-ins for its pictures and formulas."""

    def __init__(self, text: str) -> None:
        self.pictures: dict[str, str] = {}
        self.formulas: dict[int, Formula] = {}
        self.text = _IMG_TAG.sub(r"![](\1)", _DATA.sub(self._lift_picture, text))
        self.is_too_long = len(self.text) > _LONGEST_TEXT
        if not self.is_too_long:
            self.text = _CODE_OR_FORMULA.sub(self._lift_formula, self.text)

    def _lift_picture(self, found: re.Match[str]) -> str:
        name = f"pasted-picture-{len(self.pictures) + 1}"
        self.pictures[name] = found[0]
        return name

    def _lift_formula(self, found: re.Match[str]) -> str:
        if not found["formula"]:
            return found[0]
        number = len(self.formulas)
        self.formulas[number] = Formula.found(found)
        return f"\ue000{number}\ue001"

    # Each of these gives a thing out once, so that no text can multiply its own size.

    def picture(self, address: str, description: str = "") -> str:
        data = self.pictures.pop(address, "")
        if _RASTER.match(data):
            return f'<img src="{data}" alt="{escape(description or "A pasted picture")}" style="max-width:100%">'
        what = data.partition(";")[0].removeprefix("data:") or address
        return f"<em>[A picture that is not shown here: {escape(what[:200])}]</em>"

    def put_back(self, html: str, *, is_typeset: bool) -> str:
        def formula(found: re.Match[str]) -> str:
            one = self.formulas.pop(int(found[1]), None)
            return "" if one is None else one.html() if is_typeset else escape(one.typed)

        return _LIFTED.sub(formula, html)


def markdown_html(text: str) -> str:
    """HTML in the text stays text and nothing is fetched, so a student's answer is safe to show."""
    lifted = _Lifted(text)
    if lifted.is_too_long:
        html = f'<pre style="white-space:pre-wrap">{escape(lifted.text)}</pre>'
    else:
        # What is left by then stands in code or in a link's title.
        html = lifted.put_back(_parser().render(lifted.text, {"lifted": lifted}), is_typeset=False)
    # A picture that the Markdown failed to place is still a part of the answer.
    return html + "".join(f"<p>{lifted.picture(name)}</p>" for name in list(lifted.pictures))


def mathematics_errors(text: str) -> list[str]:
    """The formulas that cannot be typeset, each with the reason."""
    formulas = [Formula.found(found) for found in _CODE_OR_FORMULA.finditer(text) if found["formula"]]
    return [f"${formula.tex}$: {error}" for formula in formulas if (error := formula.error())]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.add_render_rule("text", _text)
    parser.add_render_rule("image", _image)
    return parser


def _text(renderer: object, tokens: Sequence[Token], index: int, options: object, env: Any) -> str:
    lifted: _Lifted = env["lifted"]
    return lifted.put_back(escape(tokens[index].content, quote=False), is_typeset=True)


def _image(renderer: object, tokens: Sequence[Token], index: int, options: object, env: Any) -> str:
    lifted: _Lifted = env["lifted"]
    return lifted.picture(str(tokens[index].attrs["src"]), tokens[index].content)
