"""What a page draws besides its letters: pictures, shapes and lines."""

from collections.abc import Iterator
from ctypes import c_int
from typing import Any

from workshop.documents.pdf.pdfium import Box, box_of, pdfium, raw

STAMP = 300  # as many characters as a page number, a running head and a note on the download may have
LARGE_PICTURE = 0.25  # of the page
MANY_SHAPES = 200
THIN = 6.5  # in points. PDFium gives a line twice the width that it has
NOT_TEXT = -1


class Drawing:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        things = [raw.FPDFPage_GetObject(page.raw, place) for place in range(raw.FPDFPage_CountObjects(page))]
        modes = list(map(raw.FPDFTextObj_GetTextRenderMode, things))
        self.shapes = [thing for thing, mode in zip(things, modes, strict=True) if mode == NOT_TEXT]
        self.invisible = [
            thing
            for thing, mode in zip(things, modes, strict=True)
            if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        ]
        self.pictures = [box_of(thing) for thing in self.shapes if raw.FPDF_PAGEOBJ_IMAGE in _kinds(thing)]

    def drop_hidden_text(self) -> None:
        """Invisible text counts only over a picture, where text recognition puts it."""
        for thing in [] if self.pictures else self.invisible:
            raw.FPDFPageObj_SetIsActive(thing, False)

    def may_show_text(self, text: pdfium.PdfTextPage) -> bool:
        """Whether the page may be a scan under a stamp, or have its letters drawn as outlines."""
        if text.count_chars() < STAMP:
            outlines = sum(_kinds(thing).count(raw.FPDF_PAGEOBJ_PATH) for thing in self.shapes)
            if outlines > MANY_SHAPES:
                return True
        covered = sum(picture.width * picture.height for picture in self.pictures)
        if not covered or covered < LARGE_PICTURE * self.page.get_width() * self.page.get_height():
            return False
        lefts, bottoms, rights, tops = zip(*self.pictures, strict=True)
        written = text.get_text_bounded(min(lefts), min(bottoms), max(rights), max(tops))
        modes = (raw.FPDFTextObj_GetTextRenderMode(part) for thing in self.shapes for part in _parts(thing))
        return len(written) < STAMP and not self.invisible and raw.FPDF_TEXTRENDERMODE_INVISIBLE not in modes

    def lines(self) -> Iterator[Box]:
        """The straight lines, and the four sides of each outlined rectangle."""
        for thing in self.shapes:
            if not 0 < raw.FPDFPath_CountSegments(thing) <= 5:
                continue
            box, is_outlined = box_of(thing), c_int()
            x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
            raw.FPDFPath_GetDrawMode(thing, c_int(), is_outlined)
            if min(box.width, box.height) <= THIN:
                yield (
                    box._replace(left=x, right=x) if box.width < box.height else box._replace(bottom=y, top=y)
                )
            elif is_outlined.value and raw.FPDFPath_CountSegments(thing) > 3:
                yield from (box._replace(right=box.left), box._replace(left=box.right))
                yield from (box._replace(top=box.bottom), box._replace(bottom=box.top))


def _parts(thing: Any) -> list[Any]:
    """The thing itself, or all that is in it if it is a group."""
    count = raw.FPDFFormObj_CountObjects(thing)
    if count < 0:
        return [thing]
    return [part for place in range(count) for part in _parts(raw.FPDFFormObj_GetObject(thing, place))]


def _kinds(thing: Any) -> list[int]:
    return list(map(raw.FPDFPageObj_GetType, _parts(thing)))
