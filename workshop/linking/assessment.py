"""Moved to `workshop.linking.matching`."""

from workshop.linking.matching import NAME_ALONE, Assessment, Status, assess, sentence

__all__ = ["NAME_ALONE", "Assessment", "Status", "assess", "sentence"]
