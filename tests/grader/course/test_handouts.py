"""The release outlasts an `assign --update` that is cut short."""

import os
import sys
from itertools import count

from mlkata.course.assignment.create import update
from mlkata.course.course import Course
from tests.grader.course.classroom import edit, fresh_process


def released(course):
    return {path.name: path.read_bytes() for path in (course.release / "hw").iterdir()}


def update_and_die(root, last_step):
    steps = count()

    def watch(event, arguments):
        is_change = event in ("os.rename", "os.remove", "os.rmdir") or (event == "open" and arguments[2] & os.O_WRONLY)
        if is_change and "release" in str(arguments) and next(steps) == last_step:
            os._exit(9)

    sys.addaudithook(watch)
    update(Course(root), "hw")


def test_a_killed_update_leaves_the_old_release_or_the_new(course, tmp_path):
    old = released(course)
    edit(tmp_path / "bank/exercises/sums.md", "Add them up.", "Add them all up.")
    seen = []
    for step in range(30):
        (process := fresh_process(update_and_die, course.root, step)).join()
        seen.append(released(course))
        if process.exitcode != 9:
            break
    assert process.exitcode == 0
    assert b"Add them all up." in seen[-1]["sums.ipynb"]
    assert seen[0] == old
    assert all(each in (old, seen[-1]) for each in seen)
