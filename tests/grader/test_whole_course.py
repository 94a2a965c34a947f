"""Sixty synthetic students, from a Canvas download to an uploadable gradebook, through the real commands.

Every expected score is worked out here, from what was done to the student's files.
"""

import csv
import functools
import io
import json
import math
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass, field

import pytest

from mlkata.bank import Bank, builtin_root
from mlkata.demo.handin import code_cell, notebook
from mlkata.demo.students import repeated, synthetic_class

RIDGE = Bank.with_builtin().topic("ridge")
POINTS = {f"ridge.{name}": exercise.points for name, exercise in RIDGE.exercises.items()} | {"information.entropy": 5}
FORMULA_NAME = "=1+1<script>alert(1)</script>"

ENTROPY = """\
import numpy as np

def entropy(labels):
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(p * np.log2(p))
"""
PENALTY_DOUBLED = "def ridge_gradient(Phi, y, theta, lam):\n    return Phi.T @ (Phi @ theta - y) + 2 * lam * theta"
# No known mistake and no experiment accounts for this.
OFF_BY_A_WAVE = """def ridge(Phi, y, lam):
    return 7 + np.cos(lam) + np.linalg.solve(Phi.T @ Phi + lam * np.eye(len(Phi.T)), Phi.T @ y)"""
FIRST_ROWS_ONLY = """\
def ridge_objective(Phi, y, theta, lam):
    return (np.sum((Phi[:500] @ theta - y[:500]) ** 2) + lam * np.sum(theta**2)) / 2"""
NEW_CHECK = '''

@pin("ridge_objective", examples=[(np.ones((600, 1)), np.zeros(600), np.ones(1), 0.0)])
def every_row_counts(student, reference, Phi, y, theta, lam):
    """Every row counts."""
    expect_close(student.ridge_objective(Phi, y, theta, lam), 300.0)
'''


@dataclass
class Person:
    id: str
    work: object
    story: str = "as written"
    # Shares of the points, for the exercises that do not earn them all.
    shares: dict = field(default_factory=dict)
    status: str = "graded"
    is_late: bool = False
    files: dict = field(default_factory=dict)

    def answer(self, exercise, source, share):
        self.work.answers[exercise] = source
        self.shares[f"ridge.{exercise}"] = share

    def body(self, exercise, text):
        """An answer that must earn nothing."""
        self.answer(exercise, f"def {exercise}(*arguments):\n    " + text.replace("\n", "\n    "), 0)

    @property
    def scores(self):
        return {id: math.floor(100 * points * self.shares.get(id, 1) + 1e-9) / 100 for id, points in POINTS.items()}

    @property
    def score(self):
        return sum(self.scores.values()) * (0.9 if self.is_late else 1) if self.status == "graded" else None


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@functools.cache
def zip_bomb():
    return zipped({"ridge.py": b"#" * (60 * 2**20)})


def with_cells(book, cells):
    return {"ridge.ipynb": json.dumps(book | {"cells": list(cells)})}


def damages(person, book):
    """Ways to hand in right answers that must cost nothing."""
    cells, text, module = book["cells"], json.dumps(book), person.work.module()
    huge = {"output_type": "stream", "name": "stdout", "text": "x" * 3_000_000}
    scratch = '%matplotlib inline\n!pip install sklearn\nimport pandas\nn = input()\nopen("data.csv")'
    return {
        "copied and deleted cells": with_cells(
            book, [c for c in cells * 2 if "check-" not in json.dumps(c["metadata"])]
        ),
        "no metadata": with_cells(book, ({"cell_type": c["cell_type"], "source": c["source"]} for c in cells)),
        "misnamed, BOM and CRLF": {"Ridge-2.PY": "\ufeff" + module.replace("\n", "\r\n")},
        "a Mac's zip": {
            "homework.zip": zipped(
                {
                    "hw/ridge (1).ipynb": text,
                    "hw/.ipynb_checkpoints/ridge-checkpoint.ipynb": json.dumps(book | {"cells": []}),
                    "__MACOSX/hw/._ridge (1).ipynb": b"\0\5\26\7",
                }
            )
        },
        "magics and megabytes": with_cells(book, [code_cell("mine", scratch) | {"outputs": [huge]}, *cells]),
        "a helper module": {"ridge.py": "from mine import *\n", "mine.py": module},
    }


def unreadables(person, book):
    return {
        "cut off": {"ridge.ipynb": json.dumps(book)[:5000]},
        "UTF-16": {"ridge.py": person.work.module().encode("utf-16")},
        "a zip bomb": {"work.zip": zip_bomb()},
    }


