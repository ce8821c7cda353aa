"""Reading lobid's JSON-LD into a Record."""

import re

from workshop.records.authorities import read_address
from workshop.records.record import ALL_TYPES, IDENTIFIERS, Record, Row, one_date

PLACES = ("placeOfActivity", "placeOfBusiness", "placeOfConferenceOrEvent")
KEPT_AUTHORITIES = re.compile(r"wikidata\.org|hls-dhs-dss\.ch|viaf\.org|bnf\.fr")
RELATIVES = {
    "hasSpouse": "spouse",
    "hasChild": "child",
    "hasParent": "parent",
    "hasSibling": "sibling",
    "familialRelationship": "relative",  # repeats the four above, so it comes last
}


def read_member(member: Row) -> Record:
    types = member.get("type") or ["AuthorityResource"]
    return Record(
        gnd=member["gndIdentifier"],
        type="Family" if "Family" in types else next((one for one in ALL_TYPES if one in types), types[0]),
        name=member["preferredName"],
        variants=tuple(member.get("variantName", ())),
        birth=one_date(member.get("dateOfBirth", [])),
        death=one_date(member.get("dateOfDeath", [])),
        occupations=_labels(member, "professionOrOccupation"),
        published=one_date(member.get("dateOfPublication", [])),
        birthplace="; ".join(_labels(member, "placeOfBirth")),
        deathplace="; ".join(_labels(member, "placeOfDeath")),
        places=tuple(label for field in PLACES for label in _labels(member, field)),
        countries=_labels(member, "geographicAreaCode"),
        description=" ".join(member.get("biographicalOrHistoricalInformation", [])),
        gender=_gender(member),
        related=_related(member),
        other=_of_conference(member),
        **_same_as(member),
    )


def former_numbers(member: Row) -> list[str]:
    """Those of the records that were merged into this one. `(DE-588a)` and the like are other files'."""
    old = [one.removeprefix("(DE-588)") for one in member.get("oldAuthorityNumber", []) if "(DE-588)" in one]
    return [*(uri.rpartition("/")[2] for uri in member.get("deprecatedUri", [])), *old]


def _labels(member: Row, field: str) -> tuple[str, ...]:
    return tuple(link["label"] for link in member.get(field, []) if "label" in link)


def _gender(member: Row) -> str:
    stated = {link.get("id", "").rpartition("#")[2] for link in member.get("gender", [])}
    return stated.pop() if stated in ({"female"}, {"male"}) else ""


def _of_conference(member: Row) -> tuple[tuple[str, str], ...]:
    held = [("held", day) for day in member.get("dateOfConferenceOrEvent", [])]
    return (*held, ("form", "series")) if "SeriesOfConferenceOrEvent" in member.get("type", ()) else (*held,)


def _related(member: Row) -> tuple[tuple[str, Record], ...]:
    relatives: dict[str, Record] = {}
    for field, role in RELATIVES.items():
        for person in _persons(member, field, role):
            relatives.setdefault(person.gnd or person.name, person)
    authors = [("author", person) for person in _persons(member, "firstAuthor")]
    return (*authors, *(("relatives", person) for person in relatives.values()))


def _persons(member: Row, field: str, role: str = "") -> list[Record]:
    links = [link for link in member.get(field, []) if "label" in link]
    return [
        Record(link.get("id", "").rpartition("/")[2], "Person", link["label"], role=role) for link in links
    ]


def _same_as(member: Row) -> Row:
    """The other authorities' identifiers. Where the links give several of one kind, none is taken."""
    found: dict[str, set[str]] = {}
    for link in member.get("sameAs", []):
        if KEPT_AUTHORITIES.search(link["id"]):
            kind, value = read_address(link["id"])
            found.setdefault(kind, set()).add(value)
    return {kind: found[kind].pop() for kind in IDENTIFIERS[1:] if len(found.get(kind, ())) == 1}
