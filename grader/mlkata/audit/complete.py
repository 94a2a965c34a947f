"""Complete: every part of a topic is there, and the parts agree."""

import ast
import re
from collections.abc import Iterator

from mlkata.audit.findings import Findings
from mlkata.bank import Bank, Exercise, Topic, builtin_root
from mlkata.errors import UserError
from mlkata.judge import InProcess, Recording, judge
from mlkata.portable import expect
from mlkata.render.markdown import mathematics_errors

_PYTHON_FENCE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
_SHORTEST_LESSON = 50  # words


def audit_completeness(bank: Bank, topic: Topic, recording: Recording, findings: Findings) -> None:
    def require(condition: object, subject: str) -> None:
        findings.require(condition, "complete", subject)

    require(
        topic.has_current_stub or not topic.has("exercises"),
        f"exercises/{topic.name}.py is out of date: run `mlkata build`",
    )
    result = judge(bank, [recording], InProcess.trusted(topic.name, topic.stub.module(), topic.supplies))
    require({e.status for e in result.exercises} == {"not_attempted"}, "the stub does not count as not attempted")
    require(len(topic.exercises) == len(topic.manifest.exercises), "an exercise is listed twice")
    for lack, gain in _optional_parts(topic):
        if topic.root == builtin_root():
            findings.fault("complete", lack)
        else:
            findings.advice.append(f"{lack}. {gain}")
    for name, recorded in recording.exercises.items():
        names = {check.name for check in recorded.checks}
        if untried := [check.phrase for check in topic.checks[name] if check.name not in names]:
            findings.advice.append(f"{name} has no fair case with {'; '.join(untried)}. A check of your own could.")
    for exercise in topic.exercises.values():
        for gap in _gaps(bank, topic, exercise):
            findings.fault("complete", f"{exercise.name} {gap}")
    for gap in [*_check_gaps(topic), *_lesson_gaps(topic)]:
        findings.fault("complete", gap)


def _optional_parts(topic: Topic) -> Iterator[tuple[str, str]]:
    """What is lacking, and what it would add."""
    name, exercises = topic.name, topic.exercises
    if not topic.has("reference"):
        yield "there is no reference", f"reference/{name}.py, by another method, would catch a mistake in the solution."
    if len(topic.variants) < 2:
        yield "there are fewer than two variants", f"tests/variants/{name}.py would show that other right answers pass."
    if few := [each for each in exercises if sum(mistake.exercise == each for mistake in topic.mistakes) < 2]:
        yield (
            f"fewer than two known mistakes in {', '.join(few)}",
            f"tests/mistakes/{name}.py would name wrong answers.",
        )
    if few := [each.name for each in exercises.values() if len(each.hints) != 3 or not all(each.hints)]:
        yield f"no three hints for {', '.join(few)}", f"exercises/{name}.toml would give hints, points and questions."
    if len(topic.lesson.split()) < _SHORTEST_LESSON:
        yield "the lesson is missing or too short", f"exercises/{name}.md would teach the topic in the handout."


def _gaps(bank: Bank, topic: Topic, exercise: Exercise) -> list[str]:
    name = exercise.name
    hidden = [check for check in topic.checks[name] if check.kind != "public"]
    demands = {
        "has no docstring": ast.get_docstring(topic.definition(name)),
        "needs two hidden checks or more": len(hidden) >= 2,
        "needs a public check": len(hidden) < len(topic.checks[name]),
        "has a check with no docstring": all(check.description for check in topic.checks[name]),
    }
    gaps = [gap for gap, is_met in demands.items() if not is_met]
    for prerequisite in topic.prerequisites(name):
        try:
            if _place(bank, prerequisite) >= _place(bank, f"{topic.name}.{name}"):
                gaps.append(f"requires {prerequisite}, which does not come before it")
        except UserError as error:
            gaps.append(f"requires {prerequisite}. {error}")
    return gaps


def _place(bank: Bank, qualified: str) -> tuple[float, int]:
    name, _, exercise = qualified.partition(".")
    topic = bank.topic(name)
    return topic.manifest.position, list(topic.exercises).index(topic.exercise(exercise).name)


def _check_gaps(topic: Topic) -> list[str]:
    gaps = []
    for folder in ("tests/hidden", "tests/mistakes"):
        names = [node.name for node in ast.parse(topic.text(folder)).body if isinstance(node, ast.FunctionDef)]
        gaps += [f"{folder} defines {name} twice" for name in set(names) if names.count(name) > 1]
    # A handout carries a public check's own source and nothing else of the bank.
    private = set(vars(topic.module("tests/hidden")) if topic.has("tests/hidden") else ()) - {"np", *expect.__all__}
    public = {check.name for checks in topic.checks.values() for check in checks if check.kind == "public"}
    for node in ast.parse(topic.text("tests/hidden")).body:
        if isinstance(node, ast.FunctionDef) and node.name in public:
            names_used = {n.id for line in node.body for n in ast.walk(line) if isinstance(n, ast.Name)}
            foreign = sorted(names_used & private - {parameter.arg for parameter in node.args.args})
            gaps += [f"the public check {node.name} uses {name}, which a handout lacks" for name in foreign]
    return gaps


def _lesson_gaps(topic: Topic) -> list[str]:
    texts = [topic.lesson, *(text for q in topic.manifest.written for text in (q.question, q.model_answer))]
    gaps = [f"cannot typeset {error}" for text in texts for error in mathematics_errors(text)]
    if code := "\n".join(_PYTHON_FENCE.findall(topic.lesson)):
        notes = InProcess.trusted(topic.name, f"{topic.solution}\n{code}", topic.supplies).loaded.notes
        gaps += [f"the lesson's code fails: {note.partition(': ')[2]}" for note in notes[:1]]
    return gaps
