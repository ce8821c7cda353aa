"""Reading titles and vocabularies: from a table, from MARC, or from a local copy of the GND."""

import re
from pathlib import Path
from typing import NamedTuple

from pymarc import Field, Record

from workshop.errors import WorkshopError
from workshop.records.identifiers import normalise_gnd
from workshop.sources.local import gnd_copy
from workshop.tables import Row, Table, cell_at, read_table
from workshop.tables.marc import is_marc, read_marc

JOINED_BY = " || "
LONGEST_ABSTRACT = 3000
GND_IN_MARC = re.compile(r"\(DE-588\)|https?://d-nb\.info/gnd/")
NOT_FOR_SORTING = re.compile("<<|>>|[¬\x98\x9c]")  # MARC's marks around a title's article


class Publication(NamedTuple):
    title: str
    abstract: str
    subjects: tuple[str, ...]
    """GND numbers."""

    @property
    def text(self) -> str:
        return f"{self.title} {self.abstract[:LONGEST_ABSTRACT]}"


def read_titles(path: Path) -> Table:
    """A table with a column `title`. A MARC file becomes such a table."""
    if path.is_file() and is_marc(path):
        return Table(path, ["id", "title", "abstract", "subjects"], list(map(_title_row, read_marc(path))))
    return read_table(path, "title")


def publications(table: Table, subjects_header: str | None) -> list[Publication]:
    """One for each row of the table."""
    title = table.place("title")
    abstract = table.place("abstract") if table.has("abstract") else None
    subjects = table.place(subjects_header) if subjects_header else None
    found = [
        Publication(cell_at(row, title), cell_at(row, abstract), _numbers_in(cell_at(row, subjects)))
        for row in table.rows
    ]
    if not any(one.title for one in found):
        raise WorkshopError(f"{table.path.name} has no titles.")
    if subjects_header and not any(one.subjects for one in found):
        raise WorkshopError(f"No record in {table.path.name} has a GND number under {subjects_header!r}.")
    return found


def _numbers_in(cell: str) -> tuple[str, ...]:
    """The cell's GND numbers. Any other value stays as it is, and is reported as not in the vocabulary."""
    values = filter(None, map(str.strip, re.split(r"[|;,\n]", cell)))
    return tuple(dict.fromkeys(normalise_gnd(value) or value for value in values))


def read_vocabulary(file: str | Path | None) -> dict[str, str]:
    """The label of each GND number. Without a file, those of the local copy."""
    path = Path(file).expanduser() if file else None
    labels = {normalise_gnd(number) or number: label for number, label in _headings(path) if number and label}
    if not labels:
        raise WorkshopError(f"{path.name if path else 'The local copy of the GND'} has no subject headings.")
    return labels


def _headings(path: Path | None) -> list[tuple[str, str]]:
    if path is None or path.suffix.lower() in gnd_copy.SUFFIXES:
        if not (copy := gnd_copy.at(path) if path else gnd_copy.current()):
            raise WorkshopError(
                f"There is no copy of the GND at {path or gnd_copy.location()}. Name a vocabulary: a table "
                "with the columns gnd and label. Or make a copy with `workshop import-gnd`."
            )
        with gnd_copy.opened(copy.path) as store:
            return [(record.gnd, record.name) for record in store.of_type("SubjectHeading")]
    if path.is_file() and is_marc(path):
        return [_marc_heading(record) for record in read_marc(path)]
    table = read_table(path, "gnd")
    number, label = table.place("gnd"), table.place("label")
    return [(cell_at(row, number), cell_at(row, label)) for row in table.rows]


def _title_row(record: Record) -> Row:
    number = "".join(field.value() for field in record.get_fields("001"))
    title = " : ".join(part.strip(" /:;") for part in _subfields(record.get_fields("245"), "abnp"))
    abstract = " ".join(_subfields(record.get_fields("520"), "ab"))
    subjects = [field for field in record.fields if field.tag.startswith("6") and field.tag != "655"]
    return [number, NOT_FOR_SORTING.sub("", title), abstract, JOINED_BY.join(_marc_numbers(subjects))]


def _marc_heading(record: Record) -> tuple[str, str]:
    numbers = _marc_numbers(record.get_fields("035", "024"))
    return next(iter(numbers), ""), " ".join(_subfields(record.get_fields("150"), "axg"))


def _marc_numbers(fields: list[Field]) -> tuple[str, ...]:
    return _numbers_in("|".join(filter(GND_IN_MARC.match, _subfields(fields, "0a"))))


def _subfields(fields: list[Field], codes: str) -> list[str]:
    return [value for field in fields for value in field.get_subfields(*codes)]
