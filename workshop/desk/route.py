"""From a name or an identifier to the fields that are wanted, along what the tools declare."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from workshop.desk import namesakes
from workshop.desk.form import CHOICES, MOST_NAMES, Earlier, Question, key_of
from workshop.loop.tool import Tool, Tools
from workshop.loop.turns import is_same_call, since_last_write
from workshop.records.identifiers import find_identifiers, has_shape
from workshop.records.matching import fit_of, records_named
from workshop.records.reading import records_in
from workshop.records.record import IDENTIFIERS, JsonDict, Record
from workshop.records.words import Fit, folded_words
from workshop.transcript import (
    Arguments,
    Call,
    Message,
    answered_calls,
    current_calls,
    note,
    parsed,
    persons_words,
    proposal,
    with_note,
)

MOST_COMPLETED = 5
MOST_FOLLOWED = 3
FOLLOWED = ("author", "composer", "relatives")
"""Links that the desk follows: "When was its author born?" wants the dates from the author's record."""


Result = TypeVar("Result")
Proposing = Generator[Message, None, Result]
"""A function that yields proposed calls, and then returns a result: `result = yield from function()`."""


class CallResult(NamedTuple):
    """What one call gave: its records, or the reason that there are none."""

    tool: Tool
    arguments: Arguments
    """What it ran with. The person may have corrected the call."""
    records: list[Record]
    trouble: str
    """Why there are no records, if there are none: refused, failed, nothing_found or not_in_offline_data."""
    envelope: JsonDict
    """What the tool said beside its records, such as `origin`, `more` or `error`."""

    @property
    def was_stopped(self) -> bool:
        """Whether the call was refused or failed, so that it shows nothing about the records."""
        return self.trouble in ("refused", "failed")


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
    """Whether the records' headings are only similar to the name that was asked for."""


