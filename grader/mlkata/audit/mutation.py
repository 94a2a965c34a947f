"""Making mutants of a solution: small slips of the kinds that people make in NumPy code.

General mutation tools know operators and literals but not `.T`, `axis` or `argmin`, where most slips are.
"""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

_OPERATORS: dict[type, list[Any]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_PAIRS = "min max, argmin argmax, minimum maximum, sum mean, log log2, zeros ones, any all, std var, floor ceil"
_CONFUSED = {a: b for pair in _PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}
_FORGOTTEN = ("abs", "sqrt", "exp", "log", "sign", "sorted", "sort", "unique", "clip")
# A larger literal is an iteration count or the like, and one more changes nothing.
_LARGEST_MUTATED = 20


class Mutant(NamedTuple):
    name: str
    function: str
    # The mutated function or class alone. Put after the solution, it replaces the original.
    source: str


def mutants(tree: ast.Module) -> Iterator[Mutant]:
    seen: Counter[str] = Counter()
    for function in tree.body:
        if not isinstance(function, ast.FunctionDef | ast.ClassDef):
            continue
        # A class below may inherit from this one, so it is defined again too.
        below = tree.body[tree.body.index(function) + 1 :] if isinstance(function, ast.ClassDef) else []
        heirs = [node for node in below if isinstance(node, ast.ClassDef) and node.bases]
        for node in list(_nodes(function)):
            for replacement in _replacements(node):
                name = f"{function.name}: {_label(function, node, replacement)}"
                seen[name] += 1
                suffix = f" #{seen[name]}" if seen[name] > 1 else ""
                source = "\n".join(map(ast.unparse, [_with(function, node, replacement), *heirs]))
                yield Mutant(name + suffix, function.name, source)


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Everything that runs, in source order: no annotations, defaults or decorators."""
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns", "decorator_list") and not isinstance(value, ast.arguments):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield child
                    yield from _nodes(child)


def _replacements(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            return [_changed(node, op=other()) for other in _OPERATORS.get(type(op), [])]
        case ast.Compare(ops=[op, *rest]):
            return [_changed(node, ops=[other(), *rest]) for other in _OPERATORS[type(op)]]
        case ast.UnaryOp(operand=kept) | ast.Attribute(attr="T", value=kept):
            return [kept]
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value) | float(value)) if value <= _LARGEST_MUTATED:
            return [ast.Constant(value + 1)]
        case ast.keyword(arg="axis", value=ast.Constant(value=1)):
            return [ast.keyword("axis", ast.Constant(0))]
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name) as function, args=arguments):
            field = "id" if isinstance(function, ast.Name) else "attr"
            confused = (
                [_changed(node, func=_changed(function, **{field: _CONFUSED[name]}))] if name in _CONFUSED else []
            )
            return [*confused, *(arguments[:1] if name in _FORGOTTEN else [])]
        case ast.If(orelse=[]):
            return [ast.Pass()]
    return []


def _changed(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _with(root: ast.AST, node: ast.AST, replacement: ast.AST) -> ast.AST:
    # deepcopy takes the replacement for the copy that it has already made of the node.
    return copy.deepcopy(root, {id(node): replacement})


def _label(function: ast.stmt, node: ast.AST, replacement: ast.AST) -> str:
    if isinstance(node, ast.If):
        return f"without `if {ast.unparse(node.test)}`"
    shown = node
    while len(ast.unparse(shown)) < 8:  # a bare `1 -> 2` would not say which 1
        parent = next(other for other in ast.walk(function) if shown in ast.iter_child_nodes(other))
        if hasattr(parent, "body") and not isinstance(parent, ast.expr):
            break
        shown = parent
    return f"{ast.unparse(shown)} -> {ast.unparse(_with(shown, node, replacement))}"
