"""Builds the offline data: python scripts/compile_fixtures.py FACTS GND [--out fixtures/offline]

FACTS holds persons.csv, works.csv, others.csv and terms.csv. GND holds whole records as lobid serves them:
lassberg-circle.jsonl.gz and lobid-*.json.
"""

import argparse
import csv
import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from urllib.parse import quote

from workshop.records.fields import LEFT_OUT
from workshop.records.record import GND_URI, Record, forename_first, year
from workshop.sources.local.lobid_rows import EXTRACT, OTHER_AUTHORITY
from workshop.sources.local.offline import Item
from workshop.sources.plumbing.lookups import without_empty
from workshop.sources.wikidata.items import PROPERTIES

Row = dict[str, str]
Statements = list[tuple[str, str]]

CREDIT = (
    "Compiled from a fact sheet, not a copy of Wikidata. Data: GND and Wikidata (CC0), "
    "HLS (CC BY-SA), PMB of the ACDH-CH (CC BY, CC BY-SA), ZBW and others: see docs/sources.md."
)
PREFIXES = {
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "schema": "http://schema.org/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
GENDERS = "https://d-nb.info/standards/vocab/gnd/gender"
KINDS = {
    "CorporateBody": {"en": "corporate body", "de": "Körperschaft"},
    "PlaceOrGeographicName": {"en": "place", "de": "Geografikum"},
    "SubjectHeading": {"en": "subject", "de": "Sachbegriff"},
}
# The HLS ids come from the HLS and from Wikidata. Whether a GND record links to the HLS, we do not know.
ADDRESSES = {
    "wikidata": "http://www.wikidata.org/entity/",
    "viaf": "http://viaf.org/viaf/",
    "bnf": "http://catalogue.bnf.fr/ark:/12148/cb",
}


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split("|")))


def known_as(person: Row) -> str:
    """The German Wikipedia's title without its qualifier. It may be a pen name that the heading lacks."""
    return re.sub(r" \(.*\)$", "", person["dewiki_title"]) or forename_first(person["preferred_name"])


def person_record(row: Row) -> Record:
    name, variants = row["preferred_name"], several(row["variant_names"])
    if known_as(row) not in map(forename_first, (name, *variants)):
        variants += (known_as(row),)
    occupations = several(row["occupations_de"])
    return Record(
        row["gnd"],
        "Person",
        name,
        variants,
        row["birth"],
        row["death"],
        occupations,
        row["wikidata"],
        row["hls"],
        row["viaf"],
        row["bnf"],
        gender=row["gender"],
    )


def work_record(row: Row) -> Record:
    author = Record(row["author_gnd"], "Person", row["author_name"], wikidata=row["author_wikidata"])
    return Record(
        row["gnd"],
        "Work",
        row["title_de"],
        several(row["title_en"]),
        wikidata=row["wikidata"],
        published=row["year"],
        related=(("author", author),),
    )


def other_record(row: Row) -> Record:
    return Record(row["gnd"], row["type"], row["preferred_name"], wikidata=row["wikidata"], hls=row["hls"])


def extract_member(record: Record) -> dict:
    """What the fact sheet knows of a GND record, in lobid's shape."""
    authors = [{"id": GND_URI + one.gnd, "label": one.name} for one in record.leads_to("author")]
    return without_empty(
        gndIdentifier=record.gnd,
        preferredName=record.name,
        type=[record.type],
        variantName=record.variants,
        dateOfBirth=record.values("birth"),
        dateOfDeath=record.values("death"),
        dateOfPublication=record.values("published"),
        professionOrOccupation=[{"label": label} for label in record.occupations],
        gender=[{"id": f"{GENDERS}#{gender}"} for gender in record.values("gender")],
        firstAuthor=authors,
        sameAs=[{"id": start + one} for kind, start in ADDRESSES.items() for one in record.values(kind)],
        **{EXTRACT: True},
    )


def whole_members(folder: Path) -> Iterator[dict]:
    """The facts of whole records, without the fields and the links that nothing reads."""
    with gzip.open(folder / "lassberg-circle.jsonl.gz") as lines:
        members = [
            *map(json.loads, lines),
            *(json.loads(one.read_bytes()) for one in sorted(folder.glob("*.json"))),
        ]
    for member in members:
        links = [
            {"id": link["id"]} for link in member.get("sameAs", []) if OTHER_AUTHORITY.search(link["id"])
        ]
        yield without_empty(
            **{name: value for name, value in member.items() if name not in LEFT_OUT} | {"sameAs": links}
        )


def item_row(record: Record) -> dict:
    """What our queries would read of the item."""
    if record.type == "Work":
        return record.as_row()
    name = forename_first(record.name) if record.type == "Person" else record.name
    return replace(record, name=name, type="", variants=(), occupations=(), gender="").as_row()


def person_item(row: Row, terms: Row) -> tuple[Item, Statements]:
    record, name = person_record(row), known_as(row)
    life = f"({year(record.birth)}–{year(record.death)})" if record.birth or record.death else ""
    description = f"{', '.join(record.occupations)} {life}".strip()
    aliases = [
        alias
        for alias in dict.fromkeys(map(forename_first, (record.name, *record.variants)))
        if alias != name
    ]
    item = Item(
        row["wikidata"],
        dict.fromkeys(("de", "en", "mul"), name),
        without_empty(de=description),
        aliases,
        item_row(replace(record, name=name)),
    )
    return item, [
        ("wdt:P31", terms["human"]),
        ("wdt:P21", terms.get(row["gender"], "")),
        ("wdt:P569", date(record.birth)),
        ("wdt:P570", date(record.death)),
        *(("wdt:P106", occupation_node(occupation)) for occupation in record.occupations),
    ]


