"""A notebook is graded as its author ran it."""

import json
import random

import nbformat
import pytest
from nbconvert import PythonExporter

from mlkata.bank import Bank, builtin_root
from mlkata.handout import source_notebook
from mlkata.handout.cells import code_cell, markdown_cell
from mlkata.judge import record
from mlkata.portable.wording import feedback_text

TOPIC = Bank([builtin_root()]).topic("ridge")
NAMES = ["ridge_objective", "ridge_gradient", "ridge", "generalized_ridge"]
IDS = [f"ridge.{name}" for name in NAMES]
HANDOUT = source_notebook(TOPIC, record(TOPIC, 1, NAMES, mistakes=False), {}, written=False)
SOLVE = "    return np.linalg.solve(Phi.T @ Phi + %s, Phi.T @ y)"
ANSWERS = {
    "ridge_objective": "HALF = 0.5\ndef ridge_objective(Phi, y, theta, lam):\n"
    "    return HALF * (sum((Phi @ theta - y) ** 2) + lam * theta @ theta)",
    "ridge_gradient": "def ridge_gradient(Phi, y, theta, lam):\n    return Phi.T @ (Phi @ theta - y) + 2 * lam * theta",
    "ridge": "def term(Phi, lam): return lam * np.eye(len(Phi.T))\ndef ridge(Phi, y, lam):\n"
    + SOLVE % "term(Phi, lam)",
    "generalized_ridge": "def generalized_ridge(Phi, y, lam, G):\n" + SOLVE % "lam * G",
}
SCORES = [2, 0.75, 4, 3]
WRONG = "def ridge(Phi, y, lam):\n" + SOLVE % "lam"


class Notebook:
    """The handout, answered and run from top to bottom. Counts are spaced, so that edits can go between."""

    def __init__(self):
        self.cells = [cell | {"source": ANSWERS.get(cell["id"], cell["source"])} for cell in HANDOUT["cells"]]
        for rank, cell in enumerate(cell for cell in self.cells if cell["cell_type"] == "code"):
            cell["execution_count"] = 100 + 10 * rank

    def __getitem__(self, id):
        return next(cell for cell in self.cells if cell["id"] == id)

    def insert(self, source, ran, *, after=None, before=None, kind=code_cell):
        index = self.cells.index(self[after or before]) + bool(after) if after or before else len(self.cells)
        cell = kind(source) | {"id": f"added-{len(self.cells)}"}
        self.cells.insert(index, cell | {"execution_count": ran} if kind is code_cell else cell)

    def text(self):
        return json.dumps(HANDOUT | {"cells": self.cells})

    def exported(self):
        return PythonExporter().from_notebook_node(nbformat.reads(self.text(), 4))[0]


def anywhere(notebook, rng):
    return {"after": rng.choice([cell["id"] for cell in notebook.cells])}


def draft_of(name):
    return f"def {name}(*arguments):\n    return 0"


def corrected_copy_above(notebook, rng):
    name = rng.choice(NAMES)
    notebook.insert(notebook[name]["source"], notebook[name]["execution_count"] + 1, after="setup")
    notebook[name]["source"] = draft_of(name)


def second_helper_of_one_name(notebook, rng):
    notebook["generalized_ridge"]["source"] = (
        "def term(Phi, lam, G): return lam * G\ndef generalized_ridge(Phi, y, lam, G):\n" + SOLVE % "term(Phi, lam, G)"
    )


def timed(notebook, rng):
    cell = notebook[rng.choice(NAMES)]
    cell["source"] = "%%time\n" + cell["source"].removeprefix("%%time\n")


