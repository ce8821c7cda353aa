"""Reading MARC records one at a time, from MARCXML or from binary MARC (ISO 2709)."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from pymarc import Field, Indicators, Leader, PymarcException, Record, Subfield

from workshop.errors import WorkshopError
from workshop.tables.xml_stream import Element, read_elements, root_name

BINARY_LEADER = re.compile(rb"\d{5}[ -~]{7}\d{5}[ -~]{7}[0-9A-Za-z]{3}\d{9}")
BETWEEN_RECORDS = (b"\r", b"\n", b" ", b"\x1a")
END_OF_RECORD = b"\x1d"
XML_ROOTS = ("collection", "record", "records", "searchRetrieveResponse", "OAI-PMH")
FIELDS = ("controlfield", "datafield")
LEADER_LENGTH = 24


def is_binary_marc(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(BINARY_LEADER.match(file.read(100).lstrip()))


def is_marc(path: Path) -> bool:
    """Whether the file is binary MARC, or XML with a usual outermost element or a MARC field near its top."""
    root = root_name(path)
    with path.open("rb") as file:
        has_field = root != "" and b"datafield" in file.read(100_000)
    return has_field or root in XML_ROOTS or is_binary_marc(path)


def read_marc(path: Path) -> Iterator[Record]:
    """The file's records. MARCXML may have any namespace, and an envelope such as SRU's or OAI's."""
    if is_binary_marc(path):
        return (record for record, _start in binary_records(path))
    return map(_record_from, xml_records(path))


def xml_records(path: Path) -> Iterator[Element]:
    """The `record` elements of a MARCXML file. A file without any is an error."""
    has_records = False
    for element in read_elements(path, ["record"]):
        if element.children(*FIELDS):  # an envelope has `record` elements of its own
            has_records = True
            yield element
    if not has_records:
        raise WorkshopError(f"{path.name} holds no MARC records.")


def field_from(element: Element) -> Field:
    if element.name == "controlfield":
        return Field(element.get("tag"), data=element.text)
    indicators = Indicators(element.get("ind1") or " ", element.get("ind2") or " ")
    subfields = [Subfield(child.get("code"), child.text) for child in element.children("subfield")]
    return Field(element.get("tag"), indicators, subfields)


def _record_from(element: Element) -> Record:
    record = Record(fields=[field_from(child) for child in element.children(*FIELDS)])
    for leader in element.children("leader"):
        record.leader = Leader(leader.text.ljust(LEADER_LENGTH)[:LEADER_LENGTH])
    return record


def binary_records(path: Path) -> Iterator[tuple[Record, int]]:
    """Each record, with the offset at which it starts."""
    with path.open("rb") as file:
        for number in count(1):
            while file.peek(1)[:1] in BETWEEN_RECORDS:
                file.read(1)
            start = file.tell()
            if not (length := file.read(5)):
                return
            try:
                yield _record_in(length + file.read(max(0, int(length) - 5))), start
            except (PymarcException, ValueError, IndexError) as error:
                raise WorkshopError(f"Record {number} of {path.name} is damaged: {error}") from None


def _record_in(data: bytes) -> Record:
    """The record, as UTF-8 if it can be, whatever its leader says. Otherwise it is MARC-8."""
    if not data.endswith(END_OF_RECORD):
        raise ValueError("it is not as long as its leader says.")
    try:
        return Record(data, force_utf8=not data.isascii())
    except UnicodeDecodeError:
        return Record(data, hide_utf8_warnings=True)
