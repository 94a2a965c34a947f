"""How late an attempt was, from all that is known of its time. Nothing here guesses."""

from datetime import datetime, timedelta

from mlkata.course.assignment.policy import Lateness, Policy
from mlkata.course.marks.answers import same_files
from mlkata.course.marks.facts import Attempt, Dated
from mlkata.course.marks.history import History

_EVER = timedelta(days=36500)


def arrival(history: History, attempt: Attempt) -> tuple[datetime | None, timedelta | None]:
    """When it came, or else how long after the due date somebody has said that it did."""
    time = attempt.receipt.time
    for dated in history.all(Dated)[::-1]:
        if dated.instead_of == time and same_files(history, dated.files, attempt.files):
            return dated.time, dated.after_due
    # Sending the same files through the exchange again does not make them late.
    copies = [each.receipt for each in history.all(Attempt) if each.files == attempt.files]
    earlier = [each.time for each in copies if each.time and each.secret not in ("", attempt.receipt.secret)]
    return time and min([time, *earlier]), None


def lateness_of(policy: Policy, due: datetime | None, history: History, attempt: Attempt) -> Lateness | None:
    time, after_due = arrival(history, attempt)
    extension, is_flagged = history.extension(due), attempt.receipt.flag == "late"
    if attempt.receipt.flag == "on time" and not attempt.receipt.time:
        return None  # the LMS knows its own extensions, which a list of times does not
    if time and due:
        return policy.lateness(time - due - extension)
    if after_due is not None:
        return policy.lateness(after_due - extension)
    if not due and not is_flagged:
        return None
    # It came no later than we first saw it.
    most = history.first_seen(attempt.files) - due if due else _EVER
    found = policy.lateness_between((timedelta.resolution if is_flagged else -_EVER) - extension, most - extension)
    if found and found.is_open and policy.undated is not None:
        return policy.lateness(min(policy.undated, most) - extension)
    return found
