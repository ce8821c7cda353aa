"""What the tools returned, without what the model itself put there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from workshop.checks.retrieved import Retrieved, Source, Value, facts_of
from workshop.checks.vocabulary import Words
from workshop.records.identifiers import PROPERTIES, find_identifiers, normalise
from workshop.records.reading import records_in
from workshop.records.record import IDENTIFIERS, Record
from workshop.transcript import Call, Message, parsed, persons_words, results

IS_QUERY = re.compile(r"(?is)\b(?:SELECT|ASK)\b[^{]*\{")
SUPPLIED = re.compile(r"(?i)\bVALUES\s*(\([^)]*\)|[?$]\w+)|(?:\bBIND\s*|(?<=\s))\([^?${}]*\bAS\s+([?$]\w+)")
"""The variables whose values a query states itself."""
FAILURE = re.compile(r"(?i)\W*(?:\w*error|\w*exception|traceback)\b")
FIELD_OF_PROPERTY = PROPERTIES | {"P569": "birth", "P570": "death", "P577": "published"}


class Evidence:
    """The records of a conversation, each once, and the words of the person."""

    def __init__(self, messages: Sequence[Message]) -> None:
        prompts = [str(message.get("content")) for message in messages if message.get("role") == "system"]
        self.typed = "\n".join([*prompts, *persons_words(messages)])
        self.records: list[Retrieved] = []
        self.row_counts: set[int] = set()
        self._by_identifier: dict[tuple[str, str], Retrieved] = {}
        for call in results(messages):
            self._add_result(call)

    @cached_property
    def background(self) -> str:
        """What an answer may repeat although it is in no record."""
        return "\n".join([self.typed, *{origin for one in self.records for origin in one.origins}])

    @cached_property
    def text(self) -> str:
        """All that the person and the tools have said."""
        return "\n".join([self.background, *(text for one in self.records for _, text in one.facts)])

    @cached_property
    def words(self) -> Words:
        return Words([self.text])

    def sources(self, value: Value, among: Sequence[Retrieved] | None = None) -> list[Source]:
        """The records that have the value, each with the field that holds it."""
        records = self.records if among is None else among
        return [Source(one, field) for one in records for field in one.fields_with(value)]

    def _add_result(self, call: Call) -> None:
        arguments = list(texts_in(call.arguments))
        records, given = records_of(call), _values_in("\n".join(arguments))
        origin = _origin(call)
        self.row_counts.add(len(records))
        asked = {self._by_identifier.get((kind, value)) for value in given for kind in IDENTIFIERS} - {None}
        for record in records:
            same = None
            if len(asked) == 1 and not record.name and (len(records) == 1 or not record.identifiers):
                (same,) = asked  # the row {"hls": "012274"} is about the one whose identifier the call gave
            has_new_number = any(value not in given for _, value in record.identifiers)
            is_filled = not _query(call) and (has_new_number or record.name not in ("", *arguments))
            self._add(record, origin, given, is_filled, same)

    def _add(
        self,
        record: Record,
        origin: str,
        given: frozenset[str],
        is_filled: bool,
        same: Retrieved | None = None,
    ) -> Retrieved:
        """A value that the model has `given` counts only in a field of a record that the tool has filled."""
        facts = [
            (field, text if is_filled and field != "description" else _without(given, text))
            for field, text in facts_of(record)
        ]
        identifiers = [fact for fact in facts if fact[0] in IDENTIFIERS and fact[1]]
        retrieved = same or self._known(record, identifiers) or Retrieved(record)
        if not retrieved.origins:
            self.records.append(retrieved)
        retrieved.add(record, facts, origin)
        self._by_identifier |= dict.fromkeys(identifiers, retrieved)
        for field, related in record.related:
            linked = self._add(replace(related, role=""), origin, given, is_filled)
            linked.linked_from[Source(retrieved, field, related.role)] = None
        return retrieved

    def _known(self, record: Record, identifiers: list[tuple[str, str]]) -> Retrieved | None:
        """Two GND records stay apart even if they share a VIAF id, as a pen name and its author may."""
        for known in filter(None, map(self._by_identifier.get, identifiers)):
            if not record.gnd or known.record.gnd in ("", record.gnd):
                return known
        return None


def is_sourced(value: str, messages: Sequence[Message]) -> bool:
    """Whether the person typed an identifier, or a tool returned it."""
    evidence = Evidence(messages)
    if value in _values_in(evidence.typed) or any(value in one.identifiers for one in evidence.records):
        return True
    whole = re.compile(rf"(?<![\w-]){re.escape(value)}(?![\w-])", re.IGNORECASE)
    facts = [text for one in evidence.records for _, text in one.facts]
    return any(map(whole.search, [evidence.typed, *facts]))


def records_of(call: Call) -> list[Record]:
    return [] if call.failed else _read(call.content, _query(call))


def _query(call: Call) -> str:
    return next(filter(IS_QUERY.search, texts_in(call.arguments)), "")


@lru_cache(maxsize=512)
def _read(content: str, query: str) -> list[Record]:
    value = parsed(content)
    if _is_failure(value):
        return []
    pairs = re.findall(r"\b(P\d+)>?\s+[?$](\w+)", query)  # in `wdt:P902 ?x`, ?x is an HLS id
    fields = {variable: FIELD_OF_PROPERTY[one] for one, variable in pairs if one in FIELD_OF_PROPERTY}
    if query and isinstance(value, dict) and isinstance(rows := value.get("results"), list):
        supplied = set(re.findall(r"\w+", " ".join(map(" ".join, SUPPLIED.findall(query)))))
        rows = [row for row in rows if isinstance(row, dict)]
        value = [{key: row[key] for key in row if key not in supplied} for row in rows]
    return [_as_passage(one) if one.values("passage") else one for one in records_in(value, fields)]


def _as_passage(record: Record) -> Record:
    """A passage may speak of anyone, so its title does not tell whose its values are."""
    return replace(record, name="", birth="", death="", description=f"{record.name}\n{record.description}")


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
def _values_in(text: str) -> frozenset[str]:
    """Everything in a text that could be an identifier."""
    numbers = {normalise("", word) for word in re.findall(r"[\w-]+", text) if re.search(r"\d", word)}
    return frozenset(numbers | {identifier.value for identifier in find_identifiers(text)})


def _without(given: frozenset[str], text: str) -> str:
    for found in reversed(find_identifiers(text) if given else []):
        if found.value in given:
            text = text[: found.start] + text[found.end :]
    return "" if normalise("", text) in given else text


def _origin(call: Call) -> str:
    tool, result = call.tool or "a tool", parsed(call.content)
    source = result.get("source") if isinstance(result, dict) else None
    return f"{tool}: {source}" if isinstance(source, str) else tool
