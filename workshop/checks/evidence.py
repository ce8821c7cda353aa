"""What the tools returned, without what the model itself put there."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from workshop.checks.identifiers import find_identifiers, normalise
from workshop.checks.records import Record, merged
from workshop.checks.results import read_records
from workshop.records.authorities import AUTHORITIES, PROPERTIES
from workshop.records.words import folded_words
from workshop.transcript import Message, Result, note, parsed, results

NEVER_EVIDENCE = {"query", "note", "source", "outcome", "fixture", "error", "arguments", "searchinfo", "head"}
FAILURE = re.compile(
    r"(?i)\W*(?:\w*error|\w*exception|traceback|fehler|erreur|failed|invalid|not found|nothing found|refused"
    r"|no (?:\w+ )?(?:record|result|match|entry|hit)|kein\w* (?:Treffer|Eintrag|Datensatz)"
    r"|the (?:user|person) (?:refused|declined|rejected))"
)
IS_QUERY = re.compile(r"(?is)\b(?:SELECT|ASK)\b[^{]*\{")
SUPPLIED = re.compile(r"(?i)\bVALUES\s*(\([^)]*\)|[?$]\w+)|(?:\bBIND\s*|(?<=\s))\([^?${}]*\bAS\s+([?$]\w+)")
"""The variables whose values a query states itself."""


class Evidence:
    """The records of one conversation, and the identifiers that the person typed."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.typed = _values_in([message.get("content") for message in messages if _is_typed(message)])
        self._retrieved: dict[str, str] = {}
        self.records = merged(record for result in results(messages) for record in self._read(result))
        self.holders: dict[str, list[Record]] = {}
        for record in self.records:
            record.is_person = _is_person(record)
            for value in record.identifiers:
                self.holders.setdefault(value, []).append(record)

    @cached_property
    def prose_words(self) -> dict[Record, set[str]]:
        return {record: set(folded_words(record.prose)) for record in self.records if record.prose}

    def _read(self, result: Result) -> list[Record]:
        value = parsed(result.content)
        if _is_failure(value):
            return []
        arguments = [result.arguments, value.get("query") if isinstance(value, dict) else None]
        query = next((text for text in _texts_in(arguments) if IS_QUERY.search(text)), "")
        records = list(read_records(_without_echoes(value, query), _kinds_of_variables(query)))
        given = _values_in(arguments)
        for record in records:
            self._drop_given(record, given, bool(query), result)
        records = [record for record in records if not record.is_empty()]
        for record in records:
            self._join_to_subject(record, given, query, is_alone=len(records) == 1)
            record.origins = [_origin(result, value)]
        self._retrieved.update(item for record in records for item in record.identifiers.items())
        return records

    def _drop_given(self, record: Record, given: set[str], is_query: bool, result: Result) -> None:
        """An identifier that the model passed in counts only inside a record that a service filled."""
        echoed = given & record.identifiers.keys()
        has_own_name = any(name not in _texts_in(result.arguments) for name in record.names)
        is_filled = has_own_name or set(record.main_identifiers().values()) - given
        is_confirmed = is_filled and not (is_query or record.prose or record.is_plain_text)
        for value in echoed if not is_confirmed else ():
            if len(echoed) > 1 or value not in self._retrieved:
                del record.identifiers[value]

    def _join_to_subject(self, record: Record, given: set[str], query: str, is_alone: bool) -> None:
        """The row {"hls": "012274"} is about the one record whose identifier the call gave."""
        subjects = [value for value in given if self._retrieved.get(value) in AUTHORITIES and value[0] != "P"]
        if len(subjects) == 1 and not record.names and (is_alone or not record.main_identifiers()):
            if self._retrieved[subjects[0]] not in record.main_identifiers() and not record.prose:
                record.hold(subjects[0], self._retrieved[subjects[0]])
        elif is_alone and not re.search(r"(?i)\b(?:UNION|MINUS|EXISTS)\b", query):
            required = re.split(r"(?i)\bOPTIONAL\b", query)[0]
            for property, value in re.findall(r"""\b(P\d+)>?\s+["']([\w-]+)["']""", required):
                if property in PROPERTIES and value in self.typed:
                    record.hold(value, PROPERTIES[property])


def _is_typed(message: Message) -> bool:
    return message.get("role") in ("user", "system") and note(message).get("origin") != "loop"


def _is_failure(value: Any) -> bool:
    if isinstance(value, dict):
        denies = any(value.get(key) is False for key in ("ok", "found", "success"))
        return denies or bool(FAILURE.match(str(value.get("status", ""))))
    return isinstance(value, str) and bool(FAILURE.match(value))


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)
    elif value is not None:
        yield str(value)


def _values_in(value: Any) -> set[str]:
    """Everything in these texts that could be compared with an identifier."""
    texts = "\n".join(_texts_in(value))
    numbers = {normalise("number", word) for word in re.findall(r"[\w-]+", texts) if re.search(r"\d", word)}
    return numbers | {identifier.value for identifier in find_identifiers(texts)}


def _without_echoes(value: Any, query: str) -> Any:
    if not isinstance(value, dict):
        return value
    value = {key: item for key, item in value.items() if key not in NEVER_EVIDENCE}
    if isinstance(value.get("results"), dict) and "bindings" in value["results"]:
        value["results"] = value["results"]["bindings"]
    if query and isinstance(value.get("results"), list):
        supplied = set(re.findall(r"\w+", " ".join(map(" ".join, SUPPLIED.findall(query)))))
        value["results"] = [_without_supplied(row, supplied, query) for row in value["results"]]
    return value


def _without_supplied(row: Any, supplied: set[str], query: str) -> Any:
    """An identifier that stands in the query as it is stays for now: it may tie the row to a known record."""
    if not supplied or not isinstance(row, dict):
        return row
    return {
        variable: value
        for variable, value in row.items()
        if variable not in supplied or any(found.value in query for found in find_identifiers(str(value)))
    }


def _kinds_of_variables(query: str) -> dict[str, str]:
    """In `wdt:P902 ?x`, ?x is an HLS id whatever the model named it."""
    pairs = re.findall(r"\b(P\d+)>?\s+[?$](\w+)", query)
    return {variable: PROPERTIES[property] for property, variable in pairs if property in PROPERTIES}


def _origin(result: Result, value: Any) -> str:
    fields = value if isinstance(value, dict) else {}
    source = fields.get("source") or ("offline data" if fields.get("fixture") else "")
    tool = result.tool or "a tool"
    return f"{tool}: {source}" if source and isinstance(source, str) else tool


def _is_person(record: Record) -> bool | None:
    """Where the tool does not say: a life, an occupation or a name of the form "Keller, Anna" tells."""
    if record.is_person is not None or not record.names:
        return record.is_person
    if "birth" in record.dates or record.occupations or re.match(r"[^,(]{2,30}, [^\W\d]", record.names[0]):
        return True
    return None
