"""The cells that are added to a row."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from workshop.linking.assessment import Assessment, Status, sentence
from workshop.linking.ranking import Candidate, heading
from workshop.records.record import GND_URI

RIVALS_LISTED = 10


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
    return replace(
        _describing(before, chosen),
        gnd=chosen.record.gnd,
        rivals=_listed(among.candidates, chosen),
        retrieved=among.retrieved,
        status="linked",
        reason=sentence(chosen.reason) + ("" if among.retrieved else " From the offline data."),
        decided_by=by,
    )


def rejected(before: Outcome, by: str) -> Outcome:
    rivals = " | ".join(
        filter(None, [f"{before.uri.removeprefix(GND_URI)} {before.heading}".strip(), before.rivals])
    )
    return Outcome(
        before.suggested_gnd,
        rivals=rivals,
        retrieved=before.retrieved,
        status="no_match",
        reason="All candidates were rejected.",
        decided_by=by,
    )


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
    detail = "ruled out" if candidate.conflict else ", ".join(record.occupations[:3])
    return f"{record.gnd} {heading(record)}" + (f" [{detail}]" if detail else "")
