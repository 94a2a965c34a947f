"""Reading a solution's classes: which methods they have, and what their stubs look like."""

import ast
import copy
import textwrap

from mlkata.portable.scripts import Methods

# What a class may inherit from scikit-learn's base classes, whose source we do not read.
_INHERITED: Methods = {
    "fit_predict": (["X", "y"], False),
    "fit_transform": (["X", "y"], False),
    "get_params": ([], False),
    "score": (["X", "y"], False),
    "set_params": ([], True),
}
_INDENT = "    "


def classes_in(tree: ast.Module) -> dict[str, Methods]:
    return {node.name: _methods(node, tree) for node in tree.body if isinstance(node, ast.ClassDef)}


def interface(definition: ast.ClassDef, tree: ast.Module) -> ast.ClassDef:
    """The class as a student gets it: its public methods, with those of the solution's private bases folded in."""
    shown = copy.copy(definition)
    functions, bases = _flattened(definition, tree, fold_all=False)
    public = [node for name, node in functions.items() if not name.startswith("_") or name in ("__init__", "__call__")]
    fields = [node for node in definition.body if isinstance(node, ast.AnnAssign) and definition.decorator_list]
    shown.bases, shown.body = bases, [*fields, *public]
    return shown


def signature_parts(shown: ast.ClassDef) -> list[ast.AST]:
    """All of an interface that may name an import."""
    parts: list[ast.AST] = [*shown.bases, *shown.decorator_list]
    for node in shown.body:
        if isinstance(node, ast.FunctionDef):
            parts += [node.args, *node.decorator_list, *filter(None, [node.returns])]
        else:
            parts.append(node)
    return parts


def class_stub(shown: ast.ClassDef, docstring: str, lines: list[str]) -> str:
    """`docstring` is the class's, as indented source."""
    bases = f"({', '.join(map(ast.unparse, shown.bases))})" if shown.bases else ""
    heading = [*(f"@{ast.unparse(each)}" for each in shown.decorator_list), f"class {shown.name}{bases}:"]
    members = [
        _method_stub(node, lines) if isinstance(node, ast.FunctionDef) else _INDENT + ast.unparse(node)
        for node in shown.body
    ]
    return "\n".join([*heading, "\n\n".join(filter(None, [docstring, *members]))])


def with_methods_of(mistake: ast.ClassDef, definition: ast.ClassDef) -> ast.ClassDef | None:
    """The solution's class with a mistaken subclass's methods in it. None if those need the ones that they replace."""
    if any(isinstance(node, ast.Name) and node.id == "super" for node in ast.walk(mistake)):
        return None
    wrong, merged = {node.name: node for node in _functions(mistake)}, copy.copy(definition)
    merged.body = [wrong.pop(getattr(node, "name", ""), node) for node in definition.body]
    merged.body += [*wrong.values(), *(node for node in mistake.body if not isinstance(node, ast.FunctionDef))]
    return merged


def _method_stub(method: ast.FunctionDef, lines: list[str]) -> str:
    bare = copy.copy(method)
    bare.body = [ast.Pass()]
    signature = textwrap.indent(ast.unparse(bare).rpartition("\n")[0], _INDENT)
    for parameter in (each for each in [*method.args.args, *method.args.kwonlyargs] if each.annotation):
        signature = signature.replace(f"{ast.unparse(parameter)}=", f"{ast.unparse(parameter)} = ")
    first = method.body[0]
    docstring = lines[first.lineno - 1 : first.end_lineno] if ast.get_docstring(method) else []
    return "\n".join([signature, *docstring, f"{_INDENT * 2}raise NotImplementedError"])


def _functions(definition: ast.ClassDef) -> list[ast.FunctionDef]:
    return [node for node in definition.body if isinstance(node, ast.FunctionDef)]


def _flattened(
    definition: ast.ClassDef, tree: ast.Module, *, fold_all: bool
) -> tuple[dict[str, ast.FunctionDef], list[ast.expr]]:
    """Its functions with those that it inherits in this file, and the bases that remain."""
    earlier = {
        node.name: node for node in tree.body if isinstance(node, ast.ClassDef) and node.lineno < definition.lineno
    }
    functions: dict[str, ast.FunctionDef] = {}
    bases: list[ast.expr] = []
    for base in reversed(definition.bases):
        name = ast.unparse(base)
        is_folded = name in earlier and (fold_all or name.startswith("_"))
        inherited, further = _flattened(earlier[name], tree, fold_all=fold_all) if is_folded else ({}, [base])
        functions |= inherited
        bases[:0] = further
    return functions | {node.name: node for node in _functions(definition)}, bases


def _methods(definition: ast.ClassDef, tree: ast.Module) -> Methods:
    functions, bases = _flattened(definition, tree, fold_all=True)
    fields = [ast.unparse(node.target) for node in definition.body if isinstance(node, ast.AnnAssign)]
    methods = {"__init__": (fields, True), **(_INHERITED if bases else {})}
    for name, function in functions.items():
        decorators = " ".join(map(ast.unparse, function.decorator_list))
        if not any(word in decorators for word in ("property", ".setter")):
            parameters = [each.arg for each in [*function.args.posonlyargs, *function.args.args]]
            methods[name] = parameters["staticmethod" not in decorators :], _chains(function, functions, {name})
    return {name: method for name, method in methods.items() if not name.startswith("_") or name.endswith("__")}


def _chains(function: ast.FunctionDef, functions: dict[str, ast.FunctionDef], seen: set[str]) -> bool:
    """Whether it returns only its own object or nothing, perhaps by way of another method."""
    pending: list[ast.AST] = list(function.body)
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.Lambda() | ast.ClassDef():
                pass
            case ast.Return(value=None | ast.Name(id="self") | ast.Constant(value=None)):
                pass
            case ast.Return(value=ast.Call(func=ast.Attribute(value=owner, attr=name))) if name in functions:
                # `return super().fit(X, y)` leads back to this very name, so convention decides.
                chains = name.endswith("fit") if name in seen else _chains(functions[name], functions, seen | {name})
                if not chains or ast.unparse(owner) not in ("self", "super()"):
                    return False
            case ast.Return() | ast.Yield() | ast.YieldFrom():
                return False
            case _:
                pending += ast.iter_child_nodes(node)
    return True
