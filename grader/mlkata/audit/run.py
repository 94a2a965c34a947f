"""Auditing topics, side by side."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from mlkata.audit.complete import audit_completeness
from mlkata.audit.drills import audit_drills, audit_questions
from mlkata.audit.findings import GATES, Findings, Gate
from mlkata.audit.junk import audit_junk
from mlkata.audit.mutants import audit_mutants
from mlkata.audit.verdicts import audit_fairness, audit_mistakes, require_most_named
from mlkata.bank import Bank, Topic
from mlkata.errors import BankError
from mlkata.judge import record

# Lazy answers are many and their fate hardly depends on the seed.
_SEEDS_FOR_LAZY_ANSWERS = 3


def audit(
    bank: Bank, topics: Sequence[str], seeds: range, gates: Collection[Gate] = GATES, jobs: int = 1
) -> Iterator[Findings]:
    """Findings for each topic in turn. A topic may also be one that has concept questions alone."""
    work = partial(_audit_one, bank.roots, seeds=seeds, gates=gates)
    if jobs == 1 or len(topics) == 1:
        yield from map(work, topics)
    else:
        with ProcessPoolExecutor(jobs, mp_context=get_context("spawn")) as pool:
            yield from pool.map(work, topics)


def _audit_one(roots: list[Path], name: str, seeds: range, gates: Collection[Gate]) -> Findings:
    bank, findings = Bank(roots), Findings(name)
    try:
        if name in bank.names:
            _audit_topic(bank, bank.topic(name), seeds, gates, findings)
        elif "drills" in gates:
            audit_questions(bank.question_files[name], findings)
    except BankError as error:
        findings.fault("complete", "the topic cannot be audited", str(error))
    return findings


def _audit_topic(bank: Bank, topic: Topic, seeds: range, gates: Collection[Gate], findings: Findings) -> None:
    findings.counts.update(
        exercises=len(topic.exercises),
        checks=sum(map(len, topic.checks.values())),
        mistakes=len(topic.mistakes),
    )
    if "drills" in gates:
        audit_drills(topic, findings)
    for seed in seeds if "fair" in gates or "sharp" in gates else seeds[: len(set(gates) - {"drills"}) > 0]:
        try:
            recording = record(topic, seed, mistakes="sharp" in gates)
        except BankError as error:
            findings.counts["false failures"] += 1
            findings.fault("fair", str(error).partition(" with seed ")[0], str(error))
            continue
        if "complete" in gates and seed == seeds[0]:
            audit_completeness(bank, topic, recording, findings)
        if "fair" in gates:
            audit_fairness(bank, topic, recording, findings)
        if "sharp" in gates:
            audit_mistakes(bank, topic, recording, findings)
            if seed in seeds[:_SEEDS_FOR_LAZY_ANSWERS]:
                audit_junk(bank, topic, recording, findings, thorough=seed == seeds[0])
        if "mutants" in gates and seed == seeds[0]:
            audit_mutants(bank, topic, recording, findings)
    for deriver in topic.derivers.values():
        findings.counts.update({f"edge cases {fate}": count for fate, count in deriver.counts.items()})
    require_most_named(findings)
