"""What was typed into a PDF's fields or onto its pages. A viewer shows it, but it is no part of the page."""

from ctypes import POINTER, c_ushort, cast, create_string_buffer
from typing import Any

from workshop.documents.pdf.pdfium import pdfium, raw

WRITTEN_ON_TOP = {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP}


def with_entries(document: pdfium.PdfDocument, number: int) -> tuple[pdfium.PdfPage, list[str]]:
    """The page with the entries drawn into it, and the text of those that come without a drawing."""
    page, kinds, undrawn = document[number], set(), []
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        entry = raw.FPDFPage_GetAnnot(page, place)
        kinds.add(kind := raw.FPDFAnnot_GetSubtype(entry))
        if kind == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_HasKey(entry, b"AP"):
            undrawn.append("" if raw.FPDFAnnot_GetFlags(entry) & raw.FPDF_ANNOT_FLAG_HIDDEN else _text(entry))
        raw.FPDFPage_CloseAnnot(entry)
    if kinds & WRITTEN_ON_TOP:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = document[number]
    return page, undrawn


def _text(entry: Any) -> str:
    size = raw.FPDFAnnot_GetStringValue(entry, b"Contents", None, 0)
    buffer = create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(entry, b"Contents", cast(buffer, POINTER(c_ushort)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
