"""The handout's runner, unpacked from the set-up cell as a student's kernel would."""

import ast
import base64
import functools
import json
import re
import zlib

import pytest

from mlkata.bank import Bank, builtin_root, scaffold
from mlkata.handout import source_notebook
from mlkata.handout.packing import setup_source
from mlkata.judge import InProcess, record
from mlkata.portable.values import as_code
from mlkata.submission import Outline, find_work
from mlkata.wire import Limits

BANK = Bank([builtin_root()])


@functools.cache
def recording(topic, mistakes=True):
    return record(BANK.topic(topic), seed=1, mistakes=mistakes)


def kernel(setup, *sources):
    namespace = {"__name__": "__main__"}
    for source in (setup, *sources):
        exec(source, namespace)
    return namespace


def ridge_kernel(*sources, limits=None):
    return kernel(
        setup_source(BANK.topic("ridge"), recording("ridge"), limits or Limits()), "import numpy as np", *sources
    )


@pytest.mark.parametrize("name", BANK.names)
def test_right_answers_pass_and_stubs_do_not(name):
    topic = BANK.topic(name)
    cases = recording(name, mistakes=False)
    self_check = (namespace := kernel(setup_source(topic, cases, Limits())))["self_check"]
    answers = {path: path.read_text(encoding="utf-8") for path in [topic.path("solutions"), *topic.variants]}
    for path, source in {**answers, "stub": topic.stub.module()}.items():
        namespace.clear()
        exec(source, namespace)
        statuses = {exercise: self_check.result(exercise).status for exercise in topic.exercises}
        assert statuses == dict.fromkeys(topic.exercises, "not_attempted" if path == "stub" else "passed"), path

    # Handed in untouched, nothing of the handout is left to run but imports and stubs.
    notebook = json.dumps(source_notebook(topic, cases, {}, written=False)).encode()
    outline = Outline(find_work({f"{name}.ipynb": notebook}, {name: topic.exercises}).modules, {name: topic.exercises})
    loaded = InProcess(outline).loaded
    assert loaded.notes == []
    assert not set(loaded.written[name]) & set(topic.exercises)
    steps = outline.plan().modules[name]
    assert not any(isinstance(node, ast.Expr | ast.For) for step in steps for node in ast.parse(step.text).body)


def test_known_mistakes_are_named_and_never_misnamed():
    topic, named = BANK.topic("ridge"), 0
    namespace = ridge_kernel()
    for mistake in topic.mistakes:
        exec(mistake.applied_to(topic.solution), namespace)
        found = namespace["self_check"].result(mistake.exercise).mistake
        assert found is None or found.id == mistake.named.id or found.id.startswith("general:")
        named += found is not None and found.id == mistake.named.id
    assert named >= 0.7 * len(topic.mistakes)


def test_a_slip_is_explained_without_a_known_mistake(capsys):
    source = "def ridge_gradient(Phi, y, theta, lam): return 2 * (Phi.T @ (Phi @ theta - y) + lam * theta)"
    ridge_kernel(source)["self_check"]("ridge_gradient")
    assert "twice the right one" in capsys.readouterr().out


def test_a_failure_reads_like_the_graders(capsys):
    namespace = ridge_kernel(
        "def ridge_gradient(Phi, y, theta, lam): return Phi.T @ (Phi @ theta - y) + 2 * lam * theta"
    )
    assert namespace["self_check"]("ridge_gradient") is None  # a number would read as points
    printed = capsys.readouterr()
    assert "you returned [3.0, 2.0], expected [1.0, 0.0]" in printed.out
    assert "This looks like: differentiating" in printed.out
    assert printed.err == ""


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", "timed out"),
        ("return input()", "called input()"),
        ("exit()", "called exit()"),
        ("import scipy.linalg; return scipy.linalg.solve(Phi, y)", "scipy is not allowed"),
        ("return np.mat(Phi)", "np.mat has been removed"),
        ("print('debug')", "Is a `return` missing?"),
    ],
)
def test_faults_are_explained_and_leave_the_kernel_as_it_was(body, message, capsys):
    namespace = ridge_kernel(f"def ridge(Phi, y, lam):\n    {body}", limits=Limits(call_seconds=0.2))
    before = dict(namespace)
    namespace["self_check"]("ridge")
    assert message in capsys.readouterr().out
    assert namespace == before


