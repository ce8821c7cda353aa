"""How sure a measured rate is, and how much autonomy it supports."""

import math
from statistics import NormalDist
from typing import NamedTuple

from workshop.errors import WorkshopError

Z = NormalDist().inv_cdf(0.975)
DRAFT_RATE = 0.5
"""Below this, a person would spend more time refusing drafts than using them."""
MOST_CASES = 100_000


class Rate(NamedTuple):
    """How many of the cases were right."""

    right: float
    """The sum of each case's share of right runs."""
    cases: int

    @property
    def share(self) -> float:
        return self.right / self.cases if self.cases else 0.0

    def verdict(self, tolerance: float) -> str:
        return verdict(self.right, self.cases, tolerance)

    def __str__(self) -> str:
        low, high = wilson(self.right, self.cases)
        return f"{round(self.right, 2):g} of {self.cases}, {self.share:.0%} ({low:.0%} to {high:.0%})"


def wilson(right: float, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of the rate `right / total`: 9 of 10 gives (0.60, 0.98)."""
    if not 0 <= right <= total:
        raise WorkshopError(f"{right} right out of {total} is not a possible count.")
    if total == 0:
        return 0.0, 1.0
    centre = right + Z**2 / 2
    spread = Z * math.sqrt(right * (total - right) / total + Z**2 / 4)
    return max(0.0, (centre - spread) / (total + Z**2)), min(1.0, (centre + spread) / (total + Z**2))


def supported_setting(right: float, total: int, tolerance: float) -> str:
    """`act`, `draft` or `suggest`, judged by the lower bound. `tolerance` is the share that may be wrong."""
    if not 0 < tolerance < 1:
        raise WorkshopError(f"The tolerance is {tolerance}. Give a share between 0 and 1, such as 0.05.")
    low, _ = wilson(right, total)
    if low >= 1 - tolerance:
        return "act"
    return "draft" if low >= DRAFT_RATE else "suggest"


def more_cases_needed(right: float, total: int, tolerance: float) -> int | None:
    """How many further cases at the same rate would support `act`. None when no number would."""
    rate = right / total if total else 1.0
    if rate <= 1 - tolerance:
        return None
    # The lower bound reaches the goal when the rate lies Z standard errors above it.
    needed = math.ceil(Z**2 * tolerance * (1 - tolerance) / (rate - (1 - tolerance)) ** 2)
    return max(0, needed - total) if needed <= MOST_CASES else None


def verdict(right: float, total: int, tolerance: float) -> str:
    """In words: the setting that the measurement supports, and what `act` would take."""
    setting = supported_setting(right, total, tolerance)
    low, _ = wilson(right, total)
    text = f"The lower bound is {low:.1%}. "
    text += f"With at most {tolerance * 100:g}% wrong, that supports `{setting}`."
    if setting == "act":
        return text
    more = more_cases_needed(right, total, tolerance)
    if more is None:
        return f"{text} At this rate, more cases will not reach `act`: the errors have to go first."
    return f"{text} `act` would take {more} more distinct cases at this rate."
