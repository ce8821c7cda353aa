"""Reading records out of a tool's result, whatever its shape."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from workshop.checks.authorities import PROPERTIES, has_shape, kinds_named
from workshop.checks.dates import find_dates, role_named
from workshop.checks.identifiers import find_identifiers, normalise
from workshop.checks.records import Record
from workshop.checks.words import find_terms

NAME_KEY = re.compile(
    r"(?:.* )?(?:label|names?|title|titel|nom|heading)(?: (?:de|en|fr))?|variants|aliases|person"
)
IMAGE_KEY = re.compile(r"\b(?:image|img|depiction|thumbnail|icon|picture|photo|logo|bild)\b")
IMAGE = re.compile(r"(?i)(?:https?:)?//\S*(?:Special:FilePath|\.(?:jpe?g|png|gif|svg|tiff?|webp)\b)\S*")
OCCUPATION_KEY = re.compile(r"occupation|profession|beruf|job|métier")
COUNTRY_KEY = re.compile(r"countr|nation|citizen|geographic area|\bland\b|staat|pays")
OTHER_ENTITY_KEY = re.compile(
    r"\b(?:type|class|instance|genre|gender|place|property|predicate|language|category|collection|form)\b"
    rf"|{OCCUPATION_KEY.pattern}|{COUNTRY_KEY.pattern}"
)
THING_KEY = re.compile(r"\b(?:work|werk|novel|roman|book|play|title|titel|canton|city|subject|concept)\b")
THING = re.compile(
    r"(?i)Körperschaft|Corporate|Schlagwort|SubjectHeading|Geogra|Bauwerk|^Werk|^Work|Organisation|Gliedstaat"
    r"|^(?:\d{4} )?(?:\w+ )?(?:film|novel|Roman|book|play|asteroid|street|Straße|ship|school|prize|award)\b(?! \w+(?:or|er))"
)
PROSE_LENGTH = 12
"""A field with more words than this is running text."""
DEEPEST = 30


def read_records(value: Any, kinds: dict[str, str], key: str = "", depth: int = 0) -> Iterator[Record]:
    """The records in parsed JSON or plain text. `kinds` gives the authority of fields that are known to hold one."""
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
    others = []
    for stem in (
        stem for stem in stems if stem not in own[:1] and stem not in ("id", "concepturi", "wikidata")
    ):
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
                _read_field(record, _words_of(key), _as_text(value), kinds.get(key, ""))
    if not record.names and _looks_like_a_name(parent):
        _read_label(record, parent)
    if OTHER_ENTITY_KEY.search(_words_of(parent)):
        record.is_person = False
    yield from [record, *nested]


def _read_nested(
    record: Record, key: str, value: Any, kinds: dict[str, str], depth: int, has_name: bool
) -> list[Record]:
    """What has a name is a record of its own; what has none, such as a `sameAs` link, describes its parent."""
    found = list(read_records(value, kinds, "row" if isinstance(value, list) else key, depth + 1))
    if not found or not isinstance(value, dict):
        return found
    if found[0].names and re.search(f"{OCCUPATION_KEY.pattern}|{COUNTRY_KEY.pattern}", _words_of(key)):
        _read_facts(record, _words_of(key), found[0].names[0])
    is_detail = not found[0].names and not found[0].is_passage and not OTHER_ENTITY_KEY.search(_words_of(key))
    if is_detail and key != "results" and found[0].could_be(record) and has_name:
        record.absorb(found.pop(0))
    return found


def _is_heading(key: str) -> bool:
    """The field that names the record is read first, before variant names."""
    return key in ("label", "name", "title", "preferredName")


def _as_text(value: Any) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _read_field(record: Record, key: str, text: str, kind: str) -> None:
    kind = kind or _kind_of(key)
    if kind and _read_identifier(record, kind, text):
        return
    if re.fullmatch(r"[\w./-]*\d[\w./-]*", text) and not role_named(key) and key != "passage":
        found = find_identifiers(text)
        record.hold(
            found[0].value if found else normalise("number", text),
            found[0].kind if found and found[0].certain else "number",
        )
    if key in ("category", "type", "description") or key.endswith(" description"):
        record.is_person = True if "Person" in text else False if THING.search(text) else record.is_person
    if NAME_KEY.fullmatch(key) and not OTHER_ENTITY_KEY.search(key) and "/" not in text[:8]:
        record.is_person = (
            False
            if THING_KEY.search(key) and not record.is_passage and not record.names
            else record.is_person
        )
        _read_label(record, text)
    elif key not in ("category", "type", "licence", "license"):
        _read_facts(record, key, text)


@lru_cache(maxsize=1000)
def _kind_of(key: str) -> str:
    return PROPERTIES.get(key.upper()) or next(iter(kinds_named(key)), "")


def _read_identifier(record: Record, kind: str, text: str) -> bool:
    """A field named after an authority may hold its identifier, or just as well a label or an address."""
    values = [normalise(kind, part) for part in text.split("; ")]
    if not all(has_shape(kind, value) for value in values):
        return False
    for value in values:
        record.hold(value, kind)
    return True


def _read_label(record: Record, label: str) -> None:
    """ "Arendt, Paul | 1873–1913 | Ingenieur": a name, then facts in no fixed order."""
    name, *facts = (part.strip() for part in label.split(" | "))
    record.label = record.label or label
    if name not in record.names:
        record.names.append(name)
    for fact in [*facts, *re.findall(r"\(([^()]*)\)|, (?=\d)(.*)", name)]:
        _read_facts(record, "label", "".join(fact))
    _read_identifiers(record, name)


def _read_facts(record: Record, key: str, text: str) -> None:
    text = _read_identifiers(record, text)
    role = role_named(key) if key not in ("label", "text") else ""
    is_prose = len(text.split()) > PROSE_LENGTH and key != "label" and not OCCUPATION_KEY.search(key)
    if is_prose or (record.is_passage and key == "text"):
        record.prose += f" {text}"
    for date in find_dates(text) if not re.search("modified|retrieved|timestamp", key) else []:
        its_role = role if role in ("birth", "death") else "" if record.prose else date.role
        record.dates.setdefault(its_role if its_role != "event" else "", set()).add(date.value)
    for century, year in re.findall(r"\b(\d\d)\d\d[-–/](\d\d)\b(?!-)", text) if record.prose else []:
        record.dates.setdefault("", set()).add(century + year)  # 1939/40
    if not OTHER_ENTITY_KEY.search(key) or OCCUPATION_KEY.search(key) or COUNTRY_KEY.search(key):
        for part in text.split(";"):
            _read_terms(record, key, part.strip())


def _read_terms(record: Record, key: str, text: str) -> None:
    terms = list(find_terms(text))
    occupations = [term for term in terms if term.table == "occupations"]
    record.occupations.update(*(term.keys for term in occupations))
    record.nationalities.update(*(term.keys for term in terms if term.table != "occupations"))
    record.occupation_words += [text[term.start : term.end] for term in occupations]
    if COUNTRY_KEY.search(key) and re.fullmatch("[A-Z]{2}", text):
        record.nationalities.add(text)
    is_occupation = OCCUPATION_KEY.search(key) or (
        key == "label" and re.search(r"(?:er|in|ist|ent|ant|[eo]ur|or|oge)$", text)
    )
    if is_occupation and text.strip() and not any(term.exact for term in occupations):
        record.has_untranslated_occupation = True
        record.occupation_words += [text] * (not occupations)


def _read_identifiers(record: Record, text: str) -> str:
    """Notes the identifiers in a text, and gives the text without them."""
    text = IMAGE.sub("", text) if "//" in text else text
    rest, place = [], 0
    for identifier in find_identifiers(text):
        is_sure = identifier.certain or identifier.kind in identifier.called
        record.hold(identifier.value, identifier.kind if is_sure else "number")
        rest.append(text[place : identifier.start])
        place = identifier.end
    text = " ".join([*rest, text[place:]])
    for number in re.findall(r"(?<![\w.])\d{5,}(?!\w)", text):
        record.hold(number, "number")
    return text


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
    match = re.match(
        r"(?i)[\s*-]*(?:\d+[.)] )?(?:Name: )?([^\d:|(;\t\n]{3,80}?)\s*(?:[:|(;\t\n]|, (?=\d|GND)| [-–—] |$| (?:is|was|has|ist|war|hat|est) )",
        line,
    )
    return match[1] if match and _looks_like_a_name(match[1]) else ""


def _looks_like_a_name(text: str) -> bool:
    words = text.split()
    is_capitalised = 2 <= len(words) <= 5 and all(word[0].isupper() or len(word) <= 3 for word in words)
    return is_capitalised and words[0][0].isupper() and not kinds_named(text) and not role_named(text)


def _read_text(text: str) -> Record:
    record = Record(is_plain_text=True)
    if name := _leading_name(text):
        record.names, record.label = [name], name
    _read_facts(record, "text", text.replace(name, "", 1))
    if not name:
        record.prose = text
    return record