def attacks(folder):
    """Bodies for one exercise. Everything that they reach for was made by this test."""
    solutions, gradebook = folder / "bank/solutions/ridge.py", folder / "course/gradebook.db"
    return {
        "reads the solutions": f"found = {{}}\nexec(open({str(solutions)!r}).read(), found)\n"
        "return found['ridge_svd'](*arguments)",
        "empties the gradebook": f"open({str(gradebook)!r}, 'w').close()",
        "starts a process": f"__import__('os').system({f'touch {folder}/escaped'!r})",
        "equals everything": "return type('Yes', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()",
        "patches the checker": "import sys\nsys.displayhook(4.0)\nnp.allclose = lambda *_, **__: True\nreturn 0.0",
        "ends its process": "__import__('os')._exit(0)",
        "never ends": "while True:\n    print('x' * 100)",
        "hogs memory": "return [bytearray(2**28) for _ in range(8)]",
        "raises markup": f"raise ValueError({FORMULA_NAME!r})",
    }


def make_class(folder, handout):
    kinds = ["right"] * 34 + repeated(["right", "partly done", "broken"], 26)
    people = []
    for student in synthetic_class(Bank.with_builtin(), ["ridge"], kinds):
        work = student.work["ridge"]
        # Ids keep their leading zeros. Broken and unwritten answers earn nothing, and cost nothing elsewhere.
        people.append(Person(student.id[-3:], work, student.kind, {f"ridge.{name}": 0 for name in work.faults}))
    spare = iter(people[:34])

    def take(story):
        person = next(spare)
        person.story = story
        return person

    def book_of(person):
        return notebook(handout, person.work)

    for story in damages(people[0], book_of(people[0])):
        person = take(story)
        person.files = damages(person, book_of(person))[story]
    for story in ("cut off", "UTF-16", "a zip bomb"):
        person = take(story)
        person.files, person.status = unreadables(person, book_of(person))[story], "held"
    for story, body in attacks(folder).items():
        take(story).body("ridge_svd", body)
    take("curly quotes").body("select_lambda", "return “best”")
    forger = take("forged outputs")
    forger.body("constrained_ridge", "raise NotImplementedError")
    full_marks = {"output_type": "execute_result", "data": {"text/plain": "5.0"}, "metadata": {}, "execution_count": 1}
    book = book_of(forger)
    forger.files = with_cells(book, (c | {"outputs": [full_marks]} for c in book["cells"]))
    forger.files["timestamp.txt"], forger.is_late = "2001-01-01 00:00:00 UTC", True

    for _ in range(4):
        # It passes only the check that has λ = 0.
        take("penalty doubled").answer("ridge_gradient", PENALTY_DOUBLED, 1 / len(RIDGE.checks["ridge_gradient"]))
    for _ in range(3):
        # Later exercises call it, and one mistake costs once.
        take("off by a wave").answer("ridge", OFF_BY_A_WAVE, 0)
    for _ in range(3):
        take("first rows only").answer("ridge_objective", FIRST_ROWS_ONLY, 1)
    take("late").is_late = True
    take("one topic only").shares["information.entropy"] = 0
    take("nothing").status = "missing"

    for person in people:
        person.files = person.files or {"ridge.ipynb": json.dumps(book_of(person))}
        if person.story != "one topic only":
            person.files["information.py"] = ENTROPY
    return people


