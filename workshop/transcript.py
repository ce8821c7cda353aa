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


class Note(TypedDict, total=False):
    origin: Literal["live", "replayed", "scripted", "loop"]
    """Who wrote the message. What the loop wrote is neither evidence nor the person's words."""
    model: str
    """The model that really wrote it."""
    recovery: str
    """What the loop mended or why it proposes a call, in words."""
    repaired: bool
    """On an assistant message: its calls were read from its text."""
    guide: Literal["form", "records"]
    """A step between the guide and the model. The plain loop does not send these."""
    seconds: float
    tokens_read: int
    tokens_written: int
    decision: Decision
    """On a tool message: what became of the proposal."""
    arguments: Arguments
    """On a tool message: what the tool was run with."""
    ok: bool
    """On a tool message: whether the content is the tool's result and not an error."""
    draft: bool
    """On an assistant message: an answer that the loop did not accept."""
    stop: Stop
    """On the last message: why the run ended."""
    answer: str
    """On the last message: the answer before it was marked."""
    findings: list[str]
    """On the last message: the marker lines."""
    beside: list[str]
    """On the last message: lines with the values that were asked for and that the answer leaves out."""


class Call(NamedTuple):
    """One tool call, and what it returned."""

    tool: str
    arguments: Arguments
    content: str
    message: Message

    @property
    def failed(self) -> bool:
        return not note(self.message).get("ok", True) or bool(error_in(self.content))


def note(message: Message) -> Note:
    found: Note = message.get(NOTE) or {}
    return found


def calls(message: Message) -> list[tuple[str, Any]]:
    """The name and arguments of each call that a message proposes."""
    functions = [call["function"] for call in message.get("tool_calls") or []]
    return [(function["name"], function.get("arguments")) for function in functions]


def proposal(name: str, arguments: Any) -> Message:
    """One entry of an assistant message's `tool_calls`."""
    return {"function": {"name": name, "arguments": arguments}}


def persons_words(messages: Sequence[Message]) -> list[str]:
    """What the person typed, without the user messages that the loop wrote."""
    typed = [m for m in messages if m.get("role") == "user" and note(m).get("origin") != "loop"]
    return [str(message.get("content") or "") for message in typed]


def last_question(messages: Sequence[Message]) -> int:
    """The position of the person's latest message."""
    return next((place for place in reversed(range(len(messages))) if persons_words([messages[place]])), 0)


def answered_calls(messages: Sequence[Message]) -> Iterator[Call]:
    """Every call with the tool message that answers it, in order."""
    waiting: list[tuple[str, Any]] = []
    for message in messages:
        if message.get("role") == "assistant":
            waiting = calls(message)
        elif message.get("role") == "tool":
            name, proposed = waiting.pop(0) if waiting else ("", {})
            arguments = note(message).get("arguments", proposed if isinstance(proposed, dict) else {})
            yield Call(
                message.get("tool_name") or name, arguments, str(message.get("content") or ""), message
            )


def results(messages: Sequence[Message]) -> Iterator[Call]:
    """The calls that ran and succeeded."""
    return (call for call in answered_calls(messages) if not call.failed)


def written_call(name: str, arguments: Any) -> str:
    """`search_gnd({"name": "Hannah Arendt"})`"""
    return f"{name}({json.dumps(arguments, ensure_ascii=False, default=str)})"


def parsed(content: str) -> Any:
    """A tool's string as JSON, or the string itself when it is not JSON."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return content


def error_in(content: str) -> str:
    """The message of an `{"error": …}` result, or "" for any other."""
    value = parsed(content) if '"error"' in content else None
    return str(value["error"]) if isinstance(value, dict) and value.get("error") else ""
