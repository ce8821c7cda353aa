"""What a question asks: its form, the numbers in its text, and what it takes over from the one before."""

from collections.abc import Sequence
from dataclasses import dataclass

from workshop.desk.form import ALSO_UNDERSTOOD, CHOICES, MARC, NOTHING, OTHER, Form, choices, models_tools
from workshop.loop.tool import Tools
from workshop.records.identifiers import find_identifiers, kinds_named
from workshop.records.languages import likely_languages, occupations_in
from workshop.records.record import IDENTIFIERS
from workshop.records.words import folded_words
from workshop.transcript import Message, note, persons_words

Earlier = dict[str, list[str]]
"""The last answer's `names`, `numbers`, `kinds`, `records` and more: see `Route.for_a_follow_up`."""


@dataclass(frozen=True)
class Question:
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


def read_question(form: Form, messages: Sequence[Message], tools: Tools) -> Question:
    text = persons_words(messages)[-1]
    earlier = next((note(message)["about"] for message in reversed(messages) if "about" in note(message)), {})
    numbers = list(dict.fromkeys(found.value for found in find_identifiers(text)))
    kinds = [kind for kind in kinds_named(text) if kind in IDENTIFIERS]
    is_for_the_model = bool({OTHER, *models_tools(tools)} & set(form.want))
    needs_no_records = form.want == [NOTHING] and not numbers
    known = ALSO_UNDERSTOOD | choices(tools)
    if form.which in known and not occupations_in(form.which):  # such as "father", which is a wish
        form = form._replace(want=[form.which, *form.want], which="")
    if len(form.names) == 1 and _only_chooses(form.names[0], earlier):
        form = form._replace(names=[], which=", ".join(filter(None, [form.which, form.names[0]])))
    if earlier and not (form.names or numbers or is_for_the_model):
        form, numbers = form._replace(names=earlier["names"], type=earlier["type"][0]), earlier["numbers"]
    words = _wanted(form, kinds, earlier)
    if MARC.search(text):
        words = ["marc", *(word for word in words if word != "id")]
    if words == ["id"] and not numbers:  # which is also what a small model says when it is at a loss
        words.append("who")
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
        wants=list(dict.fromkeys(filter(None, map(known.get, words)))) or [CHOICES["who"]],
        needs_no_records=needs_no_records,
        is_for_the_model=is_for_the_model,
        earlier=earlier,
    )


def _wanted(form: Form, kinds: list[str], earlier: Earlier) -> list[str]:
    """The form's words, the authorities that the question names, and what still holds from the one before."""
    if not kinds and ("id" in form.want or form.want == earlier.get("want")):  # "The same for Frisch."
        kinds = earlier.get("kinds", [])
    words = [word for word in form.want if word != "id" or not kinds]  # "id" alone is all of them
    links = earlier["links"] if form.names == earlier.get("names") else []  # "When was its author born?"
    return [*words, *kinds, *links]


def _only_chooses(name: str, earlier: Earlier) -> bool:
    """Whether the model took for a name what chooses among the last hits: "the writer", "der Kanton"."""
    words = [word for word in folded_words(name) if len(word) > 3]
    return bool(earlier and words) and all(word in earlier["words"] or occupations_in(word) for word in words)
