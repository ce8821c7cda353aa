"""The records in what a tool returned: our own rows, a service's JSON, SPARQL rows, CSV or plain text."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from typing import Any

from workshop.records.identifiers import kinds_named, read_address
from workshop.records.record import IDENTIFIERS, LISTS, STORED, JsonDict, Record, one_date

# What other people's tools call the fields of a Record.
FIELDS = {
    "name": r"label|title|preferred name|full name|heading",
    "variants": r"variant names?|alias(es)?|alt label",
    "birthplace": r"place of birth|birth place( label)?",
    "deathplace": r"place of death|death place( label)?",
    "birth": r"((date|year) of )?birth( ?(date|year))?|born|dob|geboren|geburts(jahr|datum)",
    "death": r"((date|year) of )?death( ?(date|year))?|died|dod|gestorben|(todes|sterbe)(jahr|datum)",
    "occupations": r"(profession or )?occupations?( label)?|professions?|jobs?|berufe?",
    "description": r"snippet|abstract|text",
}
NOT_CONTENT = re.compile(
    r"image|depiction|thumbnail|icon|collection|context|described by|licen[cs]e|category"
)
# Keys at the top of a result that tell what was asked and how it went. They hold no facts.
ENVELOPE = re.compile(
    r"query|arguments|searchinfo|head|source|origin|retrieved|fixture|outcome|note|more|error|failure"
)
LIFE = re.compile(r"(?<![\w-])(?P<birth>-?[\dX]{3,4})?\s?[–-]\s?(?P<death>-?[\dX]{3,4})?(?![\w-])")
LEADING_NAME = re.compile(
    r"(?:[-*•]|\d+[.)])? *((?:[^\W\d_a-z][^\W\d_]{0,30}+[.,'’ -]{0,2}+){2,5}?)(?:[:|(;\t–]|(?<=, )(?=\d|GND))"
)
JANUARY_FIRST = "-01-01T00:00:00Z"
"""In a query's result, this may stand for the whole year."""
DEEPEST = 12


def records_in(value: Any, kinds: Mapping[str, str] = {}, depth: int = 0) -> list[Record]:
    """The records in parsed JSON or text. `kinds` names fields with an unusual name: {"id": "wikidata"}."""
    if isinstance(value, list) and depth < DEEPEST:
        if depth and not any(isinstance(item, dict | list) for item in value):  # a row without headers
            return records_in(" | ".join(map(str, value)))
        return [record for item in value for record in records_in(item, kinds, depth + 1)]
    if isinstance(value, dict) and depth < DEEPEST:
        return list(_in_object(value, kinds, depth))
    return [] if value is None else list(_in_text(str(value).removesuffix(".0")))


def _in_object(row: JsonDict, kinds: Mapping[str, str], depth: int) -> Iterator[Record]:
    """The records in a JSON object. With a name, it is one. Without, it holds records or bare values."""
    row = {key: _plain(value) for key, value in row.items() if _is_content(key, at_top=not depth)}
    if any(_field(key) == "name" or key.endswith("Label") for key in row):
        yield _record(_nested_by_label(row), kinds, depth)
        return
    inner = {key: value for key, value in row.items() if isinstance(value, dict | list)}
    for key, value in inner.items():
        if isinstance(value, dict) and " " in key:  # {"Ada Muster": {"gnd": …}}
            value = {"name": key} | value
        yield from records_in(value, kinds, depth + isinstance(value, dict))
    if plain_values := {key: value for key, value in row.items() if key not in inner}:
        yield _record(plain_values, kinds, depth)


@lru_cache(maxsize=1000)
def _is_content(key: str, at_top: bool) -> bool:
    return not (NOT_CONTENT.search(_words(key)) or (at_top and ENVELOPE.fullmatch(key)))


def _plain(value: Any) -> Any:
    """The value of a SPARQL binding."""
    return value["value"] if isinstance(value, dict) and "value" in value and len(value) <= 3 else value


def _nested_by_label(row: JsonDict) -> JsonDict:
    """The row `?work ?workLabel ?author ?authorLabel` as a work with an author inside it."""
    stems = [key.removesuffix("Label") for key in row if key.endswith("Label") and not _field(key)]
    for stem in stems:
        entity = {"name": row.pop(f"{stem}Label"), "id": row.pop(stem, None)}
        is_first = not any(_field(key) == "name" for key in row)
        row |= {"name": entity["name"], f"{stem} id": entity["id"]} if is_first else {stem: entity}
    return row


