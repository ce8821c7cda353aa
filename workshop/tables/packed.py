"""XLSX and ODS files are ZIP archives of XML parts."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from workshop.errors import WorkshopError

MOST_UNPACKED = 2**30
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError, OverflowError)
"""What comes of a part that is cut off, locked, missing or not what it should be."""


def open_packed(path: Path, content: bytes) -> ZipFile:
    packed = ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in packed.infolist()) > MOST_UNPACKED:
        raise WorkshopError(f"{path.name} unpacks to more than 1 GB. Split it.")
    return packed


def damaged(path: Path) -> WorkshopError:
    return WorkshopError(
        f"{path.name} is empty, damaged, locked with a password or not a table. Save it again as XLSX."
    )


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise damaged(path) from error
