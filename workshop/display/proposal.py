"""A proposed call, as the person at the gate sees it."""

import json
from typing import Any

from workshop.display.text import escaped, printable, show
from workshop.transcript import Arguments, Note, written_call

CARD = "border:1px solid #888;border-left:6px solid #3a86d4;border-radius:4px;padding:.5em .9em;margin:.4em 0"
PROPOSERS = {"desk": "desk", "loop": "program"}
CODE = "white-space:pre-wrap;overflow-wrap:anywhere;font-family:monospace"


def call_text(name: str, arguments: Any) -> str:
    """One line, in which no character can hide: `search_gnd({"name": "Hannah Arendt"})`."""
    name = json.dumps(name, ensure_ascii=False)[1:-1]
    return printable(written_call(name, arguments))


def titled_code(title: str, text: str) -> str:
    heading = f'<div style="margin-top:.5em"><strong>{escaped(title)}</strong></div>'
    return f'{heading}<div style="{CODE}">{escaped(text)}</div>'


def show_proposal(name: str, arguments: Arguments, writes: bool, proposer: Note) -> None:
    opening = f"The {PROPOSERS.get(proposer.get('origin', ''), 'model')} proposes"
    why = proposer.get("recovery", "")
    remarks = [f"{why[:1].upper()}{why[1:]}."] if why else []
    if writes:
        remarks.append("This call changes something.")
    # A query is also laid out line by line, as it will be run.
    laid_out = {key: value for key, value in arguments.items() if isinstance(value, str) and "\n" in value}
    page = f'<strong>{opening}:</strong> <span style="{CODE}">{escaped(call_text(name, arguments))}</span>'
    page += "".join(titled_code(*argument) for argument in laid_out.items())
    page += "".join(f"<div><em>{escaped(remark)}</em></div>" for remark in remarks)
    lines = [f"  | {line}" for value in laid_out.values() for line in value.split("\n")]
    plain = [*remarks, f"{opening}: {call_text(name, arguments)}", *lines]
    show(f'<div role="group" aria-label="Proposed call" style="{CARD}">{page}</div>', "\n".join(plain))
