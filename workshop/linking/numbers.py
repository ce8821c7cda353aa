"""Looking up a GND number that someone has typed."""

from typing import Literal, NamedTuple

from workshop.errors import LookupFailed
from workshop.records.record import Record
from workshop.sources import gnd


class Numbered(NamedTuple):
    record: Record | None
    retrieved: str = ""
    status: Literal["no_match", "not_in_offline_data", "lookup_failed"] = "no_match"
    """Why there is no record, if there is none."""
    note: str = ""
    """The same in words. Or where the record is from, unless that is lobid."""


def source_of(retrieved: str, copy: str) -> str:
    return f"From {copy}." if copy else "" if retrieved else "From the offline data."


def by_number(number: str) -> Numbered:
    """A merged number gives its successor."""
    try:
        reply = gnd.read(number)
    except LookupFailed as failure:
        return Numbered(None, status="lookup_failed", note=str(failure))
    if reply.rows:
        return Numbered(
            Record.from_row(reply.rows[0]), reply.retrieved, note=source_of(reply.retrieved, reply.copy)
        )
    lacking = f"No record with the number {number} is in"
    if reply.found is not None:
        return Numbered(None, reply.retrieved, note=f"{lacking} {reply.copy or 'the GND'}.")
    if reply.failure and not reply.copy:
        return Numbered(None, status="lookup_failed", note=reply.failure)
    return Numbered(None, "", "not_in_offline_data", f"{lacking} {reply.copy or 'the offline data'}.")
