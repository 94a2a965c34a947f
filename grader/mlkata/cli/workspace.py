"""mlkata init, list, lesson, hint, solution and reset"""

import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from rich.console import Group

from mlkata.cli.options import Banks, Flag
from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher
from mlkata.learn import files, views
from mlkata.learn.path import current_exercise, is_passed, name_of, named, topic_of
from mlkata.learn.targets import bank_for
from mlkata.learn.workspace import Workspace
from mlkata.practice import Cases
from mlkata.render.terminal import console, say

_ALL_PASSED = "No exercise here is waiting to be done, so name the one you mean."


def init(folder: Path, /, *topics: str, notebook: Flag = False, bank: Banks = None) -> None:
    """Make a workspace with lessons and exercises. Run it again to add topics: your code is never touched.

    Parameters
    ----------
    folder
        Where to make it.
    topics
        The topics to start with, from `mlkata list`. By default, all.
    notebook
        Make Jupyter notebooks, with the lesson inside, instead of Python modules.
    bank
        A private bank's folder. The workspace remembers it.
    """
    from mlkata.learn.starters import fill

    workspace = Workspace(folder)
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Give the name of a folder.")
    if not workspace.is_sealed and (reason := workspace.why_unsafe_to_write()):
        raise UserError(f"{folder} cannot be your workspace, because {reason}.")
    gone = [path for path in workspace.named_banks if not path.is_dir()]
    private = list(dict.fromkeys([*(path.resolve() for path in bank or []), *workspace.private_banks(bank or [])]))
    opened = bank_for(None, private)
    chosen = [opened.topic(name) for name in opened.select([opened.topic(t).name for t in topics] or opened.names)]
    workspace.save(private)
    suffix = ".ipynb" if notebook else ".py"
    added, kept = fill(workspace, chosen, suffix)
    out = console()
    for path in gone:
        say(out, f"The bank {path} has gone, so the workspace no longer uses it.", "yellow")
    if added:
        what = added[0].name if len(added) == 1 else f"{len(added)} {'notebooks' if notebook else 'modules'}"
        say(out, f"Wrote {what} in {files.shown(workspace.root)}, with the lessons in lessons/.")
    if kept:
        say(out, f"Kept your {', '.join(path.name for path in kept) if len(kept) < 5 else f'{len(kept)} files'}.")
    if any(path.suffix != suffix for path in kept) and notebook:
        say(out, "A module that you have worked in stays a module. Move it away to get the notebook.")
    start = f"jupyter lab {(added or kept)[0].name}" if notebook and chosen else "mlkata"
    place = files.shown(workspace.root)
    moves = [] if place == "." else [f'cd "{place}"' if " " in place else f"cd {place}"]
    out.print("\nStart with:\n" + "".join(f"  {command}\n" for command in [*moves, start]), end="", soft_wrap=True)


def list_exercises(*topics: str, bank: Banks = None) -> None:
    """List the topics, or the exercises of some. In a workspace it shows what you have passed.

    Parameters
    ----------
    topics
        The topics whose exercises to list.
    bank
        A private bank's folder, whose topics come before the built-in ones.
    """
    workspace, out = Workspace.find(), console()
    opened = bank_for(workspace, bank or [])
    standings = workspace.progress.standings() if workspace else {}
    current = current_exercise(workspace) if workspace else None
    if topics:
        for position, name in enumerate(opened.select([opened.topic(name).name for name in topics])):
            view = views.exercises_view(opened.topic(name), standings, current)
            out.print(Group(*[""] * (position > 0), view), crop=False)
        return
    names = [topic.name for topic in opened.topics]
    own = [name for name in names if name in workspace.topics] if workspace else names
    out.print(views.topics_view(opened, own, standings if workspace else None), "", crop=False)
    if current:
        out.print(views.exercises_view(opened.topic(topic_of(current)), standings, current), "", crop=False)
    if absent := [name for name in names if name not in own]:
        say(out, f"`mlkata init . TOPIC` adds: {', '.join(absent)}", "dim")
    say(out, "`mlkata list TOPIC` shows a topic's exercises.", "dim")


def lesson(topic: str | None = None, /, *, browser: Annotated[Flag, Parameter(name="--open")] = False) -> None:
    """Read a topic's lesson.

    Parameters
    ----------
    topic
        By default, that of the exercise you are on.
    browser
        Open the workspace's typeset copy in a browser instead.
    """
    from mlkata.learn.lessons import lesson_html, lesson_text

    workspace, out = Workspace.find() if topic and not browser else Workspace.here(), console()
    chosen = bank_for(workspace, []).topic(topic or topic_of(_exercise(Workspace.here(), None)))
    page = workspace.lesson_page(chosen.name) if workspace else None
    if page:
        files.write(page, lesson_html(chosen))
    if not (page and browser and webbrowser.open(page.as_uri())):
        out.print(lesson_text(out, chosen), soft_wrap=True)
    if page:
        out.print(f"\nTypeset: {page.as_uri()}", style="dim", soft_wrap=True)


