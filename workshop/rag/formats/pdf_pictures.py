"""Whether a page shows text that it does not hold: a scan under a stamp, or letters drawn as outlines."""

from ctypes import c_float
from typing import Any

from workshop.rag.formats.pdfium import pdfium, raw

STAMP = 300  # as many characters as a page number, a running head and a note on the download may have
LARGE_PICTURE = 0.25  # of the page
MANY_SHAPES = 200


def may_show_text(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> bool:
    handle = page.raw
    things = [raw.FPDFPage_GetObject(handle, place) for place in range(raw.FPDFPage_CountObjects(handle))]
    others = [thing for thing in things if raw.FPDFPageObj_GetType(thing) != raw.FPDF_PAGEOBJ_TEXT]
    parts = [[raw.FPDFPageObj_GetType(part) for part in _parts(thing)] for thing in others]
    if (
        text.count_chars() < STAMP
        and sum(kinds.count(raw.FPDF_PAGEOBJ_PATH) for kinds in parts) > MANY_SHAPES
    ):
        return True
    boxes = [
        _box(thing) for thing, kinds in zip(others, parts, strict=True) if raw.FPDF_PAGEOBJ_IMAGE in kinds
    ]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    if not boxes or covered < LARGE_PICTURE * page.get_width() * page.get_height():
        return False
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    written = text.get_text_bounded(min(lefts), min(bottoms), max(rights), max(tops))
    return len(written) < STAMP and not any(_recognised(part) for thing in things for part in _parts(thing))


def _parts(thing: Any) -> list[Any]:
    """The thing itself, or all that is in it if it is a group."""
    count = raw.FPDFFormObj_CountObjects(thing)
    if count < 0:
        return [thing]
    return [part for place in range(count) for part in _parts(raw.FPDFFormObj_GetObject(thing, place))]


def _box(thing: Any) -> list[float]:
    edges = [c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(thing, *edges)
    return [edge.value for edge in edges]


def _recognised(thing: Any) -> bool:
    """Text recognition lays invisible text over a scan."""
    return bool(raw.FPDFTextObj_GetTextRenderMode(thing) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)
