"""Checks on what a model writes. No model takes part in them."""

from workshop.checks.markers import Finding, check_answer, mark_answer, without_markers

__all__ = ["Finding", "check_answer", "mark_answer", "without_markers"]
