"""The desk's answer. Code makes each line from a record or from a call's outcome, so none can be false."""

import re
from collections.abc import Iterator
from itertools import pairwise

from workshop import settings
from workshop.desk.calls import CallResult
from workshop.desk.entries import MOST_VALUES, all_fields, entries, heading, one_line, values_of
from workshop.desk.form import CHOICES
from workshop.desk.route import FOLLOWED, Route, Subject
from workshop.records.identifiers import find_identifiers
from workshop.records.languages import Wording
from workshop.records.matching import fit_of
from workshop.records.record import IDENTIFIERS, Record
from workshop.records.words import Fit
from workshop.transcript import NOTE, Line, Message, Note, Section

# The fields that a reader expects of a type of record. If one of them is wanted and empty, we say so.
EXPECTED = {
    "Person": ("birth", "death", "birthplace", "deathplace", "occupations", "relatives", "pseudonyms"),
    "CorporateBody": ("founded", "dissolved", "places", "abbreviations", "predecessors", "successors"),
    "ConferenceOrEvent": ("held", "places"),
    "Work": ("author", "published"),
}


def statement(route: Route) -> Message:
    """What was asked for, with its sources. The rest of each record goes into the message's note."""
    stating = Statement(route, Wording(settings.language() or route.question.language))
    lines = list(dict.fromkeys(stating.on_numbers()))
    for subject in route.subjects:
        lines += stating.on_subject(subject)
    lines += [*stating.orders(), *stating.sources()]
    text = "\n".join(_as_text(line, stating.wording) for line in lines)
    noted: Note = {
        "origin": "desk",
        "stop": "answered",
        "answer": text,
        "findings": [],
        "about": route.for_a_follow_up(),
    }
    noted["lines"] = [list(line) for line in lines]
    noted["rest"] = list(stating.rest())
    return {"role": "assistant", "content": text, NOTE: noted}


def _as_text(line: Line, wording: Wording) -> str:
    return f"- {wording.sentence('entry', field=line.label, values=line.text)}" if line.label else line.text


