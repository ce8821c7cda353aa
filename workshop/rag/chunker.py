"""Cutting a text into chunks: at a paragraph if possible, else at a sentence, else between words.

Each cut is found by looking back from the furthest place where the chunk could end. Most of the text is
never examined, and the time grows in step with its length.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from workshop.errors import WorkshopError
from workshop.records.sentences import QUOTES, ends_sentence

LONGEST_HEADING = 80
CLOSING_MARKS = '.!?…»«“”"。|'

# A mark, then its closing quotes and footnote numbers: `geboren.»`, `« fini ! »`, `born.[3]`.
STOP = rf"([.!?…])(?:[)\]{QUOTES}¹²³⁰-⁹]|\[\d+\]|[ \xa0\u202f]»(?![^\s.,]))*+(?=\s)"
NEXT_STOP = re.compile(STOP)
NEXT_WORD = re.compile(r"(?<=[^.]\s)\S")
NEXT_LETTER = re.compile(r"\S")

# `.*` runs to the end of the stretch and steps back, so each of these finds the last place of its kind.
LAST_BLANK_LINE = re.compile(r"(?s).*\n(?=[^\S\n]*\n)")
LAST_STOP = re.compile(rf"(?s).*{STOP}")
LAST_WORD = re.compile(r"(?s).*\S(?=\s)")
LAST_RESORTS = [
    LAST_BLANK_LINE,  # even under a heading
    re.compile(r"(?s).*\n(?=[^\S\n]*[^\sa-zß-ÿ])"),  # a line that the next does not plainly continue
    re.compile(r"(?s).{20,}(?:[;:!?](?=\s)|[a-z]{4}\.(?=\s[a-z])|[。！？](?=.))"),  # a clause
    re.compile(r"(?s).*[^\s.](?=[^\S\xa0\u202f])"),  # a word, but not "Dr." or before a no-break space
    LAST_WORD,
    re.compile(r"(?s).+(?=[^\u0300-\u036f])"),  # a letter, but not between it and its accent
]


class Chunk(NamedTuple):
    """A piece of a text and its place there: `text == source[start:end]`."""

    text: str
    start: int
    end: int


class ImpossibleSettings(WorkshopError, ValueError):
    """No chunks can have this size and overlap."""


def chunk_text(text: str, size: int = 800, overlap: int = 100) -> list[str]:
    """The text in pieces of at most `size` characters.

    A piece that continues a paragraph repeats up to `overlap` characters of the one before: whole
    sentences, or whole words where a sentence had to be cut.
    """
    return [chunk.text for chunk in chunk_with_offsets(text, size, overlap)]


def chunk_with_offsets(text: str, size: int = 800, overlap: int = 100) -> list[Chunk]:
    """Like `chunk_text`, with the place of each piece."""
    check_settings(size, overlap)
    chunks, finish = [], len(text.rstrip())
    start = fresh = _after_space(text, 0)  # from `start` to `fresh`, a chunk repeats the one before
    inside_sentence = False
    while fresh < finish:
        limit = start + size
        if limit >= finish:
            end = following = finish
        elif end := _paragraph_end(text, fresh, limit) or _row_end(text, fresh, limit):
            following, inside_sentence = end, False
        elif end := _sentence_end(text, fresh, limit):
            following, inside_sentence = _first_sentence(text, max(start + 1, end - overlap), end), False
        elif start < fresh and not (inside_sentence and LAST_WORD.match(text, fresh, limit + 1)):
            start = fresh  # a sentence or a word would be cut for the sake of the overlap: do without
            continue
        else:
            end = _rough_end(text, fresh, limit)
            following, inside_sentence = _first_word(text, max(start + 1, end - overlap), end), True
        piece = text[start:end].rstrip()
        chunks.append(Chunk(piece, start, start + len(piece)))
        start, fresh = _after_space(text, following), _after_space(text, end)
    return chunks


def check_settings(size: int, overlap: int) -> None:
    if not (isinstance(size, int) and isinstance(overlap, int) and 0 <= overlap < size):
        raise ImpossibleSettings(
            f"size is {size!r} and overlap is {overlap!r}. Both count characters: "
            "size must be a whole number above 0, and overlap one from 0 to less than size."
        )


def _paragraph_end(text: str, start: int, limit: int) -> int:
    """The last end of a paragraph up to `limit`, or 0. A heading stays with what follows it."""
    reach = limit + len("\r\n\r\n")  # the blank line itself need not fit
    while found := LAST_BLANK_LINE.match(text, start, reach):
        before = text[start : found.end()].rstrip()
        if start + len(before) <= limit and not _ends_in_heading(before):
            return start + len(before)
        reach = start + len(before)
    return 0


def _row_end(text: str, start: int, limit: int) -> int:
    """The last end of a line up to `limit` that a table's row follows, or 0. Rows are not cut if they fit."""
    if (before_row := text.rfind("\n| ", start, limit + len("\n| "))) < 0:
        return 0
    return start + len(text[start:before_row].rstrip())


def _ends_in_heading(text: str) -> bool:
    """Whether the last paragraph is one short line without a closing mark. A table's row ends in "|"."""
    if text[-1] in CLOSING_MARKS:
        return False
    above, _, line = text.rpartition("\n")
    return len(line) <= LONGEST_HEADING and not above.rpartition("\n")[2].strip()


def _sentence_end(text: str, start: int, limit: int) -> int:
    """The last end of a sentence up to `limit`, or 0."""
    reach = limit + len(" » ")  # far enough to see a closing quote
    while found := LAST_STOP.match(text, start, reach):
        if found.end() <= limit and ends_sentence(text, found.start(1), found.end()):
            return found.end()
        reach = found.start(1)
    return 0


def _rough_end(text: str, start: int, limit: int) -> int:
    """The least bad cut in a stretch where no sentence ends."""
    places = (pattern.match(text, start, limit + 1) for pattern in LAST_RESORTS)
    return next((place.end() for place in places if place), limit)


def _first_sentence(text: str, start: int, end: int) -> int:
    """Where the first whole sentence after `start` begins, or `end`."""
    for found in NEXT_STOP.finditer(text, start, end + 1):
        if ends_sentence(text, found.start(1), found.end()):
            return found.end()
    return end


def _first_word(text: str, start: int, end: int) -> int:
    found = NEXT_WORD.search(text, start, end)
    return found.start() if found else end


def _after_space(text: str, position: int) -> int:
    found = NEXT_LETTER.search(text, position)
    return found.start() if found else len(text)


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, as the chunker sees them."""
    stops = NEXT_STOP.finditer(text)
    ends = [found.end() for found in stops if ends_sentence(text, found.start(1), found.end())]
    pieces = (text[start:end].strip() for start, end in pairwise([0, *ends, len(text)]))
    return [piece for piece in pieces if piece]
