"""Fair: every correct answer passes. Sharp: every known mistake is caught and named."""

from mlkata.audit.findings import Findings
from mlkata.bank import Bank, Topic
from mlkata.bank.manifest import read_text
from mlkata.judge import Recording, judge
from mlkata.judge.recording import trusted
from mlkata.portable.evidence import GENERAL
from mlkata.portable.result import ExerciseResult

LEAST_NAMED = 0.95


def audit_fairness(bank: Bank, topic: Topic, recording: Recording, findings: Findings) -> None:
    findings.counts["correct answers"] += len(recording.exercises)  # recording has tried the solution
    for path in [*[topic.path("reference")] * topic.has("reference"), *topic.variants]:
        runner = trusted(topic.name, read_text(path), topic.supplies)
        for result in judge(bank, [recording], runner, carry=False).exercises:
            findings.counts["correct answers"] += 1
            if result.status != "passed":
                findings.counts["false failures"] += 1
                subject = f"{path.relative_to(topic.root).as_posix()} fails {result.name}"
                findings.fault("fair", subject, f"seed {recording.seed}: {_evidence(result)}")


def audit_mistakes(bank: Bank, topic: Topic, recording: Recording, findings: Findings) -> None:
    seed = f"seed {recording.seed}"
    for mistake in topic.mistakes:
        runner = trusted(topic.name, mistake.applied_to(topic.solution), topic.supplies)
        (result,) = judge(bank, [recording.only([mistake.exercise])], runner).exercises
        subject = f"the mistake {mistake.named.id}"
        findings.counts["mistakes tried"] += 1
        if result.score == result.max_score:
            findings.fault("sharp", f"{subject} is not caught", seed)
            continue
        findings.counts["mistakes caught"] += 1
        if result.mistake == mistake.named:
            findings.counts["mistakes named"] += 1
        elif result.mistake and not result.mistake.id.startswith(GENERAL):
            findings.counts["mistakes misnamed"] += 1
            findings.fault("sharp", f"{subject} is named {result.mistake.id}", seed)
        else:
            findings.remarks.append(f"{subject} is caught but not named on {seed}")


def require_most_named(findings: Findings) -> None:
    named, tried = findings.counts["mistakes named"], findings.counts["mistakes tried"]
    findings.require(named >= LEAST_NAMED * tried, "sharp", f"only {named} of {tried} mistakes were named")


def _evidence(result: ExerciseResult) -> str:
    check = result.first_failure
    if not check or not check.failure:
        return result.status
    calls = "".join(f"\n{call.code}\nreturned {call.returned}" for call in check.failure.calls)
    return f"{check.name}: {check.failure.message}{calls}"
