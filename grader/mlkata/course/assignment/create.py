"""Making an assignment, and bringing it up to date with its bank."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from mlkata.bank import Bank, Topic, builtin_root
from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.change import Changes, change_policy
from mlkata.course.assignment.handouts import write_handouts
from mlkata.course.assignment.plan import Item, Plan, with_points
from mlkata.course.assignment.policy import Policy
from mlkata.course.assignment.snapshot import Snapshot
from mlkata.course.course import Course
from mlkata.course.marks.sync import Settled, refresh, taken_in
from mlkata.course.settings import relative_path
from mlkata.course.stock import require_nbgrader
from mlkata.course.stock.own import refuse_own
from mlkata.errors import UserError
from mlkata.judge import Recording, record
from mlkata.judge.versions import exercise_version
from mlkata.worker.packages import canonical


def assign(
    course: Course,
    name: str,
    choices: Sequence[str],
    *,
    written: bool = False,
    changes: Changes | None = None,
    banks: Sequence[Path] = (),
    packages: Sequence[str] = (),
    seed: int | None = None,
) -> Assignment:
    """`choices` are topics or topic.exercise. The seed is a random secret unless one is given."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", name):
        raise UserError(f"'{name}' cannot name an assignment. Use only letters, digits, _ and -.")
    with course.locked():
        if taken := [other for other in course.assignment_names if other.lower() == name.lower()]:
            raise UserError(f"{taken[0]} is already assigned. Add --update to change it, or choose another name.")
        refuse_own(course, name)
        if not choices:
            raise UserError(f"Say what to assign, as in `mlkata assign {name} ridge`. `mlkata list` shows the topics.")
        changes = changes or Changes()
        policy, due = changes.applied_to(Policy(), None)
        plan = Plan(secrets.randbits(63) if seed is None else seed, secrets.token_hex(), "", [], {}, policy)
        plan = replace(plan, extra_packages=canonical(packages))
        assignment = _drafted(course, name, _with_banks(course, plan, banks), choices, written, changes.points, [])
        write_handouts(assignment)
        with course.database.transaction():
            assignment.save()
            assignment.gradebook.set_due(due)
    return course.assignment(name)


def update(
    course: Course,
    name: str,
    choices: Sequence[str] = (),
    *,
    written: bool | None = None,
    changes: Changes | None = None,
    banks: Sequence[Path] = (),
    packages: Sequence[str] | None = None,
) -> tuple[list[str], list[Settled]]:
    """Take up the bank as it is now. Unchanged checks keep their cases, and items keep their points.

    Returns the exercises whose checks have changed, and each student's mark.
    """
    with course.locked():
        old = taken_in(course, name)
        choices = choices or list(old.versions)
        plan = old.plan if packages is None else replace(old.plan, extra_packages=canonical(packages))
        new = _drafted(course, name, _with_banks(course, plan, banks), choices, written, {}, old.recordings)
        if (differing := old.points.keys() ^ new.points.keys()) and old.gradebook.has_submissions():
            raise UserError(
                f"{name} has been graded, so nbgrader cannot add or remove {', '.join(sorted(differing))}. "
                f"To stop counting an exercise, use `mlkata policy {name} --drop EXERCISE`."
            )
        write_handouts(new)
        with course.database.transaction():
            new.save()
        changed = [id for id, version in new.versions.items() if old.versions.get(id) != version]
        changed = changed if new.plan.packages == old.plan.packages else list(new.versions)
        return changed, change_policy(course, name, changes) if changes else refresh(course, name)


def public_topics(assignment: Assignment) -> list[str]:
    """Those whose solutions come with mlkata."""
    bank = live_bank(assignment.course, assignment.plan)
    return [topic for topic in assignment.titles if topic in bank.names and bank.topic(topic).root == builtin_root()]


def live_bank(course: Course, plan: Plan) -> Bank:
    return Bank.with_builtin(course.root / folder for folder in [*plan.banks, *course.settings.banks])


def _with_banks(course: Course, plan: Plan, banks: Sequence[Path]) -> Plan:
    return replace(plan, banks=[relative_path(bank, course.root) for bank in banks]) if banks else plan


def _drafted(
    course: Course,
    name: str,
    plan: Plan,
    choices: Sequence[str],
    written: bool | None,
    points: Mapping[str, float],
    previous: Sequence[Recording],
) -> Assignment:
    """With `written=None`, the written questions are those that the plan has already."""
    require_nbgrader()
    bank = live_bank(course, plan)
    chosen = {bank.topic(topic): names for topic, names in bank.select(choices).items()}
    supplies = bank.supplies((topic.name for topic in chosen), plan.extra_packages)
    supplies.require()
    plan = replace(plan, packages=supplies.packages)
    kept = {item.id: item for item in plan.items}
    items = [item for topic, names in chosen.items() for item in _items(topic, names)]
    items = [item for item in items if item.kind == "exercise" or (item.id in kept if written is None else written)]
    items = [
        replace(item.worth(kept[item.id].points), dropped=kept[item.id].dropped) if item.id in kept else item
        for item in items
    ]
    items = with_points(items, points)
    earlier = {recording.topic: recording for recording in previous}
    recordings = [record(topic, plan.seed, names, previous=earlier.get(topic.name)) for topic, names in chosen.items()]
    snapshot = Snapshot.take(course.snapshots, bank, recordings)
    titles = {topic.name: topic.manifest.title for topic in chosen}
    return Assignment(course, name, replace(plan, snapshot=snapshot.folder.name, items=items, titles=titles))


def _items(topic: Topic, exercises: list[str]) -> Iterator[Item]:
    for name in exercises:
        yield Item(topic.name, name, "exercise", topic.exercises[name].points, version=exercise_version(topic, name))
    for question in topic.manifest.written:
        yield Item(
            topic.name, question.name, "written", question.points, question=question.question, rubric=question.rubric
        )
