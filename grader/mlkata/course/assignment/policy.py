"""What lateness costs, which attempt counts, and when feedback may show hidden inputs."""

import math
from datetime import datetime, timedelta
from typing import Literal

import msgspec

from mlkata.portable.result import Result

Feedback = Literal["after-deadline", "full", "concealed"]
Counting = Literal["latest", "best"]
# What feedback shows of hidden inputs at present. "examples" are those that could not be copied for points.
Disclosure = Literal["all", "examples", "later", "never"]


class Lateness(msgspec.Struct, frozen=True):
    # None if the time is not known.
    by: timedelta | None
    # The share of the earned score that it surely costs, from 0 to 1.
    share: float
    # Whether the true time could cost more.
    is_open: bool = False
    is_past_cutoff: bool = False


class Policy(msgspec.Struct, frozen=True):
    # The percentage of the earned score lost for each day, or part of a day, after the student's deadline.
    late_percent: float = 0
    # Work this late is still on time.
    grace: timedelta = timedelta(0)
    feedback: Feedback = "after-deadline"
    # The most that lateness costs before the cutoff.
    cap_percent: float = 100
    # Work that is later than this after the student's deadline does not count.
    cutoff: timedelta | None = None
    attempt: Counting = "latest"
    # How long after the due date work came whose time is not known. Without this rule, its score stays open.
    undated: timedelta | None = None

    @property
    def needs_earlier_attempts(self) -> bool:
        return self.attempt == "best" or self.cutoff is not None

    @property
    def is_timed(self) -> bool:
        return bool(self.late_percent) or self.cutoff is not None

    def lateness(self, by: timedelta) -> Lateness | None:
        """`by` is the time after the student's own deadline."""
        if by <= self.grace:
            return None
        if self.cutoff is not None and by > self.cutoff:
            return Lateness(by, 1, is_past_cutoff=True)
        return Lateness(by, min(self.cap_percent, math.ceil(by / timedelta(days=1)) * self.late_percent) / 100)

    def lateness_between(self, least: timedelta, most: timedelta) -> Lateness | None:
        """For work whose time is known only within bounds. That is enough where both cost the same."""
        latest = self.lateness(most)
        if latest is None:
            return None
        earliest = self.lateness(least) or Lateness(None, 0)
        is_open = (earliest.share, earliest.is_past_cutoff) != (latest.share, latest.is_past_cutoff)
        if not is_open and least <= timedelta(0):
            return None
        return msgspec.structs.replace(earliest, by=None, is_open=is_open)

    def disclosure(self, last_deadline: datetime | None, now: datetime) -> Disclosure:
        if self.feedback != "after-deadline":
            return "all" if self.feedback == "full" else "never"
        return "later" if last_deadline and now <= last_deadline + self.grace else "examples"


def visible(result: Result, disclosure: Disclosure) -> Result:
    return result if disclosure == "all" else result.guarded() if disclosure == "examples" else result.concealed()
