import pytest

from mlkata.portable.result import Excerpt
from mlkata.submission import Cell, Outline


def found(*sources):
    outline = Outline({"t": [Cell(f"cell {n}", source) for n, source in enumerate(sources, 1)]}, {"t": ["f", "g"]})
    return {name: code for name in "fg" if (code := outline.excerpts(outline.readings("t", name)[0]))}


def test_an_answer_has_its_own_line_numbers_and_ends_where_the_function_does():
    source = "import numpy as np\n\ndef f(x):\n    return x\n\n# a demo\nprint(f(1))\n"
    assert found(source) == {"f": [Excerpt("cell 1", 3, "def f(x):\n    return x")]}


@pytest.mark.parametrize(
    "function",
    [
        'def f(x):\n    """Text\nat the margin, and\ndef g(y):\n"""\n    return x',
        "def f(\n    x,\n) -> float:\n    return x",
        "def f(x):\n# return 0\n    return x",
        "def f(x):\n    def g(y):\n        return y\n    return g(x)",
        "def f(x):\n\treturn x",
        "@decorated\ndef f(x):\n    return x",
        "def f（x）：\n    return 'unclosed",
    ],
)
def test_an_answer_is_whole_however_it_is_laid_out(function):
    assert found(function + "\n") == {"f": [Excerpt("cell 1", 1, function)]}


def test_the_last_definition_wins():
    assert found("def f(x): return 1", "def f(x): return 2")["f"] == [Excerpt("cell 2", 1, "def f(x): return 2")]


def test_helpers_follow_but_other_exercises_and_unused_code_do_not():
    cells = ["def a(): return b()", "def b(): return a()", "def unused(): 0", "def g(): 0", "def f(): return a() + g()"]
    assert [excerpt.place for excerpt in found(*cells)["f"]] == ["cell 5", "cell 1", "cell 2"]
