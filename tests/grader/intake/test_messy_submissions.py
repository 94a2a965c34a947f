"""Every kind of damage is graded like its clean twin, and what is unclear is held with its cause."""

import ast
import copy
import io
import json
import os
import zipfile

import pytest

from mlkata.bank import Bank, builtin_root
from mlkata.course.grade.intake import read_files
from mlkata.errors import UserError
from mlkata.handout import source_notebook
from mlkata.handout.cells import code_cell, markdown_cell
from mlkata.judge import Session, judge, record
from mlkata.submission import Outline, Unreadable, find_work, read_paths
from mlkata.submission.cells import UNGRADED_MARK
from mlkata.submission.files import MAX_FILE_BYTES, MAX_FILES
from mlkata.submission.written import line_key

BANK = Bank([builtin_root()])
RIDGE = BANK.topic("ridge")
ANSWERS = {
    "ridge_objective": "def ridge_objective(Phi, y, theta, lam):\n    return half(Phi @ theta - y) + lam * half(theta)",
    "ridge_gradient": "def ridge_gradient(Phi, y, theta, lam):\n    return Phi.T @ (Phi @ theta - y) + 2 * lam * theta",
    "ridge": "def ridge(Phi, y, lam):\n    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(len(Phi.T)), Phi.T @ y)",
}
HELPER = "def half(v):\n    return v @ v / 2"
ASSIGNED = {"ridge": [*ANSWERS, "ridge_svd"]}
RECORDING = record(RIDGE, 1, ASSIGNED["ridge"])
MODULE = "\n\n\n".join(["import numpy as np", HELPER, *ANSWERS.values()]) + "\n"
TWIN = [("passed", 2, None), ("failed", 0.75, "penalty_doubled"), ("passed", 4, None), ("not_attempted", 0, None)]
WRITTEN = {f"written-{RIDGE.manifest.written[0].name}": "Because $λ > 0$."}
QUESTION = next(iter(WRITTEN))
HANDOUT = source_notebook(RIDGE, RECORDING, {}, written=True)
for each in HANDOUT["cells"]:
    each["source"] = "YOUR ANSWER HERE" if each["id"].startswith("written-") else each["source"]
STUB = json.dumps(HANDOUT)
GIVEN = {line_key(line) for cell in HANDOUT["cells"] for line in cell["source"].split("\n")}


class Notebook:
    """The handout as the student filled it in, to be damaged."""

    def __init__(self):
        self.cells = copy.deepcopy(HANDOUT["cells"])
        for name, source in (ANSWERS | WRITTEN).items():
            self[name]["source"] = source
        self.cells.insert(self.cells.index(self["ridge_objective"]), self.helper_cell())

    @staticmethod
    def helper_cell():
        return code_cell(HELPER) | {"id": "helper"}

    def __getitem__(self, id):
        return next(cell for cell in self.cells if cell.get("id") == id)

    def add(self, *cells):
        self.cells += [code_cell(cell) if isinstance(cell, str) else cell for cell in cells]

    def drop(self, *ids):
        self.cells = [cell for cell in self.cells if cell.get("id") not in ids]

    def move_helper(self, id):
        self.drop("helper")
        self[id]["source"] += f"\n{HELPER}"

    def each(self, **fields):
        self.cells = [{k: v for k, v in (cell | fields).items() if v is not ...} for cell in self.cells]

    def text(self, **options):
        return json.dumps(HANDOUT | {"cells": self.cells}, **options)


