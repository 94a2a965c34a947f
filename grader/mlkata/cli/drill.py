"""mlkata drill and progress"""

import statistics
import sys
from collections import Counter
from datetime import UTC, date, datetime
from typing import Annotated

import numpy as np
from cyclopts import Parameter, validators
from fsrs import Rating
from rich.console import Console
from rich.text import Text

from mlkata.cli.check import Seed
from mlkata.cli.options import Flag
from mlkata.drill.items import Item, Kind, drill_topics, require_drill_topic
from mlkata.judge.launcher import Launcher
from mlkata.learn import schedule, views
from mlkata.learn.asking import TITLES, Asker, Stopped
from mlkata.learn.path import current_exercise, topic_of
from mlkata.learn.workspace import Workspace
from mlkata.render.terminal import Hanging, bar, console, prose, say

Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]
_SHOWN_MISTAKES = 5


def drill(
    *topics: str,
    count: Count = 6,
    kind: Annotated[list[Kind] | None, Parameter(negative="")] = None,
    ahead: Flag = False,
    seed: Seed = None,
) -> None:
    """Do today's round: first what is due, then something new.

    Parameters
    ----------
    topics
        By default, those that you have begun, and the ones with concept questions only.
    count
        The most items to ask.
    kind
        Only these kinds: a sum by hand, a concept question, a bug to fix, a function from memory.
    ahead
        Also ask what is not due yet.
    seed
        Draw the same numbers as another round with this seed.
    """
    workspace, out, today = Workspace.here(), console(), date.today()
    for topic in topics:
        require_drill_topic(workspace.bank, topic)
    # A function passed today is too fresh to write from memory, unless that is what was asked for.
    passed_before = date.max if ahead or "memory" in (kind or []) else today
    items = schedule.available(workspace, topics or schedule.topics_in_play(workspace), passed_before)
    chosen = schedule.round_of(items, workspace.progress.due_dates(), today, count, kind or [], ahead)
    if chosen:
        ratings = _ask_all(out, workspace, chosen, np.random.default_rng(seed))
        right = ratings[Rating.Good] + ratings[Rating.Hard]
        out.print(f"\n{right} of {ratings.total()} right." if ratings else "\nNothing answered.", style="bold")
    elif any(item.kind in (kind or TITLES) for item in items):
        say(out, "Nothing is due, and nothing is new. `mlkata drill --ahead` practises anyway.")
    else:
        say(out, "There is nothing of that kind yet. Bugs and rewrites come from exercises that you have passed.")
    _print_what_is_due(out, workspace, today)


def _ask_all(out: Console, workspace: Workspace, items: list[Item], rng: np.random.Generator) -> Counter[Rating]:
    ratings: Counter[Rating] = Counter()
    if sys.stdin.isatty() and sys.platform != "win32":
        import readline  # noqa: F401  (gives input() its arrow keys)
    say(out, f"{views.counted(len(items), 'item')}. Type ? to see the answer, s to skip, q to stop.", "dim")
    with Launcher("if possible") as launcher:
        asker = Asker(out, workspace, launcher, rng)
        for number, item in enumerate(items, 1):
            out.print(
                Text.assemble((f"\n{number}/{len(items)}  {TITLES[item.kind]}", "bold"), (f"  {item.topic}", "dim"))
            )
            try:
                rating = asker.ask(item)
            except Stopped:
                break
            if rating:
                due = schedule.review(workspace.progress, item, rating, datetime.now(UTC))
                say(out, f"Again {schedule.when(schedule.day(due), date.today())}.", "dim", 2)
                ratings[rating] += 1
    return ratings


def _due_days(workspace: Workspace) -> dict[str, date]:
    """Items that the bank no longer has are left out, since no round could clear them."""
    due = workspace.progress.due_dates()
    seen = {topic_of(item.partition(":")[2]) for item in due}
    items = schedule.available(workspace, [topic for topic in drill_topics(workspace.bank) if topic in seen], date.max)
    return {item.id: schedule.day(due[item.id]) for item in items if item.id in due}


def _print_what_is_due(out: Console, workspace: Workspace, today: date) -> None:
    days = [max(day, today) for day in _due_days(workspace).values()]
    if days:
        run = schedule.streak(workspace.progress, today)
        due = f"{views.counted(days.count(min(days)), 'drill')} due {schedule.when(min(days), today)}."
        say(out, due + f" You have drilled {run} days in a row." * (run > 1))


def progress() -> None:
    """Show mastery of each topic, what is due, and your recurring mistakes."""
    workspace, out, now = Workspace.here(), console(), datetime.now(UTC)
    bank, standings, recall = workspace.bank, workspace.progress.standings(), schedule.recall(workspace.progress, now)
    due, own = _due_days(workspace), workspace.topics
    drilled = {
        topic: [item for item in due if topic_of(item.partition(":")[2]) == topic] for topic in drill_topics(bank)
    }
    topics = [topic for topic, items in drilled.items() if items or topic in own]
    width = max(map(len, topics), default=0)
    out.print(f"{'':{width}}  exercises passed", style="dim")
    for topic in topics:
        label, details = Text(f"{topic.ljust(width)}  "), Text()
        if topic in bank.names:
            done, total = views.passed_in(bank.topic(topic), standings), len(bank.topic(topic).exercises)
            label.append(bar(done, total, 10)).append(f" {done:2}/{total:<2}")
        label.pad_right(width + 20 - label.cell_len)
        if items := drilled[topic]:
            details.append(f"{len(items):2} drilled, {statistics.fmean(recall[item] for item in items):.0%} remembered")
            if waiting := sum(due[item] <= date.today() for item in items):
                details.append(f", {waiting} due", "yellow")
        out.print(Hanging(label, details, 4), crop=False)
    out.print()
    if current := current_exercise(workspace):
        say(out, f"Next exercise: {current}")
    _print_what_is_due(out, workspace, date.today())
    if not due:
        say(out, "No drills yet. `mlkata drill` starts a round.")
    if mistakes := workspace.progress.mistakes()[:_SHOWN_MISTAKES]:
        out.print("\nYour commonest mistakes", style="bold")
        for exercise, explanation, times in mistakes:
            text = Text.assemble((f"{exercise}: ", "bold"), prose(explanation))
            out.print(Hanging(Text(f"{times:3}×  ", "yellow"), text), crop=False)
