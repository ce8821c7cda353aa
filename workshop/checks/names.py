"""The names in a text: those of the records, and those that no record has."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from workshop.checks.evidence import Evidence
from workshop.checks.retrieved import NAME_FIELDS, Retrieved, Source
from workshop.checks.vocabulary import is_everyday, is_german, is_listed, stem, table
from workshop.records.matching import PARTICLES
from workshop.records.record import spoken
from workshop.records.words import Fit, fold

Word = re.Match[str]
WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+")
QUOTED = re.compile(
    r"(?<![\w*])(?:[\"“„«»] ?|[*_](?![* ]))([^\W\d_][^\n\"“”„«»*_]{2,90}?) ?[\"“”«»*_](?![\w*:])"
)
MOST_WORDS = 8
SHORT_NAME = 7  # letters


class Mention(NamedTuple):
    """A name in a text, or words that the text has copied from a record, such as a title or a place."""

    start: int
    end: int
    records: tuple[Retrieved, ...] = ()
    """Those that have the name."""
    copied_from: tuple[Source, ...] = ()
    is_misspelt: bool = False
    is_surname: bool = False
    is_unknown: bool = False
    """Neither a result nor the person has given it."""


class NameIndex:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.by_word: dict[str, dict[Retrieved, None]] = {}
        self.phrases: dict[str, dict[tuple[str, ...], list[Source]]] = {}
        """The words of every value of every field, under the first of them."""
        self.stems: set[str] = set()
        for one in evidence.records:
            names = [text for field, text in one.facts if field in NAME_FIELDS]
            for word in WORD.findall(" ".join(names)):
                self.by_word.setdefault(fold(word), {})[one] = None
            forename_first = [("name", spoken(name)) for name in names if one.is_person]
            for field, text in [*one.facts, *forename_first]:
                if stems := _stems(text):
                    self.phrases.setdefault(stems[0], {}).setdefault(stems, []).append(Source(one, field))
                    self.stems.update(stems)

    def spellings(self, word: str) -> list[str]:
        """The words of the records' names that this one is, give or take a typo."""
        folded = fold(word)
        if folded in self.by_word:
            return [folded]
        if len(folded) < 4 or not word[0].isupper() or is_listed(word):
            return []
        typos = 1 if len(folded) < 8 else 2
        hits = process.extract(folded, list(self.by_word), scorer=OSA.distance, score_cutoff=typos)
        return [hit[0] for hit in hits]

    def best_fit(self, name: str) -> tuple[Fit, tuple[Retrieved, ...]]:
        """The records that the name fits best. A shortened name counts as much as the whole one."""
        words = [known for word in WORD.findall(name) for known in self.spellings(word)]
        records = {one: None for word in words for one in self.by_word[word]}
        fits = {one: min(one.fit(name), Fit.SHORTER) for one in records}
        fits = {one: fit for one, fit in fits.items() if one.is_person or fit >= Fit.PARTLY}
        best = max(fits.values(), default=Fit.NONE)
        return best, tuple(one for one, fit in fits.items() if fit == best)


