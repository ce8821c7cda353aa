"""What the guide puts before every conversation. It never changes, so Ollama reads it once.

The plain loop is not sent it: a small model that has seen forms answers with one where it should call a tool.
"""

import json
from collections.abc import Sequence
from functools import cache
from itertools import cycle
from typing import NamedTuple

from workshop.loop.guide.form import NOTHING, OTHER, WHOSE, Form, choices
from workshop.loop.tool import Tools
from workshop.loop.view import fitted
from workshop.transcript import Message, calls, last_question, note

INSTRUCTION = """For each question, first fill in a form.
language: the language that the question is written in.
names: all the persons, works, places or bodies that it asks about, copied from it. \
None in thanks or a general question.
want: one or more of {choices}.
type: only if they are not persons.
which: only if it says which of several namesakes is meant, or is not meant.
Then answer from the records only, in one short sentence."""
NO_RECORDS = "None are needed. Use what you know."


class Example(NamedTuple):
    question: str
    form: Form
    lines: str = ""
    answer: str = ""


# The people, works and numbers are invented.
EXAMPLES = [
    Example("How many people have won the Tann Prize?", Form("English", [], [OTHER])),
    Example(
        "Wer ist der Verfasser des Romans «Das Talhaus»?", Form("German", ["Das Talhaus"], ["author"], "Work")
    ),
    Example("Quels livres de Rita Mohn avez-vous ?", Form("French", ["Rita Mohn"], ["works"])),
    Example("Lebensdaten Brand, Tilo", Form("German", ["Brand, Tilo"], ["dates"])),
    Example(
        "¿Qué código de Wikidata tiene Urs Keel, pero no el pintor?",
        Form("Spanish", ["Urs Keel"], ["wikidata"], which="not painter"),
    ),
    Example("Who or what is Q90000001?", Form("English", [], [WHOSE])),
    Example(
        "À quoi sert un catalogue ?",
        Form("French", [], [NOTHING]),
        NO_RECORDS,
        "Un catalogue décrit les documents d'une bibliothèque, pour qu'on puisse les trouver.",
    ),
    Example(
        "My boss Mr Abt wants the GND of Bad Moos and of Ober Tann for a map.",
        Form("English", ["Bad Moos", "Ober Tann"], ["gnd"], "PlaceOrGeographicName"),
    ),
    Example(
        "Did the architect Hansjörg Zwicker use a pen name?",
        Form("English", ["Hansjörg Zwicker"], ["pseudonym"], which="architect"),
    ),
    Example("Was ist der Unterschied zwischen ISBN und ISSN?", Form("German", [], [NOTHING])),
    Example(
        "Dove è nata Gina Bossi, e chi era suo padre?",
        Form("Italian", ["Gina Bossi"], ["place", "family"]),
        "Gina Bossi: places: not in the record; relatives: not in the record",
        "La scheda di Gina Bossi non indica né il luogo né il padre.",
    ),
    Example("Great, thank you!", Form("English", [], [NOTHING]), NO_RECORDS, "You are welcome."),
    Example(
        "¿De quién es Nebelhafen?",
        Form("Spanish", ["Nebelhafen"], ["author"], "Work"),
        "Nebelhafen: written by Tilo Brand; published 1931",
        "Nebelhafen es de Tilo Brand (1931).",
    ),
    Example(
        "Wann wurden Nora Lenz und Emil Tanner geboren, und wann starben sie?",
        Form("German", ["Nora Lenz", "Emil Tanner"], ["dates"]),
        "Nora Lenz: born 1901; died 4 March 1960\nEmil Tanner: dates: not in the record",
        "Nora Lenz: geboren 1901, gestorben am 4. März 1960. Zu Emil Tanner steht kein Datum im Datensatz.",
    ),
    Example(
        "Le n° de Lise Corbet au Dictionnaire historique svp, pas la journaliste",
        Form("French", ["Lise Corbet"], ["dhs"], which="not journalist"),
        "Lise Corbet is not in the offline data. It may still exist online.",
        "Lise Corbet n'est pas dans les données hors ligne.",
    ),
    Example(
        "Is 70000011 the right VIAF id for Olga Rhyn, the one born in 1899?",
        Form("English", ["Olga Rhyn"], ["viaf"], which="born 1899"),
        "No, VIAF 70000011 is Paul Imfeld, not Olga Rhyn.\nOlga Rhyn (1899–1970, Lehrerin): VIAF 70000022",
        "No, 70000011 is Paul Imfeld. Olga Rhyn (1899–1970) has VIAF 70000022.",
    ),
    Example(
        "For a book of 1952 I need the GND numbers of ida senn and arno velt.",
        Form("English", ["ida senn", "arno velt"], ["gnd"]),
        "Ida Senn: GND 100000017\nArno Velt is not in the offline data. It may still exist online.",
        "Ida Senn has GND 100000017. Arno Velt is not in the offline data.",
    ),
]


def sent(messages: Sequence[Message], tools: Tools) -> list[Message]:
    """The conversation behind the examples, without calls and results: the short records stand for them."""
    talk = [m for m in messages if m["role"] != "tool" and not calls(m) and not note(m).get("draft")]
    return fitted(talk, tools, short=True, opening=_opening(tuple(choices(tools))))


def view(messages: Sequence[Message], tools: Tools) -> list[Message] | None:
    """What the model is sent, if the guide handed it the records for the latest question."""
    guided = any(note(message).get("guide") == "records" for message in messages[last_question(messages) :])
    return sent(messages, tools) if guided else None


@cache
def _opening(offered: tuple[str, ...]) -> list[Message]:
    """The instruction, and the examples that these tools could follow, as a conversation."""
    turns = []
    for one in [example for example in EXAMPLES if set(example.form.want) <= set(offered)]:
        turns += [one.question, json.dumps(_filled(one.form), ensure_ascii=False, separators=(",", ":"))]
        turns += [handing_over(one.lines, one.form.language), one.answer] if one.answer else []
    talk = [{"role": role, "content": text} for role, text in zip(cycle(["user", "assistant"]), turns)]
    return [{"role": "system", "content": INSTRUCTION.format(choices=", ".join(offered))}, *talk]


def _filled(form: Form) -> dict[str, object]:
    return {field: value for field, value in form._asdict().items() if value != ""}


def handing_over(lines: str, language: str) -> str:
    return f"Records:\n{lines}\nAnswer in {language or 'the language of the question'}."
