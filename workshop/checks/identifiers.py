"""Finding identifiers in a text, and telling them from years, counts and page ranges."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from workshop.checks.labels import Labels
from workshop.records.authorities import (
    LOOKALIKES,
    NAMES,
    check_digit_ok,
    has_shape,
    kinds_named,
    normalise_gnd,
    read_address,
)

__all__ = ["Identifier", "check_digit_ok", "find_identifiers", "kinds_named", "normalise_gnd"]


class Identifier(NamedTuple):
    kind: str
    """An authority such as "gnd", or "url", or "number" when nothing tells."""
    value: str
    """Bare and normalised."""
    start: int
    end: int
    called: tuple[str, ...] = ()
    """The kinds that the words around it call it, rightly or not."""
    certain: bool = False
    """Whether its own form gives its kind, as an address or a Q does."""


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
TELLING_SHAPES = {
    "wikidata": r"Q\d+|[PL]\d{2,}|L\d+-[FS]\d+",
    "orcid": r"(?:\d{4}-){3}\d{3}[\dX]",
    "isni": r"0\d{14}[\dX]",
    "isbn": r"97[89]\d{10}",
    "bnf": r"\d{8}[BCDFGHJKMNPQRSTVWZ]",
}
LIKELY_SHAPES = {
    "gnd": r"1\d{7,8}[\dX]|3\d{7}[\dX]|\d{5,8}-[\dX]",
    "hls": r"0\d{5}",
    "issn": r"\d{4}-\d{3}[\dX]",
}
HOME_PAGE = re.compile(
    r"(?:(?:\w+\.)?(?:wikidata|wikipedia|lobid|viaf|isni|orcid)\.org|d-nb\.info|dnb\.de|hls-dhs-dss\.ch)"
    r"(?:/(?:gnd|de|fr|it|wiki|entity|prop/direct|sparql))?|w3\.org/\d{4}/.*|wikiba\.se/ontology|"
)
QUANTITY_BEFORE = re.compile(
    r"(?:[=×+÷≈$€£]|\d\s*[*/x^]|\s[*/]|\b(?:about|around"
    r"|over|some|etwa|rund|environ|times|plus|minus|mal|fois"
    r"|equals|ergibt|CHF|EUR|USD|pp?\.|S\.|pages?|Seiten?))[\s*]*$"
    r"|\b(?:population|length|total|count|sum|product"
    r"|number of|year|Einwohner\w*|Anzahl|Summe|Produkt|\w*jahr"
    r"|nombre|somme|produit|année)\b[^\d.;,]*$",
    re.IGNORECASE,
)
QUANTITY_AFTER = re.compile(
    r"\s?[=×+÷%^]|\s[*/x]\s\d| (?!(?:and|or|is|was|in|on|for|as|at|to|of|from|with|by|which|that|but|has|if"
    r"|belongs|refers|\w+ed|und|oder|ist|war|im|für|von|bei|auf|laut|hat|\w+(?:ört|iert|net|tet)|zu\w*|ge\w+"
    r"|et|ou|est|dans|pour|de|du|sur|selon|chez|a|à|\w*respe[ck]tive\w*|bzw)\b)[^\W\d_]{2}"
)


def find_identifiers(text: str, asked: tuple[str, ...] = ()) -> list[Identifier]:
    """Every identifier in a text. If it answers a question, `asked` holds the kinds that were asked for."""
    if not re.search(r"[\d/]|www\.", text):
        return []
    text = text.translate(LOOKALIKES)
    labels = Labels(text, bool(asked))
    found = []
    for form, start, end in _candidates(text):
        identifier = _read(form, text[start:end], start, end)
        if _is_identifier(identifier, text, form != "grouped", labels.introduces(start, end)):
            found.append(_with_label(identifier, labels.take(start, end)))
    return found


def normalise(kind: str, written: str) -> str:
    """The one spelling by which identifiers are compared."""
    value = unicodedata.normalize("NFKC", written).replace(" ", "")
    if kind == "bnf" or re.fullmatch(r"(?i)\d{8}[a-wyz]", value):
        return value.lower().rpartition("cb")[2] if "cb" in value.lower()[:14] else value.lower()
    if kind == "lccn":
        year, hyphen, serial = value.lower().partition("-")
        return year + serial.zfill(6) if hyphen else year
    if kind in ("isni", "orcid", "isbn"):
        return value.replace("-", "").upper()
    return written if kind == "url" else value.lower() if kind == "doi" else value.upper()


def _candidates(text: str) -> Iterator[tuple[str, int, int]]:
    for match in CANDIDATE.finditer(text):
        form = str(match.lastgroup)
        start, written = match.start(form), match[form].rstrip(".,;:!?*_'’")
        if not NAMES.fullmatch(written):  # "DE-588" and "ISBN-13" are names, for all their digits.
            yield form, start, start + len(written)


def _read(form: str, written: str, start: int, end: int) -> Identifier:
    if form == "url":
        kind, value = read_address(written)
    elif form == "word":
        kind, value = _kind_by_shape(written, TELLING_SHAPES), written
    elif form == "grouped":
        kind, value = "number", re.sub(r"\W", "", written)
    else:
        kind, value = form, written
    return Identifier(kind, normalise(kind, value), start, end, certain=kind != "number")


def _kind_by_shape(value: str, shapes: dict[str, str]) -> str:
    return next((kind for kind, shape in shapes.items() if re.fullmatch(shape, value.upper())), "number")


def _is_identifier(identifier: Identifier, text: str, ungrouped: bool, introduced: bool) -> bool:
    value, before = identifier.value, text[max(0, identifier.start - 60) : identifier.start]
    after = text[identifier.end : identifier.end + 24]
    if identifier.kind == "url":
        return not HOME_PAGE.fullmatch(value)
    if identifier.certain:
        return not (re.fullmatch("Q[1-4]", value) and re.match(r"[ /]\d{4}", after))
    if ungrouped and _kind_by_shape(value, LIKELY_SHAPES) in ("gnd", "hls"):
        return introduced or not re.search(r"(?:[=×+÷]|\d\s*[*/])\s*$", before)
    if introduced:
        return len(value) > 4 or not (QUANTITY_BEFORE.search(before) or QUANTITY_AFTER.match(after))
    is_long = re.fullmatch(r"[A-Z]{0,6}-?\d{6,}[A-Z]?(?<!0000)", value) or _is_issn(value)
    return bool(ungrouped and is_long and not (QUANTITY_BEFORE.search(before) or QUANTITY_AFTER.match(after)))


def _is_issn(value: str) -> bool:
    """Four digits, a hyphen and four more, unless they read as a span of years or pages."""
    if not re.fullmatch(LIKELY_SHAPES["issn"], value):
        return False
    first, second = value.split("-")
    return (
        "X" in second
        or first[0] == "0"
        or not (first < second < "2200" or abs(int(second) - int(first)) < 200)
    )


def _with_label(identifier: Identifier, called: tuple[str, ...]) -> Identifier:
    """Shapes collide, so the kind that the text names counts wherever the shape allows it."""
    kind = identifier.kind
    if not identifier.certain:
        fitting = (kind for kind in called if has_shape(kind, identifier.value))
        kind = next(fitting, _kind_by_shape(identifier.value, LIKELY_SHAPES))
    return identifier._replace(kind=kind, called=called)
