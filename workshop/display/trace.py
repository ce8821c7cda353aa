"""The trace: what was proposed, decided and returned at each step, and how long it took."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workshop.display.proposal import call_text
from workshop.display.text import escaped, show
from workshop.transcript import Message, calls, error_in, note, parsed

LONGEST = 200
CELL = "text-align:left;vertical-align:top;overflow-wrap:anywhere;white-space:pre-wrap;padding:.3em .6em"
COLUMNS = {
    "Step": "3em",
    "Proposal": "22%",
    "Decision": "15%",
    "Result": "auto",
    "Recovery": "18%",
    "Time": "4.5em",
}


class Step(NamedTuple):
    proposal: str
    decision: str
    result: str
    recovery: str
    time: str


def steps(messages: Sequence[Message]) -> Iterator[Step]:
    waiting: list[tuple[str, Message]] = []
    for message in messages:
        noted = note(message)
        if message["role"] == "assistant" and calls(message):
            # The time that the model took counts toward its first call.
            waiting = [
                (call_text(*call), {} if place else message) for place, call in enumerate(calls(message))
            ]
        elif message["role"] == "tool":
            proposed, proposer = waiting.pop(0) if waiting else ("", {})
            yield Step(proposed, _decision(message), _result(message["content"]), *_extras(proposer, message))
        elif message["role"] == "assistant" or noted.get("origin") == "loop":
            yield Step(_speaker(message), "", _clipped(message["content"]), *_extras(message))


def _speaker(message: Message) -> str:
    noted = note(message)
    if noted.get("origin") == "loop":
        return "The loop reminds the model" if message["role"] == "user" else "The loop reports"
    who = f" ({noted['model']}, {noted['origin']})" if "model" in noted else ""
    return ("Answer that was not accepted" if noted.get("draft") else "Answer") + who


def _decision(message: Message) -> str:
    decision = note(message).get("decision", "")
    ran = json.dumps(note(message).get("arguments"), ensure_ascii=False, default=str)
    return f"edited to {ran}" if decision == "edited" else decision


def _result(content: str) -> str:
    value = parsed(content)
    if not isinstance(value, dict) or not isinstance(rows := value.get("results"), list):
        return _clipped(f"Error: {error}" if (error := error_in(content)) else content)
    row = rows[0] if rows and isinstance(rows[0], dict) else {"note": value.get("note", "")}
    first = row.get("label") or ", ".join(map(str, row.values()))
    count = f"{len(rows)} result" + "s" * (len(rows) != 1) + " from a fixture" * bool(value.get("fixture"))
    return _clipped(f"{count}: {first}")


def _extras(*messages: Message) -> tuple[str, str]:
    recoveries = [note(message).get("recovery") for message in messages]
    seconds = sum(note(message).get("seconds", 0) for message in messages)
    return "; ".join(filter(None, recoveries)), f"{seconds:.1f} s"


def _clipped(text: str) -> str:
    """Long text is cut between words. Marker lines are never cut off an answer."""
    body, *markers = text.split("\n[")
    body = " ".join(body.split())
    body = body if len(body) <= LONGEST else body[:LONGEST].rpartition(" ")[0] + " …"
    return "\n[".join([body, *markers[:10]])


def show_trace(messages: Sequence[Message]) -> None:
    """One row for each step of a transcript."""
    rows, lines = [], []
    for number, step in enumerate(steps(messages), 1):
        cells = "".join(f'<td style="{CELL}">{escaped(text)}</td>' for text in step)
        rows.append(f'<tr><th scope="row" style="{CELL}">{number}</th>{cells}</tr>')
        lines.append(f"{number}. {step.proposal}")
        lines += [f"   {name}: {text}" for name, text in list(step._asdict().items())[1:] if text]
    head = "".join(
        f'<th scope="col" style="{CELL};width:{width}">{name}</th>' for name, width in COLUMNS.items()
    )
    opening = '<table aria-label="Trace" style="table-layout:fixed;width:100%">'
    show(f"{opening}<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>", "\n".join(lines))
