"""The names in a text: those of the records, and those that no record has."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from workshop.checks.evidence import NAME_FIELDS, Evidence, Retrieved, Source
from workshop.checks.vocabulary import EVERYDAY, is_everyday, is_german, is_listed, stem
from workshop.records.matching import fit_of, name_fit
from workshop.records.persons import PARTICLES
from workshop.records.record import forename_first
from workshop.records.words import BLANK, Fit, fold

WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+")
QUOTED = re.compile(
    r"(?<![\w*])(?:[\"“„«»] ?|[*_](?![* ]))([^\W\d_][^\n\"“”„«»*_]{2,90}?) ?[\"“”«»*_](?![\w*:])"
)
ITEM_OPENS = re.compile(r"(?:(?:^|\n) *(?:[-*•]|\d+[.)]) |\| ?)\**$")  # a list's item or a table's cell
ITEM_CLOSES = re.compile(r"(?!.*\n[ |:]*--)\** ?(?:[(|\n]|, [A-Z]|$)")  # but no cell of the header
SENTENCE_OPENS = re.compile(r"(?:^|[.!?:;|\n¿¡]|\d\)|[-–—•] )[\s*_#>`\"'“„«(\[•-]*$(?<!:)(?<!: )")
MOST_WORDS = 8
SHORT_NAME = 7  # letters


class Word(NamedTuple):
    text: str
    start: int
    end: int
    has_capital: bool
    is_free: bool
    """It is no part of an identifier, a date or an occupation."""


class Mention(NamedTuple):
    """A name in a text, or words that the text has copied from a record, such as a title or a place."""

    start: int
    end: int
    records: tuple[Retrieved, ...] = ()
    """The records that have the name."""
    copied_from: tuple[Source, ...] = ()
    is_misspelt: bool = False
    is_surname: bool = False
    is_unknown: bool = False
    """Neither a result nor the person has given it."""


class NameFinder:
    """Finds the names in a text, and the records that have them. `mentions` reads one text at a time."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.by_word: dict[str, dict[Retrieved, None]] = {}
        """For each word of a name, the records that have it."""
        self.phrases: dict[str, dict[tuple[str, ...], list[Source]]] = {}
        """The stems of every value of every field, under the first of them."""
        self.known_stems: set[str] = set()
        for one in evidence.records:
            names = [text for field, text in one.facts if field in NAME_FIELDS]
            for word in WORD.findall(" ".join(names)):
                self.by_word.setdefault(fold(word), {})[one] = None
            turned = [("name", forename_first(name)) for name in names if one.is_person]
            for field, text in [*one.facts, *turned]:
                if stems := _stems(text):
                    self.phrases.setdefault(stems[0], {}).setdefault(stems, []).append(Source(one, field))
                    self.known_stems.update(stems)

    def mentions(self, text: str, rest: str) -> list[Mention]:
        """The names in the text, in order. `rest` is the text without identifiers, dates and occupations."""
        self.text, self.stems, self.is_german = text, _stems(text), is_german(text)
        self.words = [
            Word(word[0], *word.span(), word[0][0].isupper(), rest[word.start()] != BLANK)
            for word in WORD.finditer(text)
        ]
        found: list[Mention] = []
        runs: list[list[Word]] = []  # of capitalised words that are left over
        for place, word in enumerate(self.words):
            if found and word.start < found[-1].end:
                continue
            if mention := _better_of(self._copied_value(place), self._known_name(place)):
                found.append(mention)
            elif word.is_free and runs and self._continues(runs[-1][-1], word):
                runs[-1].append(word)
            elif word.is_free and word.has_capital:
                runs.append([word])
        found += filter(None, map(self._other_name, runs))
        for title in self._unknown_titles(rest):
            found = [one for one in found if not title.start <= one.start < title.end] + [title]
        return sorted(found, key=lambda mention: mention.start)

    def _copied_value(self, place: int) -> Mention | None:
        """The longest value of a record that begins at this word."""
        phrases = self.phrases.get(self.stems[place], {})
        fitting = [one for one in phrases if self.stems[place : place + len(one)] == one]
        if not fitting:
            return None
        phrase = max(fitting, key=len)
        words = self.words[place : place + len(phrase)]
        start, end = words[0].start, words[-1].end
        written = self.text[start:end]
        named = [source.retrieved for source in phrases[phrase] if source.field in NAME_FIELDS]
        is_person = any(one.is_person for one in named)  # one word of their name depends on those beside it
        if "\n" in written or (len(words) == 1 and (is_person or written.islower() or is_everyday(written))):
            return None
        if named:  # "Goethes Faust" may be a related work's title, or mean the Faust that links to it
            linking = [link.retrieved for one in named for link in one.linked_from]
            named += [one for one in linking if written.endswith(f" {one.record.name}")]
            return Mention(start, end, tuple(dict.fromkeys(named)))
        has_own_words = any(word.is_free and not word.text.isdigit() for word in words)
        return Mention(start, end, copied_from=tuple(phrases[phrase])) if has_own_words else None

    def _known_name(self, place: int) -> Mention | None:
        """The record's name that begins at this word, in any order, shortened or misspelt."""
        words, fit, records = self._longest_fit(self._name_words(place))
        if not words or self._is_part_of_another_name(place, place + len(words) - 1, fit):
            return None
        start, end = words[0].start, words[-1].end
        is_misspelt = any(self._is_misspelt(word, records) for word in words)
        if is_misspelt and end - start < SHORT_NAME and not self._is_placed_like_a_name(start, end):
            return None  # a short word that opens a sentence is like some surname by chance
        return Mention(start, end, records, (), is_misspelt, is_surname=len(words) == 1 and fit < Fit.PARTLY)

    def _name_words(self, place: int) -> list[Word]:
        """The words from this place on that could be one name."""
        words = [self.words[place]]
        if not (words[0].has_capital and self._is_name_word(words[0])):
            return []
        for word in self.words[place + 1 : place + MOST_WORDS]:
            is_joined = self._is_beside(words[-1], word) or self.text[words[-1].end : word.start] == ", "
            if not (is_joined and (self._is_name_word(word) or fold(word.text) in PARTICLES)):
                break
            words.append(word)
        return words

    def _longest_fit(self, words: list[Word]) -> tuple[list[Word], Fit, tuple[Retrieved, ...]]:
        """The longest run of the words that fits a name well, or else poorly; its fit; and its records."""
        poor_fits = []
        for count in range(len(words), 0, -1):
            if not words[count - 1].has_capital:
                continue
            name = self.text[words[0].start : words[count - 1].end]
            spellings = [spelling for word in words[:count] for spelling in self._spellings(word)]
            candidates = {one: None for spelling in spellings for one in self.by_word[spelling]}
            fits = {one: _fit(name, one) for one in candidates}
            best = max(fits.values(), default=Fit.NONE)
            found = words[:count], best, tuple(one for one in fits if fits[one] == best)
            if best >= Fit.TYPO:
                return found
            if best and "," not in name:
                poor_fits.append(found)
        return poor_fits[0] if poor_fits else ([], Fit.NONE, ())

    def _other_name(self, run: list[Word]) -> Mention | None:
        """The name, if any, in a run of capitalised words that fits no record."""
        parts = list(filter(_may_be_a_name, run))
        if not parts:
            return None
        start, end = parts[0].start, parts[-1].end
        owners = [self.by_word.get(fold(word.text), {}) for word in parts]
        if len(parts) == 1 and owners[0]:  # a forename alone, or a title's main word
            return Mention(start, end, tuple(owners[0]))
        if len(parts) == 1 and not self._is_placed_like_a_name(start, end):
            return None
        if not self.is_german and self._is_placed_like_a_name(run[0].start, end):
            start = run[0].start  # inside a sentence, its capital makes even Ella or Will part of the name
        has_new_word = any(word.text not in self.evidence.words for word in parts)
        is_mixed = all(owners) and not set(owners[0]).intersection(*owners)  # Johanna Frisch
        is_in_a_result = self.text[start:end] in self.evidence.text
        return Mention(start, end, is_unknown=has_new_word or (is_mixed and not is_in_a_result))

    def _unknown_titles(self, rest: str) -> Iterator[Mention]:
        """The titles in quotation marks or italics that have a word which no result has."""
        for title in QUOTED.finditer(self.text):
            words = [
                one for one in WORD.findall(rest, *title.span(1)) if one.isalpha() and not is_everyday(one)
            ]
            if title[1][0].isupper() and any(word not in self.evidence.words for word in words):
                yield Mention(*title.span(1), is_unknown=True)

    def _spellings(self, word: Word) -> list[str]:
        """The words of the records' names that this one is, give or take a typo."""
        folded = fold(word.text)
        if folded in self.by_word:
            return [folded]
        if len(folded) < 4 or not word.has_capital or is_listed(word.text):
            return []
        typos = 1 if len(folded) < 8 else 2
        hits = process.extract(folded, list(self.by_word), scorer=OSA.distance, score_cutoff=typos)
        return [hit[0] for hit in hits]

    def _is_name_word(self, word: Word) -> bool:
        if fold(word.text) in self.by_word or self._is_shortened(word):
            return not word.text.isdigit()
        return word.is_free and bool(self._spellings(word))

    def _is_shortened(self, word: Word) -> bool:
        """Whether it is an initial, or the `Joh.` of a Johann."""
        has_a_stop = self.text.startswith(".", word.end) and not is_everyday(word.text)
        longer = (one for one in self.by_word if len(one) > len(word.text))
        return len(word.text) == 1 or (has_a_stop and any(one.startswith(fold(word.text)) for one in longer))

    def _is_misspelt(self, word: Word, records: tuple[Retrieved, ...]) -> bool:
        """Whether none of the records has this word in its name. A genitive's s does not count."""
        forms = [fold(word.text), fold(word.text).removesuffix("s")]
        is_theirs = any(one in self.by_word.get(form, ()) for form in forms for one in records)
        return word.has_capital and not (is_theirs or self._is_shortened(word))

    def _is_part_of_another_name(self, first: int, last: int, fit: Fit) -> bool:
        """Whether a word beside it makes it another name: Max Frisch Huber is not Max Frisch."""
        if first and self.words[first - 1].text in ("von", "van", "de"):
            first -= 1
        before, after = self.words[max(0, first - 1)], self.words[min(last + 1, len(self.words) - 1)]
        if fit < Fit.PARTLY and self._is_beside(before, self.words[first]) and _may_be_a_name(before):
            return fold(before.text) in self.by_word or _stems(before.text)[0] not in self.known_stems
        if self._is_beside(self.words[last], after) and _may_be_a_name(after):
            may_be_a_noun = self.is_german and (fit >= Fit.TYPO or self.words[last].text.endswith("s"))
            return not may_be_a_noun and after.text not in self.evidence.words
        return False

    def _is_placed_like_a_name(self, start: int, end: int) -> bool:
        """Whether a capital here points to a name. At a sentence's start or in a German noun it does not."""
        before = self.text[max(0, start - 12) : start]
        if ITEM_OPENS.search(before):
            return bool(ITEM_CLOSES.match(self.text, end))
        if self.text[start:end] == self.text.strip(" .*\n"):  # the whole answer
            return True
        if self.is_german:
            return "".join(before.split()[-1:]) in EVERYDAY["german"]["before_a_name"]
        return not SENTENCE_OPENS.search(before)

    def _continues(self, last: Word, word: Word) -> bool:
        return self._is_beside(last, word) and (
            word.has_capital or fold(word.text) in PARTICLES - {"und", "in"}
        )

    def _is_beside(self, first: Word, second: Word) -> bool:
        gap = self.text[first.end : second.start]
        return gap in (" ", "\u00a0", "-", "'", "’") or (gap in (".", ". ") and self._is_shortened(first))


