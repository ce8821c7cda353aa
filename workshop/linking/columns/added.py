"""The columns that linking adds: filling them, and finding them again in a reviewed sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

from workshop.errors import WorkshopError
from workshop.linking.matching.assessment import Assessment, Status, join_sentences, sentence
from workshop.linking.matching.candidates import Candidate, heading
from workshop.records.identifiers import check_digit_ok, normalise_gnd
from workshop.records.record import GND_URI
from workshop.tables import Row, Table, plain, stored

RIVALS_LISTED = 10
BETWEEN_RIVALS, BETWEEN_NAMES = " | ", " || "
NOT_LOOKED_UP = ("not_in_offline_data", "lookup_failed")
YES = {"y", "yes", "ok", "j", "ja", "oui", "si", "sì", "sí"}
NO = {"n", "no", "none", "nein", "non", "-"}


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

    @classmethod
    def undecided(cls, found: Assessment) -> Self:
        """The outcome of a look-up, before anyone has decided."""
        outcome = cls(retrieved=found.retrieved, status=found.status, reason=found.reason)
        if best := found.suggestion:
            return replace(outcome._with_record(best, found), suggested_gnd=best.record.gnd)
        return replace(outcome, rivals=_listed(found.candidates))

    def linked(self, chosen: Candidate, found: Assessment, by: str) -> Self:
        """This outcome after the decision for one candidate. It still says what was suggested."""
        warning = "" if chosen.fits else "Check this number: the record does not fit the row."
        reason = join_sentences(sentence(chosen.reason), found.source, warning)
        outcome = self._with_record(chosen, found)
        return replace(outcome, gnd=chosen.record.gnd, status="linked", reason=reason, decided_by=by)

    def rejected(self, by: str) -> "Outcome":
        """This outcome after all candidates were rejected. Only a real look-up gives `no_match`."""
        if self.status in NOT_LOOKED_UP:
            return replace(self, gnd="", decided_by=by).with_note("Rejected until it can be looked up.")
        outcome = Outcome(self.suggested_gnd, rivals=self.offered(), retrieved=self.retrieved, decided_by=by)
        return replace(outcome, status="no_match", reason="All candidates were rejected.")

    @property
    def is_final(self) -> bool:
        """Whether the decision holds for good. A rejection without any candidates does not."""
        return bool(self.gnd or (self.rivals and self.status not in NOT_LOOKED_UP))

    def offered(self, but: str = "") -> str:
        """The suggested or linked record and its rivals, without the one that has the number `but`."""
        first = f"{self.uri.removeprefix(GND_URI)} {self.heading}".strip()
        records = [first, *self.rivals.split(BETWEEN_RIVALS)]
        return BETWEEN_RIVALS.join(record for record in records if record and record.partition(" ")[0] != but)

    def with_note(self, note: str) -> Self:
        return self if note in self.reason else replace(self, reason=f"{self.reason} {note}")

    def _with_record(self, chosen: Candidate, found: Assessment) -> Self:
        record, uri = chosen.record, GND_URI + chosen.record.gnd
        wikidata, hls = (ids[0] if len(ids) == 1 else "" for ids in map(record.values, ["wikidata", "hls"]))
        if self.uri == uri:  # what Wikidata gave for the same record stays
            wikidata, hls = wikidata or self.wikidata, hls or self.hls
        rivals = _listed([other for other in found.candidates if other.record.gnd != record.gnd])
        outcome = replace(self, heading=heading(record), uri=uri, wikidata=wikidata, hls=hls)
        return replace(outcome, rivals=rivals, retrieved=found.retrieved)


COLUMNS = [field.name for field in fields(Outcome)]
ADDED = [*COLUMNS, "row_key"]


def _listed(rivals: Sequence[Candidate]) -> str:
    """The cell for the rivals."""
    texts = []
    for rival in rivals[:RIVALS_LISTED]:
        detail = "ruled out" if rival.ruled_out else ", ".join(rival.record.occupations[:3])
        texts.append(f"{rival.record.gnd} {heading(rival.record)}" + (f" [{detail}]" if detail else ""))
    if len(rivals) > RIVALS_LISTED:
        texts.append(f"and {len(rivals) - RIVALS_LISTED} more")
    return BETWEEN_RIVALS.join(texts)


def joined(values: Sequence[str]) -> str:
    """One cell for the values of a row's several names."""
    return BETWEEN_NAMES.join(values) if any(values) else ""


def value_per_name(cell: str, names: int, between: str = r"\|+|[;,\n]") -> list[str]:
    """The cell's value for each of a row's names. Empty if it has too many values, or too few."""
    if names == 1 or not cell:
        return [cell] * names
    values = [value.strip() for value in re.split(between, cell)]
    return values if len(values) == names else []


def gnd_in(text: str) -> str | None:
    """The bare number, if the text is a GND number with a possible check digit."""
    number = normalise_gnd(text.strip().lstrip("'").removesuffix(".0"))
    return number if number and check_digit_ok("gnd", number) else None


def value_at(row: Row, place: int | None) -> str:
    """The cell's text. A number or date comes without its format, which may round it or group its digits."""
    cell = row[place] if place is not None and place < len(row) else ""
    return (stored(cell) or cell).strip()


def added_places(table: Table) -> dict[str, int]:
    """Where the latest run put its columns. Empty if the table is no earlier output.

    They begin at `suggested_gnd`, and have exactly our spelling: a reviewer's `Status` is not one of them.
    """
    headers = [re.sub(r"_\d+$", "", cell.strip()) for cell in table.header]
    places: dict[str, int] = {}
    for place, name in enumerate(headers):
        if name == "suggested_gnd":
            places = {name: place}
        elif name in ADDED and places:
            places.setdefault(name, place)
    last = max((place for place, name in enumerate(headers) if name == "decided_by"), default=0)
    for name, place in places.items():
        if name in headers[place + 1 : last + 1]:
            raise WorkshopError(f"{table.path.name} has several columns called {name}. Rename your own.")
    return places


def places_to_read(table: Table) -> dict[str, int]:
    """Like `added_places`, with any column that was moved or respelt. Such a one is never written to."""
    headers = sorted((plain(cell), place) for place, cell in enumerate(table.header))
    anywhere = {re.sub(r"_\d+$", "", header): place for header, place in headers}
    if lacking := [name for name in ("suggested_gnd", "gnd") if name not in anywhere]:
        raise WorkshopError(
            f"{table.path.name} lacks the column {lacking[0]} that linking adds, so it cannot be read back."
        )
    return anywhere | added_places(table)
