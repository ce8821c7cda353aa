"""The stretches of a question that could be a name, for a model to choose from."""

import re

from workshop.checks.identifiers import kinds_named
from workshop.loop.fitting import PARTICLES, words
from workshop.loop.goal import ASKS_FOR_IDENTIFIER
from workshop.records.words import occupations_in

QUOTED = re.compile(r'["„“«‹]\s?([^"“”«»‹›]{2,80}?)\s?["“”»›]')
TOKEN = re.compile(r"\b(?:St|[A-Z])\.|\b[dl]['’]|\w[\w'’-]*|\S")
JOINERS = PARTICLES | {"della", "di", "zu", "für", "d'", "d’"}
MOST = 8


def possible_names(question: str) -> list[str]:
    """For "Find the GND id of Honoré de Balzac.": ["Honoré de Balzac"]. The likeliest come first."""
    if quoted := QUOTED.findall(question):
        return quoted[:MOST]
    runs: list[list[re.Match[str]]] = [[]]
    for token in TOKEN.finditer(question):
        if _is_name_word(token[0]) or (runs[-1] and token[0] in JOINERS):
            runs[-1].append(token)
        else:
            runs.append([])
    names = [name for run in runs for name in _readings(run, question)]
    return sorted(dict.fromkeys(names), key=lambda name: " " not in name)[:MOST]


def _is_name_word(word: str) -> bool:
    is_request = kinds_named(word) or ASKS_FOR_IDENTIFIER.search(word)
    return word[0].isupper() and word != "I" and not is_request


def _readings(run: list[re.Match[str]], question: str) -> list[str]:
    """A run of capitalised words, also without a first word that may have its capital for another reason."""
    named = [token for token in run if token[0] not in JOINERS]
    readings = [question[token.start() : named[-1].end()] for token in named[:2]]
    if not named:
        return []
    opens_sentence = not re.search(r"[^.?!\s]\s*$", question[: named[0].start()])
    if len(named) == 1:  # "Find …" is a verb, "Lugano: …" a name
        return [] if opens_sentence and question[named[0].end() :].startswith(" ") else readings
    if opens_sentence and named[0][0].lower() in JOINERS:  # "Für Max Frisch …"
        return readings[1:]
    doubtful = opens_sentence or occupations_in(named[0][0]) or run[1][0] in JOINERS
    return readings if doubtful else readings[:1]


def is_named(name: str, question: str) -> bool:
    """Whether a search is for something that the person named, and not for the question itself."""
    return bool(words(name)) and words(name) <= words(question) and not kinds_named(name)
