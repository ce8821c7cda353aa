"""From rows to a rate, its interval and a plot."""

import base64
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from workshop.display.table import show_table
from workshop.display.text import show
from workshop.evaluation.cases import Case
from workshop.evaluation.intervals import verdict, wilson
from workshop.evaluation.runs import Row

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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


def rate(rows: Sequence[Row]) -> Rate:
    """Repeats of one case are averaged first: asking one question ten times is still one case."""
    runs = defaultdict(list)
    for row in rows:
        runs[row["question"]].append(row["right"])
    return Rate(sum(fmean(results) for results in runs.values()), len(runs))


def show_mistakes(rows: Sequence[Row], cases: Sequence[Case]) -> None:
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


def plot(rates: Mapping[str, Rate], tolerance: float | None = None) -> "Figure":
    """Each rate as a dot, with its 95% interval as a line."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(7, 1.2 + 0.45 * len(rates)), layout="constrained")
    axes = figure.subplots()
    for place, measured in enumerate(rates.values()):
        axes.hlines(place, *wilson(*measured), color="#2166ac", linewidth=2)
        axes.plot(measured.share, place, "o", color="#2166ac", clip_on=False)
    if tolerance is not None:
        axes.axvline(1 - tolerance, color="#b2182b", linestyle="--", label="lower bound needed for act")
        figure.legend(loc="outside upper right", frameon=False)
    labels = [f"{name} (n = {measured.cases})" for name, measured in rates.items()]
    axes.set_yticks(range(len(rates)), labels, parse_math=False)
    axes.set(xlim=(0, 1), ylim=(len(rates) - 0.5, -0.5), xlabel="Right answers, with the 95% interval")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def show_plot(rates: Mapping[str, Rate], tolerance: float | None = None) -> None:
    """The plot, with its figures in words beneath it."""
    words = "; ".join(f"{name}: {measured}" for name, measured in rates.items())
    plot(rates, tolerance).savefig(picture := io.BytesIO(), format="png", dpi=90, metadata={"Software": None})
    source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
    image = f'<img style="max-width:100%" alt="Plot of the rates below" src="{source}">'
    show(f"{image}<p>{escape(words)}</p>", words)
