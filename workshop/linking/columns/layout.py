"""Which column of a table holds what, and the names that its rows give."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from workshop.linking.columns.added import added_places, value_at
from workshop.linking.columns.headers import type_called
from workshop.linking.columns.mentions import Mention, Name
from workshop.linking.matching import LONGEST_NAME, clean, names_in, split_values
from workshop.linking.saving.progress import fingerprint
from workshop.records.words import folded_words
from workshop.tables import Row, Table

Item = TypeVar("Item")
DETAILS = ("birth", "death", "dates", "occupation")
MOST_NAMES = 100


@dataclass
class Layout:
    table: Table
    type: str
    """Of the rows that state none."""
    places: Mapping[str, int]
    """Where the name is, and any of forename, type, birth, death, dates, occupation, when and known.

    The table of a library file also has found_in.
    """
    reviewed: bool = False

    @cached_property
    def added(self) -> dict[str, int]:
        """In a reviewed sheet, the columns that linking has added. They are the only ones written to."""
        return added_places(self.table) if self.reviewed else {}

    def described(self) -> str:
        if "found_in" in self.places:
            return ""
        listed = (f"{what} from {self.table.header[place].strip()!r}" for what, place in self.places.items())
        return f"Reading {', '.join(listed)}."

    def cell(self, row: Row, what: str) -> str:
        return value_at(row, self.places.get(what))

    def other_cells(self, row: int, but: Sequence[str] = ()) -> list[str]:
        """What a person is shown beside a name, each as `header: value`."""
        hidden = {self.places.get(what) for what in ("name", "forename", "type", "known", *but)}
        hidden.update(self._earlier_output)
        cells = enumerate(zip(self.table.header, self.table.rows[row], strict=False))
        return [
            f"{header.strip()}: {cell.strip()}"
            for place, (header, cell) in cells
            if place not in hidden and cell.strip()
        ]

    def notes(self, row: int) -> list[str]:
        """What the model is shown beside a name."""
        return self.other_cells(row, but=("when", "found_in"))

    @cached_property
    def _earlier_output(self) -> list[int]:
        return list(added_places(self.table).values())

    def by_row(self, values: Sequence[Item]) -> Iterator[Sequence[Item]]:
        """One value for each mention, gathered by the table's rows."""
        return (values[n : n + one.parts] for n, one in enumerate(self.mentions) if not one.part)

    def names(self) -> list[str]:
        """One text for each row."""
        return ["; ".join([one.name.text for one in row]) for row in self.by_row(self.mentions)]

    @cached_property
    def mentions(self) -> list[Mention]:
        mentions = []
        known: dict[tuple[str, tuple[str, ...]], list[Name]] = {}
        for index, row in enumerate(self.table.rows):
            cells = tuple(self.cell(row, what) for what in ("name", "forename", "type", *DETAILS))
            doubt = self._doubt(row)
            names = known[doubt, cells] = known.get((doubt, cells)) or self._names_in(row, doubt)
            content = [cell.strip() for cell in row[: self.added.get("suggested_gnd")] if cell.strip()]
            for part, name in enumerate(names):
                key = fingerprint([name.text, name.type, content])[:16]
                mentions.append(Mention(name, self.cell(row, "when"), key, index, part, len(names)))
        return mentions

    def _doubt(self, row: Row) -> str:
        sign, stated = self.table.separator, self.cell(row, "type")
        if sign and any(cell.strip() for cell in row[len(self.table.header) :]):
            return f"The row has more cells than the header: does a {sign!r} lack quotation marks?"
        return f"The type {stated[:40]!r} was not understood." if stated and not type_called(stated) else ""

    def _names_in(self, row: Row, doubt: str) -> list[Name]:
        type = type_called(self.cell(row, "type")) or self.type
        texts = self._texts(row, type)
        cells = {what: cell[:LONGEST_NAME] for what in DETAILS if (cell := self.cell(row, what))}
        details, remark = _share_out(cells if type == "Person" else {}, len(texts))
        return [Name(text, type, own, doubt, remark) for text, own in zip(texts, details, strict=True)]

    def _texts(self, row: Row, type: str) -> list[str]:
        cell, forenames = self.cell(row, "name"), self.cell(row, "forename")
        if "found_in" in self.places or len(cell) > MOST_NAMES * LONGEST_NAME:
            return [cell]
        if type == "Person" and forenames:
            all_surnames, all_forenames = split_values(clean(cell)), split_values(clean(forenames))
            if len(all_surnames) == len(all_forenames):
                return list(map(_whole_name, all_surnames, all_forenames))
            return [_whole_name(cell, forenames)]
        names = names_in(clean(cell), type)
        return names if 1 < len(names) <= MOST_NAMES else [cell]


def _share_out(cells: dict[str, str], count: int) -> tuple[list[tuple[tuple[str, str], ...]], str]:
    """The details of each of a cell's names, and a remark on a column that has no value for each."""
    values = {what: split_values(clean(cell)) if count > 1 else [cell] for what, cell in cells.items()}
    used = {what: parts for what, parts in values.items() if len(parts) == count}
    unused = " and ".join(what for what in values if what not in used)
    remark = f"The row's {unused} column was not used, as it does not say whom it means." if unused else ""
    return [tuple((what, parts[n]) for what, parts in used.items()) for n in range(count)], remark


def _whole_name(surname: str, forenames: str) -> str:
    """Either column may hold the whole name already."""
    in_surname, in_forenames = set(folded_words(surname)), set(folded_words(forenames))
    if in_forenames < in_surname and ("," in surname or " " in surname):
        return surname
    if in_surname < in_forenames and (not in_surname or " " in forenames):
        return forenames
    return f"{surname}, {forenames}"
