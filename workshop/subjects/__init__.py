"""Suggesting GND subject headings from the records that a library has indexed. Start reading in job.py."""

from workshop.subjects.job import confirm_subjects, ndcg, show_headings, suggest_subjects

__all__ = ["confirm_subjects", "ndcg", "show_headings", "suggest_subjects"]
