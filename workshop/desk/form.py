"""The form in which the model says what a question is about, and what is wanted."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workshop.loop.tool import Tool, Tools
from workshop.models.interface import Schema
from workshop.records.identifiers import NAMES, find_identifiers
from workshop.records.languages import LANGUAGES, likely_languages, occupations_in
from workshop.records.record import IDENTIFIERS
from workshop.records.words import fold
from workshop.transcript import Message, note, parsed, persons_words

MOST_NAMES = 8
MOST_WANTS = 4
MOST_WORDS = 100
LIKE_A_TYPED_WORD = 75  # of 100
YEAR = re.compile(r"(?<![\w.,'’-])(?:1\d|20)\d\d(?![\w-]|[.,'’]\d{3})")
WORD = re.compile(r"[^\W_]+")
MARC = re.compile(r"\b(?:MARC(?:XML)?|[Mm](?:ARC|arc)[ -]?(?:21|1\d\d))\b")
"""The format's name, which code finds as it does an authority's. Marc is a forename."""
OTHER, NOTHING = "something else", "nothing"

DATES = ("birth", "death", "founded", "dissolved", "held", "published", "produced", "active", "other_dates")
PLACES = ("birthplace", "deathplace", "places", "exile", "region", "other_places", "countries")
# A small model chooses well among few and broad words, and code can afford to state all their fields.
CHOICES = {
    "id": IDENTIFIERS,  # those that the question names, if it names any
    "all ids": IDENTIFIERS,
    "dates": (*DATES, "birth_dates", "death_dates", "published_dates"),
    "places": (*PLACES, "affiliations"),
    "occupation": ("occupations", "functions", "degrees", "titles", "studies", "affiliations"),
    "aliases": ("pseudonyms", "real_identity", "abbreviations", "variants"),
    "family": ("relatives", "contacts"),
    "works": ("works", "publications", "related_works"),
    "author": ("author", "composer", "published"),
    "history": ("founded", "dissolved", "founders", "predecessors", "successors", "broader"),
    "website": ("homepage", "wikipedia"),
    "who": (
        "gnd",
        "birth",
        "death",
        "occupations",
        "founded",
        "places",
        "dissolved",
        "abbreviations",
        "predecessors",
        "successors",
        "author",
        "description",
        "definition",
    ),
}
# The prompt spends no tokens on these words. But a model that would rather write one of them may.
OTHER_WORDS = {
    "all ids": "identifiers",
    "places": "place, birthplace, location, seat",
    "occupation": "profession, degree, academic degree, nobility, affiliation, institution, studies",
    "aliases": "other names, pseudonym, pen name, real name, abbreviation, acronym, variants",
    "family": "spouse, parents, father, mother, children, siblings, brother, sister, friends, teacher",
    "works": "publications",
    "history": "predecessor, successor, founder",
    "website": "homepage",
    "who": "whose, biography, description",
}
ALSO_UNDERSTOOD = {
    word: CHOICES[choice] for choice, words in OTHER_WORDS.items() for word in words.split(", ")
}
ALSO_UNDERSTOOD |= {field: (field,) for field in [*IDENTIFIERS, "gender", "languages", "instruments"]}
ALSO_UNDERSTOOD |= dict.fromkeys(["marc", "heading"], ("marc",))
ALSO_UNDERSTOOD["title"] = ("titles", "degrees", "publications")
# What the form calls the types of `search_gnd`. Each is one token.
TYPES = {
    "person": "Person",
    "organisation": "CorporateBody",
    "place": "PlaceOrGeographicName",
    "subject": "SubjectHeading",
    "work": "Work",
}


class Form(NamedTuple):
    language: str
    """A code, such as `de`. The model is asked for it only if the question's words leave it open."""
    names: list[str]
    want: list[str]
    type: str = ""
    which: str = ""
    """Who is meant among namesakes, or `not` who."""


def choices(tools: Tools) -> dict[str, tuple[str, ...]]:
    """What the form offers under `want`, and the fields that each choice stands for."""
    reached = {field for tool in tools.values() if tool.is_search or tool.is_step for field in tool.returns}
    offered = {word: fields for word, fields in CHOICES.items() if set(fields) & reached}
    offered |= {field: (field,) for tool in tools.values() for field in tool.returns if _is_own(field, tool)}
    return offered | dict.fromkeys([*models_tools(tools), OTHER, NOTHING], ())


