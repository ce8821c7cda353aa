"""The desk, a proposer beside the model. This file asks the model for a form, and code does the rest.

`form.py` reads the form, `route.py` proposes the calls that lead to what is wanted, and `statement.py` states
the records. A question that the records cannot answer is passed on to the model.
"""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from workshop import settings
from workshop.desk.form import (
    ALSO_UNDERSTOOD,
    MARC,
    MOST_NAMES,
    NOTHING,
    OTHER,
    TYPES,
    YEAR,
    Form,
    choices,
    models_tools,
    read_form,
    read_question,
)
from workshop.desk.route import Route
from workshop.desk.statement import statement
from workshop.errors import NotRecorded
from workshop.loop.model import ModelProposer
from workshop.loop.repair import is_empty
from workshop.loop.tool import Tools
from workshop.models import Request
from workshop.models.interface import Schema
from workshop.records.identifiers import find_identifiers
from workshop.records.languages import LANGUAGES, likely_languages, occupations_in
from workshop.records.words import fold
from workshop.transcript import Message, calls, note, persons_words, with_note

FORM_TOKENS = 200
MOST_WANTS = 4
MOST_WORDS = 100
MOST_QUESTIONS = 12
LONGEST_QUESTION = 2000
LEAST_LIKENESS = 75  # of 100, between a word that the model copied and the word that was typed
WORD = re.compile(r"[^\W_]+")

INSTRUCTION = """Fill in a form for each question. Copy every name that it asks about, in full.
want: {choices}."""
UNAIDED = "No more forms. Reply to this briefly, in plain {language} words: {question}"

# The people and works are invented. Each example: the question, then names, type, want and which.
EXAMPLES: list[tuple[Any, ...]] = [
    ("Wer schrieb «Das Talhaus»? Mit VIAF.", ["Das Talhaus"], "work", ["author", "id"]),
    ("jörg von zürns sterbeort", ["Jörg von Zürn"], "person", ["places"]),
    ("The painter. And when?", ["Jörg von Zürn"], "person", ["dates"], "painter"),
    ("E invece Rhyn, Ida, non la poetessa?", ["Rhyn, Ida"], "person", ["dates"], "not poet"),
    ("Comment s'appelait son mari ?", ["Rhyn, Ida"], "person", ["family"]),
    ("What is a catalogue?", ["catalogue"], "subject", [NOTHING]),
    ("Sigla de la Sociedad Tann, por favor", ["Sociedad Tann"], "organisation", ["aliases"]),
    ("Hat Bad Moos die GND 71, und Ries 82?", ["Bad Moos", "Ries"], "place", ["id"]),
    ("Mr Abt asks what name Urs Keel wrote under.", ["Urs Keel"], "person", ["aliases"]),
    ("Why did he emigrate?", ["Urs Keel"], "person", [OTHER]),
]


class Desk:
    """A proposer that asks the model only for a form. Code then proposes the calls and states the answer."""

    def __init__(self, model: ModelProposer) -> None:
        self.model = model

    def __call__(self, messages: list[Message]) -> Iterator[Message]:
        tools = self.model.tools
        if not persons_words(messages[-1:]) or not any(tool.is_search for tool in tools.values()):
            yield from self.model(messages)
            return
        form = yield from self._filled_form(messages)
        if not form:
            return
        question = read_question(form, messages, tools)
        if question.needs_no_records:
            yield from self._answer_unaided(messages, question.language)
            return
        route = Route(question, messages, tools)
        yield from route.look_up()
        if route.answers_the_question:
            yield statement(route)
        else:
            yield from self.model(messages)

    def _filled_form(self, messages: list[Message]) -> Generator[Message, None, Form | None]:
        """Ask for the form. If the model gives none, it takes over the question, and this returns None."""
        reply = self._ask_for_form(messages, only_copy=False)
        form = read_form(reply["content"])
        if form and "model" in note(reply) and form.names and not _spelt_as_typed(form.names, messages):
            yield with_note(reply, {"draft": True, "recovery": "its names were not from the conversation"})
            reply = self._ask_for_form(messages, only_copy=True)
            form = read_form(reply["content"])
        if not form:  # a scripted model may skip the form. Its reply is then its first turn
            is_a_turn = calls(reply) or note(reply)["origin"] == "scripted"
            yield from self.model(messages, first=reply if is_a_turn else None)
            return None
        yield with_note(reply, {"form": True})
        if "model" not in note(reply):  # the person filled it in, so its names need no check
            return form
        names = _spelt_as_typed(form.names, messages)
        if form.names and not names:  # none was from the conversation, so the model takes the question
            return form._replace(names=[], want=[OTHER])
        return form._replace(names=names)

    def _ask_for_form(self, messages: list[Message], only_copy: bool) -> Message:
        tools = self.model.tools
        format = _schema(tools, messages, only_copy)
        try:
            return self.model.ask(Request(form_view(messages, tools), format=format, max_tokens=FORM_TOKENS))
        except NotRecorded as no_model:
            if settings.headless():
                raise
            from workshop.desk.by_hand import form_by_hand

            try:
                return form_by_hand(tools)
            except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
                raise no_model from None

    def _answer_unaided(self, messages: list[Message], language: str) -> Iterator[Message]:
        """Reply to thanks or a general question. A small model gets no tools here, as it would use them."""
        reply = self.model.ask(Request(_unaided_view(messages, self.model.tools, language)))
        if calls(reply) or is_empty(reply["content"]) or read_form(reply["content"]):
            yield from self.model(messages)
        else:
            yield with_note(reply, {"stop": "answered"})


