"""GND records in SQLite, with their search. The offline extract is such a store, in memory."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from workshop.records.record import ALL_TYPES, IDENTIFIERS, Record
from workshop.sources import text_index
from workshop.sources.text_index import Entry, words

SCHEMA = "CREATE TABLE records (id INTEGER PRIMARY KEY, gnd TEXT NOT NULL UNIQUE, row TEXT NOT NULL)"
BY_NUMBER = "SELECT row FROM records WHERE gnd = ?"
TYPE_STEP, LENGTH_STEP = 2**40, 2**32
RANKED = 100


def record_id(record: Record, serial: int) -> int:
    """Ids rise with the type, then with the heading's length. So the index gives short headings first."""
    return _ids_of(record.type).start + min(len(words(record.name)), 255) * LENGTH_STEP + serial


def _ids_of(type: str) -> range:
    place = ALL_TYPES.index(type) if type in ALL_TYPES else len(ALL_TYPES)
    return range(place * TYPE_STEP, (place + 1) * TYPE_STEP)


def _as_word(kind: str, value: str) -> str:
    """An identifier as one word of the index: `hls0012274`."""
    return "".join(words(f"{kind}0{value}"))


def _entry(id: int, record: Record) -> Entry:
    places = [record.birthplace, record.deathplace, *record.places, *record.values("held")]
    numbers = [_as_word(kind, getattr(record, kind)) for kind in IDENTIFIERS[1:] if getattr(record, kind)]
    other = [record.life, *record.occupations, record.author, record.gnd, *places, *numbers]
    return Entry(id, (record.name, *record.variants), " ".join(other))


@lru_cache(maxsize=50_000)
def _read(row: str) -> Record:
    return Record.from_row(json.loads(row))


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def add(self, records: Iterable[Record], first_serial: int = 0) -> None:
        """A record takes the place of one with its number. Searches need `index` afterwards."""
        rows = (
            (record_id(record, serial), record.gnd, json.dumps(record.as_row(), ensure_ascii=False))
            for serial, record in enumerate(records, first_serial)
        )
        self.database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", rows)

    def index(self) -> None:
        text_index.build(self.database, self._entries())

    def _entries(self) -> Iterator[Entry]:
        for id, row in self.database.execute("SELECT id, row FROM records ORDER BY id"):
            yield _entry(id, Record.from_row(json.loads(row)))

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

    def _ids(self, search: str, type: str, most: int) -> list[int]:
        return text_index.ids(self.database, search, _ids_of(type) if type else text_index.ANY_ID, most)

    def records(self, ids: Sequence[int]) -> list[Record]:
        query = f"SELECT id, row FROM records WHERE id IN ({', '.join(map(str, ids))})"
        rows = dict(self.database.execute(query))
        return [_read(rows[id]) for id in ids]

    def holding(self, kind: str, value: str) -> list[Record]:
        """The records that have an identifier."""
        if kind == "gnd":
            return [_read(row) for (row,) in self.database.execute(BY_NUMBER, [value])]
        return self.records(self._ids(text_index.any_of([_as_word(kind, value)]), "", RANKED))
