"""Synthetic answers, and the files that carry them."""

import csv
import io
import zipfile
from pathlib import Path

PARTLY = (
    "def ridge_objective(Phi, y, theta, lam):\n    r = Phi @ theta - y\n    return (r @ r + lam * theta @ theta) / 2\n"
)
RIGHT = (
    f"{PARTLY}def ridge(Phi, y, lam):\n    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(len(Phi.T)), Phi.T @ y)\n"
)
ROSTER = (
    "Student ID,Name,Username,Email\n007,Ann Ash,a_ash,ann@example.edu\n8,Bo Béck,bb,bo@example.edu\n9,Cy Cole,cc,\n"
)


def saved(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def download(files, name="download.zip"):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, contents in files.items():
            archive.writestr(path, contents)
    return name


def scores(printed):
    return {row["student_id"]: row["score"] for row in csv.DictReader(io.StringIO(printed.out))}


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


def work(folder):
    """Without receipts."""
    return {name: text for name, text in files_of(folder).items() if not name.endswith(".txt")}


def worksheet(*rows, name="sheet.csv", middle=()):
    """Each row is a number, a name, a status and a time, and then a value for each title in `middle`."""
    text = io.StringIO()
    titles = ["Grade", "Maximum grade", "Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
    lines = [["Identifier", "Full name", "Email address", "Status", *middle, *titles, "Feedback comments"]]
    for number, person, status, time, *more in rows:
        email = f"{person.split()[0].lower()}@example.edu"
        lines.append([f"Participant {number}", person, email, status, *more, "", "6.00", "Yes", time, "-", ""])
    csv.writer(text).writerows(lines)
    return saved(name, text.getvalue())
