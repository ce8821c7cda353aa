"""What a question asks: its form, the numbers in its text, and what it takes over from the one before."""

from collections.abc import Sequence
from dataclasses import dataclass

from workshop.desk.form import ALSO_UNDERSTOOD, CHOICES, MARC, NOTHING, OTHER, Form, choices, models_tools
from workshop.loop.tool import Tools
from workshop.records.authorities import kinds_named
from workshop.records.identifiers import find_identifiers
from workshop.records.record import IDENTIFIERS
from workshop.records.terms import occupations_in
from workshop.records.wording import likely_languages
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
    names, which = form.names, form.which
    numbers = list(dict.fromkeys(found.value for found in find_identifiers(text)))
    kinds = [kind for kind in kinds_named(text) if kind in IDENTIFIERS]
    needs_no_records = form.want == [NOTHING] and not numbers
    is_for_the_model = bool({OTHER, *models_tools(tools)} & set(form.want))
    if len(names) == 1 and _only_chooses(names[0], earlier):
        names, which = [], ", ".join(filter(None, [which, names[0]]))
    if not (names or numbers or is_for_the_model):
        names, numbers = earlier.get("names", []), earlier.get("numbers", [])
    known = ALSO_UNDERSTOOD | choices(tools)
    words = [*form.want, *kinds]
    if MARC.search(text):
        words = ["marc", *(word for word in words if word != "id")]
    if which in known:  # a small model may write there what is wanted, such as "father"
        words, which = [which, *words], ""
    if not kinds and form.want == earlier.get("want"):  # "The same for Frisch, please."
        words += earlier["kinds"]
    if "id" in words and (kinds or earlier.get("kinds")):  # "id" alone is all of them
        words = [word for word in words if word != "id"] + (kinds or earlier["kinds"])
    if names == earlier.get("names"):  # after "Who wrote it?", "When was he born?"
        words += earlier["links"]
    wants = list(dict.fromkeys(filter(None, map(known.get, words)))) or [CHOICES["who"]]
    languages = likely_languages(text)
    language = form.language if form.language in languages else languages[0]
    return Question(
        text,
        language,
        names,
        numbers,
        form.type,
        which,
        form.want,
        kinds,
        wants,
        needs_no_records,
        is_for_the_model,
        earlier,
    )


def _only_chooses(name: str, earlier: Earlier) -> bool:
    """Whether the model took for a name what chooses among the last hits: "the writer", "der Kanton"."""
    words = [word for word in folded_words(name) if len(word) > 3]
    return bool(earlier and words) and all(word in earlier["words"] or occupations_in(word) for word in words)
