"""A topic with classes, packages and data, from `assign` to the marks, and in a learner's workspace."""

import json
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from msgspec.structs import replace
from nbclient import NotebookClient

from mlkata.bank import Bank
from mlkata.course.assignment.create import assign
from mlkata.course.course import Course
from mlkata.course.create import create_course
from mlkata.course.grade.run import grade
from mlkata.course.gradescope import build_autograder
from mlkata.errors import BankError
from mlkata.judge import record
from tests.grader.applied.lab import CENTRE, ERROR, HOUSES, IMPORTS, RIDGE, SOLUTION, write_bank
from tests.grader.course.classroom import edit, marks, scores

WITH_SCIPY = SOLUTION.replace("np.linalg.solve", "solve") + "from scipy.linalg import solve\n"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("applied")
    assign(create_course(folder / "ml", banks=[write_bank(folder / "bank")]), "hw", ["models"], seed=1)
    return folder


@pytest.fixture
def course(template, tmp_path, monkeypatch):
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path / "ml")
    return Course(tmp_path / "ml")


def hand_in(course, student, files):
    (folder := course.submitted / student / "hw").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())


def test_the_release_works_in_a_kernel_and_is_graded(course):
    folder = shutil.copytree(course.release / "hw", course.submitted / "ada/hw")
    assert (folder / "houses.txt").read_text() == HOUSES
    notebook = nbformat.read(folder / "models.ipynb", 4)
    assert "Use NumPy, pandas " in notebook.cells[0].source
    assert "Keep `houses.txt` beside this notebook" in notebook.cells[0].source
    cells = {cell.id: cell for cell in notebook.cells}
    assert cells["Ridge"].source.count("        # YOUR CODE HERE\n        raise NotImplementedError()") == 3
    # Each answer comes below the self-check of its stub.
    answers = "\n\n".join([IMPORTS, CENTRE, RIDGE.replace("self.lam *", "2 * self.lam *"), ERROR])
    notebook.cells.insert(-1, nbformat.v4.new_code_cell(answers))
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    assert cells["check-Ridge"].outputs[0].text == "· Ridge   not attempted\n"
    last = "".join(output.text for output in notebook.cells[-1].outputs)
    assert "✓ Centre" in last
    assert "This looks like: a penalty of 2λ." in last
    assert "This calls your `Ridge`" in last
    nbformat.write(notebook, folder / "models.ipynb")
    grade(course, "hw", jobs=1)
    assert scores(course) == {"ada": 6}, "the doubled penalty costs Ridge's 4 points, and no others"


def test_handed_in_data_neither_replaces_ours_nor_holds_the_work(course):
    hand_in(course, "edited", {"models.py": SOLUTION, "houses.txt": "size,age,price\n1,2,3\n4,5,7\n"})
    hand_in(course, "without", {"models.py": SOLUTION})
    hand_in(course, "renamed", {"models.py": SOLUTION.replace("houses.txt", "mine.txt"), "mine.txt": HOUSES})
    hand_in(course, "elsewhere", {"models.py": SOLUTION.replace('"houses.txt', '"content/houses.txt')})
    grade(course, "hw", jobs=2)
    assert scores(course) == {"edited": 10, "without": 10, "renamed": 10, "elsewhere": "held"}


def test_data_that_comes_back_is_not_taken_for_an_answer(course, command):
    notes = "Prices are from https://example.org\n"
    (course.root.parent / "bank/data/about.txt").write_text(notes)
    edit(course.root.parent / "bank/exercises/models.toml", '["houses.txt"]', '["houses.txt", "about.txt"]')
    assert "Hand out release/hw/about.txt" in command("assign", "hw", "--update")
    partial = SOLUTION.replace(ERROR, "")
    hand_in(course, "same", {"models.py": partial, "about (1).txt": notes.replace("\n", "\r\n")})
    hand_in(course, "changed", {"models.py": partial, "about.txt": f"{notes}def house_error(lam): ..."})
    grade(course, "hw", jobs=1)
    assert scores(course) == {"changed": "held", "same": 7}
    edit(course.root.parent / "bank/exercises/models.toml", ', "about.txt"', "")
    command("assign", "hw", "--update")
    assert sorted(path.name for path in (course.release / "hw").iterdir()) == ["houses.txt", "models.ipynb"]


def test_more_packages_and_new_data_make_marks_stale(course, command):
    hand_in(course, "ada", {"models.py": WITH_SCIPY})
    grade(course, "hw", jobs=1)
    assert scores(course) == {"ada": 6}
    printed = command("assign", "hw", "--update", "--packages", "SciPy")
    assert "Answers may use pandas, scikit-learn, scipy." in printed
    assert scores(course) == {"ada": "ungraded"}
    grade(course, "hw", jobs=1)
    assert scores(course) == {"ada": 10}
    (course.root.parent / "bank/data/houses.txt").write_text(f"{HOUSES}1,2,300\n")
    assert grade(course, "hw", jobs=1).run == 0, "the data is frozen"
    command("assign", "hw", "--update")
    assert (course.release / "hw/houses.txt").read_text().endswith(",300\n")
    assert grade(course, "hw", jobs=1).run == 1
    assert scores(course) == {"ada": 10}


