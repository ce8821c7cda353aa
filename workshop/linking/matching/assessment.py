"""The rules: when a candidate is suggested, and when the program may link it by itself."""

from dataclasses import dataclass, replace
from typing import Literal

from workshop import settings
from workshop.errors import LookupFailed, ToolError
from workshop.linking.matching.candidates import Candidate, compare, heading, quoted
from workshop.linking.matching.entries import Entry
from workshop.linking.matching.search import Hits, Search, find_candidates
from workshop.linking.matching.years import DateFit, date_fit, period
from workshop.records.identifiers import check_digit_ok
from workshop.records.matching import before_surnames
from workshop.records.persons import personal_name
from workshop.records.words import Fit
from workshop.sources.local import gnd_copy

Status = Literal[
    "linked", "suggested", "ambiguous", "no_match", "not_in_offline_data", "lookup_failed", "empty"
]
NAME_ALONE = "This rests on the name alone: a namesake would look the same."


@dataclass(frozen=True)
class Assessment:
    """What a look-up found for one entry."""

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
    """Whether lobid was asked and gave no reply, so that other data was used."""

    @property
    def suggestion(self) -> Candidate | None:
        return self.candidates[0] if self.status == "suggested" else None

    @property
    def may_link(self) -> bool:
        return bool(self.suggestion) and not self.held_back


def assess(entry: Entry, search: Search) -> Assessment:
    """Look the entry up by the number in its cell, or else by its name."""
    if entry.empty:
        status: Status = "ambiguous" if entry.doubts else "empty"
        return Assessment(status, " ".join(entry.doubts) or "There is no name.")
    try:
        return _by_its_number(entry, search) if entry.number else _by_its_name(entry, search)
    except ToolError as failure:
        return Assessment("lookup_failed", f"The look-up failed, so the record may exist: {failure}")


def look_up_number(entry: Entry, number: str, search: Search) -> Assessment:
    """The number's record as the suggestion, whether it fits the entry or not. Or why there is no record."""
    try:
        record, reply = search.read(number)
    except LookupFailed as failure:
        return Assessment("lookup_failed", str(failure))
    if record:
        if entry.number == number:  # a number that was merged gives its successor
            entry = replace(entry, number=record.gnd)
        source = _source_note(reply.retrieved, reply.copy)
        return Assessment("suggested", source, (compare(entry, record),), reply.retrieved, source=source)
    lacking = f"No record with the number {number} is in"
    if not reply.unknown:
        return Assessment("no_match", f"{lacking} {reply.copy or 'the GND'}.")
    if reply.failure and not reply.copy:
        return Assessment("lookup_failed", reply.failure)
    return Assessment("not_in_offline_data", f"{lacking} {reply.copy or 'the offline data'}.")


def date_groups(entry: Entry, search: Search) -> list[tuple[str, ...]]:
    """The documents' dates: a group for each record that they single out, and one for the rest."""
    if len(set(entry.when)) < 2:
        return [entry.when]
    records = [candidate.record for candidate in assess(entry, search).candidates]
    results: dict[tuple[DateFit, ...], str] = {}  # dates at which the same people lived are assessed once
    groups: dict[str, list[str]] = {}
    for text in sorted(entry.when, key=lambda text: not period(text)):
        who_lived = tuple(date_fit((), [text], record)._replace(difference="") for record in records)
        if who_lived not in results:
            found = assess(replace(entry, when=(text,)), search)
            results[who_lived] = found.suggestion.record.gnd if found.suggestion else found.status
        key = results[who_lived]
        if not period(text) and len(groups) == 1:  # an undated letter goes with all the others
            [key] = groups
        groups.setdefault(key, []).append(text)
    return list(map(tuple, groups.values()))


def sentence(text: str) -> str:
    """The text with a capital letter and a full stop."""
    return f"{text[:1].upper()}{text[1:]}."


def join_sentences(*sentences: str) -> str:
    """One text from those sentences that are not empty."""
    return " ".join(text for text in sentences if text)


