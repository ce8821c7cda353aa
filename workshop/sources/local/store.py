"""The GND in SQLite, with its search: a local copy in a file, or the offline data in memory.

As at lobid, every word of a search must be in the record: whole, or as the beginning of a word of a name.
Letter case and accents do not count, and `word~` forgives a slip or two.
"""

import json
import re
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from workshop import settings
from workshop.records.record import ALL_TYPES, IDENTIFIERS, JsonDict, Record, year
from workshop.records.words import without_accents
from workshop.sources.local import spellings
from workshop.sources.local.lobid_rows import member_row

RANKED = 60  # how many hits are read before the best are chosen
# Beside the names and years, a search looks in these fields. lobid looks in every field.
SEARCHED = ("occupations", "birthplace", "deathplace", "places", "held")
SEARCHED_LINKS = ("author", "composer", "pseudonyms", "real_identity")
# A record's id is made of its type, the length of its heading, and its place in the order of import.
# So each type is a range of ids, and the index gives short headings first.
TYPE_STEP, LENGTH_STEP = 2**40, 2**32
TABLES = """
CREATE TABLE IF NOT EXISTS records (id INTEGER PRIMARY KEY, gnd TEXT NOT NULL UNIQUE, row TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS merged (former TEXT PRIMARY KEY, gnd TEXT NOT NULL, serial INTEGER) WITHOUT ROWID;
"""
# Without `prefix`, a search for Johann would first gather every Johann, Johanna and Johannes.
INDEXES = """
CREATE TABLE identifiers (kind TEXT, value TEXT, id INTEGER);
CREATE VIRTUAL TABLE words USING fts5(
    heading, variants, other, content='', detail=column, columnsize=0, tokenize=ascii,
    prefix='1 2 3 4 5 6 7 8 9'
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
"""
BY_WORDS = "SELECT rowid FROM words WHERE words MATCH ? AND rowid >= ? AND rowid < ? ORDER BY rowid LIMIT ?"
BY_NUMBER = """
WITH RECURSIVE numbers (gnd) AS (
    VALUES (:value) UNION SELECT merged.gnd FROM numbers JOIN merged ON former = numbers.gnd
)
SELECT row FROM numbers CROSS JOIN records USING (gnd)
"""
BY_OTHER_ID = (
    "SELECT row FROM identifiers CROSS JOIN records USING (id) WHERE kind = :kind AND value = :value"
)
WORD = re.compile(r"[^\W_]+")
IGNORED = re.compile(r"(?<=[aou])e|[ʹʺʻʾʿ\ufe20-\ufe2f]")  # the e of ae, and marks of transliteration
APOSTROPHE = re.compile("['’ʼ]")

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_one_at_a_time = threading.RLock()  # the threads share the connection to the offline data


def index_words(text: str) -> list[str]:
    """The words as lobid's index compares them: Dürrenmatt, Duerrenmatt and DURRENMATT are one."""
    plain = text.lower() if text.isascii() else without_accents(text).replace("ʼ", "'")
    return WORD.findall(IGNORED.sub("", plain))


def closeness_key(query: str, names: Sequence[str]) -> tuple[int, bool, int]:
    """A key to sort hits by: whole words before beginnings, a heading before a variant, short before long."""
    wanted = set(index_words(query))
    split = enumerate(map(index_words, names))
    return min((len(wanted.difference(name)), place > 0, len(name)) for place, name in split)


def ids_of(type: str) -> tuple[int, int]:
    """Where the ids of this type of record begin and end. Without a type, those of all records."""
    if not type:
        return 0, 2**62
    place = ALL_TYPES.index(type) if type in ALL_TYPES else len(ALL_TYPES)
    return place * TYPE_STEP, (place + 1) * TYPE_STEP


def _names(row: JsonDict) -> list[str]:
    return [row["name"], *row.get("variants", ()), *row.get("abbreviations", ())]


def _searched_texts(row: JsonDict) -> list[str]:
    """What the index holds of a record: its heading, its variants, and the other fields."""
    heading, *variants = names = _names(row)
    variants += [APOSTROPHE.sub("", name) for name in names if APOSTROPHE.search(name)]  # OBrien
    other = [year(row[end]) for end in ("birth", "death") if end in row]
    other += [link["name"] for field in SEARCHED_LINKS for link in row.get(field, ())]
    for value in filter(None, map(row.get, SEARCHED)):
        other += [value] if isinstance(value, str) else value
    return [" ".join(index_words(text)) for text in (heading, " ".join(variants), " ".join(other))]


