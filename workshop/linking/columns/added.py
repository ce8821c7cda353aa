"""The columns that linking adds: filling them, and finding them again in a reviewed sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from workshop.errors import WorkshopError
from workshop.linking.matching import Assessment, Candidate, Status, heading, sentence
from workshop.records.identifiers import check_digit_ok, normalise_gnd
from workshop.records.record import GND_URI
from workshop.tables import Row, Table, plain, stored

RIVALS_LISTED = 10
BETWEEN_RIVALS = " | "
BETWEEN_NAMES = " || "
NOT_LOOKED_UP = ("not_in_offline_data", "lookup_failed")


@dataclass(frozen=True, slots=True)
class Outcome:
    """A field for each added column. `heading` to `hls` describe the linked or else the suggested record."""

    suggested_gnd: str = ""
    gnd: str = ""
    heading: str = ""
    uri: str = ""
    wikidata: str = ""
    hls: str = ""
    rivals: str = ""
    retrieved: str = ""
    status: Status = "empty"
    reason: str = ""
    decided_by: str = ""


COLUMNS = [field.name for field in fields(Outcome)]


@dataclass(frozen=True, slots=True)
class AuditFinding:
    """The columns that an audit adds."""

    status: str
    current_gnd: str = ""
    heading: str = ""
    suggested_gnd: str = ""
    reason: str = ""


Cells = TypeVar("Cells", bound=Outcome | AuditFinding)


def joined(values: Sequence[str]) -> str:
    """One cell for the values of a row's several names."""
    return BETWEEN_NAMES.join(values) if any(values) else ""


def one_for_row(parts: Sequence[Cells]) -> Cells:
    if len(parts) == 1:
        return parts[0]
    names = [field.name for field in fields(parts[0])]
    cells: dict[str, Any] = {name: joined([getattr(one, name) for one in parts]) for name in names}
    return replace(parts[0], **cells)


def undecided(found: Assessment) -> Outcome:
    suggestion = found.suggestion
    outcome = Outcome(
        suggested_gnd=suggestion.record.gnd if suggestion else "",
        rivals=_rivals(found.candidates, suggestion),
        retrieved=found.retrieved,
        status=found.status,
        reason=found.reason,
    )
    return _describing(outcome, suggestion) if suggestion else outcome


def linked(before: Outcome, chosen: Candidate, among: Assessment, by: str) -> Outcome:
    """The decision for one candidate. What was suggested stays on record."""
    warning = "" if chosen.fits else "Check this number: the record does not fit the row."
    return replace(
        _describing(before, chosen),
        gnd=chosen.record.gnd,
        rivals=_rivals(among.candidates, chosen),
        retrieved=among.retrieved,
        status="linked",
        reason=" ".join(filter(None, [sentence(chosen.reason), among.source, warning])),
        decided_by=by,
    )


def rejected(before: Outcome, by: str) -> Outcome:
    """Rejecting what the offline data or a failed search had to offer says nothing about the GND."""
    if before.status in NOT_LOOKED_UP:
        return noted(replace(before, gnd="", decided_by=by), "Rejected until it can be looked up.")
    return Outcome(
        before.suggested_gnd,
        rivals=offered(before),
        retrieved=before.retrieved,
        status="no_match",
        reason="All candidates were rejected.",
        decided_by=by,
    )


def is_provisional(decision: Outcome) -> bool:
    """Whether it is a rejection that holds only until a look-up finds someone."""
    return not decision.gnd and (decision.status in NOT_LOOKED_UP or not decision.rivals)


def offered(outcome: Outcome, but: str = "") -> str:
    """The suggested or linked record and its rivals, without the one that has the number `but`."""
    first = f"{outcome.uri.removeprefix(GND_URI)} {outcome.heading}".strip()
    records = [first, *outcome.rivals.split(BETWEEN_RIVALS)]
    return BETWEEN_RIVALS.join(one for one in records if one and one.partition(" ")[0] != but)


