"""PDFs, through PDFium, which is also the viewer in Chrome and Edge."""

import math
import re
import threading
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mode

from workshop.documents import Contents, Unreadable, first_few
from workshop.documents.pdf.drawing import Drawing
from workshop.documents.pdf.entries import with_entries
from workshop.documents.pdf.letters import Letters
from workshop.documents.pdf.pdfium import pdfium, raw
from workshop.documents.pdf.tables import TextOrTable, page_texts, parts_of
from workshop.documents.tidying import HYPHENS, LETTER, tidied_pages

SCAN, FONT, DAMAGE = "a scan or picture", "letters that cannot be decoded", "damage"
NO_TEXT = "no text"
NOTHING_READ = {
    **dict.fromkeys([SCAN, NO_TEXT, ""], ("without text", "A scan needs text recognition (OCR) first.")),
    FONT: ("set in fonts that cannot be decoded", "It needs text recognition (OCR), like a scan."),
    DAMAGE: ("damaged or not a PDF", "Fetch or save it again."),
}
ONE_AT_A_TIME = threading.Lock()  # PDFium crashes if two threads use it

# Below a page's last line may stand its number and its footnotes, and above the first a running head.
LAST_LINE = re.compile(rf"[{HYPHENS}](?<={LETTER}{LETTER}.) *(?=\s*\Z|\n\W*\d|(?:\n[^a-zß-ÿ\n].*){{1,2}}\Z)")
FIRST_WORD = re.compile(r"(?:.*\n){0,3}?([a-zß-ÿ]\S*) ?")
PAGES_NAMED = 5


def read(path: Path) -> Contents:
    with ONE_AT_A_TIME, closing(_opened(path.read_bytes())) as document:
        parts, faults = zip(*(_page(document, number) for number in range(len(document))), strict=True)
        attached = ["attached files"] if document.count_attachments() else []
    texts = tidied_pages(_carried_over(page_texts(list(parts))))
    if not any(texts):
        raise Unreadable(*NOTHING_READ[faults[0]])
    pages = {f"page {number}": text for number, text in enumerate(texts, 1)}
    # A PDF's own title is too often "Microsoft Word - Dokument1", so the file's name serves.
    return Contents("", pages, _by_fault(faults) + attached)


def _opened(data: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("protected by a password", "Open it, and print it to a new PDF.") from None
        raise Unreadable(*NOTHING_READ[DAMAGE]) from None
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        document.close()
        raise Unreadable("a form that only Adobe Reader shows", "Print it to a new PDF there.")
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()  # draws the fields that were filled in without being drawn
    return document


def _page(document: pdfium.PdfDocument, number: int) -> tuple[list[TextOrTable], str]:
    """The page's text and tables, and what keeps them from being all that a viewer shows ("" for nothing)."""
    try:
        page, typed = with_entries(document, number)
        with closing(page):
            drawing = Drawing(page)
            drawing.drop_hidden_text()
            letters = Letters(_upright(page))
            text, in_doubt = letters.read()
            parts = parts_of(letters, drawing.lines()) if text and not page.get_rotation() else []
            fault = FONT if in_doubt else SCAN if drawing.may_show_text(letters.page) else ""
    except pdfium.PdfiumError:
        return [], DAMAGE
    return [*(parts or [text]), *typed], fault or ("" if text or any(typed) else NO_TEXT)


def _upright(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """The text, once the page is turned as a reader would turn it. Sideways, the lines come out of order."""
    text = page.get_textpage()
    places = range(0, text.count_chars(), text.count_chars() // 9 + 1)
    angles = [raw.FPDFText_GetCharAngle(text, at) for at in places if not raw.FPDFText_IsGenerated(text, at)]
    turn = mode(round(-math.degrees(angle) / 90) % 4 * 90 for angle in angles or [0])
    if turn == page.get_rotation():
        return text
    page.set_rotation(turn)
    return page.get_textpage()


def _carried_over(pages: list[str]) -> list[str]:
    """The second half of a word that was broken between two pages, moved to its first half."""
    for number in range(len(pages) - 1):
        page, following = pages[number : number + 2]
        ends = list(LAST_LINE.finditer(page))
        if ends and (rest := FIRST_WORD.match(following, _running_head(page, following))):
            pages[number] = f"{page[: ends[-1].end()]}\n{rest[1]}{page[ends[-1].end() :]}"
            pages[number + 1] = following[: rest.start(1)] + following[rest.end() :]
    return pages


def _running_head(page: str, following: str) -> int:
    """The length of a first line that both pages have, but for their numbers."""
    one, other = (text.partition("\n")[0] for text in (page, following))
    return len(other) + 1 if re.sub(r"\d", "", one) == re.sub(r"\d", "", other) else 0


def _by_fault(faults: tuple[str, ...]) -> list[str]:
    pages = defaultdict(list)
    for number, fault in enumerate(faults, 1):
        if fault:
            pages[fault].append(str(number))
    return [f"{fault} on {_named(numbers)}" for fault, numbers in pages.items()]


def _named(numbers: list[str]) -> str:
    return f"pages {first_few(numbers, PAGES_NAMED)}" if len(numbers) > 1 else f"page {numbers[0]}"
