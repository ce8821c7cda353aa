"""Holding the form's names against the conversation, so that none is made up and none is dropped."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from workshop.checks.markers import reviewed
from workshop.records.names import name_words
from workshop.records.words import fold, folded_words, latin_only
from workshop.transcript import Message, note

LIKE_A_TYPED_WORD = 75  # of 100: the model may mend a typo or drop a genitive
MOST_OTHERS = 2


def spoken_of(names: Sequence[str], messages: Sequence[Message]) -> list[str]:
    """The names that occur in the conversation. Any other came from the model's memory or an example."""
    talk = [m for m in messages if m["role"] in ("user", "assistant") and note(m).get("guide") != "form"]
    said = set(re.findall(r"[^\W_]+", fold(" ".join(str(message.get("content") or "") for message in talk))))
    is_transliterated = any(latin_only(word).isspace() for word in said)  # then nothing can be compared
    return [name for name in names if is_transliterated or _is_among(name, said)]


def _is_among(name: str, said: set[str]) -> bool:
    words = [fold(word) for word in name_words(re.sub("['’]", " ", name)) if len(word) > 1]
    return bool(words) and all(
        word in said or any(fuzz.ratio(word, other) >= LIKE_A_TYPED_WORD for other in said) for word in words
    )


def has_a_name(question: str) -> bool:
    return bool(reviewed(question, []).answer.mentions)


def capitalised_names(question: str) -> list[list[str]]:
    """The names of two words or more. Those that stand side by side, as in "A, B and C", share a list."""
    reading = reviewed(question, []).answer
    return [[reading.text[one.start : one.end] for one in row] for row in reading.lists(reading.subjects())]


def with_those_beside(names: list[str], question: str) -> list[str]:
    """A small model often stops after the first name of a list."""
    rows = [row for row in capitalised_names(question) if any(_is_given(one, names) for one in row)]
    return names + [one for row in rows for one in row if not _is_given(one, names)]


def other_names(question: str, names: list[str]) -> list[str]:
    return [one for row in capitalised_names(question) for one in row if not _is_given(one, names)][
        :MOST_OTHERS
    ]


def _is_given(written: str, names: list[str]) -> bool:
    words = set(folded_words(written))
    return any(_is_among(name, words) or _is_among(written, set(folded_words(name))) for name in names)
