"""The columns that linking adds: finding them again in a reviewed sheet, and reading what was typed there."""

import re

from workshop.errors import WorkshopError
from workshop.linking.columns.outcomes import COLUMNS
from workshop.records.identifiers import check_digit_ok, normalise_gnd
from workshop.tables import Row, Table, plain, stored

KEY = "row_key"
ADDED = [*COLUMNS, KEY]
YES = {"y", "yes", "ok", "ja", "oui", "sì", "si"}
NO = {"n", "no", "none", "nein", "non", "-"}


def gnd_in(text: str) -> str | None:
    """The bare number, if the text is a GND number with a possible check digit."""
    number = normalise_gnd(text.strip().lstrip("'").removesuffix(".0"))
    return number if number and check_digit_ok("gnd", number) else None


def value_at(row: Row, place: int | None) -> str:
    """A number or a date is taken without its format, which may round it or group its digits."""
    cell = row[place] if place is not None and place < len(row) else ""
    return (stored(cell) or cell).strip()


def one_for_each(cell: str, names: int, between: str = r"\|+|[;,\n]") -> list[str]:
    """The cell's value for each of a row's names. Empty if it has too many values, or too few."""
    if names == 1 or not cell:
        return [cell] * names
    values = [value.strip() for value in re.split(between, cell)]
    return values if len(values) == names else []


def added_places(table: Table) -> dict[str, int]:
    """Where the latest run put its columns. Empty if the table is no earlier output.

    They begin at `suggested_gnd`, and have exactly our spelling: a reviewer's `Status` is not one of them.
    """
    if not (starts := _places_called(table, "suggested_gnd")):
        return {}
    found = {name: [one for one in _places_called(table, name) if one >= starts[-1]] for name in ADDED}
    end = max(found["decided_by"], default=0)
    for name, places in found.items():
        if sum(place <= end for place in places) > 1:
            raise WorkshopError(f"{table.path.name} has several columns called {name}. Rename your own.")
    return {name: places[0] for name, places in found.items() if places}


def _places_called(table: Table, name: str) -> list[int]:
    return [place for place, cell in enumerate(table.header) if re.fullmatch(rf"{name}(_\d+)?", cell.strip())]


def places_to_read(table: Table) -> dict[str, int]:
    """A column that was moved or renamed is read too. It is not written to, as it might be her own."""
    headers = sorted((plain(cell), place) for place, cell in enumerate(table.header))
    anywhere = {re.sub(r"_\d+$", "", header): place for header, place in headers}
    if lacking := [name for name in ("suggested_gnd", "gnd") if name not in anywhere]:
        raise WorkshopError(
            f"{table.path.name} lacks the column {lacking[0]} that linking adds, so it cannot be read back."
        )
    return {name: anywhere[name] for name in ADDED if name in anywhere} | added_places(table)
