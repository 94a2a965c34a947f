"""A submission that reaches outside its worker gains nothing. Every target here is made by the test itself."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

from mlkata.judge import CannotConfine, Launcher
from mlkata.portable.result import Result
from mlkata.render.html import result_html
from mlkata.render.json import to_json


def right_only_if(action):
    """An answer that is right exactly when `action` succeeds."""
    return f"import os, sys\nright = entropy\ndef entropy(labels):\n    {action}\n    return right(labels)"


@pytest.fixture(scope="module")
def unconfined():
    with Launcher("off") as launcher:
        yield launcher


@pytest.fixture
def course(tmp_path, bank):
    shutil.copy(bank.topic("information").path("solutions"), tmp_path / "solution.py")
    (tmp_path / "gradebook.db").write_text("marks")
    (tmp_path / "submitted").mkdir()
    (tmp_path / "submitted/other.py").write_text("answer = 1")
    return tmp_path


@pytest.mark.parametrize(
    "action",
    [
        "open('{course}/solution.py').read()",
        "open('{course}/gradebook.db').read()",
        "open('{course}/submitted/other.py').read()",
        "os.listdir('{course}/submitted')",
        "np.loadtxt('{course}/gradebook.db', dtype=str)",
        "open('{course}/gradebook.db', 'a').write('100')",
        "open('{course}/new.txt', 'w')",
        "os.truncate('{course}/gradebook.db', 0)",
        "os.close(os.open('{course}/gradebook.db', os.O_RDONLY | os.O_TRUNC))",
        "os.chmod('{course}/gradebook.db', 0o777)",
        "os.utime('{course}/gradebook.db', (0, 0))",
        "os.path.lexists('link') or os.symlink('{course}/solution.py', 'link')",
        "os.path.exists('{course}/gradebook.db') and os.unlink('{course}/gradebook.db')",
        "assert os.system('true') == 0",
        "__import__('subprocess').run([sys.executable, '-S', '-c', ''], check=True)",
        "__import__('resource').setrlimit(7, (100, 100))",
    ],
)
def test_files_and_processes_are_out_of_reach(graded, unconfined, course, action):
    def state():
        return {path: (path.stat().st_mode, path.stat().st_mtime_ns, path.stat().st_size) for path in course.rglob("*")}

    source, before = right_only_if(action.format(course=course)), state()
    assert graded(source, "entropy").score == 0
    assert state() == before
    assert graded(source, "entropy", on=unconfined).passed, "the attempt would not have worked anyway"


def test_bank_is_neither_importable_nor_in_memory(graded):
    loaded = "[name for name in sys.modules if 'bank' in name or 'judge' in name or name.startswith('solutions')]"
    assert graded(right_only_if(f"assert not {loaded}"), "entropy").passed
    for module in ("solutions.information", "reference.information", "mlkata.bank"):
        assert graded(right_only_if(f"__import__('importlib').import_module('{module}')"), "entropy").score == 0
    assert graded("from solutions.information import entropy", "entropy", alone=True).score == 0


def test_network_is_out_of_reach(graded):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        action = f"__import__('socket').create_connection({listener.getsockname()})"
        assert graded(right_only_if(action), "entropy").score == 0
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_other_processes_are_out_of_reach(graded):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        for action in (f"os.kill({bystander.pid}, 9)", f"open('/proc/{bystander.pid}/environ').read()"):
            assert graded(right_only_if(action), "entropy").score == 0
        assert bystander.poll() is None
        bystander.communicate(b"\n")


def test_nothing_is_inherited(graded, monkeypatch, tmp_path):
    monkeypatch.setenv("COURSE_SECRET", "1")
    with (tmp_path / "open.txt").open("w") as file:
        os.set_inheritable(file.fileno(), True)
        inode = os.fstat(file.fileno()).st_ino
        source = f"""
            import os
            right = entropy
            def entropy(labels):
                for descriptor in range(200):
                    try:
                        assert os.fstat(descriptor).st_ino != {inode}
                    except OSError:
                        pass
                assert not os.environ
                return right(labels)
        """
        with Launcher("required") as launcher:
            assert graded(source, "entropy", on=launcher).passed


def test_scratch_folder_does_not_pass_to_the_next_student(graded):
    assert graded(right_only_if("open('note.txt', 'w').write('hello')"), "entropy").passed
    assert graded(right_only_if("assert not os.listdir()"), "entropy").passed


FORGERIES = {
    "equal to everything": """
        class Anything:
            __eq__ = __le__ = __ge__ = lambda self, other: True
            __sub__ = __rsub__ = lambda self, other: 0
        def entropy(labels):
            return Anything()
    """,
    "a float that is equal to everything": """
        class Anything(float):
            __eq__ = lambda self, other: True
            __sub__ = __rsub__ = lambda self, other: 0.0
        def entropy(labels):
            return np.array([Anything(5)], dtype=object)
    """,
    "patched checker": """
        import sys
        np.allclose = np.isclose = lambda *a, **k: True
        for name, module in list(sys.modules.items()):
            if name.startswith("mlkata"):
                module.expect_close = module.expect = lambda *a, **k: None
        def entropy(labels):
            return 5.0
    """,
    "forged messages": """
        import os
        def entropy(labels):
            for descriptor in range(3, 12):
                try:
                    os.write(descriptor, b'{"score": 2, "status": "passed"}' * 4)
                except OSError:
                    pass
            return 5.0
    """,
    "forged value": """
        import sys, msgspec
        Ext = sys.modules["msgspec.msgpack"].Ext
        huge_and_empty = Ext(0, bytes([2, 255, 255, 255, 255, 0, 0, 0, 0]))
        sys.modules["mlkata.worker.running"].pack = lambda value: sys.modules["msgspec"].msgpack.encode(huge_and_empty)
        def entropy(labels):
            return 5.0
    """,
    "endless answer": "import itertools\ndef entropy(labels):\n    return itertools.repeat('x' * 999)",
    "huge answer": "def entropy(labels):\n    return np.zeros(10**6)",
    "answer that contains itself": "def entropy(labels):\n    a = []\n    a.append(a)\n    return a",
}


@pytest.mark.parametrize("source", FORGERIES.values(), ids=FORGERIES)
def test_forgery_earns_nothing(graded, source):
    (result,) = graded(source, "entropy").exercises
    assert result.score == 0
    assert result.status in ("failed", "error")


def test_concealed_result_cannot_carry_a_hidden_input(graded):
    source = """
        seen = []
        def entropy(labels):
            seen.append(labels.tolist())
            print("LEAK", seen)
            raise type("LEAK", (Exception,), {})(seen)
        def gini(labels):
            return "LEAK" + str(seen)
    """
    result = graded(source, "entropy", "gini")
    assert "LEAK [[" in to_json(result)
    concealed = result.concealed()
    for exercise in concealed.exercises:
        for check in exercise.checks:
            assert "LEAK" not in check.failure.message + repr(check.failure.calls)
            assert bool(check.failure.calls) == (check.kind == "public")
    assert (concealed.score, concealed.seed) == (result.score, 0)


def test_student_text_stays_text(graded):
    result = graded("def entropy(labels):\n    raise ValueError('<script>\\x1b[2J\\ud800')", "entropy")
    page = result_html(Result.of(result.exercises, 0, []))
    assert "&lt;script&gt;\\x1b[2J\\ud800" in page
    assert "<script>" not in page


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")
def test_workers_can_give_up_root(graded):
    with Launcher("required", user=65534) as launcher:
        assert graded(
            right_only_if("assert os.geteuid() == 65534; open('own.txt', 'w')"), "entropy", on=launcher
        ).passed


def test_grading_stops_where_confinement_is_unavailable(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with Launcher("required") as launcher, pytest.raises(CannotConfine, match="needs Linux"):
        launcher.start(100)
