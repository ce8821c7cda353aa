"""The words of a text without its stop words, such as "the" and "when"."""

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
def _stop_words() -> list[frozenset[str]]:
    from bm25s import stopwords

    return [
        frozenset([*getattr(stopwords, f"STOPWORDS_{language}"), *more.split()])
        for language, more in QUESTION_WORDS.items()
    ]


def content_words(text: str) -> list[str]:
    """Only one language's stop words are dropped: "war" is one in German, and not in English."""
    found = words(text)
    stop_words = max(_stop_words(), key=lambda listed: sum(word.lower() in listed for word in found))
    return [word for word in found if word.lower() not in stop_words]


def is_stop_word(word: str) -> bool:
    """In any of the languages."""
    return any(word in listed for listed in _stop_words())
