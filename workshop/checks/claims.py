"""What one sentence asserts: identifiers, dates, occupations and nationalities."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workshop.checks.dates import Date, find_dates, with_spans_joined
from workshop.checks.identifiers import Identifier
from workshop.records.words import Term

Value = Identifier | Date | Term

NEGATION = re.compile(
    r"(?i)\b(?:not(?! only)|no(?![.,])|none|nobody|niemand\w*|never"
    r"|neither|nor|nothing|cannot|unable|without|whether|if|unknown|unclear"
    r"|rather than|instead of|nicht(?! nur)|kein\w*|nie|weder|ohne"
    r"|ob|falls|statt|pas(?! seulement)|aucune?|jamais|ni|sans|si)\b"
    r"|n['’]t\b"
)
EXCEPT = re.compile(
    r"(?i)\b(?:(?<!rather )than|except|apart from|besides|beyond|außer|ausser|sauf|doubt|Zweifel)\b"
)
"""These undo a negation: "no dates except 1906–1975"."""
ADVICE = re.compile(
    r"(?i)\b(?:ask|consult|contact|you|your|fragen Sie|wenden Sie|vous|votre|as an?(?= \w+, I))\b"
    r"|\b(?:many|several|other|among|with|by|about|married"
    r"|met|viele[nr]?|andere[nr]?|mit|über|heiratete|avec|par)"
    r" (?:an? |eine[mnr]? |une? )?$"
)
CLAUSE_END = re.compile(
    r"(?i)[;:|)]|,(?! (?:dass|ob)\b)|\b(?:but|and|sondern|aber|und|mais|et|though|although)\b| [–—-] "
)
DENIED_AFTER = re.compile(
    r"(?i)[*_\"”)]* (?:\w+ ){0,2}(?:(?:is|are|was|does|do|could"
    r"|can|ist|sind|wird|wurde|gehört|war)(?: \w+)? (?:not|nicht)\b"
    r"|\w+n['’]t\b|cannot\b|n['’e] ?\w+ pas\b)"
)
IN_A_LIST = re.compile(r"(?i),? ?(?:or|nor|oder|noch|ou|ni)? ?(?:an? |une? )?|\s?[-–]\s?")
PEOPLE = (
    r"(?:people|persons?|individuals?|citizens?\w*"
    r"|nationals?(?! [A-Zlba])|nationality|wom[ae]n|m[ae]n|origin|descent"
    r"|figures?|Pers[oö]n\w*|Staats\w+|\w*[Bb]ürger\w*|Nationalität|Herkunft|Frau|Mann|born)\b"
)
PEOPLE_AFTER = re.compile(rf"[*_]*[ -]{PEOPLE}")
PREDICATE_BEFORE = re.compile(
    r"(?i)(?:\b(?:is|was|are|were|be|being|ist|war|sind|waren"
    r"|est|était|sont|étaient|fut|all|both|alle|tous|nationalité"
    r"|personnes?|citoyen\w*|origine|and|und|et)(?: (?:an?|also|eine?|auch"
    r"|une?|aussi|five|fünf|sie|er|of them))*\s|[:,;|(–—-]\s*|^\W*)[*_]*$"
)
PREDICATE_AFTER = re.compile(
    r"[*_]*(?:\s*(?:$|[.,;:|()/–—-])| (?:and|or|nor|und|oder|et|ou|too|as well|by birth|war|ist)\b)"
)
ABOUT_LANGUAGE = re.compile(
    r"(?i)\b(?:language|label|title|term|word|translat(?:ed|ion)"
    r"|article|text|name is|records? (?:is|are)|in(?= \w+(?:,| and))"
    r"|Sprache|Titel|Artikel|auf|langue|titre|en)s?\b[^|]{0,30}$"
)
FROM_A_COUNTRY = re.compile(
    r"(?i)(?:\b(?:(?:is|was|are|were|comes?|came|all|people) from"
    r"|citizen of|(?:stamm\w+|komm\w+|kam) aus(?: der)?"
    r"|originaires? d[eu'’])\s?|(?:nationality|country|Nationalität|Land|nationalité|pays)\W+)$"
)
NOT_AN_OCCUPATION = re.compile(
    r"(?i)[*_]*(?: (?:of (?:the|this) (?:article|record|entry)"
    r"|field|propert|record|search|ids?\b|number)|-?Nummer)"
)


class Claim(NamedTuple):
    value: Value
    negated: bool
    """Denied, doubted, or said of nobody, as in "ask a librarian"."""


def find_claims(text: str, identifiers: list[Identifier], terms: list[Term]) -> list[Claim]:
    """The claims of a sentence in which identifiers and authorities' names have been blanked out."""
    values: list[Value] = [
        *identifiers,
        *with_spans_joined(text, find_dates(text)),
        *_attributes(text, terms),
    ]
    claims: list[Claim] = []
    for value in sorted(values, key=lambda value: value.start):
        last = claims[-1] if claims else None
        continues = last and last.negated and IN_A_LIST.fullmatch(text, last.value.end, value.start)
        is_same_object = (
            last
            and last.negated
            and isinstance(value, Term)
            and text[last.value.end : value.start] in (" and ", " und ", " et ")
        )
        claims.append(Claim(value, bool(continues or is_same_object) or _is_no_claim(text, value)))
    return claims


