"""Identifiers: the authorities that issue them, their check digits, and finding them in a text."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from workshop.records.words import latin_only


class Authority(NamedTuple):
    """An authority that issues identifiers. All but `title` are regular expressions."""

    title: str
    """What a marker calls one of its identifiers."""
    names: str
    """What a text may call it, in any language."""
    shape: str
    """A bare identifier, in capitals and without blanks."""
    address: str = ""
    """An address on its own site, without the scheme. The group is the identifier."""


AUTHORITIES = {
    "gnd": Authority(
        "a GND number",
        r"GND|PND|DE-588|Gemeinsamen? Normdatei|Integrated Authority File",
        r"1\d{7,8}[\dX]|[03]\d{7}[\dX]|\d{1,8}-[\dX]",
        r"(?:d-nb\.info|lobid\.org|explore\.gnd\.network)/gnd/([\dX-]+)(?:/about)?(?:\.\w+)?",
    ),
    "wikidata": Authority(
        "a Wikidata id",
        r"Wikidata|Q-?ID|Q(?=-(?:number|Nummer))",
        r"[QPL]\d+(?:-[FS]\d+)?",
        r"(?:m\.)?wikidata\.org/(?:wiki|entity|prop(?:/[a-z-]+)*)/"
        r"(?:Property:|Lexeme:|Special:EntityData/)?([QPL]\d+(?:-[FS]\d+)?)(?:\.\w+)?",
    ),
    "hls": Authority(
        "an HLS id",
        r"HLS|DHS|HDS|DSS|Historical (?:Dictionary|Lexicon) of Switzerland"
        r"|Swiss Historical (?:Dictionary|Lexicon)|Historische[smn]? Lexikons?(?: der Schweiz)?"
        r"|Dictionnaire historique(?: de la Suisse)?|Dizionario storico(?: della Svizzera)?"
        r"|Diccionario hist[oó]rico(?: de Suiza)?",
        r"\d{6}",
        r"hls-dhs-dss\.ch/(?:(?:de/|fr/|it/)?articles/|textes/[dfi]/[DFI])(\d+)(?:/\d{4}-\d\d-\d\d|\.php)?",
    ),
    "viaf": Authority(
        "a VIAF id",
        r"VIAF|Virtual International Authority File",
        r"[1-9]\d{1,8}|[1-9]\d{18,21}",
        r"viaf\.org/(?:[a-z]{2}/)?viaf/(\d+)",
    ),
    "bnf": Authority(
        "a BnF id",
        r"BnF|Biblioth[eè]que nationale de France",
        r"\d{8}[\dBCDFGHJKMNPQRSTVWXZ]",
        r"(?:(?:catalogue|data|ark)\.)?bnf\.fr/(?:[a-z]{2}/)?ark:/12148/cb(\w+)(?:\.\w+)?",
    ),
    "isni": Authority("an ISNI", r"ISNI", r"\d{15}[\dX]", r"isni\.org/(?:isni/)?([\dX]+)"),
    "orcid": Authority("an ORCID", r"ORCID", r"\d{15}[\dX]", r"orcid\.org/([\dX-]+)"),
    "isbn": Authority("an ISBN", r"ISBN(?:-1[03](?!\d))?", r"(?:97[89])?\d{9}[\dX]"),
    "issn": Authority(
        "an ISSN", r"e?ISSN", r"\d{4}-?\d{3}[\dX]", r"portal\.issn\.org/resource/ISSN/([\dX-]+)"
    ),
    "doi": Authority("a DOI", r"(?-i:DOI)|doi(?![a-z])", r"10\.[\d.]+/\S+", r"(?:dx\.)?doi\.org/(10\..+?)"),
    "lccn": Authority(
        "an LCCN",
        r"LCCN|LCNAF|Library of Congress",
        r"[A-Z]{0,3}(?:\d{8}|\d{10})",
        r"(?:id\.loc\.gov/(?:authorities(?:/\w+)?|rwo/agents)|lccn\.loc\.gov)/([a-z]*\d+)(?:\.\w+)?",
    ),
    "stw": Authority(
        "an STW id",
        r"STW",
        r"\d{5}-\d",
        r"zbw\.eu/stw/(?:versions?/[\w.]+/)?descriptor/([\d-]+)(?:/about[\w.]*)?",
    ),
}
PROPERTIES = {"P227": "gnd", "P902": "hls", "P214": "viaf", "P268": "bnf", "P213": "isni", "P244": "lccn"}
"""The Wikidata properties that hold another authority's identifier."""

