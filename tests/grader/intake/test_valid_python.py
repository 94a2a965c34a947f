"""Valid Python runs as Python does."""

import subprocess
import sys

import numpy as np
import pytest

from mlkata.wire import Limits

SOLVE = "import numpy as np\ndef solve(A, v):\n    return np.linalg.solve(A, v)\n"


def ridge(preamble, solve="solve", inside="pass"):
    return (
        f"import numpy as np\n{preamble}\ndef ridge(Phi, y, lam):\n    {inside}\n"
        f"    return {solve}(Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ y)\n"
    )


UTILS = {"utils.py": SOLVE}
PACKAGE = {"pkg/__init__.py": "from .core import solve", "pkg/core.py": SOLVE}
BY_PATH = "import importlib.util as u\ns = u.spec_from_file_location('m', 'utils.py')\nm = u.module_from_spec(s)"
NUMPY_ONLY = "from numpy.linalg import solve"
PROGRAMS = {
    "import": (ridge("import os, utils as u", "u.solve"), UTILS),
    "star": (ridge("from utils import *"), UTILS),
    "after a semicolon": (ridge("x = 1; from utils import solve"), UTILS),
    "inside the function": (ridge("", inside="from utils import solve"), {"utils.py": f"{SOLVE}T = [1] * 3"}),
    "import_module": (ridge("import importlib\nu = importlib.import_module('utils')", "u.solve"), UTILS),
    "a computed name": (ridge("import importlib\nu = importlib.import_module('ut' + 'ils')", "u.solve"), UTILS),
    "a dispatcher": (
        "import functools\n@functools.singledispatch\ndef ridge(Phi, y, lam):\n    raise NotImplementedError\n"
        + ridge(NUMPY_ONLY).replace("def ridge(", "@ridge.register(np.ndarray)\ndef _("),
        {},
    ),
    "__import__": (ridge("", "__import__('utils').solve"), UTILS),
    "reload": (ridge("import importlib, utils\nutils = importlib.reload(utils)", "utils.solve"), UTILS),
    "sys.modules": (ridge("import sys, utils", "sys.modules['utils'].solve"), UTILS),
    "by path": (ridge(f"{BY_PATH}\ns.loader.exec_module(m)", "m.solve"), UTILS),
    "exec": (ridge("exec(open('utils.py').read())"), UTILS),
    "runpy": (ridge("import runpy\nsolve = runpy.run_path('utils.py')['solve']"), UTILS),
    "a package": (ridge("import pkg", "pkg.solve"), PACKAGE),
    "a submodule": (ridge("import pkg.core", "pkg.core.solve"), PACKAGE),
    "from a package": (ridge("from pkg import core as c", "c.solve"), PACKAGE),
    "__all__": (ridge("from pkg import *", "core.solve"), PACKAGE | {"pkg/__init__.py": "__all__ = ['core']"}),
    "no __init__": (ridge("import a.b.c", "a.b.c.solve"), {"a/b/c.py": "from ..d import solve", "a/d.py": SOLVE}),
    "sys.path": (
        ridge(
            "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), 'lib'))\nfrom utils import solve"
        ),
        {"lib/utils.py": SOLVE},
    ),
    "a cycle": (
        ridge("import a", "a.f"),
        {"a.py": "import b\ndef f(A, v): return b.solve(A, v)", "b.py": f"import a\n{SOLVE}"},
    ),
    "a standard name": (ridge("from statistics import solve"), {"statistics.py": SOLVE}),
    "a standard name elsewhere": (ridge(f"import math\n{NUMPY_ONLY}", inside="math.sqrt(1)"), {"old/math.py": "x = 1"}),
    "a data file": (ridge(f"{NUMPY_ONLY}\nONE = np.loadtxt('one.csv')", inside="lam = lam * ONE"), {"one.csv": "1"}),
    "an optional import": (ridge(f"try:\n    from fastest import solve\nexcept ImportError:\n    {NUMPY_ONLY}"), {}),
    "an optional import inside": (
        ridge("", inside=f"try: from fastest import solve\n    except ModuleNotFoundError: {NUMPY_ONLY}"),
        {},
    ),
    "a suppressed import": (
        ridge(
            f"import contextlib\n{NUMPY_ONLY}\nwith contextlib.suppress(ImportError):\n    from fastest import solve"
        ),
        {},
    ),
    "a flag": (
        ridge(
            "try:\n    import fastest\n    HAS = True\nexcept Exception:\n    HAS = False",
            "(fastest if HAS else np.linalg).solve",
        ),
        {},
    ),
    "a function that becomes its value": (
        ridge("def table():\n    return [np.linalg.solve]\ntable = table()", "table[0]"),
        {},
    ),
    "a registry": (
        ridge(
            "R = {}\ndef register(f):\n    R['s'] = f\n@register\ndef _(A, v): return np.linalg.solve(A, v)", "R['s']"
        ),
        {},
    ),
    "a dataclass": (
        ridge(
            "import dataclasses, typing\n@dataclasses.dataclass\nclass S:\n    f: typing.Any", "S(np.linalg.solve).f"
        ),
        {},
    ),
    "argparse": (ridge(f"{NUMPY_ONLY}\nimport argparse\nA = argparse.ArgumentParser().parse_args()", inside="A"), {}),
    "its own source": (
        ridge(f"{NUMPY_ONLY}\nimport inspect\ndef f(): pass\nS = inspect.getsource(f)", inside="S"),
        {},
    ),
    "the output stream": (
        ridge(f"{NUMPY_ONLY}\nimport sys", inside="sys.stdout.reconfigure(); sys.stdout.buffer.write(b'x')"),
        {},
    ),
    "an unused system library": (ridge(f"{NUMPY_ONLY}\nimport sqlite3, math", inside="math.e"), {}),
    "a coding line": (f"# coding: latin-1\n# é\n{ridge(NUMPY_ONLY)}".encode("latin-1"), {}),
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_what_python_runs_gets_full_marks(program, grade, tmp_path):
    source, others = PROGRAMS[program]
    files = {"ridge.py": source} | others
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    use = "import ridge, numpy as np; assert ridge.ridge(np.eye(1), np.ones(1), 1.0) == 0.5"
    subprocess.run([sys.executable, "-c", use], cwd=tmp_path, check=True)
    (result,) = grade(files, "ridge.ridge")
    assert (result.score, result.doubt) == (4, "")


@pytest.mark.parametrize(
    "files",
    [
        {"ridge.py": ridge("async def pick(): return np.linalg.solve\nsolve = await pick()")},
        {"ridge.py": f">>> {NUMPY_ONLY}\n{ridge('')}"},
        {"ridge.py": ridge("from .utils import solve")} | UTILS,
        {"ridge.py": ridge("from . import utils", "utils.solve")} | UTILS,
        {"ridge.py": ridge("from lib.utils import solve")} | UTILS,
        {"ridge.py": ridge("%run utils.py", "_solve"), "utils.py": SOLVE.replace("def ", "def _")},
        {"ridge.py": ridge(f"if __name__ == '__main__':\n    {NUMPY_ONLY}")},
        {"ridge.py": f"get_ipython().run_cell_magic('writefile', 'u.py', {SOLVE!r})\n{ridge('import u', 'u.solve')}"},
    ],
)
def test_so_does_what_ran_in_the_students_own_surroundings(files, grade):
    assert grade(files, "ridge.ridge")[0].score == 4


def test_a_package_without_a_fallback_is_still_refused(grade):
    source = ridge("try:\n    from scipy.linalg import solve\nexcept KeyError:\n    pass")
    (result,) = grade({"ridge.py": source}, "ridge.ridge")
    assert result.score == 0
    assert "scipy is not allowed" in result.first_failure.failure.message


def test_a_removed_name_is_explained_after_a_star_import(grade):
    (result,) = grade({"ridge.py": ridge("from numpy import *", inside="mat(Phi)")}, "ridge.ridge")
    assert ("np.asmatrix" in result.first_failure.failure.message, result.doubt) == (True, "")


BURN = "import time\ndef burn():\n    end = time.process_time() + 0.4\n    while time.process_time() < end: pass\n"
DEMO = "for _ in range(10**9): ridge(np.eye(2), np.ones(2), 1.0)"
TABLES = {
    "assigned": "T = [burn(), np.linalg.solve]",
    "appended": "T = [0]\nT.append(burn() or np.linalg.solve)",
    "filled by a helper": "T = [0, 0]\ndef fill():\n    burn()\n    T[1] = np.linalg.solve\nfill()",
    "set as a global": "T = None\ndef fill():\n    global T\n    T = [burn(), np.linalg.solve]\nfill()",
    "built in steps": "A = [burn()]\nT = [*A, np.linalg.solve]",
    "imported": "from tables import T",
    "by reflection": "globals()['T'] = [burn(), np.linalg.solve]",
}


@pytest.mark.parametrize("table", TABLES)
def test_a_slow_statement_that_an_answer_needs_outlasts_any_demo(table, grade):
    files = {
        "ridge.py": f"{BURN}while True: pass\n{ridge(TABLES[table], 'T[1]')}{DEMO}",
        "tables.py": f"import numpy as np\n{BURN}{TABLES['assigned']}",
    }
    assert grade(files, "ridge.ridge")[0].score == 4


def test_a_needed_statement_has_a_limit_of_its_own(grade):
    files = {"ridge.py": BURN + ridge(TABLES["assigned"], "T[1]")}
    (result,) = grade(files, "ridge.ridge", limits=Limits(statement_seconds=0.1))
    assert "`T` could not be defined. TimeoutError: this top-level statement ran for over 0.1 s" in (
        result.first_failure.failure.message
    )


NATS = "def entropy(labels):\n    p = np.unique(labels, return_counts=True)[1] / len(labels)\n    return -p @ np.log(p)"
WRAPPERS = """import functools
def logged(f):
    return lambda *a, **k: f(*a, **k)
class Timed:
    def __init__(self, f): self.f = f
    def __call__(self, *a, **k): return self.f(*a, **k)
def cached(f, seen={}):
    def wrapper(x, y):
        key = x.tobytes(), y.tobytes()
        if key not in seen: seen[key] = f(x, y)
        return seen[key]
    return wrapper
"""


@pytest.mark.parametrize(
    ("on_wrong", "between", "on_later", "call"),
    [
        ("", "", "@logged", "entropy(own)"),
        ("", "", "@Timed", "entropy(own)"),
        ("", "", "@functools.partial", "entropy(own)"),
        ("", "", "@cached", "entropy(own)"),
        ("@logged", "", "@logged", "entropy(labels=own)"),
        ("", "MEASURES = {'entropy': entropy}", "", "MEASURES['entropy'](own)"),
        ("", "h = functools.partial(entropy)", "", "h(own)"),
        ("", "def h(own, measure=entropy): return measure(own)", "", "h(own)"),
    ],
)
def test_one_mistake_costs_once_however_the_functions_are_wrapped(on_wrong, between, on_later, call, grade):
    source = (
        f"{WRAPPERS}{on_wrong}\n{NATS}\n{between}\n{on_later}\ndef conditional_entropy(feature, labels):\n"
        f"    parts = [labels[feature == value] for value in np.unique(feature)]\n"
        f"    return sum(len(own) * {call} for own in parts) / len(labels)"
    )
    wrong, later = grade({"information.py": source}, "information.entropy", "information.conditional_entropy")
    assert (wrong.score, later.status, later.carried) == (0, "passed", ["information.entropy"])


NEWER = 'f"{ {\'a\': 1}["a"] }"'
OTHER_VERSION = "np.cumulative_sum" if np.__version__.startswith("2.0.") else "np.trapz"


@pytest.mark.parametrize(
    "source",
    [
        ridge(NUMPY_ONLY, inside=NEWER),
        ridge(NUMPY_ONLY, "0 * solve") + ridge("", inside=NEWER),
        ridge(NUMPY_ONLY, inside="lam = float(np.array([lam]))"),
        ridge(NUMPY_ONLY, inside=f"{OTHER_VERSION}([1, 2])"),
        ridge(f"{NUMPY_ONLY}\nZERO = 0 * {OTHER_VERSION}([0])", inside="ZERO"),
        ridge(NUMPY_ONLY, inside="import math; math.sumprod([1], [1])"),
    ],
)
def test_what_another_supported_version_runs_passes_or_is_in_doubt(source, grade):
    (result,) = grade({"ridge.py": source}, "ridge.ridge")
    assert result.score == 4 or "another version" in result.doubt


@pytest.mark.parametrize("line", ["lam = lam +", "np.float(1)", "float(y)", "np.linalg.slove"])
def test_what_no_version_runs_is_in_no_doubt(line, grade):
    (result,) = grade({"ridge.py": ridge(NUMPY_ONLY, inside=line)}, "ridge.ridge")
    assert (result.score, result.doubt) == (0, "")
