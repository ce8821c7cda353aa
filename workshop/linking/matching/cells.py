"""The text of a cell without the marks of spreadsheets and catalogue systems, and the names in it."""

import html
import re
import unicodedata

from workshop.records.languages import occupations_in
from workshop.records.matching import DEGREE
from workshop.records.words import fold, words_of

PLACEHOLDERS = {"", "na", "nn", "nan", "null", "none", "unknown", "unbekannt", "inconnu"}
EXCEL_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
ENTITY = re.compile(r"&#?\w+;")
INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
NOT_FOR_SORTING = re.compile(r"<<|>>|[¬\x88\x89\x98\x9c]|(?<!\S)@(?=\w)")
FIELD_TAG = re.compile(r"^=?\d{3}[ \d#_\\]{0,6}(?=[$‡ǂ▼|])")
SUBFIELD = re.compile(r"(?:\$\$?|[‡ǂ▼])([a-z0-9])|(?<!\S)\|([a-z0-9])(?![a-zß-ÿ\d])")
NO_PART_OF_NAME = "eijw012456789"
"""The subfields for a role, a source, another authority's number and the like."""
IN_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")
BETWEEN_NAMES = re.compile(r"(\s*(?:[;\n]|\|+)\s*)")
BETWEEN_PERSONS = re.compile(r"(\s*(?:[;\n]|\|+|(?<!\d)/(?!\d))\s*|\s(?:&|\+|und|and|et)\s)")


def clean(cell: str) -> str:
    """Line breaks stay, as they may part two names."""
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
    for code, other_code, value in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        code, value = code or other_code, value.strip()
        if code in "ab":
            text = f"{text.rstrip()}{_joint(text, value)}{value}"
        elif code == "c" and not text.endswith(")") and not value.endswith(")"):  # a title, and no place
            text = f"{text.rstrip(' ,')}, {value.strip(' ,:;')}"
        elif code == "0" and re.search(r"DE-588\)|d-nb\.info/gnd", value):
            text = f"{text} {value}"
        elif code not in NO_PART_OF_NAME:
            text = f"{text.rstrip(' ,')} ({value.strip(' ,:;()').removesuffix('.')})"
    return text


def _joint(text: str, value: str) -> str:
    """A unit follows its body after a full stop, and a numeral its king after a blank."""
    return " " if not text.strip() or re.match(r"[IVX]+\b", value) or text.rstrip()[-1] in ".," else ". "


def is_placeholder(text: str) -> bool:
    """Whether the cell is empty, or says `N.N.`, `unknown` or the like."""
    return re.sub(r"[\W_]", "", fold(text)) in PLACEHOLDERS


def split_values(text: str) -> list[str]:
    """The values of a clean cell that has one for each name."""
    return BETWEEN_NAMES.split(text)[::2]


def names_in(text: str, type: str) -> list[str]:
    """The names of a clean cell. A piece that is no name by itself stays with the one before it."""
    between = BETWEEN_PERSONS if type == "Person" else BETWEEN_NAMES
    if type == "Work" or not between.search(text):
        return [text.replace("\n", " ")]
    names, start = [""], 0
    cuts = list(between.finditer(IN_BRACKETS.sub(lambda found: "x" * len(found[0]), text)))
    for cut, end in zip([None, *cuts], [*(cut.start() for cut in cuts), len(text)], strict=True):
        piece = text[cut.end() if cut else 0 : end]
        if cut and _begins_name(names[-1], cut[0].strip(), piece, type):
            names.append(piece)
        elif piece:
            names[-1] += text[start:end]
        start = end
    return [name.replace("\n", " ") for name in names]


def _begins_name(before: str, sign: str, piece: str, type: str) -> bool:
    ours, theirs = _capitalised(before), _capitalised(piece)
    if not (ours and theirs):
        return False
    if type != "Person":
        return bool(sign)  # a long name may run over two lines
    if min(ours, theirs) > 1:
        return "," in piece or not occupations_in(IN_BRACKETS.sub("", piece))
    return ours == 1 and sign[:1] in (";", "|") and not occupations_in(piece)  # Goethe; Schiller


def _capitalised(piece: str) -> int:
    """How many words it has that could be names, before any bracket or date."""
    words = words_of(DEGREE.sub(" ", re.split(r"[(\[<\d]", piece)[0]))
    return len(words) if piece.islower() and "," in piece else sum(not word.islower() for word in words)
