"""Where a sentence names someone or something, and which records that may be."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workshop.checks.names import PARTICLES, Fit, Names
from workshop.checks.records import Record
from workshop.checks.spelling import generic_words, name_word
from workshop.records.words import WORD, Term, fold

RELATIVE = (
    r"(?:father|mother|parents|sister|brother|son|daughter"
    r"|wife|husband|spouse|partner|friend|cousin|uncle|aunt"
    r"|niece|nephew|companion|colleague|grand\w+er|Vaters?|Mutter"
    r"|Schwester|Bruders?|Sohn(?:es)?|Tochter|Ehe(?:frau|mann)"
    r"|Freund(?:in)?|père|mère|sœur|frère|fils|fille|épou(?:x|se)|mari|amie?)"
)
SOMEONES_RELATIVE = re.compile(
    rf"(?i)(?:\b(?:her|his|whose|ihre?[mnrs]?|seine?[mnrs]?|sa|son)|['’]s) {RELATIVE}\b"
)
ASIDE_BEFORE = re.compile(
    r"(?i)\b(?:in|at|near|with|by|from|like|unlike|than|not"
    r"|married|met|wrote|im|mit|bei|aus|als|nach|nicht|schrieb"
    rf"|à|avec|dans|par|écrit|(?<!belongs )(?<!belong )(?<!refers )(?<!assigned )(?<!corresponds )to"
    rf"|{RELATIVE} (?:of|von|de))(?: (?:the|der|dem|la|le))?[ *_\"“„«]+$"
)
OWNER_BEFORE = re.compile(
    r"(?i)(?:\b(?:of|for|to|von|für|zu|de|pour|hat|does|has)\s|\bd['’]|^[\W\d]*|name\W+)[*_\"“„«]*$"
)
OWNER_AFTER = re.compile(r"['’]s\b|[*_]*(?: ?[:(|]| (?:has|hat|a pour|is|ist|est)\b)")
ARTICLE_BEFORE = re.compile(r"(?i)(?:\b(?:the|de[mnrs]|die|das|eine?[mnrs]?|l[ea])\s(?:\w+ )?|^[\W\d]*)$")


class Mention(NamedTuple):
    start: int
    end: int
    words: tuple[str, ...] = ()
    records: tuple[Record, ...] = ()
    """The best fits. None of them when no record has this name."""
    fits: tuple[Fit, ...] = ()
    """Every fit, also those of which this is a short form."""
    aside: bool = False
    """Named in passing, as in "born in Bern" or "a friend of Erika Mann"."""
    written: str = ""

    @property
    def is_stranger(self) -> bool:
        """A full personal name that no record has."""
        is_full = len(self.words) > 1 and all(map(str.isascii, self.words))
        return is_full and not self.records and not generic_words() & set(self.words)


class Run(NamedTuple):
    """Capitalised words in a row."""

    start: int
    end: int
    words: tuple[str, ...]
    has_particle: bool = False


def find_mentions(
    text: str, terms: list[Term], names: Names, strangers: set[tuple[str, ...]]
) -> list[Mention]:
    """The names in one sentence. `strangers` are the names in the question that no record has."""
    runs = _with_inverted_joined(text, list(_runs(text, terms, names)), names)
    mentions = [_mention(text, run, terms, names, strangers) for run in runs]
    relatives = [Mention(match.end() - 1, match.end()) for match in SOMEONES_RELATIVE.finditer(text)]
    return sorted([*filter(None, mentions), *relatives], key=lambda mention: mention.start)


def _runs(text: str, terms: list[Term], names: Names) -> Iterator[Run]:
    in_terms = {place for term in terms for place in range(term.start, term.end)}
    run = None
    for match in WORD.finditer(text):
        if not _is_name_word(match, match.start() in in_terms, names):
            continue
        word, gap = name_word(match[0]), text[run.end : match.start()] if run else ""
        if run and _joins(run, gap, names):
            run = Run(run.start, match.end(), (*run.words, word), run.has_particle or bool(WORD.search(gap)))
            continue
        if run:
            yield run
        run = Run(match.start(), match.end(), (word,))
    if run:
        yield run


def _is_name_word(match: re.Match[str], is_term: bool, names: Names) -> bool:
    word = name_word(match[0])
    if not match[0][0].isupper():
        return word in generic_words() or (word == "fils" and word in names.by_word)
    if len(word) == 1:
        return match.string.startswith(".", match.end())
    if is_term or word in _common_words():
        return word not in _common_words() and any(
            len(name.words) > 1 for name in names.by_word.get(word, [])[:9]
        )
    return True


def _joins(run: Run, gap: str, names: Names) -> bool:
    last = run.words[-1]
    if len(run.words) > 7 or (
        last.endswith("s") and last not in names.by_word and last[:-1] in names.surnames
    ):
        return False  # "Goethes Faust" names two things.
    if gap in (" ", "-", "'", "’") or (gap in (".", ". ", ".-") and len(last) <= 2):
        return True
    particles = WORD.findall(gap)
    is_allowed = "of" not in particles or last in generic_words()
    return (
        is_allowed and bool(re.fullmatch(r"\.? (?:\w+[ '’]){1,2}", gap)) and PARTICLES.issuperset(particles)
    )


def _with_inverted_joined(text: str, runs: list[Run], names: Names) -> list[Run]:
    """ "Keller, Anna" is one name; "Keller, Frisch" is two."""
    joined: list[Run] = []
    for run in runs:
        last = joined[-1] if joined else None
        if last and text[last.end : run.start] == ", " and " " not in text[last.start : last.end]:
            particle = re.compile(r" (?:von|van|de|d['’])(?!\w| [A-Z])").match(text, run.end)
            whole = Run(
                last.start,
                particle.end() if particle else run.end,
                run.words + last.words,
                bool(particle) or run.has_particle,
            )
            is_other_forename = last.words[0] in names.surnames and not names.surnames & set(run.words)
            is_known = any(not fit.extra for fit in names.fits(whole.words, whole.has_particle))
            if (
                is_known
                or is_other_forename
                or (len(run.words) == 1 and not names.fits(last.words) and not names.fits(run.words))
            ):
                joined[-1] = whole
                continue
        joined.append(run)
    return joined


def _mention(
    text: str, run: Run, terms: list[Term], names: Names, strangers: set[tuple[str, ...]]
) -> Mention | None:
    before = text[max(0, run.start - 60) : run.start]
    fits = [] if run.words in strangers else names.fits(run.words, run.has_particle)
    if fits and fits[0].extra and not names.spellings(run.words[0]) and not ARTICLE_BEFORE.search(before):
        fits = []  # "Hans Albert Einstein" is not Albert Einstein; "der Preisträger Albert Einstein" is.
    occupations = [term for term in terms if term.table == "occupations" and 0 < run.start - term.end < 8]
    gaps = [text[term.end : run.start].strip(' *_"“„«') for term in occupations]
    aside = bool(ASIDE_BEFORE.search(before) or {"of", "von", "de", "des"} & set(gaps))
    mention = Mention(
        run.start, run.end, run.words, _best(fits, run), tuple(fits), aside, text[run.start : run.end]
    )
    if fits:
        return mention
    is_owner = "" in gaps or OWNER_BEFORE.search(before) or OWNER_AFTER.match(text, run.end)
    is_plain_word = len(run.words) == 1 and (
        run.words[0] in generic_words() or not _is_called(before, text, run)
    )
    shares_surname = len(run.words) > 1 and names.surnames & set(run.words)
    return mention if shares_surname or (is_owner and not is_plain_word) else None


def _is_called(before: str, text: str, run: Run) -> bool:
    """One capitalised word is a name after "of" or before "'s". Elsewhere it may be any German noun."""
    return bool(re.search(r"\b(?:of|for|to|von|für|de|pour) [*_\"“„«]*$", before)) or text[
        run.end : run.end + 2
    ] in ("'s", "’s")


def _best(fits: list[Fit], run: Run) -> tuple[Record, ...]:
    """One word, such as a surname, may be any person who bears it. More words mean the closest name."""
    if not fits:
        return ()
    depth = 2 if len(run.words) == 1 and fits[0].name.surname else 4
    return tuple(dict.fromkeys(fit.name.record for fit in fits if fit[:depth] == fits[0][:depth]))


@cache
def _common_words() -> frozenset[str]:
    """Words that are no part of a name even when they have a capital."""
    return frozenset(
        map(fold, (Path(__file__).parent / "data" / "common_words.txt").read_text("utf-8").split())
    )
