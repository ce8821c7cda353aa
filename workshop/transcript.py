"""The transcript: plain dicts in Ollama's shape, with our notes under the one key "workshop".

A message without that key is an ordinary one, so a transcript written by hand works everywhere.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypedDict

Message = dict[str, Any]
Arguments = dict[str, Any]
NOTE = "workshop"

Decision = Literal[
    "approved",  # ran as proposed
    "edited",  # ran with the person's arguments
    "refused",  # the person said no
    "invalid",  # failed validation, so nobody was asked
    "repeated",  # was decided, or found invalid, earlier in this run
    "stopped",  # nobody was there, the run was interrupted, or a write could not be logged
    "suggested",  # a write that the autonomy dial held back
    "acted",  # a write that the autonomy dial let run unasked
]
Stop = Literal["answered", "turn_limit", "empty", "repeating", "nobody_there", "model_error", "interrupted"]


class Line(NamedTuple):
    """A line of what the desk states."""

    style: Literal["heading", "entry", "missing", "sentence", "source"]
    text: str
    label: str = ""


class Section(TypedDict):
    title: str
    lines: list[list[str]]


class Note(TypedDict, total=False):
    origin: Literal["live", "replayed", "scripted", "person", "desk", "loop"]
    """Who wrote the message. What the desk or the loop wrote is neither evidence nor the person's words."""
    model: str
    """The model that really wrote it."""
    recovery: str
    """What the loop mended, or why the desk proposes a call, in words."""
    repaired: bool
    """Whether its calls had to be read from text, or lost an argument while they were mended."""
    form: bool
    """Whether it is the form for the desk."""
    draft: bool
    """Whether it is a reply that was not accepted."""
    seconds: float
    tokens_read: int
    tokens_written: int
    decision: Decision
    """On a tool message: what became of the proposal."""
    validated: Arguments
    """On a tool message: what was shown at the gate."""
    arguments: Arguments
    """On a tool message: what the tool was run with."""
    ok: bool
    """On a tool message: whether the content is the tool's result and not an error."""
    stop: Stop
    """On the last message: why the run ended."""
    answer: str
    """On the last message: the answer before it was marked."""
    findings: list[str]
    """On the last message: the marker lines."""
    lines: list[list[str]]
    """On the desk's answer: each `Line` of it."""
    rest: list[Section]
    """On the desk's answer: the records' other fields, which were not asked for."""
    about: dict[str, list[str]]
    """On the desk's answer: its names, numbers and records, for a follow-up question."""


class Call(NamedTuple):
    """One tool call, and what it returned."""

    tool: str
    arguments: Arguments
    content: str
    message: Message
    proposed: Any = None
    """The arguments as they were proposed."""

    @property
    def error(self) -> str:
        return error_in(self.content)

    @property
    def failed(self) -> bool:
        return not note(self.message).get("ok", True) or bool(self.error)


def note(message: Message) -> Note:
    """Our notes on a message. They are empty for one that was written by hand."""
    noted: Note = message.get(NOTE) or {}
    return noted


def with_note(message: Message, noted: Note) -> Message:
    """A copy of the message, with these notes added."""
    return message | {NOTE: {**note(message), **noted}}


def calls(message: Message) -> list[tuple[str, Any]]:
    """The name and arguments of each call that a message proposes."""
    functions = [call["function"] for call in message.get("tool_calls") or []]
    return [(function["name"], function.get("arguments")) for function in functions]


def proposal(name: str, arguments: Any) -> Message:
    """One entry of an assistant message's `tool_calls`."""
    return {"function": {"name": name, "arguments": arguments}}


def tool_result(name: str, content: str, noted: Note) -> Message:
    return {"role": "tool", "tool_name": name, "content": content, NOTE: {**noted, "ok": True}}


def tool_error(name: str, error: str, noted: Note) -> Message:
    content = json.dumps({"error": error}, ensure_ascii=False)
    return {"role": "tool", "tool_name": name, "content": content, NOTE: {**noted, "ok": False}}


def by_loop(role: str, text: str, noted: Note) -> Message:
    return {"role": role, "content": text, NOTE: {"origin": "loop", **noted}}


def ending(stop: Stop, reason: str) -> Message:
    """The last message of a run that has no answer."""
    return by_loop("assistant", reason, {"stop": stop})


def persons_words(messages: Sequence[Message]) -> list[str]:
    """What the person typed, without the user messages that the loop wrote."""
    typed = [one for one in messages if one.get("role") == "user" and note(one).get("origin") != "loop"]
    return [str(message.get("content") or "") for message in typed]


def last_question(messages: Sequence[Message]) -> int:
    """The position of the person's latest message."""
    return next((place for place in reversed(range(len(messages))) if persons_words([messages[place]])), 0)


def current_calls(messages: Sequence[Message]) -> list[Call]:
    """The calls since the person's latest message."""
    return list(answered_calls(messages[last_question(messages) :]))


def answered_calls(messages: Sequence[Message]) -> Iterator[Call]:
    """Every call with the tool message that answers it, in order."""
    waiting: list[tuple[str, Any]] = []
    for message in messages:
        if message.get("role") == "assistant":
            waiting = calls(message)
        elif message.get("role") == "tool":
            name, proposed = waiting.pop(0) if waiting else ("", {})
            arguments = note(message).get("arguments", proposed if isinstance(proposed, dict) else {})
            content = str(message.get("content") or "")
            yield Call(message.get("tool_name") or name, arguments, content, message, proposed)


def results(messages: Sequence[Message]) -> Iterator[Call]:
    """The calls that ran and succeeded."""
    return (call for call in answered_calls(messages) if not call.failed)


def written_call(name: str, arguments: Any) -> str:
    """A call as text: `search_gnd({"name": "Hannah Arendt"})`."""
    return f"{name}({json.dumps(arguments, ensure_ascii=False, default=str)})"


def parsed(content: str) -> Any:
    """The value that a JSON string holds, or the string itself if it is not JSON."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return content


def error_in(content: str) -> str:
    """The message of an `{"error": …}` result, or "" for any other."""
    value = parsed(content) if '"error"' in content else None
    return str(value["error"]) if isinstance(value, dict) and value.get("error") else ""