def noted(outcome: Outcome, note: str) -> Outcome:
    return outcome if note in outcome.reason else replace(outcome, reason=f"{outcome.reason} {note}")


def _describing(outcome: Outcome, candidate: Candidate) -> Outcome:
    """Identifiers that Wikidata gave for the same record stay."""
    record, uri = candidate.record, GND_URI + candidate.record.gnd
    wikidata, hls = (ids[0] if len(ids) == 1 else "" for ids in map(record.values, ["wikidata", "hls"]))
    if outcome.uri == uri:
        wikidata, hls = wikidata or outcome.wikidata, hls or outcome.hls
    return replace(outcome, heading=heading(record), uri=uri, wikidata=wikidata, hls=hls)


def _rivals(candidates: Sequence[Candidate], chosen: Candidate | None) -> str:
    rivals = [one for one in candidates if not chosen or one.record.gnd != chosen.record.gnd]
    listed = [_rival(one) for one in rivals[:RIVALS_LISTED]]
    if len(rivals) > RIVALS_LISTED:
        listed.append(f"and {len(rivals) - RIVALS_LISTED} more")
    return BETWEEN_RIVALS.join(listed)


def _rival(candidate: Candidate) -> str:
    record = candidate.record
    detail = "ruled out" if candidate.ruled_out else ", ".join(record.occupations[:3])
    return f"{record.gnd} {heading(record)}" + (f" [{detail}]" if detail else "")


KEY = "row_key"
ADDED = [*COLUMNS, KEY]
YES = {"y", "yes", "ok", "ja", "oui", "sì", "si"}
NO = {"n", "no", "none", "nein", "non", "-"}


def gnd_in(text: str) -> str | None:
    """The bare number, if the text is a GND number with a possible check digit."""
    number = normalise_gnd(text.strip().lstrip("'").removesuffix(".0"))
    return number if number and check_digit_ok("gnd", number) else None


def value_at(row: Row, place: int | None) -> str:
    """A number or a date is taken without its format, which may round it or group its digits."""
    cell = row[place] if place is not None and place < len(row) else ""
    return (stored(cell) or cell).strip()


def one_for_each(cell: str, names: int, between: str = r"\|+|[;,\n]") -> list[str]:
    """The cell's value for each of a row's names. Empty if it has too many values, or too few."""
    if names == 1 or not cell:
        return [cell] * names
    values = [value.strip() for value in re.split(between, cell)]
    return values if len(values) == names else []


def added_places(table: Table) -> dict[str, int]:
    """Where the latest run put its columns. Empty if the table is no earlier output.

    They begin at `suggested_gnd`, and have exactly our spelling: a reviewer's `Status` is not one of them.
    """
    if not (starts := _places_called(table, "suggested_gnd")):
        return {}
    found = {name: [one for one in _places_called(table, name) if one >= starts[-1]] for name in ADDED}
    end = max(found["decided_by"], default=0)
    for name, places in found.items():
        if sum(place <= end for place in places) > 1:
            raise WorkshopError(f"{table.path.name} has several columns called {name}. Rename your own.")
    return {name: places[0] for name, places in found.items() if places}


def _places_called(table: Table, name: str) -> list[int]:
    return [place for place, cell in enumerate(table.header) if re.fullmatch(rf"{name}(_\d+)?", cell.strip())]


def places_to_read(table: Table) -> dict[str, int]:
    """A column that was moved or renamed is read too. It is not written to, as it might be her own."""
    headers = sorted((plain(cell), place) for place, cell in enumerate(table.header))
    anywhere = {re.sub(r"_\d+$", "", header): place for header, place in headers}
    if lacking := [name for name in ("suggested_gnd", "gnd") if name not in anywhere]:
        raise WorkshopError(
            f"{table.path.name} lacks the column {lacking[0]} that linking adds, so it cannot be read back."
        )
    return {name: anywhere[name] for name in ADDED if name in anywhere} | added_places(table)
