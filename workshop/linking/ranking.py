"""Moved to `workshop.linking.matching`."""

import re

from workshop.linking.matching import Candidate, compare, heading
from workshop.records.record import Record

__all__ = ["Candidate", "compare", "from_heading", "heading"]


def from_heading(number: str, text: str, type: str) -> Record:
    """As much of a record as `heading` wrote down."""
    dated = re.fullmatch(r"(.*) \((-?[\[\]\dvX/]*)-(-?[\[\]\dvX/]*)\)", text) if type == "Person" else None
    return (
        Record(number, type, dated[1], birth=dated[2], death=dated[3])
        if dated
        else Record(number, type, text)
    )
