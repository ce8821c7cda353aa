"""The references of the benchmark, and what counts as a right field."""

import re
from random import Random
from xml.etree import ElementTree

SETS = {"sealed": slice(0, 60), "tuning": slice(60, 120), "rest": slice(120, None)}
SEEN_BEFORE_SEALING = 5


def cases(folder, name):
    """Each reference as a list of (field, text)."""
    sequences = list(ElementTree.parse(folder / "core.xml").getroot())[SEEN_BEFORE_SEALING:]
    Random(7).shuffle(sequences)
    return [[(part.tag, part.text or "") for part in sequence] for sequence in sequences[SETS[name]]]
