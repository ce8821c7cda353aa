"""Reading records out of a tool's result, whatever its shape."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from workshop.checks.dates import role_named
from workshop.checks.fields import (
    COUNTRY_KEY,
    NAME_KEY,
    OCCUPATION_KEY,
    OTHER_ENTITY_KEY,
    read_facts,
    read_field,
    read_label,
)
from workshop.checks.records import Record
from workshop.records.authorities import kinds_named

IMAGE_KEY = re.compile(r"\b(?:image|img|depiction|thumbnail|icon|picture|photo|logo|bild)\b")
LEADING_NAME = re.compile(
    r"(?i)[\s*-]*(?:\d+[.)] )?(?:Name: )?([^\d:|(;\t\n]{3,80}?)\s*"
    r"(?:[:|(;\t\n]|, (?=\d|GND)| [-–—] |$| (?:is|was|has|ist|war|hat|est) )"
)
DEEPEST = 30


def read_records(value: Any, kinds: dict[str, str], key: str = "", depth: int = 0) -> Iterator[Record]:
    """The records in parsed JSON or plain text. `kinds` names the fields known to hold an identifier."""
    if depth > DEEPEST:
        yield _read_text(str(value))
    elif isinstance(value, dict):
        for fields in _entities(value):
            yield from _read_fields(fields, kinds, key, depth)
    elif isinstance(value, list):
        is_row = key == "row" and not any(isinstance(item, dict | list) for item in value)
        for item in [" | ".join(map(str, value))] if is_row else value:
            yield from read_records(item, kinds, "row" if isinstance(item, list) else key, depth + 1)
    elif rows := _table_rows(str(value)):
        yield from read_records(rows, kinds, key, depth + 1)
    elif value is not None:
        yield from map(_read_text, _entries(str(value)))


@lru_cache(maxsize=1000)
def _words_of(key: str) -> str:
    """ "dateOfBirth" and "date_of_birth" give "date of birth"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\W]+", " ", key).lower().strip()


def _entities(row: dict[str, Any]) -> list[dict[str, Any]]:
    """A row of `?work ?workLabel ?author ?authorLabel` speaks of two entities. The first keeps the rest."""
    row = {key: _plain(value) for key, value in row.items()}
    stems = [
        key for key in row if f"{key}Label" in row or str(row[key]).startswith("http://www.wikidata.org/e")
    ]
    own = [stem for stem in stems if not OTHER_ENTITY_KEY.search(_words_of(stem))]
    further = [stem for stem in stems if stem not in [*own[:1], "id", "concepturi", "wikidata"]]
    others = []
    for stem in further:
        fields = [key for key in row if re.match(rf"{re.escape(stem)}(?:$|[A-Z_])", key)]
        others.append({key: row.pop(key) if stem in own or key == stem else row[key] for key in fields})
    return [row, *others]


def _plain(value: Any) -> Any:
    """The value of a SPARQL binding."""
    return value["value"] if isinstance(value, dict) and "value" in value and len(value) <= 3 else value


def _read_fields(fields: dict[str, Any], kinds: dict[str, str], parent: str, depth: int) -> Iterator[Record]:
    record, nested = Record(is_passage="passage" in fields), []
    has_name = any(NAME_KEY.fullmatch(_words_of(key)) for key in fields)
    for key, values in sorted(fields.items(), key=lambda field: not _is_heading(field[0])):
        if IMAGE_KEY.search(_words_of(key)):
            continue
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, dict | list):
                nested += _read_nested(record, key, value, kinds, depth, has_name)
            elif value is not None and not isinstance(value, bool):
                read_field(record, _words_of(key), _as_text(value), kinds.get(key, ""))
    if not record.names and _looks_like_a_name(parent):
        read_label(record, parent)
    if OTHER_ENTITY_KEY.search(_words_of(parent)):
        record.is_person = False
    yield from [record, *nested]


def _read_nested(
    record: Record, key: str, value: Any, kinds: dict[str, str], depth: int, has_name: bool
) -> list[Record]:
    """What has a name is a record; what has none, such as a `sameAs` link, describes its parent."""
    found = list(read_records(value, kinds, "row" if isinstance(value, list) else key, depth + 1))
    if not found or not isinstance(value, dict):
        return found
    if found[0].names and re.search(f"{OCCUPATION_KEY.pattern}|{COUNTRY_KEY.pattern}", _words_of(key)):
        read_facts(record, _words_of(key), found[0].names[0])
    is_detail = not found[0].names and not found[0].is_passage and not OTHER_ENTITY_KEY.search(_words_of(key))
    if is_detail and key != "results" and found[0].could_be(record) and has_name:
        record.absorb(found.pop(0))
    return found


def _is_heading(key: str) -> bool:
    """The field that names the record is read first, before variant names."""
    return key in ("label", "name", "title", "preferredName")


def _as_text(value: Any) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _table_rows(text: str) -> list[dict[str, str]]:
    """The rows of CSV text whose first line has a column for the name."""
    heading, _, rest = text.partition("\n")
    for separator in ",;\t":
        columns = heading.strip().split(separator)
        if len(columns) > 1 and rest and any(NAME_KEY.fullmatch(column.lower()) for column in columns):
            return [
                dict(zip(columns, row, strict=False))
                for row in csv.reader(rest.splitlines(), delimiter=separator)
            ]
    return []


def _entries(text: str) -> list[str]:
    """Plain text has a record on each line, unless its lines are "field: value" or it is running text."""
    entries = []
    for block in re.split(r"\n\s*\n", text):
        lines = [line for line in block.splitlines() if line.strip()]
        entries += lines if sum(bool(_leading_name(line)) for line in lines) > 1 else [block]
    return entries


def _leading_name(line: str) -> str:
    match = LEADING_NAME.match(line)
    return match[1] if match and _looks_like_a_name(match[1]) else ""


def _looks_like_a_name(text: str) -> bool:
    words = text.split()
    is_capitalised = 2 <= len(words) <= 5 and all(word[0].isupper() or len(word) <= 3 for word in words)
    return is_capitalised and words[0][0].isupper() and not kinds_named(text) and not role_named(text)


def _read_text(text: str) -> Record:
    record = Record(is_plain_text=True)
    if name := _leading_name(text):
        record.names, record.label = [name], name
    read_facts(record, "text", text.replace(name, "", 1))
    if not name:
        record.prose = text
    return record
