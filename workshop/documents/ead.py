"""Finding aids in EAD 2002 or EAD3, a unit at a time. What is marked for internal use is left out.

A unit becomes one row: `| Shelfmark: TA 17 | Dates: 1927 | Title: Negatives | Part of: TA Photographs |`.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from workshop.documents import Contents, Unreadable
from workshop.documents.markup import PLAIN, Look, number_in
from workshop.documents.rows import LONGEST_LABEL, Cell, labelled, row_text, table_text
from workshop.documents.tidying import APART, one_line
from workshop.errors import WorkshopError
from workshop.tables.xml_stream import Element, read_elements, root_name

UNITS = {"archdesc", "c", *(f"c{level:02}" for level in range(1, 13))}
GROUPS = {"did", "descgrp", "dsc"}
FIRST = ["unitid", "unitdate", "unitdatestructured", "unittitle"]
LABELS = {
    "unitid": "Shelfmark",
    "unitdate": "Dates",
    "unitdatestructured": "Dates",
    "unittitle": "Title",
    "container": "Container",
    "abstract": "Contents",
    "scopecontent": "Contents",
    "accessrestrict": "Access",
    "userestrict": "Use",
    "origination": "Creator",
    "physdesc": "Description",
    "repository": "Repository",
    "bioghist": "History",
    "controlaccess": "Index",
    "index": "Index",
}
BLOCKS = {"lb", "p", "list", "chronlist", "table", "blockquote", "address", "note", "footnote"}
LOOKS = {"super": Look(raised=True), "sub": Look(lowered=True)}


def read(path: Path) -> Contents:
    try:
        roots = list(read_elements(path, ["ead"])) if root_name(path) == "ead" else []
    except WorkshopError as error:
        raise Unreadable("not readable as XML", str(error)) from None
    if not roots:
        raise Unreadable("XML but not EAD", "Of XML, only finding aids in EAD are read.")
    titles = list(roots[0].descendants("titleproper"))  # they count even if the whole header is internal
    for element in [roots[0], *titles]:
        _empty_internal(element)
    parts = {}
    for whole in roots[0].children("archdesc"):
        for number, (shelfmark, row) in enumerate(_units(whole, []), 1):
            parts[f"unit {number} ({shelfmark})" if shelfmark else f"unit {number}"] = row
    return Contents(next(filter(None, map(_text, titles)), ""), parts)


def _empty_internal(element: Element) -> None:
    """Empties each element that is marked as internal. It stays, so that a table keeps its columns."""
    if element.get("audience").lower() == "internal":
        element.content.clear()
        element.attributes.update(normal="", standarddate="")
    for child in element.content:
        if isinstance(child, Element):
            _empty_internal(child)


def _fields(parent: Element) -> Iterator[Element]:
    """The elements that describe a unit, and the units in it."""
    for child in parent.content:
        if isinstance(child, Element) and child.name not in ("head", "thead"):
            yield from _fields(child) if child.name in GROUPS else [child]


def _units(unit: Element, above: list[str]) -> Iterator[tuple[str, str]]:
    """The shelfmark and row of this unit, and of each one in it. `above` names those that it is part of."""
    fields, cells = sorted(_fields(unit), key=_rank), []
    first: dict[str, str] = {}  # the first text under each of our labels
    for field in fields:
        text = "" if field.name in UNITS else _text(field)
        if line := one_line(text):
            cells.append(labelled(_label(field), text if "|" in text else line))  # "|" may be a table
            first.setdefault(LABELS.get(field.name, ""), line)
    if cells:
        part_of = [labelled("Part of", " > ".join(above))] if above else []
        yield first.get("Shelfmark", ""), row_text(cells + part_of)
    name = ", ".join(first[label] for label in ("Shelfmark", "Title", "Dates") if label in first)
    for field in fields:
        if field.name in UNITS:
            yield from _units(field, [*above, name[:LONGEST_LABEL]] if name else above)


def _rank(field: Element) -> tuple[int, bool]:
    """Shelfmark, dates and title come first, and the shelfmark without a type before a former one."""
    return (FIRST.index(field.name), field.get("type") != "") if field.name in FIRST else (len(FIRST), False)


def _label(field: Element) -> str:
    """The finding aid's own heading for it, or else ours with the field's type: "Container (box)"."""
    if heading := next(filter(None, map(_text, field.children("head"))), ""):
        return heading
    kind = field.get("label") or field.get("type") or field.get("localtype")
    label = LABELS.get(field.name, "Note")
    return f"{label} ({kind})" if kind and field.name in ("unitid", "container", "origination") else label


def _text(element: Element, has_label: bool = True) -> str:
    """All that an element shows, but for a heading that has become its label."""
    if element.name == "table":
        return table_text(list(_rows(element)))
    pieces = []
    for part in element.content:
        if isinstance(part, str):
            pieces.append(LOOKS.get(element.get("render"), PLAIN).write(re.sub(r"\s+", " ", part)))
        elif not (has_label and part.name == "head"):
            pieces.append(_in_context(part, _text(part, has_label=False)))
    text = "".join(pieces)
    return text if text.strip() else element.get("normal") or element.get("standarddate")


def _in_context(element: Element, text: str) -> str:
    """The text on a line of its own, unless it is part of a sentence, as a name or a date may be."""
    beside = element.parent.content if element.parent else []
    if element.name == "todate":
        return f"–{text}"
    if element.name in ("emph", "fromdate"):
        return text
    if element.name not in BLOCKS and any(isinstance(part, str) and part.strip() for part in beside):
        return APART + text + APART
    return f"\n{text}\n"


def _rows(table: Element) -> Iterator[list[Cell]]:
    """An entry that spans columns names the first and the last of them."""
    for row in table.descendants("row"):
        is_header = row.parent is not None and row.parent.name == "thead"
        specs = row.parent.parent.children("colspec") if row.parent and row.parent.parent else []
        places = {spec.get("colname"): place for place, spec in enumerate(specs) if spec.get("colname")}
        cells = []
        for entry in row.children("entry"):
            first, last = places.get(entry.get("namest")), places.get(entry.get("nameend"))
            columns = 1 if first is None or last is None else max(1, last - first + 1)
            rows = max(1, number_in(entry.get("morerows"), 0) + 1)
            cells.append(Cell(_text(entry), columns, rows, is_header))
        yield cells
