"""Checks on what a person or a model asks for, made before anything is sent."""

import re
import unicodedata
from collections.abc import Collection

from workshop.errors import ToolError
from workshop.records.identifiers import check_digit_ok, has_shape, normalise_gnd, read_address
from workshop.records.record import IDENTIFIERS

LONGEST_SEARCH = 300


def search_text(text: object, argument: str) -> str:
    """The text on one line, with composed accents, as the services' indexes hold it."""
    if not isinstance(text, str):
        raise ToolError(f"{argument} must be text, not {type(text).__name__}.")
    if len(text) > LONGEST_SEARCH:
        raise ToolError(f"{argument} has {len(text)} characters. A search takes {LONGEST_SEARCH} at most.")
    if not any(character.isalnum() for character in text):
        raise ToolError(f"{argument} holds no letter or digit, so there is nothing to search for.")
    visible = re.sub(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]", "", text)
    return " ".join(
        re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", unicodedata.normalize("NFC", visible)).split()
    )


def one_of(value: object, allowed: Collection[str], argument: str) -> str:
    """The allowed spelling of the value, whatever its letter case."""
    for choice in allowed:
        if str(value).strip().lower() == choice.lower():
            return choice
    raise ToolError(f"{argument} is {value!r:.60}. It must be one of: {', '.join(allowed)}.")


def language(code: object) -> str:
    """A language code. It becomes part of Wikipedia's host name, so nothing else may pass."""
    tidy = code.strip().lower().replace("_", "-") if isinstance(code, str) else ""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{2,9}){0,2}|simple", tidy):
        raise ToolError(f"lang is {code!r:.60}. It must be a language code such as en, de or fr.")
    return tidy


def gnd_number(text: object) -> str:
    """The bare number, from any of its wrappers. It goes into queries, so nothing else may pass."""
    if number := normalise_gnd(str(text)[:LONGEST_SEARCH]):
        return number
    raise ToolError(f"{text!r:.60} is not a GND number. Search for the name first, and use the hit's gnd.")


def identifier(text: object) -> tuple[str, list[str]]:
    """The bare identifier, and the kinds that it could be. It goes into queries, so nothing else may pass."""
    written = re.sub(rf"(?i)^(?:\(DE-588\w?\)|(?:{'|'.join(IDENTIFIERS)})\W*|cb)", "", str(text).strip())
    named, value = read_address(written[:LONGEST_SEARCH]) if "/" in written else ("", written.upper())
    if len(value) > 16 and value.startswith("0"):  # an ISNI or an ORCID, in groups of four
        value = re.sub("[ -]", "", value)
    kinds = [kind for kind in IDENTIFIERS if named in ("", kind) and has_shape(kind, value)]
    kinds = [kind for kind in kinds if kind != "lccn" or value.upper().startswith(("N", "SH"))]
    if not kinds or not value.isascii():
        raise ToolError(f"{text!r:.60} is no GND number or other authority's id. For a name, use a search.")
    kinds = [kind for kind in kinds if check_digit_ok(kind, value)] or kinds
    return value.lower() if kinds in (["bnf"], ["lccn"]) else value.upper(), kinds


def item_id(text: str) -> str:
    if not re.fullmatch(r"Q[0-9]+", text):
        raise ValueError(f"{text!r:.60} is not a Q-id")
    return text
