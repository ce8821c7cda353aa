"""The records in a few words: what was asked for and little else, since a small model copies what it sees."""

import re
from calendar import month_name
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from workshop.checks.dates import find_dates
from workshop.loop.guide.form import DATES, Wants
from workshop.loop.guide.route import Subject
from workshop.records.authorities import has_shape, short_name
from workshop.records.matching import fit_of
from workshop.records.names import Fit
from workshop.records.record import IDENTIFIERS, Record, spoken, year

TITLES = {kind: short_name(kind) for kind in IDENTIFIERS} | {
    "author": "written by",
    "birth": "born",
    "death": "died",
    "occupations": "occupation",
    "variants": "other names",
    "birthplace": "place of birth",
    "deathplace": "place of death",
}
TROUBLES = {
    "refused": "was not looked up, because the call was refused",
    "failed": "could not be looked up, because the look-up failed. It may still exist",
    "not_in_offline_data": "is not in the offline data. It may still exist online",
    "nothing_found": "was not found",
}
MOST_VALUES = 8
LONGEST_VALUE = 100


class Line(NamedTuple):
    text: str
    values: tuple[str, ...] = ()
    """What an answer must hold, or else the line is shown beside it."""
    dates: tuple[str, ...] = ()
    """It must hold one of these too, in any spelling."""

    def is_said_in(self, answer: str) -> bool:
        said, own = ({date[:3] for date in find_dates(text)} for text in (answer, "; ".join(self.dates)))
        return all(value in answer for value in self.values) and (not own or bool(own & said))


def subject_lines(subject: Subject, wants: Wants) -> Iterator[Line]:
    if not subject.records:
        yield Line(f"{_plain(subject.asked)} {TROUBLES[subject.trouble]}.")
    elif not subject.is_identifier and fit_of(subject.asked, subject.records[0]) == Fit.LOOSE:
        yield Line(f"No record is named exactly {_plain(subject.asked)}. A similar name:")
    has_namesakes = len(subject.records) + len(subject.namesakes) > 1 or subject.more
    missing = "not looked up" if subject.halted else "not in the record"
    for record in subject.records:
        if not subject.is_identifier:
            yield from _record_lines(
                _under(subject.asked, record), wants, missing, has_namesakes or not wants
            )
        elif further := [kinds for kinds in wants if _is_further(kinds, record, subject.asked)]:
            yield from _record_lines(record, further, missing, in_detail=False)
    if subject.doubt:
        yield Line(subject.doubt)


def identifier_lines(typed: Subject, named: list[Subject]) -> Iterator[Line]:
    """Whose a typed identifier is, said outright: comparing two numbers is beyond a small model."""
    people = [record for subject in named for record in subject.records]
    others = " or ".join(dict.fromkeys(map(_called, people)))
    if not typed.records:
        own = [record for record in people if any(value == typed.asked for _, value in record.identifiers)]
        missing = f"No, {typed.asked} is not in the record of {others}."
        is_compared = people and all(
            any(has_shape(kind, typed.asked) for kind, _ in one.identifiers) for one in people
        )
        unknown = missing if is_compared else f"{typed.asked} {TROUBLES[typed.trouble]}."
        yield Line(f"Yes, {typed.asked} is {_called(own[0])}." if own else unknown)
    for record in typed.records:
        kind = next((TITLES[kind] for kind, value in sorted(record.identifiers) if value == typed.asked), "")
        whose = f"{kind} {typed.asked} is {_called(record)}".strip()
        if any(record.identifiers & one.identifiers for one in people):
            yield Line(f"Yes, {whose}.")
        else:
            yield Line(f"No, {whose}, not {others}." if people else f"{whose}.", (_called(record),))


def _under(name: str, record: Record) -> Record:
    """The record under the name that was asked for, if that is a variant such as a pen name."""
    is_variant = fit_of(name, record) == Fit.SAME and not fit_of(name, replace(record, variants=()))
    return replace(record, name=name, variants=(record.name, *record.variants)) if is_variant else record


def _is_further(kinds: tuple[str, ...], record: Record, typed: str) -> bool:
    """Whether a want goes beyond whose a typed identifier is."""
    return typed not in record.values(kinds[0]) and (kinds[0] != "author" or record.type == "Work")


def _record_lines(record: Record, wants: Wants, missing: str, in_detail: bool) -> Iterator[Line]:
    """What is wanted may be the record's own, or its author's or relatives'."""
    persons = [one for kinds in wants for one in record.leads_to(kinds[0]) if one.type == "Person"]
    theirs = [kinds for kinds in wants if any(_has(one, kinds) for one in persons)]
    own = [kinds for kinds in wants if _has(record, kinds) or kinds not in theirs]
    if ("relatives",) in wants:  # or her own number would pass for her brother's
        own = [kinds for kinds in own if kinds[0] not in IDENTIFIERS]
    yield _line(record, own, missing, in_detail)
    yield from (_line(person, theirs, missing, in_detail=False) for person in persons if theirs)


def _has(record: Record, kinds: tuple[str, ...]) -> bool:
    return any(_values(record, kind) for kind in kinds)


def _line(record: Record, wants: Wants, missing: str, in_detail: bool) -> Line:
    name = _described(record) if in_detail else _called(record)
    held = {kind: found for kinds in wants for kind in kinds if (found := _values(record, kind))}
    parts = [f"{TITLES.get(kind, kind)} {_listed(found)}" for kind, found in held.items()]
    parts += [f"{_title(kinds)}: {missing}" for kinds in wants if not _has(record, kinds)]
    is_date = {kind: kind in DATES and not kind.endswith("place") for kind in held}
    values = [
        value.partition(" (")[0] for kind in held if not is_date[kind] for value in held[kind][:MOST_VALUES]
    ]
    dates = [value for kind in held if is_date[kind] for value in held[kind]]
    return Line(f"{name}: {'; '.join(parts)}" if parts else name, tuple(values), tuple(dates))


def _title(kinds: tuple[str, ...]) -> str:
    return (
        "dates" if "birth" in kinds else "places" if "birthplace" in kinds else TITLES.get(kinds[0], kinds[0])
    )


def _listed(values: list[str]) -> str:
    more = f" and {len(values) - MOST_VALUES} more" if len(values) > MOST_VALUES else ""
    return ", ".join(values[:MOST_VALUES]) + more


def _values(record: Record, want: str) -> list[str]:
    if related := record.leads_to(want):
        details = [one.role or year(one.published) for one in related]
        return [
            _called(one) + f" ({detail})" * bool(detail) for one, detail in zip(related, details, strict=True)
        ]
    if want == "variants":
        names = dict.fromkeys(_plain(spoken(name)) for name in record.variants)
        return [name for name in names if name != _called(record)]
    return [_in_words(value) for value in record.values(want)]


def _in_words(value: str) -> str:
    """`15 May 1911`, because a small model misreads the month in `1911-05-15`."""
    day = re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)", value)
    return f"{int(day[3])} {month_name[int(day[2])]} {day[1]}" if day else _plain(value)


def _called(record: Record) -> str:
    return _plain(spoken(record.name) if record.type in ("Person", "") else record.name)


def _described(record: Record) -> str:
    """`Gottfried Keller (1819–1890, Schriftsteller)`: enough to tell namesakes apart."""
    details = ", ".join(filter(None, [record.life, *record.occupations[:2], spoken(record.author)]))
    return f"{_called(record)} ({_plain(record.description or details) or 'no details'})"


def _plain(text: str) -> str:
    """On one line, so that a service's text cannot pose as a line of ours."""
    return " ".join(text.split())[:LONGEST_VALUE]
