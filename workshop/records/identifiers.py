"""Finding identifiers in a text by their shape, in any language."""

import re
import unicodedata
from typing import NamedTuple

from workshop.records.authorities import LOOKALIKES, NAMES, check_digit_ok, has_shape, read_address
from workshop.records.words import latin_only


class Identifier(NamedTuple):
    kind: str
    """An authority such as "gnd", or "url", or "number" when nothing tells."""
    value: str
    """Bare and normalised."""
    start: int
    end: int


CANDIDATE = re.compile(
    r"""(?<![^\W_])(?:
      (?P<url>(?:https?://|www\.|(?:[a-z0-9-]{1,40}\.){1,4}(?:org|info|ch|fr|de|gov|eu|com|net)/)
              (?:[^\s<>"`|\[\]()«»“”]|\([^\s()]*\))*)
    | (?P<doi>10\.\d{4,9}(?:\.\d+)*/(?:[^\s<>"`|\[\]()«»“”]|\([^\s()]*\))+)
    | (?P<bnf>(?:ark:/12148/)?cb\d{7,9}[a-z]?)(?![^\W_])
    | (?P<isni>\d{4}(?:\ \d{4}){2}\ \d{3}[\dX])(?![^\W_])
    | (?P<isbn>97[89](?:[ -]?\d){10}|(?=[\dX -]{13}(?!\w))\d{1,5}(?:[ -]\d{2,7}){2}[ -][\dX])(?![\w-])
    | (?P<lccn>(?-i:n[bors]?|sh)\ ?(?:\d{8,10}|\d\d(?:\d\d)?-\d{3,6}))(?![^\W_])
    | (?P<grouped>\d{1,3}(?:[ ,.'’]\d{3})+X?)(?![^\W_]|[.,-]\d)
    | (?:(?:GND|HLS|VIAF|ISBN|ISSN|ISNI)[-_]?)?
      (?P<word>[a-z]{0,6}-?\d[^\W_]*(?:(?:[-.]\d|-[XFS](?![a-z]))[^\W_]*)*)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
SHAPES = {
    "wikidata": r"Q(?:[5-9]|\d{2,})|[PL]\d{2,}|L\d+-[FS]\d+",
    "orcid": r"(?:\d{4}-){3}\d{3}[\dX]",
    "isni": r"0\d{14}[\dX]",
    "isbn": r"97[89]\d{10}",
    "bnf": r"\d{8}[BCDFGHJKMNPQRSTVWZ]",
    "gnd": r"1\d{7,8}[\dX]|3\d{7}[\dX]|\d{5,8}-[\dX]",
    "hls": r"0\d{5}",
    "issn": r"0\d{3}-\d{4}|\d{4}-\d{3}X",
    "number": r"[A-Z]{0,6}-?\d{5,}[A-Z]?",
}
SHAPE = re.compile("|".join(f"(?P<{kind}>{shape})" for kind, shape in SHAPES.items()))
HOME_PAGE = re.compile(
    r"(?:(?:\w+\.)?(?:wikidata|wikipedia|lobid|viaf|isni|orcid)\.org|d-nb\.info|dnb\.de|hls-dhs-dss\.ch)"
    r"(?:/(?:gnd|de|fr|it|wiki|entity|prop/direct|sparql))?|w3\.org/\d{4}/.*|wikiba\.se/ontology|"
)
# What may stand between an authority's name and its number: `GND-Nummer: `, `VIAF id `, `(DE-588)`.
LABEL_TO_NUMBER = re.compile(r"(?i)(?:-[^\W\d]+| id)?[ *_`\"'“„«:=#(\[<)-]*")
YEARS = re.compile(r"(?:1\d|20)\d\d(?:-\d+)*")
ARITHMETIC = re.compile(r"[×+÷^]|\d ?[*/] ?\d")


def find_identifiers(text: str) -> list[Identifier]:
    """Whatever has an identifier's shape, five digits in a row, or an authority's name right before it."""
    if not re.search(r"[\d/]|www\.", text):
        return []
    text = text.translate(LOOKALIKES)
    text = re.sub(
        r"https?://\S+|[^\0-\u036f]+", lambda run: run[0] if "/" in run[0] else latin_only(run[0]), text
    )
    found = []
    for match in CANDIDATE.finditer(text):
        form = str(match.lastgroup)
        start, written = match.start(form), match[form].rstrip(".,;:!?*_'’")
        if NAMES.fullmatch(written):  # "DE-588" and "ISBN-13" are names, for all their digits.
            continue
        kind, value = read_address(written) if form == "url" else (form, written)
        if form in ("word", "grouped"):
            value = re.sub(r"\W", "", written) if form == "grouped" else written
            kind = _kind_of_number(value, text, start, form == "grouped")
        if kind and not (kind == "url" and HOME_PAGE.fullmatch(value)):
            found.append(Identifier(kind, normalise(kind, value), start, start + len(written)))
    return found


def _kind_of_number(value: str, text: str, start: int, grouped: bool) -> str:
    """Shapes collide, so the authority named right before it counts wherever the shape allows."""
    if len(value) < 3 and value.isdigit():
        return ""
    if re.fullmatch(r"\d{4}-[\dX]", value) and check_digit_ok("gnd", value):  # and no span of years
        return "gnd"
    before = text[max(0, start - 40) : start]
    labels = [name for name in NAMES.finditer(before) if LABEL_TO_NUMBER.fullmatch(before, name.end())]
    named = str(labels[0].lastgroup) if labels else ""
    shape = None if grouped else SHAPE.fullmatch(value.upper())
    if named and has_shape(named, value) and (named == "issn" or not YEARS.fullmatch(value)):
        return named
    is_in_a_sum = ARITHMETIC.search(text, max(0, start - 4), start + len(value) + 3)
    if shape and not (shape.lastgroup == "number" and is_in_a_sum):
        return str(shape.lastgroup)
    return "number" if named and not YEARS.fullmatch(value) else ""


def normalise(kind: str, written: str) -> str:
    """The one spelling by which identifiers are compared."""
    value = unicodedata.normalize("NFKC", written).replace(" ", "")
    if kind == "bnf" or re.fullmatch(r"(?i)\d{8}[a-wyz]", value):
        return re.sub(r"^(?:ark:/12148/)?cb", "", value.lower())
    if kind == "lccn":
        year, hyphen, serial = value.lower().partition("-")
        return year + serial.zfill(6) if hyphen else year
    if kind in ("isni", "orcid", "isbn"):
        return value.replace("-", "").upper()
    if kind == "url":
        return written
    return value.lower() if kind == "doi" else value.upper()
