"""A host that refuses a part of confinement is named as the cause. Each test's host is a filter on its own child."""

import json
import subprocess
import sys

import pytest

HOST = """
import ctypes, errno, json, os, resource, sys, tempfile
from pyseccomp import *

def refuse(call, action, *arguments):
    rules = SyscallFilter(ALLOW)
    rules.add_rule(action, call, *arguments)
    rules.load()

def drop_privilege():  # root may otherwise raise a hard limit
    ctypes.CDLL(None).prctl(24, 24, 0, 0, 0)  # PR_CAPBSET_DROP, CAP_SYS_RESOURCE

from mlkata.bank import Bank
from mlkata.judge import CannotConfine, Launcher, Session, judge, record
from mlkata.judge.runners import outline_of

bank = Bank.with_builtin()
topic = bank.topic("information")
cases = record(topic, 1, ["entropy"], mistakes=False)
PROBES = '''
import os
def can(action):
    try:
        action()
    except OSError:
        return False
    return True
right = entropy
def entropy(labels):
    assert (can(lambda: os.listdir("/")), can(os.pipe)) == %s
    return right(labels)
''' % sys.argv[2]
user = None
exec(sys.argv[1])
outcomes = []
for confine in ("required", "if possible"):
    try:
        with Launcher(confine, user) as launcher:
            with Session(launcher, outline_of(topic.name, topic.solution + PROBES)) as session:
                outcomes.append(judge(bank, [cases], session).passed)
    except CannotConfine as error:
        outcomes.append(str(error))
print(json.dumps(outcomes))
"""
CONFINED, NO_LANDLOCK, NO_SECCOMP, NEITHER = (False, False), (True, False), (False, True), (True, True)


def outcomes(host, reach):
    done = subprocess.run([sys.executable, "-c", HOST, host, repr(reach)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("host", "cause", "reach"),
    [
        ("refuse('landlock_create_ruleset', ERRNO(errno.EPERM))", "Landlock", NO_LANDLOCK),
        ("refuse('landlock_add_rule', ERRNO(errno.EOPNOTSUPP))", "Landlock", NO_LANDLOCK),
        ("refuse('landlock_restrict_self', ERRNO(errno.ENOSYS))", "Landlock", NO_LANDLOCK),
        ("refuse('landlock_restrict_self', KILL_PROCESS)", "Landlock", NO_LANDLOCK),
        ("refuse('prctl', ERRNO(1), Arg(0, EQ, 22)); refuse('seccomp', ERRNO(1))", "seccomp", NO_SECCOMP),
        ("refuse('prlimit64', ERRNO(1), Arg(2, NE, 0))", "limit on memory", CONFINED),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20)); drop_privilege()", "file size", CONFINED),
        ("user = 65534; refuse('setuid', ERRNO(1))", "user 65534", CONFINED),
        ("refuse('clone', ERRNO(errno.EAGAIN), Arg(0, MASKED_EQ, 0x100, 0))", "fork", NEITHER),
    ],
)
def test_what_the_host_allows_is_applied_and_the_rest_is_named(host, cause, reach):
    required, if_possible = outcomes(host, reach)
    assert "on this machine" in required
    assert cause in required
    assert if_possible is True


@pytest.mark.parametrize("host", ["refuse('setitimer', ERRNO(1))", "tempfile.tempdir = os.devnull"])
def test_a_host_that_can_run_no_worker_is_named(host):
    assert all(outcome.startswith("This machine cannot") for outcome in outcomes(host, CONFINED))
