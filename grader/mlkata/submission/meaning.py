"""What one top-level statement does with names."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from mlkata.submission.parsing import Piece

# "function" and "constant" evaluate nothing, so they surely replace what the name held. A "definition" is a class,
# a lambda, or a function with decorators or computed defaults.
Kind = Literal["stub", "function", "constant", "definition", "import", "code", "broken"]
Names = frozenset[str]

# Bound by a statement whose names only running it can tell.
ANY = "*"
_NONE: Names = frozenset()
_REFLECTION = frozenset({"globals", "vars", "locals", "exec", "__run__"})
_LITERAL = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Tuple, ast.unaryop, ast.operator, ast.Load)
_MEANT = re.compile(r"(?:\A[ \t]*|^)(?:def|class)\s+(\w+)|^(\w+)\s*=", re.MULTILINE)


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    binds: Names = _NONE
    # The functions that it defines, or was meant to.
    defines: Names = _NONE
    # The globals that it reads while it runs, and those that its functions read when they are called.
    now: Names = _NONE
    later: Names = _NONE
    # The globals that its functions assign, and those whose attributes it sets.
    sets: Names = _NONE
    patches: Names = _NONE
    # Each module that it may import, as (leading dots, name).
    imports: tuple[tuple[int, str], ...] = ()


def meaning_of(piece: Piece) -> Meaning:
    """Raises SyntaxError for what Python parses but cannot scope, such as a misplaced `nonlocal`."""
    if piece.error:
        meant = _MEANT.findall(piece.text)
        functions = frozenset(function for function, _ in meant if function)
        return Meaning("broken", functions.union(name for _, name in meant if name), functions)
    first, kind = piece.nodes[0], _kind(piece.nodes)
    if kind == "stub":
        assert isinstance(first, ast.FunctionDef | ast.ClassDef)
        heading = [*first.bases, *first.decorator_list] if isinstance(first, ast.ClassDef) else []
        bases = frozenset(node.id for each in heading for node in ast.walk(each) if isinstance(node, ast.Name))
        return Meaning(kind, frozenset([first.name]), frozenset([first.name]), bases)
    table = symtable.symtable(piece.text, "", "exec")
    symbols = table.get_symbols()
    binds = frozenset(each.get_name() for each in symbols if each.is_assigned() or each.is_imported())
    now = frozenset(each.get_name() for each in symbols if each.is_referenced())
    inner = list(_inner_tables(table))
    later = frozenset(name for each in inner for name in _globals_in(each))
    found = Meaning(kind, binds, binds.intersection(each.get_name() for each in inner), now, later)
    if "global" in piece.text:
        declared = (symbol for each in inner for symbol in each.get_symbols() if symbol.is_declared_global())
        found = replace(found, sets=frozenset(symbol.get_name() for symbol in declared))
    if "import" in piece.text:
        imports = [
            node for top in piece.nodes for node in ast.walk(top) if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        is_star = any(alias.name == "*" for node in imports for alias in node.names)
        found = replace(found, imports=tuple(_modules(imports)), binds=binds | {ANY} if is_star else binds)
    if kind == "function":
        return replace(found, now=_NONE)
    if kind == "definition":
        # A class's body and a default's comprehension run at once, but what they name is followed either way.
        decorators = getattr(first, "decorator_list", [])
        return replace(found, defines=binds, patches=_owners([getattr(each, "func", each) for each in decorators]))
    if kind != "code":
        return found
    nodes = [node for top in piece.nodes for node in ast.walk(top)]
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)]
    changed = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    now |= later | {target.id for target in changed if isinstance(target, ast.Name)}
    binds = found.binds | {ANY} if now & _REFLECTION or "setattr" in now else found.binds
    return replace(found, binds=binds, now=now, patches=_owners(stored))


def _kind(nodes: list[ast.stmt]) -> Kind:
    match nodes:
        case [ast.FunctionDef() as function] if _is_stub(function):
            return "stub"
        case [ast.ClassDef() as definition] if _is_stub_class(definition):
            return "stub"
        case [ast.FunctionDef(decorator_list=[], args=arguments)] if all(
            isinstance(value, ast.Constant | None) for value in [*arguments.defaults, *arguments.kw_defaults]
        ):
            return "function"
        case [ast.FunctionDef() | ast.ClassDef() | ast.Assign(targets=[ast.Name()], value=ast.Lambda())]:
            return "definition"
        case [ast.Assign(targets=[ast.Name()], value=value) | ast.AnnAssign(target=ast.Name(), value=value)] if (
            value and all(isinstance(node, _LITERAL) for node in ast.walk(value))
        ):
            return "constant"
    return "import" if all(isinstance(node, ast.Import | ast.ImportFrom) for node in nodes) else "code"


def _is_stub(function: ast.FunctionDef) -> bool:
    """Whether it does nothing but raise NotImplementedError."""
    if any("dispatch" in ast.unparse(decorator) for decorator in function.decorator_list):
        return False  # its bodies are registered further down
    match function.body[ast.get_docstring(function, clean=False) is not None :]:
        case [ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name)))]:
            return name == "NotImplementedError"
    return False


def _is_stub_class(definition: ast.ClassDef) -> bool:
    """Whether it has methods, and nothing but stubs for them."""
    members = definition.body[ast.get_docstring(definition, clean=False) is not None :]
    fields = [each for each in members if isinstance(each, ast.AnnAssign) and definition.decorator_list]
    methods = [each for each in members if each not in fields]
    return bool(methods) and all(isinstance(each, ast.FunctionDef) and _is_stub(each) for each in methods)


def _inner_tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    pending = table.get_children()
    while pending:
        yield (inner := pending.pop())
        pending += inner.get_children()


def _globals_in(table: symtable.SymbolTable) -> list[str]:
    if isinstance(table, symtable.Function):
        return list(table.get_globals())
    return [symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced()]


def _modules(imports: list[ast.Import | ast.ImportFrom]) -> Iterator[tuple[int, str]]:
    for node in imports:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        else:
            members = [alias.name for alias in node.names if alias.name != "*"]
            yield from ((node.level, f"{node.module or ''}.{member}".strip(".")) for member in ["", *members])


def _owners(nodes: list[ast.AST]) -> Names:
    """`np` for `np.float`, and `tables` for `tables[0].size`."""
    found = set()
    for node in (node for node in nodes if not isinstance(node, ast.Name)):
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            found.add(node.id)
    return frozenset(found)
