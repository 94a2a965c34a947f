"""Putting one drill item to the learner at the keyboard."""

import os
import shlex
import subprocess
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from fsrs import Rating
from rich.console import Console, Group
from rich.text import Text

from mlkata.drill import answers
from mlkata.drill.items import Choice, Coding, Item, Sum, concept_questions, generators, worked_answer
from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher
from mlkata.judge.session import Session
from mlkata.learn import files, views
from mlkata.learn.workspace import Workspace
from mlkata.portable.result import ExerciseResult
from mlkata.practice import Cases, Checker
from mlkata.render.terminal import Hanging, exercise_view, prose, say
from mlkata.submission import Cell, Outline, read_file, source_cells

TITLES = {"hand": "by hand", "concept": "concept", "bug": "find the bug", "memory": "from memory"}
_GIVE_UP = "?"


class Stopped(Exception):
    """The learner has ended the round."""


class _Skipped(Exception):
    pass


class Asker:
    def __init__(self, out: Console, workspace: Workspace, launcher: Launcher, rng: np.random.Generator) -> None:
        self._out = out
        self._workspace = workspace
        self._launcher = launcher
        self._rng = rng
        self._cases = Cases(workspace.cases_folder)

    def ask(self, item: Item) -> Rating | None:
        """Good for right at once, Hard for right in the end, Again otherwise, and None if skipped."""
        bank = self._workspace.bank
        with suppress(_Skipped):
            if item.kind == "concept":
                return self._choice(Choice.drawn(concept_questions(bank, item.topic)[item.name], self._rng))
            topic = bank.topic(item.topic)
            if item.kind == "hand":
                return self._sum(Sum.drawn(topic, generators(bank, item.topic)[item.name], self._rng))
            if item.kind == "bug":
                mistakes = [mistake for mistake in topic.mistakes if mistake.exercise == item.name]
                return self._coding(Coding.with_bug(topic, mistakes[self._rng.integers(len(mistakes))]))
            return self._coding(Coding.from_memory(topic, item.name))
        return None

    def _typed(self) -> str:
        try:
            typed = input("> ").strip()
        except EOFError:
            self._out.print()
            raise Stopped from None
        except UnicodeDecodeError:
            return ""
        if typed.lower() in ("q", "quit", "exit"):
            raise Stopped
        if typed.lower() in ("s", "skip"):
            raise _Skipped
        return typed.replace("？", _GIVE_UP)

    def _verdict(self, is_right: bool, text: str) -> None:
        sign, style = ("✓ ", "green") if is_right else ("✗ ", "red")
        self._out.print(Hanging(Text(sign, style), prose(text, style)), crop=False)

    def _sum(self, question: Sum) -> Rating:
        say(self._out, question.calculation.question)
        say(self._out, answers.ACCEPTED, "dim")
        earned = Rating.Again
        for rating in (Rating.Good, Rating.Hard):
            if (given := self._number(question)) is None:
                break
            is_right, mistakes = question.marked(given)
            self._verdict(is_right, "Right." if is_right else "No." + " Try once more." * (rating == Rating.Good))
            if is_right:
                earned = rating
                break
            # With small numbers, several mistakes can give the same answer.
            for number, mistake in enumerate(mistakes):
                say(self._out, f"{'Or like' if number else 'This looks like'}: {mistake.explanation}", "yellow", 2)
            if len(mistakes) == 1:
                self._workspace.progress.add_mistake(f"{question.topic.name}.{question.exercise}", mistakes[0])
        for step in question.calculation.steps:
            say(self._out, step, indent=2)
        say(self._out, f"The answer is {answers.shown(question.answer)}.", "bold", 2)
        return earned

    def _number(self, question: Sum) -> float | None:
        while (typed := self._typed()) != _GIVE_UP:
            try:
                given = answers.read_number(typed)
            except answers.NotANumber as error:
                say(self._out, str(error), "yellow")
                continue
            if not answers.is_rounded_too_far(given, question.answer) or question.marked(given)[1]:
                return given
            say(self._out, "Close. Give it to three significant digits.", "yellow")
        return None

    def _choice(self, choice: Choice) -> Rating:
        question = choice.question
        say(self._out, question.prompt)
        for letter, option in choice.options.items():
            self._out.print(Hanging(Text(f"  {letter}) ", "bold"), prose(option)), crop=False)
        while (letter := self._typed().lower().strip("().")) not in [*choice.options, _GIVE_UP]:
            say(self._out, f"Type a letter from a to {max(choice.options)}.", "yellow")
        if letter == choice.right_letter:
            self._verdict(True, "Right.")
        else:
            if letter != _GIVE_UP:
                self._verdict(False, question.wrong[choice.options[letter]])
            say(self._out, f"The answer is {choice.right_letter}) {question.answer}", "bold", 2)
        say(self._out, question.why, indent=2)
        return Rating.Good if letter == choice.right_letter else Rating.Again

    def _coding(self, coding: Coding) -> Rating:
        path = files.unused(self._workspace.root / "drills", f"{date.today()}-{coding.exercise}", ".py")
        files.write(path, coding.start)
        if coding.mistake:
            say(self._out, f"This `{coding.exercise}` has one bug. Find it and fix it.\n")
            shown = coding.start.removeprefix(f"{coding.topic.stub.docstring}\n\n{coding.topic.stub.preamble}".strip())
        else:
            say(
                self._out, f"Write `{coding.exercise}` again, without looking. The topic's other functions are there.\n"
            )
            shown = coding.topic.stub.functions[coding.exercise]
        self._out.print(Group(views.code_view(shown.strip()), ""), crop=False)
        say(self._out, f"Edit `{files.shown(path)}`, save, and press Enter to check. e opens it in your editor.")
        try:
            rating = self._until_passed(coding, path)
        finally:
            if path.is_file() and path.read_bytes() == coding.start.encode():
                path.unlink()
        if coding.mistake:
            say(self._out, f"The bug was {coding.mistake.explanation}", "yellow", 2)
        if rating == Rating.Again:
            self._out.print(views.code_view(worked_answer(coding.topic, [coding.exercise])), crop=False)
        return rating

    def _until_passed(self, coding: Coding, path: Path) -> Rating:
        rating = Rating.Good
        while (typed := self._typed().lower()) != _GIVE_UP:
            try:
                if typed == "e":
                    _edit(path)
                result = self._checked(coding, path)
            except (UserError, OSError) as error:
                say(self._out, str(error), "yellow")
                continue
            if result.status == "passed":
                self._verdict(True, "Right.")
                return rating
            if result.status == "not_attempted":
                say(self._out, f"{path.name} has no answer yet. Have you saved it?", "yellow")
                continue
            # The mistake's name would be the answer.
            self._out.print(exercise_view(replace(result, mistake=None) if coding.mistake else result), crop=False)
            rating = Rating.Hard
        return Rating.Again

    def _checked(self, coding: Coding, path: Path) -> ExerciseResult:
        topic = coding.topic.name
        own = source_cells(path.name, read_file(path), path.stem)
        outline = Outline(
            {topic: [Cell("the solution", coding.surroundings), *own]},
            {topic: coding.topic.exercises},
            coding.topic.supplies,
        )
        with Session(self._launcher, outline) as session:
            return Checker(self._workspace.bank, self._cases, session).check({topic: [coding.exercise]}).exercises[0]


def _edit(path: Path) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "")
    if not editor:
        raise UserError(f"EDITOR is not set. Open {files.shown(path)} yourself, then press Enter here.")
    subprocess.run([*shlex.split(editor, posix=os.name != "nt"), path], check=False)
