"""The catalogue tools, and the lessons' one import for the loop, the gate and the guard.

A tool is a plain function. The model reads its docstring and its `Args:` lines, on every question,
so they are short.
"""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

from workshop.arithmetic import evaluate
from workshop.errors import ToolError
from workshop.guard import validate_sparql
from workshop.loop import Check, Omits, Returns, Takes, Writes, approve, model_view, run_tool_loop
from workshop.sources import gnd as lobid
from workshop.sources import sparql as endpoints
from workshop.sources import wikidata, wikipedia
from workshop.sources.arguments import gnd_number
from workshop.tally import tally
from workshop.transcript import Message

RecordType = Literal["Person", "CorporateBody", "SubjectHeading", "PlaceOrGeographicName", "Work"]
Endpoint = Literal["wikidata", "qlever", "lindas", "stw", "bnf"]

SYSTEM_PROMPT = (
    "You help a librarian. Look identifiers up with the tools: search by name first. "
    "As soon as a result answers the question, answer in one short sentence."
)


def conversation(question: str) -> list[Message]:
    """The opening messages for one question."""
    return [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": question}]


def _json(result: dict[str, Any]) -> str:
    tally("fixture" if result["fixture"] else "live")
    return json.dumps(result, ensure_ascii=False)


def search_gnd(
    name: str, type: RecordType = "Person"
) -> Annotated[str, Returns("gnd"), Omits("id", "category", "image")]:
    """Find a person, organisation, place, subject or work by name, with its GND number.

    Args:
        name: The name alone, without dates or occupation.
        type: The type of record.
    """
    return _json(lobid.search(name, type))


def wikidata_lookup(label: str, lang: str = "en") -> Annotated[str, Returns(wikidata="id")]:
    """Find the Wikidata Q-id of a name.

    Args:
        label: The name.
        lang: Language code.
    """
    return _json(wikidata.search(label, lang))


def sparql(query: Annotated[str, Check(validate_sparql)], endpoint: Endpoint = "wikidata") -> str:
    """Run a SPARQL SELECT or ASK query.

    Args:
        query: The query.
        endpoint: Where to run it.
    """
    return _json(endpoints.query(query, endpoint))


def linked_ids(
    gnd: Annotated[str, Takes("gnd"), Check(gnd_number)],
) -> Annotated[str, Returns("gnd", "wikidata", "hls", "viaf", "bnf"), Omits("birth", "death")]:
    """Turn a GND number into Wikidata, HLS, VIAF and BnF ids.

    Args:
        gnd: A GND number that search_gnd returned.
    """
    return _json(wikidata.linked_ids(gnd))


def search_wikipedia(query: str, lang: str = "en") -> str:
    """Search Wikipedia and return the top hit's title and snippet.

    Args:
        query: What to search for.
        lang: Language code.
    """
    return _json(wikipedia.search(query, lang))


def calculator(expression: str) -> str:
    """Work out arithmetic with + - * / ** and brackets.

    Args:
        expression: For example (3 + 4) * 2.
    """
    return str(evaluate(expression))


TOOLS: list[Callable[..., str]] = [search_gnd, wikidata_lookup, sparql, linked_ids]

__all__ = [
    "SYSTEM_PROMPT",
    "TOOLS",
    "Check",
    "Omits",
    "Returns",
    "Takes",
    "ToolError",
    "Writes",
    "approve",
    "calculator",
    "conversation",
    "linked_ids",
    "model_view",
    "run_tool_loop",
    "search_gnd",
    "search_wikipedia",
    "sparql",
    "validate_sparql",
    "wikidata_lookup",
]
