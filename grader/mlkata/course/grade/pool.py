"""Where jobs run: in this process, in a pool of processes, or on a dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import NamedTuple, TypeVar

from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.grade.basis import engine_version
from mlkata.course.grade.job import Bench, Job, Shipped, run_job
from mlkata.course.settings import Confine
from mlkata.errors import UserError

# Enough waiting jobs to keep a worker busy while results are saved, and few enough to keep memory flat.
_JOBS_PER_WORKER = 4
LOST_CLUSTER = "The cluster has gone. What was finished is saved, so run the command again to go on."
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

T = TypeVar("T")


class Executor(NamedTuple):
    submit: Callable[[Job], "Future[bytes]"]
    # How many jobs may be unfinished at once.
    width: Callable[[], int]


def executor(
    snapshot: Snapshot, confine: Confine, jobs: int, scheduler: str | None
) -> AbstractContextManager[Executor]:
    if scheduler:
        return _cluster(snapshot, scheduler)
    return _pool(snapshot, confine, jobs) if jobs > 1 else _here(snapshot)


@contextmanager
def _here(snapshot: Snapshot) -> Iterator[Executor]:
    def submit(job: Job) -> "Future[bytes]":
        future: Future[bytes] = Future()
        future.set_result(run_job(job, snapshot.folder))
        return future

    yield Executor(submit, lambda: 1)


@contextmanager
def _pool(snapshot: Snapshot, confine: Confine, jobs: int) -> Iterator[Executor]:
    for name in _ONE_THREAD:
        os.environ.setdefault(name, "1")
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    # The pipe closes first, so that an interrupted pool does not finish its jobs before it ends.
    with _safe_path(), ProcessPoolExecutor(jobs, context, _start_pool_process, (theirs, confine)) as pool, theirs, ours:
        yield Executor(lambda job: pool.submit(run_job, job, snapshot.folder), lambda: _JOBS_PER_WORKER * jobs)
        pool.shutdown()


@contextmanager
def _safe_path() -> Iterator[None]:
    """A pool's processes would import from the current folder, which may be a submission."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before


def _start_pool_process(lifeline: Connection, confine: Confine) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(AttributeError, OSError):
        # Then a worker's reply does not interrupt it to wake the judge, and replies are read many at a time.
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    Bench.of_this_thread().launcher(confine)  # it imports NumPy while we decode the cases


@contextmanager
def _cluster(snapshot: Snapshot, scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError("--scheduler needs dask. Install mlkata with the extra `cluster`.") from error
    try:
        client = Client(scheduler, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(f"No dask scheduler answers at {scheduler}: {error}") from error
    with client:
        # As a task's result the snapshot travels once to each worker, and is sent again if they are all lost.
        packed = Shipped(snapshot.folder.name, snapshot.files(), engine_version())
        shipped = client.submit(_itself, packed, pure=False)
        pool = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        threads = lru_cache(maxsize=1)(lambda _: sum(client.nthreads().values()))  # type: ignore[no-untyped-call]

        def on_cluster(action: Callable[[], T]) -> T:
            try:
                return action()
            except Exception as error:  # Dask has many ways of saying that its scheduler has gone
                raise UserError(LOST_CLUSTER) from error

        yield Executor(
            lambda job: on_cluster(lambda: pool.submit(run_job, job, shipped)),
            # Workers come and go, so count them again every few seconds.
            lambda: _JOBS_PER_WORKER * max(1, on_cluster(lambda: threads(time.monotonic() // 5))),
        )


def _itself(shipped: Shipped) -> Shipped:
    return shipped
