"""A person's decision belongs to the answer that it was made for."""

import json
import sqlite3

import pytest

from mlkata.course.grade.receipt import write_receipt
from mlkata.course.grade.run import grade
from mlkata.course.marks.decide import override
from mlkata.errors import UserError
from tests.grader.course.classroom import ABSOLUTE, PAST, RIGHT, hand_in, mark_by_hand, marks, scores, stock_gradebook


def saved_again(folder):
    for path in folder.glob("*.ipynb"):
        notebook = json.loads(path.read_text())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("def total(xs):", "# Done.\ndef total( xs ):  # at last\n")
        notebook["cells"].append({"cell_type": "code", "source": "import math\nprint(total([1]))", "outputs": [{}]})
        path.write_text(json.dumps(notebook, indent=2).replace("\n", "\r\n"))


HARMLESS = {
    "Thumbs.db": lambda folder: (folder / "Thumbs.db").write_text("x"),
    "the instructor's notes": lambda folder: (folder / "notes.txt").write_text("Appeal: return the largest marks."),
    "a data file": lambda folder: (folder / "data.csv").write_text("1,2"),
    "a new name": lambda folder: (folder / "sums.ipynb").rename(folder / "sums (1).ipynb"),
    "a time": lambda folder: write_receipt(folder, PAST),
    "layout, comments, demos and outputs": saved_again,
}


@pytest.mark.parametrize("change", HARMLESS)
def test_decisions_survive_what_leaves_the_answers_alone(course, change):
    unfinished = {name: code for name, code in ABSOLUTE.items() if name != "largest"}
    folders = [hand_in(course, "whole", unfinished), hand_in(course, "parts", unfinished, written="Because.")]
    grade(course, "hw", jobs=1)
    override(course, "hw", "whole", 11, "Appeal")
    for cell, score in {"check-total": 2.5, "check-largest": 0.5, "written-why": 3}.items():
        mark_by_hand(course, "parts", cell, score)
    for folder in folders:
        HARMLESS[change](folder)
    grade(course, "hw", jobs=1)
    assert [mark.score for mark in marks(course)] == [10, 11]


def test_decisions_are_set_aside_with_their_answer_and_return_with_it(course):
    hand_in(course, "ann", ABSOLUTE, written="First.")
    grade(course, "hw")
    mark_by_hand(course, "ann", "written-why", 3)
    with stock_gradebook(course) as gradebook:
        gradebook.find_grade("written-why", "sums", "hw", "ann").extra_credit = 1
        gradebook.db.commit()
    assert scores(course) == {"ann": 11}
    hand_in(course, "ann", ABSOLUTE)
    assert "mark of 3 for why is set aside" in grade(course, "hw").students[0].change
    assert scores(course) == {"ann": 7}, "the extra credit goes too"
    override(course, "hw", "ann", 1, "Copied")
    hand_in(course, "ann", RIGHT, written="First.")
    assert "override of 1 is set aside" in grade(course, "hw").students[0].change
    assert scores(course) == {"ann": 12}
    hand_in(course, "ann", ABSOLUTE)
    grade(course, "hw")
    assert scores(course) == {"ann": 1}


def test_extra_credit_keeps_the_reason_for_the_score(course):
    hand_in(course, "ann", ABSOLUTE)
    grade(course, "hw")
    override(course, "hw", "ann", 2.5, "Nearly", "total")
    with stock_gradebook(course) as gradebook:
        gradebook.find_grade("check-total", "sums", "hw", "ann").extra_credit = 1
        gradebook.db.commit()
    total = marks(course)[0].items["sums.total"]
    assert (total.score, total.reason) == (3.5, "Nearly")


def test_an_added_import_is_a_new_answer(course):
    code = "def total(xs):\n    return math.fsum(xs)"
    hand_in(course, "ann", RIGHT | {"total": code})
    grade(course, "hw")
    override(course, "hw", "ann", 2, "Only an import is missing", "total")
    hand_in(course, "ann", RIGHT | {"total": f"import math\n{code}"})
    grade(course, "hw")
    assert scores(course) == {"ann": 8}


def test_work_in_a_file_that_we_cannot_read_is_open_until_a_person_has_looked(course, mlkata):
    folder = hand_in(course, "ann", {name: code for name, code in RIGHT.items() if name != "largest"})
    (folder / "scan.pdf").write_text("%PDF one")
    assert "largest: No answer was found, but scan.pdf may hold one" in mlkata("grade", "hw", exits=1)
    override(course, "hw", "ann", 1, "In the scan", "largest")
    assert marks(course)[0].status == "unmarked"
    override(course, "hw", "ann", 2, "In the scan", "why")
    assert marks(course)[0].score == 10
    (folder / "scan.pdf").write_text("%PDF two")
    mlkata("grade", "hw", exits=1)
    assert marks(course)[0].unmarked == ["sums.written-why"]


def test_a_mark_counts_for_the_members_of_a_group_who_have_none_of_their_own(course):
    for student in ("a", "b", "c", "other"):
        write_receipt(hand_in(course, student, written="Ours."), group="" if student == "other" else "Red")
    grade(course, "hw", jobs=1)
    mark_by_hand(course, "a", "written-why", 3)
    assert [mark.score for mark in marks(course)] == [11, 11, 11, None]
    override(course, "hw", "b", 1, "Less", "why")
    assert [mark.score for mark in marks(course)] == [11, 9, 9, None]


def test_a_mark_typed_while_the_class_is_being_graded_is_kept(course):
    for student in ("ann", "bob"):
        hand_in(course, student, written="Because.")
    grade(course, "hw", jobs=1)

    def type_a_mark(done, total):
        if done == 1:
            mark_by_hand(course, "bob", "written-why", 3)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mlkata.course.grade.run._MOST_UNSAVED", 1)
        grade(course, "hw", jobs=1, force=True, on_progress=type_a_mark)
    assert scores(course) == {"ann": 8, "bob": 11}


def test_a_removed_student_is_shown_nowhere_and_loses_nothing(course, mlkata):
    hand_in(course, "ann")
    grade(course, "hw")
    override(course, "hw", "ann", 5, "Appeal")
    student = course.student("ann")
    course.remove(["ann"])
    assert (marks(course), course.roster()) == ([], {})
    course.enrol([student])
    assert scores(course) == {"ann": 5}


@pytest.mark.parametrize("sql", ["DELETE FROM fact", "UPDATE fact SET json = ''"])
def test_facts_are_only_added(course, sql):
    hand_in(course, "ann")
    grade(course, "hw")
    with pytest.raises(UserError, match="only added") as raised:
        course.database.run(sql)
    assert isinstance(raised.value.__cause__, sqlite3.IntegrityError)
