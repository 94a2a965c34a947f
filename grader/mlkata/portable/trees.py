"""Trees as indented text. A tree is a dict with "value" and "n", and below it "children", or "left" and "right"."""

from collections.abc import Iterator
from typing import Any

from .values import show

_MOST_LINES = 40
_LONGEST_LINE = 160
_MARK = "   ← "
# The tests on the way to a node.
Path = tuple[str, ...]


def is_tree(value: Any) -> bool:
    """Only a well-formed one is drawn, since a drawing of any other would hide what is wrong with it."""
    if not isinstance(value, dict) or not all(isinstance(value.get(key), int | float) for key in ("value", "n")):
        return False
    if not all(isinstance(value.get(key), dict | None) for key in ("children", "left", "right")):
        return False
    if not (value.get("children") or value.get("left") or value.get("right")):
        return True
    cut = value.get("threshold", value.get("equals"))
    has_test = isinstance(value.get("feature"), int) and (value.get("children") or isinstance(cut, int | float))
    return bool(has_test) and all(is_tree(child) for _, child in _branches(value))


def drawn(tree: dict[str, Any], marked: Path | None = None, remark: str = "") -> str:
    lines = [line[:_LONGEST_LINE] + (_MARK + remark) * (path == marked) for path, line in _lines(tree, (), "", "")]
    at = next((index for index, line in enumerate(lines) if remark and line.endswith(_MARK + remark)), 0)
    start = max(0, at - _MOST_LINES + 5)
    return "\n".join(["..."] * (start > 0) + lines[start:][:_MOST_LINES] + ["..."] * (len(lines) > start + _MOST_LINES))


def compared(tree: dict[str, Any], expected: Any, message: str) -> list[str]:
    """The tree with the node marked that the message speaks of, or else both trees, marked where they part."""
    paths = [path for path, _ in _lines(tree, (), "", "")]
    named = [path for path in paths if f"{'the node at ' + ' and '.join(path) if path else 'the root'} " in message]
    if named:
        return [drawn(tree, max(named, key=len), "this node")]
    if is_tree(expected) and (places := _first_difference(tree, expected, (), ())):
        return [drawn(each, place, "differs here") for each, place in zip((tree, expected), places)]
    return []


def _branches(node: dict[str, Any]) -> list[tuple[str, Any]]:
    column = f"x[{node.get('feature')}]"
    if node.get("children"):
        return [(f"{column} = {show(value)}", child) for value, child in node["children"].items()]
    if not (node.get("left") or node.get("right")):
        return []
    signs, cut = ("≤>", node["threshold"]) if "threshold" in node else ("=≠", node["equals"])
    return [(f"{column} {sign} {cut:g}", node.get(side)) for sign, side in zip(signs, ("left", "right"))]


def _lines(node: dict[str, Any], path: Path, own: str, below: str) -> Iterator[tuple[Path, str]]:
    facts = ", ".join(f"{key} {show(node[key])}" for key in ("value", "n", "counts") if key in node)
    branches = _branches(node)
    yield path, f"{own}{path[-1] if path else 'root'}: {facts}".replace("\n", " ")
    for index, (test, child) in enumerate(branches, 1):
        fork, stem = ("└─ ", "   ") if index == len(branches) else ("├─ ", "│  ")
        yield from _lines(child, (*path, test), below + fork, below + stem)


def _first_difference(ours: Any, theirs: Any, here: Path, there: Path) -> tuple[Path, Path] | None:
    """Thresholds and sides may honestly differ, so children are paired by the rows that they hold."""

    def rows(node: Any) -> tuple[float, float]:
        return node["n"], float(f"{node['value']:.3g}")

    own, other = (
        sorted((pair for pair in _branches(node) if pair[1]["n"]), key=lambda pair: (rows(pair[1]), pair[0]))
        for node in (ours, theirs)
    )
    sizes = [[child["n"] for _, child in branches] for branches in (own, other)]
    if rows(ours) != rows(theirs) or sizes[0] != sizes[1] or (own and ours["feature"] != theirs["feature"]):
        return here, there
    pairs = zip(own, other)
    found = (_first_difference(a, b, (*here, test), (*there, its_test)) for (test, a), (its_test, b) in pairs)
    return next(filter(None, found), None)
