"""Records that do not bear a name, and that a person should still see before making a new one."""

from rapidfuzz.distance import OSA

from workshop.records.bodies import Title, alike, other_name
from workshop.records.names import Reading, personal_name
from workshop.records.record import Record
from workshop.records.spelling import word_fit

MOSTLY = 0.6
STEM = 6


def similar_person(text: str, record: Record, years: int) -> bool:
    """The more years agree, the less of the name has to."""
    ours, names = personal_name(text), [personal_name(name) for name in (record.name, *record.variants)]
    if years == 2:
        theirs = {word for name in names for word in name.words if len(word) > 1}
        return any(word_fit(word, other) for word in ours.words for other in theirs)
    return any(_resembles(one, name.readings[0], years) for one in ours.readings for name in names)


def _resembles(ours: Reading, theirs: Reading, years: int) -> bool:
    if ours.numeral and theirs.numeral not in (0, ours.numeral):
        return False
    if not any(_likeness(one, other) >= 0.7 for one in ours.surname for other in theirs.surname):
        return False
    if years and not (ours.forenames and theirs.forenames):
        return True
    pairs = [(one, other) for one in ours.forenames for other in theirs.forenames]
    return any((years and one[0] == other[0]) or _likeness(one, other) >= MOSTLY for one, other in pairs)


def _likeness(one: str, other: str) -> float:
    return OSA.normalized_similarity(one, other) if len(one) > 2 else 0


def similar_body(text: str, record: Record) -> bool:
    """Most of the words are the same, give or take their endings, or one name lies within the other."""
    typed, heading = other_name(text), other_name(record.name)
    if typed.number and heading.number not in (0, typed.number):
        return False
    return any(_shares_most(typed, other_name(name)) for name in (record.name, *record.variants))


def _shares_most(typed: Title, recorded: Title) -> bool:
    ours, theirs, beside = (
        {word[:STEM] for word in alike(words)} for words in (typed.core, recorded.core, recorded.qualifier)
    )
    shared = len(ours & (theirs | beside)) if ours & theirs else 0
    return shared > 0 and (shared == len(ours) or 2 * shared >= MOSTLY * (len(ours) + len(theirs)))
