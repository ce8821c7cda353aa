"""The desk's answer. Code makes each line from a record or from a call's outcome, so none can be false."""

import re
from collections.abc import Iterator
from itertools import pairwise

from workshop import settings
from workshop.desk.form import CHOICES
from workshop.desk.marc import marc_field
from workshop.desk.route import CallResult, Route, Subject
from workshop.records.identifiers import find_identifiers
from workshop.records.languages import Wording
from workshop.records.matching import fit_of
from workshop.records.record import IDENTIFIERS, Record, year
from workshop.records.words import Fit
from workshop.transcript import NOTE, Line, Message, Note, Section

DATE_FIELDS = ("birth", "death", "founded", "dissolved", "held", "published", "birth_dates", "death_dates")
TRANSLATED_FIELDS = ("type", "form", "gender")
MOST_VALUES = 15
LONGEST_VALUE = 600
# The fields that a reader expects of a type of record. If one of them is wanted and empty, we say so.
EXPECTED = {
    "Person": ("birth", "death", "birthplace", "deathplace", "occupations", "relatives", "pseudonyms"),
    "CorporateBody": ("founded", "dissolved", "places", "abbreviations", "predecessors", "successors"),
    "ConferenceOrEvent": ("held", "places"),
    "Work": ("author", "published"),
}


def statement(route: Route) -> Message:
    """What was asked for, with its sources. The rest of each record goes into the message's note."""
    writer = Writer(route, Wording(settings.language() or route.question.language))
    lines = list(dict.fromkeys(writer.on_numbers()))
    for subject in route.subjects:
        lines += writer.on_subject(subject)
    lines += [*writer.in_order_of_dates(), *writer.sources()]
    text = "\n".join(map(writer.as_text, lines))
    noted: Note = {"origin": "desk", "stop": "answered", "answer": text, "findings": []}
    noted |= {"about": route.for_a_follow_up(), "lines": list(map(list, lines)), "rest": list(writer.rest())}
    return {"role": "assistant", "content": text, NOTE: noted}