def _is_own(field: str, tool: Tool) -> bool:
    """Whether it is a field of a learner's, such as `shelfmark`."""
    known = [name for fields in CHOICES.values() for name in fields]
    return (tool.is_search or tool.is_step) and not tool.gives_whole_records and field not in known


def models_tools(tools: Tools) -> dict[str, Tool]:
    """The tools of which only the model can tell when they are needed: bare ones, and those that write."""
    return {name: tool for name, tool in tools.items() if not tool.is_declared}


def schema(tools: Tools, messages: Sequence[Message], only_copy: bool) -> Schema:
    """Every list and string is bounded, or a small model may never close it.

    With `only_copy`, a name can only be a few words in a row of the question, or an earlier form's name.
    """
    question = persons_words(messages)[-1]
    languages = likely_languages(question)
    needs_a_name = not (find_identifiers(question) or forms_in(messages))
    name: Schema = {"type": "string", "maxLength": 100}
    if only_copy:
        earlier = [name for form in forms_in(messages) for name in form.names]
        name = {"type": "string", "enum": list(dict.fromkeys([*_stretches(question), *earlier])) or [""]}
    # Offered "marc", a small model takes it for any question that sounds like cataloguing.
    words = [word for word in choices(tools) | ALSO_UNDERSTOOD if word != "marc" or MARC.search(question)]
    want = {"type": "string", "enum": words}
    properties = {  # in the alphabetical order that newer Ollamas impose
        "language": {"type": "string", "enum": [LANGUAGES[code] for code in languages]},
        "names": {"type": "array", "items": name, "minItems": int(needs_a_name), "maxItems": MOST_NAMES},
        "type": {"type": "string", "enum": list(TYPES)},
        "want": {"type": "array", "items": want, "minItems": 1, "maxItems": MOST_WANTS},
        "which": {"type": "string", "maxLength": 40},
    }
    if len(languages) == 1:
        del properties["language"]
    required = [key for key in properties if key != "which"]
    if YEAR.search(question) or occupations_in(question):  # left to itself, a small model skips `which`
        required.append("which")
    return {"type": "object", "properties": properties, "required": required}


def _stretches(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+(?:-[^\W_]+)*", text)[:MOST_WORDS]
    runs = (words[start : start + length] for start in range(len(words)) for length in range(1, 9))
    return list(map(" ".join, runs))


def read_form(text: str) -> Form | None:
    """None if the text is no form. A code fence around it does no harm."""
    filled = parsed(text[text.find("{") : text.rfind("}") + 1])
    if not isinstance(filled, dict) or not all(
        isinstance(filled.get(key), list) for key in ("names", "want")
    ):
        return None
    names, want = (
        list(dict.fromkeys(str(item).strip() for item in filled[key])) for key in ("names", "want")
    )
    language, type, which = (str(filled.get(key) or "") for key in ("language", "type", "which"))
    code = next((code for code, name in LANGUAGES.items() if language in (code, name)), "")
    return Form(code, _without_numbers(names), want, TYPES.get(type, type), which)


def forms_in(messages: Sequence[Message]) -> list[Form]:
    forms = [read_form(message["content"]) for message in messages if note(message).get("form")]
    return [form for form in forms if form]


def _without_numbers(names: Sequence[str]) -> list[str]:
    """Code finds the identifiers itself, and an authority's name is nobody's."""
    return [
        name for name in names if not find_identifiers(name) and re.search(r"[^\W\d]{2}", NAMES.sub("", name))
    ]


def as_typed(names: Sequence[str], messages: Sequence[Message]) -> list[str]:
    """The names as the conversation spells them, because a small model slips in copying.

    A name that nobody has said is left out: it came from the model's memory or from an example.
    So is a question that was copied whole.
    """
    from rapidfuzz import fuzz, process

    answers = [message["content"] for message in messages if note(message).get("stop") == "answered"]
    said = {fold(word): word for word in WORD.findall(" ".join([*answers, *persons_words(messages)]))}

    def typed(word: str) -> str:
        if len(word) < 3 or fold(word) in said or f"{fold(word)}s" in said:  # the last is a genitive
            return word
        closest = process.extractOne(
            fold(word), list(said), scorer=fuzz.ratio, score_cutoff=LIKE_A_TYPED_WORD
        )
        return said[closest[0]] if closest else ""

    kept = [name for name in names if all(map(typed, WORD.findall(name))) and "?" not in name]
    return [WORD.sub(lambda word: typed(word[0]), name) for name in kept]