class NameFinder:
    """Reads one text. `taken` has the places of its identifiers, dates and occupations."""

    def __init__(self, text: str, taken: set[int], index: NameIndex) -> None:
        self.text, self.taken, self.index, self.evidence = text, taken, index, index.evidence
        self.words = list(WORD.finditer(text))
        self.stems = _stems(text)
        self.is_german = is_german(text)

    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        runs: list[list[Word]] = []  # of capitalised words that are left over
        for place, word in enumerate(self.words):
            if found and word.start() < found[-1].end:
                continue
            if mention := _longer(self._copied(place), self._name(place)):
                found.append(mention)
            elif runs and self._continues(runs[-1][-1], word):
                runs[-1].append(word)
            elif word[0][0].isupper() and word.start() not in self.taken:
                runs.append([word])
        found += filter(None, map(self._other_name, runs))
        for title in self._unknown_titles():
            found = [one for one in found if not title.start <= one.start < title.end] + [title]
        return sorted(found, key=lambda mention: mention.start)

    def _copied(self, place: int) -> Mention | None:
        """The longest value of a record that begins at this word."""
        phrases = self.index.phrases.get(self.stems[place], {})
        fitting = [one for one in phrases if self.stems[place : place + len(one)] == one]
        phrase = max(fitting, key=len, default=())
        words = self.words[place : place + len(phrase)]
        if not words or (len(words) == 1 and (words[0][0].islower() or is_everyday(words[0][0]))):
            return None
        start, end = words[0].start(), words[-1].end()
        named = [one for one, field, _ in phrases[phrase] if field in NAME_FIELDS]
        if "\n" in self.text[start:end] or (len(words) == 1 and any(one.is_person for one in named)):
            return None  # one word of a person's name depends on the words beside it
        if named:  # "Goethes Faust" may be a related work's title, or mean the Faust that links to it
            linking = [link.retrieved for one in named for link in one.linked_from]
            named += [one for one in linking if self.text[start:end].endswith(f" {one.record.name}")]
            return Mention(start, end, tuple(dict.fromkeys(named)))
        if all(word.start() in self.taken or word[0].isdigit() for word in words):
            return None
        return Mention(start, end, copied_from=tuple(phrases[phrase]))

    def _name(self, place: int) -> Mention | None:
        """The record's name that begins at this word, in any order, shortened or misspelt."""
        words = self._name_words(place)
        options = []
        for count, last in enumerate(words, 1):
            name = self.text[words[0].start() : last.end()]
            fit, records = self.index.best_fit(name) if last[0][0].isupper() else (Fit.NONE, ())
            if fit >= Fit.TYPO or (fit and "," not in name):
                options.append((fit >= Fit.TYPO, count, fit, records))
        if not options:
            return None
        _, count, fit, records = max(options)
        if self._is_part_of_another_name(place, place + count - 1, fit):
            return None
        is_misspelt = any(self._is_misspelt(word, records) for word in words[:count])
        start, end = words[0].start(), words[count - 1].end()
        if is_misspelt and end - start < SHORT_NAME and not self._is_placed_like_a_name(start, end):
            return None  # a short word that opens a sentence is like some surname by chance
        return Mention(start, end, records, (), is_misspelt, is_surname=count == 1 and fit < Fit.PARTLY)

    def _name_words(self, place: int) -> list[Word]:
        """From this word on, those that could be one name."""
        words = [self.words[place]]
        if not (words[0][0][0].isupper() and self._is_name_word(words[0])):
            return []
        for word in self.words[place + 1 : place + MOST_WORDS]:
            is_joined = self._is_beside(words[-1], word) or self.text[words[-1].end() : word.start()] == ", "
            if not (is_joined and (self._is_name_word(word) or fold(word[0]) in PARTICLES)):
                break
            words.append(word)
        return words

    def _is_name_word(self, word: Word) -> bool:
        if fold(word[0]) in self.index.by_word or self._is_shortened(word):
            return not word[0].isdigit()
        return word.start() not in self.taken and bool(self.index.spellings(word[0]))

    def _is_shortened(self, word: Word) -> bool:
        """An initial, or the `Joh.` of a Johann."""
        has_a_stop = self.text.startswith(".", word.end()) and not is_everyday(word[0])
        longer = (one for one in self.index.by_word if len(one) > len(word[0]))
        return len(word[0]) == 1 or (has_a_stop and any(one.startswith(fold(word[0])) for one in longer))

    def _is_part_of_another_name(self, first: int, last: int, fit: Fit) -> bool:
        """Renée Schwarzenbach is not Annemarie Schwarzenbach, and Max Frisch Huber is not Max Frisch."""
        if first and self.words[first - 1][0] in ("von", "van", "de"):
            first -= 1
        before, after = self.words[max(0, first - 1)], self.words[min(last + 1, len(self.words) - 1)]
        if fit < Fit.PARTLY and self._is_beside(before, self.words[first]) and self._may_be_a_name(before):
            return fold(before[0]) in self.index.by_word or _stems(before[0])[0] not in self.index.stems
        if self._is_beside(self.words[last], after) and self._may_be_a_name(after):
            may_be_a_noun = self.is_german and (fit >= Fit.TYPO or self.words[last][0].endswith("s"))
            return not may_be_a_noun and after[0] not in self.evidence.words
        return False

    def _is_misspelt(self, word: Word, records: tuple[Retrieved, ...]) -> bool:
        """A word of the name that none of these records has. A genitive is none."""
        owners = [self.index.by_word.get(one, ()) for one in (fold(word[0]), fold(word[0]).removesuffix("s"))]
        is_theirs = any(one in with_the_word for with_the_word in owners for one in records)
        return word[0][0].isupper() and not (is_theirs or self._is_shortened(word))

    def _other_name(self, run: list[Word]) -> Mention | None:
        parts = list(filter(self._may_be_a_name, run))
        if not parts:
            return None
        start, end = parts[0].start(), parts[-1].end()
        owners = [self.index.by_word.get(fold(word[0]), {}) for word in parts]
        if len(parts) == 1 and owners[0]:  # a forename alone, or a title's main word
            return Mention(start, end, tuple(owners[0]))
        if len(parts) == 1 and not self._is_placed_like_a_name(start, end):
            return None
        if not self.is_german and self._is_placed_like_a_name(run[0].start(), end):
            start = run[0].start()  # inside a sentence, its capital makes even Ella or Will part of the name
        is_unknown = any(word[0] not in self.evidence.words for word in parts)
        is_mixed = all(owners) and not set(owners[0]).intersection(*owners)  # Johanna Frisch
        is_in_a_result = self.text[start:end] in self.evidence.text
        return Mention(start, end, is_unknown=is_unknown or (is_mixed and not is_in_a_result))

    def _unknown_titles(self) -> Iterator[Mention]:
        """A title in quotation marks or italics is one name, whatever its letter case."""
        for title in QUOTED.finditer(self.text):
            words = [one for one in WORD.finditer(self.text, *title.span(1)) if one.start() not in self.taken]
            parts = [one[0] for one in words if one[0].isalpha() and not is_everyday(one[0])]
            if title[1][0].isupper() and any(word not in self.evidence.words for word in parts):
                yield Mention(*title.span(1), is_unknown=True)

    def _is_placed_like_a_name(self, start: int, end: int) -> bool:
        """A single capitalised word may also open a sentence, or be a German noun."""
        before = self.text[max(0, start - 12) : start]
        if re.search(r"(?:(?:^|\n) *(?:[-*•]|\d+[.)]) |\| ?)\**$", before):  # a list item or a cell
            is_heading = re.compile(r".*\n[ |:]*--").match(self.text, end)
            return not is_heading and bool(re.match(r"\** ?(?:[(|\n]|, [A-Z]|$)", self.text[end : end + 5]))
        if self.text[start:end] == self.text.strip(" .*\n"):  # the whole answer
            return True
        if self.is_german:
            return "".join(before.split()[-1:]) in table()["german"]["before_a_name"]
        opens_a_sentence = re.search(r"(?:^|[.!?:;|\n¿¡]|\d\)|[-–—•] )[\s*_#>`\"'“„«(\[•-]*$", before)
        return not opens_a_sentence or before.rstrip(" ").endswith(":")

    def _continues(self, last: Word, word: Word) -> bool:
        is_part = word[0][0].isupper() or fold(word[0]) in PARTICLES - {"und", "in"}
        return is_part and self._is_beside(last, word) and word.start() not in self.taken

    def _is_beside(self, first: Word, second: Word) -> bool:
        gap = self.text[first.end() : second.start()]
        return gap in (" ", "\u00a0", "-", "'", "’") or (gap in (".", ". ") and self._is_shortened(first))

    def _may_be_a_name(self, word: Word) -> bool:
        """Capitalised, and no everyday word, initial or abbreviation."""
        is_plain = re.fullmatch(r".|[A-Z]{2,5}s?|.*\d.*", word[0]) or is_everyday(word[0])
        return word[0][0].isupper() and word.start() not in self.taken and not is_plain


def _longer(copied: Mention | None, name: Mention | None) -> Mention | None:
    if not (copied and name):
        return copied or name
    if copied.end != name.end:
        return max(copied, name, key=lambda mention: mention.end)
    if name.is_misspelt or (name.is_surname and copied.copied_from):  # Weimar is the place, and no duke
        return copied
    return name._replace(records=tuple(dict.fromkeys(name.records + copied.records)))


@lru_cache(maxsize=20_000)
def _stems(text: str) -> tuple[str, ...]:
    """`des Kantons Zürich` names the `Kanton Zürich`."""
    return tuple(stem(fold(word).removesuffix("s")) for word in WORD.findall(text))
