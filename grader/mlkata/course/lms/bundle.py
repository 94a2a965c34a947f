"""The names under which an LMS takes feedback files back: those that it gave the student's own."""

from collections import defaultdict
from collections.abc import Mapping

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.lms.ledger import CURRENT, Ledger


def feedback_prefixes(assignment: Assignment, scores: Mapping[str, float]) -> dict[str, str]:
    """By student. Pages that the LMS must not deliver go in a folder named by the id, which it ignores."""
    attempts = Ledger.read(assignment.course).book(assignment.name).attempts
    sharing = defaultdict(list)
    for student, records in sorted(attempts.items()):
        if (current := records.get(CURRENT)) and current.prefix and student not in assignment.course.removed:
            sharing[current.prefix].append(student)
    prefixes = {student: f"{student}/" for student in scores}
    # The LMS shows a group's file to all its members, so one page goes, and only if it has everybody's score.
    for prefix, members in sharing.items():
        if members[0] in scores and len({scores.get(member) for member in members}) == 1:
            prefixes[members[0]] = prefix
    return prefixes