def _record(row: JsonDict, kinds: Mapping[str, str], depth: int) -> Record:
    fields: dict[str, list[str]] = defaultdict(list)
    related: list[tuple[str, Record]] = []
    nameless = []  # such as the links under sameAs
    for key, values in row.items():
        field = kinds.get(key) or _field(key) or key
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, dict | list):
                for inner in records_in(value, {}, depth + 1):
                    if not inner.name:
                        nameless.append(inner)
                    elif field in STORED:
                        fields[field].append(inner.name)
                    else:
                        related.append((field, inner))
            elif value not in (None, "") and not isinstance(value, bool):
                name, text = _fact(field, str(value).removesuffix(".0"))
                fields[name].append(text)
    return reduce(Record.merged_with, nameless, _from_fields(fields, tuple(dict.fromkeys(related))))


def _fact(field: str, text: str) -> tuple[str, str]:
    """Our field and value for a text. An address, a Q-id or a key like `gndIdentifier` tells the field."""
    kind, value = read_address(text) if text.startswith(("http://", "https://")) else (_kind(field), text)
    if re.fullmatch(r"Q\d+", text) and field != "name":
        kind = "wikidata"
    return (kind, value) if kind in IDENTIFIERS else (field, text)


def _from_fields(fields: dict[str, list[str]], related: tuple[tuple[str, Record], ...]) -> Record:
    """A record from its fields. The name may be a whole label: `Arendt, Hannah | 1906–1975 | Philosophin`."""
    label, *other_names = fields.pop("name", [""])
    name, *parts = label.split(" | ")
    life = next(filter(LIFE.fullmatch, parts), "")
    words = [word for part in parts if part != life for word in part.split("; ")]
    fields["occupations" if life or ", " in name else "detail"][:0] = words
    fields["variants"] += other_names
    types = fields.pop("type", [""])
    stored: JsonDict = {"name": name, "type": "Person" if "Person" in types else types[0]}
    if not (life or stored["type"]):  # Wikidata describes someone as "Swiss writer (1908–1942)"
        life = "; ".join(fields["description"]).partition(")")[0]
    for end, year in zip(("birth", "death"), _life_in(life), strict=True):
        days = [date.removesuffix(JANUARY_FIRST).partition("T")[0] for date in fields.pop(end, [])]
        stored[end] = one_date(days) or year
    for field in fields.keys() & STORED:
        values = tuple(dict.fromkeys(fields.pop(field)))
        stored[field] = values if field in LISTS else "; ".join(values)
    other = [(field, value) for field, values in fields.items() for value in dict.fromkeys(values)]
    return Record(**stored, related=related, other=tuple(other))


def _life_in(text: str) -> tuple[str, str]:
    """The birth and death that a text ends with, if it has no other years."""
    found = next((span for span in LIFE.finditer(text) if span["birth"] or span["death"]), None)
    if found and len(re.findall(r"[\dX]{3,4}", text)) <= 2 and text.endswith(found[0].rstrip()):
        return found["birth"] or "", found["death"] or ""
    return "", ""


def _in_text(text: str) -> Iterator[Record]:
    """The records in a text. A paragraph is `field: value` lines, CSV, a list of names, or a description."""
    for block in filter(str.strip, re.split(r"\n\s*\n", text)):
        lines = [line for line in block.splitlines() if line.strip()]
        pairs = dict(line.partition(": ")[::2] for line in lines)
        separator = next((sign for sign in ",;\t" if "name" in map(_field, lines[0].split(sign))), "")
        if "name" in map(_field, pairs) and all(pairs.values()):
            yield _record(pairs, {}, 0)
        elif separator and len(lines) > 1:
            header, *rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            yield from (_record(dict(zip(header, row, strict=False)), {}, 0) for row in rows)
        else:
            is_list = sum(bool(LEADING_NAME.match(line)) for line in lines) > 1
            yield from map(_description, lines if is_list else [block])


def _description(text: str) -> Record:
    found = LEADING_NAME.match(text)
    return Record(name=found[1].strip(" ,") if found and not kinds_named(found[1]) else "", description=text)


def _words(key: str) -> str:
    """`dateOfBirth` and `date_of_birth` give `date of birth`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\W]+", " ", key).lower().strip()


@lru_cache(maxsize=1000)
def _kind(key: str) -> str:
    """The authority that a key names, or "": `gndIdentifier` gives `gnd`."""
    return "".join(kinds_named(_words(key))[:1])


@lru_cache(maxsize=1000)
def _field(key: str) -> str:
    """The field of a `Record` that a key stands for, or "": `dateOfBirth` gives `birth`."""
    words = _words(key)
    return next((field for field in STORED if re.fullmatch(f"{field}|{FIELDS.get(field, field)}", words)), "")
