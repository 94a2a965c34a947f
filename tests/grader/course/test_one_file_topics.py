"""A topic of one file goes through a course."""

from mlkata.bank import scaffold
from tests.grader.course.classroom import edit, marks


def test_it_is_assigned_graded_and_updated(course, mlkata, tmp_path):
    (solution,) = scaffold.new_topic(tmp_path / "bank", "kmeans", None, one_file=True)
    mlkata("assign", "clusters", "kmeans")
    assert "linalg" not in (course.release / "clusters/kmeans.ipynb").read_text()
    right = "import numpy as np\n" + "def " + solution.read_text().partition("\ndef ")[2]
    answers = {
        "right": right,
        "corner": right.replace("centres.astype(float)", "centres.copy()"),
        "wrong": right.replace("axis=2", "ord=1, axis=2").replace("mean(axis=0) for", "sum(axis=0) for"),
    }
    for student, source in answers.items():
        (folder := course.submitted / student / "clusters").mkdir(parents=True)
        (folder / "kmeans.py").write_text(source)

    def scores():
        mlkata("grade", "clusters")
        return {mark.student.id: mark.so_far for mark in marks(course, "clusters")}

    before = scores()
    assert before["right"] == 6 > before["corner"] >= 5.5 > 4 > before["wrong"]
    edit(solution, "Return the centres after", "Give the centres after")
    mlkata("assign", "clusters", "--update")
    assert scores() == before
