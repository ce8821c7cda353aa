"""Wikipedia's search: the title of the top hit, and a few words from the article."""

import html
import re
from typing import Any

from workshop.records.record import year
from workshop.sources import wikidata
from workshop.sources.local import offline
from workshop.sources.plumbing.lookups import Found, Lookup, look_up, rows_in, search_text, without_empty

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
    """The top hit's `title` and `snippet`. Offline, the snippet is a sentence of our own."""
    query, lang = search_text(query, "query"), wikidata.language(lang)
    lookup = Lookup("search_wikipedia", "wikipedia", {"query": query, "lang": lang})
    return look_up(lookup, lambda: _ask(lookup.address, query), lambda: _offline(query, lang)).as_result()


def _ask(address: str, query: str) -> Found:
    reply = wikidata.ask_api(address, action="query", list="search", srsearch=query, srlimit=1)
    if not (hits := rows_in(reply["query"]["search"])):
        return Found([])
    # Tags go first, so that an escaped `&lt;b&gt;` stays in the text.
    snippet = html.unescape(re.sub(r"<[^<>]*>", "", hits[0].get("snippet", "")))
    row = without_empty(title=hits[0]["title"], snippet=" ".join(snippet.split()))
    return Found([row], {"licence": "Wikipedia's contributors, CC BY-SA 4.0"})


def _offline(query: str, lang: str) -> Found:
    """A sentence on the item that the query names, in part ("when was Arendt born") or among other words."""
    found = offline.search_items(QUESTION_WORDS.sub(" ", query)) + offline.items_named_in(query)
    if not (item := next((item for item in found if item.descriptions), None)):
        return Found([])
    title, facts = offline.in_language(item.labels, lang), offline.in_language(item.descriptions, lang)
    wording = LIFE.get(lang, LIFE["en"])
    if life := [f"{wording[end]} {year(item.row[end])}" for end in wording if end in item.row]:
        occupations = facts.partition("(")[0].strip()
        facts = "; ".join(filter(None, [occupations, *life]))
    return Found([{"title": title, "snippet": f"{title}: {facts}."}], {"note": NOT_WIKIPEDIA})
