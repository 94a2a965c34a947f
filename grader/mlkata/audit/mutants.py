"""Mutants: the checks should kill every change to the solution that some valid input can show."""

from mlkata.audit.findings import Findings
from mlkata.audit.mutation import mutants
from mlkata.bank import Bank, Topic
from mlkata.bank.manifest import read_toml
from mlkata.bank.mistakes import used_by
from mlkata.judge import Launcher, Recording, Session, judge
from mlkata.judge.runners import outline_of
from mlkata.wire import Limits

LEAST_KILLED = 0.95
# Many mutants loop for ever. A call of a solution takes milliseconds, so this only ends them sooner.
_LIMITS = Limits(call_seconds=0.5)


def audit_mutants(bank: Bank, topic: Topic, recording: Recording, findings: Findings) -> None:
    listed = topic.path("tests/mistakes", ".toml")
    equivalent = read_toml(listed, dict[str, str]) if listed.is_file() else {}
    users = {name: _functions_used_by(topic, name) for name in topic.exercises}
    survivors = []
    with Launcher("if possible") as launcher:

        def passes(source: str, exercises: list[str]) -> bool:
            with Session(launcher, outline_of(topic.name, source, topic.exercises, topic.supplies), _LIMITS) as session:
                return all(judge(bank, [recording.only([name])], session).passed for name in exercises)

        if not passes(topic.solution, list(topic.exercises)):
            findings.fault("mutants", "the solution itself is too slow in a worker, so kills would mean nothing")
            return
        for mutant in mutants(topic.solution_tree):
            if not (affected := [name for name, used in users.items() if mutant.function in used]):
                continue  # it is one of the contract's assumptions
            findings.counts["mutants"] += 1
            if passes(f"{topic.solution}\n{mutant.source}\n", affected):
                survivors.append(mutant.name)
    for name in equivalent:
        findings.require(name in survivors, "mutants", f'"{name}" is listed as equivalent, but is killed or gone')
        findings.require(equivalent[name], "mutants", f'"{name}" is listed as equivalent with no reason')
    unexplained = [name for name in survivors if name not in equivalent]
    findings.remarks += [f'surviving mutant "{name}"' for name in unexplained]
    killed = findings.counts["mutants"] - len(survivors)
    findings.counts.update({"mutants killed": killed, "mutants equivalent": len(survivors) - len(unexplained)})
    total = killed + len(unexplained)
    findings.require(killed >= LEAST_KILLED * total, "mutants", f"only {killed} of {total} mutants are killed")


def _functions_used_by(topic: Topic, exercise: str) -> set[str]:
    used = used_by(topic.definition(exercise), topic.solution_tree.body)
    return {exercise, *(getattr(statement, "name", "") for statement in used)}
