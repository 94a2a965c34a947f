"""Markdown with TeX mathematics as HTML that needs no script, font or network."""

from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

_converter = LatexToMathML(fancy_error=False)


def markdown_html(text: str) -> str:
    """HTML and images in the text stay text, so a student's answer is safe to show."""
    return str(_parser().render(text))


def mathematics_errors(text: str) -> list[str]:
    """The formulas that cannot be typeset, each with the reason."""
    tokens = [inner for token in _parser().parse(text) for inner in [token, *(token.children or [])]]
    errors = []
    for token in tokens:
        if token.type.startswith("math_"):
            try:
                _converter.convert_with_local_state(token.content, displaystyle=True)
            except LatexError as error:
                errors.append(f"${token.content.strip()}$: {error}")
    return errors


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return parser.use(dollarmath_plugin, renderer=_mathml, allow_labels=False, double_inline=True)


def _mathml(formula: str, options: dict[str, Any]) -> str:
    try:
        return _converter.convert_with_local_state(formula, displaystyle=options["display_mode"])
    except LatexError:
        return f"<code>{escape(formula)}</code>"
