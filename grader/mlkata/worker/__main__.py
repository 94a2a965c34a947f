"""The clean process that workers come from: it has imported NumPy and any allowed packages, and has never seen a bank.

With `fork`, it serves a socket on standard input and forks a worker for each request. Without, it is
itself one worker, on standard input and output.
"""

import gc
import importlib
import json
import os
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from mlkata.worker.confine import LANDLOCK, confinement
from mlkata.worker.forking import end_worker, fork_worker
from mlkata.worker.limits import Steps, limits, prepare
from mlkata.worker.packages import ONE_CORE, preload, readable
from mlkata.worker.serve import Server

# Loaded once here rather than in every worker. Some also need system libraries that a worker cannot read.
_PRELOADED = """
    numpy.linalg numpy.ma numpy.polynomial numpy.random numpy.typing
    bisect collections copy dataclasses fractions functools hashlib heapq itertools math statistics typing zlib
"""


def serve_alone(memory_megabytes: int, packages: tuple[str, ...]) -> None:
    requests, replies, last_words = os.dup(0), os.dup(1), os.dup(2)
    preload(packages)
    prepare(last_words, ONE_CORE if packages else {})
    for limit in limits(memory_megabytes).values():
        with suppress(OSError, ValueError):  # the launcher already counts this worker as unconfined
            limit()
    Server(requests, replies, last_words).serve()


def serve_forks(scratch: Path, user: int | None, packages: tuple[str, ...]) -> None:
    control = socket.socket(fileno=os.dup(0))
    rules = confinement(scratch, user, readable(packages))
    for module in _PRELOADED.split():
        importlib.import_module(module)
    _warm_up()
    preload(packages)
    gc.freeze()  # a collection in a worker would otherwise copy every inherited page
    workers: set[int] = set()
    try:
        control.send(json.dumps("ready").encode())
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 1024, 3)
            if not message:
                return
            request = json.loads(message)
            if "end" in request:
                workers.remove(request["end"])
                control.send(json.dumps(end_worker(request["end"])).encode())
                continue
            wanted = limits(request["memory"]) | (rules if request["confine"] else {})
            worker, refused = _fork(control, descriptors, wanted, ONE_CORE if packages else {})
            if worker:
                workers.add(worker)
            if user is not None and refused.keys() == {LANDLOCK}:
                # File permissions do instead, in a container that holds one student's work and keeps the bank private.
                refused = {}
            control.send(json.dumps([worker, refused]).encode())
    except ConnectionError:
        return
    finally:
        for worker in workers:
            end_worker(worker)
        shutil.rmtree(scratch, ignore_errors=True)


def _warm_up() -> None:
    """Some builds of NumPy load their linear algebra on first use, from folders that a worker cannot read."""
    matrix = np.eye(3) + 1
    for routine in (np.linalg.svd, np.linalg.eigh, np.linalg.inv, np.unique):
        routine(matrix @ matrix)


def _fork(
    control: socket.socket, descriptors: list[int], wanted: Steps, environment: dict[str, str]
) -> tuple[int | None, dict[str, str]]:
    def detach() -> None:
        control.close()
        prepare(descriptors[2], environment)

    try:
        return fork_worker({"setting up a worker and its timers": detach}, wanted, lambda: Server(*descriptors).serve())
    finally:
        for descriptor in descriptors:
            os.close(descriptor)


if sys.argv[1] == "alone":
    serve_alone(int(sys.argv[2]), tuple(sys.argv[3:]))
else:
    serve_forks(Path.cwd(), json.loads(sys.argv[2]), tuple(sys.argv[3:]))
