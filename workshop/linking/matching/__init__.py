"""Finding the GND record that a name means.

`read_entry` reads the row, `Search` finds records, `compare` grades each, and `assess` decides.
"""

from workshop.linking.matching.assessment import (
    NAME_ALONE,
    Assessment,
    Status,
    assess,
    date_groups,
    look_up_number,
    sentence,
)
from workshop.linking.matching.candidates import Candidate, compare, heading
from workshop.linking.matching.cells import clean, is_placeholder, names_in, split_values
from workshop.linking.matching.entries import LONGEST_NAME, Entry, read_entry
from workshop.linking.matching.search import Search

__all__ = [
    "LONGEST_NAME",
    "NAME_ALONE",
    "Assessment",
    "Candidate",
    "Entry",
    "Search",
    "Status",
    "assess",
    "clean",
    "compare",
    "date_groups",
    "heading",
    "is_placeholder",
    "look_up_number",
    "names_in",
    "read_entry",
    "sentence",
    "split_values",
]
