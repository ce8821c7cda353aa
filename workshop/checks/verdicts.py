"""Comparing one value with the records that it is about. Each reason stays true if the sentence denies it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from workshop.checks.evidence import Evidence
from workshop.checks.retrieved import Retrieved, Source
from workshop.records.dates import Date
from workshop.records.identifiers import Identifier, title_of
from workshop.records.languages import Term, occupations_in

MOST_LISTED = 5


class Verdict(NamedTuple):
    marker: Literal["UNVERIFIED", "MISMATCH", "UNSUPPORTED", ""] = ""
    reason: str = ""
    """The rest of the sentence that begins with the value."""
    sources: Sequence[Source] = ()


def listed(words: Iterable[str], between: str = ", ") -> str:
    unique = list(dict.fromkeys(words))
    more = f" and {len(unique) - MOST_LISTED} more" if len(unique) > MOST_LISTED else ""
    return between.join(unique[:MOST_LISTED]) + more


def judge_identifier(
    found: Identifier, given_as: frozenset[str], owners: list[Retrieved], evidence: Evidence
) -> Verdict:
    own = _own_sources(found, owners, evidence)
    sources = own or evidence.sources(found)
    if not sources:
        return Verdict("UNVERIFIED", "did not come from any tool result")
    holder = sources[0].retrieved
    kinds = [source.retrieved.identifiers[found.value][1] for source in sources]
    faults = []
    if given_as and all(kinds) and given_as.isdisjoint(kinds):
        faults.append(f"is {title_of(kinds[0])}, not {listed(map(title_of, sorted(given_as)), ' or ')}")
    if not own:
        faults.append(f"belongs to {holder}")
    if not faults:
        return Verdict(sources=sources)
    right = right_value(owners[0] if owners else holder, min(given_as or kinds))
    return Verdict("MISMATCH", ", and ".join(faults) + right, sources)


def right_value(owner: Retrieved, kind: str) -> str:
    values = owner.identifiers_of(kind)
    return f"; {owner} has the {title_of(kind).partition(' ')[2]} {listed(values)}" if values else ""


def judge_date(date: Date, given_as: frozenset[str], owners: list[Retrieved], evidence: Evidence) -> Verdict:
    own = evidence.sources(date, owners)
    fields = {source.field for source in own}
    if own and given_as and fields <= {"birth", "death"} - given_as:
        return Verdict("MISMATCH", f"is the date of {own[0].field} of {own[0].retrieved}", own)
    if sources := _own_sources(date, owners, evidence):
        return Verdict(sources=sources)
    if others := evidence.sources(date):
        return Verdict(
            "MISMATCH", f"is not in the record of {owners[0]}, but of {others[0].retrieved}", others
        )
    return _unsupported(owners)


def judge_term(term: Term, owners: list[Retrieved], evidence: Evidence) -> Verdict | None:
    """An occupation, a nationality or a country."""
    if sources := _own_sources(term, owners, evidence):
        return Verdict(sources=sources)
    is_work = any(one.record.type == "Work" for one in owners)
    unknown = [word for one in owners for word in one.record.occupations if not occupations_in(word)]
    if term.table == "occupations" and (unknown or is_work):
        return None  # it may translate a word that our table lacks, or mean the work's author
    return _unsupported(owners)


def _own_sources(
    value: Identifier | Date | Term, owners: list[Retrieved], evidence: Evidence
) -> list[Source]:
    """A passage or a row without a name may be about anyone, and so may a text that names nobody."""
    if not owners:
        return evidence.sources(value)
    nameless = [one for one in evidence.records if not one.record.name]
    return evidence.sources(value, owners) or evidence.sources(value, nameless)


def _unsupported(owners: list[Retrieved]) -> Verdict:
    return Verdict("UNSUPPORTED", f"is not in the record of {owners[0]}" if owners else "is in no result")
