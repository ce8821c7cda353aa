"""What the loop says in its own name, where the honest answer is a plain report of the results."""

from collections.abc import Sequence

from workshop.loop.fitting import label_of, rows_in
from workshop.loop.situation import Lead, Record
from workshop.records.authorities import AUTHORITIES
from workshop.transcript import parsed


def retrieved(records: Sequence[Record], wanted: Sequence[str]) -> str:
    """One line for each record: "Frisch, Max | 1911–1991: HLS id 011804"."""
    return "\n".join(_line(record, wanted) for record in records)


def _line(record: Record, kinds: Sequence[str]) -> str:
    held = record.identifiers
    parts = [
        f"{_name(kind)} {held[kind]}" if kind in held else f"no {_name(kind)} was returned" for kind in kinds
    ]
    return f"{record.label or 'That record'}: {', '.join(parts)}"


def namesakes(lead: Lead) -> str:
    lines = [f"- {_line(record, list(record.identifiers))}" for record in lead.records]
    return "\n".join(
        ["Several records fit. Ask again with a year or an occupation.", *lines, _note(lead)]
    ).strip()


def not_found(lead: Lead) -> str:
    others = [f"- {label_of(row)}" for row in rows_in(lead.search.content)] if lead.search else []
    opening = f'No fitting record was found for "{lead.name}". {_note(lead)}'.strip()
    return "\n".join([opening, "The search returned only these:", *others] if others else [opening])


def _note(lead: Lead) -> str:
    """The tool's own word on its result, which tells "nothing found" from "not in the offline data"."""
    result = parsed(lead.search.content) if lead.search else None
    return str(result.get("note", "")) if isinstance(result, dict) else ""


def _name(kind: str) -> str:
    """Such as "HLS id" for a kind that we know, and a learner's own kind as they named it."""
    return AUTHORITIES[kind].title.partition(" ")[2] if kind in AUTHORITIES else kind.replace("_", " ")
