"""Measuring instead of trusting: labelled cases, repeated runs, intervals, plots. Read `cases.py` first."""

from workshop.evaluation.cases import Case, bundled_cases, read_cases
from workshop.evaluation.intervals import Rate
from workshop.evaluation.runs import loop_subject, measure, rate, rates_by_tag, read_rows
from workshop.evaluation.showing import plot, show_mistakes, show_plot

__all__ = [
    "Case",
    "Rate",
    "bundled_cases",
    "loop_subject",
    "measure",
    "plot",
    "rate",
    "rates_by_tag",
    "read_cases",
    "read_rows",
    "show_mistakes",
    "show_plot",
]
