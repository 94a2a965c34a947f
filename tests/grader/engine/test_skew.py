"""Each case names the versions on which it runs, so the tests hold on every supported Python and NumPy."""

import ast
import linecache
import sys

import numpy as np
import pytest

from mlkata.worker.importing import Importer
from mlkata.worker.skew import newer_syntax, version_gap

pytestmark = pytest.mark.filterwarnings("ignore")

PYTHON = sys.version_info.minor
NUMPY = int(np.__version__.split(".")[1])
PLACE = "skewed.py"

SYNTAX = [
    ('print(f"{d["lam"]}")', 12),
    ("x = f'{\"\\n\".join(a)}'", 12),
    ('x = f"{a # why\n}"', 12),
    ('x = f"{a +\n b:>{d["w"]}.2f} {{and}} {d["k"]!r} {d["k"] = } \\N{DEGREE SIGN}"', 12),
    ('x = rf"\\{d["a"]}" f"{f"{a != b}"}"', 12),
    ('def f(d):\r\n    return f"{d["a"]}"  # it\'s fine\r\n', 12),
    ("def first[T: (int, str), *Ts, **P,](x: T) -> T:\n    return x", 12),
    ("class Box[T](Base):\n    type Item = T", 12),
    ("type Pair[T] = tuple[T, T]", 12),
    ("def f[T = int, *Ts = *tuple[int]](x): pass", 13),
    ('x = t"{a}"', 14),
    ("try:\n    pass\nexcept KeyError, ValueError:\n    pass", 14),
    ("try:\n    pass\nexcept* KeyError, ValueError, OSError:\n    pass", 14),
]
NEVER_PARSES = [
    "def f(x):\n    return x +",
    'x = f"{a"',
    'x = f"{a:.2f"',
    'x = f"a}"',
    'x = f"{}"',
    'x = f"{a b}"',
    'x = f"{a!z}"',
    'x = f"{a)(b}"',
    'x = f"{d["a"]}" +',
    'x = f"{d["a"]}\n"',
    'x = f"say "hello""',
    'print f"{a}"',
    "def f[](x): pass",
    "def f[1](x): pass",
    "def f[T](x)\n    pass",
    "type X",
    "try:\n    pass\nexcept , A:\n    pass",
    "type X[T]",
    "type X =",
    "try:\n    pass\nexcept A, B as error:\n    pass",
    "try:\n    pass\nexcept A, B\n    pass",
]


def syntax_gap(source):
    try:
        ast.parse(source)
    except SyntaxError as error:
        return newer_syntax(source, error)
    return None


@pytest.mark.parametrize(("source", "since"), SYNTAX)
def test_newer_syntax_is_recognised(source, since):
    if since <= PYTHON:
        assert syntax_gap(source) is None
    else:
        assert syntax_gap(source).endswith(f"needs Python 3.{since} or later, and the grader has 3.{PYTHON}.")


@pytest.mark.parametrize("source", NEVER_PARSES)
def test_syntax_that_no_version_reads_is_not_excused(source):
    assert syntax_gap(source) == ""


def test_an_error_from_compiling_is_not_blamed_on_an_f_string():
    assert newer_syntax('return f"{x}"', SyntaxError("'return' outside function")) == ""


