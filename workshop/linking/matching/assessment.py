"""The rules: when a candidate is suggested, and when the program may link it by itself."""

from dataclasses import dataclass, replace
from typing import Literal

from workshop.errors import ToolError
from workshop.linking.matching.candidates import Candidate, compare, heading, quoted
from workshop.linking.matching.entries import Entry
from workshop.linking.matching.search import Hits, Search, by_number, online, source_of
from workshop.linking.matching.years import Years, compare_years, period
from workshop.records.identifiers import check_digit_ok
from workshop.records.matching import before_surnames, personal_name
from workshop.records.words import Fit
from workshop.sources.local import gnd_copy

Status = Literal[
    "linked", "suggested", "ambiguous", "no_match", "not_in_offline_data", "lookup_failed", "empty"
]
NAME_ALONE = "This rests on the name alone: a namesake would look the same."


@dataclass(frozen=True)
class Assessment:
    status: Status
    reason: str
    candidates: tuple[Candidate, ...] = ()
    """Every record with the name or one like it, the best first."""
    retrieved: str = ""
    held_back: str = ""
    """Why a suggestion needs a person's decision."""
    source: str = ""
    """Where the candidates are from, unless that is lobid."""
    unanswered: bool = False
    """lobid was asked and gave no reply, so other data stood in."""

    @property
    def suggestion(self) -> Candidate | None:
        return self.candidates[0] if self.status == "suggested" else None

    @property
    def may_link(self) -> bool:
        return bool(self.suggestion) and not self.held_back


def assess(entry: Entry, search: Search) -> Assessment:
    if entry.empty:
        status: Status = "ambiguous" if entry.doubts else "empty"
        return Assessment(status, " ".join(entry.doubts) or "There is no name.")
    if unread := [text for text in entry.when if any(map(str.isdigit, text)) and not period(text)]:
        entry = entry.remarking(f"The document's date {unread[0][:40]!r} was not understood and not used.")
    try:
        return _by_its_number(entry, search) if entry.number else _by_its_name(entry, search)
    except ToolError as failure:
        return Assessment("lookup_failed", f"The look-up failed, so the record may exist: {failure}")


def date_groups(entry: Entry, search: Search) -> list[tuple[str, ...]]:
    """The documents' dates: a group for each record that they single out, and one for the rest."""
    if len(set(entry.when)) < 2:
        return [entry.when]
    records = [one.record for one in assess(entry, search).candidates]
    outcomes: dict[tuple[Years, ...], str] = {}
    groups: dict[str, list[str]] = {}
    for text in sorted(entry.when, key=lambda text: not period(text)):
        years = (compare_years((), [text], record) for record in records)
        who_lived = tuple(one._replace(difference="") for one in years)
        if who_lived not in outcomes:
            found = assess(entry.at((text,)), search)
            outcomes[who_lived] = found.suggestion.record.gnd if found.suggestion else found.status
        only_group = not period(text) and len(groups) == 1  # an undated letter goes with all the others
        groups.setdefault(next(iter(groups)) if only_group else outcomes[who_lived], []).append(text)
    return list(map(tuple, groups.values()))


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def _by_its_number(entry: Entry, search: Search) -> Assessment:
    """The number in the cell counts, unless the rest of the row speaks against its record."""
    number, doubt = entry.number, f"The cell's number '{entry.number}' is no valid GND number."
    if check_digit_ok("gnd", number):
        record, retrieved, status, note = by_number(number)
        if record:
            one = compare(replace(entry, number=record.gnd), record)  # it may have been merged
            if one.fits or not entry.name:
                reason = sentence(one.reason) if entry.name else "The cell gives its number, and no name."
                held_back = _held_back(entry, (one,), live=bool(retrieved), complete=True)
                reason = " ".join(filter(None, [reason, *entry.doubts, *entry.remarks, note]))
                return Assessment("suggested", reason, (one,), retrieved, held_back, note)
            others = _by_its_name(replace(entry, number=""), search).candidates
            reason = f"The cell's number '{number}' is {heading(record)}, which does not fit: {one.reason}."
            candidates = (*(other for other in others if other.record.gnd != record.gnd), one)
            return Assessment("ambiguous", reason, candidates, retrieved, source=note)
        if status == "lookup_failed":
            raise ToolError(note)
        doubt = f"The cell's number '{number}' was not used. {note}"
    entry = replace(entry, number="").doubting(doubt)
    return assess(entry, search) if entry.empty else _by_its_name(entry, search)


