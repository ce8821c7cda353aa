"""Which column of a table holds what, and the names that its rows give."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from workshop.linking.columns.added import Outcome, added_places, value_at
from workshop.linking.matching.candidates import Candidate, compare
from workshop.linking.matching.cells import clean, names_in, split_values
from workshop.linking.matching.entries import LONGEST_NAME, Entry, read_entry
from workshop.linking.saving.progress import fingerprint
from workshop.records.record import Record
from workshop.records.words import fold, folded_words
from workshop.tables import Row, Table, plain

DETAILS = ("birth", "death", "dates", "occupation")
ABOUT_THE_NAME = ("name", "forename", "type", *DETAILS)
MOST_NAMES = 100
DATED_HEADING = re.compile(r"(.*) \((-?[\[\]\dvX/]*)-(-?[\[\]\dvX/]*)\)")
EMPTY = Outcome()
_read_entry = lru_cache(1000)(read_entry)
TYPE_WORDS = {
    "Person": "personen personne persona people personal personalname personenname pers p tp piz 100 600 700",
    "CorporateBody": "körperschaft organisation organization institution firma verein corporate body "
    "corporatename org collectivité personnemorale ente entecollettivo b k tb kiz 110 610 710",
    "SubjectHeading": "sachbegriff sachschlagwort schlagwort subject topic sujet soggetto s ts saz 150 650",
    "PlaceOrGeographicName": "ort geografikum geographikum place geographic lieu luogo g tg gik 151 651 751",
    "Work": "werk œuvre opera titel title u tu wit 130 630 730",
    "ConferenceOrEvent": "konferenz kongress tagung veranstaltung conference congress meeting event congrès "
    "convegno congresso f tf vie 111 611 711",
    "Family": "familie famille famiglia pif",
}
"""What a cell may call each type, the GND's codes and MARC's tags included."""
TYPE_BY_WORD = {fold(word): type for type, words in TYPE_WORDS.items() for word in [type, *words.split()]}


@lru_cache
def type_called(cell: str) -> str | None:
    """The GND type that a cell such as `Körperschaft` or `Tp` means, or None."""
    return TYPE_BY_WORD.get(re.sub(r"[\W_]", "", fold(cell)))


@dataclass(slots=True)
class TypedName:
    """The cells that say who is meant."""

    text: str
    type: str
    details: tuple[tuple[str, str], ...] = ()
    """Such as ("birth", "1819")."""
    doubt: str = ""
    remark: str = ""
    key: str = field(init=False)
    """The same for all rows with this name and these details."""
    sheet_key: str = field(init=False)
    """Like `key`, but it stays the same if a spreadsheet program spells the dates in another way."""

    def __post_init__(self) -> None:
        details = [(what, plain(cell)) for what, cell in self.details]
        self.key = fingerprint([plain(self.text), self.type, details, self.doubt])
        years = re.findall(r"\d{3,4}", " ".join(cell for _, cell in details))
        self.sheet_key = f"k{fingerprint([plain(self.text), years])[:7]}"

    def entry(self, when: Iterable[str]) -> Entry:
        dates = tuple(dict.fromkeys(when))
        entry = _read_entry(self.text, self.type, **dict(self.details))
        entry = replace(entry, when=dates if any(dates) else (), remark=self.remark)
        return entry.with_doubt(self.doubt) if self.doubt else entry


@dataclass(slots=True, eq=False)
class RowMention:
    """One name in one row, and what has become of it."""

    name: TypedName
    when: str
    """The date of the row's document."""
    row: Row
    line: int
    row_key: str
    """Made from the row's content, so it follows the row when the table is sorted or grows."""
    outcome: Outcome = EMPTY
    in_sheet: Outcome | None = None
    """The decision that a reviewed sheet has for it."""
    not_taken_over: str = ""
    """Why the sheet's decision was not used."""

    @property
    def name_key(self) -> str:
        """The same for all rows with this name, these details and this document date."""
        return f"{self.name.key}:{self.when}"

    @property
    def program_key(self) -> str:
        """The key for the program's own link. That is stored apart, as it holds only at `act`."""
        return f"program:{self.name_key}"

    def entry(self) -> Entry:
        return self.name.entry([self.when])

    def compare_with_heading(self, outcome: Outcome) -> Candidate:
        """The comparison with a stored heading, for when the record itself cannot be looked up."""
        entry = self.entry()
        if entry.type == "Person" and (dated := DATED_HEADING.fullmatch(outcome.heading)):
            return compare(entry, Record(outcome.gnd, entry.type, dated[1], birth=dated[2], death=dated[3]))
        return compare(entry, Record(outcome.gnd, entry.type, outcome.heading))


