"""Search by words (BM25). It needs no model."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from workshop.records.words import fold

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

# Scripts without spaces count a character as a word. A number keeps its separators: 1'200, 3.5.
WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,'’]\d+)*(?!\w)|[^\W_\u3040-\u9fff]+")
INVISIBLE = re.compile("[\xad\u200b\ufeff]")
QUESTION_WORDS = {
    "EN_PLUS": "many much whose could would may might must shall also",
    "GERMAN": "wer wen wem wessen wann warum weshalb wieso wohin woher womit wozu wurde wurden viele gibt",
    "FRENCH": "quand où quoi quel quelle quels quelles comment pourquoi combien a cette",
    "ITALIAN": "quando cosa quali qual stato stata",
}


def words(text: str) -> list[str]:
    return WORD.findall(INVISIBLE.sub("", unicodedata.normalize("NFC", text)))


def comparable(word: str) -> str:
    """One spelling: Zuerich gives zurich; 1'200 and 1,200 give 1200; 3,5 gives 3.5; 23rd gives 23."""
    if not word[:1].isdigit():
        return fold(word)
    return re.sub(r"[.,'’](?=\d{3}(?!\d))|(?:st|nd|rd|th|er|e|s)$", "", word.lower()).replace(",", ".")


@lru_cache(maxsize=200_000)
def terms(word: str) -> tuple[str, ...]:
    """What a word is filed under: its first 7 letters, its first 4 and its last 6.

    So "Reisen" meets "reiste", and "Briefe" meets "Geschäftsbriefe", in any of the languages.
    """
    word = comparable(word)
    if not word.isalpha():
        return (word,)
    return (word[:7], f"{word[:4]}-", f"-{word[-6:]}") if len(word) > 5 else (word, f"{word[:4]}-")


@cache
def _small_words() -> list[frozenset[str]]:
    from bm25s import stopwords

    return [
        frozenset([*getattr(stopwords, f"STOPWORDS_{language}"), *more.split()])
        for language, more in QUESTION_WORDS.items()
    ]


def telling_words(text: str) -> list[str]:
    """The words without "the", "when" and their like.

    Only the best-fitting language's are dropped: "war" says nothing in German, and much in English.
    """
    found = words(text)
    small = max(_small_words(), key=lambda listed: sum(word.lower() in listed for word in found))
    return [word for word in found if word.lower() not in small]


class Keywords:
    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s

        self.ranking = bm25s.BM25()
        filed = [[term for word in words(text) for term in terms(word)] or [""] for text in texts]
        self.ranking.index(filed, show_progress=False)

    def scores(self, question: str) -> "NDArray[float32]":
        """One score for each text: 0 if it shares no word with the question."""
        asked = [term for word in telling_words(question) or words(question) for term in terms(word)]
        scores: NDArray[float32] = self.ranking.get_scores_from_ids(self.ranking.get_tokens_ids(asked))
        return scores