def _by_its_name(entry: Entry, search: Search) -> Assessment:
    found = search.hits(entry)
    in_order = sorted(found.candidates, key=lambda one: one.record.gnd)  # whichever source listed them
    candidates = tuple(sorted(in_order, key=_rank, reverse=True))
    status, reason = _verdict(entry, candidates, found)
    held_back = (
        _held_back(entry, candidates, found.live, not found.cut_short) if status == "suggested" else ""
    )
    reason = " ".join(filter(None, [reason, *entry.doubts, *entry.remarks, _source_note(found)]))
    source = source_of(found.retrieved, found.copy)
    return Assessment(status, reason, candidates, found.retrieved, held_back, source, _unanswered(found))


def _rank(one: Candidate) -> tuple[int, ...]:
    grade, occupation = min(one.fit, Fit.SHORTER), one.occupation == "agrees"
    beside_the_name = one.possible, one.plausible, not _is_undifferentiated(one), one.years
    return *beside_the_name, grade, occupation, one.fit, -_words_lacking(one), not one.variant


def _words_lacking(one: Candidate) -> int:
    return len(one.unaccounted) if one.fit == Fit.PARTLY else 0


def _is_undifferentiated(one: Candidate) -> bool:
    """Whether the record stands for everyone of that name."""
    return "undifferentiated" in one.record.values("form")


def _verdict(entry: Entry, candidates: tuple[Candidate, ...], found: Hits) -> tuple[Status, str]:
    if not (candidates and candidates[0].plausible):
        return _verdict_without_candidate(entry, candidates, found)
    best = candidates[0]
    if not best.possible:
        return "ambiguous", f"{heading(best.record)} comes near: {best.reason}."
    if doubt := _doubt(entry, candidates, found):
        lacking = best.unaccounted and not best.words_for_someone_else
        return "ambiguous", doubt + (f" The best record lacks {quoted(best.unaccounted)}." if lacking else "")
    passed_over = [one for one in candidates if one.ruled_out and one.fit >= Fit.TYPO]
    sentences = [
        "" if best.entry.type == entry.type else "This is a corporate body, not a person.",
        sentence(best.reason),
        "" if best.facts else NAME_ALONE,
        *map(_why_passed_over, passed_over[:1]),
    ]
    return "suggested", " ".join(filter(None, sentences))


def _why_passed_over(one: Candidate) -> str:
    similar = "" if one.fit >= Fit.TYPO else f" ({one.reason.partition(';')[0]})"
    verb = "is ruled out" if one.ruled_out else "does not fit"
    return f"{heading(one.record)}{similar} {verb}: {one.dates.difference}."


def _verdict_without_candidate(
    entry: Entry, candidates: tuple[Candidate, ...], found: Hits
) -> tuple[Status, str]:
    reason = "No record has this name."
    if candidates:
        reason = _why_passed_over(candidates[0]) + (
            " No other candidate fits either." if candidates[1:] else ""
        )
    if found.partial:
        status: Status = "lookup_failed" if online() and not gnd_copy.current() else "not_in_offline_data"
        return status, f"{reason} The GND may have one that fits."
    if found.cut_short:
        return "ambiguous", f"{reason} One of the hits that were not read may fit."
    return "ambiguous" if entry.doubts else "no_match", reason