def _may_be_a_name(word: Word) -> bool:
    """Whether it is capitalised, and no everyday word, initial or abbreviation."""
    is_plain = re.fullmatch(r".|[A-Z]{2,5}s?|.*\d.*", word.text) or is_everyday(word.text)
    return word.has_capital and word.is_free and not is_plain


def _fit(name: str, one: Retrieved) -> Fit:
    """How well the name fits. A shortened one counts as the whole, and a poor fit only for a person."""
    if one.is_person:
        return min(name_fit(name, one.record, "Person")[0], Fit.SHORTER)
    fit = min(fit_of(name, one.record), Fit.SHORTER)
    return fit if fit >= Fit.PARTLY else Fit.NONE


def _better_of(copied: Mention | None, name: Mention | None) -> Mention | None:
    """Of two readings that begin at one word, the longer; or else the more exact."""
    if not (copied and name):
        return copied or name
    if copied.end != name.end:
        return max(copied, name, key=lambda mention: mention.end)
    if name.is_misspelt or (name.is_surname and copied.copied_from):  # Weimar is the place, and no duke
        return copied
    return name._replace(records=tuple(dict.fromkeys(name.records + copied.records)))


@lru_cache(maxsize=20_000)
def _stems(text: str) -> tuple[str, ...]:
    """The words without endings, so that `des Kantons Zürich` names the `Kanton Zürich`."""
    return tuple(stem(fold(word).removesuffix("s")) for word in WORD.findall(text))
