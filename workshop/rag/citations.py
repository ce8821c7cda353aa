"""Comparing an answer with the passages that it cites. Words are compared, not meanings."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from workshop.checks.vocabulary import KnownWords, is_everyday
from workshop.listing import first_few
from workshop.rag.chunker import split_sentences
from workshop.rag.keywords import KeywordSearch, content_words
from workshop.rag.passages import Passage
from workshop.records.words import comparable, words

NumberedPassages = Mapping[int, Passage]

# [1], [1, 3], [1-3], [Passage 2], (passage 2). A year in brackets, [1908], is no citation.
_NAME = r"(?:passages?|passagen|abschnitte?|extraits?|passo|source|quelle)\s*"
_NUMBERS = rf"\d{{1,3}}(?:\s*(?:[,;&–-]|and|und|et|e)\s*(?:{_NAME})?\d{{1,3}})*"
CITATION = re.compile(
    rf"\[\^?(?:{_NAME})?{_NUMBERS}\]|\({_NAME}{_NUMBERS}\)|\bpassage \d{{1,3}}\b", re.IGNORECASE
)
CITED_AFTER_STOP = re.compile(r"([.!?])((?: ?\[[\d,; –-]+\])+)(?! ?[a-z\[])")
# Words for talking about the passages, which no passage need contain.
ABOUT_PASSAGES = words("passage passages passagen text texts abschnitt according laut selon answer antwort")
MISSING_FROM_SENTENCE, MISSING_FROM_QUESTION = 0.5, 0.63  # the shares above which a marker is set
SHORT_WORD = 7
MOST_OF_TITLE = 0.7  # "Max Frisch" is an answer, even from the "Nachlass Max Frisch"

# A model declines in its own words and language: "the passages", "not" and "say", or "I don't know".
_PASSAGES = (
    r"\b(?:passage[ns]?|abschnitte?n?|extraits?|passi|brani|[ck]ontext"
    r"|(?:the|given|provided|der|im|le) texte?(?! (?:of|de[rs]?|du)\b))\b"
)
_NOT = r"(?:\b(?:not|no|none|nothing|cannot|nicht|nichts|keine?[nr]?|pas|aucune?|non)\b|n't)"
_SAY = r"answer|antwort|répon|rispo|hold|contain|mention|say|state|specif|provid|inform|angabe|erwähn|enth"
DECLINING = re.compile(
    rf"(?=.*{_PASSAGES})(?=.*{_NOT})(?=.*\b(?:{_SAY}))"
    r"|I (?:do not|don't) know|Ich wei(?:ss|ß) (?:es )?nicht|Je ne sais pas|Non lo so",
    re.IGNORECASE,
)
BUT = re.compile(r"\b(?:but|only that|aber|jedoch|mais|ma)\b")  # then part of an answer follows


def cited_numbers(text: str) -> list[int]:
    numbers = []
    for citation in CITATION.findall(text):
        for first, last in re.findall(r"(\d+)(?:\s*[-–]\s*(\d+))?", citation):
            numbers += [int(first), *range(int(first) + 1, int(last or 0)), int(last or first)]
    return list(dict.fromkeys(numbers))


def declines(question: str, answer: str, passages: NumberedPassages) -> bool:
    """Whether the model found no answer. A guess that it gives with the number 0 counts as none."""
    said = answer.removesuffix("[0]").strip()
    if cited_numbers(answer) == [0] and (not said or any(_sentence_markers(question, said, passages))):
        return True
    sentences = [sentence for sentence in split_sentences(CITATION.sub("", said)) if words(sentence)]
    return bool(sentences) and all(DECLINING.match(one) and not BUT.search(one) for one in sentences)


def citation_markers(question: str, answer: str, passages: NumberedPassages, marked: list[str]) -> list[str]:
    """A marker line for each doubt about the answer, but none for the words that are `marked` already."""
    numbers = cited_numbers(answer)
    cited = {number: passages[number] for number in numbers if number in passages}
    found = []
    if unknown := [number for number in numbers if number not in passages]:
        found.append(f"[UNVERIFIED: the answer cites {_brackets(unknown)}, but there is no such passage.]")
    if not numbers:
        found.append("[UNSUPPORTED: the answer cites no passage.]")
    found += _sentence_markers(question, answer, passages, marked)
    text = CITATION.sub(" ", answer)
    said = [word for word in content_words(text) if word.lower() not in ABOUT_PASSAGES]
    if not words(text):
        found.append("[UNSUPPORTED: this is no answer: it says nothing but the citation.]")
    if any(_is_only_title(said, passage) for passage in passages.values()):
        found.append("[UNSUPPORTED: this is no answer: it only repeats the document's title.]")
    if absent := missing_question_words(question, (cited or passages).values()):
        reason = f"the passages may not hold the answer: the {'cited ones' if cited else 'ones found'} lack"
        found.append(f"[UNSUPPORTED: {reason} {_quoted(absent)}.]")
    return list(dict.fromkeys(found))


def _sentence_markers(
    question: str, answer: str, passages: NumberedPassages, marked: Collection[str] = ()
) -> Iterator[str]:
    """Markers for what a sentence says and its passages do not. One that cites none uses the others'."""
    for sentence in _sentences(answer):
        named = cited_numbers(sentence) or cited_numbers(answer)
        numbers = [number for number in named if number in passages]
        cited = [passages[number] for number in numbers or passages]
        absent = _unconfirmed_words(question, CITATION.sub(" ", sentence), cited)
        absent = [word for word in absent if word not in marked]
        if nowhere := _missing(absent, passages.values()):
            yield f"[UNSUPPORTED: no passage has {_quoted(nowhere)}.]"
        if elsewhere := [word for word in absent if word not in nowhere]:
            yield f"[MISMATCH: {_quoted(elsewhere)}: not in {_brackets(numbers)}, but in another passage.]"


