"""The one offline search, on SQLite's full-text index. It matches as lobid does.

Every word of a search must be in the entry: whole, or as the beginning of a word of one of its names.
Letter case and accents do not count, and `word~` forgives a slip or two.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from workshop.records.words import without_accents

WORD = re.compile(r"[^\W_]+")
UNWRITTEN = re.compile(r"(?<=[aou])e|[ʹʺʻʾʿ\ufe20-\ufe2f]")
APOSTROPHE = re.compile("['’ʼ]")
ANY_ID = range(2**62)
# Without `prefix`, a search for Johann would first gather every Johann, Johanna and Johannes.
SCHEMA = """
DROP TABLE IF EXISTS vocabulary;
DROP TABLE IF EXISTS words;
DROP TABLE IF EXISTS spellings;
CREATE VIRTUAL TABLE words USING fts5(
    heading, variants, other, content='', detail=column, columnsize=0, tokenize=ascii,
    prefix='1 2 3 4 5 6 7 8 9'
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
CREATE TABLE spellings (piece TEXT PRIMARY KEY, words TEXT NOT NULL);
"""
# A word is filed under each of its thirds. Two slips leave one third whole, and that leads to the word.
FILE_SPELLINGS = """
INSERT INTO spellings
SELECT length(term) || ':' || :third || ':' || substr(
        term, length(term) * :third / 3 + 1, length(term) * (:third + 1) / 3 - length(term) * :third / 3
    ) AS piece, group_concat(term, ' ')
FROM vocabulary WHERE length(term) >= 3 AND term NOT GLOB '*[0-9]*' GROUP BY piece
"""


class IndexEntry(NamedTuple):
    id: int
    names: Sequence[str]
    """The preferred one first."""
    other: str
    """Text in which only whole words are found."""


def words(text: str) -> tuple[str, ...]:
    """The words as lobid's index compares them: Dürrenmatt, Duerrenmatt and DURRENMATT are one."""
    plain = text.lower() if text.isascii() else without_accents(text).replace("ʼ", "'")
    return tuple(WORD.findall(UNWRITTEN.sub("", plain)))


def build(database: sqlite3.Connection, entries: Iterable[IndexEntry]) -> None:
    """Entries that come in the order of their ids are indexed fastest."""
    database.executescript(SCHEMA)
    database.executemany(
        "INSERT INTO words (rowid, heading, variants, other) VALUES (?, ?, ?, ?)", map(_columns, entries)
    )
    database.execute("INSERT INTO words (words) VALUES ('optimize')")
    database.executemany(FILE_SPELLINGS, [{"third": third} for third in range(3)])
    database.commit()


def _columns(entry: IndexEntry) -> tuple[int, str, str, str]:
    heading, *variants = entry.names or [""]
    variants += [APOSTROPHE.sub("", name) for name in entry.names if APOSTROPHE.search(name)]  # OBrien
    first, others, rest = (" ".join(words(text)) for text in (heading, " ".join(variants), entry.other))
    return entry.id, first, others, rest


def expression(database: sqlite3.Connection, query: str, most_slips: int = 2) -> str:
    """A search in the index's own language. Only letters and digits get into it."""
    terms = []
    for term in query.split():
        for word in words(term):
            near = near_words(database, word, most_slips) if term.endswith("~") else []
            terms.append(any_of([word, *near], f'{{heading variants}}: "{word}"*'))
    return " AND ".join(terms)


def any_of(whole_words: Iterable[str], *expressions: str) -> str:
    quoted = [f'"{word}"' for word in whole_words]
    return f"({' OR '.join([*quoted, *expressions])})"


def ids(database: sqlite3.Connection, search: str, among: range = ANY_ID, most: int = -1) -> list[int]:
    """The lowest ids that an `expression` finds."""
    query = "SELECT rowid FROM words WHERE words MATCH ? AND rowid >= ? AND rowid < ? ORDER BY rowid LIMIT ?"
    found = database.execute(query, (search, among.start, among.stop, most)) if search else ()
    return [id for (id,) in found]


def near_words(database: sqlite3.Connection, word: str, most_slips: int = 2) -> list[str]:
    """The index's words within one slip of this one, or within two if it has six letters or more."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = most_slips if len(word) >= 6 else 1
    pieces = list(set(_pieces(word, slips)))
    query = f"SELECT words FROM spellings WHERE piece IN ({', '.join('?' * len(pieces))})"
    filed = " ".join(text for (text,) in database.execute(query, pieces)).split()
    near = process.extract(word, filed, scorer=OSA.distance, score_cutoff=slips, limit=None)
    return sorted({hit[0] for hit in near})


def _pieces(word: str, slips: int) -> Iterator[str]:
    """Each third that a word within so many slips could share with this one."""
    for length in range(max(3, len(word) - slips), len(word) + slips + 1):
        for third in range(3):
            start, end = length * third // 3, length * (third + 1) // 3
            longer = len(word) - length
            shifts = [one for one in range(-slips, slips + 1) if abs(one) + abs(longer - one) <= slips]
            for shift in ([0], shifts, [longer])[third]:
                piece = word[max(0, start + shift) : end + shift + 1]
                yield f"{length}:{third}:{piece[: end - start]}"
                yield f"{length}:{third}:{piece[:-2]}{piece[-1:]}"  # its last letter swapped with the next


def distance(query: str, names: Sequence[str]) -> tuple[int, bool, int]:
    """Whole words rank before beginnings, the preferred name before a variant, a short name before a long."""
    wanted = set(words(query))
    split = enumerate(map(words, names))
    return min((len(wanted.difference(name)), place > 0, len(name)) for place, name in split)
