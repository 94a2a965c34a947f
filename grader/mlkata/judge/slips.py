"""The solution with one slip in it, and words for that kind of slip which give none of the solution away."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

_SIGN = "wrong_sign", "a wrong sign on one term: a plus where a minus belongs, or the reverse."
_BRACKETS = "precedence", "missing brackets, so that a product or a division takes in too little. `1/2*m` is m/2."
_AXIS = "wrong_axis", "a sum, mean or maximum that runs along the wrong axis, or over the whole array."
_BASE = "logarithm_base", "a logarithm to the wrong base."
_EXTREME = "wrong_extreme", "the largest taken where the smallest is wanted, or the reverse."
_STRICT = "equality", "a comparison that treats equal values wrongly: < for ≤, or the reverse."
_REVERSED = "comparison_reversed", "a comparison that points the wrong way."
_BOUNDS = "loop_bounds", "a loop or range that is off by one at its start or its end."
_TOLERANCE = re.compile(r"\de-\d|finfo")
# A slip's source may use this name for the number of rows.
ROWS = "_mlkata_rows"
_WEIGHTS = {
    "* 2": ("term_doubled", "one term that is twice what it should be. Look for a missing ½ or an extra 2."),
    "/ 2": ("term_halved", "one term that is half what it should be. Look for an extra ½ or a missing 2."),
    f"/ {ROWS}": ("term_averaged", "one term divided by the number of rows: a mean where a sum belongs."),
    f"* {ROWS}": ("term_summed", "one term that is too large by the number of rows: a sum where a mean belongs."),
}
REWEIGHTED = {id for id, _ in _WEIGHTS.values()}
_NOT_SQUARED = "norm_not_squared", "a length where its square belongs."
_SYMBOLS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_COMPARISONS: dict[type, dict[str, tuple[str, str]]] = {
    ast.Lt: {"<=": _STRICT, ">": _REVERSED},
    ast.LtE: {"<": _STRICT, ">=": _REVERSED},
    ast.Gt: {">=": _STRICT, "<": _REVERSED},
    ast.GtE: {">": _STRICT, "<=": _REVERSED},
    ast.Eq: {"!=": ("test_negated", "a test for equality that picks out the very entries it should leave.")},
    ast.NotEq: {"==": ("test_negated", "a test for equality that picks out the very entries it should leave.")},
}
_EXTREMES = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum")]
_CONFUSED: list[tuple[str, str, tuple[str, str]]] = [
    *((a, b, _EXTREME) for pair in _EXTREMES for a, b in (pair, pair[::-1])),
    *((a, b, _BASE) for a, b in [("log", "log2"), ("log2", "log"), ("log", "log10"), ("log2", "log10")]),
    ("sum", "mean", ("mean_for_sum", "a mean where a sum belongs, in one step.")),
    ("mean", "sum", ("sum_for_mean", "a sum where a mean belongs, in one step.")),
    ("mean", "median", ("median_for_mean", "a median where a mean belongs.")),
    ("std", "var", ("variance_for_deviation", "a variance where a standard deviation belongs.")),
    ("var", "std", ("deviation_for_variance", "a standard deviation where a variance belongs.")),
    ("abs", "square", ("square_for_absolute", "a square where an absolute value belongs.")),
    ("zeros", "ones", ("starts_at_one", "ones where zeros belong, such as in a starting value.")),
    ("ones", "zeros", ("starts_at_zero", "zeros where ones belong.")),
    ("argmax", "max", ("value_for_position", "the largest value taken where its position is wanted.")),
    ("argmin", "min", ("value_for_position", "the smallest value taken where its position is wanted.")),
]
_FORGOTTEN = {
    "abs": "an absolute value",
    "sqrt": "a square root",
    "exp": "an exponential",
    "log": "a logarithm",
    "log2": "a logarithm",
    "clip": "a clip to the allowed range",
    "sort": "a sort",
    "sorted": "a sort",
    "inv": "a matrix inverse",
}


class Slip(NamedTuple):
    id: str
    explanation: str
    # The whole function, with the slip in it.
    source: bytes


def slips(source: str, parameters: Collection[str]) -> Iterator[Slip]:
    """Those of one function, given as `ast.unparse` writes it. Only `parameters` are ever called by name."""
    lines = source.encode().split(b"\n")
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    for node in _formula_nodes(function):
        for text, (id, explanation) in _changes(node, parameters):
            old = node.test if isinstance(node, ast.If) else node
            assert isinstance(old, ast.expr | ast.AugAssign) and old.end_lineno
            before, after = lines[old.lineno - 1][: old.col_offset], lines[old.end_lineno - 1][old.end_col_offset :]
            line = before + (f"({text})" if isinstance(old, ast.expr) else text).encode() + after
            yield Slip(id, explanation, b"\n".join([*lines[: old.lineno - 1], line, *lines[old.end_lineno :]]))


def _formula_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """A slip in a tolerance, or inside a comparison, only switches something off, as many other mistakes do."""
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if not isinstance(child, ast.AST) or isinstance(child, ast.arguments) or field == "returns":
                continue
            if not (isinstance(child, ast.Assign) and _TOLERANCE.search(ast.unparse(child))):
                yield child
                yield from () if isinstance(child, ast.Compare) else _formula_nodes(child)


Changes = Iterator[tuple[str, tuple[str, str]]]


def _changes(node: ast.AST, parameters: Collection[str]) -> Changes:
    match node:
        case ast.BinOp():
            yield from _arithmetic(node, parameters)
        case ast.Call():
            yield from _calls(node)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Name() | ast.Call() | ast.BinOp() | ast.Subscript() as operand):
            yield _text(operand), _SIGN
        case ast.AugAssign(target=target, op=ast.Add() | ast.Sub() as op, value=value):
            name = ast.unparse(target)
            yield f"{name} {'-' if isinstance(op, ast.Add) else '+'}= {_text(value)}", _SIGN
            yield f"{name} = {_text(value)}", ("overwritten", "a value that is replaced where it should be added to.")
        case ast.Attribute(attr="T", value=value):
            yield _text(value), ("transpose_missing", "a matrix used in place of its transpose, such as `Vt` for V.")
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            words = f"leaving the first entry of `{name}` out of one term, as if it were an intercept. Here it counts."
            yield f"{name} * (np.arange(len({name})) > 0)", (f"first_of_{name}_left_out", words)
            for other in (each for each in parameters if each != name):
                yield other, (f"{other}_for_{name}", f"using `{other}` in one place where `{name}` belongs.")
        # A helper's comparisons are too far from the task for words about them to mean much.
        case ast.Compare(left=left, ops=[op], comparators=[right]) if parameters:
            for symbol, kind in _COMPARISONS.get(type(op), {}).items():
                yield f"{_text(left)} {symbol} {_text(right)}", kind
        case ast.If(orelse=[], body=[ast.Return() | ast.Break() | ast.Continue()], test=test):
            tests = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) else [test]
            for dropped in tests:
                kept = " or ".join(_text(each) for each in tests if each is not dropped) or "False"
                yield kept, ("rule_missing", "a special case or a stopping rule that is missing.")


def _arithmetic(node: ast.BinOp, parameters: Collection[str]) -> Changes:
    left, right = _text(node.left), _text(node.right)
    match node.op:
        case ast.Add() | ast.Sub():
            is_sum = isinstance(node.op, ast.Add)
            yield f"{left} {'-' if is_sum else '+'} {right}", _SIGN
            if not is_sum:
                yield f"{right} - {left}", ("difference_reversed", "a subtraction the wrong way round.")
            yield left, _left_out("term", node.right, parameters)
            yield right if is_sum else f"-{right}", _left_out("term", node.left, parameters)
            symbol = _SYMBOLS[type(node.op)]
            for weight, kind in _WEIGHTS.items():
                if not isinstance(node.left, ast.Constant):
                    yield f"{left} {weight} {symbol} {right}", kind
                if not isinstance(node.right, ast.Constant):
                    yield f"{left} {symbol} {right} {weight}", kind
        case ast.Mult():
            yield left, _left_out("factor", node.right, parameters)
            yield right, _left_out("factor", node.left, parameters)
            yield f"{left} / {right}", ("divided_for_multiplied", "a division where a multiplication belongs.")
        case ast.Div():
            yield left, _left_out("divisor", node.right, parameters)
            yield f"{left} * {right}", ("multiplied_for_divided", "a multiplication where a division belongs.")
            yield f"{right} / {left}", ("ratio_upside_down", "a ratio that is upside down.")
            yield f"{left} // {right}", ("floor_division", "`//` where `/` belongs, which drops the fraction.")
        case ast.Pow():
            yield left, ("power_missing", "a square or other power that is left out.")
            yield f"{left} * {right}", ("product_for_power", "`*` where `**` belongs.")
        case ast.MatMult():
            if left == right:
                yield f"np.sqrt({left} @ {right})", _NOT_SQUARED
            elif isinstance(node.left, ast.BinOp) and left.endswith(f"* {right[1:-1]})"):
                yield f"{_text(node.left.left)} * np.sqrt({right} @ {right})", _NOT_SQUARED
            words = "a plain mean or sum where a weighted one belongs."
            for kept in (left, right):
                yield f"np.mean({kept}, axis=0)", ("not_weighted", words)
                yield f"np.sum({kept}, axis=0)", ("not_weighted", words)
            yield (
                f"{left} * {right}",
                ("entrywise_product", "`*`, entry by entry, where the matrix product `@` belongs."),
            )
    if isinstance(node.op, ast.Mult | ast.Div):
        symbol = _SYMBOLS[type(node.op)]
        if isinstance(node.left, ast.BinOp) and isinstance(node.left.op, ast.Add | ast.Sub):
            yield f"{left[1:-1]} {symbol} {right}", _BRACKETS
        if isinstance(node.right, ast.BinOp) and type(node.right.op) in _SYMBOLS:
            yield f"{left} {symbol} {right[1:-1]}", _BRACKETS


def _left_out(noun: str, node: ast.expr, parameters: Collection[str]) -> tuple[str, str]:
    if isinstance(node, ast.Name) and node.id in parameters:
        return f"{noun}_{node.id}_missing", f"leaving out `{node.id}` in one place where it is a {noun}."
    kind = "constant " * isinstance(node, ast.Constant) + noun
    return f"{kind.replace(' ', '_')}_missing", f"a formula with one {kind} left out."


def _calls(node: ast.Call) -> Changes:
    function = ast.unparse(node.func)
    owner, dot, name = function.rpartition(".")
    arguments = [ast.unparse(each) for each in node.args]
    keywords = {each.arg or "": ast.unparse(each) for each in node.keywords}

    def call(called: str = function, given: list[str] = arguments, **changed: str) -> str:
        return f"{called}({', '.join(filter(None, [*given, *{**keywords, **changed}.values()]))})"

    for right, wrong, kind in _CONFUSED:
        if name == right:
            yield call(owner + dot + wrong), kind
    if name in _FORGOTTEN and arguments:
        yield arguments[0], (f"{name}_missing", f"{_FORGOTTEN[name]} that is left out.")
    if name in ("maximum", "minimum") and len(arguments) == 2:
        for kept in arguments:
            yield kept, ("bound_missing", "a value that is not held to its bound: a maximum or minimum is left out.")
    if name == "sum" and "** 2" in call():
        yield f"np.sqrt({call()})", _NOT_SQUARED
    if name == "norm":
        yield f"{call()} ** 2", ("norm_squared", "a squared length where the length itself belongs.")
    if name in ("log", "log2") and arguments:
        for power in (0, 2, 3, 4, 5, 6):
            words = "a constant added inside a logarithm, which shifts the result. Treat zeros apart instead."
            yield call(given=[f"({arguments[0]}) + 1e-{power}"]), ("guard_in_logarithm", words)
            yield f"-{call(given=[f'1 / ({arguments[0]}) + 1e-{power}'])}", ("guard_in_logarithm", words)
    if name == "len":
        for step in "+-":
            yield f"{call()} {step} 1", ("count_off_by_one", "a count that is off by one, such as n - 1 for n.")
    if name in ("std", "var"):
        yield call(ddof="ddof=1"), ("sample_variance", "a variance that is divided by n - 1 where n belongs.")
    if name == "eye":
        words = "adding to every entry of a matrix, where only its diagonal is meant."
        yield f"np.ones_like({call()})", ("ones_for_identity", words)
        words = "leaving the first parameter out of the penalty, as if it were an intercept. Here it counts."
        yield f"{call()} * (np.arange(len({call()})) > 0)", ("first_not_penalised", words)
    if "axis" in keywords:
        for axis in ("axis=0", "axis=1", "axis=None"):
            yield call(axis=axis), _AXIS
    if "keepdims" in keywords:
        words = "a missing `keepdims=True`, so that each row's figure is applied to a column."
        yield call(keepdims=""), ("keepdims_missing", words)
    if name in ("range", "arange") and 0 < len(arguments) < 3:
        start, stop = ["0", *arguments][-2:]
        for first, last in ((0, -1), (0, 1), (1, 0), (1, 1)):
            yield call(given=[f"({start}) + {first}", f"({stop}) + {last}"]), _BOUNDS


def _text(node: ast.expr) -> str:
    return f"({ast.unparse(node)})"