def _unconfirmed_words(question: str, sentence: str, cited: list[Passage]) -> list[str]:
    """The names and numbers that the passages lack. If they lack most of the sentence, all those words."""
    asked = KnownWords(word for word in words(question) if word.isalpha())
    said = [word for word in content_words(sentence) if word not in asked and not is_everyday(word)]
    said = list(dict.fromkeys(said))
    absent = _missing(said, cited)
    if len(absent) > MISSING_FROM_SENTENCE * len(said):
        return absent
    opening = words(sentence)[:1]  # its capital does not make it a name
    return [word for word in absent if not word.isalpha() or (word[0].isupper() and [word] != opening)]


def _missing(wanted: Iterable[str], passages: Iterable[Passage]) -> list[str]:
    there = KnownWords(passage.titled for passage in passages)
    return [word for word in wanted if word not in there]


def _sentences(answer: str) -> list[str]:
    """Each sentence with its citation, even if that follows the full stop, and without a list's number."""
    lines = CITED_AFTER_STOP.sub(r"\2\1", answer).splitlines()
    if len(lines) > 1:
        lines = [re.sub(r"^\s*\d{1,2}[.)] ", "", line) for line in lines]
    return [sentence for line in lines for sentence in split_sentences(line)]


def _brackets(numbers: Iterable[int]) -> str:
    return "".join(f"[{number}]" for number in numbers)


def _quoted(found: list[str]) -> str:
    return first_few((f'"{word}"' for word in found), most=8)


def missing_question_words(question: str, passages: Collection[Passage]) -> list[str]:
    """The question's words that the passages lack, if that is most of them."""
    asked = dict.fromkeys(content_words(question))
    there = KeywordSearch([" ".join(passage.titled for passage in passages)])
    absent = [word for word in asked if not there.has(word)]
    # A question rewords its verbs freely. Names, numbers and German nouns are its subject, and count twice.
    weights = {word: 1 if word[0].islower() else 2 for word in asked}
    lacking = sum(weights[word] for word in absent)
    # A long word is seldom there by chance, so it counts for more where it is found.
    found = sum(weights[word] * max(1, len(word) / SHORT_WORD) for word in asked if word not in absent)
    return absent if lacking > MISSING_FROM_QUESTION * (lacking + found) else []


def _is_only_title(said: Collection[str], passage: Passage) -> bool:
    """Whether these words are just the title, perhaps with a heading: a small model copies a line's start."""
    headings = re.findall(r"(?m)^#+ .*", passage.text)
    title = _comparable_words(re.sub(r"\(.*?\)", "", passage.title)) or _comparable_words(passage.title)
    answer = set(map(comparable, said))
    allowed = set(map(comparable, words(" ".join([passage.title, *headings]))))
    return answer <= allowed and len(answer & title) > MOST_OF_TITLE * len(title)


def _comparable_words(text: str) -> set[str]:
    return set(map(comparable, content_words(text)))
