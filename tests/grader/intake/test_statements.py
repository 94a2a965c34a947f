"""A syntax error costs only the function that it is in."""

import pytest

from mlkata.judge import InProcess
from mlkata.submission import Cell, Outline

BEFORE = 'import math\n\ndef before(x):\n    """One."""\n    return math.sqrt(x)\n'
AFTER = 'SCALE = 2\n\ndef after(x):\n    """Two."""\n    return SCALE * x\n'


def load(*sources):
    cells = [Cell(f"cell {number}", source) for number, source in enumerate(sources, 1)]
    runner = InProcess(Outline({"topic": cells}, {"topic": list("abcde")}))
    return runner.scope.namespaces["topic"], runner.loaded


def assert_neighbours_work(namespace):
    assert (namespace["before"](4), namespace["after"](4)) == (2, 8)


@pytest.mark.parametrize(
    ("broken", "line", "message"),
    [
        ("def f(x):\n    return x +", 7, "character 15"),
        ("def f(x)\n    return x", 6, "expected ':'"),
        ("def f(x):\n    return (x", 7, "never closed"),
        ("def f(x):\n    return “a”", 7, "character 12: invalid character '“' (U+201C), a left double quotation mark"),
        ("def f（x）:\n    return x", 6, "Type '(' instead"),
        ("def f(x，y):\n    return x", 6, "Type ',' instead"),
        ("def f(x):\n    return 1 − x", 7, "Type '-' instead"),
        ("def f(x):\n\u00a0   return x", 7, "no-break space"),
        ("def f(x):\n    return x\u200b", 7, "Delete it"),
        ('def f(x):\n    """Open.\n    return x', 7, "unterminated"),
        ("def f(x):\n    y = x\n\treturn y", 8, "tabs and spaces"),
        ("def f(x):\n    print x", 7, "parentheses"),
        ("def f(x):\n    # to do", 7, "indented block"),
        (" def f(x):\n    return x", 6, "indent"),
        ("@staticmethod\ndef f(x):\n    return x +", 8, "invalid syntax"),
        ("def f(\nx,\ny；\n):\n    return x", 8, "Type ';' instead"),
        ("def f(x):\n    y = x\n<<<<<<< HEAD\n    return y\n=======\n    return x\n>>>>>>> main", 8, "invalid syntax"),
        ("def f(x):\n    break", 7, "outside loop"),
        ("def f(x):\n    return " + "(" * 300 + "x" + ")" * 300, 7, "nested"),
    ],
)
def test_a_broken_function_is_located_and_costs_only_itself(broken, line, message):
    namespace, loaded = load(f"{BEFORE}{broken}\n{AFTER}")
    assert_neighbours_work(namespace)
    assert "f" not in namespace
    fault = loaded.broken["topic"]["f"]
    assert (fault.cause, fault.lines[0].number) == ("syntax", line)
    assert message in fault.message


@pytest.mark.parametrize(
    "junk",
    [
        ">>> before(4)",
        "2. Now the second one",
        "```python",
        "“Quoted”",
        "第二题：",
        "'unclosed",
        "print(before(4)",
        "for i in range(3)\n    print(i)",
        "-----",
        "=======",
        "* note",
        "@",
    ],
)
def test_junk_between_functions_costs_nothing(junk):
    namespace, loaded = load(f"{BEFORE}{junk}\n{AFTER}")
    assert_neighbours_work(namespace)
    assert len(loaded.notes) == 1


@pytest.mark.parametrize(
    "magic",
    [
        "%matplotlib inline",
        "% matplotlib inline",
        "!pip install numpy",
        "pip install numpy",
        "!echo it's (fine",
        "files = !ls",
        "%timeit before(4)",
        "before?",
        "??before",
        "if True:\n    !rm -r data",
    ],
)
def test_magics_and_shell_lines_are_dropped_in_silence(magic):
    namespace, loaded = load(f"{BEFORE}{magic}\n{AFTER}")
    assert_neighbours_work(namespace)
    assert loaded.notes == []


def test_timed_code_runs_and_other_cell_magics_replace_nothing():
    namespace, _ = load(
        "%%time\na = 1", "%time b = 2", "c = %time 3", "%%bash\na=4\nf=4", "%%writefile ridge.py\ne = 5"
    )
    assert [namespace.get(name) for name in "abcfe"] == [1, 2, 3, None, 5]


def test_operators_and_strings_that_look_like_magics_are_left_alone():
    namespace, _ = load('%pwd\nm = 4\na = (7\n%m)\nb = (1\n!= 2)\nc = """\n%text\n!more\n"""\nd = 1 + \\\n2\noops(')
    assert [namespace[name] for name in "abcd"] == [3, True, "\n%text\n!more\n", 3]


def test_a_wholly_indented_cell_works():
    namespace, loaded = load('# pasted\n    def f(x):\n        """A\nB"""\n        return x\n    y = f(3)')
    assert (namespace["y"], loaded.notes) == (3, [])
