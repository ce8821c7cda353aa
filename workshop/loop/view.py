"""What the model is sent: the transcript without our notes, and no more of it than fits.

A message looks the same on every turn, so that Ollama can reuse what it has already read. Nothing in the
view changes from day to day, so that a recording still fits it.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from workshop import settings
from workshop.checks import without_markers
from workshop.errors import ToolError
from workshop.loop.tool import Tool, Tools, as_object
from workshop.models import Model, Request, context_tokens
from workshop.transcript import Message, calls, note, parsed, persons_words, proposal, written_call

PROVENANCE = ("fixture", "source", "origin", "retrieved", "failure")
SMALLEST_CONTEXT = 2048
MOST_EXCHANGES = 200
MOST_IN_A_LIST = 8
RESULT_TOKENS = 1200
LEAST_RESULT_TOKENS = 60
TEMPLATE_TOKENS = 100
DROPPED_AT_ONCE = 8
SHORTENED = "\n[Shortened: the rest of this result was left out.]"


def view(messages: Sequence[Message], tools: Tools, short: bool, model: Model | None = None) -> list[Message]:
    """The messages to send. To make room, earlier exchanges go first, and then results are shortened.

    `short` leaves out the fields that a tool `Omits`, and shortens long lists and results.
    """
    shown = [message for message in messages if not {"draft", "form"} & note(message).keys()]
    prompts = [str(message.get("content") or "") for message in shown if message["role"] == "system"]
    system = [{"role": "system", "content": "\n".join(prompts)}] if prompts else []
    exchanges = _exchanges([message for message in shown if message["role"] != "system"])
    *earlier, current = [
        [_as_sent(message, tools, short) for message in exchange] for exchange in exchanges[-MOST_EXCHANGES:]
    ]
    schemas = tokens(_compact([tool.schema for tool in tools.values()]))
    needed = schemas + Request.max_tokens + TEMPLATE_TOKENS + _size(system + current)
    fits_any_model = needed + sum(map(_size, earlier)) <= SMALLEST_CONTEXT
    room = (settings.context_tokens() if fits_any_model or not model else context_tokens(model)) - needed
    _shorten_results(current, -room)
    kept = [current]
    while earlier and (room := room - _size(earlier[-1])) >= 0:
        kept.insert(0, earlier.pop())
    # Dropping several at once lets the next few questions begin alike, so that Ollama's cache holds.
    dropped = min((len(kept) - len(exchanges)) % DROPPED_AT_ONCE, max(0, len(kept) - 2))
    return system + [message for exchange in kept[dropped:] for message in exchange]


def _exchanges(messages: Sequence[Message]) -> list[list[Message]]:
    """The messages in groups, each of which begins with something that the person said."""
    exchanges: list[list[Message]] = [[]]
    for message in messages:
        if exchanges[-1] and persons_words([message]):
            exchanges.append([])
        exchanges[-1].append(message)
    return exchanges


def _shorten_results(sent: list[Message], excess: int) -> None:
    """Cut the tool results in `sent`, so that together they are `excess` tokens shorter."""
    results = [message for message in sent if message["role"] == "tool"]
    if excess <= 0 or not results:
        return
    share = max(LEAST_RESULT_TOKENS, (_size(results) - excess) // len(results) - 10)
    for message in results:
        message["content"] = _shorten(message["content"], share)


def _as_sent(message: Message, tools: Tools, short: bool) -> Message:
    sent: Message = {key: message[key] for key in ("role", "tool_name", "images") if key in message}
    content = str(message.get("content") or "")
    if message["role"] == "assistant":
        content = without_markers(content)
        if proposed := calls(message):
            sent["tool_calls"] = [proposal(name, _object_or_empty(arguments)) for name, arguments in proposed]
    elif message["role"] == "tool":
        tool = tools.get(message.get("tool_name", ""))
        content = _result(content, tool, short)
        if note(message).get("decision") == "edited":
            ran = note(message).get("arguments", {})
            ran = tool.with_defaults(ran) if tool else ran  # the same, however much of it the person typed
            call = written_call(str(message.get("tool_name")), ran)
            content = f"The person corrected your call to {call}. Its result: {content}"
    return sent | {"content": content}


def _object_or_empty(arguments: Any) -> Any:
    with suppress(ToolError):
        return as_object(arguments)
    return {}


@lru_cache(maxsize=256)
def _result(content: str, tool: Tool | None, short: bool) -> str:
    """A tool's result as the model reads it: without its source and, if `short`, cut down."""
    value = parsed(content)
    unread = tool.omits if tool else set()
    if isinstance(value, dict) and isinstance(value.get("results"), list):
        value = {key: item for key, item in value.items() if key not in PROVENANCE}
        if short:
            value |= {key: _short_rows(rows, unread) for key, rows in value.items() if isinstance(rows, list)}
        content = _compact(value)
    elif isinstance(value, list) and unread and short:
        content = _compact(_short_rows(value, unread))
    return _shorten(content, RESULT_TOKENS) if short else content


def _short_rows(rows: list[Any], unread: set[str]) -> list[Any]:
    """The rows without the unread fields, and with long lists cut: a famous writer has 150 other names."""
    return [
        {key: _first_few(value) for key, value in row.items() if key not in unread}
        if isinstance(row, dict)
        else row
        for row in rows
    ]


def _first_few(value: Any) -> Any:
    if isinstance(value, list) and len(value) > MOST_IN_A_LIST and isinstance(value[0], str):
        return [*value[:MOST_IN_A_LIST], f"and {len(value) - MOST_IN_A_LIST} more"]
    return value


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _size(messages: Sequence[Message]) -> int:
    """How many tokens the messages take."""
    proposed = [_compact(message["tool_calls"]) for message in messages if "tool_calls" in message]
    return sum(tokens(message["content"][:100_000]) + 6 for message in messages) + sum(map(tokens, proposed))


@lru_cache(maxsize=1024)
def tokens(text: str) -> int:
    """A cautious count of a text's tokens. Each digit costs one, and letters outside ASCII cost more."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(re.findall(r"[A-Za-z]{1,4}|[^\w\s]{1,2}|\S", text)) + extra_bytes // 2


def _shorten(content: str, most: int) -> str:
    """A result, cut to so many tokens."""
    if tokens(content[: 8 * most]) <= most and len(content) <= 8 * most:
        return content
    kept = content.removesuffix(SHORTENED)[: 4 * most]
    while tokens(kept + SHORTENED) > most:
        kept = kept[: len(kept) * 9 // 10]
    # Cut after a whole record or word, because half an identifier looks like a whole one.
    record_end = kept.rfind("},") + 1
    if record_end > len(kept) / 2:
        return kept[:record_end] + SHORTENED
    return re.sub(r"[\w-]{0,40}\Z", "", kept) + SHORTENED
