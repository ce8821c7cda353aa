"""From a name or an identifier to the values that are wanted, along what the tools declare."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from workshop.loop.guide.form import DATES, Form, type_parameter, types_of
from workshop.loop.run import Run, by_loop
from workshop.loop.tool import Tool
from workshop.records.authorities import has_shape
from workshop.records.matching import fit_of, has_detail
from workshop.records.names import Fit
from workshop.records.namesakes import YEAR, bearers, details_in, with_a_year_of
from workshop.records.reading import records_in
from workshop.records.record import IDENTIFIERS, Record
from workshop.transcript import Arguments, note, parsed, proposal, written_call

MOST_RELATED = 3
HALTS = ("refused", "failed")


class Outcome(NamedTuple):
    records: list[Record]
    trouble: str
    """Why there are no records, if there are none: refused, failed, nothing_found or not_in_offline_data."""
    arguments: Arguments
    """What the tool ran with. The person may have corrected it."""
    more: bool = False
    """There are further hits."""


@dataclass
class Subject:
    """One name or identifier of the question, and what was found for it."""

    asked: str
    records: list[Record] = field(default_factory=list)
    trouble: str = "nothing_found"
    more: bool = False
    """There may be namesakes beyond the hits that were shown."""
    is_identifier: bool = False
    namesakes: list[Record] = field(default_factory=list)
    """Bearers of the name that the question rules out."""
    has_other_hits: bool = False
    """A search of no declared type found something, and none of it bears the name."""
    doubt: str = ""
    """Why none of the records can be taken for the one meant."""
    halted: bool = False
    """A wanted value was not looked up, because a call was refused or failed."""


class Route:
    def __init__(self, run: Run, question: str, wants: list[str]) -> None:
        self.run, self.question, self.wants = run, question, wants
        self.searches = [tool for tool in run.tools.values() if tool.is_search]
        self.steps = [tool for tool in run.tools.values() if tool.is_step]
        self.outcomes: dict[str, Outcome] = {}
        self.answered: set[tuple[Tool, str]] = set()  # each tool, with each identifier that it has returned

    def follow(
        self, identifiers: list[str], names: list[str], form: Form, spare: list[str]
    ) -> tuple[list[Subject], list[Subject]]:
        """What was found for the typed identifiers, and for the names.

        If none of the names is found, the model may have taken a bystander's, so the `spare` ones are tried.
        """
        typed = [subject for value in identifiers if (subject := self.by_identifier(value))]
        known = [record for subject in typed for record in subject.records]
        named = [self._named(name, form, known) for name in names]
        if named and all(subject.trouble not in HALTS and not subject.records for subject in named):
            others = [self._named(name, form, known) for name in spare]
            named += [subject for subject in others if subject.records]
        for subject in named or typed:
            subject.records = [self._completed(record, self.wants, subject) for record in subject.records]
        return typed, named

    def leaves_open(self, named: list[Subject]) -> bool:
        """Whether a tool may know more than the route took from it, as one for an author's books does."""
        reached = {kind for tool in self.steps for kind in tool.returns}
        found = [record for subject in named for record in subject.records]
        missing = {want for want in self.wants if any(_lacks(record, want) for record in found)} - reached
        return any(subject.has_other_hits for subject in named) or any(
            missing & set(tool.returns) for tool in self.searches
        )

    def _named(self, name: str, form: Form, known: list[Record]) -> Subject:
        owners = [record for record in known if fit_of(name, record) > Fit.LOOSE]
        is_settled = owners and not details_in(self.question)  # or it may be a namesake's number
        subject = Subject(name, owners) if is_settled else self.by_name(name, form.type)
        self._tell_apart(subject, form.which)
        return subject

    def _tell_apart(self, subject: Subject, which: str) -> None:
        """The form says who is meant, or `not` who. It counts only as far as the question says the same."""
        records, detail = subject.records, details_in(which, also_in=self.question)
        if len(records) < 2 and not subject.more:
            return
        is_negated = which.lower().startswith("not ")
        meant = [record for record in records if detail and has_detail(record, detail) != is_negated]
        if meant := meant or with_a_year_of(self.question, records):
            subject.records, subject.namesakes = meant, [one for one in records if one not in meant]
        elif records and (years := YEAR.findall(detail or self.question * subject.more)):
            more = " There are more of this name than were shown." * subject.more
            subject.doubt = f"No record found has a birth or death in {' or '.join(years)}.{more}"

    def by_name(self, name: str, type: str) -> Subject:
        subject = Subject(name)
        for tool, own_type in self._searches_for(type):
            subject = self._search(tool, name, own_type)
            if subject.records or subject.trouble in HALTS or subject.asked != name:
                break
        return subject

    def _searches_for(self, type: str) -> list[tuple[Tool, str]]:
        """First a search that is made for this type, or for what is wanted: an author is wanted of a work."""
        telling = set(self.wants) - {*IDENTIFIERS, *DATES}
        special = [
            one for one in self.searches if type in one.finds or (one.finds and telling & set(one.returns))
        ]
        type = type or next((types[0] for tool in self.searches if (types := types_of(tool))), "")
        general = [tool for tool in self.searches if not tool.finds and type in (types_of(tool) or [type])]
        return [*((tool, tool.finds[0]) for tool in special), *((tool, type) for tool in general)]

    def _search(self, tool: Tool, name: str, type: str) -> Subject:
        chooses = type_parameter(tool)
        arguments = {tool.subject: name} | (
            {chooses.name: type} if chooses and type in chooses.options else {}
        )
        outcome = self._call(tool, arguments, f"the question is about {name}")
        name = str(outcome.arguments.get(tool.subject, name))
        found = bearers(name, _typed(outcome.records, type if chooses else ""))
        narrows = next((parameter.name for parameter in tool.parameters.values() if parameter.narrows), "")
        in_doubt = outcome.more and (
            len(found) > 1 or (type == "Person" and not any(one.life for one in found))
        )
        if in_doubt and narrows and (detail := details_in(self.question)):
            why = "there are more namesakes than a search shows"
            narrowed = self._call(tool, outcome.arguments | {narrows: detail}, why)
            found = bearers(name, [*_typed(narrowed.records, type), *found])
        has_other_hits = bool(outcome.records) and not found and not types_of(tool)
        return Subject(name, found, outcome.trouble, in_doubt, has_other_hits=has_other_hits)

    def by_identifier(self, value: str) -> Subject | None:
        """None if no tool takes such an identifier."""
        takers = [tool for tool in self.steps if len(tool.required) == 1 and _may_take(tool, value)]
        if not takers:
            return None
        tool = max(takers, key=lambda tool: len(tool.returns))
        outcome = self._call(tool, {tool.required[0].name: value}, f"the question holds {value}")
        return Subject(value, outcome.records, outcome.trouble, is_identifier=True)

    def _completed(self, record: Record, wants: list[str], subject: Subject) -> Record:
        """The record with the wanted values, and those of the persons that it leads to."""
        tried: set[Tool] = set()
        while step := self._next_step(record, wants, tried):
            tool, arguments, gives = step
            tried.add(tool)
            outcome = self._call(tool, arguments, f"it gives {', '.join(gives)}")
            record = _with_results(record, outcome.records)
            if outcome.trouble in HALTS:
                subject.halted = True
                break
        return replace(record, related=tuple(self._related(record, wants, subject)))

    def _related(self, record: Record, wants: list[str], subject: Subject) -> list[tuple[str, Record]]:
        rest = [want for want in wants if not record.leads_to(want)]
        return [
            (kind, self._completed(one, rest, subject))
            if kind in wants and one.type == "Person" and len(record.leads_to(kind)) <= MOST_RELATED
            else (kind, one)
            for kind, one in record.related
        ]

    def _next_step(
        self, record: Record, wants: list[str], tried: set[Tool]
    ) -> tuple[Tool, Arguments, list[str]] | None:
        """The tool that gives most of what is missing, or an identifier that such a tool needs."""
        asked = {tool for tool, value in self.answered if value in {id for _, id in record.identifiers}}
        unused = [tool for tool in self.steps if tool not in tried | asked]
        missing = [want for want in wants if _lacks(record, want)]
        for tool in [tool for tool in unused if tool.returns.keys() & set(missing)]:
            if not _arguments(tool, record):
                missing += [kind for one in tool.required for kind in one.takes if _lacks(record, kind)]
        options = [
            (tool, arguments, gives)
            for tool in unused
            if (arguments := _arguments(tool, record))
            and (gives := [kind for kind in dict.fromkeys(missing) if kind in tool.returns])
        ]
        return max(options, key=lambda option: len(option[2]), default=None)

    def _call(self, tool: Tool, arguments: Arguments, why: str) -> Outcome:
        """Through the gate, like any call. The same call is put to the person once."""
        key = written_call(tool.name, arguments)
        if key not in self.outcomes:
            proposing = {"tool_calls": [proposal(tool.name, arguments)]}
            self.run.carry_out(by_loop("assistant", "", {"recovery": why}) | proposing)
            self.outcomes[key] = outcome = self._outcome(tool, arguments)
            self.answered |= {(tool, value) for one in outcome.records for _, value in one.identifiers}
        return self.outcomes[key]

    def _outcome(self, tool: Tool, proposed: Arguments) -> Outcome:
        noted, value = note(self.run.messages[-1]), parsed(self.run.messages[-1]["content"])
        envelope = value if isinstance(value, dict) else {}
        if not noted["ok"] or envelope.get("error"):
            return Outcome([], "refused" if noted["decision"] == "refused" else "failed", proposed)
        records = records_in(value, {field: kind for kind, field in tool.returns.items()})
        trouble = (
            "not_in_offline_data" if envelope.get("outcome") == "not_in_offline_data" else "nothing_found"
        )
        return Outcome(records, trouble, noted["arguments"], bool(envelope.get("more")))


