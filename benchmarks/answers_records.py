"""Right statements about every field of a whole GND record, made from lobid's JSON and not by our reader."""

import gzip
import json
import re
import zlib

from workshop.records import record
from workshop.records.record import GND_URI, TYPES

# This file also runs in release 0.2, where the function has another name.
forename_first = getattr(record, "forename_first", None) or record.spoken

# Each takes the record's name and the field's values. A field that is not listed takes ANY_FIELD.
ANY_FIELD = ["The record of {name} has: {values}.", "Im Datensatz von {name} steht:\n{lines}"]
WORDINGS = {
    "dateOfBirth": ["{name} was born in {values}.", "Geburtsdatum: {values}"],
    "dateOfDeath": ["{name} died in {values}.", "{name} ist {values} gestorben."],
    "dateOfEstablishment": ["It was founded in {values}.", "{name} wurde {values} gegründet."],
    "placeOfBirth": ["{name} was born in {values}.", "{name} est né à {values}."],
    "professionOrOccupation": ["{name} war {values}.", "Occupations of {name}:\n{lines}"],
    "variantName": ["{name} is also known as {values}.", "Andere Namen:\n{lines}"],
    "pseudonym": ["{name} used the pen name {values}.", "{values} ist ein Pseudonym von {name}."],
    "publication": ["{name} wrote {quoted}.", "Titel von {name}:\n{lines}"],
    "biographicalOrHistoricalInformation": ["The note on {name} says: {quoted}", "{name}: {values}"],
    "deprecatedUri": ["{name} formerly had the GND numbers {values}.", "Frühere Nummern: {values}"],
}
ADDRESSES = {
    "VIAF id": r"viaf\.org/viaf/(\d+)",
    "ISNI": r"isni\.org/isni/(\w+)",
    "Wikidata id": r"wikidata\.org/entity/(Q\d+)",
    "HLS id": r"hls-dhs-dss\.ch/\w+/articles/(\d+)",
    "LCCN": r"id\.loc\.gov/.*/(\w+)$",
    "BnF id": r"bnf\.fr/.*/cb(\w+)",
}
NOT_STATED = {"type", "@context", "sameAs", "depiction", "gender", "languageCode", "oldAuthorityNumber"}


def members(folder):
    packed = [gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("*.jsonl.gz"))]
    single = [path.read_bytes() for path in sorted(folder.glob("*.json"))]
    return [json.loads(text) for text in [*b"\n".join(packed).splitlines(), *single] if text]


def type_of(member):
    return next(type for type in TYPES if type in member["type"])


def name_of(member):
    heading = member["preferredName"]
    return forename_first(heading) if type_of(member) == "Person" else heading


def whose_number(member):
    return f"GND {member['gndIdentifier']} is {name_of(member)}."


def right_statements(member):
    """One for each field and each other identifier. The record's number chooses among the wordings."""
    name = name_of(member)
    for field, values in member.items():
        if isinstance(values, list) and field not in NOT_STATED and "NameEntity" not in field:
            texts = [_written(field, value) for value in values[:8]]
            wordings = WORDINGS.get(field.removesuffix("AsLiteral"), ANY_FIELD)
            yield wordings[zlib.crc32(f"{member['id']}{field}".encode()) % 2].format(
                name=name,
                values="; ".join(texts),
                quoted=" and ".join(f'"{text}"' for text in texts),
                lines="\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1)),
            )
    for kind, address in ADDRESSES.items():
        for link in member.get("sameAs", []):
            if found := re.search(address, link["id"]):
                yield f"The {kind} of {name} is {found[1]}."


def _written(field, value):
    if not isinstance(value, dict):
        return value.removeprefix(GND_URI)
    label = value.get("label", value.get("id"))
    if re.match("has|famil|acquaint|professional|pseudonym|realId|firstAuthor", field):
        name = label if ":" in label else forename_first(label)  # a family's heading is not turned round
        return f"{name} (GND {value['id'].removeprefix(GND_URI)})"
    if re.match("affiliation|succeeding|preceding|related(Work|Corporate)", field):
        return f"{label}, GND {value['id'].removeprefix(GND_URI)}"
    return label


def wrong_statements(member):
    """Each with the value that a marker has to quote."""
    name, number = name_of(member), member["gndIdentifier"]
    invented = f"{number[:3]}{(int(number[3]) + 1) % 10}{number[4:]}"
    yield invented, f"The GND number of {name} is {invented}."
    for link in [*member.get("familialRelationship", []), *member.get("affiliation", [])][:1]:
        another = link["id"].removeprefix(GND_URI)
        yield another, f"The GND number of {name} is {another}."
    if born := re.match(r"\d{4}", "".join(member.get("dateOfBirth", []))):
        year = str(int(born[0]) - 7)
        yield year, f"{name} was born in {year}."
