"""What an import has to tell the instructor."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from mlkata.course.lms.downloads import Lms

Change = Literal["new", "replaced", "unchanged", "outdated"]

UNMATCHED = "Unmatched, so not imported"
STRAYS = "Files that name no student, so not imported"


@dataclass
class Outcome:
    # For each roster: its name, and how many students it added and how many were known.
    rosters: list[tuple[str, int, int]] = field(default_factory=list)
    # For each download: its name, its layout, and student ids by what happened to them.
    downloads: list[tuple[str, Lms, dict[Change, list[str]]]] = field(default_factory=list)
    # Lists by their titles. Problems leave something for the instructor to do.
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    problems: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
