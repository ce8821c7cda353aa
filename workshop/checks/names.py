"""The names in a text: those that the records bear, and those that they do not."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from workshop.checks.evidence import Evidence, Held
from workshop.checks.vocabulary import is_everyday, is_german, stem, table
from workshop.records.matching import fit_of
from workshop.records.names import Fit, name_words
from workshop.records.namesakes import best_fitting
from workshop.records.words import WORD, fold

WITHIN_A_NAME = re.compile(r"[ \u00a0]|\. ?|[-'’]")
QUOTED = re.compile(
    r"(?<![\w*])(?:[\"“„«»] ?|[*_](?![* ]))(?P<title>[^\W\d_][^\n\"“”„«»*_]{2,90}?) ?[\"“”«»*_](?![\w*:])"
)
OPENING = re.compile(r"(?:^|[.!?:;|\n¿¡]|\d\)|[-–—•] )[\s*_#>`\"'“„«(\[•-]*$")
MOST_WORDS = 7


class Mention(NamedTuple):
    start: int
    end: int
    bearers: tuple[Held, ...] = ()
    """Empty for a name that no record bears."""
    misspelt: bool = False
    unheld: bool = False
    """It has a word that neither a result nor the person gave."""
    is_surname: bool = False


class Names:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.by_word: dict[str, dict[Held, None]] = {}
        self.titles: dict[str, dict[tuple[str, ...], dict[Held, None]]] = {}  # by their first word
        for held in evidence.named:
            for name in (held.record.name, *held.record.variants):
                for word in name_words(name.replace("'", " ").replace("’", " ")):
                    self.by_word.setdefault(fold(word), {})[held] = None
                bare = tuple(map(_title_word, WORD.findall(name.partition(" (")[0])))
                if bare and not held.is_person:
                    self.titles.setdefault(bare[0], {}).setdefault(bare, {})[held] = None

    def mentions(self, text: str, taken: Sequence[tuple[int, int]]) -> list[Mention]:
        """`taken` are stretches such as an occupation, which are no name unless a record bears them."""
        words = list(WORD.finditer(text))
        found = list(self._titles(text, words))
        blocked = {place for start, end in taken for place in range(start, end)}
        covered = {place for mention in found for place in range(mention.start, mention.end)}
        free = [word for word in words if word.start() not in covered]
        free = [word for word in free if word.start() not in blocked or fold(word[0]) in self.by_word]
        german = is_german(text)
        for run in self._joined(text, list(_runs(text, free))):
            found += self._in_run(text, run, german)
        return self._with_quoted(text, found, blocked)

    def _titles(self, text: str, words: list[re.Match[str]]) -> Iterator[Mention]:
        """A work, place or body under its whole name."""
        folded, place = [_title_word(word[0]) for word in words], 0
        while place < len(words):
            options = self.titles.get(folded[place], {})
            fitting = [title for title in options if tuple(folded[place : place + len(title)]) == title]
            title = max(fitting, key=len, default=())
            last = place + len(title) - 1
            if title and not self._is_part_of_a_name(text, words, place, last):
                start, end = words[place].start(), words[last].end()
                fit, persons = self._fit(text[start:end], persons_only=True)  # a film may be so named
                yield Mention(start, end, (*persons * (fit == Fit.SAME), *options[title]))
                place = last
            place += 1

    def _is_part_of_a_name(self, text: str, words: list[re.Match[str]], first: int, last: int) -> bool:
        """As the play `Faust` is of `Doktor Faust`, or as a plain word is of nothing."""
        if not any(word[0][0].isupper() for word in words[first : last + 1]):
            return last == first
        wider = [(first - 1, last), (first, last + 1)]
        spans = [text[words[a].start() : words[b].end()] for a, b in wider if a >= 0 and b < len(words)]
        return any(self._fit(span, persons_only=True)[0] == Fit.SAME for span in spans if "\n" not in span)

    def _joined(self, text: str, runs: list[list[re.Match[str]]]) -> Iterator[list[re.Match[str]]]:
        """`Frisch, Max` is one name, and `Frisch, Max Huber` two."""
        while runs:
            run = runs.pop(0)
            if runs and text[run[-1].end() : runs[0][0].start()] == ", ":
                both = text[run[-1].start() : runs[0][-1].end()]
                alone = self._fit(text[runs[0][0].start() : runs[0][-1].end()])[0]
                if self._fit(both)[0] > max(alone, Fit.SURNAME):
                    run += runs.pop(0)
            yield run

    def _in_run(self, text: str, run: list[re.Match[str]], german: bool) -> list[Mention]:
        """The best-fitting stretch of a run of capitalised words, and what is left on either side."""
        if not run:
            return []
        fit, first, last, bearers = self._best_stretch(text, run)
        if german and fit < Fit.SAME and _follows_an_article(text, run[0].start()):
            without_noun = self._best_stretch(text, run[1:])  # sein Sohn Johann Jakob Gebauer
            if without_noun[0] == Fit.SAME:
                return self._in_run(text, run[1:], german)
        before, after = run[:first], run[last + 1 :]
        if fit == Fit.SURNAME and before and not is_everyday(before[-1][0]):
            fit = Fit.NONE  # another forename makes it another person
        goes_on = next((word[0] for word in after if word[0][0].isupper()), "")
        if goes_on and not (
            is_everyday(goes_on) or goes_on in self.evidence.words or (german and fit == Fit.SAME)
        ):
            fit = Fit.NONE if not goes_on.isupper() else fit  # and so does another surname
        if not fit:
            return self._strangers(text, run, german)
        start, end = run[first].start(), run[last].end()
        stretch = run[first : last + 1]
        misspelt = any(self._is_slip(word[0], bearers) for word in stretch)
        sides = [self._in_run(text, side, german) for side in (before, after)]
        return [*sides[0], Mention(start, end, bearers, misspelt, is_surname=fit == Fit.SURNAME), *sides[1]]

    def _best_stretch(self, text: str, run: list[re.Match[str]]) -> tuple[Fit, int, int, tuple[Held, ...]]:
        best: tuple[Fit, int, int, tuple[Held, ...]] = Fit.NONE, 0, 0, ()
        ends = [place for place, word in enumerate(run) if word[0][0].isupper() and self._near(word[0])]
        spans = [(a, b) for a in range(len(run)) for b in ends if 0 <= b - a < MOST_WORDS]
        for first, last in sorted(spans, key=lambda span: span[0] - span[1]):
            if (
                is_everyday(run[first][0])
                and fold(run[first][0]) not in self.by_word
                and len(run[first][0]) > 1
            ):
                continue
            fit, bearers = self._fit(text[run[first].start() : run[last].end()])
            if fit > Fit.SURNAME:
                return fit, first, last, bearers
            best = max(best, (fit, first, last, bearers), key=lambda option: option[0])
        return best

    def _near(self, word: str) -> list[str]:
        """The words of the records' names that this one is, give or take a slip."""
        folded = fold(word)
        if folded in self.by_word or len(folded) < 4 or is_everyday(word):
            return [folded] * (folded in self.by_word)
        slips = 1 if len(folded) < 8 else 2
        return [
            hit[0]
            for hit in process.extract(folded, list(self.by_word), scorer=OSA.distance, score_cutoff=slips)
        ]

    def _fit(self, name: str, persons_only: bool = False) -> tuple[Fit, tuple[Held, ...]]:
        near = [known for word in WORD.findall(name) for known in self._near(word)]
        candidates = {held: None for word in near for held in self.by_word[word]}
        if name.endswith("s") and fold(name.split()[-1][:-1]) in self.by_word:  # a genitive
            name = name if fold(name.split()[-1]) in self.by_word else name[:-1]
        fits = {held: fit_of(name, held.record) for held in candidates if held.is_person or not persons_only}
        bearers = tuple(best_fitting(name, fits, lambda held: held.record))
        return max((fits[held] for held in bearers), default=Fit.NONE), bearers

    def _is_slip(self, word: str, bearers: tuple[Held, ...]) -> bool:
        """A word of the name that none of its bearers has. Initials and genitives are none."""
        spellings = {fold(word), fold(word).removesuffix("s")}
        is_theirs = any(held in self.by_word.get(one, ()) for one in spellings for held in bearers)
        is_short = any(known.startswith(fold(word)) for known in self.by_word) and len(word) <= 3  # Joh.
        return word[0].isupper() and not is_theirs and not is_short

    def _strangers(self, text: str, run: list[re.Match[str]], german: bool) -> list[Mention]:
        telling = [
            word for word in run if word[0][0].isupper() and len(word[0]) > 1 and not is_everyday(word[0])
        ]
        telling = [word for word in telling if not re.fullmatch("[A-Z]{2,5}s?", word[0])]  # an abbreviation
        if not telling:
            return []
        start, end = telling[0].start(), telling[-1].end()
        owners = [self.by_word.get(fold(word[0]), {}) for word in telling]
        if len(telling) == 1 and owners[0]:  # a forename alone, or a title's main word
            return [Mention(start, end, tuple(owners[0]))]
        if len(telling) == 1 and not _stands_as_a_name(text, start, end, german):
            return []
        if not german and _stands_as_a_name(text, run[0].start(), end, german):
            start = run[0].start()  # inside a sentence, its capital makes even Ella or Will part of the name
        mixed = len(telling) > 1 and all(owners) and not set.intersection(*map(set, owners))
        unheld = any(word[0] not in self.evidence.words for word in telling)
        return [Mention(start, end, unheld=unheld or (mixed and text[start:end] not in self.evidence.text))]

    def _with_quoted(self, text: str, found: list[Mention], blocked: set[int]) -> list[Mention]:
        """A quoted or italic title is one name, whatever its letter case."""
        for quoted in QUOTED.finditer(text):
            start, end = quoted.span("title")
            words = [word for word in WORD.finditer(text, start, end) if word.start() not in blocked]
            unheld = [
                word for word in words if word[0] not in self.evidence.words and not is_everyday(word[0])
            ]
            if unheld and text[start].isupper():
                found = [one for one in found if not start <= one.start < end] + [
                    Mention(start, end, unheld=True)
                ]
        return sorted(found, key=lambda mention: mention.start)


