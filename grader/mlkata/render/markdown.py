"""Markdown with TeX mathematics as HTML that needs no script, font or network."""

import re
import unicodedata
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Anything past these limits is shown as it was typed. The converter recurses without a limit, so deep nesting would
# crash the process, and its time doubles with each bracket that is left open. A macro could hide either.
_LONGEST_TEXT = 30_000
_LONGEST_FORMULA = 1500
_MOST_GROUPS = 150
_MOST_BRACKETS = 16
_MACRO = re.compile(r"\\(?:(?:new|renew|provide)command|[egx]?def|let)(?![a-zA-Z])")
_PLAINLY_CLOSED = re.compile(r"\([a-zA-Z0-9 +,=|-]*\)")
_NAMED_BRACKET = re.compile(r"\\(?:\{|[lu]?l(?:[aA]ng|[pP]ar|[bB]ra|[vV]ert|floor|ceil|group|moust|corner))|[⌜⌞⎰]")

_converter = LatexToMathML(fancy_error=False)


def markdown_html(text: str) -> str:
    """HTML and images in the text stay text, so a student's answer is safe to show."""
    if len(text) > _LONGEST_TEXT:
        return f'<pre style="white-space:pre-wrap">{escape(text)}</pre>'
    return str(_parser().render(text))


def mathematics_errors(text: str) -> list[str]:
    """The formulas that cannot be typeset, each with the reason."""
    tokens = [inner for token in _parser().parse(text) for inner in [token, *(token.children or [])]]
    errors = []
    for token in tokens:
        if token.type.startswith(("math_", "amsmath")):
            try:
                _converted(token.content, displayed=True)
            except (LatexError, ValueError) as error:
                errors.append(f"${token.content.strip()}$: {error}")
    return errors


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.use(amsmath_plugin, renderer=lambda formula: _mathml(formula, displayed=True))
    return parser.use(
        dollarmath_plugin,
        renderer=lambda formula, options: _mathml(formula, displayed=options["display_mode"]),
        allow_labels=False,
        double_inline=True,
    )


def _mathml(formula: str, *, displayed: bool) -> str:
    try:
        return _converted(formula, displayed=displayed)
    except (LatexError, ValueError):
        return f"<code>{escape(formula)}</code>"


def _converted(formula: str, *, displayed: bool) -> str:
    if len(formula) > _LONGEST_FORMULA or formula.count("{") > _MOST_GROUPS or _brackets(formula) > _MOST_BRACKETS:
        raise ValueError("the formula is too long. Split it.")
    if _MACRO.search(formula):
        raise ValueError("a formula may not define a macro")
    return _converter.convert_with_local_state(formula, displaystyle=displayed)


def _brackets(formula: str) -> int:
    """How many opening brackets might be left open."""
    rest = _PLAINLY_CLOSED.sub(" ", formula)
    return sum(sign != "{" and unicodedata.category(sign) == "Ps" for sign in rest) + len(_NAMED_BRACKET.findall(rest))
