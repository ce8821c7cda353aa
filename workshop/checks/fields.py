"""What one field of a tool's result says about its record."""

import re
from functools import lru_cache

from workshop.checks.dates import find_dates, role_named, with_spans_joined
from workshop.checks.identifiers import find_identifiers, normalise
from workshop.checks.records import Record
from workshop.records.authorities import PROPERTIES, has_shape, kinds_named
from workshop.records.words import find_terms

NAME_KEY = re.compile(
    r"(?:.* )?(?:label|names?|title|titel|nom|heading)(?: (?:de|en|fr))?|variants|aliases|person"
)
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
    r"|^(?:\d{4} )?(?:\w+ )?(?:film|novel|Roman|book|play|asteroid"
    r"|street|Straße|ship|school|prize|award)\b(?! \w+(?:or|er))"
)
PROSE_LENGTH = 12
"""A field with more words than this is running text."""


def read_field(record: Record, key: str, text: str, kind: str) -> None:
    """Adds one field to a record. `key` is in plain words; `kind` is its authority, if the query told."""
    kind = kind or _kind_of(key)
    if kind and _read_identifier(record, kind, text):
        return
    if re.fullmatch(r"[\w./-]*\d[\w./-]*", text) and not role_named(key) and key != "passage":
        _read_code(record, text)
    _read_type(record, key, text)
    if NAME_KEY.fullmatch(key) and not OTHER_ENTITY_KEY.search(key) and not text.startswith("http"):
        read_label(record, text)
    elif key in ("category", "type", "licence", "license"):
        _read_identifiers(record, text)
    else:
        read_facts(record, key, text)


def _read_code(record: Record, text: str) -> None:
    """A field that is one word with a digit in it may be an identifier of any kind."""
    certain = [found for found in find_identifiers(text) if found.certain]
    kind, value = certain[0][:2] if certain else ("number", normalise("number", text))
    record.hold(value, kind)


def _read_type(record: Record, key: str, text: str) -> None:
    is_described_as_a_thing = key.endswith(("category", "type", "description")) and THING.search(text)
    is_named_as_a_thing = NAME_KEY.fullmatch(key) and THING_KEY.search(key) and not record.names
    if (key in ("category", "type") and "Person" in text) or _opens_a_biography(record, key, text):
        record.is_person = True
    elif is_described_as_a_thing or (is_named_as_a_thing and not record.is_passage):
        record.is_person = False


def _opens_a_biography(record: Record, key: str, text: str) -> bool:
    """An article's title is no work's when its text goes on: "Ada Muster (1901–1980) was …"."""
    if key not in ("snippet", "extract", "summary") or not record.names:
        return False
    is_about_it = any(word in text[:80] for word in record.names[0].split()[:2])
    return is_about_it and any(date.role == "birth" for date in with_spans_joined(text, find_dates(text)))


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


def read_label(record: Record, label: str) -> None:
    """ "Arendt, Paul | 1873–1913 | Ingenieur": a name, then facts in no fixed order."""
    name, *facts = (part.strip() for part in label.split(" | "))
    record.label = record.label or label
    if name not in record.names:
        record.names.append(name)
    for fact in [*facts, *re.findall(r"\(([^()]*)\)|, (?=\d)(.*)", name)]:
        read_facts(record, "label", "".join(fact))
    _read_identifiers(record, name)


def read_facts(record: Record, key: str, text: str) -> None:
    text = _read_identifiers(record, text)
    is_long = len(text.split()) > PROSE_LENGTH and key != "label" and not OCCUPATION_KEY.search(key)
    if is_long or (record.is_passage and key == "text"):
        record.prose += f" {text}"
    if not re.search("modified|retrieved|timestamp", key):
        _read_dates(record, key, text)
    if not OTHER_ENTITY_KEY.search(key) or OCCUPATION_KEY.search(key) or COUNTRY_KEY.search(key):
        for part in text.split(";"):
            _read_terms(record, key, part.strip())


def _read_dates(record: Record, key: str, text: str) -> None:
    """The field's name gives a date its role, or else the words around it. In running text it has none."""
    for date in find_dates(text):
        role = role_named(key) or ("" if record.prose else date.role)
        record.dates.setdefault(role if role in ("birth", "death") else "", set()).add(date.value)
    for century, year in re.findall(r"\b(\d\d)\d\d[-–/](\d\d)\b(?!-)", text) if record.prose else []:
        record.dates.setdefault("", set()).add(century + year)  # 1939/40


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