def _typed(hits: list[Record], type: str) -> list[Record]:
    """A search for persons returns persons, whether or not its rows say so."""
    return [replace(hit, type=hit.type or type) for hit in hits]


def _may_take(tool: Tool, value: str) -> bool:
    return any(has_shape(kind, value) for kind in tool.required[0].takes)


def _lacks(record: Record, kind: str) -> bool:
    """A hit's label has only the years, so a life date that is wanted is fetched in full."""
    if kind in DATES and (kind == "published") != (record.type == "Work"):
        return False  # a work has no birth, and a person no date of publication
    if kind in ("birth", "death"):
        return len(getattr(record, kind)) <= 5
    return not record.values(kind) and not record.leads_to(kind)


def _arguments(tool: Tool, record: Record) -> Arguments | None:
    given = {
        one.name: [value for kind in one.takes for value in record.values(kind)] for one in tool.required
    }
    return {name: values[0] for name, values in given.items()} if all(given.values()) else None


def _with_results(record: Record, results: list[Record]) -> Record:
    """A result is about this record unless it bears another identifier, as it may after a correction."""
    for result in results:
        if result.identifiers & record.identifiers:
            record = record.joined(result)
        elif not any(record.values(kind) and result.values(kind) for kind in IDENTIFIERS):
            record = record.joined(replace(result, name="", birth="", death="") if result.name else result)
    return record
