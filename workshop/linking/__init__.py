"""Linking names to the GND, with a person deciding. Read `link.py` first.

A job finds the `columns/`, looks each name up (`matching/`), and goes on to `deciding/` and `saving/`.
"""

from workshop.linking.audit import audit_links
from workshop.linking.columns.added import Outcome
from workshop.linking.link import link_names
from workshop.linking.result import AuditFinding, LinkResult

__all__ = ["AuditFinding", "LinkResult", "Outcome", "audit_links", "link_names"]
