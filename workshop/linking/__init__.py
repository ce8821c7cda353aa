"""Linking names to the GND, with a person deciding. Start reading at `link.py`."""

from workshop.linking.audit import audit_links
from workshop.linking.columns.added import Outcome
from workshop.linking.link import link_names
from workshop.linking.result import AuditFinding, LinkResult

__all__ = ["AuditFinding", "LinkResult", "Outcome", "audit_links", "link_names"]
