"""Kills, rival graders and clusters all leave the course of an undisturbed run."""

import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from mlkata.course.course import Course
from mlkata.course.grade import run as grading
from mlkata.course.grade.run import grade
from mlkata.errors import UserError
from tests.grader.course.classroom import ABSOLUTE, RIGHT, fresh_process, hand_in, mark_by_hand, pages, rows, scores

SLOW = RIGHT | {"flip": "import time\ndef flip(x):\n    time.sleep(0.1)\n    return -x"}


def enrol_class(course, size, answers=(RIGHT, ABSOLUTE, {})):
    for number in range(size):
        hand_in(course, f"s{number:02}", answers[number % len(answers)], written=f"Answer {number}.")


def outcome(course):
    return scores(course), rows(course), pages(course)


def grade_and_report(root, pipe):
    grading._SECONDS_BETWEEN_SAVES = 0  # so that most moments are in the middle of saving something
    grade(Course(root), "hw", jobs=1, on_progress=lambda done, total: pipe.send(done))


def started(course):
    """A grader that has just finished its first student."""
    ours, theirs = multiprocessing.Pipe()
    process = fresh_process(grade_and_report, course.root, theirs)
    assert ours.poll(120)
    return process, ours


def test_a_grader_killed_at_twenty_random_moments(course, twin):
    enrol_class(course, 4)
    grade(course, "hw", jobs=1)
    mark_by_hand(course, "s01", "written-why", 3, "Kept.")
    mark_by_hand(course, "s02", "written-why", 2)
    enrol_class(course, 8, (ABSOLUTE, RIGHT))
    hand_in(course, "s02", written="A new answer.")
    (course.submitted / "s03/hw/sums.ipynb").write_text("{")
    undisturbed = twin(course)
    process, pipe = started(undisturbed)
    start = time.monotonic()
    process.join()
    seconds_each = (time.monotonic() - start) / 7
    chance, kills = random.Random(0), 0
    while kills < 20:
        killed = twin(course)
        process, pipe = started(killed)
        for _ in range(chance.randrange(1, 7)):
            pipe.recv()
        time.sleep(chance.uniform(0, seconds_each))
        process.kill()
        process.join()
        kills += process.exitcode == -signal.SIGKILL
        grade(killed, "hw", jobs=1)
        assert outcome(killed) == outcome(undisturbed)


def test_two_graders_at_once(course, twin):
    enrol_class(course, 6, (SLOW, ABSOLUTE))
    alone = twin(course)
    grade(alone, "hw", jobs=1)
    first, _pipe = started(course)
    assert grade(course, "hw", jobs=1).run == 0, "the second waits, and finds it all done"
    first.join()
    assert first.exitcode == 0
    assert outcome(course) == outcome(alone)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_pool_ends_with_its_grader_and_the_next_run_goes_on(course, twin, ending):
    enrol_class(course, 12, (SLOW,))
    command = [sys.executable, "-m", "mlkata", "grade", "hw", "--jobs", "2"]
    with subprocess.Popen(command, cwd=course.root, stderr=subprocess.PIPE) as grader:
        while not any(course.feedback.iterdir()):
            assert grader.poll() is None
            time.sleep(0.02)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(ending)
        errors = grader.communicate(timeout=60)[1]
    assert grader.returncode == (130 if ending == signal.SIGINT else -ending)
    assert b"Traceback" not in errors
    assert len(family) >= 3
    patience = time.monotonic() + 60
    while any(map(is_running, family)):
        assert time.monotonic() < patience
        time.sleep(0.05)
    assert grade(course, "hw", jobs=2).run < 12
    assert set(scores(course).values()) == {8}


def test_a_cluster_gives_local_scores_though_a_worker_is_killed(course, twin):
    from distributed import LocalCluster

    enrol_class(course, 20, (SLOW, ABSOLUTE, {}))
    (course.submitted / "s03/hw/sums.ipynb").write_text("{")
    local = twin(course)
    grade(local, "hw", jobs=1)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        victims = [cluster.workers[0].pid]
        hidden = course.root.with_name("out of reach")

        def disturb(done, total):
            if victims:
                assert done < total
                ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
                listening = {c.laddr.ip for p in ours for c in sockets(p) if c.status == psutil.CONN_LISTEN}
                assert listening == {"127.0.0.1"}
                course.snapshots.rename(hidden)  # the worker that replaces this one cannot use our disk
                os.kill(victims.pop(), signal.SIGKILL)

        grade(course, "hw", scheduler=cluster.scheduler_address, on_progress=disturb)
    assert not victims
    assert outcome(course) == outcome(local)


def test_a_lost_scheduler_stops_grading_and_costs_nobody_a_score(course, tmp_path):
    enrol_class(course, 12, (SLOW,))
    grade(course, "hw", jobs=1)
    before, file = outcome(course), tmp_path / "scheduler.json"
    dask = [Path(sys.executable).with_name("dask")]
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    scheduler = subprocess.Popen([*dask, "scheduler", "--port", "0", *loopback], cwd=tmp_path)
    worker = subprocess.Popen([*dask, "worker", "--no-nanny", "--nthreads", "1", *loopback], cwd=tmp_path)
    try:
        patience = time.monotonic() + 120
        while not (file.is_file() and file.read_text().endswith("}")):
            assert time.monotonic() < patience
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with pytest.raises(UserError, match="The cluster has gone"):
            grade(course, "hw", force=True, scheduler=address, on_progress=lambda done, total: scheduler.kill())
    finally:
        for process in (scheduler, worker):
            process.kill()
            process.wait()
    assert outcome(course) == before


def sockets(process):
    try:
        return process.net_connections()
    except psutil.Error:  # a worker that has ended meanwhile, or that may not be inspected
        return []


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
