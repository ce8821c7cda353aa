"""What a page draws besides its letters: pictures, shapes and lines."""

from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_float, c_int
from typing import Any, NamedTuple

from pypdfium2 import PdfPage, PdfTextPage, raw

STAMP = 300  # as many characters as a page number, a running head and a note on the download may have
LARGE_PICTURE = 0.25  # of the page
MANY_SHAPES = 200
THIN = 6.5  # in points. PDFium gives a line twice the width that it has
NOT_TEXT, INVISIBLE = -1, raw.FPDF_TEXTRENDERMODE_INVISIBLE


class Bounds(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def turned(self, degrees: int) -> "Bounds":
        """The bounds as they are seen once the page is turned clockwise."""
        left, bottom, right, top = self
        return Bounds(bottom, -right, top, -left).turned(degrees - 90) if degrees else self


class Drawing:
    """The things on one page, as PDFium hands them out."""

    def __init__(self, page: PdfPage) -> None:
        by_mode = defaultdict(list)
        for place in range(raw.FPDFPage_CountObjects(page)):
            thing = raw.FPDFPage_GetObject(page.raw, place)
            by_mode[raw.FPDFTextObj_GetTextRenderMode(thing)].append(thing)
        self.shapes = by_mode[NOT_TEXT]
        self.pictures = [_box(shape) for shape in self.shapes if raw.FPDF_PAGEOBJ_IMAGE in _kinds(shape)]
        parts = [part for shape in self.shapes for part in _parts(shape)]
        self.invisible = by_mode[INVISIBLE]
        self.invisible += [part for part in parts if raw.FPDFTextObj_GetTextRenderMode(part) == INVISIBLE]

    def drop_hidden_text(self) -> None:
        """Invisible text counts only over a picture, where text recognition puts it."""
        for thing in [] if self.pictures else self.invisible:
            raw.FPDFPageObj_SetIsActive(thing, False)

    def seems_scanned(self, text: PdfTextPage) -> bool:
        """Whether the page may be a scan under a stamp, or have its letters drawn as outlines."""
        outlines = (_kinds(shape).count(raw.FPDF_PAGEOBJ_PATH) for shape in self.shapes)
        if text.count_chars() < STAMP and sum(outlines) > MANY_SHAPES:
            return True
        covered = sum(picture.width * picture.height for picture in self.pictures)
        if self.invisible or covered <= LARGE_PICTURE * text.page.get_width() * text.page.get_height():
            return False
        lefts, bottoms, rights, tops = zip(*self.pictures, strict=True)
        return len(text.get_text_bounded(min(lefts), min(bottoms), max(rights), max(tops))) < STAMP

    def lines(self) -> Iterator[Bounds]:
        """The straight lines, and the four sides of each outlined rectangle."""
        for shape in self.shapes:
            if not 0 < (corners := raw.FPDFPath_CountSegments(shape)) <= 5:
                continue
            left, bottom, right, top = box = _box(shape)
            x, y, is_outlined = (left + right) / 2, (bottom + top) / 2, c_int()
            raw.FPDFPath_GetDrawMode(shape, c_int(), is_outlined)
            if min(box.width, box.height) <= THIN:
                yield Bounds(x, bottom, x, top) if box.width < box.height else Bounds(left, y, right, y)
            elif is_outlined.value and corners > 3:
                yield from (Bounds(left, bottom, left, top), Bounds(right, bottom, right, top))
                yield from (Bounds(left, bottom, right, bottom), Bounds(left, top, right, top))


def _box(thing: Any) -> Bounds:
    edges = [c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(thing, *edges)
    return Bounds(*(edge.value for edge in edges))


def _parts(thing: Any) -> list[Any]:
    """The thing itself, or all that is in it if it is a group."""
    if (count := raw.FPDFFormObj_CountObjects(thing)) < 0:
        return [thing]
    return [part for place in range(count) for part in _parts(raw.FPDFFormObj_GetObject(thing, place))]


def _kinds(thing: Any) -> list[int]:
    return list(map(raw.FPDFPageObj_GetType, _parts(thing)))
