"""Whatever goes wrong in one function costs only that exercise, and the message says what and where."""

import os
import signal
import threading

import pytest

from mlkata.judge import Launcher, WorkerLost
from mlkata.wire import Limits

GINI = """
def gini(labels):
    return 1 - sum((n / len(labels)) ** 2 for n in np.unique(labels, return_counts=True)[1])
"""

FAULTS = {
    "loop": ("while True: labels = labels + 0", "timeout", "loop that never ends"),
    "loop in compiled code": ("return sum(__import__('itertools').count())", "timeout", "loop that never ends"),
    "flood": ("while True: print('step', labels)", "timeout", "printing without end"),
    "sleep": ("__import__('time').sleep(60)", "timeout", "sleeping or waiting"),
    "exit": ("exit()", "error", "called exit()"),
    "sys.exit": ("__import__('sys').exit(0)", "error", "called exit()"),
    "os._exit": ("__import__('os')._exit(0)", "error", "called exit()"),
    "input": ("return float(input('entropy? '))", "error", "called input()"),
    "memory": ("return [np.ones(10**6) for _ in range(10**4)]", "error", "ran out of memory"),
    "segfault": ("__import__('ctypes').string_at(0)", "error", "Segmentation fault"),
    "recursion": ("return entropy(labels)", "error", "never reaches a base case"),
    "exception": ("return labels[99]", "error", "IndexError"),
    "np.float": ("return np.float(1)", "error", "Use float instead"),
    "np.mat": ("return np.mat(labels)", "error", "np.asmatrix"),
    "np.Inf": ("return np.Inf", "error", "Use np.inf instead"),
    "ptp": ("return labels.ptp()", "error", "np.ptp(array)"),
    "scipy": ("from scipy.stats import entropy as h; return h(labels)", "failed", "scipy is not allowed"),
}


@pytest.mark.parametrize(("body", "status", "cause"), FAULTS.values(), ids=FAULTS)
def test_fault_costs_only_its_exercise(graded, body, status, cause):
    limits = Limits(call_seconds=1.5, waiting_seconds=1.0, memory_megabytes=100)
    result = graded(f"def entropy(labels):\n    {body}\n{GINI}", "entropy", "gini", alone=True, limits=limits)
    broken, sound = result.exercises
    failure = broken.first_failure.failure
    assert (broken.status, broken.score, sound.status) == (status, 0, "passed")
    assert cause in failure.message
    assert [(line.place, line.number, line.text) for line in failure.lines] == [("information.py", 2, body)]


def test_loop_that_swallows_exceptions_is_still_stopped(graded):
    source = """
        def entropy(labels):
            while True:
                try:
                    sum(range(1000))
                except BaseException:
                    pass
    """
    assert graded(source, "entropy").exercises[0].status == "timeout"


def test_loop_that_turns_the_timers_off_is_still_stopped(graded):
    source = """
        import signal
        def entropy(labels):
            signal.setitimer(signal.ITIMER_PROF, 0)
            for _ in range(10**10): pass
    """
    assert [e.status for e in graded(source, "entropy", "gini").exercises] == ["timeout", "passed"]


def test_slow_calls_add_up_to_the_exercise_limit(graded):
    source = "right = entropy\ndef entropy(labels):\n    sum(range(10**6))\n    return right(labels)"
    slow, next_one = graded(source, "entropy", "gini", limits=Limits(exercise_seconds=0.1)).exercises
    assert (slow.status, next_one.status) == ("timeout", "passed")
    assert "too slow" in slow.first_failure.failure.message


@pytest.mark.parametrize(
    "noise",
    [
        "for _ in range(20000): print(labels)",
        "import sys; sys.stderr.write('x' * 10**6); sys.stdout.close()",
        "import os; os.write(1, b'1.0'); os.write(2, b'oops')",
        "import warnings; warnings.warn('careful'); np.log(0)",
        "import matplotlib.pyplot as plt; fig, (a, b, c) = plt.subplots(1, 3); a.plot(labels); plt.show()",
        "from tqdm import tqdm; labels = np.array([label for label in tqdm(labels, desc='rows')])",
        "open('log.txt', 'a').write('called')",
    ],
)
def test_output_costs_nothing(graded, noise):
    source = f"right = gini\ndef gini(labels):\n    {noise}\n    return right(labels)"
    assert graded(source, "gini", limits=Limits()).passed


@pytest.mark.parametrize(
    "statement",
    [
        "import pandas as pd\ndata = pd.read_csv('loans.csv')",
        "from numpy import *",
        "assert entropy(np.array([0, 1])) == 7",
        "name = input()",
        "exit()",
        "while True: pass",
        "import time; time.sleep(60)",
        "import ctypes; ctypes.string_at(0)",
        "entropy = entropy(np.array([0, 1]))",
        "np.seterr(all='raise'); import warnings; warnings.simplefilter('error')",
        "if __name__ == '__main__':\n    del entropy",
        "def entropy(labels):\n    raise NotImplementedError",
        "from dataclasses import dataclass\n@dataclass\nclass Node:\n    value: int",
    ],
)
def test_top_level_code_costs_nothing(graded, statement):
    assert graded(statement, "entropy", "gini").passed


def test_definition_that_failed_is_blamed_where_it_is_needed(graded):
    source = f"BASE = open('base.txt').read()\ndef entropy(labels):\n    return BASE\n{GINI}"
    broken, sound = graded(source, "entropy", "gini", alone=True).exercises
    assert (broken.status, sound.status) == ("error", "passed")
    assert "`BASE` could not be defined. FileNotFoundError" in broken.first_failure.failure.message


def test_worker_killed_from_outside_is_no_grade(graded, launcher):
    done = threading.Event()

    def kill_workers():
        for _ in range(3000):
            if done.wait(0.01):
                return
            with launcher._lock:
                for process in launcher._running:
                    os.kill(process.pid, signal.SIGKILL)

    killer = threading.Thread(target=kill_workers)
    killer.start()
    try:
        with pytest.raises(WorkerLost):
            graded("def entropy(labels):\n    while True: pass", "entropy", limits=Limits())
    finally:
        done.set()
        killer.join()


def test_verdicts_are_the_same_without_fork(graded, monkeypatch):
    source = "def entropy(labels):\n    while True: pass\ndef gini(labels):\n    return labels[99]"
    exercises = "entropy", "gini", "gini_index", "gain_with_missing"
    forked = graded(source, *exercises)
    monkeypatch.delattr(os, "fork")
    with Launcher("if possible") as launcher:
        assert graded(source, *exercises, on=launcher, limits=Limits(call_seconds=0.5)) == forked
    assert [e.status for e in forked.exercises] == ["timeout", "error", "passed", "passed"]