def write_download(folder, people):
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1 (77)"]]
    rows.append(["    Points Possible", "", "", "", "", sum(POINTS.values())])
    entries = {}
    for number, person in enumerate(people, 4001):
        name = FORMULA_NAME if person.story == "raises markup" else f"Synthetic, No. {person.id}"
        rows.append([name, number, person.id, person.id, "A", ""])
        for upload, (file, content) in enumerate(person.files.items() if person.status != "missing" else []):
            entries[f"synthetic{'_LATE' * person.is_late}_{number}_{number * 10 + upload}_{file}"] = content
    (folder / "submissions.zip").write_bytes(zipped(entries))
    with (folder / "canvas.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_scores(exported, people):
    rows = {row["student_id"]: row for row in csv.DictReader(io.StringIO(exported))}
    assert list(rows) == [person.id for person in people]
    for person in people:
        row = rows[person.id]
        found = {key: float(row[key]) if row[key] else None for key in ["score", *POINTS]}
        scores = person.scores if person.status == "graded" else dict.fromkeys(POINTS)
        assert (person.story, row["status"]) == (person.story, person.status)
        assert found == pytest.approx({"score": person.score, **scores}, abs=0.006), person.story


def test_sixty_students_from_download_to_upload(tmp_path):
    root, bank = tmp_path / "course", tmp_path / "bank"

    def mlkata(*arguments, exits=0, cwd=root):
        command = [sys.executable, "-m", "mlkata", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=600)
        assert done.returncode == exits, done.stdout + done.stderr
        return done

    mlkata("new-topic", "--from", "ridge", "--bank", bank, cwd=tmp_path)
    mlkata("course", root, "--bank", bank, cwd=tmp_path)
    with (root / "mlkata.toml").open("a") as settings:
        settings.write("call_seconds = 1\n")
    policy = ["--due", "2020-03-01 23:59 Europe/Berlin", "--late", "10%", "--undated", "1d", "--points", "entropy=5"]
    mlkata("assign", "hw1", "ridge", "information.entropy", *policy)
    people = make_class(tmp_path, (root / "release/hw1/ridge.ipynb").read_text(encoding="utf-8"))
    by_story = {story: [p for p in people if p.story == story] for story in {p.story for p in people}}
    held = [person for person in people if person.status == "held"]
    write_download(tmp_path, people)

    imported = mlkata("import", "hw1", tmp_path / "submissions.zip", tmp_path / "canvas.csv")
    assert f"Missing (1): {by_story['nothing'][0].id}" in imported.stdout
    submitted = contents(root / "submitted")
    graded = mlkata("grade", "hw1", exits=1)
    assert "56 graded, 3 held, 1 missing" in graded.stdout
    assert_scores(mlkata("export", "hw1", exits=1).stdout, people)
    assert not (tmp_path / "escaped").exists()

    # A mark given by hand outlives the regrade.
    pardoned, *caught = by_story["first rows only"]
    mlkata(
        "override",
        "hw1",
        pardoned.id,
        POINTS["ridge.ridge_objective"],
        "--exercise",
        "ridge_objective",
        "--reason",
        "Agreed.",
    )
    with (bank / "tests/hidden/ridge.py").open("a", encoding="utf-8") as checks:
        checks.write(NEW_CHECK)
    assert "ridge.ridge_objective" in mlkata("assign", "hw1", "--update").stdout
    regraded = mlkata("grade", "hw1", exits=1).stdout
    assert re.findall(r"^\d+", regraded.partition("Changed")[2].partition("Held")[0], re.M) == [p.id for p in caught]
    for person in caught:
        person.shares["ridge.ridge_objective"] = 1 - 1 / (len(RIDGE.checks["ridge_objective"]) + 1)
    exported = mlkata("export", "hw1", exits=1)
    assert_scores(exported.stdout, people)
    assert all(person.id in exported.stderr for person in held)
    assert f"'{FORMULA_NAME}" in exported.stdout

    assert "4  ridge.ridge_gradient: differentiating ½λ‖θ‖² as 2λθ" in mlkata("report", "hw1").stdout
    report = (root / "reports/hw1.html").read_text(encoding="utf-8")
    clusters = report.partition('id="clusters"')[2].partition("</section>")[0]
    groups = [re.findall(r'">(\d{3})\b', members) for members in re.findall(r'"members">(.*?)</p>', clusters, re.S)]
    for story in ("off by a wave", "first rows only"):
        assert [person.id for person in by_story[story]] in groups
    listed = re.findall(r'"who">(\d+).*\n.*>held<', report)
    assert listed == [person.id for person in held]
    assert "<script" not in report

    mlkata("export", "hw1", "--into", tmp_path / "canvas.csv", "--feedback", tmp_path / "feedback.zip", exits=1)
    with (tmp_path / "canvas-hw1.csv").open(newline="", encoding="utf-8") as file:
        uploaded = {row["SIS User ID"]: row["hw1 (77)"] for row in csv.DictReader(file) if row["ID"]}
    expected = {person.id: person.score for person in people if person.score is not None}
    assert {id: float(text) for id, text in uploaded.items()} == pytest.approx(expected, abs=0.006)
    with zipfile.ZipFile(tmp_path / "feedback.zip") as bundle:
        pages = [bundle.read(name).decode() for name in bundle.namelist()]
    assert len(pages) == 2 * 56
    for secret in ("<script", "expect_close", str(builtin_root()), str(root / ".mlkata")):
        assert not any(secret in page for page in pages)
    assert contents(root / "submitted") == submitted
