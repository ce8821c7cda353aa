"""The cells that are added to a row."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from workshop.linking.assessment import Assessment, Status, sentence
from workshop.linking.ranking import Candidate, heading
from workshop.records.record import GND_URI

RIVALS_LISTED = 10
BETWEEN = " || "
"""Between the values for the several names of one cell."""
MISFIT = "Check this number: the record does not fit"


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Finding:
    """The columns that an audit adds."""

    status: str
    current_gnd: str = ""
    heading: str = ""
    suggested_gnd: str = ""
    reason: str = ""


Cells = TypeVar("Cells", bound=Outcome | Finding)


def joined(values: Sequence[str]) -> str:
    return BETWEEN.join(values) if any(values) else ""


def one_for_row(parts: Sequence[Cells]) -> Cells:
    """The cells of a row that holds these names, each with the names' values in their order."""
    if len(parts) == 1:
        return parts[0]
    cells: dict[str, Any] = {name: joined([getattr(one, name) for one in parts]) for name in vars(parts[0])}
    return replace(parts[0], **cells)


def undecided(assessment: Assessment) -> Outcome:
    suggestion = assessment.suggestion
    outcome = Outcome(
        suggested_gnd=suggestion.record.gnd if suggestion else "",
        rivals=_listed(assessment.candidates, suggestion),
        retrieved=assessment.retrieved,
        status=assessment.status,
        reason=assessment.reason,
    )
    return _describing(outcome, suggestion) if suggestion else outcome


def linked(before: Outcome, chosen: Candidate, among: Assessment, by: str) -> Outcome:
    """The decision for one candidate. What was suggested stays on record."""
    misfit = "" if chosen.fits else f"{MISFIT} {chosen.entry.text[:80]!r}."
    return replace(
        _describing(before, chosen),
        gnd=chosen.record.gnd,
        rivals=_listed(among.candidates, chosen),
        retrieved=among.retrieved,
        status="linked",
        reason=" ".join(filter(None, [sentence(chosen.reason), among.source, misfit])),
        decided_by=by,
    )


def rejected(before: Outcome, by: str) -> Outcome:
    """Rejecting what the offline data or a failed search had to offer says nothing about the GND."""
    offered = all_offered(before)
    if before.status in ("not_in_offline_data", "lookup_failed") and not offered:
        return noted(replace(before, gnd="", decided_by=by), "There was no candidate to reject.")
    status: Status = "no_match" if offered or before.retrieved else "not_in_offline_data"
    return Outcome(
        before.suggested_gnd,
        rivals=offered,
        retrieved=before.retrieved,
        status=status,
        reason="All candidates were rejected.",
        decided_by=by,
    )


def all_offered(outcome: Outcome) -> str:
    """The rivals, after the suggested or linked record."""
    own = f"{outcome.uri.removeprefix(GND_URI)} {outcome.heading}".strip()
    return " | ".join(filter(None, [own, outcome.rivals]))


def noted(outcome: Outcome, note: str) -> Outcome:
    return outcome if note in outcome.reason else replace(outcome, reason=f"{outcome.reason} {note}")


def _describing(outcome: Outcome, candidate: Candidate) -> Outcome:
    record = candidate.record
    return replace(
        outcome, heading=heading(record), uri=GND_URI + record.gnd, wikidata=record.wikidata, hls=record.hls
    )


def _listed(candidates: Sequence[Candidate], but: Candidate | None) -> str:
    rivals = [one for one in candidates if not but or one.record.gnd != but.record.gnd]
    listed = [_rival(one) for one in rivals[:RIVALS_LISTED]]
    more = [f"and {len(rivals) - RIVALS_LISTED} more"] if len(rivals) > RIVALS_LISTED else []
    return " | ".join(listed + more)


def _rival(candidate: Candidate) -> str:
    record = candidate.record
    detail = "ruled out" if candidate.dates.rules_out else ", ".join(record.occupations[:3])
    return f"{record.gnd} {heading(record)}" + (f" [{detail}]" if detail else "")