def is_negated(text: str, start: int, end: int) -> bool:
    clause = _clause_before(text, start)
    negation = NEGATION.search(clause)
    return bool((negation and not EXCEPT.search(clause, negation.end())) or DENIED_AFTER.match(text, end))


def _is_no_claim(text: str, value: Value) -> bool:
    is_idle = isinstance(value, Term) and (
        ADVICE.search(_clause_before(text, value.start)) or text.rstrip().endswith("?")
    )
    return bool(is_idle) or is_negated(text, value.start, value.end)


def _clause_before(text: str, place: int) -> str:
    return CLAUSE_END.split(text[max(0, place - 120) : place])[-1]


def _attributes(text: str, terms: list[Term]) -> Iterator[Term]:
    for place, term in enumerate(terms):
        before = text[max(0, term.start - 60) : term.start]
        if term.table == "occupations":
            is_claim = not NOT_AN_OCCUPATION.match(text, term.end) and not _describes_the_next(
                text, terms, place
            )
        elif term.table == "countries":
            is_claim = bool(FROM_A_COUNTRY.search(before)) or (
                before.endswith(" from ") and _follows_an_occupation(terms, place, 6)
            )
        else:
            is_claim = _is_nationality(text, terms, place, before)
        if is_claim:
            yield term


def _describes_the_next(text: str, terms: list[Term], place: int) -> bool:
    """In "feminist writer" both are claims; in "revolutionary ideas" or "pilot project" neither is."""
    is_adjective = terms[place].keys & {
        "revolutionary",
        "pilot",
        "pacifist",
        "feminist",
        "scholar",
        "soldier",
        "cook",
    }
    following = re.compile(
        r" (?!(?:and|or|who|from|in|of|with|born|is|was|has"
        r"|und|et|mit|aus|hat|war|ist|née?|de|dont|qui)\b)[a-zé]"
    ).match(text, terms[place].end)
    is_before_a_term = any(term.start == terms[place].end + 1 for term in terms[place + 1 : place + 2])
    return bool(is_adjective and following and not is_before_a_term)


def _follows_an_occupation(terms: list[Term], place: int, gap: int) -> bool:
    return (
        place > 0
        and terms[place - 1].table == "occupations"
        and terms[place].start - terms[place - 1].end <= gap
    )


def _is_nationality(text: str, terms: list[Term], place: int, before: str) -> bool:
    """ "A German writer" and "she was German", but not "in German" or "the German National Library"."""
    term = terms[place]
    if re.match(r"[- ](?:language|speaking|sprachig)", text[term.end : term.end + 10]):
        return False
    following = next((later for later in terms[place + 1 : place + 4] if later.table == "occupations"), None)
    if following and re.fullmatch(
        r"[*_]*[ -](?!(?:and|und|et|by|for|of|is|was) )(?:[\w-]+ )?[*_]*", text[term.end : following.start]
    ):
        return not re.search(r"(?i)\b(?:in|auf|en) $", before)
    if PEOPLE_AFTER.match(text, term.end) or (
        _follows_an_occupation(terms, place, 1) and text[term.start].islower()
    ):
        return True
    is_heading = re.match(r"[*_]*:", text[term.end : term.end + 3]) and not re.search(r"\w +$", before)
    return bool(PREDICATE_BEFORE.search(before) and PREDICATE_AFTER.match(text, term.end)) and not (
        is_heading or ABOUT_LANGUAGE.search(before)
    )
