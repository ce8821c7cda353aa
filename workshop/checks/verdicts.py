"""What the check says about one value, and the words for it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from workshop.checks.dates import Date, agrees
from workshop.checks.identifiers import Identifier
from workshop.checks.records import Record
from workshop.records.words import Term, with_broader

Marker = Literal["UNVERIFIED", "MISMATCH", "UNSUPPORTED", ""]
MOST_LISTED = 3


class Verdict(NamedTuple):
    marker: Marker
    """Empty when the records bear the claim out."""
    reason: str = ""
    """The rest of the sentence that begins with the value."""
    record: Record | None = None


def label(record: Record) -> str:
    """The name, with the years that tell it from its namesakes."""
    if not record.names:
        return "a result without a name"
    years = life_span(record, 4)
    return (
        f'"{record.names[0]}" ({years})'
        if years and years[:4] not in record.names[0]
        else f'"{record.names[0]}"'
    )


def life_span(record: Record, length: int = 10) -> str:
    birth, death = (max(record.dates.get(role, [""]), key=len)[:length] for role in ("birth", "death"))
    return f"{birth}–{death}" if birth or death else ""


def listed(words: Iterable[str]) -> str:
    unique = list(dict.fromkeys(words))
    more = f" and {len(unique) - MOST_LISTED} more" if len(unique) > MOST_LISTED + 2 else ""
    return ", ".join(unique[:MOST_LISTED] if more else unique) + more


def holds(record: Record, value: Identifier | Date | Term) -> bool:
    if isinstance(value, Identifier):
        return value.value in record.identifiers
    if isinstance(value, Date):
        return agrees(value.value, record.dates_as(value.role)) and (
            not value.death or agrees(value.death, record.dates_as("death"))
        )
    return bool(
        value.keys
        & (with_broader(record.occupations) if value.table == "occupations" else record.nationalities)
    )


def has(name: str, what: str, values: list[str]) -> str:
    return f"{name} has the {what} {listed(values)}" if values else f"{name} has no {what}"