class Statement:
    def __init__(self, route: Route, wording: Wording) -> None:
        self.route, self.wording = route, wording
        self.stated: dict[Record, list[str]] = {}
        """The fields that have been stated of each record."""

    def say(self, sentence: str, **values: object) -> Line:
        return Line("sentence", one_line(self.wording.sentence(sentence, **values)))

    def on_numbers(self) -> Iterator[Line]:
        """Whose each typed number is, and whose it is not. Never a bare yes: a question can be negative."""
        typed, named = self.route.typed, self.route.named
        everyone = [record for subject in named for record in subject.records]
        for place, subject in enumerate(typed):
            if len(named) == len(typed):  # each number goes with the name in its place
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
                yield from self._trouble(subject)

    def _denials(self, number: str, record: Record) -> Iterator[Line]:
        """For each kind that the question may take it for, if the record has another of that kind."""
        by_shape = [found.kind for found in find_identifiers(number) if found.kind in IDENTIFIERS]
        kinds = self.route.question.kinds or by_shape
        own = _kinds_of(number, record)
        if number in record.values("former_numbers") or (
            own and (not self.route.question.kinds or set(own) & set(kinds))
        ):
            return
        for kind in filter(record.values, kinds):
            yield self.say(
                "is_not", value=number, kind=self.wording.field(kind), record=heading(record, self.wording)
            )

    def _ownership(self, number: str, record: Record) -> Iterator[Line]:
        whose = heading(record, self.wording)
        self.stated.setdefault(record, [])
        for kind in _kinds_of(number, record):
            yield self.say("belongs_to", kind=self.wording.field(kind), value=number, record=whose)
        if not _kinds_of(number, record):  # such as the number of a record that was merged into this one
            yield self.say("leads_to", value=number, record=whose)

    def _trouble(self, subject: Subject) -> Iterator[Line]:
        yield self.say(subject.result.trouble, asked=subject.asked)
        yield from _reason(subject.result)

    def on_subject(self, subject: Subject) -> Iterator[Line]:
        is_name = any(subject is one for one in self.route.named)
        if subject.records and all(map(self.stated.get, subject.records)):  # two names have led to them
            return
        if is_name and not subject.records:
            yield from self._trouble(subject)
        elif subject.is_similar:
            is_loose = all(fit_of(subject.asked, record) == Fit.LOOSE for record in subject.records)
            yield self.say("only_similar" if is_loose else "similar", asked=subject.asked)
        elif is_name and len(subject.records) > 1:
            yield self.say("several", asked=subject.asked, count=len(subject.records))
        for record in subject.records:
            linked = self.route.linked.get(record, [])
            yield from self._on_record(record, self.route.question.wants, say_missing=not linked)
            for person in linked:
                theirs = [fields for fields in self.route.question.wants if not set(fields) & set(FOLLOWED)]
                yield from self._on_record(person, theirs, say_missing=True)
        if subject.unconfirmed and subject.records:
            yield self.say("unconfirmed", which=subject.unconfirmed)
        if subject.namesakes:
            yield self.say("others", count=len(subject.namesakes))
        if is_name and subject.result.envelope.get("more"):
            yield self.say("more")

    def _on_record(self, record: Record, wants: list[tuple[str, ...]], say_missing: bool) -> Iterator[Line]:
        if record.type == "Person":  # who has no author, but may be one
            wants = [CHOICES["works"] if group == CHOICES["author"] else group for group in wants]
        fields = [field for group in wants for field in group]
        missing = [field for group in wants for field in self._missing(record, group) if say_missing]
        if missing and not entries(record, fields, self.wording):  # the note may say it in words
            fields.append("description")
        self.stated.setdefault(record, []).extend(fields)
        yield Line("heading", heading(record, self.wording))
        yield from entries(record, fields, self.wording)
        if missing:
            halted = self.route.halted.get(record)
            why = f"unknown_as_{halted.trouble}" if halted else "no_entry" if record.whole else "not_at_hand"
            names = "; ".join(dict.fromkeys(map(self.wording.field, missing)))
            yield Line("missing", names, self.wording.sentence(why))
            if halted:
                yield from _reason(halted)

    def _missing(self, record: Record, group: tuple[str, ...]) -> list[str]:
        """Of a group of wanted fields, the empty ones that a reader would look for."""
        empty = [
            one
            for one in group
            if not values_of(record, one, self.wording) and not record.has(f"{one}_dates")
        ]
        expected = [field for field in group if field in EXPECTED.get(record.type or "Person", ())]
        if group == CHOICES["who"]:
            return []
        if not expected and len(empty) == len(group):
            return empty[:3]
        return [field for field in empty if field in expected]

    def orders(self) -> Iterator[Line]:
        """Several people in order, wherever their dates leave no doubt of it."""
        subjects = self.route.subjects
        records = list(dict.fromkeys(record for subject in subjects for record in subject.records))
        if (
            len(subjects) < 2
            or not any("birth" in fields for fields in self.route.question.wants)
            or not all(one.records for one in subjects)
        ):
            return
        for field in ("birth", "death", "founded", "published"):
            if len(records) > 1 and (ordered := _in_order(records, field)):
                names = self.wording.sentence("then").join(heading(one, self.wording) for one in ordered)
                yield Line("entry", names, self.wording.sentence(f"order_of_{field}"))

    def sources(self) -> Iterator[Line]:
        tools: dict[str, dict[str, None]] = {}
        for result in self.route.results:
            if not result.halted:
                tools.setdefault(self._origin(result), {})[result.tool.name] = None
        if tools:
            named = [
                f"{origin} ({', '.join(names)})" if origin else ", ".join(names)
                for origin, names in tools.items()
            ]
            yield Line("source", one_line(self.wording.sentence("source", sources="; ".join(named))))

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
            fields = [
                field
                for field in all_fields(record)
                if field not in stated or len(values_of(record, field, self.wording)) > MOST_VALUES
            ]
            label = self.wording.sentence("rest" if record in self.stated else "namesake")
            title = self.wording.sentence("entry", field=label, values=heading(record, self.wording))
            if lines := entries(record, fields, self.wording, most=None):
                yield {"title": title, "lines": [list(line) for line in lines]}


def _kinds_of(number: str, record: Record) -> list[str]:
    return [kind for kind in IDENTIFIERS if number in record.values(kind)]


def _reason(result: CallResult) -> Iterator[Line]:
    """A failed tool's own words."""
    if result.trouble == "failed":
        yield Line("source", one_line(f"{result.tool.name}: {result.envelope.get('error', '')}"))


def _in_order(records: list[Record], field: str) -> list[Record]:
    """Empty unless each has one exact date, and no two of them could be the other way round."""
    dates = {}
    for record in records:
        found = re.fullmatch(r"(-?\d{4})(?:-(\d\d))?(?:-(\d\d))?", "; ".join(record.values(field)))
        if not found:
            return []
        dates[record] = [int(part) for part in found.groups() if part and int(part)]
    ordered = sorted(records, key=dates.__getitem__)
    for earlier, later in pairwise(ordered):
        if dates[later][: len(dates[earlier])] == dates[earlier]:  # 1819 and 19 July 1819
            return []
    return ordered