NAMES = re.compile(
    r"(?<![^\W_])(?:"
    + "|".join(f"(?P<{kind}>{authority.names})" for kind, authority in AUTHORITIES.items())
    + r")(?![^\W\d_])",
    re.IGNORECASE,
)
LOOKALIKES = str.maketrans("‐‑‒–−\u00a0\u202f", "-----  ")
BNF_ALPHABET = "0123456789bcdfghjkmnpqrstvwxz"


def kinds_named(text: str) -> list[str]:
    """The authorities that a text names, in order: "die HLS-Nummer" gives ["hls"]."""
    return list(dict.fromkeys(str(match.lastgroup) for match in NAMES.finditer(text)))


def title_of(kind: str) -> str:
    """`gnd` gives "a GND number"."""
    return AUTHORITIES[kind].title if kind in AUTHORITIES else "an identifier"


def short_name(kind: str) -> str:
    """`gnd` gives "GND"."""
    return title_of(kind).split()[1]


def has_shape(kind: str, value: str) -> bool:
    """Whether the value looks like a bare identifier of this kind."""
    return kind in AUTHORITIES and bool(re.fullmatch(AUTHORITIES[kind].shape, value.upper()))


def read_address(address: str) -> tuple[str, str]:
    """The kind and identifier of an address on an authority's own site; else "url" and the address."""
    bare = re.sub(r"(?i)^(?:https?:)?(?://)?(?:www\.)?", "", unquote(address))
    if match := _any_address().fullmatch(bare):
        kind = str(match.lastgroup)
        value = next(filter(None, match.groups()[match.re.groupindex[kind] :]))
        return kind, value.zfill(6) if kind == "hls" else value  # the HLS's old addresses drop the zeros
    host, _, path = bare.partition("#")[0].partition("/")
    return "url", f"{host.lower()}/{path}".rstrip("/")


@cache
def _any_address() -> re.Pattern[str]:
    addresses = [f"(?P<{kind}>{one.address})" for kind, one in AUTHORITIES.items() if one.address]
    return re.compile(rf"(?:{'|'.join(addresses)})/?(?:[?#].*)?", re.IGNORECASE)


def normalise_gnd(text: str) -> str | None:
    """The bare GND number in "(DE-588)11850391x" or an address, or None if the text is not one."""
    bare = re.sub(r"(?i)^(?:\(DE-588[a-c]?\)|GND(?:-?ID)?:?)\s*", "", text.translate(LOOKALIKES).strip())
    kind, value = read_address(bare) if "/" in bare else ("gnd", bare)
    return value.upper() if kind == "gnd" and value.isascii() and has_shape("gnd", value) else None


def check_digit_ok(kind: str, value: str) -> bool:
    """Whether the check digit is right, or the kind has none. That does not show that a record exists."""
    if kind in ("isni", "orcid", "isbn", "issn"):
        from stdnum import isbn, isni, issn

        return bool({"isbn": isbn, "issn": issn}.get(kind, isni).is_valid(value))
    if kind == "gnd" and has_shape(kind, value):
        digits = reversed(value[:-1].rstrip("-"))
        total = sum(weight * int(digit) for weight, digit in enumerate(digits, 2))
        return value[-1].upper() == "0123456789X"[(total if "-" in value else -total) % 11]
    if kind == "bnf" and has_shape(kind, value):
        total = sum(place * BNF_ALPHABET.index(sign) for place, sign in enumerate("cb" + value[:-1], 1))
        return value[-1].lower() == BNF_ALPHABET[total % 29]
    return kind not in ("gnd", "bnf")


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
ADDRESS_OR_OTHER_SCRIPT = re.compile(r"(?P<address>https?://\S+)|[^\0-\u036f]+")
COUNT_OR_DATE = re.compile(r"\d\d?|(?:1\d|20)\d\d(?:-\d\d-\d\d)?")
YEARS = re.compile(r"(?:1\d|20)\d\d(?:-\d+)*")
ARITHMETIC = re.compile(r"[×+÷^]|\d ?[*/] ?\d")


def find_identifiers(text: str) -> list[Identifier]:
    """The identifiers in a text, known by their shape, by five digits, or by an authority named before."""
    if not re.search(r"[\d/]|www\.", text):
        return []
    text = text.translate(LOOKALIKES)
    text = ADDRESS_OR_OTHER_SCRIPT.sub(lambda run: run["address"] or latin_only(run[0]), text)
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
    """The kind of identifier that a number is, by the authority named before it or by its shape. Or ""."""
    if COUNT_OR_DATE.fullmatch(value):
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
    """The identifier in the one spelling by which identifiers of its kind are compared."""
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
