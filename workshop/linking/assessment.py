"""The rules: when a candidate is suggested, and when the program may link it by itself."""

from dataclasses import dataclass
from typing import Literal

from workshop.errors import ToolError
from workshop.linking.entries import Entry
from workshop.linking.numbers import source_of
from workshop.linking.ranking import Candidate, heading, quoted, ranked
from workshop.linking.search import Hits, Search, online
from workshop.records.matching import before_surnames
from workshop.records.names import Fit, personal_name
from workshop.records.titles import RANKS
from workshop.sources import gnd_copy

Status = Literal[
    "linked", "suggested", "ambiguous", "no_match", "not_in_offline_data", "lookup_failed", "empty"
]
NAME_ALONE = "This rests on the name alone: a namesake would look the same."
FEW_BEARERS = 3


@dataclass(frozen=True)
class Assessment:
    status: Status
    reason: str
    candidates: tuple[Candidate, ...] = ()
    """Every bearer of the name, the best first."""
    retrieved: str = ""
    held_back: str = ""
    """Why a suggestion needs a person's decision."""
    source: str = ""
    """Where the candidates are from, unless that is lobid."""

    @property
    def suggestion(self) -> Candidate | None:
        return self.candidates[0] if self.status == "suggested" else None

    @property
    def may_link(self) -> bool:
        return bool(self.suggestion) and not self.held_back


def assess(entry: Entry, search: Search) -> Assessment:
    if entry.empty:
        return Assessment(
            "ambiguous" if entry.doubts else "empty", " ".join(entry.doubts) or "There is no name."
        )
    try:
        found = search.hits(entry)
    except ToolError as failure:
        return Assessment("lookup_failed", f"The look-up failed, so the record may exist: {failure}")
    candidates = ranked(found.candidates)
    status, reason = _verdict(entry, candidates, found)
    held_back = _held_back(entry, candidates, found) if status == "suggested" else ""
    reason = " ".join(filter(None, [reason, *entry.doubts, *entry.remarks, _source(found)]))
    return Assessment(
        status, reason, candidates, found.retrieved, held_back, source_of(found.retrieved, found.copy)
    )


def _verdict(entry: Entry, candidates: tuple[Candidate, ...], found: Hits) -> tuple[Status, str]:
    if not (candidates and candidates[0].plausible):
        return _nobody(entry, candidates, found)
    best = candidates[0]
    if not best.possible:
        return "ambiguous", f"{heading(best.record)} comes near: {best.reason}."
    if doubt := _doubt(entry, candidates, found):
        over = best.unaccounted and not best.elsewhere
        return "ambiguous", doubt + (f" No record accounts for {quoted(best.unaccounted)}." if over else "")
    return "suggested", sentence(best.reason) + ("" if best.facts else f" {NAME_ALONE}")


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def _nobody(entry: Entry, candidates: tuple[Candidate, ...], found: Hits) -> tuple[Status, str]:
    reason = "No record bears this name."
    if candidates:
        others = " No other bearer of the name fits either." if len(candidates) > 1 else ""
        reason = f"{heading(candidates[0].record)} does not fit: {candidates[0].dates.difference}.{others}"
    if found.partial:
        status: Status = "lookup_failed" if online() and not gnd_copy.current() else "not_in_offline_data"
        return status, f"{reason} The GND may have one that fits."
    if found.cut_short:
        return "ambiguous", f"{reason} One of the hits that were not read may fit."
    return "ambiguous" if entry.doubts else "no_match", reason


def _doubt(entry: Entry, candidates: tuple[Candidate, ...], found: Hits) -> str:
    """Why the best candidate is not suggested, if it is not."""
    best, *others = candidates
    if best.elsewhere:
        return f"The cell says {quoted(best.elsewhere)}, so it may not mean {heading(best.record)}."
    if _surname_alone(best, others):
        return "A surname alone does not identify a person."
    if rivals := [other for other in others if other.fit and other.plausible and _rivals(other, best)]:
        return f"{len(rivals) + 1} records fit, and nothing in the row tells them apart."
    if best.fit == Fit.LOOSE and best.years < 2 and not _borne_out(best, others):
        lacking = "one year is too little" if best.years else "no dates confirm it"
        return f"The name is only similar, and {lacking}."
    return "" if best.years else _doubt_without_years(entry, best, others, found)