def work_item(row: Row, terms: Row) -> tuple[Item, Statements]:
    """Every work is a literary work, as in Wikidata. Its form is the sheet's own classification."""
    author, when = forename_first(row["author_name"]), f" ({row['year']})" if row["year"] else ""
    descriptions = {"en": f"{row['form'] or 'work'} by {author}{when}", "de": f"Werk von {author}{when}"}
    item = Item(
        row["wikidata"],
        without_empty(de=row["title_de"], en=row["title_en"]),
        descriptions,
        [],
        item_row(work_record(row)),
    )
    return item, [
        ("wdt:P31", terms["literary work"]),
        ("wdt:P50", entity(row["author_wikidata"])),
        ("wdt:P577", date(row["year"])),
        ("wdt:P7937", terms.get("theatre play" if row["form"] == "play" else row["form"], "")),
        ("wdt:P136", entity(row["genre_wikidata"])),
    ]


def other_item(row: Row, terms: Row) -> tuple[Item, Statements]:
    item = Item(
        row["wikidata"], {"de": row["preferred_name"]}, KINDS[row["type"]], [], item_row(other_record(row))
    )
    return item, [("wdt:P300", text(f"CH-{row['canton_code']}") if row["canton_code"] else "")]


def term_item(row: Row) -> tuple[Item, Statements]:
    return Item(row["id"], without_empty(en=row["label_en"], de=row["label_de"]), {}, [], {}), []


def entity(id: str) -> str:
    return f"wd:{id}" if id else ""


def text(value: str, language: str = "") -> str:
    return json.dumps(value, ensure_ascii=False) + (f"@{language}" if language else "")


def date(value: str) -> str:
    """Like Wikidata, the graph holds a bare year as its first of January."""
    return f'"{(value + "-01-01")[:10]}T00:00:00Z"^^xsd:dateTime' if value else ""


def occupation_node(name: str) -> str:
    """The sheet names occupations but has no Wikidata ids for them, and none is made up."""
    return f"<urn:occupation:{quote(name)}>"


def turtle(item: Item, own: Statements) -> str:
    statements = [
        *(("rdfs:label", text(label, language)) for language, label in item.labels.items()),
        *(("schema:description", text(words, language)) for language, words in item.descriptions.items()),
        *(("skos:altLabel", text(alias, "mul")) for alias in item.aliases),
        *((f"wdt:{id}", text(item.row[field])) for field, id in PROPERTIES.items() if field in item.row),
        *own,
    ]
    return (
        entity(item.id)
        + " ;".join(f"\n  {property} {value}" for property, value in statements if value)
        + " .\n"
    )


def graph_lines(items: list[tuple[Item, Statements]], persons: list[Row]) -> Iterator[str]:
    yield f"# {CREDIT}"
    yield "# P7937 holds the sheet's classification of a work's form. Wikidata's own may differ or be absent."
    yield from (f"@prefix {prefix}: <{address}> ." for prefix, address in PREFIXES.items())
    yield ""
    yield from (turtle(item, statements) for item, statements in items)
    for name in sorted(
        {name for row in persons if row["wikidata"] for name in several(row["occupations_de"])}
    ):
        yield f"{occupation_node(name)} rdfs:label {text(name, 'de')} ."


def one_a_line(values: list[dict], between: str) -> str:
    return between.join(json.dumps(value, ensure_ascii=False) for value in values) + "\n"


def compile_facts(facts: Path, gnd: Path, out: Path) -> None:
    persons, works, others, terms = (
        read_table(facts / f"{name}.csv") for name in ("persons", "works", "others", "terms")
    )
    ids = {row["label_en"]: entity(row["id"]) for row in terms}
    tables = [
        (persons, person_record, person_item),
        (works, work_record, work_item),
        (others, other_record, other_item),
    ]
    records = [record(row) for rows, record, _ in tables for row in rows]
    items = [item(row, ids) for rows, _, item in tables for row in rows if row["wikidata"]]
    items += map(term_item, terms)
    members = {record.gnd: extract_member(record) for record in records if record.gnd}
    members |= {member["gndIdentifier"]: member for member in whole_members(gnd)}
    item_lines = one_a_line([asdict(item) for item, _ in items], ",\n")
    files = {
        "gnd.jsonl": one_a_line(list(members.values()), "\n"),
        "wikidata.json": f'{{"credit": {text(CREDIT)},\n"items": [\n{item_lines}]}}\n',
        "graph.ttl": "\n".join(graph_lines(items, persons)) + "\n",
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (out / name).write_text(content, "utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("facts", type=Path)
    parser.add_argument("gnd", type=Path)
    parser.add_argument("--out", type=Path, default=Path(__file__).resolve().parents[1] / "fixtures/offline")
    options = parser.parse_args()
    compile_facts(options.facts, options.gnd, options.out)


if __name__ == "__main__":
    main()
