"""A few marks that `anydoc` passes over would change the text, so they are spelt out before it reads.

Left alone, 1951 with a raised 3 gives 19513, 1914-18 with a non-breaking hyphen gives 191418, hidden text
and OpenDocument's comments run into the sentence, and a text box that is fixed to the page is lost.
"""

import io
import re
from collections.abc import Callable
from html import escape, unescape
from zipfile import ZipFile

from workshop.rag.formats.contents import Unreadable
from workshop.rag.formats.tidying import raised

LARGEST_MARKUP = 200_000_000
TOO_LARGE = ("too large", "Split it.")
REST_OF_RUN = r"(?:[^<]++|<(?!/?w:(?:r|pPr)[ >]))*+</w:r>"
FRAME_ON_PAGE = r'(?s)<draw:frame [^>]*text:anchor-type="page"(?:(?!<draw:frame ).)*?</draw:frame>'
PLAIN_SPAN = r"(?:[^<]++|<text:(?:s|tab|line-break)\b[^>]*/>)*+"


def as_shown(data: bytes) -> bytes:
    """The same file without its pictures, and with its text as the page shows it."""
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as original, ZipFile(copy, "w") as changed:
        parts = [
            part for part in original.infolist() if part.filename.endswith((".xml", ".rels", "mimetype"))
        ]
        if sum(part.file_size for part in parts) > LARGEST_MARKUP:
            raise Unreadable(*TOO_LARGE)
        for part in parts:
            markup = original.read(part).decode("utf-8", "surrogateescape")
            markup = _open_document(markup) if part.filename == "content.xml" else _word(markup)
            changed.writestr(part.filename, markup.encode("utf-8", "surrogateescape"))
    return copy.getvalue()


def _word(markup: str) -> str:
    markup = re.sub(r"<w:noBreakHyphen ?/>", "<w:t>-</w:t>", markup)
    markup = _rewritten(markup, rf'<w:vertAlign w:val="superscript" ?/>{REST_OF_RUN}', raised)
    return _rewritten(markup, rf'<w:vanish(?: w:val="(?:1|true|on)")? ?/>{REST_OF_RUN}', lambda text: "")


def _open_document(markup: str) -> str:
    markup = re.sub(r"(?s)<office:annotation[ >].*?(?:</office:annotation>|\Z)", "", markup)
    boxes = "".join(f"<text:p>{frame}</text:p>" for frame in re.findall(FRAME_ON_PAGE, markup))
    markup = re.sub(FRAME_ON_PAGE, "", markup).replace("</office:text>", f"{boxes}</office:text>")
    high = _styles(markup, r'style:text-position="(?:super|[1-9])')
    markup = _rewritten(markup, rf'<text:span text:style-name="(?:{high})">{PLAIN_SPAN}', raised)
    hidden = _styles(markup, 'text:display="none"')
    markup = _rewritten(markup, rf'<text:span text:style-name="(?:{hidden})">{PLAIN_SPAN}', lambda text: "")
    titles = _styles(markup, 'style:parent-style-name="Title"')
    title = rf'(?s)<text:p text:style-name="(?:Title|{titles})">((?:(?!<text:p[ >]).)*?)</text:p>'
    return re.sub(title, r'<text:h text:outline-level="1">\1</text:h>', markup, count=1)


def _styles(markup: str, feature: str) -> str:
    """A pattern for the names of the styles that have this feature."""
    styles = markup.partition("<office:body")[0].split("<style:style ")[1:]
    having = [style for style in styles if re.search(feature, style.partition("</style:style>")[0])]
    names = [name for style in having for name in re.findall(r'style:name="([^"]*)"', style)[:1]]
    return "|".join(map(re.escape, names))


def _rewritten(markup: str, stretch: str, change: Callable[[str], str]) -> str:
    """The markup with the text between the tags changed, in every such stretch."""

    def changed(found: re.Match[str]) -> str:
        return re.sub(r"(?<=>)[^<]+", lambda text: escape(change(unescape(text[0]))), found[0])

    return re.sub(stretch, changed, markup)
