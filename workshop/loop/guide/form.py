"""The form in which the model says what a question is about and what is wanted."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workshop.loop.tool import Parameter, Tool, Tools
from workshop.models.interface import Schema
from workshop.records.authorities import NAMES, kinds_named
from workshop.records.identifiers import find_identifiers
from workshop.records.names import name_words
from workshop.transcript import parsed

MOST_NAMES = 8
MOST_WANTS = 5
MOST_WORDS = 150
WHOSE, OTHER, NOTHING = "whose", "something else", "nothing"
# A small model chooses better among few and plain words, and mixes up birth and death, or date and place.
# So these choices stand for the kinds beside them. Any other kind is offered under its own name.
DATES = ("birth", "death", "published", "birthplace", "deathplace")
CHOICES = {
    "dates": DATES,
    "place": ("birthplace", "deathplace"),
    "occupation": ("occupations",),
    "pseudonym": ("variants",),
    "other names": ("variants",),
    "family": ("relatives",),
    "spouse": ("relatives",),
    "author": ("author", "published"),
    "hls": ("hls",),
    "dhs": ("hls",),
    "dss": ("hls",),
}
Wants = list[tuple[str, ...]]


class Form(NamedTuple):
    language: str
    names: list[str]
    want: list[str]
    type: str = ""
    """Empty for the usual one."""
    which: str = ""
    text: str = ""
    """The form as the model wrote it."""


def type_parameter(search: Tool) -> Parameter | None:
    """The argument of a search that chooses among types of record."""
    return next((parameter for parameter in search.parameters.values() if parameter.options), None)


def types_of(search: Tool) -> list[str]:
    """What a search can find. An empty list means anything."""
    return search.finds or (parameter.options if (parameter := type_parameter(search)) else [])


def kinds_of(tools: Tools) -> list[str]:
    """The kinds of value that the declared routes can reach."""
    routed = [tool for tool in tools.values() if tool.is_search or tool.is_step]
    return list(dict.fromkeys(kind for tool in routed for kind in tool.returns))


def choices(tools: Tools) -> dict[str, tuple[str, ...]]:
    """What the form offers as `want`, and the kinds that each choice stands for."""
    offered: dict[str, tuple[str, ...]] = {}
    for kind in kinds_of(tools):
        for choice in [choice for choice, kinds in CHOICES.items() if kind in kinds] or [kind]:
            offered[choice] = (*offered.get(choice, ()), kind)
    return offered | dict.fromkeys([WHOSE, OTHER, NOTHING], ())


def wants_in(form: Form, question: str, tools: Tools) -> Wants:
    """What the form says, and the identifier of any authority that the question names."""
    offered, chosen = choices(tools), [*form.want, *kinds_named(question)]
    chosen += ["dates"] * (OTHER in chosen)  # which fetches the whole record, for the plain loop to read
    return list(dict.fromkeys(filter(None, map(offered.get, chosen))))


def schema(tools: Tools, copy_from: str = "") -> Schema:
    """Every list and string is bounded, or a small model may never close it.

    With `copy_from`, a name can only be a few words in a row of that text.
    """
    name = (
        {"type": "string", "enum": _stretches(copy_from)}
        if copy_from
        else {"type": "string", "maxLength": 100}
    )
    types = dict.fromkeys(type for tool in tools.values() if tool.is_search for type in types_of(tool))
    wants = {"type": "string", "enum": list(choices(tools))}
    names = {"type": "array", "items": name, "minItems": int(bool(copy_from)), "maxItems": MOST_NAMES}
    properties = {  # the required ones first, each group in the alphabetical order that newer Ollamas impose
        "language": {"type": "string", "maxLength": 20},
        "names": names,
        "want": {"type": "array", "items": wants, "minItems": 1, "maxItems": MOST_WANTS},
        **({"type": {"type": "string", "enum": list(types)}} if types else {}),
        "which": {"type": "string", "maxLength": 40},
    }
    return {"type": "object", "properties": properties, "required": ["language", "names", "want"]}


def _stretches(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+(?:-[^\W_]+)*", text)[:MOST_WORDS]
    runs = (words[start : start + length] for start in range(len(words)) for length in range(1, 6))
    return list(dict.fromkeys(map(" ".join, runs))) or [""]


def read_form(text: str) -> Form | None:
    filled = parsed(text)
    if not isinstance(filled, dict) or not all(
        isinstance(filled.get(key), list) for key in ("names", "want")
    ):
        return None
    names, want = (
        list(dict.fromkeys(str(item).strip() for item in filled[key])) for key in ("names", "want")
    )
    language, type, which = (str(filled.get(key) or "") for key in ("language", "type", "which"))
    return Form(re.sub(r"[^\w -]", "", language)[:20], _without_numbers(names), want, type, which, text)


def _without_numbers(names: Sequence[str]) -> list[str]:
    """Code finds the identifiers itself, and an authority's name is nobody's."""
    bare = [NAMES.sub("", name).strip() for name in names if not find_identifiers(name)]
    return [name for name in bare if name_words(name)]
