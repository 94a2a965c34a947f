"""The released notebook under stock nbgrader, in a real kernel, and with nothing but NumPy 2.0."""

import json
import subprocess
import sys
import venv

import nbformat
import pytest
from jupyter_client import run_kernel
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import determine_grade
from nbgrader.validator import Validator

from mlkata.bank import Bank, builtin_root
from mlkata.course.stock.calls import create_gradebook
from mlkata.handout import source_notebook
from mlkata.judge import record

TOPIC = Bank([builtin_root()]).topic("ridge")
ANSWERS = {
    "ridge_objective": "r = Phi @ theta - y; np.exp(1000.0); return (r @ r + lam * theta @ theta) / 2",
    "ridge_gradient": "return Phi.T @ (Phi @ theta - y) + 2 * lam * theta",
    "ridge": "exit()",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """An nbgrader course that knows nothing of mlkata."""
    root = tmp_path_factory.mktemp("stock")
    (root / "source/hw").mkdir(parents=True)
    (root / "source/hw/ridge.ipynb").write_text(json.dumps(source_notebook(TOPIC, record(TOPIC, 1), {}, written=True)))
    create_gradebook(root / "gradebook.db")
    GenerateAssignment(coursedir=CourseDirectory(root=str(root), assignment_id="hw")).start()
    return root


@pytest.fixture(scope="module")
def answered(root):
    notebook = nbformat.read(root / "release/hw/ridge.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace(
            "raise NotImplementedError()", ANSWERS.get(cell.id, "raise NotImplementedError")
        )
    path = root / "submitted/student/hw/ridge.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
    return path


def test_the_release_keeps_the_stubs_and_drops_the_model_answers(root):
    notebook = nbformat.read(root / "release/hw/ridge.ipynb", 4)
    nbformat.validate(notebook)
    sources = {cell.id: cell.source for cell in notebook.cells}
    for name, stub in TOPIC.stub.functions.items():
        assert sources[name].replace("    # YOUR CODE HERE\n", "") == f"{stub}()"
    assert TOPIC.manifest.written
    for question in TOPIC.manifest.written:
        assert sources[f"written-{question.name}"] == "YOUR ANSWER HERE"
        assert not any(question.model_answer.strip() in source for source in sources.values())


def test_validate_passes_the_right_answer_and_explains_the_others(answered):
    report = Validator(ignore_checksums=False).validate(str(answered))
    failed = {failure["source"]: failure["raw_error"] for failure in report["failed"]}
    assert not any("ridge_objective" in source for source in failed)
    assert "This looks like: differentiating" in failed['self_check("ridge_gradient")']
    assert "called exit()" in failed['self_check("ridge")']
    assert "not attempted" in failed['self_check("ridge_svd")']


def test_code_to_try_on_data_is_no_business_of_validate(tmp_path):
    topic = Bank([builtin_root()]).topic("em")
    notebook = source_notebook(topic, record(topic, 1, mistakes=False), {}, written=False)
    assert "gmm_em(" in notebook["cells"][-3]["source"]
    (tmp_path / "em.ipynb").write_text(json.dumps(notebook))
    report = Validator().validate(str(tmp_path / "em.ipynb"))
    assert ["not attempted" in failure["raw_error"] for failure in report["failed"]] == [True] * len(topic.exercises)


def test_stock_execution_gives_no_points_for_public_examples(root, answered):
    Autograde(coursedir=CourseDirectory(root=str(root), assignment_id="hw")).start()
    cells = [c for c in nbformat.read(root / "autograded/student/hw/ridge.ipynb", 4).cells if c.id.startswith("check-")]
    assert [determine_grade(cell)[0] for cell in cells] == [0] * len(TOPIC.exercises)
    assert "nbgrader_config.py" in cells[0].outputs[0].text


def test_numpy_2_0_is_enough(answered, tmp_path):
    venv.create(tmp_path, symlinks=True)
    python = tmp_path / "bin/python"
    oldest = "numpy==2.0.*" if sys.version_info < (3, 13) else "numpy==2.1.*"  # 2.0 has no wheel for 3.13
    install = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile", oldest]
    subprocess.run(install, check=True)
    code = [cell.source for cell in nbformat.read(answered, 4).cells if cell.cell_type == "code"]
    script = tmp_path / "notebook.py"
    is_alone = "import importlib.util\nassert not importlib.util.find_spec('mlkata')"
    script.write_text("\n".join([is_alone, *code]), encoding="utf-8")
    run = subprocess.run([python, "-I", "-X", "utf8", script], capture_output=True, encoding="utf-8", check=True)
    assert run.stderr == ""
    assert "✓ ridge_objective passes" in run.stdout
    assert "This looks like: differentiating" in run.stdout


def test_a_kernel_that_a_person_uses_ignores_a_stage_left_by_validate(answered, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    setup = next(cell.source for cell in nbformat.read(answered, 4).cells if cell.id == "setup")
    shown = []
    with run_kernel() as client:
        reply = client.execute_interactive(f'{setup}\nself_check("ridge")', allow_stdin=True, output_hook=shown.append)
    assert reply["content"]["status"] == "ok"
    assert "execute_result" not in [message["msg_type"] for message in shown]
