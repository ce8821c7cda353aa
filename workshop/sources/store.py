"""GND records in SQLite, with their search. The local copy is one, and the extract one in memory."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from workshop.records.record import ALL_TYPES, IDENTIFIERS, Record, Row
from workshop.sources import text_index
from workshop.sources.fixture_files import Found
from workshop.sources.text_index import Entry, words

TYPE_STEP, LENGTH_STEP = 2**40, 2**32
RANKED = 60
_AS_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
SCHEMA = """
CREATE TABLE IF NOT EXISTS records (id INTEGER PRIMARY KEY, gnd TEXT NOT NULL UNIQUE, row TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS merged (former TEXT PRIMARY KEY, gnd TEXT NOT NULL, serial INTEGER) WITHOUT ROWID;
"""
# Of a record and the news that it was merged, the later one holds.
SETTLE_MERGES = f"""
DELETE FROM records WHERE id IN (
    SELECT id FROM merged CROSS JOIN records ON records.gnd = former WHERE id % {LENGTH_STEP} < serial
);
DELETE FROM merged WHERE EXISTS (SELECT 1 FROM records WHERE records.gnd = former);
"""
# One index for each other authority, over the records that have its identifier.
BY_IDENTIFIER = "json_extract(row, '$.{kind}')"
BY_NUMBER = """
WITH RECURSIVE numbers (gnd) AS (
    VALUES (?) UNION SELECT merged.gnd FROM numbers JOIN merged ON former = numbers.gnd
)
SELECT row FROM numbers CROSS JOIN records USING (gnd)
"""


class Line(NamedTuple):
    record: Record
    former: Sequence[str] = ()
    """The numbers that were merged into it."""


def record_id(record: Record, serial: int) -> int:
    """Ids rise with the type, then with the heading's length. So the index gives short headings first."""
    return _ids_of(record.type).start + min(len(words(record.name)), 255) * LENGTH_STEP + serial


def _ids_of(type: str) -> range:
    place = ALL_TYPES.index(type) if type in ALL_TYPES else len(ALL_TYPES)
    return range(place * TYPE_STEP, (place + 1) * TYPE_STEP)


def _entry(id: int, record: Record) -> Entry:
    places = [record.birthplace, record.deathplace, *record.places, *record.values("held")]
    other = [record.life, *record.occupations, record.author, *places]
    return Entry(id, (record.name, *record.variants), " ".join(other))


def as_found(records: Sequence[Record]) -> Found | None:
    return Found([one.as_row() for one in records]) if records else None


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def add(self, lines: Iterable[Line]) -> int:
        """A record takes the place of one with its number. Gives how many earlier ones are left."""
        self.database.executescript(SCHEMA)
        first = self._one(f"SELECT coalesce(max(id % {LENGTH_STEP}) + 1, 0) FROM records")
        for serial, (record, former) in enumerate(lines, first):
            row = record_id(record, serial), record.gnd, _AS_JSON(record.as_row())
            self.database.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", row)
            for number in former:
                self.database.execute(
                    "INSERT OR REPLACE INTO merged VALUES (?, ?, ?)", (number, record.gnd, serial)
                )
        self.database.executescript(SETTLE_MERGES)
        return self._one(f"SELECT count(*) FROM records WHERE id % {LENGTH_STEP} < ?", first)

    def _one(self, query: str, *values: int) -> int:
        return int(self.database.execute(query, values).fetchone()[0])

    def counts(self) -> dict[str, int]:
        """Of each type that it has."""
        query = "SELECT count(*) FROM records WHERE id >= ? AND id < ?"
        counts = {
            type: self._one(query, _ids_of(type).start, _ids_of(type).stop) for type in (*ALL_TYPES, "other")
        }
        return {type: count for type, count in counts.items() if count}

    def index(self, report: Callable[[int], None] = lambda done: None) -> None:
        """Searches need this after `add`."""
        for kind in IDENTIFIERS[1:]:
            value = BY_IDENTIFIER.format(kind=kind)
            self.database.execute(
                f"CREATE INDEX IF NOT EXISTS {kind} ON records ({value}) WHERE {value} NOT NULL"
            )
        text_index.build(self.database, self._entries(report))

    def _entries(self, report: Callable[[int], None]) -> Iterator[Entry]:
        done = 0
        for done, (id, row) in enumerate(self.database.execute("SELECT id, row FROM records ORDER BY id"), 1):
            yield _entry(id, Record.from_row(json.loads(row)))
            if done % 1000 == 0:
                report(done)
        report(done)

    def hits(self, query: str, type: str, most: int) -> list[int]:
        """The ids of the first records that hold the words."""
        return self._ids(text_index.expression(self.database, query), type, most)

    def best(self, query: str, type: str, any_of: Sequence[str] = ()) -> list[Record]:
        """The closest hits, in order. With `any_of`, those that hold one of these words too."""
        whole = " ".join(f'"{word}"' for word in words(query))
        if not whole:
            return []
        also = f" AND {text_index.any_of(any_of)}" if any_of else ""
        found: set[int] = set()
        for search in (f"heading: ({whole})", f"variants: ({whole})", ""):
            if len(found) < RANKED:
                search = search or text_index.expression(self.database, query)
                found.update(self._ids(search + also, type, RANKED))
        records = self.records(sorted(found, key=lambda id: id % LENGTH_STEP))
        return sorted(records, key=lambda one: text_index.distance(query, (one.name, *one.variants)))

    def closest(self, query: str, type: str) -> list[Record]:
        """A page of hits. Of a forgiving search, those with the fewest slips."""
        found: dict[int, None] = {}
        for slips in (1, 2):
            if len(found) < RANKED:
                found |= dict.fromkeys(
                    self._ids(text_index.expression(self.database, query, slips), type, RANKED)
                )
        return self.records(list(found)[:RANKED])

    def _ids(self, search: str, type: str, most: int) -> list[int]:
        return text_index.ids(self.database, search, _ids_of(type) if type else text_index.ANY_ID, most)

    def rows(self, ids: Sequence[int]) -> list[Row]:
        """The records as `Record.as_row` gives them, in the order of their ids."""
        query = f"SELECT row FROM records WHERE id IN ({', '.join(map(str, ids))}) ORDER BY id"
        return list(json.loads(f"[{','.join(row for (row,) in self.database.execute(query))}]"))

    def records(self, ids: Sequence[int]) -> list[Record]:
        rows = dict(zip(sorted(ids), self.rows(ids), strict=True))
        return [Record.from_row(rows[id]) for id in ids]

    def holding(self, kind: str, value: str) -> list[Record]:
        """The records that have an identifier. A merged GND number gives its successor."""
        other = f"SELECT row FROM records WHERE {BY_IDENTIFIER.format(kind=kind)} = ?"
        rows = self.database.execute(BY_NUMBER if kind == "gnd" else other, [value])
        return [Record.from_row(json.loads(row)) for (row,) in rows]