def _doubt(entry: Entry, candidates: tuple[Candidate, ...], found: Hits) -> str:
    """Why the best candidate is not suggested, if it is not."""
    best, others = candidates[0], [one for one in candidates[1:] if one.fit and one.plausible]
    rivals = [other for other in others if _is_rival(other, best)]
    weak = best.fit < Fit.TYPO and best.fit != Fit.SURNAME
    how = "is only similar" if best.fit == Fit.LOOSE else "agrees only in part"
    alike = {Fit.LOOSE: "have a similar name", Fit.PARTLY: "agree in part"}.get(best.fit, "fit")
    undated, someone_else = not best.years, quoted(best.words_for_someone_else)
    doubts = {
        f"The cell says {someone_else}, so it may not mean {heading(best.record)}.": someone_else,
        "A surname alone does not identify a person.": _surname_alone(best, others),
        f"The name {how}, and {'no dates confirm it' if undated else 'one year is too little'}.": (
            weak and not best.confirmed
        ),
        f"{len(rivals) + 1} records {alike}, and nothing in the row tells them apart.": rivals,
        "The record stands for everyone of this name.": _is_undifferentiated(best),
        "The name fits, but the row is unclear.": undated and entry.doubts,
        "The name fits, but the occupation differs and no dates confirm it.": (
            undated and best.occupation == "differs"
        ),
        "The name fits, but the record has no dates to confirm it.": (
            undated and entry.years and any(one.fit >= Fit.TYPO or one.years for one in candidates[1:])
        ),
        "The name fits, but it may also fit a hit that was not read.": undated and found.cut_short,
    }
    return next((doubt for doubt, applies in doubts.items() if applies), "")


def _surname_alone(best: Candidate, others: list[Candidate]) -> bool:
    """A record's one-word name will do if a year agrees, or if no other candidate could be called so."""
    if best.entry.type != "Person" or len(best.entry.words) > 1 or personal_name(best.entry.name).numeral:
        return best.fit == Fit.SURNAME
    if best.fit < (Fit.TYPO if best.years else Fit.SHORTER):
        return True
    if best.years or not others:
        return False
    if not before_surnames(best.record):
        return True
    contested = any(before_surnames(other.record) for other in others)
    return contested and len(personal_name(best.record.name).words) > 1


def _is_rival(other: Candidate, best: Candidate) -> bool:
    """Whether `other` stays in the running beside the best candidate."""
    if _is_undifferentiated(other):
        return False
    if best.years > other.years and (other.dates.difference or not other.years):
        return other.fit >= Fit.SHORTER > best.fit
    if best.entry.type != "Person" and best.fit == Fit.SAME:  # Bern, not Bern (Kanton)
        return other.fit == Fit.SAME and bool(best.variant or not other.variant)
    if other.fit < min(best.fit, Fit.SHORTER) or _words_lacking(other) > _words_lacking(best):
        return other.years > best.years or (other.occupation == "agrees" and best.occupation != "agrees")
    return not (best.occupation == "agrees" and other.occupation == "differs")


def _held_back(entry: Entry, candidates: tuple[Candidate, ...], live: bool, complete: bool) -> str:
    best, *others = candidates
    rough = any(one.date.rough for one in best.dates.agreeing)
    obstacles = {
        "the candidates are not live": not live,
        "the list of candidates is incomplete": not complete,
        "not every word of the cell is accounted for": best.unaccounted,
        "the name does not agree in full": best.fit < Fit.SAME,
        "no dates confirm it": not (best.years or best.has_number),
        "the record confirms only some of the dates": len(best.dates.agreeing) < len(entry.years),
        "the dates are not certain": best.dates.other_day or rough,
        "one year is too little: it takes both, or a year and the occupation": best.facts < 2,
        "a rival's dates agree too": any(
            one.years and (one.possible or one.fit >= Fit.TYPO) for one in others
        ),
        "part of the row was not understood": entry.doubts,
    }
    return next((obstacle for obstacle, applies in obstacles.items() if applies), "")


def _source_note(found: Hits) -> str:
    cut = found.cut_short
    unread = f"Only {len(cut.records)} of {cut.total} hits were read." if cut else ""
    if found.live:
        return f"{unread} {source_of(found.retrieved, found.copy)}".strip()
    recorded = found.retrieved and f"a reply recorded on {found.retrieved}"
    source = found.copy or recorded or "the offline data, a small extract"
    return f"lobid did not answer, so this is from {source}." if _unanswered(found) else f"From {source}."


def _unanswered(found: Hits) -> bool:
    return not found.live and online() and not ((copy := gnd_copy.current()) and copy.complete)
