"""Reading a record in lobid's JSON, by the table in `records.fields`."""

import re
from typing import Any

from workshop.records.fields import FIELD_OF, LEFT_OUT, LINKS, READ_APART, ROLES
from workshop.records.identifiers import read_address
from workshop.records.record import ALL_TYPES, GND_URI, IDENTIFIERS, JsonDict, Record, one_date

# Most links under `sameAs` lead to sites that only repeat the GND number.
OTHER_AUTHORITY = re.compile(r"(?:wikidata|viaf|isni|orcid)\.org|hls-dhs-dss\.ch|bnf\.fr|id\.loc\.gov")
FORMS = {"SeriesOfConferenceOrEvent": "series", "UndifferentiatedPerson": "undifferentiated"}
GENDERS = {"weiblich": "female", "female": "female", "männlich": "male", "male": "male"}
EXTRACT = "extract"  # our own key in the offline data, on an entry that has only a few facts of its record


def read_member(member: JsonDict) -> Record:
    """The `Record` for one of lobid's, which calls each record of a result a "member"."""
    return Record.from_row(member_row(member))


def member_row(member: JsonDict) -> JsonDict:
    """The record as `Record.as_row` gives it. A field that the table lacks is kept as `lobid:…`."""
    types = member.get("type") or ["AuthorityResource"]
    row: JsonDict = {
        "name": member["preferredName"],
        "gnd": member["gndIdentifier"],
        "type": _main_type(types),
    }
    for name, values in member.items():
        field = FIELD_OF.get(name)
        if field in LINKS:
            _add_links(row.setdefault(field, []), values, ROLES.get(name, ""))
        elif field:
            row.setdefault(field, []).extend(_texts(values))
        elif name not in READ_APART and name not in LEFT_OUT and isinstance(values, list):
            row[f"lobid:{name}"] = _texts(values)
    _join_values(row)
    row |= _identifiers(member.get("sameAs", ()))
    row["form"] = [FORMS[type] for type in types if type in FORMS]
    if "personalName" in member.get("preferredNameEntityForThePerson", ()):
        row["form"].append("forename")
    row["former_numbers"] = _former_numbers(member)
    row["whole"] = EXTRACT not in member
    return {field: value for field, value in row.items() if value}


def _main_type(types: list[str]) -> str:
    """Our type for a record with these types of lobid's. Family comes first: lobid calls it a person too."""
    return "Family" if "Family" in types else next((one for one in ALL_TYPES if one in types), types[0])


def _texts(values: Any) -> list[str]:
    """The values as text. Of a link that is its label, or else its address."""
    if not isinstance(values, list):
        raise TypeError("lobid gives a field's values as a list")
    texts = [value.get("label") or value.get("id") if isinstance(value, dict) else value for value in values]
    return [str(text) for text in texts if text]


def _add_links(links: list[JsonDict], values: Any, role: str) -> None:
    """Adds each linked record once. lobid has a spouse under `hasSpouse` and `familialRelationship`."""
    for value in values:
        for name in _texts([value]):
            address = value.get("id", "") if isinstance(value, dict) else ""
            link = {"name": name}
            if address.startswith(GND_URI):
                link["gnd"] = address.removeprefix(GND_URI)
            same = [one for one in links if (one["name"], one.get("gnd")) == (name, link.get("gnd"))]
            if role and same and "role" not in same[0]:
                same[0]["role"] = role
            elif role or not same:
                links.append(link | {"role": role} if role else link)


def _join_values(row: JsonDict) -> None:
    """Makes one text of the fields that hold only one. Dates that disagree are kept beside it."""
    for field in ("birth", "death", "published"):
        if dates := row.get(field):
            row[field] = one_date(dates)
            if not all(map(row[field].startswith, dates)):
                row[f"{field}_dates"] = dates
    for field in ("birthplace", "deathplace", "description"):
        row[field] = "; ".join(dict.fromkeys(row.get(field, ())))
    genders = {GENDERS.get(text.rpartition("#")[2].lower()) for text in row.get("gender", ())} - {None}
    row["gender"] = "; ".join(sorted(map(str, genders)))
    row["languages"] = [text.rpartition("/")[2] for text in row.get("languages", ())]


def _identifiers(links: Any) -> JsonDict:
    found: dict[str, dict[str, None]] = {}
    for link in links:
        if OTHER_AUTHORITY.search(link["id"]):
            kind, value = read_address(link["id"])
            found.setdefault(kind, {})[value.replace("-", "") if kind == "orcid" else value] = None
    return {kind: "; ".join(values) for kind, values in found.items() if kind in IDENTIFIERS}


def _former_numbers(member: JsonDict) -> list[str]:
    """The numbers of records that were merged into this one. `(DE-588a)` marks no GND number."""
    old = [one.removeprefix("(DE-588)") for one in member.get("oldAuthorityNumber", ()) if "(DE-588)" in one]
    deprecated = [uri.rpartition("/")[2] for uri in member.get("deprecatedUri", ())]
    return [number for number in dict.fromkeys([*deprecated, *old]) if number != member["gndIdentifier"]]
