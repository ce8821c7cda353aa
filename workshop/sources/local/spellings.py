"""Finding the words of the search index that are a slip or two away from a mistyped word.

Each word is filed under each of its thirds. Two slips leave one third whole, and that leads to the word.
"""

import sqlite3
from collections.abc import Iterator

FILE_WORDS = """
DROP TABLE IF EXISTS spellings;
CREATE TABLE spellings (piece TEXT PRIMARY KEY, words TEXT NOT NULL);
WITH thirds (third) AS (VALUES (0), (1), (2))
INSERT INTO spellings
SELECT length(term) || ':' || third || ':' || substr(
        term, length(term) * third / 3 + 1, length(term) * (third + 1) / 3 - length(term) * third / 3
    ) AS piece, group_concat(term, ' ')
FROM vocabulary CROSS JOIN thirds WHERE length(term) >= 3 AND term NOT GLOB '*[0-9]*' GROUP BY piece;
"""


def near_words(database: sqlite3.Connection, word: str, most_slips: int = 2) -> list[str]:
    """The index's words within one slip of this one, or within two if it has six letters or more."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = most_slips if len(word) >= 6 else 1
    pieces = list(set(_pieces(word, slips)))
    query = f"SELECT words FROM spellings WHERE piece IN ({', '.join('?' for _ in pieces)})"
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
