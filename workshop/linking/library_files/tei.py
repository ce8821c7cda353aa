"""The names in TEI and CMIF. A number goes into `ref`, or into an `idno` of a register's entry."""

from collections.abc import Iterator
from pathlib import Path

from workshop.linking.library_files.names import NameInFile, Slot, at_the_latest, marked_number, text_of
from workshop.records.record import GND_URI
from workshop.tables.markup import add_to_attribute, prefix_of
from workshop.tables.xml_stream import Element, read_elements

TYPES = {"persName": "Person", "orgName": "CorporateBody", "placeName": "PlaceOrGeographicName"}
NAME_IN_ENTRY = {"person": "persName", "org": "orgName", "place": "placeName"}
PARTS = ["correspDesc", *NAME_IN_ENTRY, "teiHeader", "div", "TEI", "teiCorpus"]
EDITORIAL = ("teiHeader", "note", "front", "back")


def names_in_tei(path: Path) -> Iterator[NameInFile]:
    letter_dates: list[str] = []
    for part in read_elements(path, PARTS):
        if part.name == "correspDesc":
            letter_dates.append(next(map(_date, _in_actions(part, "date")), ""))
            yield from _correspondents(part, letter_dates[-1])
        elif part.name in NAME_IN_ENTRY:
            yield from _entry(part)
        else:
            when = at_the_latest(letter_dates[0]) if len(letter_dates) == 1 else ""
            yield from _mentioned(part, part, when)
        if part.name == "TEI":
            letter_dates = []


def _in_actions(letter: Element, *tags: str) -> list[Element]:
    """The elements with these tags that describe the sending or receiving of a letter."""
    return [element for action in letter.children("correspAction") for element in action.children(*tags)]


def _date(element: Element) -> str:
    """The element's date or span of time. A day without a year, such as `--07-19`, is none."""
    if when := element.get("when"):
        return "" if when.startswith("--") else when
    first = element.get("notBefore") or element.get("from")
    last = element.get("notAfter") or element.get("to")
    if first:
        return f"{first}/{last}" if last else f"after {first}"
    return at_the_latest(last) if last else text_of(element)


def _correspondents(letter: Element, when: str) -> Iterator[NameInFile]:
    """Senders and recipients. CMIF takes only one address in `ref`, and its places belong to GeoNames."""
    for element in _in_actions(letter, "persName", "orgName", "name"):
        if _long_tag(element) in ("persName", "orgName"):
            name = _name(element, letter)
            yield name._replace(when=when, slot=None if element.get("ref") else name.slot)


def _mentioned(part: Element, inside: Element, when: str) -> Iterator[NameInFile]:
    """The names in a text. The editors' header and notes may name people who came after the letter."""
    for element in inside.descendants("name", *TYPES):
        if not _long_tag(element) or (element.name == "name" and any(element.descendants(*TYPES))):
            yield from _mentioned(part, element, when)  # a `name` around a `persName` takes no number
        else:
            by_editor = any(ancestor.name in EDITORIAL for ancestor in element.ancestors())
            yield _name(element, part)._replace(when="" if by_editor else when)


def _long_tag(name: Element) -> str:
    """`persName` also for `<name type="person">`. Empty for a name of no type, or of another."""
    return NAME_IN_ENTRY.get(name.get("type"), "") if name.name == "name" else name.name


def _name(element: Element, part: Element) -> NameInFile:
    """The element's name. With a `ref` such as `#p12` it has no slot: the number belongs in the register."""
    references = element.get("ref").split()
    slot = Slot.in_tag_of(element, _with_ref) if all("://" in ref for ref in references) else None
    found_in = part.get("xml:id") or f"line {part.line}"
    number = marked_number(*references, element.get("key"))
    return NameInFile(_full_name(element), TYPES[_long_tag(element)], found_in, number=number, slot=slot)


def _entry(entry: Element) -> Iterator[NameInFile]:
    """The name of a register's entry, unless it is a wife or son who is listed under someone else's name."""
    if not (element := _main_name(entry)):
        return
    names_above = [_full_name(above) for above in map(_main_name, entry.ancestors()) if above]
    if entry.name == "person" and _full_name(element) in names_above:
        return
    name = _name(element, entry)
    yield name._replace(
        dates=_life_dates(entry),
        note=text_of(*entry.children("occupation", "note")),
        number=_number_of_entry(entry) or name.number,
        slot=name.slot if entry.name == "place" else Slot.in_tag_of(entry, _with_idno),
    )


def _main_name(entry: Element) -> Element | None:
    forms = entry.children(NAME_IN_ENTRY.get(entry.name, ""))
    return min(forms, key=lambda form: form.get("type") not in ("reg", "main", "pref"), default=None)


def _number_of_entry(entry: Element) -> str:
    for idno in entry.children("idno"):
        if text_of(idno) and "gnd" in (idno.get("type").lower(), idno.get("subtype").lower()):
            return text_of(idno)
    return marked_number(text_of(*entry.children("idno")), *map(entry.get, ["ref", "sameAs", "corresp"]))


def _life_dates(person: Element) -> str:
    dates = []
    for sign, tag in [("*", "birth"), ("†", "death")]:
        for event in person.children(tag):
            if date := _date(next(event.descendants("date"), event)):
                dates.append(f"{sign} {date}")
    return ", ".join(dates)


def _full_name(name: Element) -> str:
    surnames, forenames = name.children("surname"), name.children("forename", "nameLink", "genName")
    if surnames and forenames:
        return f"{text_of(*surnames)}, {text_of(*forenames)}"
    return " ".join(_edited_text(name).split())


def _edited_text(part: Element | str) -> str:
    """The text as the edition reads it: with corrections in place of errors, and without notes."""
    if isinstance(part, str):
        return part
    replaced = part.name in ("sic", "abbr", "orig") and part.parent and part.parent.name == "choice"
    if replaced or part.name in ("note", "del"):
        return ""
    text = "".join(map(_edited_text, part.content))
    stands_apart = part.name in ("lb", "forename", "surname", "roleName") and part.get("break") != "no"
    return f" {text} " if stands_apart else text


def _with_ref(tag: str, number: str) -> str:
    return add_to_attribute(tag, "ref", GND_URI + number)


def _with_idno(opening: str, number: str) -> str:
    """The entry's opening, with an `idno` as its first child. The next child keeps its indentation."""
    prefix, indent = prefix_of(opening), opening[len(opening.rstrip()) :]
    return f'{opening}<{prefix}idno type="uri">{GND_URI}{number}</{prefix}idno>{indent}'
