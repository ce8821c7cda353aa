"""What the tools returned, without what the model itself put there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from workshop.checks.dates import Date, find_dates, recorded_date
from workshop.checks.vocabulary import Words
from workshop.records.authorities import PROPERTIES, kinds_named
from workshop.records.identifiers import find_identifiers, normalise
from workshop.records.reading import records_in
from workshop.records.record import IDENTIFIERS, Record
from workshop.records.words import find_terms, with_broader
from workshop.transcript import Call, Message, note, parsed, results

IS_QUERY = re.compile(r"(?is)\b(?:SELECT|ASK)\b[^{]*\{")
SUPPLIED = re.compile(r"(?i)\bVALUES\s*(\([^)]*\)|[?$]\w+)|(?:\bBIND\s*|(?<=\s))\([^?${}]*\bAS\s+([?$]\w+)")
"""The variables whose values a query states itself."""
FAILURE = re.compile(r"(?i)\W*(?:\w*error|\w*exception|traceback)\b")
SHORT_SPAN = re.compile(r"\b(\d\d)(\d\d)[/–](\d\d)\b")  # 1939/40
VARIABLES = PROPERTIES | {"P569": "birth", "P570": "death", "P577": "published"}


@dataclass(eq=False)
class Held:
    """One record of the conversation, and the values that it bears out."""

    record: Record
    origins: list[str] = field(default_factory=list)
    echoes: set[str] = field(default_factory=set)
    """What the model passed in, and that merely came back."""

    @cached_property
    def text(self) -> str:
        record = self.record
        places = [record.birthplace, record.deathplace, *record.places, *record.countries]
        other = [value for _, value in record.other]
        return "\n".join(
            filter(None, [*record.occupations, *places, record.description, record.role, *other])
        )

    @cached_property
    def identifiers(self) -> dict[str, str]:
        """The kind of each value; empty where the result does not tell."""
        loose = {
            one.value: one.kind * ("/" in self.text[one.start : one.end])
            for one in find_identifiers(self.text)
        }
        named = {normalise("", value): "".join(kinds_named(key)[:1]) for key, value in self.record.other}
        held = named | loose | {value: kind for value, kind in named.items() if kind}
        held |= {value: kind for kind, value in self.record.identifiers}
        return {value: kind for value, kind in held.items() if value not in self.echoes}

    @cached_property
    def dates(self) -> list[tuple[str, Date]]:
        """Each with its event, which is empty for a date in running text."""
        own = [
            (event, recorded_date(getattr(self.record, event))) for event in ("birth", "death", "published")
        ]
        loose = [
            ("", date)
            for date in find_dates(SHORT_SPAN.sub(r"\1\2 \1\3", f"{self.record.name}\n{self.text}"))
        ]
        return [(event, date) for event, date in own if date] + loose

    @cached_property
    def terms(self) -> set[str]:
        """The keys of its occupations and countries."""
        return with_broader(key for term in find_terms(self.text) for key in term.keys)

    @cached_property
    def is_person(self) -> bool:
        record = self.record
        return record.type == "Person" or (not record.type and bool(record.life or ", " in record.name))


class Evidence:
    def __init__(self, messages: Sequence[Message]) -> None:
        self.typed = "\n".join(
            str(message.get("content") or "") for message in messages if _is_typed(message)
        )
        self.counts: set[int] = set()
        """How many rows, works or relatives each result has."""
        self.held: list[Held] = []
        self._by_identifier: dict[tuple[str, str], Held] = {}
        for result in results(messages):
            self._add_result(result)
        self.holders: dict[str, list[Held]] = {}
        for held in self.held:
            for value in held.identifiers:
                self.holders.setdefault(value, []).append(held)
        self.named = [held for held in self.held if held.record.name]
        self.loose = [held for held in self.held if not held.record.name]
        """Passages and rows without a name. They bear a value out, but not whose it is."""

    @cached_property
    def text(self) -> str:
        """All that the person and the tools have said."""
        names = [name for held in self.named for name in (held.record.name, *held.record.variants)]
        origins = {origin for held in self.held for origin in held.origins}
        return "\n".join([self.typed, *names, *(held.text for held in self.held), *origins])

    @cached_property
    def typed_dates(self) -> list[Date]:
        return list(find_dates(self.typed))

    @cached_property
    def typed_terms(self) -> set[str]:
        return {key for term in find_terms(self.typed) for key in term.keys}

    @cached_property
    def words(self) -> Words:
        return Words([self.text])

    def _add_result(self, result: Call) -> None:
        given = list(texts_in(result.arguments))
        query = next((text for text in given if IS_QUERY.search(text)), "")
        records, origin = read_result(result.content, query), _origin(result)
        values = _values_in("\n".join(given))
        subjects = {self._by_identifier.get((kind, value)) for value in values for kind in IDENTIFIERS} - {
            None
        }
        self.counts.add(len(records))
        for record in records:
            is_own = record.name not in ("", *given) or any(
                value not in values for _, value in record.identifiers
            )
            is_record = record.name and record.identifiers  # running text may quote what it was asked
            echoes = set() if is_own and not query and (is_record or not record.description) else values
            # The row {"hls": "012274"} is about the one record whose identifier the call gave.
            about = next(iter(subjects)) if len(subjects) == 1 and not record.name else None
            self._add(record, origin, echoes, about if len(records) == 1 or not record.identifiers else None)

    def _add(self, record: Record, origin: str, echoes: set[str], about: Held | None = None) -> None:
        own = sorted(pair for pair in record.identifiers if pair[1] not in echoes)
        held = about or next(filter(None, map(self._by_identifier.get, own)), None)
        if held is None:
            self.held.append(held := Held(Record(), echoes=set(echoes)))
        else:
            held.echoes |= echoes - {value for _, value in held.record.identifiers}
        held.record = held.record.joined(record) if held.origins else record
        held.echoes -= {value for _, value in own}
        held.origins += [origin] * (origin not in held.origins)
        self._by_identifier |= dict.fromkeys(own, held)
        for kind, related in record.related:
            self.counts.add(len(record.leads_to(kind)))
            self._add(related, origin, echoes)


@lru_cache(maxsize=512)
def read_result(content: str, query: str) -> list[Record]:
    value = parsed(content)
    if _is_failure(value):
        return []
    pairs = re.findall(r"\b(P\d+)>?\s+[?$](\w+)", query)  # in `wdt:P902 ?x`, ?x is an HLS id
    kinds = {variable: VARIABLES[property] for property, variable in pairs if property in VARIABLES}
    if query and isinstance(value, dict) and isinstance(rows := value.get("results"), list):
        supplied = set(re.findall(r"\w+", " ".join(map(" ".join, SUPPLIED.findall(query)))))
        value = [
            {key: row[key] for key in row if key not in supplied} for row in rows if isinstance(row, dict)
        ]
    return [
        _as_passage(record) if record.values("passage") else record for record in records_in(value, kinds)
    ]


def _as_passage(record: Record) -> Record:
    """A passage's title is no subject: whatever it states is held, whoever it is said of."""
    return replace(record, name="", birth="", death="", description=f"{record.name}\n{record.description}")