def _by_its_number(entry: Entry, search: Search) -> Assessment:
    """Suggest the record of the cell's number, unless the rest of the row speaks against it."""
    the_number, without = f"The cell's number '{entry.number}'", replace(entry, number="")
    if not check_digit_ok("gnd", entry.number):
        return assess(without.with_doubt(f"{the_number} is no valid GND number."), search)
    found = look_up_number(entry, entry.number, search)
    if found.status == "lookup_failed":
        raise LookupFailed(found.reason)
    numbered = found.suggestion
    if not numbered:
        return assess(without.with_doubt(f"{the_number} was not used. {found.reason}"), search)
    if entry.name and not numbered.fits:
        namesakes = _by_its_name(without, search).candidates
        others = [other for other in namesakes if other.record.gnd != numbered.record.gnd]
        reason = f"{the_number} is {heading(numbered.record)}, which does not fit: {numbered.reason}."
        return replace(found, status="ambiguous", reason=reason, candidates=(*others, numbered))
    reason = sentence(numbered.reason) if entry.name else "The cell gives its number, and no name."
    held_back = _held_back(entry, (numbered,), live=bool(found.retrieved), complete=True)
    return replace(found, reason=_with_notes(reason, entry, found.source), held_back=held_back)


def _by_its_name(entry: Entry, search: Search) -> Assessment:
    hits = find_candidates(entry, search)
    in_order = sorted(hits.candidates, key=lambda hit: hit.record.gnd)  # whichever source listed them
    candidates = tuple(sorted(in_order, key=_rank, reverse=True))
    live = all(reply.live for reply in hits.replies)
    unanswered = not live and _lobid_is_asked()
    status, reason = _status_and_reason(entry, candidates, hits)
    held_back = _held_back(entry, candidates, live, not hits.unread) if status == "suggested" else ""
    retrieved, copy = hits.oldest.retrieved, hits.oldest.copy
    source = _source_note(retrieved, copy)
    note = f"{hits.unread} {source}".strip() if live else _fallback_note(retrieved, copy, unanswered)
    reason = _with_notes(reason, entry, note)
    return Assessment(status, reason, candidates, retrieved, held_back, source, unanswered)


def _with_notes(reason: str, entry: Entry, source: str) -> str:
    """The reason, followed by whatever in the row was not used, and by the source."""
    unread = [text for text in entry.when if any(map(str.isdigit, text)) and not period(text)]
    date = f"The document's date {unread[0][:40]!r} was not understood and not used." if unread else ""
    return join_sentences(reason, *entry.doubts, entry.remark, date, source)


def _rank(candidate: Candidate) -> tuple[int, ...]:
    """The key for sorting: what makes a candidate better than another, the weightiest first."""
    return (
        candidate.possible,
        not candidate.ruled_out,
        not _is_undifferentiated(candidate),
        candidate.same_years,
        min(candidate.fit, Fit.SHORTER),
        candidate.occupation == "agrees",
        candidate.fit,
        -_words_lacking(candidate),
        not candidate.variant,
    )


def _words_lacking(candidate: Candidate) -> int:
    return len(candidate.unaccounted) if candidate.fit == Fit.PARTLY else 0


def _is_undifferentiated(candidate: Candidate) -> bool:
    """Whether the record stands for everyone of that name."""
    return "undifferentiated" in candidate.record.values("form")


def _status_and_reason(entry: Entry, candidates: tuple[Candidate, ...], hits: Hits) -> tuple[Status, str]:
    if not candidates or candidates[0].ruled_out:
        return _without_candidate(entry, candidates, hits)
    best = candidates[0]
    if not best.possible:
        return "ambiguous", f"{heading(best.record)} comes near: {best.reason}."
    if doubt := _doubt(entry, candidates, hits):
        if best.unaccounted and not best.words_for_someone_else:
            doubt += f" The best record lacks {quoted(best.unaccounted)}."
        return "ambiguous", doubt
    ruled_out = [other for other in candidates if other.ruled_out and other.fit >= Fit.TYPO]
    return "suggested", join_sentences(
        "" if best.entry.type == entry.type else "This is a corporate body, not a person.",
        sentence(best.reason),
        "" if best.agreements else NAME_ALONE,
        *map(_why_ruled_out, ruled_out[:1]),
    )


def _why_ruled_out(candidate: Candidate) -> str:
    similar = "" if candidate.fit >= Fit.TYPO else f" ({candidate.reason.partition(';')[0]})"
    return f"{heading(candidate.record)}{similar} is ruled out: {candidate.dates.difference}."


def _without_candidate(entry: Entry, candidates: tuple[Candidate, ...], hits: Hits) -> tuple[Status, str]:
    reason = "No record has this name."
    if candidates:
        others = " No other candidate fits either." if len(candidates) > 1 else ""
        reason = _why_ruled_out(candidates[0]) + others
    if hits.partial:
        status: Status = "lookup_failed" if _online() and not gnd_copy.current() else "not_in_offline_data"
        return status, f"{reason} The GND may have one that fits."
    if hits.unread:
        return "ambiguous", f"{reason} One of the hits that were not read may fit."
    return "ambiguous" if entry.doubts else "no_match", reason