def test_an_undefined_function_says_what_to_do(capsys):
    ridge_kernel()["self_check"]("ridge")
    assert "Run its cell" in capsys.readouterr().out


def test_the_set_up_cell_holds_nothing_secret():
    topic, cases = BANK.topic("ridge"), recording("ridge")
    (packed,) = re.findall(r'b64decode\("(.*)"\)', setup_source(topic, cases, Limits()))
    contents = zlib.decompress(base64.b64decode(packed)).decode()
    for exercise, recorded in cases.exercises.items():
        for check, recorded_check in zip(topic.checks[exercise], recorded.checks):
            is_public = check.kind == "public"
            assert (check.name in contents) == is_public
            assert (as_code(recorded_check.cases[-1].inputs) in contents) == is_public
    for folder in ("solutions", "reference", "tests/mistakes"):
        returns = [node for node in ast.walk(ast.parse(topic.text(folder))) if isinstance(node, ast.Return)]
        assert [line for line in map(ast.unparse, returns) if len(line) > 25 and line in contents] == []


def test_part_of_a_topic_has_only_its_own_cells():
    topic = BANK.topic("em")
    first = next(iter(topic.exercises))
    whole = recording("em", mistakes=False)
    cells = source_notebook(topic, whole.only([first]), {first: 7}, written=False)["cells"]
    tags = [cell["metadata"]["nbgrader"] for cell in cells if "nbgrader" in cell["metadata"]]
    assert [(tag["grade_id"], tag.get("points")) for tag in tags] == [
        ("setup", None),
        (first, None),
        (f"check-{first}", 7),
    ]
    assert "Try it on data" not in json.dumps(cells)
    assert "Try it on data" in json.dumps(source_notebook(topic, whole, {}, written=False))


def test_a_right_answer_is_pointed_to_the_wrong_one_that_it_calls(capsys):
    namespace = ridge_kernel(BANK.topic("ridge").solution, "def ridge(Phi, y, lam): return 0 * Phi[0]")
    namespace["self_check"]("ridge_with_intercept")
    assert "This calls your `ridge`, which does not pass" in capsys.readouterr().out


def test_a_self_check_works_without_timers(monkeypatch):
    monkeypatch.delattr("signal.setitimer")
    assert ridge_kernel(BANK.topic("ridge").solution)["self_check"].result("ridge").status == "passed"


def test_a_demo_rebinds_no_name_and_the_last_cell_repeats_every_self_check(capsys):
    topic = BANK.topic("pruning")
    cells = source_notebook(topic, recording("pruning", mistakes=False), {}, written=False)["cells"]
    setup = next(cell for cell in cells if cell["id"] == "setup")
    namespace = kernel(setup["source"], topic.solution, "grow = X = None", cells[-3]["source"], cells[-1]["source"])
    assert (namespace["grow"], namespace["X"], setup["metadata"]["jupyter"]) == (None, None, {"source_hidden": True})
    printed = capsys.readouterr().out
    assert "validation melons" in printed
    assert printed.count("✓") == len(topic.exercises)


def test_a_contract_gives_a_handout_its_examples(tmp_path):
    (path,) = scaffold.new_topic(tmp_path / "bank", "kmeans", None, one_file=True)
    topic = Bank([tmp_path / "bank"]).topic("kmeans")
    setup = setup_source(topic, record(topic, seed=1), Limits())
    right = "import numpy as np\ndef " + path.read_text().partition("\ndef ")[2]
    for source, status in [(right, "passed"), (right.replace("argmin", "argmax"), "failed")]:
        assert kernel(setup, source)["self_check"].result("nearest_centres").status == status
