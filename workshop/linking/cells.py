"""Moved to `workshop.linking.matching`."""

from workshop.linking.matching.cells import BETWEEN_NAMES, clean, names_in

__all__ = ["BETWEEN_NAMES", "clean", "names_in"]