class Route:
    """The look-ups for one question, and what they found. Start at `look_up`."""

    def __init__(self, question: Question, messages: list[Message], tools: Tools) -> None:
        self.question, self.messages, self.tools = question, messages, tools
        self.steps = [tool for tool in tools.values() if tool.is_step]
        self.wanted = [name for fields in question.wants for name in fields]
        self.wants_of_links = [fields for fields in question.wants if not set(fields) & set(FOLLOWED)]
        self.numbered: list[Subject] = []
        self.named: list[Subject] = []
        self.results: list[CallResult] = []
        self.linked: dict[Record, list[Record]] = {}
        """The authors or relatives of each record, if the question asks something about them."""
        self.stopped: dict[Record, CallResult] = {}
        """The records for which a call was refused or failed."""
        self._fetched_whole: set[tuple[str, str]] = set()

    @property
    def answers_the_question(self) -> bool:
        """Whether the desk can state the answer, or must pass the question on to the model.

        It passes it on if there are too many names, or a learner's search found other things, such as books.
        """
        has_other_hits = any(
            subject.result.records and not subject.records and not subject.result.tool.types
            for subject in self.named
        )
        too_many = max(len(self.question.names), len(self.question.numbers)) >= MOST_NAMES
        return bool(self.subjects) and not (self.question.is_for_the_model or has_other_hits or too_many)

    @property
    def subjects(self) -> list[Subject]:
        """What the answer is about. Beside a name, a number is only there to be checked."""
        return self.named or self.numbered

    def for_a_follow_up(self) -> Earlier:
        """What the next question may take over from this one."""
        question = self.question
        hits = [hit for subject in self.named for hit in subject.result.records if hit.type != "Person"]
        words = {word for hit in hits for word in folded_words(hit.name)}
        return {
            "names": question.names,
            "numbers": [] if self.named else [subject.asked for subject in self.numbered],
            "type": [question.type],
            "want": question.want,
            "kinds": [kind for kind, *others in question.wants if not others and kind in IDENTIFIERS],
            "links": ["author"] if CHOICES["author"] in question.wants else [],
            "records": [key_of(record) for subject in self.subjects for record in subject.records],
            "words": sorted(words - set(folded_words(" ".join(question.names)))),
        }

    def look_up(self) -> Proposing[None]:
        """Find the records for each number and name, and then the fields that they still lack."""
        for number in self.question.numbers[:MOST_NAMES]:
            yield from self._by_number(number)
        for name in self.question.names[:MOST_NAMES]:
            yield from self._by_name(name)
        for subject in self.subjects:
            for place, record in enumerate(subject.records[:MOST_COMPLETED]):
                subject.records[place] = record = yield from self._complete(record, self.wanted)
                yield from self._follow_links(record)

    def _call(self, tool: Tool, arguments: Arguments, why: str) -> Proposing[CallResult]:
        """Propose a call, unless the conversation has its result already."""
        result = self._known_result(tool, arguments)
        if not result:
            message = {"role": "assistant", "content": "", "tool_calls": [proposal(tool.name, arguments)]}
            yield with_note(message, {"origin": "desk", "recovery": why})
            result = _read_result(next(answered_calls(self.messages[-2:])), tool)
        self.results.append(result)
        asked_for_less = tool.whole_argument and not result.arguments.get(tool.whole_argument)
        if tool.gives_whole_records and not asked_for_less:
            self._fetched_whole.update(pair for record in result.records for pair in record.identifiers)
        return result

    def _known_result(self, tool: Tool, arguments: Arguments) -> CallResult | None:
        """The result of the same call, if there is one. An earlier question's counts only with records."""
        for call in reversed(since_last_write(list(answered_calls(self.messages)), self.tools)):
            if is_same_call(call, tool, arguments):
                result = _read_result(call, tool)
                if result.records or call in current_calls(self.messages):
                    return result
        return None

    def _by_number(self, number: str) -> Proposing[None]:
        """Look up a typed identifier, with the tool that returns most about it."""
        steps = [tool for tool in self.steps if len(tool.required) == 1]
        fitting = [tool for tool in steps if any(has_shape(kind, number) for kind in tool.required[0].takes)]
        if tool := max(fitting, key=lambda tool: len(tool.returns), default=None):
            argument = tool.required[0].name
            result = yield from self._call(tool, {argument: number}, f"the question holds {number}")
            ran = str(result.arguments.get(argument, number))
            value = next((identifier.value for identifier in find_identifiers(ran)), ran)
            self.numbered.append(Subject(value, result, list(result.records)))

    def _by_name(self, name: str) -> Proposing[None]:
        """Search for a name, unless a typed number has already led to its record."""
        for numbered in self.numbered:
            owners = [record for record in numbered.records if fit_of(name, record) >= Fit.SHORTER]
            if owners and not self.question.which:  # with `which`, it may be a namesake's number
                self.named.append(Subject(name, numbered.result, owners))
                return
        subject = None
        for tool in self._searches():
            subject = yield from self._search(tool, name)
            if subject.records or subject.result.was_stopped or subject.asked != name:
                break
        if subject:
            self.named.append(subject)

    def _searches(self) -> list[Tool]:
        """The searches to try: those that are made for this type of record, then one for all types."""
        searches = [tool for tool in self.tools.values() if tool.is_search]
        special = [tool for tool in searches if self.question.type in tool.finds]
        general = [tool for tool in searches if not tool.finds]
        not_in_steps = set(self.wanted).difference(*(tool.returns for tool in self.steps))
        general.sort(key=lambda tool: not not_in_steps & set(tool.returns))
        return [*special, *general[:1]]

    def _search(self, tool: Tool, name: str) -> Proposing[Subject]:
        """Search with one tool, and keep the hits that have the name and are the namesakes meant."""
        arguments: Arguments = {tool.name_argument: name}
        if tool.type_argument and self.question.type in tool.types:
            arguments[tool.type_argument] = self.question.type
        if tool.whole_argument:
            arguments[tool.whole_argument] = True
        result = yield from self._call(tool, arguments, f"the question is about {name}")
        name, hits = str(result.arguments.get(tool.name_argument, name)), result.records
        can_narrow = result.envelope.get("more") and tool.detail_argument
        if can_narrow and (detail := namesakes.detail_to_search(self.question, name)):
            narrower = result.arguments | {tool.detail_argument: detail}
            narrowed = yield from self._call(tool, narrower, "there are more hits than a search shows")
            hits = [*narrowed.records, *hits]
        searched = str(result.arguments.get(tool.type_argument, "".join(tool.types[:1])))
        hits = list(dict.fromkeys(replace(hit, type=hit.type or searched) for hit in hits))
        # A search for whole records gives only hits whose name is at least similar.
        near = hits if tool.whole_argument in result.arguments else []
        records = records_named(name, hits) or near
        subject = Subject(name, result, records)
        if self.question.which or len(near or records) > 1:
            said = "\n".join(persons_words(self.messages))
            subject.records, subject.unconfirmed = namesakes.choose(self.question, said, name, records, near)
            subject.namesakes = [record for record in records if record not in subject.records]
        headings = [Record(type=record.type, name=record.name) for record in subject.records]
        subject.is_similar = all(fit_of(name, heading) <= Fit.LOOSE for heading in headings)
        return subject

    def _follow_links(self, record: Record) -> Proposing[None]:
        """Look up the record's authors or relatives, if the question asks something about them."""
        links = [one for name in FOLLOWED if name in self.wanted for one in record.leads_to(name)]
        wanted = [name for fields in self.wants_of_links for name in fields]
        if wanted and len(links) <= MOST_FOLLOWED:
            self.linked[record] = []
            for link in links:
                self.linked[record].append((yield from self._complete(link, wanted)))

    def _complete(self, record: Record, wanted: list[str]) -> Proposing[Record]:
        """The record, with what further tools know of the wanted fields."""
        unused = list(self.steps)
        while step := self._next_step(record, wanted, unused):
            tool, arguments = step
            unused.remove(tool)
            result = yield from self._call(tool, arguments, f"it may know more of {record.name}")
            if result.was_stopped:
                self.stopped[record] = result
                break
            if tool.with_defaults(result.arguments) != tool.with_defaults(arguments):
                # The person has corrected the call, so its result is about another record.
                other = result.records[0] if result.records else Record()
                return replace(other, name=other.name or ", ".join(map(str, result.arguments.values())))
            record = _with_result(record, result)
        return record

    def _next_step(
        self, record: Record, wanted: list[str], unused: list[Tool]
    ) -> tuple[Tool, Arguments] | None:
        """A call that may give a missing field, or the identifier that such a call needs."""
        is_whole = record.whole or record.identifiers & self._fetched_whole
        usable = [tool for tool in unused if not (is_whole and tool.gives_whole_records)]
        unsure = () if is_whole else ("birth", "death")  # a search may give only the years
        missing = {name for name in wanted if not record.has(name) or name in unsure}
        for tool in [tool for tool in usable if missing & set(tool.returns) and not _arguments(tool, record)]:
            missing |= {kind for argument in tool.required for kind in argument.takes}
        for tool in sorted(usable, key=lambda tool: not tool.gives_whole_records):
            if missing & set(tool.returns) and (arguments := _arguments(tool, record)):
                return tool, arguments
        return None


