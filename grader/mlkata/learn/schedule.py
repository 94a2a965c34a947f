"""Choosing a round of drills, and when each comes back, by FSRS."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

from fsrs import Card, Rating, Scheduler

from mlkata.drill.items import KINDS, Item, Kind, concept_questions, drill_topics, generators
from mlkata.drill.quiz import in_turn
from mlkata.learn.path import current_exercise, name_of, topic_of
from mlkata.learn.progress import Progress
from mlkata.learn.workspace import Workspace

# With learning steps, a drill would be due again within minutes. A round is daily.
_scheduler = Scheduler(learning_steps=(), relearning_steps=())


def day(moment: datetime) -> date:
    return moment.astimezone().date()


def topics_in_play(workspace: Workspace) -> list[str]:
    """Those begun, and those that have only concept questions. Before any is begun, the first one too."""
    standings = workspace.progress.standings()
    begun = {topic_of(id) for id, standing in standings.items() if standing.status != "not_attempted"}
    begun |= {topic_of(item.partition(":")[2]) for item in workspace.progress.due_dates()}
    if begun.isdisjoint(workspace.bank.names):
        begun.add(topic_of(current_exercise(workspace) or ""))
    return [topic for topic in drill_topics(workspace.bank) if topic in begun or topic not in workspace.bank.names]


def available(workspace: Workspace, topics: Sequence[str], passed_before: date) -> list[Item]:
    """Code comes up only for passed exercises, since it would give their answers away."""
    bank, standings = workspace.bank, workspace.progress.standings()
    passed = {id: day(standing.first_passed) for id, standing in standings.items() if standing.first_passed}
    by_topic = []
    for topic in topics:
        sums = sorted(generators(bank, topic).values(), key=lambda by: f"{topic}.{by.exercise}" not in passed)
        items = [Item("hand", topic, generator.name) for generator in sums]
        items += [Item("concept", topic, name) for name in concept_questions(bank, topic)]
        if topic in bank.names:
            done = [
                name_of(id) for id in passed if topic_of(id) == topic and name_of(id) in bank.topic(topic).exercises
            ]
            has_mistakes = {mistake.exercise for mistake in bank.topic(topic).mistakes} if done else set()
            items += [Item("bug", topic, name) for name in done if name in has_mistakes]
            items += [Item("memory", topic, name) for name in done if passed[f"{topic}.{name}"] < passed_before]
        by_topic.append(items)
    return in_turn([in_turn([[item for item in own if item.kind == kind] for own in by_topic]) for kind in KINDS])


def round_of(
    items: Sequence[Item], due: dict[str, datetime], today: date, length: int, kinds: Collection[Kind], ahead: bool
) -> list[Item]:
    """What is due, longest overdue first, and then new items. With `ahead`, then whatever is due soonest."""
    wanted = [item for item in items if not kinds or item.kind in kinds]
    seen = sorted((item for item in wanted if item.id in due), key=lambda item: due[item.id])
    chosen = [item for item in seen if day(due[item.id]) <= today]
    for item in wanted:
        # Writing code takes longest, so a mixed round brings in one new item of each such kind.
        is_too_long = not kinds and item.kind in ("bug", "memory") and any(item.kind == other.kind for other in chosen)
        if item.id not in due and not is_too_long:
            chosen.append(item)
    return list(dict.fromkeys(chosen + seen * ahead))[:length]


def review(progress: Progress, item: Item, rating: Rating, now: datetime) -> datetime:
    """Record an answer. Returns when the item is next due."""
    stored = progress.cards().get(item.id)
    card, _ = _scheduler.review_card(Card.from_json(stored) if stored else Card(card_id=0), rating, now)
    progress.review(item.id, int(rating), now, card.to_json(), card.due)
    return card.due


def recall(progress: Progress, now: datetime) -> dict[str, float]:
    """The chance of answering each drilled item now. One that was missed last time has yet to be learnt."""
    is_known = {review.item: review.rating != Rating.Again for review in progress.reviews()}
    return {
        item: _scheduler.get_card_retrievability(Card.from_json(stored), now) if is_known[item] else 0
        for item, stored in progress.cards().items()
    }


def streak(progress: Progress, today: date) -> int:
    """Days in a row with a drill, up to today or yesterday."""
    days = {day(review.at) for review in progress.reviews()}
    last = today if today in days else today - timedelta(days=1)
    return next(count for count in range(len(days) + 1) if last - timedelta(days=count) not in days)


def when(due: date, today: date) -> str:
    days = (due - today).days
    return "today" if days <= 0 else "tomorrow" if days == 1 else f"in {days} days"
