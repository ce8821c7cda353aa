"""What a question asks, by the model's form, the identifiers in its text, and the question before it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workshop.loop.tool import Tool, Tools
from workshop.records.identifiers import NAMES, find_identifiers, kinds_named
from workshop.records.languages import LANGUAGES, likely_languages, occupations_in
from workshop.records.record import IDENTIFIERS, Record
from workshop.records.words import folded_words
from workshop.transcript import Message, note, parsed, persons_words

MOST_NAMES = 8
YEAR = re.compile(r"(?<![\w.,'’-])(?:1\d|20)\d\d(?![\w-]|[.,'’]\d{3})")
MARC = re.compile(r"\b(?:MARC(?:XML)?|[Mm](?:ARC|arc)[ -]?(?:21|1\d\d))\b")
"""The name of the MARC format in a question. `Marc` alone does not count: that is a forename."""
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
# Other words for the choices. The prompt does not list them, but the model may write them.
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
    """What the model fills in for a question: whom it is about, and what is wanted."""

    language: str
    """A code, such as `de`. The model is asked for it only if the question's words leave it open."""
    names: list[str]
    want: list[str]
    type: str = ""
    which: str = ""
    """Which of several namesakes is meant: `painter`, `1819` or `not poet`."""


Earlier = dict[str, list[str]]
"""What the last answer was about: see `Route.for_a_follow_up`."""


class Question(NamedTuple):
    """All that the desk knows of a question: the form, what code found in the text, and the last answer."""

    text: str
    language: str
    names: list[str]
    numbers: list[str]
    type: str
    which: str
    want: list[str]
    """The form's own words."""
    kinds: list[str]
    """The authorities that it names, such as `viaf`."""
    wants: list[tuple[str, ...]]
    """A group of fields for each thing that is wanted."""
    needs_no_records: bool
    is_for_the_model: bool
    earlier: Earlier


def choices(tools: Tools) -> dict[str, tuple[str, ...]]:
    """What the form offers under `want`, and the fields that each choice stands for."""
    returned = {field for tool in tools.values() if tool.is_search or tool.is_step for field in tool.returns}
    offered = {word: fields for word, fields in CHOICES.items() if set(fields) & returned}
    offered |= {
        field: (field,) for tool in tools.values() for field in tool.returns if _is_learners(field, tool)
    }
    return offered | dict.fromkeys([*models_tools(tools), OTHER, NOTHING], ())


def _is_learners(field: str, tool: Tool) -> bool:
    """Whether it is a field that only a learner's tool has, such as `shelfmark`."""
    known = [name for fields in CHOICES.values() for name in fields]
    return (tool.is_search or tool.is_step) and not tool.gives_whole_records and field not in known


def models_tools(tools: Tools) -> dict[str, Tool]:
    """The tools that only the model can call: those without declarations, and those that write."""
    return {name: tool for name, tool in tools.items() if not tool.is_declared}


def read_form(text: str) -> Form | None:
    """The form in a model's reply, or None if it holds none. A code fence around it does no harm."""
    filled = parsed(text[text.find("{") : text.rfind("}") + 1])
    match filled:
        case {"names": list(names), "want": list(want)}:
            names = list(dict.fromkeys(str(name).strip() for name in names))
            want = list(dict.fromkeys(str(word).strip() for word in want))
        case _:
            return None
    language, type, which = (str(filled.get(key) or "") for key in ("language", "type", "which"))
    code = next((code for code, name in LANGUAGES.items() if language in (code, name)), "")
    return Form(code, list(filter(_is_a_name, names)), want, TYPES.get(type, type), which)


def _is_a_name(text: str) -> bool:
    """Whether the text is a name, and neither an identifier nor an authority such as VIAF."""
    return not find_identifiers(text) and bool(re.search(r"[^\W\d]{2}", NAMES.sub("", text)))


def read_question(form: Form, messages: Sequence[Message], tools: Tools) -> Question:
    """The latest question, put together from its form, its text and the answer before it."""
    text = persons_words(messages)[-1]
    earlier = next((note(message)["about"] for message in reversed(messages) if "about" in note(message)), {})
    numbers = list(dict.fromkeys(found.value for found in find_identifiers(text)))
    kinds = [kind for kind in kinds_named(text) if kind in IDENTIFIERS]
    is_for_the_model = bool({OTHER, *models_tools(tools)} & set(form.want))
    needs_no_records = form.want == [NOTHING] and not numbers
    known = ALSO_UNDERSTOOD | choices(tools)
    if form.which in known and not occupations_in(form.which):  # such as "father": that belongs in `want`
        form = form._replace(want=[form.which, *form.want], which="")
    if len(form.names) == 1 and _picks_an_earlier_hit(form.names[0], earlier):
        which = f"{form.which}, {form.names[0]}" if form.which else form.names[0]
        form = form._replace(names=[], which=which)
    if earlier and not (form.names or numbers or is_for_the_model):
        form, numbers = form._replace(names=earlier["names"], type=earlier["type"][0]), earlier["numbers"]
    words = _wanted(form, kinds, earlier)
    if MARC.search(_without_names(text, form.names)):
        words = ["marc", *(word for word in words if word != "id")]
    if words == ["id"] and not numbers:  # a small model also writes "id" when it is at a loss
        words.append("who")
    wants = list(dict.fromkeys(known[word] for word in words if known.get(word)))
    languages = likely_languages(text)
    return Question(
        text=text,
        language=form.language if form.language in languages else languages[0],
        names=form.names,
        numbers=numbers,
        type=form.type,
        which=form.which,
        want=form.want,
        kinds=kinds,
        wants=wants or [CHOICES["who"]],
        needs_no_records=needs_no_records,
        is_for_the_model=is_for_the_model,
        earlier=earlier,
    )


def _without_names(text: str, names: list[str]) -> str:
    """The text without these names, so that MARC CHAGALL does not ask for a MARC field."""
    for name in names:
        if not MARC.fullmatch(name):
            text = re.sub(rf"(?i)\b{re.escape(name)}\b", " ", text)
    return text


def _wanted(form: Form, kinds: list[str], earlier: Earlier) -> list[str]:
    """The form's words, the authorities that the question names, and what still holds from the one before."""
    if not kinds and ("id" in form.want or form.want == earlier.get("want")):  # "The same for Frisch."
        kinds = earlier.get("kinds", [])
    words = [word for word in form.want if word != "id" or not kinds]  # "id" alone is all of them
    links = earlier["links"] if form.names == earlier.get("names") else []  # "When was its author born?"
    return [*words, *kinds, *links]


def _picks_an_earlier_hit(name: str, earlier: Earlier) -> bool:
    """Whether the "name" only picks one of the last hits, as "the writer" or "der Kanton" does."""
    words = [word for word in folded_words(name) if len(word) > 3]
    return bool(earlier and words) and all(word in earlier["words"] or occupations_in(word) for word in words)


def key_of(record: Record) -> str:
    """The identifier, or else the label, by which a follow-up question recognises this record."""
    return record.gnd or record.wikidata or record.label