def is_sourced(value: str, messages: Sequence[Message]) -> bool:
    """Whether the person typed an identifier, or a tool returned it."""
    evidence = Evidence(messages)
    whole = re.compile(rf"(?<![\w-]){re.escape(value)}(?![\w-])", re.IGNORECASE)
    texts = [evidence.typed, *(held.text for held in evidence.held if value not in held.echoes)]
    return value in evidence.holders or value in _values_in(evidence.typed) or any(map(whole.search, texts))


def _is_typed(message: Message) -> bool:
    return message.get("role") in ("user", "system") and note(message).get("origin") != "loop"


def _is_failure(value: Any) -> bool:
    if isinstance(value, dict):
        return any(value.get(key) is False for key in ("ok", "found", "success"))
    return isinstance(value, str) and bool(FAILURE.match(value))


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif value is not None:
        yield str(value)


@lru_cache(maxsize=512)
def _values_in(text: str) -> set[str]:
    """Everything in a text that could be compared with an identifier."""
    numbers = {normalise("", word) for word in re.findall(r"[\w-]+", text) if re.search(r"\d", word)}
    return numbers | {identifier.value for identifier in find_identifiers(text)}


def _origin(result: Call) -> str:
    tool, envelope = result.tool or "a tool", parsed(result.content)
    source = envelope.get("source") if isinstance(envelope, dict) else None
    return f"{tool}: {source}" if isinstance(source, str) else tool
