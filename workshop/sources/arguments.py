"""Checks on what a person or a model asks for, made before anything is sent."""

import re
import unicodedata
from collections.abc import Collection

from workshop.errors import ToolError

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
    from workshop.checks.identifiers import normalise_gnd

    if number := normalise_gnd(str(text)[:LONGEST_SEARCH]):
        return number
    raise ToolError(f"{text!r:.60} is not a GND number. Search for the name first, and use the hit's gnd.")