def _read_result(call: Call, tool: Tool) -> CallResult:
    value = parsed(call.content)
    envelope = value if isinstance(value, dict) else {}
    if call.failed:
        trouble = "refused" if note(call.message).get("decision") == "refused" else "failed"
        return CallResult(tool, call.arguments, [], trouble, envelope)
    has_our_rows = "origin" in envelope and tool.gives_whole_records
    rows = [*envelope["results"], *envelope.get("similar", [])] if has_our_rows else []
    if has_our_rows and not any("label" in row for row in rows):  # whole records have no label
        records = [Record.from_row(row) for row in rows]
    else:
        found = records_in(value, {field: kind for kind, field in tool.returns.items()})
        records = [replace(record, whole=False) for record in found]
    trouble = "not_in_offline_data" if envelope.get("outcome") == "not_in_offline_data" else "nothing_found"
    return CallResult(tool, call.arguments, records, trouble, envelope)


def _arguments(tool: Tool, record: Record) -> Arguments | None:
    """The record's identifiers as the tool's arguments. None if it lacks one that the tool needs."""
    given = {
        one.name: [value for kind in one.takes for value in record.values(kind)] for one in tool.required
    }
    return {name: values[0] for name, values in given.items()} if all(given.values()) else None


def _with_result(record: Record, result: CallResult) -> Record:
    """The record, with the rows that share an identifier with it or have none that differs."""
    for row in result.records:
        differs = any(record.values(kind) and row.values(kind) for kind in IDENTIFIERS)
        if row.identifiers & record.identifiers or record.gnd in row.values("former_numbers"):
            main, other = (row, record) if row.whole else (record, row)
            record = main.merged_with(replace(other, name=""))
        elif not differs:  # a name or a date in such a row may be anybody's
            record = record.merged_with(replace(row, name="", birth="", death="") if row.name else row)
    return record
