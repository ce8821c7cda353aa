"""The rules: when a candidate is suggested, and when the program may link it by itself."""

from dataclasses import dataclass
from typing import Literal

from workshop.errors import ToolError
from workshop.linking.entries import Entry
from workshop.linking.ranking import Candidate, heading, rank
from workshop.linking.search import Search, online
from workshop.records.names import Fit, personal_name
from workshop.sources.gnd import Candidates

Status = Literal[
    "linked", "suggested", "ambiguous", "no_match", "not_in_offline_data", "lookup_failed", "empty"
]


@dataclass(frozen=True)
class Assessment:
    status: Status
    reason: str
    candidates: tuple[Candidate, ...] = ()
    """Every bearer of the name, the best first."""
    retrieved: str = ""
    held_back: str = ""
    """Why a suggestion needs a person's decision."""

    @property
    def suggestion(self) -> Candidate | None:
        return self.candidates[0] if self.status == "suggested" else None


def assess(entry: Entry, search: Search) -> Assessment:
    if entry.empty:
        return Assessment(
            "no_match" if entry.doubts else "empty", " ".join(entry.doubts) or "There is no name."
        )
    try:
        found = search.candidates(entry)
    except ToolError as failure:
        return Assessment("lookup_failed", f"The look-up failed, so the record may exist: {failure}")
    candidates = tuple(rank(entry, found.records))
    status, reason = _verdict(entry, candidates, found)
    held_back = _held_back(entry, candidates, found) if status == "suggested" else ""
    reason = " ".join(filter(None, [reason, *entry.doubts, _source(found)]))
    return Assessment(status, reason, candidates, found.retrieved, held_back)


def _verdict(entry: Entry, candidates: tuple[Candidate, ...], found: Candidates) -> tuple[Status, str]:
    possible = [candidate for candidate in candidates if candidate.possible]
    if not possible:
        return _nobody(candidates, found)
    if doubt := _doubt(entry, possible, len(candidates), found):
        return "ambiguous", doubt
    return "suggested", sentence(possible[0].reason)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def _nobody(candidates: tuple[Candidate, ...], found: Candidates) -> tuple[Status, str]:
    reason = "No record bears this name."
    if candidates:
        others = " So is every other bearer of the name." if len(candidates) > 1 else ""
        reason = f"{heading(candidates[0].record)} is {candidates[0].conflict}.{others}"
    if not found.retrieved:
        return (
            "lookup_failed" if online() else "not_in_offline_data",
            f"{reason} The GND may have one that fits.",
        )
    if not found.complete:
        return "ambiguous", f"{reason} One of the hits that were not read may fit."
    return "no_match", reason


def _doubt(entry: Entry, possible: list[Candidate], bearers: int, found: Candidates) -> str:
    """Why the best candidate is not suggested, if it is not."""
    best = possible[0]
    one_word = entry.type == "Person" and len(entry.name.words) == 1
    if (best.fit == Fit.SURNAME or one_word) and not (
        best.years and personal_name(best.record.name).words == entry.name.words
    ):
        return "A surname alone does not identify a person."
    if rivals := [other for other in possible[1:] if _rivals(other, best)]:
        return f"{len(rivals) + 1} records fit, and nothing in the row tells them apart."
    if best.years:
        return (
            "The name is only similar, and one year is too little."
            if best.fit == Fit.LOOSE and best.years < 2
            else ""
        )
    if best.fit == Fit.LOOSE:
        return "The name is only similar, and no dates confirm it."
    if entry.doubts:
        return "The name fits, but the row is unclear."
    if best.occupation == "differs":
        return "The name fits, but the occupation differs and no dates confirm it."
    if entry.dates and (bearers > 1 or best.fit < Fit.SAME):
        return "The name fits, but the record has no dates to confirm it."
    if found.retrieved and not found.complete:
        return "The name fits, but it may also fit a hit that was not read."
    return ""


def _rivals(other: Candidate, best: Candidate) -> bool:
    """Whether `other` stays in the running beside the best candidate."""
    best_is_close, other_is_close = best.fit >= Fit.SHORTER, other.fit >= Fit.SHORTER
    if best.years and not other.years:
        return other_is_close and not best_is_close
    if best_is_close and not other_is_close:
        return other.occupation == "agrees" and best.occupation != "agrees"
    return not (best.occupation == "agrees" and other.occupation == "differs")


def _held_back(entry: Entry, candidates: tuple[Candidate, ...], found: Candidates) -> str:
    best = candidates[0]
    obstacles = {
        "the candidates are not live": not found.live,
        "the list of candidates is incomplete": not found.complete,
        "the name does not agree in full": best.fit < Fit.SAME,
        "no dates confirm it": not best.years,
        "the record confirms only some of the dates": len(best.agreeing) < len(entry.dates),
        "the dates are not certain": best.other_day or any(date.rough for date in best.agreeing),
        "a rival's dates agree too": any(other.possible and other.years for other in candidates[1:]),
        "the occupation differs": best.occupation == "differs" and best.years < 2,
        "part of the row was not understood": bool(entry.doubts),
    }
    return next((obstacle for obstacle, present in obstacles.items() if present), "")


def _source(found: Candidates) -> str:
    if found.live:
        return "" if found.complete else f"Only {len(found.records)} of {found.total} hits were read."
    source = (
        f"a reply recorded on {found.retrieved}" if found.retrieved else "the offline data, a small extract"
    )
    return f"lobid did not answer, so this is from {source}." if online() else f"From {source}."