def hint(exercise: str | None = None, /) -> None:
    """Reveal the next hint: first a nudge, then the method, then nearly the answer.

    Parameters
    ----------
    exercise
        A name such as `ridge_svd` or `ridge.ridge`. By default, the exercise you are on.
    """
    workspace, out = Workspace.here(), console()
    chosen = _exercise(workspace, exercise)
    hints = workspace.bank.topic(topic_of(chosen)).exercises[name_of(chosen)].hints
    revealed = workspace.progress.reveal_hint(chosen, len(hints))
    out.print(chosen, style="bold")
    out.print(views.hints_view(hints, revealed), crop=False)
    if revealed == len(hints):
        say(out, f"There are no more hints. `mlkata solution {chosen} --reveal` shows the answer.", "dim")


def solution(exercise: str | None = None, /, *, reveal: Flag = False) -> None:
    """Show the worked answer to an exercise that you have passed.

    Parameters
    ----------
    exercise
        A name such as `ridge_svd`, or a topic. By default the one you passed last, or with --reveal the one you are on.
    reveal
        Show it even though you have not passed.
    """
    from mlkata.drill.items import worked_answer

    workspace, out = Workspace.here(), console()
    times = {
        id: standing.first_passed for id, standing in workspace.progress.standings().items() if standing.first_passed
    }
    latest = max(times, key=times.__getitem__) if times and not reveal else None
    wanted = named(workspace.bank, exercise or latest or _exercise(workspace, None), workspace.topics)
    topic = workspace.bank.topic(topic_of(wanted[0]))
    unpassed = [] if reveal else _not_passed_now(workspace, [other for other in wanted if other not in times])
    command = f"mlkata solution {exercise or wanted[0]} --reveal"
    if unpassed == wanted:
        raise UserError(
            f"You have not passed {exercise or wanted[0]} yet. Try `mlkata hint`, or see it anyway: `{command}`."
        )
    out.print(views.code_view(worked_answer(topic, [name_of(e) for e in wanted if e not in unpassed])), crop=False)
    if unpassed:
        say(console(stderr=True), f"\n{len(unpassed)} more are not passed yet. `{command}` shows them too.", "dim")


def reset(exercise: str, /) -> None:
    """Start an exercise or a whole topic again. Your file is first copied to backups/.

    Parameters
    ----------
    exercise
        A name such as `ridge_svd` or `ridge.ridge`, or a topic such as `ridge`.
    """
    from mlkata.learn.starters import starter

    workspace = Workspace.here()
    chosen = named(workspace.bank, exercise, workspace.topics)
    topic = workspace.bank.topic(topic_of(chosen[0]))
    path, is_whole = workspace.file(topic.name), len(chosen) == len(topic.exercises)
    if is_whole or not path.is_file():
        text = starter(topic, path.suffix)
    else:
        text = files.with_stub(path, name_of(chosen[0]), topic.stub.functions[name_of(chosen[0])])
    copy = files.back_up(workspace, path) if path.is_file() and path.read_bytes() != text.encode() else None
    files.write(path, text)
    what = f"All of {path.name}" if is_whole else f"{name_of(chosen[0])} in {path.name}"
    say(console(), f"{what} is back at the start." + (f" Your code is in `{files.shown(copy)}`." if copy else ""))
    workspace.progress.start_again(chosen)


def _exercise(workspace: Workspace, typed: str | None) -> str:
    """The named exercise, or the one that the learner is on, in a named topic or at all."""
    among = named(workspace.bank, typed, workspace.topics) if typed else None
    if chosen := current_exercise(workspace, among) or (among and among[0]):
        return chosen
    raise UserError(_ALL_PASSED)


def _not_passed_now(workspace: Workspace, exercises: list[str]) -> list[str]:
    """An answer that has been saved but never checked counts too."""
    if not exercises or (topic := topic_of(exercises[0])) not in workspace.topics:
        return exercises
    cases, submission = Cases(workspace.cases_folder), files.read_topics(workspace, [topic])
    with (
        Launcher("if possible") as launcher,
        files.checker_for(workspace, launcher, cases, submission, topic) as checker,
    ):
        workspace.progress.record([checker.confirmed(exercise) for exercise in exercises])
    standings = workspace.progress.standings()
    return [exercise for exercise in exercises if not is_passed(standings, exercise)]
