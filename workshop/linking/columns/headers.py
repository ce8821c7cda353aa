"""The headers that tables usually have, in German, French, Italian and English."""

import re
from functools import lru_cache

from workshop.records.words import fold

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
TYPE_WORDS = {
    "Person": "personen personne persona people personal personalname personenname pers p tp piz 100 600 700",
    "CorporateBody": "körperschaft organisation organization institution firma verein corporate body "
    "corporatename org collectivité personnemorale ente entecollettivo b k tb kiz 110 610 710",
    "SubjectHeading": "sachbegriff sachschlagwort schlagwort subject topic sujet soggetto s ts saz 150 650",
    "PlaceOrGeographicName": "ort geografikum geographikum place geographic lieu luogo g tg gik 151 651 751",
    "Work": "werk œuvre opera titel title u tu wit 130 630 730",
    "ConferenceOrEvent": "konferenz kongress tagung veranstaltung conference congress meeting event congrès "
    "convegno congresso f tf vie 111 611 711",
    "Family": "familie famille famiglia pif",
}
"""With the GND's own codes, and MARC's fields."""
TYPE_BY_WORD = {fold(word): type for type, words in TYPE_WORDS.items() for word in [type, *words.split()]}


@lru_cache
def type_called(cell: str) -> str | None:
    return TYPE_BY_WORD.get(re.sub(r"[\W_]", "", fold(cell)))
