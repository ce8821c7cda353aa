"""Linking a table of names to the GND, with a person deciding. Start reading at `link.py`."""

from workshop.linking.link import link_names
from workshop.linking.outcomes import Outcome
from workshop.linking.result import Result

__all__ = ["Outcome", "Result", "link_names"]
