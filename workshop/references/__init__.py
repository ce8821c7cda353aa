"""From free-text references to a table of author, title, year, source, volume and pages. Start in job.py."""

from workshop.references.dividing import cut, left_over
from workshop.references.job import References, confirm_references, divide_references

__all__ = ["References", "confirm_references", "cut", "divide_references", "left_over"]