@dataclass(frozen=True)
class Store:
    """An open database of GND records. It takes and gives them as `Record.as_row` does."""

    database: sqlite3.Connection

    def add(self, rows: Iterable[JsonDict], first_serial: int = 0) -> None:
        """Stores the records. Each replaces an earlier one with its number."""
        self.database.executescript(TABLES)
        for serial, row in enumerate(rows, first_serial):
            id = ids_of(row["type"])[0] + min(len(index_words(row["name"])), 255) * LENGTH_STEP + serial
            self.database.execute("REPLACE INTO records VALUES (?, ?, ?)", (id, row["gnd"], _as_json(row)))
            for number in row.get("former_numbers", ()):
                self.database.execute("REPLACE INTO merged VALUES (?, ?, ?)", (number, row["gnd"], serial))

    def index(self, report: Callable[[int], None] = lambda done: None) -> None:
        """Builds the indexes that searches need. `report` is told how many records are done."""
        execute = self.database.execute
        self.database.executescript(INDEXES)
        done = 0
        for done, (id, text) in enumerate(execute("SELECT id, row FROM records ORDER BY id"), 1):
            row = json.loads(text)
            columns = id, *_searched_texts(row)
            execute("INSERT INTO words (rowid, heading, variants, other) VALUES (?, ?, ?, ?)", columns)
            for kind in filter(row.get, IDENTIFIERS[1:]):
                for value in row[kind].split("; "):
                    execute("INSERT INTO identifiers VALUES (?, ?, ?)", (kind, value, id))
            if done % 1000 == 0:
                report(done)
        report(done)
        execute("INSERT INTO words (words) VALUES ('optimize')")
        self.database.executescript(spellings.FILE_WORDS)
        execute("CREATE INDEX by_identifier ON identifiers (value)")

    def hits(self, query: str, type: str, most: int, slips: int = 2) -> list[int]:
        """The ids of the first records that hold the words. With `most=-1`, of all."""
        return self._matching(self._expression(query, slips), type, most)

    def best(self, query: str, type: str, any_of: Sequence[str] = ()) -> list[JsonDict]:
        """The closest hits, in order. With `any_of`, only those that hold one of these words too."""
        whole = " ".join(f'"{word}"' for word in index_words(query))
        if not whole:
            return []
        also = " AND ({})".format(" OR ".join(f'"{word}"' for word in any_of)) if any_of else ""
        ids: set[int] = set()
        for expression in (f"heading: ({whole})", f"variants: ({whole})", self._expression(query)):
            if len(ids) < RANKED:
                ids.update(self._matching(expression + also, type, RANKED))
        rows = self.rows(sorted(ids, key=lambda id: id % LENGTH_STEP))
        return sorted(rows, key=lambda row: closeness_key(query, _names(row)))

    def first_page(self, query: str, type: str) -> list[JsonDict]:
        """The first hits. Those with one slip in a `word~` come before those with two."""
        ids = self.hits(query, type, RANKED, slips=1)
        if len(ids) < RANKED:
            ids += [id for id in self.hits(query, type, RANKED) if id not in ids]
        return self.rows(ids[:RANKED])

    def _expression(self, query: str, slips: int = 2) -> str:
        """A search in the index's own language. Only letters and digits of the query get into it."""
        terms = []
        for term in query.split():
            for word in index_words(term):
                near = spellings.near_words(self.database, word, slips) if term.endswith("~") else []
                whole = " OR ".join(f'"{one}"' for one in [word, *near])
                terms.append(f'({whole} OR {{heading variants}}: "{word}"*)')
        return " AND ".join(terms)

    def _matching(self, expression: str, type: str, most: int) -> list[int]:
        """The ids of the first records of this type that fit a search in the index's language."""
        found = self.database.execute(BY_WORDS, (expression, *ids_of(type), most)) if expression else ()
        return [id for (id,) in found]

    def rows(self, ids: Sequence[int]) -> list[JsonDict]:
        """The records with these ids, in the same order."""
        query = f"SELECT id, row FROM records WHERE id IN ({', '.join(map(str, ids))})"
        stored = dict(self.database.execute(query))
        return list(json.loads(f"[{','.join(stored[id] for id in ids)}]"))  # faster than one at a time

    def of_type(self, type: str) -> Iterator[Record]:
        for (row,) in self.database.execute("SELECT row FROM records WHERE id >= ? AND id < ?", ids_of(type)):
            yield Record.from_row(json.loads(row))

    def with_identifier(self, kind: str, value: str) -> list[Record]:
        """The records that have an identifier. A merged GND number gives its successor."""
        query = BY_NUMBER if kind == "gnd" else BY_OTHER_ID
        if kind != "gnd" and self.database.execute("PRAGMA user_version").fetchone() == (1,):
            if kind not in ("wikidata", "hls", "viaf", "bnf"):  # version 1 kept these, each with an index
                return []
            query = f"SELECT row FROM records WHERE json_extract(row, '$.{kind}') = :value"
        rows = self.database.execute(query, {"kind": kind, "value": value})
        return [Record.from_row(json.loads(row)) for (row,) in rows]


@contextmanager
def extract() -> Iterator[Store]:
    """Gives the store that holds the GND records of the offline data."""
    with _one_at_a_time:
        yield _extract_in_memory()


@cache
def _extract_in_memory() -> Store:
    lines = (settings.bundled("fixtures") / "offline" / "gnd.jsonl").read_bytes().splitlines()
    store = Store(sqlite3.connect(":memory:", check_same_thread=False))
    store.add(member_row(json.loads(line)) for line in lines)
    store.index()
    return store
