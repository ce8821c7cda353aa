"""Holding one value against the record that it is about. Each reason stays true if the sentence denies it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from workshop.checks.dates import Date
from workshop.checks.evidence import Evidence, Held
from workshop.records.authorities import has_shape, title_of
from workshop.records.identifiers import Identifier
from workshop.records.words import Term, occupations_in

Marker = Literal["UNVERIFIED", "MISMATCH", "UNSUPPORTED", ""]
MOST_LISTED = 5
EVENTS = {"birth": "date of birth", "death": "date of death", "published": "date of publication"}


class Verdict(NamedTuple):
    marker: Marker
    """Empty when a result has the value."""
    reason: str = ""
    """The rest of the sentence that begins with the value."""
    held: Held | None = None
    confirmed: bool = False
    """The record of the very person spoken of has it, as what the answer says it is."""


def label(held: Held) -> str:
    """The name, with the years that tell it from its namesakes."""
    record = held.record
    if not record.name:
        return "a result without a name"
    return f'"{record.name}" ({record.life})' if record.life else f'"{record.name}"'


def listed(words: Iterable[str], between: str = ", ") -> str:
    unique = list(dict.fromkeys(words))
    more = f" and {len(unique) - MOST_LISTED} more" if len(unique) > MOST_LISTED else ""
    return between.join(unique[:MOST_LISTED]) + more


def holds(held: Held, value: Identifier | Date | Term) -> bool:
    if isinstance(value, Identifier):
        return value.value in held.identifiers
    if isinstance(value, Date):
        return any(value.agrees(date) for _, date in held.dates)
    return not held.terms.isdisjoint(value.keys)


def judge_identifier(
    found: Identifier, called: frozenset[str], owners: Sequence[Held], evidence: Evidence
) -> Verdict:
    holders = evidence.holders.get(found.value, [])
    if not holders:
        return Verdict("UNVERIFIED", "did not come from any tool result")
    own = [held for held in holders if held in owners] or [held for held in holders if not held.record.name]
    holder = (own or holders)[0]
    kind = holder.identifiers[found.value]
    faults = []
    if kind and called and kind not in called:
        faults.append(f"is {title_of(kind)}, not {listed(map(title_of, sorted(called)), ' or ')}")
    if owners and not own:
        faults.append(f"belongs to {label(holder)}")
    if not faults:
        return Verdict("", "", holder, confirmed=holder in owners)
    right = _what_it_has((owners or [holder])[0], sorted(called) or [kind])
    return Verdict("MISMATCH", ", and ".join(faults) + right, holder)


def judge_typed(
    found: Identifier, called: frozenset[str], owners: Sequence[Held], evidence: Evidence
) -> Verdict:
    """An identifier typed beside a name. Even if nobody has it, the record may have another."""
    verdict = judge_identifier(found, frozenset(), owners, evidence)
    kinds = [kind for kind in sorted(called) or [found.kind] if has_shape(kind, found.value)]
    if (
        verdict.marker == "UNVERIFIED"
        and owners
        and all(any(map(one.record.values, kinds)) for one in owners)
    ):
        return Verdict("MISMATCH", f"is not in the record{_what_it_has(owners[0], kinds)}", owners[0])
    return verdict


def _what_it_has(owner: Held, kinds: list[str]) -> str:
    values = owner.record.values(kinds[0]) if kinds[0] else []
    kind = title_of(kinds[0]).partition(" ")[2]
    return f"; {label(owner)} has the {kind} {listed(values)}" if values else ""


def judge_date(date: Date, owners: Sequence[Held], evidence: Evidence) -> Verdict:
    agreeing = [(held, event) for held in owners for event, recorded in held.dates if date.agrees(recorded)]
    for held, event in agreeing:
        if event in date.events or not date.events or not event:
            confirmed = event in date.events or (event == "published" and not date.events)
            return Verdict("", EVENTS.get(event, ""), held, confirmed)
    if agreeing:
        held, event = agreeing[0]
        return Verdict("MISMATCH", f"is the {EVENTS[event]} of {label(held)}", held)
    if holder := next(
        (held for held in (evidence.loose if owners else evidence.held) if holds(held, date)), None
    ):
        return Verdict("", "", holder)
    if not owners:
        return Verdict("UNSUPPORTED", "is in no result")
    if other := next((held for held in evidence.named if holds(held, date)), None):
        return Verdict(
            "MISMATCH", f"is not in the record of {label(owners[0])}, but of {label(other)}", owners[0]
        )
    return Verdict("UNSUPPORTED", f"is not in the record of {label(owners[0])}", owners[0])


def judge_term(term: Term, owners: Sequence[Held], evidence: Evidence) -> Verdict | None:
    """An occupation, a nationality or a country."""
    if holder := next((held for held in owners if holds(held, term)), None):
        return Verdict("", "", holder, confirmed=True)
    if holder := next(
        (held for held in (evidence.loose if owners else evidence.held) if holds(held, term)), None
    ):
        return Verdict("", "", holder)
    unknown = [word for held in owners for word in held.record.occupations if not occupations_in(word)]
    if term.table == "occupations" and (unknown or any(held.record.type == "Work" for held in owners)):
        return None  # it may translate a word that our table lacks, or mean the work's author
    where = f"not in the record of {label(owners[0])}" if owners else "in no result"
    return Verdict("UNSUPPORTED", f"is {where}", owners[0] if owners else None)
