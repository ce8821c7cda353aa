"""PDFium's Python objects, and its own functions for what they lack. It has no type annotations."""

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

__all__ = ["pdfium", "raw"]
