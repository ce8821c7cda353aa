"""PDFium's Python objects, and its own functions for what they lack. It has no type annotations."""

from ctypes import c_float
from typing import Any, NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

__all__ = ["Box", "box_of", "pdfium", "raw"]


class Box(NamedTuple):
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


def box_of(thing: Any) -> Box:
    edges = [c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(thing, *edges)
    return Box(*(edge.value for edge in edges))
