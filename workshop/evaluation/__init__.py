"""Measuring instead of trusting: labelled cases, repeated runs, intervals and plots."""

from workshop.evaluation.cases import Case, bundled_cases, read_cases
from workshop.evaluation.plotting import plot, show_plot
from workshop.evaluation.runs import Attempt, loop_subject, measure, read_rows
from workshop.evaluation.summary import Rate, rate, show_mistakes

__all__ = [
    "Attempt",
    "Case",
    "Rate",
    "bundled_cases",
    "loop_subject",
    "measure",
    "plot",
    "rate",
    "read_cases",
    "read_rows",
    "show_mistakes",
    "show_plot",
]