CLEAN = Notebook().text()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def hand_in(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


@pytest.fixture
def graded(launcher, tmp_path):
    def grade(files):
        intake = find_work(read_files(hand_in(tmp_path, files)), ASSIGNED)
        # `mlkata check` must see what `mlkata grade` sees.
        assert read_paths([tmp_path], {topic.name: topic.exercises for topic in BANK.topics}) == (
            intake.modules,
            ["ridge"],
        )
        with Session(launcher, Outline(intake.modules, ASSIGNED)) as session:
            return judge(BANK, [RECORDING], session), intake

    return grade


def verdicts(result):
    return [(each.status, each.score, each.mistake and each.mistake.id) for each in result.exercises]


def reformat_set_up(notebook):
    cell = notebook["setup"]
    cell["source"] = cell["source"].replace("(", "(\n    ").replace('")))', '",\n)\n)\n)')
    assert ast.parse(cell["source"])


def answer_in_an_added_cell(notebook):
    notebook.cells.insert(0, code_cell(ANSWERS["ridge"]))
    notebook["ridge"]["source"] = RIDGE.stub.functions["ridge"]


def answer_in_the_self_check(notebook):
    notebook.drop("ridge")
    notebook["check-ridge"]["source"] = f"{ANSWERS['ridge']}\n{notebook['check-ridge']['source']}"


def written_answer_in_an_added_cell(notebook):
    notebook.cells.insert(notebook.cells.index(notebook[QUESTION]) + 1, markdown_cell(WRITTEN[QUESTION]))
    notebook[QUESTION]["source"] = "YOUR ANSWER HERE"


def saved_by_colab(notebook):
    for cell in notebook.cells:
        cell["metadata"] = {"id": "Xq3", "colab": {"base_uri": "x"}}
        cell["source"] = cell["source"].splitlines(keepends=True)
    notebook.each(id=...)
    notebook.add("from google.colab import drive")


OLD_RIDGE = "def ridge(Phi, y, lam):\n    return y"
CELL_DAMAGE = {
    "none": lambda n: None,
    "copied cells": lambda n: n.add(n["ridge"], n["check-ridge"], n["setup"], n[QUESTION]),
    "a copy of the stub below": lambda n: n.add(RIDGE.stub.functions["ridge"]),
    "deleted cells": lambda n: n.drop(
        "setup", "check-ridge", "ridge_svd", n.cells[n.cells.index(n["setup"]) + 1]["id"]
    ),
    "reordered cells": lambda n: n.cells.sort(key=lambda cell: cell["cell_type"] == "code" and -len(cell["source"])),
    "an answer retyped as markdown": lambda n: n["ridge"].update(cell_type="markdown"),
    "an old attempt retyped as raw": lambda n: n.cells.insert(-6, {"cell_type": "raw", "source": OLD_RIDGE}),
    "a self-check retyped": lambda n: n["check-ridge"].update(cell_type="markdown"),
    "a written answer retyped as raw": lambda n: n[QUESTION].update(cell_type="raw"),
    "stripped metadata": lambda n: n.each(metadata={}, id=...),
    "no metadata at all": lambda n: n.each(metadata=..., id=..., outputs=...),
    "old metadata": lambda n: n.each(metadata={"nbgrader": {"schema_version": 1, "grade_id": 7}}),
    "an answer in an added cell": answer_in_an_added_cell,
    "an answer in the self-check": answer_in_the_self_check,
    "a written answer in an added cell": written_answer_in_an_added_cell,
    "a helper in the set-up cell": lambda n: n.move_helper("setup"),
    "a helper in a self-check": lambda n: n.move_helper("check-ridge_svd"),
    "a helper in an ungraded cell": lambda n: (n.drop("helper"), n.add(f"{UNGRADED_MARK}\n{HELPER}\nprint(1 / 0)")),
    "a clash in an ungraded cell": lambda n: n.add(f"{UNGRADED_MARK}\ndef half(x):\n    return x\nwhile True: pass"),
    "a formatted set-up cell": reformat_set_up,
    "Colab": saved_by_colab,
    "VS Code": lambda n: n.each(metadata={"vscode": {"languageId": "python"}}, execution_count=None),
    "magics and shell lines": lambda n: n["ridge"].update(source=f"%%time\n!pip install x\n%pwd\n{ANSWERS['ridge']}"),
    "plots": lambda n: n.add("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
    "megabytes of output": lambda n: n["ridge"].update(outputs=[{"text": ["step 1\n"] * 500_000}]),
    "odd values in output": lambda n: n["ridge"].update(outputs=[{"data": [float("nan"), "\ud83d"]}]),
    "a pasted picture": lambda n: n.cells.insert(0, markdown_cell(f"![](data:image/png;base64,{'A' * 2_000_000})")),
    "an empty cell": lambda n: n.add({"cell_type": "code", "source": None}),
}


@pytest.mark.parametrize("damage", CELL_DAMAGE)
def test_a_damaged_notebook_is_graded_like_a_clean_one(damage, graded):
    notebook = Notebook()
    CELL_DAMAGE[damage](notebook)
    result, intake = graded({"ridge.ipynb": notebook.text()})
    assert verdicts(result) == TWIN
    assert result.notes == []
    assert intake.writing("ridge", GIVEN).answers == WRITTEN
    assert [each.code[0].text for each in result.exercises[:3]] == list(ANSWERS.values())
    assert not any("zlib" in cell.source for cell in intake.modules["ridge"])


WITHOUT_HELPER = MODULE.replace(HELPER, "from utils import half")
MAC = {"__MACOSX/hw/._ridge.ipynb": b"\0\5\xff", "hw/.ipynb_checkpoints/ridge-checkpoint.ipynb": CLEAN[:-9]}
EXPORTED = "\n\n".join(
    cell["source"] if cell["cell_type"] == "code" else f'r"""{cell["source"]}\n"""' for cell in Notebook().cells
)
LAYOUTS = {
    "a module": {"ridge.py": MODULE},
    "a numbered copy": {"ridge (1).ipynb": CLEAN},
    "capitals": {"Ridge-2.PY": MODULE},
    "Colab's name": {"Copy of ridge.ipynb": CLEAN},
    "no telling name": {"Untitled3.ipynb": CLEAN},
    "another topic's name": {"svm.py": MODULE},
    "a second suffix": {"ridge.ipynb.json": CLEAN},
    "a notebook called .py": {"ridge.py": CLEAN},
    "a notebook exported as a module": {"ridge.py": EXPORTED},
    "a notebook and its export": {"ridge.py": EXPORTED, "ridge.ipynb": CLEAN},
    "nested folders": {"hw/final/ridge.ipynb": CLEAN, **MAC},
    "a loose checkpoint too": {"ridge.py": MODULE, "ridge-checkpoint.py": OLD_RIDGE},
    "only a checkpoint": {"ridge-checkpoint.ipynb": CLEAN},
    "a zip": {"hw.zip": zipped({"hw/ridge.ipynb": CLEAN, **MAC})},
    "a zip in a zip": {"a.ZIP": zipped({"b.zip": zipped({"hw\\ridge.py": MODULE})})},
    "a zip that climbs": {"a.zip": zipped({"../../ridge.py": MODULE})},
    "a virtual environment": {"ridge.py": MODULE, "env/pyvenv.cfg": "", "env/lib/ridge.py": OLD_RIDGE},
    "BOM and CRLF in a module": {"ridge.py": "\ufeff" + MODULE.replace("\n", "\r\n")},
    "BOM and CRLF in a notebook": {"ridge.ipynb": "\ufeff" + Notebook().text(indent=1).replace("\\n", "\\r\\n")},
    "the untouched handout too": {"ridge.ipynb": STUB, "ridge (1).ipynb": CLEAN},
    "the untouched stub too": {"ridge.py": RIDGE.stub.module(), "mine.py": MODULE},
    "the same twice": {"ridge.py": MODULE, "ridge copy.py": f"# final\n{MODULE}"},
    "other files too": {"ridge.py": MODULE, "ridge.pdf": "%PDF", "test_ridge.py": "import ridge", "x.ipynb": "{"},
    "a helper module": {"ridge.py": WITHOUT_HELPER, "utils.py": HELPER},
    "a helper that Canvas renamed": {"ridge-1.py": WITHOUT_HELPER, "utils-1.py": HELPER},
    "a helper in a folder": {"ridge.py": WITHOUT_HELPER.replace("utils", "lib.utils"), "lib/utils.py": HELPER},
    "a helper run by a magic": {"ridge.py": MODULE.replace(HELPER, "%run utils.py"), "utils.py": HELPER},
    "an answer in a helper": {
        "ridge.py": MODULE.replace(ANSWERS["ridge"], "from solver import ridge"),
        "solver.py": ANSWERS["ridge"],
    },
    "a file that shadows NumPy": {"ridge.py": MODULE, "numpy.py": "1 / 0"},
    "a failing demo": {"ridge.py": f"import pandas as pd\nn = int(input())\n{MODULE}\npd.read_csv('C:/x.csv')\nexit()"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_is_graded_like_a_clean_one(layout, graded):
    result, _ = graded(LAYOUTS[layout])
    assert verdicts(result) == TWIN


def test_a_syntax_error_costs_one_exercise_and_names_its_place(graded):
    notebook = Notebook()
    notebook["ridge"]["source"] = ANSWERS["ridge"].replace("Phi.T @ y)", "Phi.T @ y）")
    result, _ = graded({"ridge.ipynb": notebook.text()})
    assert verdicts(result) == [*TWIN[:2], ("error", 0, None), TWIN[3]]
    failure = result.exercises[2].first_failure.failure
    assert "line 2, character 77" in failure.message
    assert failure.lines[0].place == f"ridge.ipynb, cell {notebook.cells.index(notebook['ridge']) + 1}"


OTHER = MODULE.replace("2 * lam", "lam")
HELD = {
    "two versions": ({"ridge.py": MODULE, "ridge (1).py": OTHER}, r"ridge \(1\).py and ridge.py hold different"),
    "a notebook and a module": ({"ridge.py": OTHER, "ridge.ipynb": CLEAN}, "different answers to ridge"),
    "two written answers": ({"a.ipynb": CLEAN, "b.ipynb": CLEAN.replace("Because", "As")}, "different written"),
    "two helpers": ({"ridge.py": WITHOUT_HELPER, "a/utils.py": HELPER, "b/utils.py": "x = 1"}, "the module utils"),
    "a cut-off notebook": ({"ridge.ipynb": CLEAN[:5000]}, "not a complete Jupyter notebook"),
    "a cut-off copy": ({"ridge.py": MODULE, "ridge (2).ipynb": CLEAN[:5000]}, "not a complete Jupyter notebook"),
    "a stub and a cut-off file": ({"ridge.ipynb": STUB, "mine.ipynb": CLEAN[:5000]}, "mine.ipynb is not"),
    "a web page": ({"ridge.ipynb": "<!DOCTYPE html>"}, "not a complete Jupyter notebook"),
    "GBK": ({"ridge.py": f"# 岭回归\n{MODULE}".encode("gbk")}, "not UTF-8 text"),
    "UTF-16": ({"ridge.py": MODULE.encode("utf-16")}, "not UTF-8"),
    "an unreadable helper": ({"ridge.py": WITHOUT_HELPER, "utils.py": b"\xff"}, "utils.py is not UTF-8"),
    "only a PDF": ({"homework.pdf": "%PDF"}, "No notebook or module for ridge was found in homework.pdf"),
    "nothing": ({"timestamp.txt": ""}, "an empty folder"),
    "a cut-off zip": ({"hw.zip": zipped({"ridge.py": MODULE})[:-30]}, "not a complete zip"),
    "a corrupt zip": (
        {"hw.zip": zipped({"ridge.py": MODULE}, zipfile.ZIP_STORED).replace(b"half", b"HALF")},
        "damaged",
    ),
    "a zip that expands without bound": ({"hw.zip": zipped({"ridge.py": MODULE}, zipfile.ZIP_BZIP2)}, "unusual method"),
    "zips all the way down": ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": ""})})})}, "other archives"),
    "too much code": ({"ridge.py": MODULE + "#" * 10**6}, "limit of 1,000,000 characters"),
}


@pytest.mark.parametrize("case", HELD)
def test_what_is_unreadable_or_ambiguous_is_held(case, tmp_path):
    files, cause = HELD[case]
    with pytest.raises(Unreadable, match=cause):
        find_work(read_files(hand_in(tmp_path, files)), ASSIGNED).writing("ridge", GIVEN)


def test_limits_on_size_and_expansion(tmp_path, monkeypatch):
    with (tmp_path / "ridge.ipynb").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(Unreadable, match="limit of 50 MB"):
        read_files(tmp_path)
    with pytest.raises(Unreadable, match="limit of 50 MB"):
        find_work({"a.zip": zipped({"ridge.py": b" " * (MAX_FILE_BYTES + 1)})}, ASSIGNED)
    with pytest.raises(Unreadable, match="limit of 5,000 files"):
        find_work({"a.zip": zipped({f"{n}.txt": "" for n in range(MAX_FILES + 1)}, zipfile.ZIP_STORED)}, ASSIGNED)
    monkeypatch.setattr("mlkata.submission.files.MAX_TOTAL_BYTES", 2**20)
    with pytest.raises(Unreadable, match="come to more than the limit"):
        find_work({f"{n}.zip": zipped({"x.py": " " * 400_000}) for n in range(3)}, ASSIGNED)


def test_links_and_pipes_are_never_followed(tmp_path):
    other = hand_in(tmp_path / "other", {"ridge.py": MODULE})
    for name, make in {
        "link": lambda path: path.symlink_to(other / "ridge.py"),
        "pipe": os.mkfifo,
    }.items():
        (tmp_path / name).mkdir()
        make(tmp_path / name / "ridge.py")
        with pytest.raises(Unreadable, match="never followed"):
            read_files(tmp_path / name)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/work").symlink_to(other)
    assert read_files(tmp_path / "mine") == {"work": b""}
    with pytest.raises(Unreadable, match="never followed"):
        read_files(tmp_path / "mine/work")


TWO = {"ridge": ["ridge"], "svm": ["hinge"]}
HINGE = "def hinge(x):\n    return x"


@pytest.mark.parametrize("name", ["hw1.py", "ridge.py"])
def test_one_file_may_answer_two_topics(name):
    modules = find_work({name: f"{OLD_RIDGE}\n{HINGE}".encode()}, TWO).modules
    assert [cells[0].place for cells in modules.values()] == ["ridge.py", "svm.py"]


def test_a_prerequisite_copied_into_another_topic_is_no_rival():
    files = {"ridge.py": MODULE.encode(), "svm.py": f"{OLD_RIDGE}\n{HINGE}".encode()}
    assert find_work(files, TWO).modules["ridge"][0].source == MODULE


def test_written_answers_count_when_the_code_is_in_a_module():
    files = {"ridge.py": MODULE, "ridge.ipynb": STUB.replace("YOUR ANSWER HERE", "Because $λ > 0$.", 1)}
    intake = find_work({name: text.encode() for name, text in files.items()}, ASSIGNED)
    assert (intake.writing("ridge", GIVEN).answers, intake.modules["ridge"][0].source) == (WRITTEN, MODULE)


def test_checking_one_file_finds_the_helpers_beside_it(tmp_path):
    hand_in(tmp_path, {"ridge.py": WITHOUT_HELPER, "utils.py": HELPER, "svm.py": HINGE, "notes.py": "x = 1"})
    modules, topics = read_paths([tmp_path / "ridge.py"], TWO)
    assert (list(modules), topics) == (["ridge", "utils"], ["ridge"])
    assert read_paths([tmp_path / "notes.py"], TWO, "svm")[1] == ["svm"]
    with pytest.raises(UserError, match="--topic"):
        read_paths([tmp_path / "notes.py"], TWO)
