"""Which words of a text tell something."""

from functools import cache

from workshop.records.words import words

QUESTION_WORDS = {
    "EN_PLUS": "many much whose could would may might must shall also called named kind type",
    "GERMAN": """wer wen wem wessen wann warum weshalb wieso wohin woher womit wozu worum worin worauf woran
        woraus wofür wogegen wovon wobei wodurch worüber wurde wurden worden viele vielen gibt gab beim hätte
        wäre konnte konnten sollen lautet lautete heisst heißt hiess hieß nennt genannt""",
    "FRENCH": "quand où quoi quel quelle quels quelles comment pourquoi combien a cette",
    "ITALIAN": "quando cosa quali qual stato stata",
}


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
