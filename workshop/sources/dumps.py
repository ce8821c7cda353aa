"""Reading lobid's bulk files, one record on each line, as a stream."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from workshop.errors import WorkshopError
from workshop.records.record import Row
from workshop.sources.lobid_rows import member_row

LONGEST_LINE = 20 * 2**20
LINES_BETWEEN_REPORTS = 1000


def read_dump(path: Path, report: Callable[[int], None], nameless: list[str]) -> Iterator[Row]:
    """Reports how many bytes of the file are read. A record without a name is passed over, and noted."""
    number = 0
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        for number, text in enumerate(_lines(path, stream), 1):
            if number % LINES_BETWEEN_REPORTS == 0:
                report(file.tell())
            if text.isspace():
                continue
            if row := _read_line(text, f"Line {number} of {path.name}"):
                yield row
            else:
                nameless.append(f"line {number} of {path.name}")
    if not number:
        raise WorkshopError(f"{path.name} is empty.")


def _lines(path: Path, stream: gzip.GzipFile | IO[bytes]) -> Iterator[bytes]:
    try:
        yield from iter(partial(stream.readline, LONGEST_LINE), b"")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise WorkshopError(f"{path.name} is cut off or damaged. Download it again.") from None


def _read_line(text: bytes, where: str) -> Row | None:
    try:
        member = json.loads(text)
    except (ValueError, RecursionError):
        raise WorkshopError(f"{where} is not JSON. {_advice(text)}") from None
    try:
        if "preferredName" not in member and member["gndIdentifier"]:
            return None
        row = member_row(member)
        " ".join([row["gnd"], row["name"], row["type"]]).encode()  # fails unless these are text
        return row
    except (LookupError, TypeError, AttributeError, ValueError):
        raise WorkshopError(f"{where} is no GND record in lobid's format=jsonl.") from None


def _advice(text: bytes) -> str:
    if len(text) == LONGEST_LINE:
        return "It is longer than 20 MB. The file must have one record on each line (format=jsonl)."
    if text.lstrip().startswith(b"<"):
        return "It looks like a web page or XML. The file must be lobid's format=jsonl."
    if text.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "The file is UTF-16, as PowerShell's > writes it. Download it with curl's -o instead."
    if not text.endswith(b"\n"):
        return "The file ends in the middle of it, so the download was cut off. Download it again."
    return "Mend or delete that line. The file must have one record on each line (format=jsonl)."
