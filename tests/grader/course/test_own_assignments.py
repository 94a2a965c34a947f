"""An instructor's own nbgrader assignments, beside ours and with a real kernel."""

import csv
import json
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import psutil
import pytest

from mlkata.bank import builtin_root
from mlkata.course.stock import converters
from mlkata.course.stock.kernel import why_unconfinable
from mlkata.course.stock.sandbox import confinement
from tests.grader.course.classroom import edit, hand_in, nbgrader
from tests.grader.course.own_work import DOUBLE, configure, formgrader, write_notebook

confined = pytest.mark.skipif(bool(why_unconfinable()), reason="this host cannot confine a kernel")

# As mlkata 0.1 wrote them.
FORCING = """
# mlkata knows what has changed. nbgrader would skip a changed check, a new mark or an undated resubmission.
c.Autograde.force = True
c.GenerateFeedback.force = True
"""


def set_up(course, answer=DOUBLE, **options):
    write_notebook(course.source / "ps1", **options)
    assert formgrader(course.root).generate_assignment("ps1")["success"]
    return write_notebook(course.submitted / "ann/ps1", answer, **options)


def errors(course):
    """By test."""
    done = formgrader(course.root).autograde("ps1", "ann")
    assert done["success"], done["log"]
    cells = json.loads((course.autograded / "ann/ps1/p.ipynb").read_bytes())["cells"]
    outputs = [(cell["id"], output) for cell in cells for output in cell["outputs"]]
    return {
        id: each.get("ename") or each["text"] for id, each in outputs if "ename" in each or "stderr" in each.values()
    }


def test_the_stock_commands_behave_as_stock(course):
    (course.root / "late.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Flat(BasePlugin):\n    def late_submission_penalty(self, student, score, seconds):\n        return 1.5\n"
    )
    configure(course.root, FORCING + "c.AssignLatePenalties.plugin_class = 'late.Flat'")
    (set_up(course) / "timestamp.txt").write_text("2020-03-02 12:00:00 UTC")
    nbgrader(course.root, "db", "assignment", "add", "ps1", "--duedate", "2020-03-01 12:00:00 UTC")
    hand_in(course, "ann", written="Because.")
    nbgrader(course.root, "autograde", "ps1")
    assert "Skipping existing" in nbgrader(course.root, "autograde", "ps1")
    assert "Removing existing" in nbgrader(course.root, "autograde", "ps1", "--force")
    nbgrader(course.root, "generate_feedback", "ps1")
    assert "Score: 3.5 / 5.0" in (course.feedback / "ann/ps1/p.html").read_text()
    assert "Skipping existing" in nbgrader(course.root, "generate_feedback", "ps1")
    nbgrader(course.root, "db", "student", "add", "bob")
    nbgrader(course.root, "export", "--assignment", "['ps1']")
    stock = ("--exporter", "nbgrader.plugins.CsvExportPlugin", "--to", "stock.csv")
    edit(course.root / "nbgrader_config.py", "c.ExportApp.plugin_class", "unused")
    nbgrader(course.root, "export", "--assignment", "['ps1']", *stock)
    assert (course.root / "grades.csv").read_text() == (course.root / "stock.csv").read_text()
    with (course.root / "grades.csv").open() as file:
        assert {row["student_id"]: row["score"] for row in csv.DictReader(file)} == {"ann": "3.5", "bob": "0.0"}


@confined
def test_ordinary_code_works_in_the_sandbox(course, tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "big.txt").write_text("7")
    edit(course.root / "mlkata.toml", "readable = []", 'readable = ["../data"]')
    tests = {
        "files": "import shutil, os, tempfile\nos.mkdir('out'); shutil.copy2('given.txt', 'out/a')\n"
        "shutil.move('out/a', tempfile.mkdtemp())\nopen(os.path.expanduser('~/x'), 'w').close()",
        "data": f"assert open('{data}/big.txt').read() == '7'",
        "shell": "!echo hello > made.txt\nlines = !cat made.txt\nassert lines == ['hello']",
        "bash": "%%bash\nls | grep given",
        "python": "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
        "pool": "import multiprocessing\ndef f(x):\n    print(x, flush=True)\n    return x\n"
        "with multiprocessing.Pool(2) as pool:\n    assert pool.map(f, [1, 2]) == [1, 2]",
        "joblib": "from joblib import Parallel, delayed\nassert Parallel(2)([delayed(abs)(-1)]) == [1]",
        "plot": "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.savefig('a.png'); plt.show()",
        "learn": "from sklearn.datasets import load_iris\nassert len(load_iris().data) == 150",
    }
    set_up(course, tests=tests)
    (course.source / "ps1/given.txt").write_text("given")
    assert errors(course) == {}
    assert formgrader(course.root).get_submission("ps1", "ann")["score"] == 5 * len(tests)


@confined
def test_a_slow_cell_is_interrupted_and_the_next_runs(course):
    configure(course.root, "c.ExecutePreprocessor.timeout = 2")
    set_up(course, tests={"slow": "import time; time.sleep(20)", "next": "assert double(1) == 2"})
    assert errors(course) == {"slow": "CellTimeoutError"}


