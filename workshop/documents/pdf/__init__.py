"""PDFs, through PDFium, which is also the viewer in Chrome and Edge."""

import math
import re
import threading
from contextlib import closing
from ctypes import c_ushort
from pathlib import Path
from statistics import mode

import pypdfium2 as pdfium
from pypdfium2 import raw

from workshop.documents import Contents, Unreadable
from workshop.documents.pdf.drawing import Drawing
from workshop.documents.pdf.letters import Letters
from workshop.documents.pdf.tables import TextOrTable, page_texts, parts_of
from workshop.documents.tidying import HYPHENS, LETTER
from workshop.listing import first_few

SCAN, FONT, DAMAGE, NO_TEXT = "a scan or picture", "letters that cannot be decoded", "damage", "no text"
NEEDS_OCR = ("without text", "A scan needs text recognition (OCR) first.")
REFUSALS = {
    FONT: ("set in fonts that cannot be decoded", "It needs text recognition (OCR), like a scan."),
    DAMAGE: ("damaged or not a PDF", "Fetch or save it again."),
}
WRITTEN_ON_TOP = {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP}
ONE_AT_A_TIME = threading.Lock()  # PDFium crashes if two threads use it

# Below a page's last line may stand its number and its footnotes, and above the first a running head.
LAST_LINE = re.compile(rf"[{HYPHENS}](?<={LETTER}{LETTER}.) *(?=\s*\Z|\n\W*\d|(?:\n[^a-zß-ÿ\n].*){{1,2}}\Z)")
FIRST_WORD = re.compile(r"(?:.*\n){0,3}?([a-zß-ÿ]\S*) ?")


def read(path: Path) -> Contents:
    with ONE_AT_A_TIME, closing(_open(path.read_bytes())) as document:
        parts, faults = zip(*(_page(document, number) for number in range(len(document))), strict=True)
        attached = ["attached files"] if document.count_attachments() else []
    texts = _join_across_pages(list(page_texts(parts)))
    if not any(texts):
        raise Unreadable(*REFUSALS.get(faults[0], NEEDS_OCR))
    gaps = [f"{fault} on {_pages_with(fault, faults)}" for fault in dict.fromkeys(faults) if fault]
    # A PDF's own title is too often "Microsoft Word - Dokument1", so the file's name serves.
    return Contents("", {f"page {number}": text for number, text in enumerate(texts, 1)}, gaps + attached)


def _pages_with(fault: str, faults: tuple[str, ...]) -> str:
    numbers = [str(number) for number, found in enumerate(faults, 1) if found == fault]
    return f"pages {first_few(numbers)}" if len(numbers) > 1 else f"page {numbers[0]}"


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("protected by a password", "Open it, and print it to a new PDF.") from None
        raise Unreadable(*REFUSALS[DAMAGE]) from None
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        document.close()
        raise Unreadable("a form that only Adobe Reader shows", "Print it to a new PDF there.")
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()  # draws the fields that were filled in without being drawn
    return document


def _page(document: pdfium.PdfDocument, number: int) -> tuple[list[TextOrTable], str]:
    """The page's text and tables, and the reason why some of it could not be read, or ""."""
    try:
        page, typed = _with_entries(document, number)
        with closing(page):
            drawing = Drawing(page)
            drawing.drop_hidden_text()
            letters = Letters(_upright_text(page))
            text, in_doubt = letters.read()
            parts = parts_of(letters, drawing.lines()) if text else []
            fault = FONT if in_doubt else SCAN if drawing.seems_scanned(letters.page) else ""
    except pdfium.PdfiumError:
        return [], DAMAGE
    return [*(parts or [text]), *typed], fault or ("" if text or any(typed) else NO_TEXT)


def _with_entries(document: pdfium.PdfDocument, number: int) -> tuple[pdfium.PdfPage, list[str]]:
    """The page with what was typed into its fields or onto it, and the typed texts that it cannot draw."""
    page, kinds, undrawn = document[number], set(), []
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        entry = raw.FPDFPage_GetAnnot(page, place)
        kinds.add(kind := raw.FPDFAnnot_GetSubtype(entry))
        is_hidden = raw.FPDFAnnot_GetFlags(entry) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if kind == raw.FPDF_ANNOT_FREETEXT and not is_hidden and not raw.FPDFAnnot_HasKey(entry, b"AP"):
            size = raw.FPDFAnnot_GetStringValue(entry, b"Contents", None, 0)
            raw.FPDFAnnot_GetStringValue(entry, b"Contents", buffer := (c_ushort * size)(), size)
            undrawn.append(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0"))
        raw.FPDFPage_CloseAnnot(entry)
    if kinds & WRITTEN_ON_TOP:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = document[number]
    return page, undrawn


def _upright_text(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """The text, once the page is turned as a reader would turn it. Sideways, the lines come out of order."""
    text = page.get_textpage()
    places = range(0, text.count_chars(), text.count_chars() // 9 + 1)
    angles = [raw.FPDFText_GetCharAngle(text, at) for at in places if not raw.FPDFText_IsGenerated(text, at)]
    turn = mode(round(-math.degrees(angle) / 90) % 4 * 90 for angle in angles or [0])
    if turn == page.get_rotation():
        return text
    page.set_rotation(turn)
    return page.get_textpage()


def _join_across_pages(pages: list[str]) -> list[str]:
    """Moves the second half of a word that was broken between two pages to its first half."""
    for number in range(len(pages) - 1):
        page, following = pages[number : number + 2]
        top, next_top = page.partition("\n")[0], following.partition("\n")[0]
        has_running_head = re.sub(r"\d", "", top) == re.sub(r"\d", "", next_top)
        ends = [hyphen.end() for hyphen in LAST_LINE.finditer(page)]
        if ends and (rest := FIRST_WORD.match(following, len(next_top) + 1 if has_running_head else 0)):
            pages[number] = f"{page[: ends[-1]]}\n{rest[1]}{page[ends[-1] :]}"
            pages[number + 1] = following[: rest.start(1)] + following[rest.end() :]
    return pages
