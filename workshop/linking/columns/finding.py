"""Finding the columns that hold the names and their details: as they are named, or under a usual header."""

import re
from collections.abc import Mapping
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.linking.columns.layout import Layout, type_called
from workshop.linking.options import option
from workshop.records.record import ALL_TYPES
from workshop.records.words import fold
from workshop.sources.plumbing.lookups import one_of
from workshop.tables import NoSuchColumn, SeveralSheets, Table, cell_at, read_table

FILLERS = "date datum data jahr year annee anno tag day of de di du d am im le il on in"


def _usual(stems: str, fillers: str = "") -> re.Pattern[str]:
    """A pattern for usual headers: a stem between any fillers, as in `Geb.-Datum` or `Geburtsjahr`."""
    stem, filler = ("|".join(re.escape(fold(word)) for word in text.split()) for text in (stems, fillers))
    around = f"(?:{filler}){{0,3}}" if fillers else ""
    return re.compile(f"{around}(?:{stem}){around}")


def is_called(header: str, usual: re.Pattern[str]) -> bool:
    """Whether the header is a usual one, apart from brackets: `Vorname(n)`. `born in` is a place."""
    words = re.findall(r"[^\W_]+|[*†]", fold(re.sub(r"\(.*?\)|\[.*?\]", "", header[:100])))
    return bool(usual.fullmatch("".join(words))) and words[-1] != "in"


ANY_NAME = _usual("name names namen nom noms fullname personenname person personne persona nomcomplet")
SURNAME = _usual("nachname familienname zuname surname lastname familyname nomdefamille cognome")
FORENAME = _usual(
    "vorname vornamen rufname forename forenames firstname firstnames givenname givennames prenom "
    "prenoms nome"
)
NAME_PART = f"(?:{ANY_NAME.pattern}|{SURNAME.pattern})"
AND = "(?:und|and|et|e)?"
NAME = re.compile(f"{ANY_NAME.pattern}|{NAME_PART}{AND}{FORENAME.pattern}|{FORENAME.pattern}{AND}{NAME_PART}")
"""A header above whole names: `Name`, or one that names both parts, as `Familienname, Vorname` does."""
TYPE = _usual("type typ tipo art kind entitytype entitätentyp entitätstyp satzart satztyp recordtype gndtyp")
GND = _usual("gnd gndid gndnr gndnummer gndnumber gnduri gndurl idgnd")
BIRTH = _usual(
    "* birth born dob yob geb gebdat geboren geburt geburts jahrgang jg naissance né née nascita "
    "nato nata natoa natao",
    FILLERS,
)
DEATH = _usual(
    "† death died dod yod gest gestorben verstorben tod todes sterbe décès décédé décédée mort "
    "morte morto morta mortoa decesso",
    FILLERS,
)
LIFE_DATES = _usual(
    "lifedates lifespan lifetime lebensdaten lebensjahre lebenszeit datesdevie datesbiographiques "
    "datedivita datibiografici estremibiografici birthdeath geburttod gebgest naissancedécès nascitamorte *†"
)
OCCUPATION = _usual(
    "occupation occupations profession professions beruf berufe tätigkeit métier professione occupazione"
)
WHEN = _usual("when briefdatum letterdate dateofletter datedelalettre datadellalettera")
USUAL_HEADERS = {
    "birth": BIRTH,
    "death": DEATH,
    "dates": re.compile(f"dates|{LIFE_DATES.pattern}"),
    "occupation": OCCUPATION,
    "when": WHEN,
}
SIGN_OF_LIFE = re.compile(r"(?i)[*†+]|^\W*[-–]|[-–][\W_]*$|\b(?:geb|gest|b|d|born|died|née?|mort|fl)\b")
SHORTEST_LIFE = 15


