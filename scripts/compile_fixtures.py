"""Builds the offline graph, its search index and the compiled fixtures.

    python scripts/compile_fixtures.py FACTS WIRE [--out fixtures]

FACTS holds persons.csv, works.csv, others.csv and terms.csv. WIRE holds two searches in lobid-gnd/.
"""

import argparse
import csv
import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from workshop.records.record import Record, spoken, year
from workshop.sources import fixture_files, gnd, offline
from workshop.sources.fixture_files import Fixture, Found
from workshop.sources.offline import Item
from workshop.sources.recordings import filled
from workshop.sources.wikidata import LINKS, PROPERTIES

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
KINDS = {
    "CorporateBody": {"en": "corporate body", "de": "Körperschaft"},
    "PlaceOrGeographicName": {"en": "place", "de": "Geografikum"},
    "SubjectHeading": {"en": "subject", "de": "Sachbegriff"},
}
PUBLISHED_SEARCHES = {
    "Hannah Arendt": "suggest_hannah_arendt.json",
    "Annemarie Schwarzenbach": "suggest_annemarie_schwarzenbach.json",
}
MISSPELT = ("Annemarie Schwartzenbach", "Schwartzenbach, Annemarie", "Schwartzenbach")


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split("|")))


def known_as(person: Row) -> str:
    """The German Wikipedia's title without its qualifier. It may be a pen name that the heading lacks."""
    return re.sub(r" \(.*\)$", "", person["dewiki_title"]) or spoken(person["preferred_name"])


def person_record(row: Row) -> Record:
    name, variants = row["preferred_name"], several(row["variant_names"])
    if known_as(row) not in map(spoken, (name, *variants)):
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


def links(row: Row) -> Row:
    values = {field: row.get(field, "") for field in ("gnd", "wikidata", *LINKS)}
    return filled(**values | {"birth": year(values["birth"]), "death": year(values["death"])})


def person_item(row: Row, terms: Row) -> tuple[Item, Statements]:
    record, name = person_record(row), known_as(row)
    life = f"({year(record.birth)}–{year(record.death)})" if record.birth or record.death else ""
    description = f"{', '.join(record.occupations)} {life}".strip()
    aliases = [
        alias for alias in dict.fromkeys(map(spoken, (record.name, *record.variants))) if alias != name
    ]
    item = Item(
        row["wikidata"], dict.fromkeys(("de", "en", "mul"), name), filled(de=description), aliases, links(row)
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
    author, when = spoken(row["author_name"]), f" ({row['year']})" if row["year"] else ""
    descriptions = {"en": f"{row['form'] or 'work'} by {author}{when}", "de": f"Werk von {author}{when}"}
    item = Item(row["wikidata"], filled(de=row["title_de"], en=row["title_en"]), descriptions, [], links(row))
    return item, [
        ("wdt:P31", terms["literary work"]),
        ("wdt:P50", entity(row["author_wikidata"])),
        ("wdt:P577", date(row["year"])),
        ("wdt:P7937", terms.get("theatre play" if row["form"] == "play" else row["form"], "")),
        ("wdt:P136", entity(row["genre_wikidata"])),
    ]


def other_item(row: Row, terms: Row) -> tuple[Item, Statements]:
    item = Item(row["wikidata"], {"de": row["preferred_name"]}, KINDS[row["type"]], [], links(row))
    return item, [("wdt:P300", text(f"CH-{row['canton_code']}") if row["canton_code"] else "")]


def term_item(row: Row) -> tuple[Item, Statements]:
    return Item(row["id"], filled(en=row["label_en"], de=row["label_de"]), {}, [], {}), []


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
        *((f"wdt:{id}", text(item.links[field])) for field, id in PROPERTIES.items() if field in item.links),
        *own,
    ]
    return (
        entity(item.id)
        + " ;".join(f"\n  {property} {value}" for property, value in statements if value)
        + " .\n"
    )


def graph_lines(items: list[tuple[Item, Statements]], persons: list[Row]) -> Iterator[str]:
    yield f"# Format version {offline.VERSION}. {CREDIT}"
    yield "# P7937 holds the sheet's classification of a work's form. Wikidata's own may differ or be absent."
    yield from (f"@prefix {prefix}: <{address}> ." for prefix, address in PREFIXES.items())
    yield ""
    yield from (turtle(item, statements) for item, statements in items)
    for name in sorted(
        {name for row in persons if row["wikidata"] for name in several(row["occupations_de"])}
    ):
        yield f"{occupation_node(name)} rdfs:label {text(name, 'de')} ."


def index_text(records: list[Record], items: list[Item]) -> str:
    """JSON with one entry on each line, for readable differences."""
    record_lines = ",\n".join(json.dumps(one.as_row(), ensure_ascii=False) for one in records)
    item_lines = ",\n".join(json.dumps(asdict(one), ensure_ascii=False) for one in items)
    heading = f'"version": {offline.VERSION}, "origin": "compiled", "credit": {text(CREDIT)}'
    return f'{{{heading},\n"records": [\n{record_lines}\n],\n"items": [\n{item_lines}\n]}}\n'


def compile_facts(facts: Path, out: Path) -> None:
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
    out.mkdir(parents=True, exist_ok=True)
    (out / "graph.ttl").write_text("\n".join(graph_lines(items, persons)) + "\n", "utf-8", newline="\n")
    (out / "index.json").write_text(index_text(records, [item for item, _ in items]), "utf-8", newline="\n")


def compile_searches(wire: Path, out: Path) -> None:
    """The searches of the lessons that the fact sheet alone would answer differently from lobid."""
    searches = dict.fromkeys(MISSPELT, Found([]))
    for name, file in PUBLISHED_SEARCHES.items():
        searches[name] = gnd.hits(json.loads((wire / "lobid-gnd" / file).read_bytes()))
    for name, found in searches.items():
        fixture_files.write(gnd.search_call(name, "Person"), Fixture(found, recorded=None), out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("facts", type=Path)
    parser.add_argument("wire", type=Path)
    parser.add_argument("--out", type=Path, default=Path(__file__).resolve().parents[1] / "fixtures")
    options = parser.parse_args()
    compile_facts(options.facts, options.out / "offline")
    compile_searches(options.wire, options.out)


if __name__ == "__main__":
    main()
