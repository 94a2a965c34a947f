"""What lateness costs, and when feedback may show hidden inputs."""

import math
from datetime import datetime, timedelta
from typing import Literal

import msgspec

Disclosure = Literal["after-deadline", "full", "concealed"]


class Lateness(msgspec.Struct, frozen=True):
    # None when the LMS said that the work was late, but not when it came.
    by: timedelta | None
    # The share of the earned score that it costs, from 0 to 1.
    share: float


class Policy(msgspec.Struct, frozen=True):
    # The percentage of the earned score lost for each day, or part of a day, after the student's deadline.
    late_percent: float = 0
    # Work this late is still on time.
    grace: timedelta = timedelta(0)
    feedback: Disclosure = "after-deadline"

    def lateness(
        self, due: datetime | None, extension: timedelta, time: datetime | None, is_flagged_late: bool
    ) -> Lateness | None:
        if time and due:
            by = time - due - extension
            return Lateness(by, self._share(math.ceil(by / timedelta(days=1)))) if by > self.grace else None
        if is_flagged_late:
            # Only what is certain is charged: one day, unless an extension or the grace period might cover it.
            return Lateness(None, self._share(0 if extension or self.grace else 1))
        return None

    def conceals(self, last_deadline: datetime | None, now: datetime) -> bool:
        if self.feedback == "after-deadline":
            return last_deadline is not None and now <= last_deadline + self.grace
        return self.feedback == "concealed"

    def _share(self, days: int) -> float:
        return min(1, days * self.late_percent / 100)
