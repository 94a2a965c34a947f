"""Allowed packages work in a confined worker, and open nothing else. Every target here is made by the test."""

import socket

import numpy as np
import pandas as pd
import pytest
import rich
from scipy import sparse

import mlkata
from mlkata.errors import UserError
from mlkata.judge import Launcher, Session
from mlkata.judge.runners import outline_of
from mlkata.portable.values import NotPlain, plain
from mlkata.portable.wording import feedback_text
from mlkata.submission import Outline, find_work
from mlkata.submission.supplies import Supplies
from mlkata.wire import Limits, Run, pack, unpack
from mlkata.worker.packages import canonical, import_names
from tests.grader.applied.lab import SOLUTION

ALL = Supplies(("pandas", "scikit-learn", "scipy"))
OPENING = """import os, sys, socket, threading
import pandas as pd, scipy
from sklearn import *
X, y = datasets.make_classification(120, 5, random_state=0)
"""


def reply(launcher, body, supplies=ALL, banned=()):
    with Session(launcher, outline_of("t", f"{OPENING}\ndef f():\n    {body}", ["f"], supplies), Limits()) as session:
        return session.run(Run("t", "f", list(banned), [pack(())]))[0]


@pytest.fixture(scope="module")
def unconfined():
    with Launcher("off") as launcher:
        yield launcher


@pytest.mark.parametrize(
    "expression",
    [
        "scipy.linalg.svd(np.eye(400) + 1)[1][0]",
        "scipy.optimize.minimize(lambda x: (x[0] - 2) ** 2, [0], method='L-BFGS-B').x",
        "scipy.optimize.linprog([1, 1], bounds=(1, 2)).x",
        "scipy.stats.norm.cdf(1)",
        "scipy.stats.qmc.Sobol(2, scramble=False).random(4)",
        "scipy.fft.dct(X[0])",
        "scipy.sparse.linalg.svds(scipy.sparse.csr_array(X), 2)[1]",
        "cluster.KMeans(3, random_state=0).fit(X).inertia_",
        "neighbors.KNeighborsClassifier(algorithm='brute', n_jobs=-1).fit(X, y).score(X, y)",
        "ensemble.RandomForestClassifier(5, n_jobs=2, random_state=0).fit(X, y).predict_proba(X)",
        "ensemble.HistGradientBoostingClassifier(max_iter=3).fit(X, y).predict_proba(X)",
        "model_selection.cross_val_score(linear_model.LogisticRegression(), X, y, n_jobs=-1)",
        "svm.SVC().fit(X, y).decision_function(X)",
        "preprocessing.OneHotEncoder().fit_transform(y[:, None])",
        "len(repr(pipeline.make_pipeline(preprocessing.StandardScaler(), svm.SVC())))",
        "datasets.load_iris(as_frame=True).frame.groupby('target').mean()",
        "pd.DataFrame(X).describe().query('index == \"mean\"')",
        "len(str(pd.get_dummies(pd.Series(list('abca')))))",
        "pd.to_datetime(['1 March 2020']).tz_localize('Europe/Berlin').tz_convert('UTC').hour",
    ],
)
def test_everyday_work_gives_what_it_gives_outside(confined, expression):
    returned = reply(confined, f"return {expression}")
    assert not returned.fault
    exec(OPENING, scope := {"np": np})
    expected = eval(expression.replace("n_jobs=-1", "n_jobs=1"), scope)
    assert np.allclose(unpack(returned.value), plain(expected))


