"""From a name or an identifier to the fields that are wanted, along what the tools declare."""

from dataclasses import dataclass, field, replace

from workshop.desk.calls import CallResult, Proposing, result_of
from workshop.desk.form import CHOICES, MOST_NAMES, YEAR
from workshop.desk.namesakes import Clues, clues_in, fitting_the_years, meant_by
from workshop.desk.question import Earlier, Question
from workshop.loop.tool import Tool, Tools
from workshop.records.identifiers import find_identifiers, has_shape
from workshop.records.languages import occupations_in
from workshop.records.matching import fit_of, records_named
from workshop.records.record import IDENTIFIERS, Record
from workshop.records.words import Fit, folded_words
from workshop.transcript import Arguments, Message, persons_words

MOST_COMPLETED = 5
MOST_FOLLOWED = 3
FOLLOWED = ("author", "composer", "relatives")
"""When one of these is wanted beside another field, that field is wanted of the linked person too."""


@dataclass
class Subject:
    """One name or identifier of the question, and what was found for it."""

    asked: str
    result: CallResult
    records: list[Record]
    namesakes: list[Record] = field(default_factory=list)
    """Other records of that name, which the question rules out."""
    unconfirmed: str = ""
    """A year or an occupation that the question gives, and that none of the records has."""
    is_similar: bool = False
    """No heading has the name as it was asked for."""


