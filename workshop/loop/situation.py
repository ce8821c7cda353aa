"""How far a run has come toward its goal, read from the transcript alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from workshop.checks.identifiers import find_identifiers, kinds_named
from workshop.loop.fitting import Match, Row, fitting, label_of, rows_in, words
from workshop.loop.goal import Goal, Tools, read_goal, route
from workshop.loop.names import possible_names
from workshop.loop.tool import Tool
from workshop.transcript import Message, Result, error_in, last_question, note, persons_words, results

AND = re.compile(r"([\w-]+)\W? (?:and|und|et|sowie|&) (?:(?:of|for|the|von|für|die|de|le) )*([\w-]+)")
FROM_NOW_ON = re.compile(r"(?i)from now on|for the rest|always|ab jetzt|ab sofort|immer|désormais|toujours")
FILLERS = words("id number tell give then return nenne gib dann donne puis")


@dataclass
class Lead:
    """One search, the records that fit, and what later calls added to them."""

    search: Result | None = None
    name: str = ""
    records: list["Record"] = field(default_factory=list)
    match: Match = Match.EXACTLY


@dataclass
class Record:
    label: str
    identifiers: dict[str, str]
    row: Row = field(default_factory=dict)
    followed: set[str] = field(default_factory=set)
    """The tools that have already been asked about it."""


def identifiers_in(row: Row, tool: Tool) -> dict[str, str]:
    return {kind: str(row[field]) for kind, field in tool.returns.items() if row.get(field)}


def _standing_orders(messages: Sequence[Message]) -> str:
    """The system prompt, and what the person said should hold from then on."""
    system = [str(message.get("content")) for message in messages if message.get("role") == "system"]
    return "\n".join([*system, *filter(FROM_NOW_ON.search, persons_words(messages))])


class Situation:
    def __init__(self, messages: Sequence[Message], tools: Tools) -> None:
        self.tools, self.history = tools, messages
        self.messages = messages[last_question(messages) :]
        self.goal: Goal = read_goal("".join(persons_words(self.messages)), tools, _standing_orders(messages))
        self.decisions = {note(message).get("decision") for message in self.messages}
        self.searches: list[Lead] = []
        needed = {kind for tool in tools.values() for kind in tool.needs}
        self._typed = [
            Lead(name=found.value, records=[Record("", self.goal.given | {found.kind: found.value})])
            for found in find_identifiers(self.goal.question)
            if found.kind in needed
        ]
        for result in results(self.messages):
            if (tool := tools.get(result.tool)) and tool.returns:
                (self._follow if tool.needs else self._search)(tool, result)

    def _search(self, tool: Tool, result: Result) -> None:
        name = str(result.arguments.get(tool.subject, ""))
        fit = fitting(rows_in(result.content), name, self.goal.question)
        records = [Record(label_of(row), identifiers_in(row, tool), row) for row in fit.rows]
        self.searches.append(Lead(result, name, records, fit.match))

    def _follow(self, tool: Tool, result: Result) -> None:
        asked = {p.takes: result.arguments.get(p.name) for p in tool.required if p.takes}
        for lead in self._typed + self.searches:
            for record in [r for r in lead.records if asked.items() <= r.identifiers.items()]:
                record.followed.add(tool.name)
                for row in rows_in(result.content):
                    record.identifiers = identifiers_in(row, tool) | record.identifiers
                    record.label = record.label or label_of(row)
                if lead.match is not Match.EXACTLY:  # where names do not decide, the model's choice does
                    lead.records, lead.match = [record], Match.PARTLY

    @property
    def leads(self) -> list[Lead]:
        """The most promising lead for each name. A search that found nothing counts only if all did."""
        best: dict[frozenset[str] | str, Lead] = {}
        for lead in sorted(self._typed + self.searches, key=self._promise):
            best[words(lead.name) if lead.search else lead.name] = lead
        named = [lead for lead in best.values() if lead.match]
        asked = [lead for lead in named if not lead.search or words(lead.name) & words(self.goal.question)]
        return asked or named or sorted(self.searches, key=lambda lead: bool(lead.records))[-1:]

    def _promise(self, lead: Lead) -> tuple[bool, bool, int]:
        steps = self.steps_left(lead.records[0]) if lead.records else []
        return bool(lead.match), len(lead.records) == 1, -len(steps)

    def steps_left(self, record: Record) -> list[Tool]:
        """The tools that can still supply what the record lacks."""
        untried = {name: tool for name, tool in self.tools.items() if name not in record.followed}
        if record.followed:  # its links have been asked for, so a search by name could only add a namesake
            untried = {name: tool for name, tool in untried.items() if tool.needs}
        routes = [route(untried, record.identifiers, kind) for kind in self.goal.wanted]
        return next(filter(None, routes), [])

    def first_step(self) -> Tool | None:
        return route(self.tools, self.goal.given, self.goal.wanted[0])[0] if self.goal.wanted else None

    def open_lead(self) -> Lead | None:
        """The first lead that has not come to one record with no step left."""
        for lead in self.leads:
            if not lead.match or len(lead.records) != 1 or self.steps_left(lead.records[0]):
                return lead
        return None

    def namesakes(self) -> Lead | None:
        """The open lead, if several records bear its very name and fit equally well."""
        lead = self.open_lead()
        undecided = self.goal.wanted and lead and lead.match is Match.EXACTLY and len(lead.records) > 1
        return lead if undecided else None

    def settled(self) -> list[Record]:
        """The records to answer from, once no lead is open."""
        return [lead.records[0] for lead in self.leads] if self.goal.wanted and not self.open_lead() else []

    def failure(self) -> str:
        """The error of the latest call that ran, if it failed."""
        ran = [message for message in self.messages if "arguments" in note(message)]
        return error_in(ran[-1]["content"]) if ran else ""

    def asks_more(self) -> bool:
        """Whether the question goes on to something that no search has covered: "… and Max Frisch"."""
        labels = [record.label for lead in self.searches for record in lead.records]
        covered = words(" ".join([*labels, *(lead.name for lead in self.searches)]))
        sides = [side for pair in AND.findall(self.goal.question) for side in pair]
        if any(" " in name and not words(name) & covered for name in possible_names(self.goal.question)):
            return True
        return any(not kinds_named(side) and not words(side) <= covered | FILLERS for side in sides)


def whole_word(identifier: str) -> re.Pattern[str]:
    """Q6002 is not in Q60025."""
    return re.compile(rf"(?<![^\W_]){re.escape(identifier)}(?![^\W_]|-[\dX]\b)", re.IGNORECASE)


def is_sourced(identifier: str, messages: Sequence[Message]) -> bool:
    """Whether a person typed this identifier, or a tool returned it without having been sent it."""
    whole = whole_word(identifier)
    typed = persons_words(messages) + [str(m.get("content")) for m in messages if m.get("role") == "system"]
    typed += [str(note(m).get("arguments")) for m in messages if note(m).get("decision") == "edited"]
    returned = [found.content for found in results(messages) if not whole.search(str(found.arguments))]
    return any(whole.search(text) for text in typed + returned)