def _title_word(word: str) -> str:
    """`des Kantons Zürich` names the `Kanton Zürich`."""
    return stem(fold(word).removesuffix("s"))


def _runs(text: str, words: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """Capitalised words in a row, with particles such as `von` between them."""
    run: list[re.Match[str]] = []
    for word in words:
        gap = text[run[-1].end() : word.start()] if run else ""
        goes_on = WITHIN_A_NAME.fullmatch(gap) and ("." not in gap or len(run[-1][0]) == 1)
        is_particle = (
            goes_on and word[0] not in ("und", "e") and (len(word[0]) == 1 or not name_words(word[0]))
        )
        if run and not (goes_on and (word[0][0].isupper() or is_particle)):
            yield _trimmed(run)
            run = []
        if word[0][0].isupper() or (run and is_particle):
            run.append(word)
    if run:
        yield _trimmed(run)


def _trimmed(run: list[re.Match[str]]) -> list[re.Match[str]]:
    return run[: max(place for place, word in enumerate(run) if word[0][0].isupper()) + 1]


def _follows_an_article(text: str, start: int) -> bool:
    return bool(
        re.search(r"(?i)\b(?:d(?:e[rmns]|ie|as)|(?:s?ein|ihr)e?[rmns]?) $", text[max(0, start - 8) : start])
    )


def _stands_as_a_name(text: str, start: int, end: int, german: bool) -> bool:
    """A single capitalised word may also open a sentence, or be a German noun."""
    before = text[max(0, start - 12) : start]
    if re.search(r"(?:(?:^|\n) *(?:[-*•]|\d+[.)]) |\| ?)\**$", before):  # a list item or a cell
        return bool(re.match(r"\** ?(?:[(|\n]|, [A-Z]|$)", text[end : end + 5]))
    if text[start:end] == text.strip(" .*\n"):  # the whole answer
        return True
    if german:
        return "".join(before.split()[-1:]) in table()["german"]["before_a_name"]
    return not OPENING.search(before) or (start > 12 and before.rstrip().endswith(":"))