@pytest.mark.parametrize("piece", ['f"{', "(", "def f[", "except ", "'", "\\N{", 'f"{a:{', "t'{a}'+", "-", "\0"])
def test_hostile_text_is_refused(piece):
    assert newer_syntax('t"" + ' + piece * (100_000 // len(piece)) + "?", SyntaxError()) == ""


def gap(body, header="", importer=__import__, unparsed="", **given):
    """What `version_gap` says of a function's body, or None if that runs."""
    source = (
        f"import math, random, itertools, functools\nimport numpy as np\n{header}\n"
        "def answer(one, v, M, column):\n    " + body.replace("\n", "\n    ") + "\n"
    )
    linecache.cache[PLACE] = (len(source), None, (source + unparsed).splitlines(keepends=True), PLACE)
    namespace = {"__builtins__": __builtins__ | {"__import__": importer}, **given}
    try:
        exec(compile(source, PLACE, "exec"), namespace)
        namespace["answer"](np.ones(1), np.arange(3.0), np.eye(2) + 1, np.ones((3, 1)))
    except BaseException as error:
        return version_gap(error, lambda frame: frame.f_code.co_filename == PLACE)
    return None


ONE_ENTRY = [
    "float(one)",
    "float(np.array([v[0]]))",
    "return 'é', int(one * 2)",
    "complex(one)",
    "math.log(one)",
    "math.pow(2, one)",
    "'%f %d' % (one, one)",
    "'%d' % one",
    "v[0] = one",
    "v[0] += one",
    "v[0], v[1] = one, one",
    "for i in range(3):\n    v[i] = column[i] * 2",
    "M[0, 1] = column.T @ column",
    "v.flat[0] = one",
    "v.fill(one)",
    "np.arange(one)",
    "float(column.T\n      .dot(column))",
    "float(np.matrix(M)[0] * np.matrix(M)[:, 0])",
    "helper = lambda x: x[:1]\nfloat(helper(v))",
    "[float(row) for row in column]",
    "{i: [float(row) for row in column if row > 0] for i in range(2)}",
    "[row for row in column if float(row) > 0]",
    "[i for i in range(int(one))]",
    "sum(float(row) for row in column)",
    "list(map(float, column))",
    "math.fsum([one, one])",
    "sorted(column, key=lambda row: float(row))",
    "stack = [v, one, one]\nfloat(stack.pop())",
    "if float(one) > 0:\n    pass",
    "f'{float(one):.2f}'",
]
RUNS_IF = [
    *((body, NUMPY <= 3) for body in ONE_ENTRY),
    ("np.trapz(v)", NUMPY <= 3),
    ("from numpy import in1d", NUMPY <= 3),
    ("import numpy.linalg.linalg", NUMPY <= 3),
    ("np.row_stack([v, v])", NUMPY <= 4),
    ("np.unstack(M)", NUMPY >= 1),
    ("v.tostring()", NUMPY <= 2),
    ("math.sumprod(v, v)", PYTHON >= 12),
    ("from itertools import batched", PYTHON >= 12),
    ("(1).is_integer()", PYTHON >= 12),
    ("math.fma(1, 2, 3)", PYTHON >= 13),
    ("PythonFinalizationError", PYTHON >= 13),
    ("from heapq import heappush_max", PYTHON >= 14),
    ("import annotationlib", PYTHON >= 14),
    ("np.reshape(v, newshape=3)", NUMPY <= 3),
    ("np.percentile(v, 50, **{'interpolation': 'lower'})", NUMPY <= 3),
    ("np.clip(v, min=0)", NUMPY >= 1),
    ("v.reshape(3, copy=True)", NUMPY >= 1),
    ("[np.unique(row, sorted=True) for row in M]", NUMPY >= 3),
    ("[row.argsort(descending=True) for row in M]", NUMPY >= 5),
    ("(v\n .argsort(descending=True))", NUMPY >= 5),
    ("'a'.replace('a', 'b', count=1)", PYTHON >= 13),
    ("map(max, v, v, strict=True)", PYTHON >= 14),
    ("functools.reduce(max, v, initial=0)", PYTHON >= 14),
    ("np.sum(x for x in v)", NUMPY <= 3),
    ("np.cross(M[0], M[1])", NUMPY <= 4),
    ("np.where(v[0] > 0)", NUMPY == 0),
    ("if v[:0]: pass", NUMPY <= 1),
    ("[-1, 1][v[0] > 0]", NUMPY <= 2),
    ("counts = [0, 0]\ncounts[v[0] > 0] += 1", NUMPY <= 2),
    ("v.astype(np.integer)", NUMPY <= 2),
    ("np.bincount([1], minlength=None)", NUMPY <= 2),
    ("np.bincount([1.0, 2.0])", NUMPY <= 4),
    ("np.finfo(None)", NUMPY <= 4),
    ("values = np.linalg.eigvals(M)\nv[:2] += values", NUMPY <= 4),
    ("v.clip(None, None)", NUMPY >= 1),
    ("range(np.ceil(3))", NUMPY >= 1),
    ("np.count_nonzero(v).item()", NUMPY >= 3),
    ("np.random.default_rng(np.random.RandomState(0))", NUMPY >= 2),
    ("random.randint(0, 4 / 2)", PYTHON == 11),
    ("from fractions import Fraction\nformat(Fraction(1, 3), '.2f')", PYTHON >= 12),
]
NEVER_RUNS = [
    "np.mat(M)",
    "np.float(1)",
    "np.linalg.slove(M, v)",
    "np.linalg.trapz(v)",
    "v.trapz()",
    "v.ptp()",
    "trapz(v)",
    "from numpy import product",
    "import numpy.nothing",
    "float(v)",
    "float(v[:0])",
    "float(v * one)",
    "float(v[one.astype(int)[0] :])",
    "math.pow(one, v)",
    "[float(row) for row in M]",
    "list(map(float, M))",
    "v[0] = v",
    "M[0, 0] = v * one",
    "v[0] = [1.0]",
    "'%d' % v",
    "np.array([one, 1.0], dtype=float)",
    "range(one)",
    "round(one)",
    "f'{one:.2f}'",
    "[2, 1].sort(descending=True)",
    "def unique(x): pass\nunique(v, sorted=True)",
    "np.unique(v, sortd=True)",
    "np.clip(v, 0)",
    "np.cross(np.ones(4), np.ones(4))",
    "np.bincount(v)",
    "v[0.5:]",
    "range(np.ceil(2.5))",
    "range(4 / 2)",
    "round(v[0] > 0)",
    "random.randint(0, 2.5)",
    "values = np.linalg.eigvals([[0, 1], [-1, 0]])\nv[:2] += values",
    "v += 1j",
    "1 / 0",
    "class Odd(Exception):\n    def __str__(self): raise SystemExit\nraise Odd",
]


@pytest.mark.parametrize(("body", "runs"), RUNS_IF)
def test_work_that_runs_on_another_version_is_recognised(body, runs):
    assert gap(body) is None if runs else "and the grader has" in gap(body)


@pytest.mark.parametrize("body", NEVER_RUNS)
def test_work_that_fails_on_every_version_is_not_excused(body):
    assert gap(body) == ""


def test_the_sentence_names_both_versions():
    if NUMPY <= 3:
        sentence = f"`np.sort` takes `descending` in NumPy 2.5 and later, and the grader has 2.{NUMPY}."
        assert gap("np.sort(v, descending=True)") == sentence
    else:
        assert gap("np.trapz(v)") == f"`np.trapz` is in NumPy 2.0 to 2.3, and the grader has 2.{NUMPY}."


def test_a_name_that_a_star_import_would_have_brought():
    assert gap("trapz, matvec, top_k" if NUMPY <= 3 else "trapz", "from numpy import *")
    assert gap("mat(M)", "from numpy import *") == ""


def test_a_module_of_another_standard_library_is_not_a_broken_rule():
    student_import = Importer([], [], print).student_import
    assert gap("import annotationlib, imp\nannotationlib.get_annotations(int), imp.get_magic()", "", student_import)
    assert gap("import scipy\nscipy.trapz(v)", "", student_import) == ""


def test_a_broken_statement_elsewhere_in_the_listing_does_not_matter():
    assert gap("float(one)", unparsed="x = (") == gap("float(one)")


def test_looking_again_leaves_the_students_data_alone():
    seen = np.zeros(2)
    gap("seen[0] += one", seen=seen)
    assert seen[0] == (1 if NUMPY <= 3 else 0)
