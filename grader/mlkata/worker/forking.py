"""Forking a worker with every limit and rule that this host allows, and finding out which it does not."""

import os
import signal
from collections.abc import Callable

from mlkata.worker.limits import Steps

_FORK = "fork"
_READY = "ready"
_LONGEST_CAUSE = 200


def fork_worker(essential: Steps, wanted: Steps, serve: Callable[[], object]) -> tuple[int | None, dict[str, str]]:
    """The worker's id, or None if there can be none; and why each step that it goes without has failed.

    A worker whose step fails is replaced, so none is left half done. No student's code has been sent by then.
    """
    refused: dict[str, str] = {}
    while True:
        steps = essential | {name: step for name, step in wanted.items() if name not in refused}
        try:
            worker, report = _attempt(steps, serve)
        except OSError as error:
            return None, {_FORK: str(error)}
        if report[-1:] == [_READY]:
            return worker, refused
        code = end_worker(worker)
        name = next((line for line in reversed(report) if line in steps), _FORK)
        cause = report[-1] if report and report[-1] != name else f"the process was ended with code {code}"
        if name not in wanted:
            return None, {name: cause}
        refused[name] = cause


def end_worker(worker: int) -> int:
    os.kill(worker, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])


def _attempt(steps: Steps, serve: Callable[[], object]) -> tuple[int, list[str]]:
    """The worker names each step before it takes it, since some hosts answer a forbidden call by killing."""
    reading, writing = os.pipe()
    with open(reading, "rb", buffering=0) as report, open(writing, "wb", buffering=0) as reporting:
        if (worker := os.fork()) == 0:
            try:
                report.close()
                for name, step in steps.items():
                    reporting.write(f"{name}\n".encode())
                    step()
                reporting.write(_READY.encode())
                reporting.close()
                serve()
            except Exception as error:
                reporting.write(" ".join((str(error) or repr(error)).split()).encode()[:_LONGEST_CAUSE])
            finally:
                os._exit(1)
        reporting.close()
        return worker, report.read().decode(errors="replace").splitlines()
