"""Measuring instead of trusting: labelled cases, repeated runs, intervals and plots."""

from workshop.evaluation.cases import Case, bundled_cases, read_cases
from workshop.evaluation.runs import Attempt, loop_subject, measure
from workshop.evaluation.summary import Rate, plot, rate, show_mistakes, show_plot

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
    "show_mistakes",
    "show_plot",
]