class Writer:
    """Writes the lines of one answer. Every value is copied from a record, beside the name of its field."""

    def __init__(self, route: Route, wording: Wording) -> None:
        self.route, self.wording = route, wording
        self.stated: dict[Record, list[str]] = {}
        """The fields that have been stated of each record."""

    def as_text(self, line: Line) -> str:
        entry = self.wording.sentence("entry", field=line.label, values=line.text)
        return f"- {entry}" if line.label else line.text

    def say(self, sentence: str, **values: object) -> Line:
        """A line with one of the sentences of `records/data/wording.toml`, filled in with these values."""
        return Line("sentence", _one_line(self.wording.sentence(sentence, **values)))

    def on_numbers(self) -> Iterator[Line]:
        """Say whose each typed number is, and whose it is not. A bare yes is unclear after a negative."""
        numbered, named = self.route.numbered, self.route.named
        everyone = [record for subject in named for record in subject.records]
        for place, subject in enumerate(numbered):
            if len(named) == len(numbered):  # each number goes with the name in its place
                claimed_for = named[place].records
            else:
                is_someones = any(_kinds_of(subject.asked, record) for record in everyone)
                claimed_for = [] if is_someones else everyone
            for record in claimed_for:
                yield from self._denials(subject.asked, record)
            owners = subject.records or [one for one in everyone if _kinds_of(subject.asked, one)]
            for record in owners:
                yield from self._ownership(subject.asked, record)
            if not owners:
                yield from self._why_not_found(subject)

    def _denials(self, number: str, record: Record) -> Iterator[Line]:
        """Say that the number is not the record's, if the record has another number of that kind."""
        by_shape = [found.kind for found in find_identifiers(number) if found.kind in IDENTIFIERS]
        kinds = self.route.question.kinds or by_shape
        kinds_held = _kinds_of(number, record)
        is_its_own = kinds_held and (not self.route.question.kinds or set(kinds_held) & set(kinds))
        if not is_its_own and number not in record.values("former_numbers"):
            for kind in filter(record.values, kinds):
                yield self.say(
                    "is_not", value=number, kind=self.wording.field(kind), record=self.heading(record)
                )

    def _ownership(self, number: str, record: Record) -> Iterator[Line]:
        """Say that the number is the record's, and what kind of number it is."""
        whose = self.heading(record)
        self.stated.setdefault(record, [])
        for kind in _kinds_of(number, record):
            yield self.say("belongs_to", kind=self.wording.field(kind), value=number, record=whose)
        if not _kinds_of(number, record):  # such as the number of a record that was merged into this one
            yield self.say("leads_to", value=number, record=whose)

    def _why_not_found(self, subject: Subject) -> Iterator[Line]:
        yield self.say(subject.result.trouble, asked=subject.asked)
        yield from _error_line(subject.result)

    def on_subject(self, subject: Subject) -> Iterator[Line]:
        """The lines for one name or number: its records, and what to know about its namesakes."""
        is_name = any(subject is one for one in self.route.named)
        if subject.records and all(map(self.stated.get, subject.records)):  # two names have led to them
            return
        if is_name and not subject.records:
            yield from self._why_not_found(subject)
        elif subject.is_similar:
            is_loose = all(fit_of(subject.asked, record) == Fit.LOOSE for record in subject.records)
            yield self.say("only_similar" if is_loose else "similar", asked=subject.asked)
        elif is_name and len(subject.records) > 1:
            yield self.say("several", asked=subject.asked, count=len(subject.records))
        for record in subject.records:
            linked = self.route.linked.get(record, [])
            yield from self._on_record(record, self.route.question.wants, say_missing=not linked)
            for person in linked:
                yield from self._on_record(person, self.route.wants_of_links, say_missing=True)
        if subject.unconfirmed and subject.records:
            yield self.say("unconfirmed", which=subject.unconfirmed)
        if subject.namesakes:
            yield self.say("others", count=len(subject.namesakes))
        if is_name and subject.result.envelope.get("more"):
            yield self.say("more")

    def _on_record(self, record: Record, wants: list[tuple[str, ...]], say_missing: bool) -> Iterator[Line]:
        """A record's heading, its wanted fields, and a line on those that it lacks."""
        if record.type == "Person":  # a person has no author, but may have works
            wants = [CHOICES["works"] if group == CHOICES["author"] else group for group in wants]
        fields = [field for group in wants for field in group]
        missing = [field for group in wants for field in self._missing(record, group)] if say_missing else []
        if missing and not self.entries(record, fields):  # the description may have the answer
            fields.append("description")
        self.stated.setdefault(record, []).extend(fields)
        yield Line("heading", self.heading(record))
        yield from self.entries(record, fields)
        if missing:
            stopped = self.route.stopped.get(record)
            why = "no_entry" if record.whole else "not_at_hand"
            if stopped:
                why = f"unknown_as_{stopped.trouble}"
            names = "; ".join(dict.fromkeys(map(self.wording.field, missing)))
            yield Line("missing", names, self.wording.sentence(why))
            if stopped:
                yield from _error_line(stopped)

    def _missing(self, record: Record, group: tuple[str, ...]) -> list[str]:
        """Of a group of wanted fields, the empty ones that a reader would look for."""
        empty = [one for one in group if not self.values(record, one) and not record.has(f"{one}_dates")]
        expected = [field for field in group if field in EXPECTED.get(record.type or "Person", ())]
        if group == CHOICES["who"]:
            return []
        if not expected and len(empty) == len(group):
            return empty[:3]
        return [field for field in empty if field in expected]

    def in_order_of_dates(self) -> Iterator[Line]:
        """Lines that put several records in order of birth, death and so on, where that is certain."""
        subjects = self.route.subjects
        records = list(dict.fromkeys(record for subject in subjects for record in subject.records))
        if len(subjects) < 2 or "birth" not in self.route.wanted or not all(one.records for one in subjects):
            return
        for field in ("birth", "death", "founded", "published"):
            if len(records) > 1 and (ordered := _in_order(records, field)):
                names = self.wording.sentence("then").join(self.heading(one) for one in ordered)
                yield Line("entry", names, self.wording.sentence(f"order_of_{field}"))

    def sources(self) -> Iterator[Line]:
        """The line that says where the results came from, and through which tools."""
        tools: dict[str, dict[str, None]] = {}
        for result in self.route.results:
            if not result.was_stopped:
                tools.setdefault(self._origin(result), {})[result.tool.name] = None
        listed = {origin: ", ".join(names) for origin, names in tools.items()}
        if named := [f"{origin} ({names})" if origin else names for origin, names in listed.items()]:
            yield Line("source", _one_line(self.wording.sentence("source", sources="; ".join(named))))

    def _origin(self, result: CallResult) -> str:
        envelope = result.envelope
        if "origin" not in envelope:  # a learner's tool
            return str(envelope.get("source", ""))
        origin = self.wording.origin(str(envelope["origin"]), str(envelope.get("retrieved", "")))
        return f"{origin}, {self.wording.sentence('live_failed')}" if envelope.get("failure") else origin

    def rest(self) -> Iterator[Section]:
        """What was not asked for: the other fields of each record, and the namesakes that were ruled out."""
        namesakes = [record for subject in self.route.named for record in subject.namesakes]
        for record in dict.fromkeys([*self.stated, *namesakes]):
            stated = self.stated.get(record, [])
            shown_whole = [field for field in stated if len(self.values(record, field)) <= MOST_VALUES]
            fields = [one for one in record.as_row() if one not in ("name", "whole", "role", *shown_whole)]
            fields.sort(key=lambda field: (field not in IDENTIFIERS, field == "variants"))
            label = self.wording.sentence("rest" if record in self.stated else "namesake")
            title = self.wording.sentence("entry", field=label, values=self.heading(record))
            if lines := self.entries(record, fields, most=None):
                yield {"title": title, "lines": [list(line) for line in lines]}

    def heading(self, record: Record) -> str:
        """A record's name, with enough to tell namesakes apart: `Keller, Gottfried (1819–1890; Dichter)`."""
        years = [self.wording.date(year(date)) for date in (record.birth, record.death) if record.life]
        kind = self.wording.value(record.type) if record.type != "Person" else ""
        parts = ["–".join(years), ", ".join(record.occupations[:2]), kind, record.author]
        details = "; ".join(part for part in parts if part)
        name = record.name or record.gnd or record.wikidata
        return _one_line(f"{name} ({details})" if details else name)

    def entries(self, record: Record, fields: list[str], most: int | None = MOST_VALUES) -> list[Line]:
        """A line for each of these fields that the record has."""
        lines = []
        for field in dict.fromkeys(fields):
            if values := [_one_line(str(value)) for value in self.values(record, field)]:
                shown = values[:most]
                if len(shown) < len(values):
                    shown.append(self.wording.sentence("and_more", count=len(values) - len(shown)))
                lines.append(Line("entry", "; ".join(shown), _one_line(self.wording.field(field))))
        return lines

    def values(self, record: Record, field: str) -> list[str]:
        """The values of a field, as they are shown."""
        if field == "marc":
            return [text] if (text := marc_field(record)) else []
        values = record.values(field)
        if field == "description" and record.description:  # in one piece, even if it has a semicolon
            values = [record.description]
        elif field in DATE_FIELDS:
            values = list(map(self.wording.date, values))
        elif field in TRANSLATED_FIELDS:
            values = list(map(self.wording.value, values))
        elif field == "orcid":
            values = ["-".join(re.findall("....", value)) for value in values]
        linked = record.leads_to(field)
        unlinked = [value for value in values if value not in [one.name for one in linked]]
        return list(dict.fromkeys([*unlinked, *map(self._link, linked)]))

    def _link(self, linked: Record) -> str:
        """A linked record in a few words: `Grimm, Dorothea (spouse, GND …)`."""
        number = f"GND {linked.gnd}" if linked.gnd else ""
        details = [part for part in (self.wording.value(linked.role), year(linked.published), number) if part]
        return f"{linked.name} ({', '.join(details)})" if details else linked.name


def _one_line(text: str) -> str:
    """The text without line breaks, so that a service's text cannot pose as a line of ours."""
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]} …"


def _kinds_of(number: str, record: Record) -> list[str]:
    """The kinds of identifier, such as `gnd`, under which the record has this number."""
    return [kind for kind in IDENTIFIERS if number in record.values(kind)]


def _error_line(result: CallResult) -> Iterator[Line]:
    if result.trouble == "failed":
        yield Line("source", _one_line(f"{result.tool.name}: {result.envelope.get('error', '')}"))


def _in_order(records: list[Record], field: str) -> list[Record]:
    """The records by this date. Empty unless each has one exact date, and their order is certain."""
    dates = {}
    for record in records:
        date = re.fullmatch(r"(-?\d{4})(?:-(\d\d))?(?:-(\d\d))?", "; ".join(record.values(field)))
        if not date:
            return []
        dates[record] = [int(part) for part in date.groups() if part and int(part)]
    ordered = sorted(records, key=dates.__getitem__)
    for earlier, later in pairwise(ordered):
        if dates[later][: len(dates[earlier])] == dates[earlier]:  # 1819 and 19 July 1819
            return []
    return ordered
