"""Who each claim is about: a name nearby, the person last spoken of, or the one in the question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from workshop.checks.claims import Claim, Value
from workshop.checks.dates import Date
from workshop.checks.identifiers import Identifier
from workshop.checks.mentions import Mention
from workshop.checks.sentences import Parsed
from workshop.records.words import Term

EVERYONE = re.compile(
    r"(?i)\b(?:(?<!above )(?<!after )(?<!first of )(?<! at )all(?! (?:her|his|over)\b)|both(?! (?:an?|as) )"
    r"|each|they|alle|beide|allesamt|tous|toutes|ils|elles)\b"
)
FORMER_OR_LATTER = re.compile(
    r"(?i)\b(?:(?P<former>the former|erstere\w?)" r"|the latter|letztere\w?|ce dernier)\b"
)
OTHER_NAME = re.compile(r"[*_]* ?\(|,? \w*(?: known| bekannt)? (?:as|als|name) ")
PRONOUN = re.compile(r"(?i)\b(?:s?he|her|his|sie|er|ihre?|seine?|elle|il)\b")
OTHERS = re.compile(
    r"(?i)\b(?:(?<!no )(?:an)?others?|the rest|namesakes?"
    r"|the (?:second|third|last)(?= (?:is|was|one|hit|result))"
    r"|andere\w*|weitere\w*|übrigen|autres?)\b"
)
SOME = re.compile(
    r"(?i)\b(?:some|includ\w+|one(?! of the\b)|the first(?= (?:is|was|one|hit|result))|darunter|einige)\b"
)
COUNTED = re.compile(
    r"(?i)\b(?:\d+|two|three|four|five|several|zwei|drei|vier|fünf|mehrere|deux|trois|quatre|cinq) (?:\w+ )?"
    r"(?:people|persons|individuals|results|hits|records|matches|Pers[oö]n\w+|Treffer|personnes|résultats)\b"
)
PLURAL_VERB = re.compile(r"\b(?:are|were|sind|waren|sont|étaient)\b(?! (?:an?|eine?|une?) )")
AND = re.compile(r"[*_]*(?:,|,? (?:and|und|et|&)) [*_]*")
POINTS_FORWARD = re.compile(
    r"[*_`]*(?: ?[(:=–—|-] ?(?:Name: )?| (?:for|für|pour|belongs to|gehört zu|appartient à"
    r"|refers to) | (?:is|ist|est) (?:[\w'’]+ +){0,3}(?:of|von|de|for|für) )[ *_]*"
)


@dataclass(eq=False)
class Subject:
    mentions: list[Mention] = field(default_factory=list)
    """Empty when nobody is named. Several mean any of them, unless `each`."""
    each: bool = False
    listed_together: bool = False
    """As in "Paul Arendt and Max Arendt", whose identifiers then follow in turn."""
    claims: list[tuple[Parsed, Claim]] = field(default_factory=list)


def find_subjects(sentences: list[Parsed], asked: Mention | None) -> list[Subject]:
    """Every claim of the answer, gathered under whom it is about."""
    subjects: dict[Subject, None] = {}
    topic, people_listed = Subject([asked] if asked else []), 0
    for place, parsed in enumerate(sentences):
        own = _subjects_named(parsed)
        if parsed.sentence.opens_block and not own and (named := _named_later(sentences, place)):
            topic = Subject([named])
        elif people_listed > 1 and not parsed.sentence.listed:
            has_identifier = any(isinstance(claim.value, Identifier) for claim in parsed.claims)
            topic = Subject([asked] if asked and has_identifier else [])
        for claim in parsed.claims:
            subject = _subject_of(parsed, claim.value, own, topic)
            subject.claims.append((parsed, claim))
            subjects[subject] = None
        main = [subject for subject in own if not subject.mentions[0].aside]
        people_listed = people_listed + bool(main) if parsed.sentence.listed else 0
        topic = _next_topic(parsed, main, topic)
    return list(subjects)


def _next_topic(parsed: Parsed, main: list[Subject], topic: Subject) -> Subject:
    if len(main) > 1:
        return Subject([mention for subject in main for mention in subject.mentions])
    heads_a_list = parsed.text.rstrip(" *").endswith(":") and any(
        words.search(parsed.text) for words in (OTHERS, SOME, COUNTED)
    )
    if heads_a_list and not (main and len(main[0].mentions[0].records) > 1):
        return Subject()
    return main[0] if main else topic


def _subject_of(parsed: Parsed, value: Value, own: list[Subject], topic: Subject) -> Subject:
    """Looks at the words between the last name and the claim: "all five", "the others", "a writer"."""
    start = max(
        [0, *(subject.mentions[-1].end for subject in own if subject.mentions[-1].end <= value.start)]
    )
    owner = _owner(parsed, value, own)
    if owner and owner.mentions[0].start >= value.end and _points_at(parsed, value, owner, bool(start)):
        return owner
    if len(topic.mentions) > 1 and not owner and (which := FORMER_OR_LATTER.search(parsed.text)):
        return Subject([topic.mentions[0 if which["former"] else -1]])
    if OTHERS.search(parsed.text, start, value.start):
        return Subject()
    if isinstance(value, Identifier):
        return owner or topic
    if SOME.search(parsed.text, start, value.start):
        return Subject()
    counted = COUNTED.search(parsed.text, start)
    everyone = EVERYONE.search(parsed.text, start, value.start) if isinstance(value, Term) else None
    if everyone and not (owner and owner.listed_together):
        return _group(everyone[0].lower(), topic if not own and not counted else Subject())
    if counted and counted.start() < value.start:
        return Subject(each=value.start < counted.end())  # "five Swiss people", or "five people: a writer, …"
    return owner or topic


def _group(word: str, topic: Subject) -> Subject:
    """Whom "all" or "they" means: those just named, or else everyone."""
    if len(topic.mentions) > 1:
        return Subject(topic.mentions, each=True)
    return Subject(each=word not in ("both", "beide"))


def _subjects_named(parsed: Parsed) -> list[Subject]:
    """ "Paul Arendt and Max Arendt" is one subject, and so is a name with its other form in brackets."""
    subjects: list[Subject] = []
    for mention in parsed.mentions:
        last = subjects[-1].mentions[-1] if subjects else None
        if last and last.records and mention.records and AND.fullmatch(parsed.text, last.end, mention.start):
            subjects[-1].mentions.append(mention)
            subjects[-1].listed_together = True
            subjects[-1].each = bool(PLURAL_VERB.search(parsed.text, mention.end))
        elif not (
            last and not mention.records and OTHER_NAME.fullmatch(parsed.text, last.end, mention.start)
        ):
            subjects.append(Subject([mention]))
    return [part for subject in subjects for part in _respectively(parsed, subject)]


def _respectively(parsed: Parsed, subject: Subject) -> Iterator[Subject]:
    """In "A and B (1906–1999)" the dates are B's alone."""
    last = subject.mentions[-1]
    if subject.listed_together and re.match(r"[*_]* ?\(", parsed.text[last.end : last.end + 4]):
        yield from (Subject([mention]) for mention in subject.mentions)
    else:
        yield subject


