"""Moved to `workshop.linking.matching`."""

from workshop.linking.matching import Search

__all__ = ["Search"]
