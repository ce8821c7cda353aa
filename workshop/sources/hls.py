"""Articles of the Historical Dictionary of Switzerland (HLS), by id. None comes with the package."""

import re
from typing import Any

from workshop.errors import LookupFailed, Rejected, ToolError
from workshop.sources.plumbing import http
from workshop.sources.plumbing.lookups import Found, Lookup, look_up

LICENCE = "CC BY-SA 4.0"
NAMES = {
    "de": "Historisches Lexikon der Schweiz (HLS)",
    "fr": "Dictionnaire historique de la Suisse (DHS)",
    "it": "Dizionario storico della Svizzera (DSS)",
}
BARE_OR_IN_ADDRESS = re.compile(r"([0-9]{1,6})|\S*/articles/([0-9]{6})(?:[/?#]\S*)?")


def article(hls_id: str, lang: str = "de") -> dict[str, str]:
    """The article's `title`, `text`, `source` (the credit, and when it was fetched) and `licence`."""
    if not (written := BARE_OR_IN_ADDRESS.fullmatch(str(hls_id).strip())):
        raise ToolError(f"{str(hls_id)[:80]!r} is not an HLS id. One has six digits, such as 012274.")
    hls_id = (written[1] or written[2]).zfill(6)  # a spreadsheet drops the leading zeros
    lang = str(lang).strip().lower()
    if lang not in NAMES:
        raise ToolError(f"lang is {lang!r}, but the HLS is published in de, fr and it only.")
    lookup = Lookup("hls_article", "hls", {"id": hls_id, "lang": lang})
    address = f"{lookup.address}/{lang}/articles/{hls_id}/"
    reply = look_up(lookup, lambda: _fetch(address, hls_id))
    if not reply.rows:
        raise LookupFailed(
            f"{reply.failure or 'Working offline.'} HLS article {hls_id} was never fetched here, "
            f"and the offline data holds no HLS text. It may well exist: {address}"
        )
    page = reply.rows[0]
    credit = [page["author"], f"«{page['title']}»", NAMES[lang], page["url"]]
    source = f"{', '.join(filter(None, credit))} ({reply.source})"
    return {"title": page["title"], "text": page["text"], "source": source, "licence": LICENCE}


def _fetch(address: str, hls_id: str) -> Found:
    response = http.get(address, accept="text/html")
    if response.status in (404, 410):
        raise Rejected(f"The HLS has no article {hls_id} (HTTP {response.status}).")
    response.check_status()
    page = _read_page(response.text)
    if not page["text"]:
        raise LookupFailed(
            f"The page for HLS id {hls_id} holds no article text. The id may be wrong, "
            "the Wi-Fi may want a login, or the HLS may have changed its pages."
        )
    return Found([{**page, "title": page["title"] or f"HLS {hls_id}", "url": response.url}])


def _read_page(markup: str) -> dict[str, str]:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(markup, "html.parser")
    for aside in page.select(".media-content, #_hls_references"):  # captions and the bibliography
        aside.extract()
    for line_break in page.select("br"):
        line_break.replace_with(" ")
    authors = [author.extract() for author in page.select(".hls-article-text-author")]
    title = page.select_one(".hls-article-title")
    parts = [part for part in page.select(".hls-article-text-unit :is(p, h3, h4)") if _text(part)]
    has_text = any(part.name == "p" for part in parts)
    return {
        "title": _text(title, " ") if title else "",  # the given name and the surname are separate elements
        "author": "; ".join(dict.fromkeys(filter(None, (_text(author, " ") for author in authors)))),
        "text": "\n\n".join(map(_text, parts)) if has_text else "",
    }


def _text(element: Any, between: str = "") -> str:
    return " ".join(element.get_text(between).replace("\xad", "").split())