LATER = ["sum = 0", "len = 3", "HALF = 2", "np = None", "del term", "term = 1", "def term(): pass", "ridge = ridge(1)"]
HARMLESS = {
    "a draft that was run earlier": lambda n, rng: n.insert(draft_of(rng.choice(NAMES)), 5, **anywhere(n, rng)),
    "a draft that never ran": lambda n, rng: n.insert(draft_of(rng.choice([*NAMES, "term"])), None, **anywhere(n, rng)),
    "a draft that ran last": lambda n, rng: n.insert(draft_of(rng.choice(NAMES)), 900),
    "a rebinding that never ran": lambda n, rng: n.insert(rng.choice(LATER), None, **anywhere(n, rng)),
    "a rebinding after the self-checks": lambda n, rng: n.insert(rng.choice(LATER), 950, **anywhere(n, rng)),
    "a broken draft": lambda n, rng: n.insert("def ridge(Phi, y, lam:\n    return (", 7, **anywhere(n, rng)),
    "a copy of the stub": lambda n, rng: n.insert(TOPIC.stub.functions[rng.choice(NAMES)], 8, **anywhere(n, rng)),
    "a draft kept as text": lambda n, rng: n.insert(WRONG, None, kind=markdown_cell, **anywhere(n, rng)),
    "a failing demo": lambda n, rng: n.insert("X = np.load('x.npy')\nprint(ridge(X))", 960, **anywhere(n, rng)),
    "a corrected copy further up": corrected_copy_above,
    "two helpers with one name": second_helper_of_one_name,
    "a timed cell": timed,
}


def scores(results):
    return [each.score for each in results]


@pytest.mark.parametrize("seed", range(40))
def test_harmless_edits_never_change_the_score(seed, grade):
    rng, notebook = random.Random(seed), Notebook()
    edits = [list(HARMLESS)[seed % len(HARMLESS)], *rng.sample(list(HARMLESS), rng.randrange(5))]
    for edit in dict.fromkeys(edits):
        HARMLESS[edit](notebook, rng)
    files = {"ridge.py": notebook.exported()} if seed % 4 == 3 else {"ridge.ipynb": notebook.text()}
    results = grade(files, *IDS)
    assert scores(results) == SCORES, edits
    assert not any(each.doubt or each.carried for each in results)


@pytest.mark.parametrize("later", [*LATER, WRONG])
def test_cleared_outputs_are_read_as_far_as_the_self_check(later, grade):
    notebook = Notebook()
    notebook.insert(later, None, after="check-generalized_ridge")
    for cell in notebook.cells:
        cell.pop("execution_count", None)
    assert scores(grade({"ridge.ipynb": notebook.text()}, *IDS)) == SCORES


def test_an_answer_that_was_replaced_before_any_self_check_does_not_count(grade):
    notebook = Notebook()
    notebook.insert(WRONG, notebook["ridge"]["execution_count"] + 1, after="ridge")
    (result,) = grade({"ridge.ipynb": notebook.text()}, "ridge.ridge")
    assert (result.score, [part.text for part in result.code]) == (0, [WRONG])


def test_a_module_is_read_as_python_reads_it(grade):
    assert scores(grade({"ridge.py": f"{ANSWERS['ridge']}\n{WRONG}"}, "ridge.ridge")) == [0]


def test_feedback_names_the_cells_and_shows_what_was_graded(grade):
    notebook = Notebook()
    notebook.insert(WRONG, 3)
    answer, draft = notebook.cells.index(notebook["ridge"]) + 1, len(notebook.cells)
    (result,) = grade({"ridge.ipynb": notebook.text()}, "ridge.ridge")
    assert f"`ridge` from cell {answer}, not cell {draft}" in feedback_text(result)
    assert [(part.place, part.first_line) for part in result.code] == [
        (f"ridge.ipynb, cell {answer}", n) for n in (2, 1)
    ]


def test_an_answer_is_shown_and_not_the_stub_below_it(grade):
    (result,) = grade({"ridge.py": f"{WRONG}\n{TOPIC.stub.functions['ridge']}"}, "ridge.ridge")
    assert [part.text for part in result.code] == [WRONG]