def form_view(messages: Sequence[Message], tools: Tools) -> list[Message]:
    """What the model is sent for a form: the opening, then the latest questions, each with its form.

    It holds no records and no answers, and its beginning never changes. So Ollama reads that only once.
    """
    turns = [message for message in messages if persons_words([message]) or note(message).get("form")]
    starts = [place for place, message in enumerate(turns) if message["role"] == "user"]
    # Old questions are dropped six at a time, so that the next few requests begin alike.
    half = MOST_QUESTIONS // 2
    dropped = max(0, len(starts) - half - 1) // half * half
    kept = turns[starts[dropped] :] if starts else []
    latest = [{"role": one["role"], "content": one["content"][:LONGEST_QUESTION]} for one in kept]
    return _opening(tools) + latest


def _unaided_view(messages: Sequence[Message], tools: Tools, language: str) -> list[Message]:
    """What the model is sent for an answer without records. Ollama has read its beginning for the form."""
    system = [message["content"] for message in messages if message["role"] == "system"]
    answers = [note(one).get("answer", "") for one in messages if note(one).get("stop") == "answered"]
    earlier = [f"The answer before was: {answer[:LONGEST_QUESTION]}" for answer in answers[-1:]]
    question = persons_words(messages)[-1][:LONGEST_QUESTION]
    request = "\n".join([*system, *earlier, UNAIDED.format(language=LANGUAGES[language], question=question)])
    return [*form_view(messages, tools), {"role": "user", "content": request}]


def _opening(tools: Tools) -> list[Message]:
    """The instruction, a line for each tool that only the model can use, and the examples."""
    lines = [INSTRUCTION.format(choices=", ".join(choices(tools)))]
    lines += [f"{name}: {tool.description}" for name, tool in models_tools(tools).items()]
    opening = [{"role": "system", "content": "\n".join(lines)}]
    for question, *values in EXAMPLES:
        form = dict(zip(["names", "type", "want", "which"], values, strict=False))
        reply = json.dumps(form, ensure_ascii=False, separators=(",", ":"))
        opening += [{"role": "user", "content": question}, {"role": "assistant", "content": reply}]
    return opening


def _schema(tools: Tools, messages: Sequence[Message], only_copy: bool) -> Schema:
    """The form's JSON schema. Every list and string is bounded, or a small model may never close it.

    With `only_copy`, a name can only be a few words in a row of the question, or an earlier form's name.
    """
    question = persons_words(messages)[-1]
    languages = likely_languages(question)
    forms = [read_form(message["content"]) for message in messages if note(message).get("form")]
    earlier = [form for form in forms if form]
    needs_a_name = not (find_identifiers(question) or earlier)
    name: Schema = {"type": "string", "maxLength": 100}
    if only_copy:
        allowed = [*_phrases(question), *(name for form in earlier for name in form.names)]
        name = {"type": "string", "enum": list(dict.fromkeys(allowed)) or [""]}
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


def _phrases(text: str) -> list[str]:
    """Every run of up to eight words."""
    words = re.findall(r"[^\W_]+(?:-[^\W_]+)*", text)[:MOST_WORDS]
    runs = (words[start : start + length] for start in range(len(words)) for length in range(1, 9))
    return list(map(" ".join, runs))


def _spelt_as_typed(names: Sequence[str], messages: Sequence[Message]) -> list[str]:
    """The names as the conversation spells them, because a small model slips in copying.

    A name that nobody has said is left out: it came from the model's memory or from an example.
    So is a question that was copied whole.
    """
    from rapidfuzz import fuzz, process

    answers = [message["content"] for message in messages if note(message).get("stop") == "answered"]
    known = {fold(word): word for word in WORD.findall(" ".join([*answers, *persons_words(messages)]))}

    def typed(word: str) -> str:
        """The word as the conversation spells it, or "" if it has none like it."""
        if len(word) < 3 or fold(word) in known or f"{fold(word)}s" in known:  # the last is a genitive
            return word
        closest = process.extractOne(fold(word), list(known), scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
        return known[closest[0]] if closest else ""

    kept = [name for name in names if all(map(typed, WORD.findall(name))) and "?" not in name]
    return [WORD.sub(lambda word: typed(word[0]), name) for name in kept]
