"""Moved to `workshop.linking.matching`."""

import re

from workshop.linking.matching import LONGEST_NAME, Entry, read_entry
from workshop.linking.matching.cells import PLACEHOLDERS
from workshop.records.words import fold

__all__ = ["LONGEST_NAME", "PLACEHOLDERS", "Entry", "letters", "read_entry"]


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
