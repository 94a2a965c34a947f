"""The clean process that workers come from: it has imported NumPy and has never seen a bank.

With `fork`, it serves a socket on standard input and forks a worker for each request. Without, it is
itself one worker, on standard input and output.
"""

import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
from pathlib import Path

import numpy as np

from mlkata.worker.confine import Confinement, Unavailable
from mlkata.worker.limits import prepare
from mlkata.worker.serve import Server

# Loaded once here rather than in every worker. Some also need system libraries that a worker cannot read.
_PRELOADED = """
    numpy.linalg numpy.ma numpy.polynomial numpy.random numpy.typing
    bisect collections copy dataclasses fractions functools hashlib heapq itertools math statistics typing zlib
"""


def serve_alone(memory_megabytes: int) -> None:
    requests, replies, last_words = os.dup(0), os.dup(1), os.dup(2)
    prepare(last_words, memory_megabytes)
    Server(requests, replies, last_words).serve()


def serve_forks(scratch: Path, user: int | None) -> None:
    control = socket.socket(fileno=os.dup(0))
    confinement, why_not = None, ""
    try:
        confinement = Confinement(scratch, user)
    except Unavailable as error:
        why_not = str(error)
    for module in _PRELOADED.split():
        importlib.import_module(module)
    _warm_up()
    gc.freeze()  # a collection in a worker would otherwise copy every inherited page
    workers: set[int] = set()
    try:
        control.send(json.dumps(why_not).encode())
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 1024, 3)
            if not message:
                return
            request = json.loads(message)
            if "end" in request:
                workers.remove(request["end"])
                answer = _end(request["end"])
            else:
                answer = _fork(control, descriptors, confinement if request["confine"] else None, request["memory"])
                workers.add(answer)
            control.send(json.dumps(answer).encode())
    except ConnectionError:
        return
    finally:
        for worker in workers:
            _end(worker)
        shutil.rmtree(scratch, ignore_errors=True)


def _warm_up() -> None:
    """Some builds of NumPy load their linear algebra on first use, from folders that a worker cannot read."""
    matrix = np.eye(3) + 1
    for routine in (np.linalg.svd, np.linalg.eigh, np.linalg.inv, np.unique):
        routine(matrix @ matrix)


def _fork(control: socket.socket, descriptors: list[int], confinement: Confinement | None, memory: int) -> int:
    worker = os.fork()
    if worker == 0:
        try:
            control.close()
            prepare(descriptors[2], memory)
            if confinement:
                confinement.apply()
            Server(*descriptors).serve()
        finally:
            os._exit(1)
    for descriptor in descriptors:
        os.close(descriptor)
    return worker


def _end(worker: int) -> int:
    os.kill(worker, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])


if sys.argv[1] == "alone":
    serve_alone(int(sys.argv[2]))
else:
    serve_forks(Path.cwd(), json.loads(sys.argv[2]))
