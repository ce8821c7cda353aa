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
from workshop.models import Request
from workshop.transcript import Message, calls, note, parsed, persons_words, proposal, written_call

PROVENANCE = ("fixture", "source", "retrieved")
RESULT_TOKENS = 1200
LEAST_RESULT_TOKENS = 60
TEMPLATE_TOKENS = 100
DROPPED_AT_ONCE = 8
SHORTENED = "\n[Shortened: the rest of this result was left out.]"


def view(messages: Sequence[Message], tools: Tools, short: bool) -> list[Message]:
    """`short` leaves out the fields that a tool `Omits`, and shortens a long result."""
    shown = [message for message in messages if not {"draft", "guide"} & note(message).keys()]
    return fitted(shown, tools, short, taken=tokens(_compact([tool.schema for tool in tools.values()])))


def fitted(
    shown: Sequence[Message], tools: Tools, short: bool, opening: Sequence[Message] = (), taken: int = 0
) -> list[Message]:
    """Make room by dropping earlier exchanges, then by shortening results. Question and `opening` stay."""
    prompts = [str(m.get("content") or "") for m in (*shown, *opening) if m["role"] == "system"]
    system = [{"role": "system", "content": "\n".join(prompts)}] * bool(prompts)
    system += [dict(message) for message in opening if message["role"] != "system"]
    *earlier, current = _exchanges([message for message in shown if message["role"] != "system"])
    kept = [[_sent(message, tools, short) for message in current]]
    room = settings.context_tokens() - taken - Request.max_tokens - TEMPLATE_TOKENS - _size(system + kept[0])
    _shorten_results(kept[0], -room)
    while earlier:
        exchange = [_sent(message, tools, short) for message in earlier[-1]]
        if (room := room - _size(exchange)) < 0:
            break
        kept.insert(0, exchange)
        earlier.pop()
    # Dropping several at once lets the next few questions begin alike, so that Ollama's cache holds.
    dropped = min(-len(earlier) % DROPPED_AT_ONCE, max(0, len(kept) - 2))
    return system + [message for exchange in kept[dropped:] for message in exchange]


def _exchanges(messages: Sequence[Message]) -> list[list[Message]]:
    """Each begins with something that the person said."""
    exchanges: list[list[Message]] = [[]]
    for message in messages:
        if exchanges[-1] and persons_words([message]):
            exchanges.append([])
        exchanges[-1].append(message)
    return exchanges


def _shorten_results(sent: list[Message], excess: int) -> None:
    long = [message for message in sent if message["role"] == "tool"]
    share = max(LEAST_RESULT_TOKENS, (_size(long) - excess) // len(long) - 10) if long else 0
    for message in long if excess > 0 else []:
        message["content"] = shortened(message["content"], share)


def _sent(message: Message, tools: Tools, short: bool) -> Message:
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
    value = parsed(content)
    unread = tool.omits if tool and short else set()
    if isinstance(value, dict) and isinstance(value.get("results"), list):
        value = {key: item for key, item in value.items() if key not in PROVENANCE}
        content = _compact(value | {"results": _without(value["results"], unread)})
    elif isinstance(value, list) and unread:
        content = _compact(_without(value, unread))
    return shortened(content, RESULT_TOKENS) if short else content


def _without(rows: list[Any], fields: set[str]) -> list[Any]:
    return [
        {key: row[key] for key in row if key not in fields} if isinstance(row, dict) else row for row in rows
    ]


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _size(messages: Sequence[Message]) -> int:
    proposed = [_compact(message["tool_calls"]) for message in messages if "tool_calls" in message]
    return sum(tokens(message["content"][:100_000]) + 6 for message in messages) + sum(map(tokens, proposed))


@lru_cache(maxsize=1024)
def tokens(text: str) -> int:
    """A cautious estimate. Small models spend a token on each digit, and more on letters outside ASCII."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(re.findall(r"[A-Za-z]{1,4}|[^\w\s]{1,2}|\S", text)) + extra_bytes // 2


def shortened(content: str, most: int) -> str:
    if tokens(content[: 8 * most]) <= most and len(content) <= 8 * most:
        return content
    kept = content.removesuffix(SHORTENED)[: 4 * most]
    while tokens(kept + SHORTENED) > most:
        kept = kept[: len(kept) * 9 // 10]
    # After a whole record or word, because half an identifier looks like a whole one.
    whole = kept.rfind("},") + 1
    return (kept[:whole] if whole > len(kept) / 2 else re.sub(r"[\w-]{0,40}\Z", "", kept)) + SHORTENED
