"""A student's history in words: how a score has changed, and who decided what."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from mlkata.course.marks.facts import TOTAL, Cleared, Commented, Extended, Marked, Reported
from mlkata.course.marks.history import History
from mlkata.course.marks.mark import Mark
from mlkata.course.times import duration_text, time_text


def report_of(mark: Mark, history: History, reasons: list[str]) -> Reported | None:
    """None if there is nothing new to report."""
    score = mark.so_far if mark.status in ("graded", "unmarked") else None
    items = {id: each.score for id, each in mark.items.items()}
    new = Reported(score, items, mark.late_penalty, mark.so_far if mark.override else None, mark.set_aside)
    reports = history.all(Reported)
    if mark.status == "ungraded" or not reports:
        return None if score is None else new
    old = reports[-1]
    if replace(old, at=new.at, change="") == new:
        return None
    set_aside = [phrase for phrase in new.set_aside if phrase not in old.set_aside]
    if mark.override and old.override == new.override:
        return new
    reasons = [mark.status] if score is None else [*reasons, *_differences(mark, old)]
    if mark.override:
        reasons.append(f"overridden: {mark.override.reason}")
    elif old.override is not None and not set_aside:
        reasons.append("override cleared")
    why = "; ".join(reasons + set_aside) or "graded again"
    return replace(new, change=f"{_shown(old.score)} to {_shown(score)}: {why}")


def _differences(mark: Mark, old: Reported) -> Iterator[str]:
    if not (old.items and mark.items):
        return
    for id, each in mark.items.items():
        if old.items.get(id) != each.score:
            how = " (dropped)" if each.item.dropped else f" (by {each.marker or 'hand'})" if each.is_manual else ""
            yield f"{each.item.name} {_shown(old.items.get(id))} to {_shown(each.score)}{how}"
    if old.late_penalty != mark.late_penalty:
        yield f"late penalty {old.late_penalty:g} to {mark.late_penalty:g}"


def events(history: History, zone: str) -> Iterator[tuple[datetime, str]]:
    """Every decision and change of score, oldest first."""
    for fact in history.facts:
        who = getattr(fact, "marker", "") or "somebody"
        what = "the whole score" if getattr(fact, "item", "") == TOTAL else getattr(fact, "item", "")
        match fact:
            case Marked():
                parts = [f"{name} {points:g}" for name, points in fact.criteria.items()]
                parts += [f"extra credit {fact.extra_credit:g}"] * bool(fact.extra_credit) + [fact.reason] * bool(
                    fact.reason
                )
                details = f": {'; '.join(parts)}" if parts else ""
                yield fact.at, f"{who} set {what} to {_shown(fact.score)} of {fact.out_of:g}{details}"
            case Cleared():
                yield fact.at, f"{who} cleared {what}"
            case Commented():
                yield fact.at, f"{who} commented on {what}: {fact.text}"
            case Extended():
                length = f"until {time_text(fact.until, zone)}" if fact.until else f"of {duration_text(fact.by)}"
                yield fact.at, f"an extension {length} ({fact.source})"
            case Reported() if fact.change:
                yield fact.at, fact.change


def _shown(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"
