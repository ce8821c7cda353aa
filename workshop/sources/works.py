"""Works and their authors, from Wikidata."""

import re
from typing import Any

from workshop.records.matching import fit_of
from workshop.records.record import Record
from workshop.sources import sparql, wikidata
from workshop.sources.local import offline
from workshop.sources.plumbing.lookups import (
    Found,
    Lookup,
    gnd_number,
    look_up,
    rows_in,
    search_text,
    without_empty,
)
from workshop.sources.wikidata import items

MOST_WORKS = 30
CUT = f"Only the {MOST_WORKS} best known works are shown; there are more."
SOME = "The offline data holds only some of an author's works."


def by_title(title: str, lang: str = "de") -> dict[str, Any]:
    """The works with this title that have an author. A film or an opera of the same name has none."""
    title, lang = search_text(title, "title"), wikidata.language(lang)

    def live() -> Found:
        hits = rows_in(wikidata.ask_search(title, lang, limit=20)["search"])
        matched = {hit["id"]: hit.get("match", {}).get("text", "") for hit in hits}
        listed = " ".join(f"wd:{item}" for item in matched if re.fullmatch("Q[0-9]+", item))
        works = {work.wikidata: work for work in _ask(f"VALUES ?work {{ {listed} }}")} if listed else {}
        ranked = [
            works[item].merged_with(Record(name=text)) for item, text in matched.items() if item in works
        ]
        return Found([work.as_row() for work in ranked[: wikidata.HITS]])

    def in_offline_data() -> Found:
        found = {item.id for item in offline.search_items(title)}
        works = [work for work in _offline_works() if work.wikidata in found or fit_of(title, work)]
        works.sort(key=lambda work: -fit_of(title, work))
        return Found([work.as_row() for work in works[: wikidata.HITS]])

    lookup = Lookup("find_work", "wikidata", {"title": title.lower(), "lang": lang})
    return look_up(lookup, live, in_offline_data).as_result()


def by_author(gnd: str) -> dict[str, Any]:
    """One row for the author, with the works under `works`."""
    gnd = gnd_number(gnd)

    def live() -> Found:
        return _author_with(gnd, _ask(f'?author wdt:P227 "{gnd}" .'))

    def in_offline_data() -> Found:
        works = [work for work in _offline_works() if any(one.gnd == gnd for one in work.leads_to("author"))]
        return _author_with(gnd, works, SOME)

    return look_up(Lookup("works_of", "wikidata", {"gnd": gnd}), live, in_offline_data).as_result()


def _author_with(gnd: str, works: list[Record], note: str = "") -> Found:
    if not works:
        return Found([])
    shown = sorted(works[:MOST_WORKS], key=lambda work: work.published or "unknown")
    rows = [without_empty(name=work.name, published=work.published, wikidata=work.wikidata) for work in shown]
    author = works[0].leads_to("author")[0].as_row() | {"gnd": gnd, "works": rows}
    return Found([author], without_empty(note=CUT if len(works) > MOST_WORKS else note))


def _offline_works() -> list[Record]:
    return [record for record in offline.item_records() if record.type == "Work"]


def _ask(pattern: str) -> list[Record]:
    """The works that fit a pattern, the best known first. An edition has an author too, and is left out."""
    query = f"""{items.PREFIXES}
SELECT * WHERE {{
{pattern}
?work wdt:P50 ?author .
FILTER NOT EXISTS {{ ?work wdt:P629 [] }}
FILTER NOT EXISTS {{ ?work wdt:P31 wd:Q3331189 }}
OPTIONAL {{ ?work wikibase:sitelinks ?fame }}
OPTIONAL {{ ?work wdt:P227 ?gnd }}
OPTIONAL {{ ?author wdt:P227 ?authorGnd }}
{items.date_pattern("work", "published")}
{items.label_pattern("work")}
{items.label_pattern("author", "authorLabel")}
}} ORDER BY DESC(?fame) ?work LIMIT 2000"""
    return [
        work for work in items.records(sparql.ask("wikidata", query), "work") if work.name and work.author
    ]