def test_any_stub_is_no_rival(grade):
    stub = "def ridge(Phi, y, lam):\n    raise NotImplementedError('todo')"
    assert scores(grade({"ridge.py": ANSWERS["ridge"], "ridge (1).py": stub}, "ridge.ridge")) == [4]


def test_a_function_split_over_two_cells_is_explained_beside_its_exercise(grade):
    notebook = Notebook()
    notebook["ridge"]["source"] = "def ridge(Phi, y, lam):\n    A = lam * np.eye(len(Phi.T))"
    notebook.insert(SOLVE % "A", None, after="ridge")
    (result,) = grade({"ridge.ipynb": notebook.text()}, "ridge.ridge")
    assert "A function cannot go on in another cell" in feedback_text(result)


RIGHT = ANSWERS["ridge"]
COLAB = '# -*- coding: utf-8 -*-\n"""ridge.ipynb\n\nAutomatically generated by Colab.\n"""\n\n'
COMMENTED = "# Commented out IPython magic to ensure Python compatibility.\n"
EXPORTS = {
    "Colab, with TeX": f'{COLAB}"""$\\under x$\nfrom a\nclass b\n"""\n\n!pip install x\n{RIGHT}\n\n"""End"""',
    "Colab, timed": COLAB + COMMENTED + "".join(f"# {line}\n" for line in ["%%time", *RIGHT.split("\n")]),
    "Colab, with a draft": f'{COLAB}{RIGHT}\n\nself_check("ridge")\n\n{WRONG}',
    "Colab, with a line that starts with %": COLAB + COMMENTED + RIGHT.replace("(Phi.T))", "(Phi.T)\n#   % 1000)"),
    "VS Code": f'# %% [markdown]\n# # Ridge\n\n# %%\n%%time\n{RIGHT}\n\n# %%\nself_check("ridge")\n\n# %%\nlen = 1',
    "a cell mark inside a function": RIGHT.replace("    return np.linalg", "# %%\n    return np.linalg"),
    "Jupyter, with a timed line": "get_ipython().run_line_magic('time', 'ONE = 1')\n"
    + RIGHT.replace("lam *", "ONE * lam *"),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_exported_notebook_is_graded_like_the_notebook(export, grade):
    assert scores(grade({"ridge.py": EXPORTS[export]}, "ridge.ridge")) == [4]


def test_a_draft_below_costs_nothing_once_the_self_checks_are_deleted(grade):
    notebook = Notebook()
    notebook.cells = [cell for cell in notebook.cells if not cell["source"].startswith("self_check")]
    notebook.insert(WRONG, 900)
    assert [each.score for each in grade({"ridge.ipynb": notebook.text()}, *IDS)] == SCORES


def test_nor_does_a_later_function_that_assigns_a_global(grade):
    notebook = Notebook()
    notebook.insert("def set_half(value):\n    global HALF\n    HALF = value\nset_half(7)", 900)
    assert [each.score for each in grade({"ridge.ipynb": notebook.text()}, *IDS)] == SCORES


def test_a_draft_of_a_right_answer_costs_nothing_in_what_calls_it(grade):
    caller = "def ridge_with_intercept(X, y, lam):\n    w = ridge(X - X.mean(0), y - y.mean(), lam)\n"
    caller += "    return w, y.mean() - X.mean(0) @ w"
    notebook = Notebook()
    notebook.insert(f"{WRONG}\n{caller}", notebook["check-ridge"]["execution_count"] + 1, after="check-ridge")
    results = grade({"ridge.ipynb": notebook.text()}, "ridge.ridge", "ridge.ridge_with_intercept")
    assert [(each.score, each.carried) for each in results] == [(4, []), (4, ["ridge.ridge"])]


def test_a_draft_whose_count_is_from_before_a_restart_costs_nothing(grade):
    notebook = Notebook()
    notebook.insert(WRONG, notebook["check-ridge"]["execution_count"], after="ridge")
    assert grade({"ridge.ipynb": notebook.text()}, "ridge.ridge")[0].score == 4
