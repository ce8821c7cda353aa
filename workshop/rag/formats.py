"""The text in each kind of file."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from workshop.errors import WorkshopError

if TYPE_CHECKING:
    from bs4 import Tag

Contents = tuple[str, dict[str, str]]
"""The file's own title, if it has one, and each of its texts under the name to cite it by."""

NOT_TEXT = {"title", "script", "style", "template", "noscript", "nav", "svg", "button", "select", "xml"}
BLOCKS = "p div h1 h2 h3 h4 h5 h6 ul ol dl table blockquote pre section article header footer aside figure hr"
BREAKS = {
    **dict.fromkeys(BLOCKS.split(), "\n\n"),
    **dict.fromkeys(["br", "li", "tr", "dt", "dd", "caption", "figcaption", "address"], "\n"),
    **dict.fromkeys(["td", "th"], " "),
}
# "Verwal-" and "tung" on two lines are one word; "Sommer-" and "und Winterfahrplan" are not.
BROKEN_WORD = re.compile(
    r"(?<=[a-zß-ÿ])(?:- ?\n(?!(?:und|oder|bis|bzw|sowie|and|or)\b)|\xad ?\n)(?=[a-zß-ÿ])"
)
PLAIN_SPACES = str.maketrans({"\xa0": " ", "\xad": "", "\ufeff": ""})
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(ord("ﬀ"), ord("ﬆ") + 1)}


def tidied(text: str) -> str:
    """The same text whichever system saved it."""
    lines = unicodedata.normalize("NFC", text.translate(PLAIN_SPACES)).splitlines()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def _decoded(data: bytes, name: str, declared: str | None = None) -> str:
    from bs4 import UnicodeDammit

    # As in a browser, a page that declares ISO-8859-1 is read as Windows-1252.
    encodings = ["utf-8", declared if declared and declared != "iso-8859-1" else "cp1252", "cp1252"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise WorkshopError(f"{name} does not look like text. Save it again as UTF-8.")
    return text


def plain_text(data: bytes, name: str) -> Contents:
    return "", {name: _decoded(data, name)}


def markdown(data: bytes, name: str) -> Contents:
    text = tidied(_decoded(data, name))
    heading = re.match(r"(?:---\n(?s:.*?)\n---\n+)?(?:# +(.+)|(.+)\n=+\n)", text)
    return (heading[1] or heading[2] if heading else ""), {name: text}


def web_page(data: bytes, name: str) -> Contents:
    from bs4 import BeautifulSoup
    from bs4.dammit import EncodingDetector

    markup = _decoded(data, name, EncodingDetector.find_declared_encoding(data, is_html=True))
    page = BeautifulSoup(markup, "html.parser")
    heading = page.title or page.h1
    lines = "".join(_visible(page)).split("\n")
    return heading.get_text() if heading else "", {name: "\n".join(" ".join(line.split()) for line in lines)}


def _visible(page: "Tag") -> Iterator[str]:
    """The page's text in reading order, with a line break wherever a browser would make one."""
    from bs4.element import NavigableString, Tag

    waiting: list[object] = [page]  # not recursion: old pages never close a tag, and so nest very deep
    while waiting:
        part = waiting.pop()
        if isinstance(part, Tag) and part.name not in NOT_TEXT and not part.has_attr("hidden"):
            gap = BREAKS.get(part.name, "")
            yield gap
            inside = [part.get_text()] if part.name == "pre" else part.contents
            waiting += [gap if gap != "\n" else "", *reversed(inside)]
        elif type(part) is NavigableString:  # comments are of another type
            yield re.sub(r"[\r\n]", " ", part)
        elif type(part) is str:
            yield part


def pdf(data: bytes, name: str) -> Contents:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    try:
        pages = [page.extract_text() for page in PdfReader(io.BytesIO(data)).pages]
    except (FileNotDecryptedError, DependencyError):
        raise WorkshopError(f"{name} is protected. Print it to a new PDF without protection.") from None
    except Exception as error:  # pypdf lets errors of many kinds out of a damaged file
        raise WorkshopError(f"{name} is damaged, or is not a PDF ({error}).") from None
    mended = (BROKEN_WORD.sub("", page.translate(LIGATURES)) for page in pages)
    # A PDF's own title is too often "Microsoft Word - Dokument1", so the file's name serves.
    return "", {f"{name}, page {number}": page for number, page in enumerate(mended, 1)}


READERS: dict[str, Callable[[bytes, str], Contents]] = {
    **dict.fromkeys([".txt", ".text"], plain_text),
    **dict.fromkeys([".md", ".markdown"], markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], web_page),
    ".pdf": pdf,
}
