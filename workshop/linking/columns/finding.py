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
    """`Geb.-Datum`, `date de naissance` and `Geburtsjahr` are each a stem between fillers."""
    stem, filler = ("|".join(re.escape(fold(word)) for word in text.split()) for text in (stems, fillers))
    around = f"(?:{filler}){{0,3}}" if fillers else ""
    return re.compile(f"{around}(?:{stem}){around}")


def is_called(header: str, usual: re.Pattern[str]) -> bool:
    """A remark in brackets does not count: `Vorname(n)`, `geboren (TT.MM.JJJJ)`. `born in` is a place."""
    words = re.findall(r"[^\W_]+|[*†]", fold(re.sub(r"\(.*?\)|\[.*?\]", "", header[:100])))
    return bool(usual.fullmatch("".join(words))) and words[-1] != "in"


NAME = _usual("name names namen nom noms fullname personenname person personne persona nomcomplet")
SURNAME = _usual("nachname familienname zuname surname lastname familyname nomdefamille cognome")
FORENAME = _usual(
    "vorname vornamen rufname forename forenames firstname firstnames givenname givennames prenom "
    "prenoms nome"
)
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
    usual = [cell for header in (SURNAME, NAME) for cell in table.header if is_called(cell, header)]
    return table.place(column or usual[0])


def find_layout(
    table: Table, type: str | None, named: Mapping[str, str | None], reviewed: bool = False
) -> Layout:
    """`named` has the column for each detail. None stands for a usual header, and "" for no column."""
    type = type and one_of(type, ALL_TYPES, "type")
    column = name_column(table, named["name"])
    name, forename = _name_places(table, column) if named.get("forename") is None else (column, None)
    usual = {"forename": forename, "type": None if type else _type_place(table)}
    usual |= {what: _first_called(table, header) for what, header in USUAL_HEADERS.items()}
    given = {what: table.place(header) for what, header in named.items() if header and what != "name"}
    found = {what: place for what, place in usual.items() if named.get(what) is None and place is not None}
    places = {what: place for what, place in found.items() if place not in given.values()} | given
    if type not in (None, "", "Person") and "type" not in places:  # only persons have such details
        places = {what: place for what, place in places.items() if what == "known"}
    places = _without_dates_of_documents(table, places, named)
    return Layout(table, type or "Person", {"name": name, **places}, reviewed)


def _without_dates_of_documents(
    table: Table, places: dict[str, int], named: Mapping[str, str | None]
) -> dict[str, int]:
    """The date of a letter must not be taken for its writer's birth."""
    misread = [what for what in ("birth", "death", "dates") if places.get(what, -1) == places.get("when")]
    if "dates" in places and _holds_dates_of_documents(table, places["dates"]):
        misread.append("dates")
    if column := next(filter(None, map(named.get, misread)), None):
        raise WorkshopError(
            f"The column {column!r} seems to hold the dates of documents, not of lives. If so, name it only "
            f"with {option('when')}. If it holds dates of birth, name it only with {option('birth')}."
        )
    return {what: place for what, place in places.items() if what not in misread}


def _holds_dates_of_documents(table: Table, place: int) -> bool:
    """A header such as `Dates` does not tell. A life is longer, or is marked as a birth or death."""
    if is_called(table.header[place], LIFE_DATES):
        return False
    lives = documents = 0
    for cell in (cell_at(row, place) for row in table.rows):
        years = [int(year) for year in re.findall(r"\d{4}", cell)]
        if years and max(years) - min(years) < SHORTEST_LIFE and not SIGN_OF_LIFE.search(cell):
            documents += 1
        elif years:
            lives += 1
    return documents > lives


def _first_called(table: Table, usual: re.Pattern[str]) -> int | None:
    return next((place for place, cell in enumerate(table.header) if is_called(cell, usual)), None)


def _name_places(table: Table, column: int) -> tuple[int, int | None]:
    """`Name` holds surnames beside `Vorname`, and forenames beside `Surname`."""
    header = table.header[column]
    surname, forename = _first_called(table, SURNAME), _first_called(table, FORENAME)
    if is_called(header, FORENAME) or (is_called(header, NAME) and forename is None):
        return (column, None) if surname is None else (surname, column)
    if is_called(header, SURNAME):
        return column, _first_called(table, NAME) if forename is None else forename
    return column, forename if is_called(header, NAME) else None


def _type_place(table: Table) -> int | None:
    """A column called `Typ` may as well hold `Brief` and `Postkarte`."""
    for place in (place for place, cell in enumerate(table.header) if is_called(cell, TYPE)):
        stated = [text for row in table.rows if (text := cell_at(row, place))]
        if 2 * sum(bool(type_called(text)) for text in stated) > len(stated):
            return place
    return None