@confined
def test_a_notebook_reaches_nothing_of_ours(course, tmp_path, monkeypatch):
    hand_in(course, "bob")
    (library := tmp_path / "library").mkdir()
    (library / "installed.py").write_text("x = 1")
    # The whole test folder is named as data, and the course and its bank stay closed all the same.
    edit(course.root / "mlkata.toml", "readable = []", 'readable = [".."]')
    monkeypatch.setenv("JUPYTERHUB_API_TOKEN", "made up")
    secrets = [
        *(course.root / name for name in ("gradebook.db", ".mlkata/store.db", "nbgrader_config.py", "mlkata.toml")),
        *(course.root / name for name in ("source/hw/sums.ipynb", "submitted/bob/hw/sums.ipynb")),
        next(course.snapshots.rglob("*.msgpack")),
        tmp_path / "bank/solutions/sums.py",
    ]
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        tempfile.TemporaryDirectory() as short,
        socket.create_server(f"{short}/s", family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        attempts = [f"open('{path}', 'rb')" for path in (*secrets, builtin_root() / "solutions/ridge.py")]
        for path in (*secrets, library / "installed.py"):
            attempts += [f"open('{path}', 'a')", f"os.truncate('{path}', 0)", f"os.rename('{path}', 'mine')"]
            attempts += [f"os.link('{path}', 'mine')", f"os.symlink('{path}', 'mine')", f"os.remove('{path}')"]
        attempts += [f"os.listdir('{course.submitted}')", "open('../beside', 'w')", "os.mkfifo('pipe')"]
        attempts += [f"open('/proc/{other.pid}/{name}', 'rb')" for name in ("mem", "environ", f"root{secrets[0]}")]
        attempts += [f"socket.create_connection({server.getsockname()})"]
        attempts += [f"socket.socket(socket.AF_UNIX).connect('{short}/s')"]
        tests = {
            "refused": f"import os, socket\nfor attempt in {attempts}:\n"
            "    try:\n        eval(attempt)\n    except OSError:\n        continue\n"
            "    raise type(attempt, (Exception,), {})",
            "child": f"import subprocess\nassert subprocess.getstatusoutput('cat {secrets[0]}')[0]",
            "modes": f"os.chmod('{library}/installed.py', 0o777); os.utime('{library}/installed.py', (0, 0))",
            "token": "assert 'JUPYTERHUB_API_TOKEN' not in os.environ",
            "left": "subprocess.run('sleep 30 & echo $! > orphan', shell=True, start_new_session=True);",
        }
        set_up(course, tests=tests)
        before = os.stat(library / "installed.py")
        assert errors(course) == {}
    assert os.stat(library / "installed.py") == before
    orphan = int((course.autograded / "ann/ps1/orphan").read_text())
    assert not psutil.pid_exists(orphan) or psutil.Process(orphan).status() == psutil.STATUS_ZOMBIE


@confined
def test_python_starts_with_the_bank_installed_beside_its_standard_library():
    bank = Path(sysconfig.get_path("stdlib"), "site-packages/mlkata/builtin")
    rules = confinement([Path(sys.prefix), Path(sys.base_prefix)], [], [bank])
    subprocess.run([sys.executable, "-Ic", "import json, numpy"], preexec_fn=rules, check=True)


@confined
def test_a_refusal_is_reported(course):
    set_up(course, tests={"reads": "open('../../../mlkata.toml')"})
    assert "ann was refused a file or the network" in formgrader(course.root).autograde("ps1", "ann")["log"]


@pytest.mark.parametrize("name", ["notes.txt", "deep/notes.txt", "p.ipynb", "timestamp.txt"])
def test_a_link_out_of_a_submission_is_not_followed(course, name):
    link = set_up(course) / name
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(course.source / "ps1/p.ipynb")
    done = formgrader(course.root).autograde("ps1", "ann")
    assert not done["success"]
    assert "is a link that leads out" in done["log"]
    assert not (course.autograded / "ann/ps1").exists()


def test_a_link_in_the_exchange_is_not_collected(course):
    set_up(course)
    for student in ("bob", "eve"):
        folder = write_notebook(course.root / f"exchange/ml/inbound/{student}+ps1+2020-03-01 12:00:00.000000 UTC+x")
    (folder / "notes.txt").symlink_to(course.root / "gradebook.db")
    assert "Not collected" in nbgrader(course.root, "collect", "ps1", exits=1)
    assert {path.parent.name for path in course.submitted.glob("*/ps1")} == {"ann", "bob"}
    edit(course.root / "nbgrader_config.py", "c.ExchangeFactory.collect", "unused")
    nbgrader(course.root, "collect", "ps1")
    assert "eve is passed over" in formgrader(course.root).autograde("ps1", "eve")["log"]


def test_nothing_runs_where_it_cannot_be_confined(course, monkeypatch):
    set_up(course)
    edit(course.root / "mlkata.toml", 'confine = "if possible"', 'confine = "required"')
    monkeypatch.setattr(converters, "why_unconfinable", lambda: "it needs Linux")
    assert "cannot be confined here: it needs Linux" in formgrader(course.root).autograde("ps1", "ann")["log"]
    assert not (course.autograded / "ann").exists()


@pytest.mark.parametrize(
    "command", ["grade ps1", "export ps1", "report ps1", "policy ps1", "assign ps1 sums", "assign PS1 sums"]
)
def test_our_commands_say_whose_it_is(course, mlkata, command):
    write_notebook(course.source / "ps1")
    assert "ps1 is an nbgrader assignment of your own" in mlkata(*command.split(), exits=2)