def _named_later(sentences: list[Parsed], place: int) -> Mention | None:
    """A block of fields may give the name after the identifier."""
    for parsed in sentences[place + 1 : place + 6]:
        if parsed.sentence.opens_block:
            break
        if parsed.mentions:
            return parsed.mentions[0] if re.match(r"(?i)\W*(?:name|label|nom)\b", parsed.text) else None
    return None


def _owner(parsed: Parsed, value: Value, own: list[Subject]) -> Subject | None:
    is_life_date = isinstance(value, Date) and value.role in ("birth", "death") and not value.spanning
    if is_life_date or isinstance(value, Term):
        own = [subject for subject in own if not _is_a_thing(subject)]
    earlier = [subject for subject in own if subject.mentions[0].start < value.start]
    later = [subject for subject in own if subject.mentions[0].start >= value.end]
    if later and _points_at(parsed, value, later[0], bool(earlier)):
        return later[0]
    if earlier and _is_attached(parsed.text[earlier[-1].mentions[-1].end : value.start], value):
        return earlier[-1]
    main = [subject for subject in [*earlier[::-1], *later] if not subject.mentions[0].aside]
    has_pronoun = not earlier and PRONOUN.search(parsed.text, 0, value.start)
    return main[0] if main and not has_pronoun else None


def _is_a_thing(subject: Subject) -> bool:
    mention = subject.mentions[0]
    return bool(mention.records) and all(record.is_person is False for record in mention.records)


def _is_attached(between: str, value: Value) -> bool:
    """In brackets or between commas straight after a name, also one that is named in passing."""
    is_apposition = isinstance(value, Term) and re.fullmatch(
        r", (?:an?|the|eine[rm]?|une?|who was an?) [\w -]*", between
    )
    return bool(
        is_apposition
        or re.fullmatch(r"(?:['’]s)?[*_\"”]* ?\([^()]*|, (?:whose|deren|dessen|dont) [^,]*", between)
    )


def _points_at(parsed: Parsed, value: Value, subject: Subject, has_earlier: bool) -> bool:
    """ "The Swiss writer A. S.", or "118997718 (A. S.)"."""
    between = parsed.text[value.end : subject.mentions[0].start]
    if isinstance(value, Term):
        terms = [claim.value for claim in parsed.claims if isinstance(claim.value, Term)]
        chain = [term for term in terms if value.start <= term.start < subject.mentions[0].start]
        gaps = [parsed.text[term.end : later.start] for term, later in pairwise(chain)]
        touches = re.fullmatch(
            r"[ *_]+(?:(?:is|was|ist|war|est) [*_]*)?", parsed.text[chain[-1].end : subject.mentions[0].start]
        )
        return bool(touches) and all(re.fullmatch(r"[ -]|, | (?:and|und|et) ", gap) for gap in gaps)
    if isinstance(value, Date):
        return bool(re.fullmatch(r" geborenen? (?:\w+ )?", between))
    is_in_words = bool(re.search(r"[a-z(]", between))
    has_earlier = has_earlier and parsed.claims[0].value.start > parsed.mentions[0].start
    return bool(POINTS_FORWARD.fullmatch(between)) and (is_in_words or not has_earlier)
