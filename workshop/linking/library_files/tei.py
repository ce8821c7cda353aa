"""The names in TEI and CMIF. A number goes into `ref`, or into an `idno` of a register's entry."""

from collections.abc import Iterator
from pathlib import Path

from workshop.linking.library_files.names import (
    LONGEST_NOTE,
    FileName,
    add_to_attribute,
    at_the_latest,
    marked_number,
    start_tag,
    text_of,
)
from workshop.records.record import GND_URI
from workshop.tables.xml_stream import Element, prefix_of, read_elements

TYPES = {"persName": "Person", "orgName": "CorporateBody", "placeName": "PlaceOrGeographicName"}
NAME_IN_ENTRY = {"person": "persName", "org": "orgName", "place": "placeName"}
PARTS = ["correspDesc", *NAME_IN_ENTRY, "teiHeader", "div", "TEI", "teiCorpus"]


def names_in_tei(path: Path) -> Iterator[FileName]:
    letter_dates: list[str] = []
    for part in read_elements(path, PARTS):
        if part.name == "correspDesc":
            letter_dates.append(_date_of_letter(part))
            yield from _correspondents(part, letter_dates[-1])
        elif part.name in NAME_IN_ENTRY:
            yield from _entry(part)
        else:
            yield from _mentioned(part, at_the_latest(letter_dates[0]) if len(letter_dates) == 1 else "")
        if part.name == "TEI":
            letter_dates = []


def _date_of_letter(letter: Element) -> str:
    dates = [date for action in letter.children("correspAction") for date in action.children("date")]
    return _date(dates[0]) if dates else ""


def _date(element: Element) -> str:
    if element.get("when").startswith("--"):  # a day without a year
        return ""
    first, last = (
        element.get("notBefore") or element.get("from"),
        element.get("notAfter") or element.get("to"),
    )
    if element.get("when") or not (first or last):
        return element.get("when") or text_of(element)
    if first and last:
        return f"{first}/{last}"
    return f"after {first}" if first else at_the_latest(last)


def _correspondents(letter: Element, when: str) -> Iterator[FileName]:
    """CMIF takes one address in `ref`, and its places belong to GeoNames."""
    for action in letter.children("correspAction"):
        for element in action.children("persName", "orgName", "name"):
            if _long_tag(element) in ("persName", "orgName"):
                name = _name(element, letter)._replace(when=when)
                yield name._replace(slot=None) if element.get("ref") else name


def _mentioned(part: Element, when: str) -> Iterator[FileName]:
    """The editors' header and notes may name people who came after the letter."""
    for element in _names_inside(part):
        by_editor = any(one.name in ("teiHeader", "note", "front", "back") for one in element.ancestors())
        yield _name(element, part)._replace(when="" if by_editor else when)


def _names_inside(part: Element) -> Iterator[Element]:
    """A `name` around a `persName` or the like leaves the number to that."""
    for element in part.descendants("name", *TYPES):
        is_wrapper = element.name == "name" and any(element.descendants(*TYPES))
        yield from _names_inside(element) if is_wrapper or not _long_tag(element) else [element]


def _long_tag(name: Element) -> str:
    """`persName` also for `<name type="person">`. Empty for a name of no type, or of another."""
    return NAME_IN_ENTRY.get(name.get("type"), "") if name.name == "name" else name.name


def _name(element: Element, part: Element) -> FileName:
    """A `ref` such as `#p12` points to a register, which is where the number belongs."""
    references = element.get("ref").split()
    slot = start_tag(element, _with_ref) if all("://" in one for one in references) else None
    found_in = part.get("xml:id") or f"line {part.line}"
    number = marked_number(*references, element.get("key"))
    return FileName(_written(element), TYPES[_long_tag(element)], found_in, number=number, slot=slot)


def _entry(entry: Element) -> Iterator[FileName]:
    """Registers list a wife or a son inside someone's entry, under that person's name."""
    if not (element := _main_name(entry)):
        return
    others = filter(None, map(_main_name, entry.ancestors()))
    if entry.name == "person" and _written(element) in map(_written, others):
        return
    name = _name(element, entry)
    yield name._replace(
        dates=_life_dates(entry),
        note=text_of(*entry.children("occupation", "note"))[:LONGEST_NOTE],
        number=_number_of_entry(entry) or name.number,
        slot=name.slot if entry.name == "place" else start_tag(entry, _with_idno),
    )


def _main_name(entry: Element) -> Element | None:
    names = entry.children(NAME_IN_ENTRY.get(entry.name, ""))
    return min(names, key=lambda name: name.get("type") not in ("reg", "main", "pref"), default=None)


def _number_of_entry(entry: Element) -> str:
    for idno in entry.children("idno"):
        if text_of(idno) and "gnd" in (idno.get("type").lower(), idno.get("subtype").lower()):
            return text_of(idno)
    return marked_number(text_of(*entry.children("idno")), *map(entry.get, ["ref", "sameAs", "corresp"]))


def _life_dates(person: Element) -> str:
    events = [("*", one) for one in person.children("birth")] + [
        ("†", one) for one in person.children("death")
    ]
    dates = [(sign, _date(next(event.descendants("date"), event))) for sign, event in events]
    return ", ".join(f"{sign} {date}" for sign, date in dates if date)


def _written(name: Element) -> str:
    surnames, forenames = name.children("surname"), name.children("forename", "nameLink", "genName")
    if surnames and forenames:
        return f"{text_of(*surnames)}, {text_of(*forenames)}"
    return " ".join(_reading(name).split())


def _reading(part: Element | str) -> str:
    """The text as the edition reads it: with corrections in place of errors, and without notes."""
    if isinstance(part, str):
        return part
    replaced = part.name in ("sic", "abbr", "orig") and part.parent and part.parent.name == "choice"
    if replaced or part.name in ("note", "del"):
        return ""
    text = "".join(map(_reading, part.content))
    stands_apart = part.name in ("lb", "forename", "surname", "roleName") and part.get("break") != "no"
    return f" {text} " if stands_apart else text


def _with_ref(tag: str, number: str) -> str:
    return add_to_attribute(tag, "ref", GND_URI + number)


def _with_idno(opening: str, number: str) -> str:
    """The `idno` becomes the first child, and the former one keeps its indentation."""
    prefix, indent = prefix_of(opening), opening[len(opening.rstrip()) :]
    return f'{opening}<{prefix}idno type="uri">{GND_URI}{number}</{prefix}idno>{indent}'
