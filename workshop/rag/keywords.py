"""Search by words (BM25). It needs no model.

A question's word is looked for in the list of all the texts' words. That finds it inside a compound, too,
without a dictionary of any language.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy
from numpy.typing import NDArray

from workshop.records.words import comparable, words

ENDING = r"(?:e[nmrsd]?|(?<![isu])s|ing)"
INFLECTED = re.compile(rf"(?<=...){ENDING}$")
SHORTEST_PART, LONGEST_PART = 4, 30
SATURATION, LENGTH_MATTERS = 0.8, 0.75  # BM25's k1 and b
# Words that say nothing of a question's subject, besides the usual stop words of each language.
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
    """The words without the stop words of the text's language: "war" is one in German, but not English."""
    found = words(text)
    stop_words = max(_stop_words(), key=lambda listed: sum(word.lower() in listed for word in found))
    return [word for word in found if word.lower() not in stop_words]


def _is_stop_word(word: str) -> bool:
    return any(word in listed for listed in _stop_words())


def stem(word: str) -> str:
    """The word without its ending: "akten" gives "akt", and "fotos" gives "foto"."""
    return INFLECTED.sub("", word) if word.isalpha() else word


class KeywordSearch:
    def __init__(self, texts: Sequence[str]) -> None:
        as_written, lengths = defaultdict(list), numpy.zeros(len(texts))
        for number, found in enumerate(map(words, texts)):
            lengths[number] = len(found)
            for word in found:
                as_written[word].append(number)
        # For each word, the number of the text at each of its uses: "akten" gives [0, 0, 7].
        self.uses: dict[str, array[int]] = defaultdict(partial(array, "i"))
        for word, numbers in as_written.items():
            self.uses[comparable(word)].fromlist(numbers)
        self.stems = set(map(stem, self.uses))
        self.vocabulary = f" {' '.join(self.uses)} "
        self.damping = SATURATION * (1 - LENGTH_MATTERS + LENGTH_MATTERS * lengths / (lengths.mean() or 1))

    def scores(self, question: str) -> NDArray[numpy.float32]:
        """One score for each text: 0 if it shares no word with the question."""
        scores = numpy.zeros(len(self.damping), numpy.float32)
        for word in dict.fromkeys(map(comparable, content_words(question) or words(question))):
            for patterns in [*self._patterns_for(word), _same_end(word)]:
                uses = b"".join(self.uses[found] for found in self._words_like(patterns))
                counts = numpy.bincount(numpy.frombuffer(uses, "i"), minlength=len(scores))
                having = numpy.count_nonzero(counts)
                rarity = numpy.log(1 + (len(scores) - having + 0.5) / (having + 0.5))
                scores += rarity * counts / (counts + self.damping)
        return scores

    def has(self, word: str) -> bool:
        """Whether any text has this word, or one like it."""
        return any(map(self._words_like, self._patterns_for(comparable(word))))

    def _words_like(self, patterns: list[str]) -> set[str]:
        """The texts' words in which one of the patterns is found."""
        listed = self.vocabulary
        places = [found.start() for pattern in patterns for found in re.finditer(pattern, listed)]
        return {listed[listed.rfind(" ", 0, place) + 1 : listed.find(" ", place)] for place in places}

    def _patterns_for(self, word: str) -> list[list[str]]:
        """A list for each way to resemble this word. Each way scores, so the word itself scores most."""
        root = stem(word)
        if not word.isalpha() or len(root) < 3:
            exactly = [_whole(re.escape(word))]
            return [exactly, exactly, exactly]  # it scores as much as any word that is found whole
        itself = [_whole(root, f"{ENDING}?"), _whole(word)]  # Akten: Akte
        inside = _inside(word[: max(len(root), SHORTEST_PART)])  # Akten: Gerichtsaktenverzeichnis
        similar = [_beginning(word[:4]), f"{_later(root)}{ENDING}? "]  # reiste: Reisen; Ämter: Bauamt
        return [itself, inside, similar if len(word) > 3 else inside, *map(_inside, self._parts(word))]

    def _parts(self, word: str) -> Iterator[str]:
        """The texts' words that this one is made of: Gericht and Akten for Gerichtsakten."""
        reached = 0
        for start in range(len(word)):
            ends = range(max(reached + 1, start + SHORTEST_PART), min(len(word), start + LONGEST_PART) + 1)
            for end in reversed(ends):
                part = word[start:end]
                if len(part) <= len(word) - 3 and stem(part) in self.stems and not _is_stop_word(part):
                    yield part[: max(len(stem(part)), SHORTEST_PART)]
                    reached = end
                    break


# Each pattern begins with its letters and looks back from there, which is many times faster.
def _beginning(letters: str) -> str:
    return f"{letters}(?<= {letters})"


def _later(letters: str) -> str:
    return f"{letters}(?<=[^ ]{{3}}{letters})"


def _whole(letters: str, ending: str = "") -> str:
    return f"{_beginning(letters)}{ending} "


def _same_end(word: str) -> list[str]:
    """Personalakten and Gerichtsakten. That is too often chance to count as having the word."""
    return [f"{word[-5:]} "] if word.isalpha() and len(word) >= 10 else []


def _inside(part: str) -> list[str]:
    if len(part) < SHORTEST_PART:  # Rat: Ratsakten and Stadtrat, but not Grat
        return [_beginning(part), _later(part)]
    # Comparable spelling takes the "ue" of Bauerlaubnis for an umlaut, and so drops the part's first letter.
    return [part, f"{part[1:]}(?<=[aou]{part[1:]})"] if part[0] == "e" else [part]
