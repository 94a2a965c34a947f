"""The benchmarks' own instruments. Speed itself is never tested."""

import subprocess
import sys

import pytest

from benchmarks.table import Figure
from mlkata.bank import builtin_root

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")

BURN = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 1: pass\n"
IN_A_WORKER = f"""
from mlkata.judge import Launcher, Session
from mlkata.judge.runners import outline_of
from mlkata.wire import Run, pack
source = "def f():\\n    " + {BURN!r}.replace("\\n", "\\n    ")
with Launcher("if possible") as launcher, Session(launcher, outline_of("t", source)) as session:
    assert not session.run(Run("t", "f", [], [pack(())] * 2))[-1].fault
"""
IN_AN_ORPHAN = f"import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', {BURN!r}])"
HELD_BY_A_CHILD = (
    "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import time; x = b\"x\" * 10**8; time.sleep(2)'])"
)


def measured(script, field):
    """From a process of its own, because `measure` waits for every child."""
    measuring = (
        "import sys\nfrom benchmarks.measuring import measure\n"
        f"print(measure(sys.executable, '-c', {script!r}, cwd='.', memory=True).{field})"
    )
    return float(subprocess.check_output([sys.executable, "-c", measuring], cwd=builtin_root()))


def test_cpu_time_includes_forked_workers_and_orphans():
    assert measured(IN_A_WORKER, "cpu") >= 2
    assert measured(IN_AN_ORPHAN, "cpu") >= 1


def test_memory_includes_children():
    assert measured(HELD_BY_A_CHILD, "megabytes") >= 100


def test_a_missed_target_says_so():
    assert str(Figure(39.5, "×", "at least", 40)) == "39.5× (at least 40: **missed**)"
    assert str(Figure(4.9, "%", "under", 5)) == "4.9% (under 5: met)"
