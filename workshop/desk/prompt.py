"""What the model is sent for a form: an instruction, examples, and the conversation's questions and forms.

It holds no records and no answers, and its beginning never changes. So Ollama reads it once.
"""

import json
from collections.abc import Sequence
from typing import Any

from workshop.desk.form import NOTHING, OTHER, choices, models_tools
from workshop.loop.tool import Tools
from workshop.records.languages import LANGUAGES
from workshop.transcript import Message, note, persons_words

MOST_QUESTIONS = 12
LONGEST_QUESTION = 2000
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


def form_view(messages: Sequence[Message], tools: Tools) -> list[Message]:
    """The opening, then the latest questions, each with its form."""
    talk = [message for message in messages if persons_words([message]) or note(message).get("form")]
    starts = [place for place, message in enumerate(talk) if message["role"] == "user"]
    # Half of the questions go at once, so that the next few requests begin alike.
    half = MOST_QUESTIONS // 2
    dropped = max(0, len(starts) - half - 1) // half * half
    kept = talk[starts[dropped] :] if starts else []
    return _opening(tools) + [
        {"role": one["role"], "content": one["content"][:LONGEST_QUESTION]} for one in kept
    ]


def unaided_view(messages: Sequence[Message], tools: Tools, language: str) -> list[Message]:
    """The same, so that Ollama need not read it again. Then the system prompt and the last answer."""
    system = [message["content"] for message in messages if message["role"] == "system"]
    answers = [note(one).get("answer", "") for one in messages if note(one).get("stop") == "answered"]
    earlier = [f"The answer before was: {answer[:LONGEST_QUESTION]}" for answer in answers[-1:]]
    question = persons_words(messages)[-1][:LONGEST_QUESTION]
    request = "\n".join([*system, *earlier, UNAIDED.format(language=LANGUAGES[language], question=question)])
    return [*form_view(messages, tools), {"role": "user", "content": request}]


def _opening(tools: Tools) -> list[Message]:
    """With a line for each tool that only the model can use, so that the form can ask for it."""
    lines = [INSTRUCTION.format(choices=", ".join(choices(tools)))]
    lines += [f"{name}: {tool.description}" for name, tool in models_tools(tools).items()]
    opening = [{"role": "system", "content": "\n".join(lines)}]
    for question, *values in EXAMPLES:
        form = dict(zip(["names", "type", "want", "which"], values, strict=False))
        opening.append({"role": "user", "content": question})
        opening.append(
            {"role": "assistant", "content": json.dumps(form, ensure_ascii=False, separators=(",", ":"))}
        )
    return opening
