"""Works and their authors, from Wikidata."""

from typing import Any

from workshop.records.matching import fit_of
from workshop.records.record import Record
from workshop.sources import wikidata
from workshop.sources.local import offline
from workshop.sources.plumbing import endpoints, lookups
from workshop.sources.plumbing.lookups import Found, Lookup, filled, look_up, rows_in
from workshop.sources.wikidata.item_rows import PREFIXES, date_pattern, grouped, label_pattern

MOST_WORKS = 30
MOST_ROWS = 2000
CUT = f"Only the {MOST_WORKS} best known works are shown; there are more."
SOME = "The offline data holds only some of an author's works."


def by_title(title: str, lang: str = "de") -> dict[str, Any]:
    """The works with this title that have an author. A film or an opera of the same name has none."""
    title, lang = lookups.search_text(title, "title"), lookups.language(lang)
    lookup = Lookup("find_work", "wikidata", {"title": title.lower(), "lang": lang})
    return look_up(lookup, lambda: _ask_by_title(title, lang), lambda: _by_title_offline(title)).as_result()


def _ask_by_title(title: str, lang: str) -> Found:
    hits = rows_in(wikidata.ask_search(title, lang, limit=20)["search"])
    matched = {hit["id"]: hit.get("match", {}).get("text", "") for hit in hits}
    items = " ".join(f"wd:{lookups.item_id(item)}" for item in matched)
    works = {work.wikidata: work for work in _works(f"VALUES ?work {{ {items} }}")} if matched else {}
    ranked = [works[item].joined(Record(name=text)) for item, text in matched.items() if item in works]
    return Found([work.as_row() for work in ranked[: wikidata.HITS]])


def _by_title_offline(title: str) -> Found | None:
    found = {item.id for item in offline.search_items(title)}
    works = [work for work in _offline_works() if work.wikidata in found or fit_of(title, work)]
    works.sort(key=lambda work: -fit_of(title, work))
    return Found([work.as_row() for work in works[: wikidata.HITS]]) if works else None


def _offline_works() -> list[Record]:
    return [record for record in offline.item_records() if record.type == "Work"]


def by_author(gnd: str) -> dict[str, Any]:
    """One row for the author, with the works under `works`."""
    gnd = lookups.gnd_number(gnd)
    return look_up(
        Lookup("works_of", "wikidata", {"gnd": gnd}),
        lambda: _of_author(gnd, _works(f'?author wdt:P227 "{gnd}" .')),
        lambda: _by_author_offline(gnd),
    ).as_result()


def _by_author_offline(gnd: str) -> Found | None:
    works = [work for work in _offline_works() if any(one.gnd == gnd for one in work.leads_to("author"))]
    return _of_author(gnd, works, SOME) if works else None


def _of_author(gnd: str, works: list[Record], note: str = "") -> Found:
    if not works:
        return Found([])
    shown = sorted(works[:MOST_WORKS], key=lambda work: work.published or "unknown")
    rows = [filled(name=work.name, published=work.published, wikidata=work.wikidata) for work in shown]
    author = works[0].leads_to("author")[0].as_row() | {"gnd": gnd, "works": rows}
    return Found([author], filled(note=CUT if len(works) > MOST_WORKS else note))


def works_query(pattern: str) -> str:
    """The works that fit a pattern, the best known first. An edition has an author too, and is left out."""
    return f"""{PREFIXES}
SELECT * WHERE {{
{pattern}
?work wdt:P50 ?author .
FILTER NOT EXISTS {{ ?work wdt:P629 [] }}
FILTER NOT EXISTS {{ ?work wdt:P31 wd:Q3331189 }}
OPTIONAL {{ ?work wikibase:sitelinks ?fame }}
OPTIONAL {{ ?work wdt:P227 ?gnd }}
OPTIONAL {{ ?author wdt:P227 ?authorGnd }}
{date_pattern("work", "published")}
{label_pattern("work")}
{label_pattern("author", "authorLabel")}
}} ORDER BY DESC(?fame) ?work LIMIT {MOST_ROWS}"""


def _works(pattern: str) -> list[Record]:
    by_work = grouped(endpoints.ask("wikidata", works_query(pattern)), "work")
    works = [wikidata.item_record(item, rows) for item, rows in by_work.items()]
    return [work for work in works if work.name and work.author]
