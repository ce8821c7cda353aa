"""The catalogue tools, and the lessons' one import for the loop, the gate and the guard.

A tool is a plain function. The model reads its docstring and its `Args:` lines, on every question,
so they are short.
"""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

from workshop import settings
from workshop.arithmetic import evaluate
from workshop.errors import ToolError
from workshop.guard import validate_sparql
from workshop.loop.declarations import Check, Finds, Narrows, Omits, Returns, Takes, WholeRecords, Writes
from workshop.loop.gate import approve
from workshop.records.fields import LINKS, TEXTS
from workshop.records.record import IDENTIFIERS
from workshop.run import model_view, run_tool_loop
from workshop.sources import catalogue, gnd, wikidata, wikipedia, works
from workshop.sources import sparql as endpoints
from workshop.sources.plumbing.lookups import gnd_number
from workshop.tally import tally
from workshop.transcript import Message

RecordType = Literal["Person", "CorporateBody", "SubjectHeading", "PlaceOrGeographicName", "Work"]
Endpoint = Literal["wikidata", "qlever", "lindas", "stw", "bnf"]
UNREAD = ("whole", "former_numbers", "categories", "topics", "broader", "form", "lccn")

SYSTEM_PROMPT = (
    "You help a librarian. Look facts and identifiers up with the tools: search by name first. "
    "As soon as a result answers the question, answer in one short sentence, in the question's language."
)


def conversation(question: str) -> list[Message]:
    """The opening messages for one question."""
    return [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": question}]


def _json(result: dict[str, Any]) -> str:
    if settings.headless():  # `workshop run` reports how many look-ups were live
        tally("fixture" if result["fixture"] else "live")
    return json.dumps(result, ensure_ascii=False)


def search_gnd(
    name: str,
    type: RecordType = "Person",
    detail: Annotated[str, Narrows()] = "",
    whole: Annotated[bool, WholeRecords()] = False,
) -> Annotated[str, Returns("gnd"), Omits("id", "category", "image", *UNREAD)]:
    """Find a person, organisation, place, subject or work by name, with its GND number.

    Args:
        name: The name alone, without dates or occupation.
        type: The type of record.
        detail: Only if there are many namesakes: a year or an occupation.
    """
    return _json(gnd.search_with_similar(name, type, detail, whole))


def wikidata_lookup(label: str, lang: str = "en") -> Annotated[str, Returns(wikidata="id")]:
    """Find the Wikidata Q-id of a name.

    Args:
        label: The name.
        lang: Language code.
    """
    return _json(wikidata.search(label, lang))


def sparql(
    query: Annotated[str, Check(validate_sparql)], endpoint: Endpoint = "wikidata"
) -> Annotated[str, Returns()]:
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


def get_record(
    identifier: Annotated[str, Takes(*IDENTIFIERS)],
) -> Annotated[str, Returns(*IDENTIFIERS, *TEXTS, *LINKS), WholeRecords(), Omits(*UNREAD)]:
    """Get the whole record of an identifier: name, dates, occupations, places, relatives and other ids.

    Args:
        identifier: A GND, Wikidata, HLS or VIAF id.
    """
    return _json(catalogue.record(identifier))


def find_work(
    title: str, lang: str = "de"
) -> Annotated[str, Finds("Work"), Returns("wikidata", "author", "published")]:
    """Find a book or play by its title, with its author and year.

    Args:
        title: The title alone.
        lang: The title's language code.
    """
    return _json(works.by_title(title, lang))


def works_of(gnd: Annotated[str, Takes("gnd"), Check(gnd_number)]) -> Annotated[str, Returns("works")]:
    """List an author's works.

    Args:
        gnd: The author's GND number, as search_gnd returned it.
    """
    return _json(works.by_author(gnd))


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


TOOLS: list[Callable[..., str]] = [
    search_gnd,
    wikidata_lookup,
    sparql,
    linked_ids,
    get_record,
    find_work,
    works_of,
]

__all__ = [
    "SYSTEM_PROMPT",
    "TOOLS",
    "Check",
    "Finds",
    "Narrows",
    "Omits",
    "Returns",
    "Takes",
    "ToolError",
    "WholeRecords",
    "Writes",
    "approve",
    "calculator",
    "conversation",
    "find_work",
    "get_record",
    "linked_ids",
    "model_view",
    "run_tool_loop",
    "search_gnd",
    "search_wikipedia",
    "sparql",
    "validate_sparql",
    "wikidata_lookup",
    "works_of",
]