def test_a_missing_package_is_said_before_anything_is_graded(course, command):
    assert "not installed" in command("assign", "hw2", "ridge", "--packages", "mlkata-absent", exits=2)
    assert course.assignment_names == ["hw"]
    hand_in(course, "ada", {"models.py": SOLUTION})
    assignment = course.assignment("hw")
    assignment.plan = replace(assignment.plan, packages=("mlkata-absent",))
    assignment.save()
    assert "pip install mlkata-absent" in command("grade", "hw", exits=2)
    assert scores(course) == {"ada": "ungraded"}


def test_a_public_topic_takes_more_packages(course, command):
    command("assign", "open", "ridge.ridge", "--packages", "scipy")
    answer = (
        "import scipy.linalg as la\ndef ridge(P, y, lam): return la.solve(P.T @ P + lam * np.eye(P.shape[1]), P.T @ y)"
    )
    (folder := course.submitted / "ada/open").mkdir(parents=True)
    (folder / "ridge.py").write_text(answer)
    grade(course, "open", jobs=1)
    assert [mark.so_far for mark in marks(course, "open")] == [course.assignment("open").max_score]


def test_a_contract_works_beside_classes_and_data(tmp_path, command):
    edit(
        write_bank(tmp_path) / "tests/hidden/models.py",
        "@problems",
        "contract = Contract(lam=positive(1, 1000))\n\n@problems",
    )
    edit(tmp_path / "tests/hidden/models.py", "import as_array", "import Contract, positive, as_array")
    bank = Bank([tmp_path])
    topic = bank.topic("models")
    assert list(topic.derivers) == ["house_error"]
    assert ">>> house_error(" in topic.stub.module()
    assert any(check.name.startswith("house_error_") for check in record(topic, 1).exercises["house_error"].checks)


def test_a_cluster_has_the_packages_and_the_data(course):
    from distributed import LocalCluster

    hand_in(course, "ada", {"models.py": SOLUTION.replace(".mean()\n", ".median()\n")})
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        grade(course, "hw", scheduler=cluster.scheduler_address)
    assert scores(course) == {"ada": 7}


def test_the_gradescope_zip_asks_for_the_packages_and_grades(course, tmp_path):
    root = tmp_path / "autograder"
    with zipfile.ZipFile(build_autograder(course, "hw")) as archive:
        archive.extractall(root / "source")
    assert "\npandas==" in (root / "source/requirements.txt").read_text()
    (root / "submission").mkdir()
    (root / "submission/models.py").write_text(SOLUTION)
    (root / "submission_metadata.json").write_text('{"created_at": "2027-01-01T00:00:00Z", "assignment": {}}')
    subprocess.run([sys.executable, "-m", "mlkata.course.gradescope.running", root], cwd=root / "source", check=True)
    assert json.loads((root / "results/results.json").read_text())["score"] == 10


def test_a_workspace_gets_the_data_and_checks(lab, tmp_path, command, monkeypatch):
    command("init", tmp_path / "own", "models", "--bank", lab.roots[0])
    monkeypatch.chdir(tmp_path / "own")
    assert (tmp_path / "own/houses.txt").read_text() == HOUSES
    assert "not attempted" in command("check", exits=1)
    (tmp_path / "own/models.py").write_text(SOLUTION.replace(" + self.intercept_", ""))
    printed = command("check", exits=1)
    assert "leaving the intercept out" in printed
    script = f"{SOLUTION}\nimport mlkata\nassert mlkata.check(Ridge) and mlkata.check('models')"
    subprocess.run([sys.executable, "-c", script], check=True)
    debugged = subprocess.run(
        [sys.executable, "-m", "mlkata", "check", "--debug"],
        input="p X.ndim + 40\nc\nc\n",
        capture_output=True,
        text=True,
    )
    assert "(Pdb) 42" in debugged.stdout
    assert "Ridge returned array(" in debugged.stdout


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lost.csv", "is missing"),
        ("../solutions/models.py", "cannot name"),
        ("model.pkl", "pickle"),
        ("big.csv", "4 MB"),
    ],
)
def test_unusable_data_is_refused(tmp_path, name, message):
    edit(write_bank(tmp_path) / "exercises/models.toml", "houses.txt", name)
    (tmp_path / "data/big.csv").write_bytes(bytes(2**22 + 1))
    with pytest.raises(BankError, match=message):
        Bank([tmp_path]).topic("models").supplies.require()
