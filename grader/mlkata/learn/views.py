"""What the learner's commands and watch mode both show."""

import ast
from collections.abc import Iterable, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from mlkata.bank import Bank, Topic
from mlkata.learn.progress import Standing
from mlkata.render.terminal import Hanging, bar, mark, prose


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def passed_in(topic: Topic, standings: Mapping[str, Standing]) -> int:
    return sum(standings.get(f"{topic.name}.{name}", Standing()).status == "passed" for name in topic.exercises)


def contract(topic: Topic, name: str) -> list[str]:
    """The paragraphs of an exercise's docstring, each as one line."""
    definition = ast.parse(topic.stub.functions[name]).body[0]
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    methods = [node for node in definition.body if isinstance(node, ast.FunctionDef) and ast.get_docstring(node)]
    texts = [ast.get_docstring(definition) or "", *(f"`{each.name}`: {ast.get_docstring(each)}" for each in methods)]
    paragraphs = "\n\n".join(texts).split("\n\n")
    is_laid_out = (any(line[:1] in " -" for line in paragraph.split("\n")) for paragraph in paragraphs)
    return [text if kept else text.replace("\n", " ") for text, kept in zip(paragraphs, is_laid_out)]


def hints_view(hints: Sequence[str], revealed: int) -> RenderableType:
    labels = (Text(f"hint {number} of {len(hints)}   ", "magenta") for number in range(1, revealed + 1))
    return Group(*(Hanging(label, prose(hint), 4) for label, hint in zip(labels, hints)))


def code_view(source: str) -> RenderableType:
    """Highlighted, and never wrapped or padded, so that it can be copied."""
    from rich.syntax import Syntax

    text = Syntax("", "python", theme="ansi_dark", background_color="default").highlight(source)
    text.rstrip()
    text.no_wrap, text.overflow, text.justify = True, "ignore", None
    return Group(text)  # `print` would join a bare Text to a new one that wraps


def topics_view(bank: Bank, topics: Iterable[str], standings: Mapping[str, Standing] | None) -> RenderableType:
    """A line for each topic, with a bar if there is progress to show."""
    chosen = [bank.topic(name) for name in topics]
    width = max((len(topic.name) for topic in chosen), default=0)
    lines = []
    for topic in chosen:
        label, total = Text(f"{topic.name.ljust(width)}  "), len(topic.exercises)
        if standings is None:
            label.append(f"{total:2} exercises  ", "dim")
        else:
            done = passed_in(topic, standings)
            label.append(bar(done, total, 10)).append(f" {done:2}/{total:<2}  ")
        lines.append(Hanging(label, topic.manifest.title, 4))
    return Group(*lines)


def exercises_view(topic: Topic, standings: Mapping[str, Standing], current: str | None = None) -> RenderableType:
    width = max(map(len, topic.exercises), default=0)
    lines: list[RenderableType] = [
        Hanging(Text.assemble((topic.name, "bold underline"), "  "), topic.manifest.title, 4)
    ]
    for name, exercise in topic.exercises.items():
        key = f"{topic.name}.{name}"
        label = Text.assemble(mark(standings.get(key, Standing()).status), f" {name.ljust(width)}  ")
        details = Text(f"{exercise.difficulty:<6}  {exercise.points:g} point{'s' * (exercise.points != 1)}", "dim")
        lines.append(Hanging(label, Text.assemble(details, ("  ← next" * (key == current), "bold")), 4))
    return Group(*lines)
