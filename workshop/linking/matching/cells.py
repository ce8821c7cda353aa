"""The text of a cell without the marks of spreadsheets and catalogue systems, and the names in it."""

import html
import re
import unicodedata

from workshop.records.languages import occupations_in
from workshop.records.persons import DEGREE
from workshop.records.words import fold, name_words

PLACEHOLDERS = {"", "na", "nn", "nan", "null", "none", "unknown", "unbekannt", "inconnu"}
EXCEL_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
ENTITY = re.compile(r"&#?\w+;")
INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
NOT_FOR_SORTING = re.compile(r"<<|>>|[¬\x88\x89\x98\x9c]|(?<!\S)@(?=\w)")
FIELD_TAG = re.compile(r"^=?\d{3}[ \d#_\\]{0,6}(?=[$‡ǂ▼|])")
SUBFIELD = re.compile(r"(?:\$\$?|[‡ǂ▼]|(?<!\S)\|(?!.[a-zß-ÿ\d]))([a-z0-9])")
IGNORED_SUBFIELDS = "eijw012456789"
"""The subfields for a role, a source, another authority's number and the like."""
IN_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")
DEEPEST_BRACKETS = 10
BETWEEN_VALUES = re.compile(r"(\s*(?:[;\n]|\|+)\s*)")
BETWEEN_PERSONS = re.compile(r"(\s*(?:[;\n]|\|+|(?<!\d)/(?!\d))\s*|\s(?:&|\+|und|and|et)\s)")


def clean(cell: str) -> str:
    """The text without the marks of spreadsheets and catalogues. Line breaks stay, as they divide names."""
    text = EXCEL_ESCAPE.sub(lambda found: chr(int(found[1], 16)), cell)
    text = re.sub(r'^="(.*)"$', r"\1", ENTITY.sub(lambda found: html.unescape(found[0]), text).strip())
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", text.replace("´", "'")))
    lines = [_without_subfields(NOT_FOR_SORTING.sub("", line)) for line in text.splitlines()]
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _without_subfields(text: str) -> str:
    """`100 1_ $a Keller, Gottfried $d 1819-1890 $4 aut` gives `Keller, Gottfried (1819-1890)`."""
    opening, *rest = SUBFIELD.split(FIELD_TAG.sub("", text))
    if not rest:
        return text
    text = opening
    for code, value in zip(rest[::2], map(str.strip, rest[1::2]), strict=True):
        if code in "ab":  # a unit follows its body after a full stop, and a numeral its king after a blank
            needs_stop = text.rstrip()[-1:] not in ("", ".", ",") and not re.match(r"[IVX]+\b", value)
            text = f"{text.rstrip()}{'.' if needs_stop else ''} {value}"
        elif code == "c" and not text.endswith(")") and not value.endswith(")"):  # a title, and no place
            text = f"{text.rstrip(' ,')}, {value.strip(' ,:;')}"
        elif code == "0" and re.search(r"DE-588\)|d-nb\.info/gnd", value):
            text = f"{text} {value}"
        elif code not in IGNORED_SUBFIELDS:
            text = f"{text.rstrip(' ,')} ({value.strip(' ,:;()').removesuffix('.')})"
    return text


def is_placeholder(text: str) -> bool:
    """Whether the cell is empty, or says `N.N.`, `unknown` or the like."""
    return re.sub(r"[\W_]", "", fold(text)) in PLACEHOLDERS


def split_values(text: str) -> list[str]:
    """The values of a clean cell that has one for each name."""
    return BETWEEN_VALUES.split(text)[::2]


def names_in(text: str, type: str, bracket_depth: int = DEEPEST_BRACKETS) -> list[str]:
    """The names in a clean cell. A piece that is no name by itself stays with the one before it.

    Stored decisions are keyed by these names, so cutting a cell in another way takes a migration.
    """
    between = BETWEEN_PERSONS if type == "Person" else BETWEEN_VALUES
    outside_brackets = text
    for _ in range(bracket_depth):  # the innermost first: `(1996 ; Baton Rouge (La.))`
        outside_brackets = IN_BRACKETS.sub(lambda found: "x" * len(found[0]), outside_brackets)
    signs = [] if type == "Work" else list(between.finditer(outside_brackets))
    ends = [*(sign.start() for sign in signs), len(text)]
    names = [text[: ends[0]]]
    for sign, end in zip(signs, ends[1:], strict=True):
        piece = text[sign.end() : end]
        if _is_another_name(names[-1], sign[0].strip(), piece, type):
            names.append(piece)
        elif piece:
            names[-1] += sign[0] + piece
    return [name.replace("\n", " ") for name in names]


def _is_another_name(before: str, sign: str, piece: str, type: str) -> bool:
    """Whether the piece after a sign is another name, and not an occupation or the rest of a name."""
    words_before, words_after = _count_names(before), _count_names(piece)
    if not words_before or not words_after:
        return False
    if type != "Person":
        return bool(sign)  # a long name may run over two lines
    if min(words_before, words_after) > 1:
        return "," in piece or not occupations_in(IN_BRACKETS.sub("", piece))
    return words_before == 1 and sign[:1] in (";", "|") and not occupations_in(piece)  # Goethe; Schiller


def _count_names(piece: str) -> int:
    """How many of the words before any bracket or date could be names."""
    words = name_words(DEGREE.sub(" ", re.split(r"[(\[<\d]", piece)[0]))
    return len(words) if piece.islower() and "," in piece else sum(not word.islower() for word in words)
