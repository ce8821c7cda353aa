"""From the results of a measurement to its rate and its mistakes."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from workshop.display.table import show_table
from workshop.evaluation.cases import Case
from workshop.evaluation.intervals import verdict, wilson
from workshop.evaluation.runs import RunResult


class Rate(NamedTuple):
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


def rate(rows: Sequence[RunResult]) -> Rate:
    """Repeats of one case are averaged first: asking one question ten times is still one case."""
    runs = defaultdict(list)
    for row in rows:
        runs[row["question"]].append(row["right"])
    return Rate(sum(fmean(results) for results in runs.values()), len(runs))


def show_mistakes(rows: Sequence[RunResult], cases: Sequence[Case]) -> None:
    """The cases with a wrong run: what was answered, and what would have been right."""
    table = []
    for case in cases:
        runs = [row for row in rows if row["question"] == case.question]
        if wrong := [row["answer"] for row in runs if not row["right"]]:
            expected = case.reference or ", ".join([*case.expect, *case.words])
            said = " / ".join(dict.fromkeys(wrong))
            table.append([case.question, said, expected, f"{len(wrong)} of {len(runs)}"])
    title = f"Wrong: {len(table)} of {len(cases)} cases."
    show_table([title], ["Case", "Answered", "Expected", "Wrong runs"], table)
