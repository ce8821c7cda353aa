"""Moved to `workshop.linking.matching`."""

from workshop.linking.matching import Numbered, by_number

__all__ = ["Numbered", "by_number"]
