"""Wikipedia's search: the title of the top hit, and a few words from the article."""

import html
import re
from typing import Any

from workshop.records.record import year
from workshop.sources.local import offline
from workshop.sources.plumbing import lookups, mediawiki
from workshop.sources.plumbing.lookups import Found, Lookup, filled, look_up, rows_in

LIFE = {
    "en": {"birth": "born in", "death": "died in"},
    "de": {"birth": "geboren", "death": "gestorben"},
    "fr": {"birth": "naissance en", "death": "décès en"},
}
QUESTION_WORDS = re.compile(
    r"['’]s\b|\b(who|what|when|was|is|did|of|born|birth|died?|death|year|date|biography"
    r"|wer|wann|wurde|war|geboren|gestorben)\b",
    re.IGNORECASE,
)
NOT_WIKIPEDIA = "This sentence was compiled from the offline fact sheet; it is not Wikipedia's text."


def search(query: str, lang: str = "en") -> dict[str, Any]:
    query, lang = lookups.search_text(query, "query"), lookups.language(lang)
    lookup = Lookup("search_wikipedia", "wikipedia", {"query": query, "lang": lang})
    return look_up(
        lookup, lambda: _search(lookup.address, query), lambda: _search_offline(query, lang)
    ).as_result()


def _search(address: str, query: str) -> Found:
    hits = mediawiki.ask(address, action="query", list="search", srsearch=query, srlimit=1)["query"]["search"]
    rows = [filled(title=hit["title"], snippet=_plain(hit.get("snippet", ""))) for hit in rows_in(hits)[:1]]
    return Found(rows, {"licence": "Wikipedia's contributors, CC BY-SA 4.0"} if rows else {})


def _plain(snippet: str) -> str:
    """Tags go first, so that an escaped `&lt;b&gt;` stays in the text."""
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", "", snippet)).split())


def _search_offline(query: str, lang: str) -> Found | None:
    """A query may be part of a name ("when was Arendt born") or hold one ("Hannah Arendt philosopher")."""
    found = offline.search_items(QUESTION_WORDS.sub(" ", query)) + offline.items_named_in(query)
    hits = [item for item in found if item.descriptions]
    if not hits:
        return None
    title = offline.in_language(hits[0].labels, lang)
    return Found([{"title": title, "snippet": f"{title}: {_facts(hits[0], lang)}."}], {"note": NOT_WIKIPEDIA})


def _facts(item: offline.Item, lang: str) -> str:
    """`Schriftsteller; born in 1819; died in 1890`."""
    description = offline.in_language(item.descriptions, lang)
    life = [
        f"{words} {year(item.row[field])}"
        for field, words in LIFE.get(lang, LIFE["en"]).items()
        if field in item.row
    ]
    occupations = description.partition("(")[0].strip()
    return "; ".join(filter(None, [occupations, *life])) if life else description
