"""The words of feedback, shared by the terminal, HTML and handout renderers."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from .result import Call, ExerciseResult, Failure

_LONGEST_TRY_IT = 1200


class Row(NamedTuple):
    """One line of feedback. `role` lets a renderer style it."""

    role: Literal["input", "outcome", "line", "printed", "mistake", "try", "note"]
    label: str
    text: str


def points(score: float, max_score: float) -> str:
    return f"{score:g}/{max_score:g}"


def headline(exercise: ExerciseResult) -> str:
    """What stands beside an exercise's name and score."""
    if exercise.status == "not_attempted":
        return "not attempted"
    check = exercise.first_failure
    if check is None:
        return ""
    assert check.failure
    return check.description if check.failure.cause == "wrong" else _STOPPED.get(check.failure.cause, "error")


_STOPPED = {
    "timeout": "timed out",
    "rule": "not allowed",
    "syntax": "syntax error",
    "memory": "out of memory",
}


def feedback(exercise: ExerciseResult) -> Iterator[Row]:
    """Everything there is to say about an exercise, below its headline."""
    check = exercise.first_failure
    failure = check.failure if check and exercise.status != "not_attempted" else None
    if check and failure:
        yield from _failure_rows(failure, is_public=check.kind == "public")
    if exercise.mistake:
        yield Row("mistake", "This looks like:", exercise.mistake.explanation)
    if failure and failure.calls and len(failure.calls[-1].code) <= _LONGEST_TRY_IT:
        yield Row("try", "try it", failure.calls[-1].code)
    if exercise.carried:
        names = " and ".join(f"`{name.partition('.')[2]}`" for name in exercise.to_fix or exercise.carried)
        verb = "calls" if set(exercise.to_fix) <= set(exercise.carried) else "depends on"
        yield Row(
            "note",
            "note",
            f"This {verb} your {names}, which you should fix first. "
            "It was graded with a correct version in place, so that one mistake costs once.",
        )
    for note in filter(None, [*exercise.notes, exercise.doubt]):
        yield Row("note", "note", note)


def feedback_text(result: ExerciseResult) -> str:
    """The headline and the feedback below it, as plain text."""
    lines = [headline(result)]
    for row in feedback(result):
        gap = "\n" if "\n" in row.text else " " if row.label.endswith((":", "returned", "but")) else "   "
        lines.append(f"    {row.label}" + f"{gap}{row.text}".replace("\n", "\n      "))
    return "\n".join(lines)


def _failure_rows(failure: Failure, *, is_public: bool) -> Iterator[Row]:
    message = failure.message
    for index, call in enumerate(failure.calls):
        yield Row("input", "and then" if index else "smallest failing input", _arguments(call))
        if call.printed:
            yield Row("printed", "you printed", call.printed)
        if call.returned is None:
            continue
        if call is failure.calls[-1] and failure.trees:
            yield from (Row("outcome", *pair) for pair in zip(("you returned", "expected"), failure.trees))
            # A public example has one right tree. Elsewhere the mark may be at a tie, so the reason is needed too.
            message = "" if is_public and len(failure.trees) > 1 else message
        elif call is failure.calls[-1] and message.startswith("expected "):
            yield Row("outcome", "you returned", f"{call.returned}, {message}")
            message = ""
        else:
            yield Row("outcome", "you returned", call.returned)
    if message:
        yield Row("outcome", "but" if failure.calls and failure.calls[-1].returned else "problem", message)
    for line in failure.lines:
        yield Row("line", f"{line.place}, line {line.number}", line.text)


def _arguments(call: Call) -> str:
    parts = [
        f"{name} = {value}".replace("\n", "\n" + " " * len(f"{name} = ")) for name, value in call.arguments.items()
    ]
    return ("  " if sum(map(len, parts)) < 70 and "\n" not in "".join(parts) else "\n").join(parts)
