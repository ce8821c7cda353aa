"""The authorities that issue identifiers: their names, shapes, addresses and check digits."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote


class Authority(NamedTuple):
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
    return AUTHORITIES[kind].title if kind in AUTHORITIES else "an identifier"


def short_name(kind: str) -> str:
    """`GND`, `Wikidata`, `BnF`"""
    return title_of(kind).split()[1]


def has_shape(kind: str, value: str) -> bool:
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
    """False when no such identifier can exist. True says nothing about whether it does."""
    if kind == "gnd":
        return has_shape(kind, value) and value[-1].upper() == _gnd_check_character(value)
    if kind == "bnf":
        return has_shape(kind, value) and value[-1].lower() == _bnf_check_character(value)
    if kind in ("isni", "orcid", "isbn", "issn"):
        from stdnum import isbn, isni, issn

        return bool({"isbn": isbn, "issn": issn}.get(kind, isni).is_valid(value))
    return True


def _gnd_check_character(number: str) -> str:
    digits = number[:-1].rstrip("-")
    total = sum(weight * int(digit) for weight, digit in enumerate(reversed(digits), 2))
    return "0123456789X"[(total if "-" in number else -total) % 11]


def _bnf_check_character(name: str) -> str:
    total = sum(place * BNF_ALPHABET.index(sign) for place, sign in enumerate("cb" + name[:-1], 1))
    return BNF_ALPHABET[total % 29]
