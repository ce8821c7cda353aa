"""The trace: what was proposed, decided and returned at each step, and how long it took."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workshop.display import call_text, escaped, show
from workshop.transcript import Message, calls, error_in, note, parsed

LONGEST = 200
UNSHOWN = ("category", "image", "type", "whole")
ITEM = (
    "overflow-wrap:anywhere;white-space:pre-wrap;padding:.3em 0;border-bottom:1px solid rgba(128,128,128,.3)"
)


class Step(NamedTuple):
    proposal: str
    by: str
    """Who proposed the call, or wrote the message."""
    decision: str
    result: str
    recovery: str
    time: str


def steps(messages: Sequence[Message]) -> Iterator[Step]:
    """A step for each call, form, reminder and answer of a transcript."""
    waiting: list[tuple[str, str, Message]] = []
    for message in messages:
        if message["role"] == "assistant" and calls(message):
            # The time that the model took counts toward its first call.
            proposed = enumerate(calls(message))
            waiting = [
                (call_text(*call), _author(message), {} if place else message) for place, call in proposed
            ]
        elif message["role"] == "tool":
            call, author, proposer = waiting.pop(0) if waiting else ("", "", {})
            yield Step(
                call,
                author,
                _decision(message),
                summary(message["content"]),
                *_recovery_and_time(proposer, message),
            )
        elif message["role"] == "assistant" or note(message).get("origin") == "loop":
            yield Step(_title(message), _author(message), "", _words(message), *_recovery_and_time(message))


def _words(message: Message) -> str:
    """A message's text, cut short. Of the desk's and the loop's, each line is kept."""
    if note(message).get("origin") in ("desk", "loop"):
        return "\n".join(_clip(line, LONGEST * 3) for line in message["content"].splitlines())
    return _clip(message["content"], LONGEST * 3 if "form" in note(message) else LONGEST)


def _author(message: Message) -> str:
    noted = note(message)
    if noted.get("origin") in ("desk", "loop", "person"):
        return f"the {noted['origin']}"
    return f"the model ({noted['model']}, {noted['origin']})" if "model" in noted else "the model"


def _title(message: Message) -> str:
    noted = note(message)
    if message["role"] == "user":
        return "Reminder"
    if noted.get("stop", "answered") != "answered":
        return "End"
    if "form" in noted:
        return "Form"
    return "Reply that was not accepted" if noted.get("draft") else "Answer"


def _decision(message: Message) -> str:
    decision = note(message).get("decision", "")
    ran = json.dumps(note(message).get("arguments"), ensure_ascii=False, default=str)
    return f"edited to {ran}" if decision == "edited" else decision


def summary(content: str) -> str:
    """A tool's result in one line."""
    value = parsed(content)
    if not isinstance(value, dict) or not isinstance(rows := value.get("results"), list):
        return _clip(f"Error: {error}" if (error := error_in(content)) else content)
    row = rows[0] if rows and isinstance(rows[0], dict) else {"note": value.get("note", "")}
    first = " | ".join(str(value) for key, value in row.items() if _is_shown(key, value))
    count = "1 result" if len(rows) == 1 else f"{len(rows)} results"
    return _clip(f"{count} from a fixture: {first}" if value.get("fixture") else f"{count}: {first}")


def _is_shown(key: str, value: object) -> bool:
    is_a_gnd_address = key == "id" and str(value).startswith("http")
    return key not in UNSHOWN and not isinstance(value, list | dict) and not is_a_gnd_address


def _recovery_and_time(*messages: Message) -> tuple[str, str]:
    recoveries = [note(message).get("recovery") for message in messages]
    seconds = sum(note(message).get("seconds", 0) for message in messages)
    return "; ".join(filter(None, recoveries)), f"{seconds:.1f} s"


def _clip(text: str, longest: int = LONGEST) -> str:
    """The text, cut between words if it is long. The marker lines under an answer are kept."""
    body, *markers = text.split("\n[")
    body = " ".join(body.split())
    body = body if len(body) <= longest else body[:longest].rpartition(" ")[0] + " …"
    return "\n[".join([body, *markers[:10]])


def show_trace(messages: Sequence[Message]) -> None:
    """Show what was proposed, decided and returned, in one block for each step."""
    items, lines = [], []
    for number, step in enumerate(steps(messages), 1):
        details = {name: text for name, text in list(step._asdict().items())[1:] if text}
        head = ", ".join([f"by {step.by}", *filter(None, [step.decision, step.time])])
        why = f"<div><em>Why: {escaped(step.recovery)}</em></div>" if step.recovery else ""
        items.append(
            f'<li style="{ITEM}"><strong>{escaped(step.proposal)}</strong> <small>{escaped(head)}</small>'
            f"{why}<div>{escaped(step.result)}</div></li>"
        )
        lines.append(f"{number}. {step.proposal}")
        lines += [f"   {name}: {text}".replace("\n", "\n      ") for name, text in details.items()]
    show(f'<ol aria-label="Trace">{"".join(items)}</ol>', "\n".join(lines))