def _surname_alone(best: Candidate, others: list[Candidate]) -> bool:
    """One word is a whole name if a year agrees, or the person lived before surnames, or it is no one's."""
    if best.entry.type != "Person" or not _one_word(best):
        return best.fit == Fit.SURNAME
    if best.fit == Fit.SURNAME:
        return not (best.years and before_surnames(best.record))
    if best.years:
        return best.fit == Fit.LOOSE
    one_word_heading = not personal_name(best.record.name).readings[0].forenames
    rivals = [other for other in others if other.plausible]
    if not before_surnames(best.record):
        return bool(rivals)
    contested = len(rivals) >= FEW_BEARERS or any(before_surnames(other.record) for other in rivals)
    return contested and not one_word_heading


def _one_word(best: Candidate) -> bool:
    """A title adds little to `Petrus, Kardinal`. A numeral adds much."""
    ours, theirs = (
        personal_name(text).readings[0] for text in (best.entry.name, best.variant or best.record.name)
    )
    untitled = [word for word in best.entry.words if word not in RANKS]
    return len(best.entry.words) == 1 or (len(untitled) == 1 and not (theirs.forenames or ours.numeral))


def _borne_out(best: Candidate, others: list[Candidate]) -> bool:
    """Whether a similar name will do without both years, as it has few bearers.

    It takes a year and a word in common, or a record that knows all the row's words but initials.
    """
    if best.entry.type != "Person" or len(others) >= FEW_BEARERS:
        return False
    ours, theirs = set(best.entry.words), set(personal_name(best.variant or best.record.name).words)
    if best.years:
        return any(len(word) > 1 for word in ours & theirs)
    return len(theirs) > 1 and theirs < ours and all(len(word) == 1 for word in best.unaccounted)


def _doubt_without_years(entry: Entry, best: Candidate, others: list[Candidate], found: Hits) -> str:
    if entry.doubts:
        return "The name fits, but the row is unclear."
    if best.occupation == "differs":
        return "The name fits, but the occupation differs and no dates confirm it."
    if entry.years and (
        best.fit < Fit.SHORTER or any(other.fit > Fit.LOOSE or other.years for other in others)
    ):
        return "The name fits, but the record has no dates to confirm it."
    if found.cut_short:
        return "The name fits, but it may also fit a hit that was not read."
    return ""


def _rivals(other: Candidate, best: Candidate) -> bool:
    """Whether `other` stays in the running beside the best candidate."""
    best_is_close, other_is_close = best.fit >= Fit.SHORTER, other.fit >= Fit.SHORTER
    if best.years > other.years and (other.dates.difference or not other.years):
        return other_is_close and not best_is_close
    if best.entry.type != "Person" and best.fit == Fit.SAME:  # Bern, not Bern (Kanton)
        return other.fit == Fit.SAME and bool(best.variant or not other.variant)
    if best_is_close and not other_is_close:
        return other.years > best.years or (other.occupation == "agrees" and best.occupation != "agrees")
    return not (best.occupation == "agrees" and other.occupation == "differs")


def _held_back(entry: Entry, candidates: tuple[Candidate, ...], found: Hits) -> str:
    best = candidates[0]
    obstacles = {
        "the candidates are not live": not found.live,
        "the list of candidates is incomplete": bool(found.cut_short),
        "not every word of the cell is accounted for": bool(best.unaccounted),
        "the name does not agree in full": best.fit < Fit.SAME,
        "no dates confirm it": not best.years,
        "the record confirms only some of the dates": len(best.dates.agreeing) < len(entry.years),
        "the dates are not certain": best.dates.other_day or any(date.rough for date in best.dates.agreeing),
        "one year is too little: it takes both, or a year and the occupation": best.facts < 2,
        "a rival's dates agree too": any(one.fit > Fit.LOOSE and one.years for one in candidates[1:])
        or any(one.possible and one.years for one in candidates[1:]),
        "part of the row was not understood": bool(entry.doubts),
    }
    return next((obstacle for obstacle, present in obstacles.items() if present), "")


def _source(found: Hits) -> str:
    cut = found.cut_short
    unread = f"Only {len(cut.records)} of {cut.total} hits were read." if cut else ""
    if found.live:
        return f"{unread} {source_of(found.retrieved, found.copy)}".strip()
    recorded = found.retrieved and f"a reply recorded on {found.retrieved}"
    source = found.copy or recorded or "the offline data, a small extract"
    asked = online() and not ((copy := gnd_copy.current()) and copy.complete)
    return f"lobid did not answer, so this is from {source}." if asked else f"From {source}."
