"""A student's code with longer loops, to see whether it only stopped too soon. It is parsed here and run elsewhere."""

import ast

# A smaller count is more likely a size than a budget of steps.
_LEAST_STEPS = 10


def with_more_steps(source: str, factor: int) -> str | None:
    """Multiply each count that a `for ... in range(count)` has written out or by name. None if there is none."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return None
    values = _named_values(tree)
    counts = []
    for node in ast.walk(tree):
        match node:
            case ast.For(iter=ast.Call(func=ast.Name(id="range"), args=[count])):
                counts.append(values.get(count.id) if isinstance(count, ast.Name) else count)
    budgets = {count for count in counts if isinstance(count, ast.Constant)}
    changed = False
    for budget in budgets:
        if type(budget.value) is int and budget.value >= _LEAST_STEPS:
            budget.value *= factor
            changed = True
    try:
        return ast.unparse(tree) if changed else None
    except (ValueError, RecursionError):
        return None


def _named_values(tree: ast.Module) -> dict[str, ast.expr]:
    values: dict[str, ast.expr] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                values[name] = value
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=parts)):
                values |= {name.id: part for name, part in zip(names, parts) if isinstance(name, ast.Name)}
            case ast.arguments(args=parameters, defaults=defaults):
                values |= {each.arg: default for each, default in zip(parameters[::-1], defaults[::-1])}
    return values