class Route:
    def __init__(self, question: Question, messages: list[Message], tools: Tools) -> None:
        self.question, self.messages, self.tools = question, messages, tools
        self.typed: list[Subject] = []
        self.named: list[Subject] = []
        self.results: list[CallResult] = []
        self.linked: dict[Record, list[Record]] = {}
        """The authors or relatives of a record, where something is wanted of them."""
        self.halted: dict[Record, CallResult] = {}
        """The records for which a call was refused or failed."""
        self._fetched_whole: set[tuple[str, str]] = set()

    @property
    def answers_the_question(self) -> bool:
        """Not if a search of a learner's has hits of another name, such as an author's books."""
        has_other_hits = any(
            subject.result.records and not subject.records and not subject.result.tool.types
            for subject in self.named
        )
        too_many = max(len(self.question.names), len(self.question.numbers)) >= MOST_NAMES
        return bool(self.subjects) and not (self.question.is_for_the_model or has_other_hits or too_many)

    @property
    def subjects(self) -> list[Subject]:
        """What the answer is about. Beside a name, a number is only there to be checked."""
        return self.named or self.typed

    def for_a_follow_up(self) -> Earlier:
        question = self.question
        hits = [hit for subject in self.named for hit in subject.result.records if hit.type != "Person"]
        words = {word for hit in hits for word in folded_words(hit.name)}
        return {
            "names": question.names,
            "numbers": [] if self.named else [subject.asked for subject in self.typed],
            "type": [question.type],
            "want": question.want,
            "kinds": [
                fields[0] for fields in question.wants if len(fields) == 1 and fields[0] in IDENTIFIERS
            ],
            "links": ["author"] if CHOICES["author"] in question.wants else [],
            "records": [key_of(record) for subject in self.subjects for record in subject.records],
            "words": sorted(words - set(folded_words(" ".join(question.names)))),
        }

    def look_up(self) -> Proposing[None]:
        for number in self.question.numbers[:MOST_NAMES]:
            yield from self._by_number(number)
        for name in self.question.names[:MOST_NAMES]:
            yield from self._by_name(name)
        wanted = [name for fields in self.question.wants for name in fields]
        for subject in self.subjects:
            for place, record in enumerate(subject.records[:MOST_COMPLETED]):
                subject.records[place] = record = yield from self._completed(record, wanted)
                yield from self._follow_links(record, wanted)

    def _call(self, tool: Tool, arguments: Arguments, why: str) -> Proposing[CallResult]:
        result = yield from result_of(tool, arguments, why, self.messages, self.tools)
        self.results.append(result)
        if tool.gives_whole_records and (not tool.whole or result.arguments.get(tool.whole)):
            self._fetched_whole.update(pair for record in result.records for pair in record.identifiers)
        return result

    def _by_number(self, number: str) -> Proposing[None]:
        takers = [
            tool
            for tool in self.tools.values()
            if tool.is_step
            and len(tool.required) == 1
            and any(has_shape(one, number) for one in tool.required[0].takes)
        ]
        if tool := max(takers, key=lambda tool: len(tool.returns), default=None):
            argument = tool.required[0].name
            result = yield from self._call(tool, {argument: number}, f"the question holds {number}")
            ran = str(result.arguments.get(argument, number))
            value = next((found.value for found in find_identifiers(ran)), ran)
            self.typed.append(Subject(value, result, list(result.records)))

    def _by_name(self, name: str) -> Proposing[None]:
        for typed in self.typed:
            owners = [record for record in typed.records if fit_of(name, record) >= Fit.SHORTER]
            if owners and not self.question.which:  # with `which`, it may be a namesake's number
                self.named.append(Subject(name, typed.result, owners))
                return
        subject = None
        for tool in self._searches():
            subject = yield from self._search(tool, name)
            if subject.records or subject.result.halted or subject.asked != name:
                break
        if subject:
            self.named.append(subject)

    def _searches(self) -> list[Tool]:
        """First one that is made for this type of record, then one for all types."""
        searches = [tool for tool in self.tools.values() if tool.is_search]
        wanted = {name for fields in self.question.wants for name in fields}
        special = [tool for tool in searches if self.question.type in tool.finds]
        general = [tool for tool in searches if not tool.finds]
        reached = {name for tool in self.tools.values() if tool.is_step for name in tool.returns}
        general.sort(key=lambda tool: not (wanted - reached) & set(tool.returns))
        return [*special, *general[:1]]

    def _search(self, tool: Tool, name: str) -> Proposing[Subject]:
        arguments: Arguments = {tool.subject: name}
        if tool.type_argument and self.question.type in tool.types:
            arguments[tool.type_argument] = self.question.type
        if tool.whole:
            arguments[tool.whole] = True
        result = yield from self._call(tool, arguments, f"the question is about {name}")
        name, hits = str(result.arguments.get(tool.subject, name)), result.records
        clues = clues_in(self.question.which, name, self.question.text)
        if (
            result.envelope.get("more")
            and tool.narrows
            and (clues.details or clues.words)
            and not clues.negated
        ):
            narrower = result.arguments | {tool.narrows: ", ".join(clues.details or clues.words)}
            narrowed = yield from self._call(tool, narrower, "there are more hits than a search shows")
            hits = [*narrowed.records, *hits]
        searched = str(result.arguments.get(tool.type_argument, "".join(tool.types[:1])))
        hits = list(dict.fromkeys(replace(hit, type=hit.type or searched) for hit in hits))
        near = hits if tool.whole in result.arguments else []  # such a search gives only what fits somehow
        return self._told_apart(Subject(name, result, records_named(name, hits) or near), near)

    def _told_apart(self, subject: Subject, near: list[Record]) -> Subject:
        """By the form's `which`, or else by the question's years, or else as the last answer did."""
        question, records = self.question, subject.records
        clues = clues_in(question.which, subject.asked, "\n".join(persons_words(self.messages)))
        meant = meant_by(clues, records)
        if question.which and not (clues.details or clues.negated or meant):  # it was put in other words
            occupations = sorted(occupations_in(question.text) - occupations_in(subject.asked))
            meant = meant_by(Clues(occupations, [], False), records) if len(occupations) == 1 else []
        if not meant and not clues.negated:  # "Bern", and then "der Kanton"
            meant = meant_by(clues._replace(details=[]), near)
            subject.unconfirmed = "" if meant else ", ".join(clues.details)
        if not meant:
            meant = fitting_the_years(question.text, records) or records
            as_before = [one for one in near or meant if key_of(one) in question.earlier.get("records", [])]
            if (
                as_before
                and subject.asked in question.earlier["names"]
                and not (clues.words or YEAR.search(question.text))
            ):
                meant = as_before
        subject.records, subject.namesakes = meant, [one for one in records if one not in meant]
        headings = [Record(type=record.type, name=record.name) for record in meant]
        subject.is_similar = all(fit_of(subject.asked, heading) <= Fit.LOOSE for heading in headings)
        return subject

    def _follow_links(self, record: Record, wanted: list[str]) -> Proposing[None]:
        links = [one for name in FOLLOWED if name in wanted for one in record.leads_to(name)]
        theirs = [
            name for fields in self.question.wants if not set(fields) & set(FOLLOWED) for name in fields
        ]
        if theirs and len(links) <= MOST_FOLLOWED:
            self.linked[record] = []
            for link in links:
                self.linked[record].append((yield from self._completed(link, theirs)))

    def _completed(self, record: Record, wanted: list[str]) -> Proposing[Record]:
        """The record, with what further tools know of the wanted fields."""
        unused = [tool for tool in self.tools.values() if tool.is_step]
        while step := self._next_step(record, wanted, unused):
            tool, arguments = step
            unused.remove(tool)
            result = yield from self._call(tool, arguments, f"it may know more of {record.name}")
            if result.halted:
                self.halted[record] = result
                break
            if tool.with_defaults(result.arguments) != tool.with_defaults(
                arguments
            ):  # the person corrected it
                record = Record(name=", ".join(map(str, result.arguments.values())))
                return (
                    replace(result.records[0], name=result.records[0].name or record.name)
                    if result.records
                    else record
                )
            record = _with_result(record, result)
        return record

    def _next_step(
        self, record: Record, wanted: list[str], unused: list[Tool]
    ) -> tuple[Tool, Arguments] | None:
        is_whole = record.whole or record.identifiers & self._fetched_whole
        usable = [tool for tool in unused if not (is_whole and tool.gives_whole_records)]
        missing = {
            name for name in wanted if not record.has(name) or (name in ("birth", "death") and not is_whole)
        }
        for tool in [tool for tool in usable if missing & set(tool.returns) and not _arguments(tool, record)]:
            missing |= {kind for argument in tool.required for kind in argument.takes}
        for tool in sorted(usable, key=lambda tool: not tool.gives_whole_records):
            if missing & set(tool.returns) and (arguments := _arguments(tool, record)):
                return tool, arguments
        return None


def key_of(record: Record) -> str:
    return record.gnd or record.wikidata or record.label


def _arguments(tool: Tool, record: Record) -> Arguments | None:
    given = {
        one.name: [value for kind in one.takes for value in record.values(kind)] for one in tool.required
    }
    return {name: values[0] for name, values in given.items()} if all(given.values()) else None


def _with_result(record: Record, result: CallResult) -> Record:
    """A row is about this record if it shares an identifier with it, or has no name and none that differs."""
    for row in result.records:
        differs = any(record.values(kind) and row.values(kind) for kind in IDENTIFIERS)
        if row.identifiers & record.identifiers or record.gnd in row.values("former_numbers"):
            record = (
                row.joined(replace(record, name="")) if row.whole else record.joined(replace(row, name=""))
            )
        elif not differs:  # a name or a date in such a row may be anybody's
            record = record.joined(replace(row, name="", birth="", death="") if row.name else row)
    return record
