"""GND records in SQLite, with their search. A local copy is such a store, and so is the offline data."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence

from workshop.records.record import ALL_TYPES, IDENTIFIERS, Record, Row, year
from workshop.sources.local import text_index
from workshop.sources.local.text_index import IndexEntry, words
from workshop.sources.plumbing.lookups import Found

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
# Format version 1 had an index for each other authority in place of this table.
IDENTIFIER_TABLE = """
DROP INDEX IF EXISTS wikidata; DROP INDEX IF EXISTS hls; DROP INDEX IF EXISTS viaf; DROP INDEX IF EXISTS bnf;
DROP TABLE IF EXISTS identifiers;
CREATE TABLE identifiers (kind TEXT, value TEXT, id INTEGER);
"""
BY_IDENTIFIER = "SELECT row FROM identifiers CROSS JOIN records USING (id) WHERE kind = ? AND value = ?"
BY_IDENTIFIER_IN_VERSION_1 = "SELECT row FROM records WHERE json_extract(row, '$.{kind}') = ?"
# Beside the names, a search looks in these. lobid looks in every field.
SEARCHED = ("occupations", "birthplace", "deathplace", "places", "held")
SEARCHED_LINKS = ("author", "composer", "pseudonyms", "real_identity")
BY_NUMBER = """
WITH RECURSIVE numbers (gnd) AS (
    VALUES (?) UNION SELECT merged.gnd FROM numbers JOIN merged ON former = numbers.gnd
)
SELECT row FROM numbers CROSS JOIN records USING (gnd)
"""


def record_id(row: Row, serial: int) -> int:
    """Ids rise with the type, then with the heading's length. So the index gives short headings first."""
    return _ids_of(row["type"]).start + min(len(words(row["name"])), 255) * LENGTH_STEP + serial


def _ids_of(type: str) -> range:
    place = ALL_TYPES.index(type) if type in ALL_TYPES else len(ALL_TYPES)
    return range(place * TYPE_STEP, (place + 1) * TYPE_STEP)


def _names(row: Row) -> list[str]:
    return [row["name"], *row.get("variants", ()), *row.get("abbreviations", ())]


def _entry(id: int, row: Row) -> IndexEntry:
    other = [year(row[end]) for end in ("birth", "death") if end in row]
    other += [link["name"] for field in SEARCHED_LINKS for link in row.get(field, ())]
    for value in filter(None, map(row.get, SEARCHED)):
        other += [value] if isinstance(value, str) else value
    return IndexEntry(id, _names(row), " ".join(other))


def as_found(records: Sequence[Record]) -> Found | None:
    return Found([one.as_row() for one in records]) if records else None


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def add(self, rows: Iterable[Row]) -> int:
        """A record takes the place of one with its number. Gives how many earlier ones are left."""
        self.database.executescript(SCHEMA)
        first = self._one(f"SELECT coalesce(max(id % {LENGTH_STEP}) + 1, 0) FROM records")
        for serial, row in enumerate(rows, first):
            stored = record_id(row, serial), row["gnd"], _AS_JSON(row)
            self.database.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", stored)
            for number in row.get("former_numbers", ()):
                merged = number, row["gnd"], serial
                self.database.execute("INSERT OR REPLACE INTO merged VALUES (?, ?, ?)", merged)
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

    def count_shortened(self) -> int:
        return self._one("SELECT count(*) FROM records WHERE json_extract(row, '$.whole') IS NULL")

    def index(self, report: Callable[[int], None] = lambda done: None) -> None:
        """Searches need this after `add`."""
        self.database.executescript(IDENTIFIER_TABLE)
        text_index.build(self.database, self._entries(report))
        self.database.execute("CREATE INDEX by_identifier ON identifiers (value)")

    def _entries(self, report: Callable[[int], None]) -> Iterator[IndexEntry]:
        done, stored = 0, self.database.execute("SELECT id, row FROM records ORDER BY id")
        for done, (id, text) in enumerate(stored, 1):
            row = json.loads(text)
            kinds = [kind for kind in IDENTIFIERS[1:] if kind in row]
            identifiers = [(kind, value, id) for kind in kinds for value in row[kind].split("; ")]
            self.database.executemany("INSERT INTO identifiers VALUES (?, ?, ?)", identifiers)
            yield _entry(id, row)
            if done % 1000 == 0:
                report(done)
        report(done)

    def of_type(self, type: str) -> Iterator[Record]:
        """Every record of one type."""
        query, ids = "SELECT row FROM records WHERE id >= ? AND id < ?", _ids_of(type)
        return (
            Record.from_row(json.loads(row)) for (row,) in self.database.execute(query, (ids.start, ids.stop))
        )

    def hits(self, query: str, type: str, most: int) -> list[int]:
        """The ids of the first records that hold the words."""
        return self._ids(text_index.expression(self.database, query), type, most)

    def best(self, query: str, type: str, any_of: Sequence[str] = ()) -> list[Row]:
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
        rows = self.rows(sorted(found, key=lambda id: id % LENGTH_STEP))
        return sorted(rows, key=lambda row: text_index.distance(query, _names(row)))

    def closest(self, query: str, type: str) -> list[Row]:
        """A page of hits. Of a forgiving search, those with the fewest slips."""
        found: dict[int, None] = {}
        for slips in (1, 2):
            if len(found) < RANKED:
                search = text_index.expression(self.database, query, slips)
                found |= dict.fromkeys(self._ids(search, type, RANKED))
        return self.rows(list(found)[:RANKED])

    def _ids(self, search: str, type: str, most: int) -> list[int]:
        return text_index.ids(self.database, search, _ids_of(type) if type else text_index.ANY_ID, most)

    def rows(self, ids: Sequence[int]) -> list[Row]:
        """The records as `Record.as_row` gives them."""
        query = f"SELECT row FROM records WHERE id IN ({', '.join(map(str, ids))}) ORDER BY id"
        rows = json.loads(f"[{','.join(row for (row,) in self.database.execute(query))}]")
        by_id = dict(zip(sorted(ids), rows, strict=True))
        return [by_id[id] for id in ids]

    def holding(self, kind: str, value: str) -> list[Record]:
        """The records that have an identifier. A merged GND number gives its successor."""
        if kind == "gnd":
            rows = self.database.execute(BY_NUMBER, [value])
        elif self._one("SELECT * FROM pragma_user_version") != 1:
            rows = self.database.execute(BY_IDENTIFIER, [kind, value])
        elif kind in ("wikidata", "hls", "viaf", "bnf"):
            rows = self.database.execute(BY_IDENTIFIER_IN_VERSION_1.format(kind=kind), [value])
        else:
            return []
        return [Record.from_row(json.loads(row)) for (row,) in rows]
