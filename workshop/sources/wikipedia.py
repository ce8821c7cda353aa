"""Wikipedia's search: the title of the top hit, and a few words from the article."""

import html
import re
from typing import Any

from workshop.sources import arguments, mediawiki, offline
from workshop.sources.recordings import Call, Found, filled, look_up

NOT_WIKIPEDIA = "This sentence was compiled from the offline fact sheet; it is not Wikipedia's text."


def search(query: str, lang: str = "en") -> dict[str, Any]:
    query, lang = arguments.search_text(query, "query"), arguments.language(lang)
    call = Call("search_wikipedia", "wikipedia", {"query": query, "lang": lang})
    return look_up(
        call, lambda: _search(call.address, query), lambda: _search_offline(query, lang)
    ).as_result()


def _search(address: str, query: str) -> Found:
    hits = mediawiki.ask(address, action="query", list="search", srsearch=query, srlimit=1)["query"]["search"]
    rows = [filled(title=hit["title"], snippet=_plain(hit.get("snippet", ""))) for hit in hits[:1]]
    return Found(rows, {"licence": "Wikipedia's contributors, CC BY-SA 4.0"} if rows else {})


def _plain(snippet: str) -> str:
    """Tags go first, so that an escaped `&lt;b&gt;` stays in the text."""
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", "", snippet)).split())


def _search_offline(query: str, lang: str) -> Found | None:
    return None