@pytest.mark.parametrize(
    "action",
    [
        "pd.read_csv('{folder}/marks.csv')",
        "pd.DataFrame(X).to_csv('{folder}/new.csv')",
        f"open({mlkata.__file__!r}).read()",
        f"open({rich.__file__!r}).read()",
        "os.listdir(os.path.dirname(pd.__path__[0]))",
        "open(pd.__file__, 'r+').close()",
        "socket.create_connection(('127.0.0.1', {port})).close()",
        "threading.Thread(target=int).start()",
        "assert os.system('true') == 0",
    ],
)
def test_nothing_else_is_in_reach(confined, unconfined, tmp_path, action):
    (tmp_path / "marks.csv").write_text("a\n1\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        action = action.format(folder=tmp_path, port=listener.getsockname()[1])
        assert reply(confined, action).fault
        assert not reply(unconfined, action).fault, "the attempt would not have worked anyway"


def test_files_are_written_and_plots_do_nothing(confined):
    body = "t = pd.DataFrame(X); t.plot().grid(); t.hist(); t.to_csv('t.csv'); return pd.read_csv('t.csv').shape"
    assert unpack(reply(confined, body).value) == (120, 6)


def test_other_installed_packages_are_not_loaded(confined):
    loaded = unpack(reply(confined, "return list(sys.modules)").value)
    assert not {"rich", "matplotlib", "hypothesis", "psutil", "mlkata.bank", "mlkata.judge"} & set(loaded)


def test_the_memory_limit_is_above_the_packages_own(confined):
    assert not reply(confined, "return np.ones(50_000_000).size + scipy.linalg.det(np.eye(300))").fault
    assert reply(confined, "return np.ones(80_000_000).size").fault.cause == "memory"


def test_a_dependency_may_not_be_used(results):
    source = SOLUTION.replace("np.linalg.solve", "solve") + "from scipy.linalg import solve"
    ridge = results("", "Ridge", source=source)["Ridge"]
    assert ridge.score == 0
    assert "scipy is not allowed here, or was not handed in. You may use NumPy, pandas, sklearn" in feedback_text(ridge)


@pytest.mark.parametrize(
    "answer",
    [
        "from sklearn.linear_model import Ridge",
        "import sklearn.linear_model as lm\nclass Ridge(lm.Ridge): pass",
        "import sklearn.linear_model as lm\ndef Ridge(lam): return lm.Ridge(lam)",
        "import sklearn.linear_model as lm\nRidge._solved = lambda self, X, y: lm.ridge_regression(X, y, self.lam)",
    ],
)
def test_bans_hold_on_packages(results, answer):
    ridge = results(answer, "Ridge")["Ridge"]
    assert (ridge.score, ridge.first_failure.failure.cause) == (0, "rule")


def test_a_ban_covers_scipys_twin_and_spares_a_sister_class(confined):
    assert reply(confined, "return scipy.linalg.pinv(X)", banned=["np.linalg.pinv"]).fault.cause == "rule"
    banned = ["sklearn.linear_model.RidgeCV", "sklearn.svm.SVC"]
    assert reply(confined, "linear_model.RidgeCV()", banned=banned).fault.cause == "rule"
    assert not reply(confined, "return svm.SVR().fit(X, y).predict(X)", banned=banned).fault


def test_a_handed_in_module_does_not_stand_for_part_of_a_package(lab, confined):
    files = {"models.py": SOLUTION.encode(), "metrics.py": b"x = 1", "base.py": b"x = 2"}
    exercises = {"models": lab.topic("models").exercises}
    with Session(confined, Outline(find_work(files, exercises).modules, exercises, ALL)) as session:
        assert not session.loaded.broken


def test_tables_and_sparse_matrices_become_plain():
    assert plain(pd.Series([1, 2], index=["a", "b"])).tolist() == [1, 2]
    assert plain(pd.DataFrame({"a": [1, 2], "b": [0.5, 1]})).tolist() == [[1, 0.5], [2, 1]]
    assert str(plain(pd.DataFrame({"a": ["x", "y"], "b": pd.array([1, None])}))) == "[['x', 1], ['y', nan]]"
    for kind in (sparse.csr_matrix, sparse.coo_array, sparse.dok_array):
        assert plain(kind(np.eye(2))).tolist() == [[1, 0], [0, 1]]
    with pytest.raises(NotPlain, match="more than"):
        plain(sparse.coo_array((10**8, 10**8)))


def test_names_are_taken_as_people_type_them():
    assert canonical(["SciPy, sklearn", "scikit_learn", "numpy"]) == ("scikit-learn", "scipy")
    with pytest.raises(UserError, match="not the name of a package"):
        canonical(["pandas>=2"])
    with pytest.raises(UserError, match="cannot be allowed"):
        import_names(("mlkata",))
