"""TeX as plain text that a terminal can show, by way of the MathML that the lesson pages use."""

import html
import re
import unicodedata
from xml.etree import ElementTree

from math_core import LatexError, LatexToMathML

_RAISED = dict(zip("0123456789+−()niT⊤*∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵀᵀ**′"))
_LOWERED = dict(zip("0123456789+−=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"))
_ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˜": "\u0303", "˙": "\u0307"}
_RELATIONS = "=<>≤≥≠≈≡∝∈∉⊂⊆→←⇒⇔⟺⟹↦≫≪∼∣×"
_SIGNS = "+−±"
_SIMPLE = re.compile(r"[\d.]+|[^\W\d][\u0300-\u036f]?[⁰-₟²³¹ᵀᵢ-ᵥⱼ]*|[A-Za-z]?\([^()]*\)|‖[^‖]*‖[⁰-₟²³¹]*|\|[^|]*\||∞")
_VULGAR = {("1", "2"): "½", ("1", "4"): "¼"}
_HTML_ENTITY = re.compile(r"&(?!lt;|gt;|amp;)\w+;")
_converter = LatexToMathML(fancy_error=False)


def plain_mathematics(tex: str) -> str:
    """One line for each row of the formula, or the TeX itself if it cannot be read."""
    try:
        mathml = _converter.convert_with_local_state(tex, displaystyle=True)
        root = ElementTree.fromstring(_HTML_ENTITY.sub(lambda found: html.unescape(found[0]), mathml))
    except (LatexError, ElementTree.ParseError):
        return tex
    lines = [re.sub(r" +", " ", line).strip() for line in _text(root).split("\n")]
    return "\n".join(re.sub(r"(?<=[(\[]) | (?=[)\],.;])", "", line) for line in lines).replace("\t", "   ")


def _text(node: ElementTree.Element) -> str:
    if node.tag in ("mi", "mn", "mo", "mtext"):
        return _token(node)
    parts = [_text(child) for child in node]
    match node.tag, parts:
        case "mfrac", [top, bottom]:
            if node.get("linethickness", "").startswith("0"):
                return f"{top} choose {bottom}"
            return _VULGAR.get((top, bottom)) or f" {_grouped(top)}/{_grouped(bottom)} "
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mroot", [base, degree]:
            return f"{_grouped(base)}^(1/{degree})"
        case "mover", [base, accent] if accent in _ACCENTS or unicodedata.combining(accent[:1] or " "):
            return _grouped(base) + _ACCENTS.get(accent, accent)
        case "msup" | "mover", [base, up]:
            return _scripted(base, "", up)
        case "msub" | "munder", [base, down]:
            return _scripted(base, down, "")
        case "msubsup" | "munderover", [base, down, up]:
            return _scripted(base, down, up)
        case "mspace", _ if node.get("width"):
            return "\t" if re.match(r"[1-9]\d*(\.\d+)?em", node.get("width", "")) else " "
        case "mphantom" | "annotation", _:
            return ""
        case "mtable", _:
            return "\n".join(" ".join(map(_text, row)) for row in node)
    return _row(node, parts)


def _row(node: ElementTree.Element, parts: list[str]) -> str:
    for index, child in enumerate(node):
        before = parts[index - 1].strip() if index else ""
        if child.tag == "mtable" and before in ("(", "[", "{"):
            cell_gap = " " if before == "{" else ", "
            parts[index] = "; ".join(cell_gap.join(_text(cell).strip() for cell in row) for row in child)
            parts[index] += "}" * (before == "{")
        elif child.tag == "mfrac" and "/" in parts[index] and _starts_a_factor("".join(parts[index + 1 :])):
            parts[index] = f" ({parts[index].strip()}) "
        elif parts[index] and parts[index] in _SIGNS and before and before[-1] not in f"([{{,{_RELATIONS}":
            parts[index] = f" {parts[index]} "
    return "".join(parts)


def _starts_a_factor(text: str) -> bool:
    return bool(re.match(r" *[\w(\[‖∑∏√]", text))


def _token(node: ElementTree.Element) -> str:
    # Bold and script letters are missing from most terminal fonts.
    text = "".join(unicodedata.normalize("NFKC", c) if c >= "\U0001d400" else c for c in "".join(node.itertext()))
    text = re.sub("[\u2061-\u2064\ufe00-\ufe0f]", "", text).replace("\xa0", " ")
    if node.tag == "mtext" or not text:
        return text
    if text in _RELATIONS or text in "∑∏" or (len(text) > 1 and text.isalpha()):
        return f" {text} "
    return f"{text} " if text in ",;" else text


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _scripted(base: str, down: str, up: str) -> str:
    scripts = _script(down, "_", _LOWERED) + _script(up, "^", _RAISED)
    needs_gap = base.endswith(" ") or bool(re.search(r"[_^][^()]+$", scripts))
    return base.rstrip() + scripts + " " * needs_gap


def _script(text: str, sign: str, small: dict[str, str]) -> str:
    tight = re.sub(rf" *([{_RELATIONS}{_SIGNS},]) *", r"\1", text.strip())
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    return sign + (tight if tight.isalnum() else _grouped(tight))
