"""What one row says about whom it means: the name, the life dates, the occupation."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

from workshop.linking.tables import Row, Table, cell_at
from workshop.records import dates
from workshop.records.dates import Event, LifeDate, life_dates
from workshop.records.names import Name, name_words, other_name, personal_name
from workshop.records.words import fold, occupations_in

LONGEST_NAME = 300
MOST_WORDS = 12
USUAL_HEADERS = {
    "birth": "birth born birthyear birthdate yearofbirth dateofbirth geb geboren geburt geburtsjahr "
    "geburtsdatum naissance datedenaissance",
    "death": "death died deathyear deathdate yearofdeath dateofdeath gest gestorben tod todesjahr sterbejahr "
    "todesdatum sterbedatum deces datededeces",
    "dates": "dates lifedates lifespan lebensdaten datesdevie",
    "occupation": "occupation occupations profession beruf berufe metier",
}
EVENTS: dict[str, Event | None] = {"birth": "birth", "death": "death", "dates": None}
PLACEHOLDERS = {"", "na", "nn", "nan", "null", "none", "unknown", "unbekannt", "inconnu"}
END_OF_NAME = re.compile(rf"[(\[<|*†]|(?:\b{dates.WORDS}\s*)*(?:[-–]\s*)?\d")
NICKNAME = re.compile(r" \([^\W\d]+\) (?=[^\W\d]{2,}(?![.\w]))")  # Annemarie (Miro) Schwarzenbach
FORENAMES_IN_BRACKETS = re.compile(r"^([^\s,(]+) \(([^\d(),]+)\)")  # Ramuz (Charles Ferdinand)


@dataclass(frozen=True)
class Entry:
    text: str
    """The name cell, as typed."""
    type: str
    name: Name
    dates: tuple[LifeDate, ...] = ()
    occupation: str = ""
    doubts: tuple[str, ...] = ()
    """What could not be understood. The program never links such a row by itself."""

    @property
    def empty(self) -> bool:
        return not self.name.words


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def detail_places(table: Table, named: Mapping[str, str | None]) -> dict[str, int]:
    """Where birth, death, dates and occupation are: as named, or under a usual header. `""` turns one off."""
    places = {}
    for detail, headers in USUAL_HEADERS.items():
        usual = set(map(letters, headers.split()))
        found = [place for place, cell in enumerate(table.header) if letters(cell) in usual]
        if column := named.get(detail):
            places[detail] = table.place(column)
        elif column is None and len(found) == 1:
            places[detail] = found[0]
    return places


def read_entry(text: str, type: str = "Person") -> Entry:
    """`Keller, Gottfried (Politiker, 1873-1945)` gives a name, two dates and an occupation."""
    clean = " ".join(re.sub(r"[\u00ad\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFKC", text)).split())
    if len(clean) > LONGEST_NAME or (type == "Person" and len(_split(clean)[0].split()) > MOST_WORDS):
        return Entry(text, type, other_name(""), doubts=("The cell is too long for one name.",))
    if letters(clean) in PLACEHOLDERS:
        return Entry(text, type, other_name(""))
    if type != "Person":
        return Entry(text, type, other_name(clean))
    name, rest = _split(clean)
    entry = Entry(text, type, personal_name(name), occupation=rest)
    if entry.empty:
        return replace(entry, doubts=("The cell does not begin with a name.",))
    return _with_dates(entry, re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", rest), None)


def _split(text: str) -> tuple[str, str]:
    """The name and what follows it, after a bracket, a date or a further comma."""
    text = NICKNAME.sub(" ", re.sub(r"^\W*(?:\d+[.)] +)?", "", text))  # without a bullet or a list number
    text = FORENAMES_IN_BRACKETS.sub(
        lambda found: found[0] if occupations_in(found[2]) else found.expand(r"\1, \2"), text
    )
    end = found.start() if (found := END_OF_NAME.search(text)) else len(text)
    first, *parts = text[:end].split(",")
    # `Gottfried Keller, Schriftsteller` has no forename after its comma.
    forenames = [] if parts and " " in first.strip() and occupations_in(parts[0]) else parts[:1]
    # `Goethe, Johann Wolfgang, von` and `Dumas, Alexandre, fils` go on after the second comma.
    more = [part for part in parts[len(forenames) :] if not name_words(part)]
    rest = [part for part in parts[len(forenames) :] if part not in more]
    return " ".join([",".join([first, *forenames]), *more]), " ".join([*rest, text[end:]]).strip()


def _with_dates(entry: Entry, text: str, event: Event | None) -> Entry:
    if not re.search(r"\d", text):
        return entry
    if found := life_dates(text, event):
        return replace(entry, dates=entry.dates + found)
    return replace(entry, doubts=(*entry.doubts, f"The date {text[:40]!r} was not understood and not used."))


def row_entry(table: Table, row: Row, place: int, details: Mapping[str, int], type: str) -> Entry:
    entry = read_entry(cell_at(row, place), type)
    for detail, event in EVENTS.items():
        entry = _with_dates(entry, cell_at(row, details.get(detail))[:LONGEST_NAME], event)
    if occupation := cell_at(row, details.get("occupation"))[:LONGEST_NAME]:
        entry = replace(entry, occupation=f"{entry.occupation} {occupation}".strip())
    if table.separator and any(cell.strip() for cell in row[len(table.header) :]):
        doubt = f"The row has more cells than the header: does a {table.separator!r} lack quotation marks?"
        entry = replace(entry, doubts=(*entry.doubts, doubt))
    return entry
