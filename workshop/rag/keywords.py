"""The words of a text, in one spelling, and which of them tell something."""

import re
import unicodedata
from functools import cache

from workshop.records.words import fold

# Scripts without spaces count a character as a word. A number keeps its separators: 1'200, 3.5.
# A footnote's raised number is no part of a word.
_IN_WORD = r"[^\W_\u3040-\u9fff¹²³⁰-⁹]"
WORD = re.compile(rf"\d+(?:[.,'’]\d+)*(?!{_IN_WORD})|{_IN_WORD}+|[\u3040-\u9fff]")
INVISIBLE = re.compile("[\xad\u200b\ufeff]")
QUESTION_WORDS = {
    "EN_PLUS": "many much whose could would may might must shall also called named kind type",
    "GERMAN": """wer wen wem wessen wann warum weshalb wieso wohin woher womit wozu worum worin worauf woran
        woraus wofür wogegen wovon wobei wodurch worüber wurde wurden worden viele vielen gibt gab beim hätte
        wäre konnte konnten sollen lautet lautete heisst heißt hiess hieß nennt genannt""",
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


def is_small(word: str) -> bool:
    """Whether it says nothing in any one of the languages."""
    return any(word in listed for listed in _small_words())