@dataclass
class Layout:
    """A table, and which of its columns holds what."""

    table: Table
    type: str
    """The type of the rows that state none."""
    places: Mapping[str, int]
    """Where the columns are: those of ABOUT_THE_NAME, `when`, `known`, and a library file's `found_in`."""
    reviewed: bool = False

    @cached_property
    def earlier_columns(self) -> dict[str, int]:
        """Where the added columns are, if the table is an earlier output."""
        return added_places(self.table)

    @property
    def columns_to_replace(self) -> dict[str, int]:
        """Where the added columns of a reviewed sheet are, which are written again."""
        return self.earlier_columns if self.reviewed else {}

    def description(self) -> str:
        """A sentence on which columns are read. Empty for a library file."""
        if "found_in" in self.places:
            return ""
        listed = (f"{what} from {self.table.header[place].strip()!r}" for what, place in self.places.items())
        return f"Reading {', '.join(listed)}."

    def cell(self, row: Row, what: str) -> str:
        return value_at(row, self.places.get(what))

    def other_cells(self, row: Row, but: Sequence[str] = ()) -> list[str]:
        """What a person is shown beside a name, each as `header: value`."""
        hidden = {self.places.get(what) for what in ("name", "forename", "type", "known", *but)}
        hidden.update(self.earlier_columns.values())
        cells = enumerate(zip(self.table.header, row, strict=False))
        return [
            f"{header.strip()}: {cell.strip()}"
            for place, (header, cell) in cells
            if place not in hidden and cell.strip()
        ]

    def names(self) -> list[str]:
        """The names of each row, as one text."""
        return ["; ".join([mention.name.text for mention in row]) for row in self.by_row]

    @cached_property
    def mentions(self) -> list[RowMention]:
        return [mention for row in self.by_row for mention in row]

    @cached_property
    def by_row(self) -> list[list[RowMention]]:
        """The mentions of each row. Identical rows are numbered, so a new one changes no earlier key."""
        rows: list[list[RowMention]] = []
        names_by_cells: dict[tuple[str, ...], list[TypedName]] = {}
        seen: Counter[str] = Counter()
        first_added = self.columns_to_replace.get("suggested_gnd")
        for index, row in enumerate(self.table.rows):
            cells = self._doubt(row), *(self.cell(row, what) for what in ABOUT_THE_NAME)
            if cells not in names_by_cells:
                names_by_cells[cells] = self._names_in(row)
            content = [cell.strip() for cell in row[:first_added] if cell.strip()]
            rows.append([])
            for name in names_by_cells[cells]:
                key = fingerprint([name.text, name.type, content])[:16]
                seen[key] += 1
                key = key if seen[key] == 1 else f"{key}.{seen[key]}"
                rows[-1].append(RowMention(name, self.cell(row, "when"), row, self.table.line(index), key))
        return rows

    def _doubt(self, row: Row) -> str:
        """What is wrong with the row, if anything."""
        sign, stated = self.table.separator, self.cell(row, "type")
        if sign and any(cell.strip() for cell in row[len(self.table.header) :]):
            return f"The row has more cells than the header: does a {sign!r} lack quotation marks?"
        return f"The type {stated[:40]!r} was not understood." if stated and not type_called(stated) else ""

    def _names_in(self, row: Row) -> list[TypedName]:
        """The row's names. A column of details is used only if it has a value for each of them."""
        type = type_called(self.cell(row, "type")) or self.type
        texts, used, unused = self._texts(row, type), {}, []
        for what in DETAILS if type == "Person" else ():
            if cell := self.cell(row, what)[:LONGEST_NAME]:
                values = split_values(clean(cell)) if len(texts) > 1 else [cell]
                if len(values) == len(texts):
                    used[what] = values
                else:
                    unused.append(what)
        remark = f"The row's {' and '.join(unused)} column was not used, as it does not say whom it means."
        names, doubt = [], self._doubt(row)
        for index, text in enumerate(texts):
            details = tuple((what, values[index]) for what, values in used.items())
            names.append(TypedName(text, type, details, doubt, remark if unused else ""))
        return names

    def _texts(self, row: Row, type: str) -> list[str]:
        """The text of each name in the row, with its forenames if they have a column of their own."""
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


def _whole_name(surname: str, forenames: str) -> str:
    """`Keller, Gottfried`, unless one of the two columns holds the whole name already."""
    in_surname, in_forenames = set(folded_words(surname)), set(folded_words(forenames))
    if in_forenames < in_surname and ("," in surname or " " in surname):
        return surname
    if in_surname < in_forenames and (not in_surname or " " in forenames):
        return forenames
    return f"{surname}, {forenames}"
