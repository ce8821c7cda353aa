"""Web pages, as a browser shows them."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, UnicodeDammit
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, Tag

from workshop.files import decoded
from workshop.rag.formats.contents import Contents
from workshop.rag.formats.plain import only_text
from workshop.rag.formats.tidying import raised, tidied

NOT_TEXT = {"title", "script", "style", "template", "noscript", "nav", "svg", "button", "select", "xml"}
BLOCKS = "p div h1 h2 h3 h4 h5 h6 ul ol dl table blockquote pre section article header footer aside figure hr"
BREAKS = {
    **dict.fromkeys(BLOCKS.split(), "\n\n"),
    **dict.fromkeys(["br", "li", "tr", "dt", "dd", "caption", "figcaption", "address"], "\n"),
    **dict.fromkeys(["td", "th"], " "),
}


def read(data: bytes) -> Contents:
    page = BeautifulSoup(only_text(_markup(data)), "html.parser")
    heading = page.title or page.h1
    lines = [" ".join(line.split()) for line in "".join(_visible(page)).split("\n")]
    return Contents(tidied(heading.get_text()) if heading else "", tidied("\n".join(lines)))


def _markup(data: bytes) -> str:
    """A page may name its encoding. As in a browser, ISO-8859-1 stands for Windows-1252."""
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    if declared in (None, "utf-8", "iso-8859-1"):
        return decoded(data)
    return UnicodeDammit(data, user_encodings=["utf-8", declared, "windows-1252"]).unicode_markup or ""


def _visible(page: Tag) -> Iterator[str]:
    """The page's text in reading order, with a line break wherever a browser would make one."""
    waiting: list[object] = [page]  # not recursion: old pages never close a tag, and so nest very deep
    while waiting:
        part = waiting.pop()
        if isinstance(part, Tag) and part.name not in NOT_TEXT and not part.has_attr("hidden"):
            gap = BREAKS.get(part.name, "")
            yield gap
            waiting += [gap if gap != "\n" else "", *reversed(_inside(part))]
        elif type(part) is NavigableString:  # comments are of another type
            yield re.sub(r"[\r\n]", " ", part)
        elif type(part) is str:
            yield part


def _inside(tag: Tag) -> list[object]:
    if tag.name == "sup" and tag.string:
        return [raised(tag.get_text())]
    return [tag.get_text()] if tag.name == "pre" else list(tag.contents)
