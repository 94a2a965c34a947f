"""Reading a number as a person types it, and deciding whether it is the answer."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable

ACCEPTED = "Give a fraction, a percentage, or a decimal to three significant digits."
_LONGEST = 200
# The reference may reach its value by iteration.
_NOISE = 1e-6

_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "⁄": "/", "。": ".", "^": "**", "²": "**2", "³": "**3", "≈": "="}
    | {fraction: f" {unicodedata.normalize('NFKC', fraction).replace('⁄', '/')}" for fraction in "½⅓⅔¼¾⅛⅜⅝⅞"}
)
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log2": math.log2,
}
_CONSTANTS = {"e": math.e, "pi": math.pi}
_REWRITES = [
    (r"^.*=|\s*(bits?|nats?)$", ""),
    (r"(?<![\d.e])0+(?=\d)", ""),
    (r"^\s*(-?)\s*(\d+) +(\d+/\d+)$", r"\1(\2+\3)"),
    (r"^\s*(-?0),(\d+)$", r"\1.\2"),
    (r"(√|\bln|\bsqrt)\s*([\d.]+)", r"\1(\2)"),
    ("√", "sqrt"),
    (r"([\d.]+)\s*%", r"(\1/100)"),
]


class NotANumber(Exception):
    """The message tells the learner how to type it instead."""


def read_number(typed: str) -> float:
    """The value of `3/8`, `0.375`, `37.5%` or a short calculation such as `1 - log2(3)/2`."""
    text = unicodedata.normalize("NFKC", typed[:_LONGEST].translate(_SIGNS)).translate(_SIGNS).lower().strip()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if "," in text:
        raise NotANumber("Type one number, with a point for decimals and no comma.")
    if re.search(r"\blog\b", text):
        raise NotANumber("Say which logarithm: ln(...) or log2(...).")
    try:
        value = _value(ast.parse(text.strip(), mode="eval").body) if len(typed) <= _LONGEST else math.nan
    except (SyntaxError, ValueError, ArithmeticError):
        value = math.nan
    if not math.isfinite(value):
        raise NotANumber("That is not a number. Type it like 3/8, 0.375, 37.5% or log2(3)/2.")
    return value


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
            return float(number)
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value(argument))
    raise ValueError


def agrees(given: float, answer: float, digits: int = 3) -> bool:
    """Whether `given` is within one unit of the answer's last significant digit. A whole answer needs no rounding."""
    gap = abs(given - answer)
    if gap <= _NOISE * min(1, abs(answer)) or max(abs(given), abs(answer)) < _NOISE:
        return True
    if abs(answer - round(answer)) < _NOISE:
        return gap < 1e-3 * min(1, abs(answer))
    return gap < 0.999 * 10.0 ** (math.floor(math.log10(abs(answer))) + 1 - digits)


def is_rounded_too_far(given: float, answer: float) -> bool:
    """Whether `given` is the answer to two significant digits, or to two decimals."""
    return given != 0 and not agrees(given, answer) and given in (float(f"{answer:.2g}"), round(answer, 2))


def shown(answer: float) -> str:
    return f"{round(answer, 9) + 0.0:.4g}" if abs(answer) < 1000 else f"{answer:.1f}".removesuffix(".0")
