"""Whether passages and answer have anything to do with the question. Words are compared, not meanings."""

import re
from collections.abc import Collection

from workshop.rag.keywords import content_words
from workshop.rag.passages import Passage
from workshop.rag.ranking import KeywordSearch
from workshop.records.words import comparable, words

MISSING_FROM_QUESTION = 0.63  # the share of its weight above which a passage seems to be about something else
SHORT_WORD = 7
MOST_OF_TITLE = 0.7  # "Max Frisch" is an answer, even from the "Nachlass Max Frisch"


def missing_question_words(question: str, passages: Collection[Passage]) -> list[str]:
    """The question's words that the passages lack, if that is most of them."""
    asked = list(dict.fromkeys(content_words(question)))
    there = KeywordSearch([" ".join(passage.titled for passage in passages)])
    absent = [word for word in asked if not there.has(word)]
    lacking = sum(map(_weight, absent))
    # A long word is seldom there by chance, so it counts for more where it is found.
    found = sum(_weight(word) * max(1, len(word) / SHORT_WORD) for word in asked if word not in absent)
    return absent if lacking > MISSING_FROM_QUESTION * (lacking + found) else []


def _weight(word: str) -> int:
    """A question rewords its verbs freely. Names, numbers and German nouns are its subject."""
    return 1 if word[0].islower() else 2


def is_only_title(said: Collection[str], passage: Passage) -> bool:
    """Whether these words are just the title, perhaps with a heading: a small model copies a line's start."""
    headings = re.findall(r"(?m)^#+ .*", passage.text)
    title = _comparable_words(re.sub(r"\(.*?\)", "", passage.title)) or _comparable_words(passage.title)
    answer = set(map(comparable, said))
    allowed = set(map(comparable, words(" ".join([passage.title, *headings]))))
    return answer <= allowed and len(answer & title) > MOST_OF_TITLE * len(title)


def _comparable_words(text: str) -> set[str]:
    return set(map(comparable, content_words(text)))
