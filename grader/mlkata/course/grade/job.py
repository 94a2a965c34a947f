"""Grading one submission. This is all that runs in a pool or on a cluster, and it touches no course."""

import tempfile
import threading
import weakref
from dataclasses import replace
from pathlib import Path

import msgspec

from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.grade.attempts import digests
from mlkata.course.grade.basis import Basis, Rules, engine_version, software
from mlkata.course.grade.intake import Questions, with_doubts, written_answers
from mlkata.course.marks.facts import Graded, Hold
from mlkata.course.settings import Confine
from mlkata.errors import BankError, UserError
from mlkata.judge import CannotConfine, Launcher, Session, WorkerLost, judge
from mlkata.judge.launcher import HostFailed
from mlkata.portable.result import ExerciseResult, Result
from mlkata.portable.values import printable
from mlkata.submission import Files, Outline, Submission, Unreadable, find_work
from mlkata.worker.packages import import_names

_local = threading.local()


class Job(msgspec.Struct, frozen=True):
    files_hash: str
    # The attempt's files or, once they are gone, what an earlier run read from them.
    work: Files | Graded
    basis: Basis
    confine: Confine
    # Verdicts that still stand, which are not run again.
    known: list[ExerciseResult]
    questions: Questions


class Shipped(msgspec.Struct, frozen=True):
    """A snapshot on its way to a machine that does not share the course's disk."""

    name: str
    files: dict[str, bytes]
    engine: str


def run_job(job: Job, snapshot: Path | Shipped) -> bytes:
    """A Graded or a Hold, as JSON. It raises only for what would stop every other job too."""
    bench = Bench.of_this_thread()
    opened = bench.open(snapshot)
    import_names(job.basis.rules.packages)  # a machine that lacks one can grade nobody
    try:
        return msgspec.json.encode(_graded(job, bench, opened))
    except CannotConfine:
        raise
    except Unreadable as error:
        hold = Hold(job.files_hash, str(error), job.basis.engine)
    except Exception as error:
        blamed = "A fault in the bank" if isinstance(error, BankError) else "A fault in grading"
        cause = str(error) if isinstance(error, BankError | WorkerLost) else repr(error)
        hold = Hold(job.files_hash, printable(f"{blamed}: {cause}"[:1000]))
    return msgspec.json.encode(hold)


def _graded(job: Job, bench: "Bench", snapshot: Snapshot) -> Graded:
    if isinstance(earlier := job.work, Graded):
        result = bench.judge(snapshot, earlier.modules, job.basis.rules, job.confine, job.known)
        doubts = {each.id: each.doubt for each in earlier.result.exercises if each.status == "not_attempted"}
        exercises = [replace(each, doubt=each.doubt or doubts.get(each.id, "")) for each in result.exercises]
        read = replace(result, exercises=exercises), earlier.modules, earlier.written, earlier.unread
    else:
        work = find_work(earlier, snapshot.exercises, snapshot.supplies(job.basis.rules.packages))
        result = with_doubts(bench.judge(snapshot, work.modules, job.basis.rules, job.confine, job.known), work)
        read = result, work.modules, written_answers(work, job.questions), digests(work.other_files)
    used = software(job.basis.rules.packages)
    return Graded(job.files_hash, snapshot.folder.name, job.basis, used, *read, bench.launcher(job.confine).shortfall)


class Bench:
    """What one thread keeps from job to job: the process that starts workers, and the decoded cases."""

    def __init__(self) -> None:
        self._launchers: dict[Confine, Launcher] = {}
        self._snapshot: Snapshot | None = None
        self._unpacked: tempfile.TemporaryDirectory[str] | None = None

    @classmethod
    def of_this_thread(cls) -> "Bench":
        bench: Bench = vars(_local).setdefault("bench", cls())
        return bench

    def open(self, source: Path | Shipped) -> Snapshot:
        if isinstance(source, Path):
            if not self._snapshot or self._snapshot.folder != source:
                self._snapshot = Snapshot(source)
        elif not self._snapshot or self._snapshot.folder.name != source.name:
            if source.engine != engine_version():
                raise UserError("A worker of the cluster has another version of mlkata than this machine.")
            self._unpacked = tempfile.TemporaryDirectory(prefix="mlkata-cases-")
            self._snapshot = Snapshot.of(Path(self._unpacked.name), source.files)
        return self._snapshot

    def launcher(self, confine: Confine) -> Launcher:
        if confine not in self._launchers:
            self._launchers[confine] = Launcher(confine)
            weakref.finalize(self, self._launchers[confine].close)
        return self._launchers[confine]

    def judge(
        self, snapshot: Snapshot, modules: Submission, rules: Rules, confine: Confine, known: list[ExerciseResult]
    ) -> Result:
        outline = Outline(modules, snapshot.exercises, snapshot.supplies(rules.packages))
        try:
            with Session(self.launcher(confine), outline, rules.limits) as session:
                return judge(snapshot.bank, snapshot.recordings, session, known=known, carry=rules.carry_forward)
        except HostFailed:
            raise
        except CannotConfine as error:
            raise CannotConfine(
                f"{error} Grade on Linux or in a container, or accept the risk with `confine` in mlkata.toml."
            ) from None
        except BaseException:
            # It may be what broke, and the next student must not pay for that.
            if launcher := self._launchers.pop(confine, None):
                launcher.close()
            raise
