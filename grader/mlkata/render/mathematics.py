"""TeX formulas: finding them in Markdown, and typesetting them as MathML."""

import re
import unicodedata
from html import escape
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

# Anything past these limits is shown as it was typed. The converter recurses without a limit, so deep nesting would
# crash the process, and its time doubles with each bracket that is left open. A macro could hide either.
_LONGEST_FORMULA = 1500
_MOST_GROUPS = 150
_MOST_BRACKETS = 16
_MACRO = re.compile(r"\\(?:(?:new|renew|provide)command|[egx]?def|let)(?![a-zA-Z])")
_PLAINLY_CLOSED = re.compile(r"\([a-zA-Z0-9 +,=|-]*\)")
_NAMED_BRACKET = re.compile(r"\\(?:\{|[lu]?l(?:[aA]ng|[pP]ar|[bB]ra|[vV]ert|floor|ceil|group|moust|corner))|[⌜⌞⎰]")

_ENVIRONMENTS = (
    "equation|displaymath|multline|gather(?:ed)?|(?:fl)?align(?:ed)?(?:at)?|eqnarray|split|cases|array|[pbBvV]?matrix"
)
_SAME_PARAGRAPH = r"(?!\n[ \t]*\n)"
# As in \\[2pt], which opens no formula.
_ROW_GAP = r"-?[\d.]{1,5} ?(?:pt|e[mx]|[mc]m)\]"
# No formula holds its own opening mark, so a search from each unclosed one stops at the next and none is quadratic.
# Jupyter's users double the backslash of \( and \[.
FORMULA = "|".join(
    [
        rf"\$\$(?P<dollars>(?:\\.|{_SAME_PARAGRAPH}[^\\])+?|[^$`]+?)\$\$",
        rf"\$(?P<dollar>(?:\\.|{_SAME_PARAGRAPH}[^\\$`])++)\$",
        rf"\\\\?\((?P<round>(?:{_SAME_PARAGRAPH}(?!\\\().)+?)\\\\?\)",
        rf"\\\\?\[(?!{_ROW_GAP})(?P<square>(?:(?!\\\[(?!{_ROW_GAP})).)+?)\\\\?\]",
        rf"(?P<whole>\\begin\{{(?P<kind>(?:{_ENVIRONMENTS})\*?)\}}"
        rf"(?:(?!\\begin\{{(?P=kind)\}}).)*?\\end\{{(?P=kind)\}})",
    ]
)

_RESPELLINGS = [
    (r"\\(begin|end)\{split\}", r"\\\1{aligned}"),
    (r"\\(begin|end)\{(?:eqnarray|flalign|alignat)(\*?)\}(?:\{\d\})?", r"\\\1{align\2}"),
    (r"\\(begin|end)\{displaymath\}", r"\\\1{equation*}"),
    (r"\\mbox\b", r"\\text"),
    (rf"\\\\\[{_ROW_GAP}", r"\\\\"),
]

# A \label becomes an id, which must not take the place of one of the page's own.
_converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, id_prefix="formula-")


class Formula(NamedTuple):
    tex: str
    is_displayed: bool
    # With its opening and closing marks.
    typed: str

    @classmethod
    def found(cls, match: re.Match[str]) -> "Formula":
        """From a match of FORMULA."""
        inline = match["dollar"] or match["round"]
        tex = inline or match["dollars"] or match["square"] or match["whole"]
        if match.string[match.string.rfind("\n", 0, match.start()) + 1] == ">":
            tex = re.sub(r"\n[ >]*>", "\n", tex)  # it is in a quotation
        return cls(tex.strip(), not inline, match[0])

    def html(self) -> str:
        try:
            inner = self._mathml()
        except (LatexError, ValueError):
            inner = f"<code>{escape(self.tex)}</code>"
        if self.is_displayed:
            return f'<span class="math block" style="display:block">{inner}</span>'
        return f'<span class="math inline">{inner}</span>'

    def error(self) -> str:
        """Why it cannot be typeset, if it cannot."""
        try:
            self._mathml()
        except (LatexError, ValueError) as error:
            return str(error)
        return ""

    def _mathml(self) -> str:
        tex = self.tex
        if len(tex) > _LONGEST_FORMULA or tex.count("{") > _MOST_GROUPS or _brackets(tex) > _MOST_BRACKETS:
            raise ValueError("the formula is too long. Split it.")
        if _MACRO.search(tex):
            raise ValueError("a formula may not define a macro")
        return _converter.convert_with_local_state(_respelled(tex), displaystyle=self.is_displayed)


def _respelled(tex: str) -> str:
    """What Jupyter's MathJax takes, in the converter's narrower dialect."""
    for pattern, replacement in _RESPELLINGS:
        tex = re.sub(pattern, replacement, tex)
    if "\\begin" not in tex and "\\\\" in tex and "\\substack" not in tex:
        return rf"\begin{{gather*}}{tex}\end{{gather*}}"
    if re.search(r"\\(?:tag|label)\b", tex) and not re.match(r"\\begin\{(?:equation|align|gather|multline)\*?\}", tex):
        return rf"\begin{{equation*}}{tex}\end{{equation*}}"
    return tex


def _brackets(tex: str) -> int:
    """How many opening brackets might be left open."""
    rest = _PLAINLY_CLOSED.sub(" ", tex)
    return sum(sign != "{" and unicodedata.category(sign) == "Ps" for sign in rest) + len(_NAMED_BRACKET.findall(rest))