def _doubt(entry: Entry, candidates: tuple[Candidate, ...], hits: Hits) -> str:
    """Why the best candidate is not suggested, if it is not."""
    best, *rest = candidates
    others = [other for other in rest if other.fit and not other.ruled_out]
    rivals = [other for other in others if _is_rival(other, best)]
    weak = best.fit < Fit.TYPO and best.fit != Fit.SURNAME
    how = "is only similar" if best.fit == Fit.LOOSE else "agrees only in part"
    alike = {Fit.LOOSE: "have a similar name", Fit.PARTLY: "agree in part"}.get(best.fit, "fit")
    undated, someone_else = not best.same_years, quoted(best.words_for_someone_else)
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
            undated and entry.years and any(other.fit >= Fit.TYPO or other.same_years for other in rest)
        ),
        "The name fits, but it may also fit a hit that was not read.": undated and hits.unread,
    }
    return next((doubt for doubt, applies in doubts.items() if applies), "")


def _surname_alone(best: Candidate, others: list[Candidate]) -> bool:
    """Whether the cell has only a surname. One word is a whole name if it singles out one record."""
    if best.entry.type != "Person" or len(best.entry.words) > 1 or personal_name(best.entry.name).numeral:
        return best.fit == Fit.SURNAME
    if best.fit < (Fit.TYPO if best.same_years else Fit.SHORTER):
        return True
    if best.same_years or not others:
        return False
    if not before_surnames(best.record):
        return True
    contested = any(before_surnames(other.record) for other in others)
    return contested and len(personal_name(best.record.name).words) > 1


def _is_rival(other: Candidate, best: Candidate) -> bool:
    """Whether the row might as well mean `other` as the best candidate."""
    if _is_undifferentiated(other):
        return False
    if best.same_years > other.same_years and (other.dates.difference or not other.same_years):
        return other.fit >= Fit.SHORTER > best.fit
    if best.entry.type != "Person" and best.fit == Fit.SAME:  # Bern, not Bern (Kanton)
        return other.fit == Fit.SAME and bool(best.variant or not other.variant)
    if other.fit < min(best.fit, Fit.SHORTER) or _words_lacking(other) > _words_lacking(best):
        has_better_occupation = other.occupation == "agrees" and best.occupation != "agrees"
        return other.same_years > best.same_years or has_better_occupation
    return not (best.occupation == "agrees" and other.occupation == "differs")


def _held_back(entry: Entry, candidates: tuple[Candidate, ...], live: bool, complete: bool) -> str:
    """Why the program may not link the best candidate by itself, if it may not."""
    best, *others = candidates
    rough = any(life_date.date.rough for life_date in best.dates.agreeing)
    obstacles = {
        "the candidates are not live": not live,
        "the list of candidates is incomplete": not complete,
        "not every word of the cell is accounted for": best.unaccounted,
        "the name does not agree in full": best.fit < Fit.SAME,
        "no dates confirm it": not (best.same_years or best.has_number),
        "the record confirms only some of the dates": len(best.dates.agreeing) < len(entry.years),
        "the dates are not certain": best.dates.other_day or rough,
        "one year is too little: it takes both, or a year and the occupation": best.agreements < 2,
        "a rival's dates agree too": any(
            other.same_years and (other.possible or other.fit >= Fit.TYPO) for other in others
        ),
        "part of the row was not understood": entry.doubts,
    }
    return next((obstacle for obstacle, applies in obstacles.items() if applies), "")


def _source_note(retrieved: str, copy: str) -> str:
    """A sentence on where the records are from. Empty if they are from lobid."""
    if copy:
        return f"From {copy}."
    return "" if retrieved else "From the offline data."


def _fallback_note(retrieved: str, copy: str, unanswered: bool) -> str:
    """A sentence on what answered in place of lobid."""
    fixture = f"a reply recorded on {retrieved}" if retrieved else "the offline data, a small extract"
    source = copy or fixture
    return f"lobid did not answer, so this is from {source}." if unanswered else f"From {source}."


def _online() -> bool:
    return not (settings.offline() or settings.pinned())


def _lobid_is_asked() -> bool:
    if not _online():
        return False
    copy = gnd_copy.current()
    return not (copy and copy.complete)
