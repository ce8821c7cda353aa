"""The job: a list of references becomes a table, and a person decides on each row."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated
from unicodedata import normalize

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.display.table import show_table
from workshop.documents import MODULES, Unreadable, read_file
from workshop.errors import NobodyThere, NotRecorded, WorkshopError
from workshop.loop.declarations import Writes
from workshop.loop.gate import Gate, approve
from workshop.loop.tool import Tool
from workshop.models import Model, digest, open_model
from workshop.references.dividing import FIELDS, cut, divide, left_over
from workshop.tables import Table, output_path, read_table, write_table
from workshop.tables.working_copy import WorkingCopy, copy_of, open_copy
from workshop.transcript import Note

DECISIONS = ("decision", "decided_by", "decided_on")
HEADERS = (*FIELDS, *DECISIONS, "left_over", "model", "model_digest", "divided_on")
LONGEST_REFERENCE = 1500
NO_MODEL = "no model"


@dataclass(frozen=True)
class References:
    out: Path
    rows: list[dict[str, str]]
    """Each reference with the added cells, by their headers."""

    def show(self, *columns: str, most: int = 30) -> None:
        header = list(columns or [*FIELDS, "left_over"])
        if unknown := [column for column in header if column not in self.rows[0]]:
            raise WorkshopError(f"There is no column {unknown[0]!r}. Choose from: {', '.join(self.rows[0])}.")
        waiting = sum(not row["decision"] for row in self.rows)
        summary = f"References in {self.out.name}: {len(self.rows)}. Waiting for your decision: {waiting}."
        show_table([summary], header, [[row[column] for column in header] for row in self.rows[:most]])

    def write_authors(self, out: str | Path) -> Path:
        """Write a table for `link_names`, with the authors of the rows that a person has accepted."""
        accepted = [row for row in self.rows if row["decision"] not in ("", "refused") and row["author"]]
        if not accepted:
            raise WorkshopError(f"{self.out.name} has no approved row whose author is filled in.")
        path = output_path(self.out, out, "authors")
        write_table(path, ["name", "reference"], [[row["author"], row["reference"]] for row in accepted])
        return path


def divide_references(
    source: str | Path, out: str | Path | None = None, *, model: str | Model | None = None
) -> References:
    """Write a table with the parts of each reference. No row is approved yet.

    Args:
        source: a text or Word file with one reference on each line, or a table with a column `reference`.
        out: the file to write. Rows that it holds already are kept, with your decisions.
        model: another model than the one in the settings.
    """
    source = Path(source).expanduser()
    copy = copy_of(_read_references(source), output_path(source, out, "records"), HEADERS, DECISIONS)
    waiting = [(reference, row) for reference, row in _rows(copy) if _needs_model(reference, row)]
    chosen = open_model(model, tell=show_notice)
    for reference, row in track(waiting, "Dividing"):
        row |= _fields_and_origin(reference, chosen)
        if row["model"] != NO_MODEL:  # a model takes seconds, so none of its work should be lost
            copy.save()
    copy.save()
    if alone := sum(row["model"] == NO_MODEL for _, row in waiting):
        show_notice(f"No model read {alone} of the references. Fill in their other fields when you decide.")
    return References(copy.path, [{"reference": reference, **row} for reference, row in _rows(copy)])


def _read_references(path: Path) -> Table:
    """A table as it is, or the lines of a document without its headings and bullets."""
    if MODULES.get(path.suffix.lower()) == "lists":
        return read_table(path, "reference")
    try:
        text = "\n".join(read_file(path).parts.values())
    except Unreadable as error:
        raise WorkshopError(f"{path.name} is {error}") from None
    lines = [line.removeprefix("- ") for line in text.splitlines() if not re.match("#+ ", line)]
    return Table(path, ["reference"], [[line.strip()] for line in lines if line.strip()])


def _rows(copy: WorkingCopy) -> list[tuple[str, dict[str, str]]]:
    """Each reference, on one line, with its added cells."""
    references = [" ".join(normalize("NFC", cell).split()) for cell in copy.cells("reference")]
    if not any(references):
        raise WorkshopError(f"{copy.table.path.name} has no references.")
    if len(longest := max(references, key=len)) > LONGEST_REFERENCE:
        too_long = f"“{longest[:40]}…” has over {LONGEST_REFERENCE} characters."
        raise WorkshopError(f"{too_long} Give each reference its own line.")
    return [(reference, row) for reference, row in zip(references, copy.rows, strict=True) if reference]


def _needs_model(reference: str, row: dict[str, str]) -> bool:
    """Whether no model has read it, and no person has worked on it."""
    if row["decision"] or row["model"] not in ("", NO_MODEL):
        return False
    values = {field: row[field] for field in FIELDS}
    return not any(values.values()) or values == cut(reference)


def _fields_and_origin(reference: str, model: Model) -> dict[str, str]:
    """The cells for a new row: the fields, what is left over, and which model pointed."""
    try:
        values = divide(reference, model)
    except NotRecorded:
        values, origin = cut(reference), {"model": NO_MODEL}
    else:
        origin = {"model": f"{model.name} ({model.origin})"}
        origin["model_digest"] = digest(model.name) if model.origin == "live" else ""
    return values | origin | {"left_over": left_over(reference, values), "divided_on": str(date.today())}


def confirm_references(path: str | Path, by: str = "person") -> References:
    """Ask about each open row of an output. Every decision is saved there at once, under the name `by`."""
    copy = open_copy(Path(path).expanduser(), HEADERS)
    for reference, row in _rows(copy):
        if not row["decision"]:
            try:
                row |= _ask(reference, row) | {"decided_by": by, "decided_on": str(date.today())}
            except NobodyThere:
                show_notice("Nobody is there to decide, so the rows stay open. Run this where you can type.")
                break
            copy.save()
    return References(copy.path, [{"reference": reference, **row} for reference, row in _rows(copy)])


def keep_record(
    author: str, title: str, year: str, source: str, volume: str, pages: str
) -> Annotated[dict[str, str], Writes()]:
    """The call that is put to the person at the gate. A lone dash empties a field."""
    values = zip(FIELDS, [author, title, year, source, volume, pages], strict=True)
    return {field: "" if value == "-" else value for field, value in values}


def _ask(reference: str, row: dict[str, str]) -> dict[str, str]:
    """The cells that follow from the person's decision on this row."""
    proposed = {field: row[field] for field in FIELDS}
    show_table([reference, f"Left over: {left_over(reference, proposed) or 'nothing'}"], [], [])
    proposer: Note = {"origin": "loop"} if row["model"] == NO_MODEL else {}
    _, allowed = Gate(approve, "draft").decide(Tool(keep_record), proposed, proposer)
    if allowed is None:
        return {"decision": "refused"}
    values = keep_record(**allowed)
    changed = [field for field in FIELDS if values[field] != proposed[field]]
    decision = f"corrected: {', '.join(changed)}" if changed else "approved"
    return values | {"decision": decision, "left_over": left_over(reference, values)}