def read_names_table(path: Path, column: str | None, sheet: str | None = None) -> Table:
    """The table whose header names `column`, or has a usual header for names."""
    try:
        return read_table(path, column or _is_header_of_names, sheet=sheet)
    except SeveralSheets as error:
        raise WorkshopError(f"{error} Choose one with {option('sheet')}.") from None
    except NoSuchColumn as error:
        raise WorkshopError(f"{error} Name the column of names with {option('column')}.") from None


def _is_header_of_names(cell: str) -> bool:
    return is_called(cell, NAME) or is_called(cell, SURNAME)


def name_column(table: Table, column: str | None) -> int:
    """The place of the column of names: the one that is named, or else the first with a usual header."""
    usual = [cell for header in (SURNAME, NAME) for cell in table.header if is_called(cell, header)]
    return table.place(column or usual[0])


def find_layout(
    table: Table, type: str | None, named: Mapping[str, str | None], reviewed: bool = False
) -> Layout:
    """Find each column. `named` has its header, or None to look for a usual one, or "" to use none."""
    type = type and one_of(type, ALL_TYPES, "type")
    column = name_column(table, named["name"])
    name, forename = _name_places(table, column) if named["forename"] is None else (column, None)
    usual = {"forename": forename, "type": None if type else _type_place(table)}
    usual |= {what: _first_called(table, header) for what, header in USUAL_HEADERS.items()}
    given = {what: table.place(header) for what, header in named.items() if header and what != "name"}
    found = {what: place for what, place in usual.items() if named[what] is None and place is not None}
    places = {what: place for what, place in found.items() if place not in given.values()} | given
    if type and type != "Person" and "type" not in places:  # only persons have the other details
        places = {what: place for what, place in places.items() if what in ("when", "known")}
    for what in ("birth", "death", "dates"):  # the date of a letter must not be taken for its writer's birth
        if what in places and _holds_dates_of_documents(table, what, places):
            if named[what]:
                raise WorkshopError(
                    f"The column {named[what]!r} seems to hold the dates of documents, not of lives. If so, "
                    f"name it only with {option('when')}. If it holds dates of birth, name it only with "
                    f"{option('birth')}."
                )
            del places[what]
    return Layout(table, type or "Person", {"name": name, **places}, reviewed)


def _holds_dates_of_documents(table: Table, what: str, places: dict[str, int]) -> bool:
    """Whether the column is also `when`, or its dates are too close for lives and not marked as such."""
    place = places[what]
    if what != "dates" or place == places.get("when") or is_called(table.header[place], LIFE_DATES):
        return place == places.get("when")
    lives = documents = 0
    for row in table.rows:
        cell = cell_at(row, place)
        years = [int(year) for year in re.findall(r"\d{4}", cell)]
        if years and max(years) - min(years) < SHORTEST_LIFE and not SIGN_OF_LIFE.search(cell):
            documents += 1
        elif years:
            lives += 1
    return documents > lives


def _first_called(table: Table, usual: re.Pattern[str]) -> int | None:
    return next((place for place, cell in enumerate(table.header) if is_called(cell, usual)), None)


def _name_places(table: Table, column: int) -> tuple[int, int | None]:
    """Where the surnames and forenames are. `Name` may hold either, depending on the other headers."""
    header = table.header[column]
    surname, forename = _first_called(table, SURNAME), _first_called(table, FORENAME)
    if is_called(header, FORENAME) or (is_called(header, NAME) and forename is None):
        return (column, None) if surname is None else (surname, column)
    if is_called(header, SURNAME):
        return column, _first_called(table, NAME) if forename is None else forename
    return column, forename if is_called(header, NAME) else None


def _type_place(table: Table) -> int | None:
    """Where the types are. A column called `Typ` that mostly holds words such as `Brief` is not it."""
    for place, header in enumerate(table.header):
        if is_called(header, TYPE):
            stated = [cell_at(row, place) for row in table.rows if cell_at(row, place)]
            if sum(1 for text in stated if type_called(text)) > len(stated) / 2:
                return place
    return None
