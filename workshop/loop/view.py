"""What the model is sent: a shorter view of the transcript.

A message looks the same on every turn, so that Ollama can reuse what it has already read. Nothing in the
view changes from day to day, so that a recording still fits it.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from workshop import settings
from workshop.checks import without_markers
from workshop.checks.identifiers import find_identifiers, kinds_named
from workshop.errors import ToolError
from workshop.loop.fitting import Row, rows_in
from workshop.loop.goal import Tools
from workshop.loop.measures import Measures, Recover, chosen_measures
from workshop.loop.situation import Situation, is_sourced
from workshop.loop.tool import Function, Tool, as_object, toolbox
from workshop.models import Request
from workshop.transcript import (
    Message,
    calls,
    last_question,
    note,
    parsed,
    persons_words,
    proposal,
    written_call,
)

PROVENANCE = ("fixture", "source", "retrieved")
RESULT_TOKENS = 1200
LEAST_RESULT_TOKENS = 60
TEMPLATE_TOKENS = 100
SHORTENED = "\n[Shortened: the rest of this result was left out.]"


def model_view(
    messages: Sequence[Message], tools: Sequence[Function], recover: Recover = True
) -> list[Message]:
    """The messages as the model would be sent them."""
    return view(messages, toolbox(tools), chosen_measures(recover))


def view(
    messages: Sequence[Message], tools: Tools, measures: Measures, earlier: dict[int, Message] | None = None
) -> list[Message]:
    """`earlier` keeps the exchanges before the last question, by place, from one turn to the next."""
    earlier = {} if earlier is None else earlier
    shown = [place for place, message in enumerate(messages) if not note(message).get("draft")]
    sent = [earlier.get(place) or _message(messages, place, tools, measures) for place in shown]
    question = last_question([messages[place] for place in shown])
    earlier.update(zip(shown[:question], sent, strict=False))
    schemas = json.dumps([tool.schema for tool in tools.values()], separators=(",", ":"))
    room = settings.context_tokens() - tokens(schemas) - Request.max_tokens - TEMPLATE_TOKENS
    return _fitted(sent, question, room)


def _message(messages: Sequence[Message], place: int, tools: Tools, measures: Measures) -> Message:
    message = messages[place]
    sent: Message = {key: message[key] for key in ("role", "tool_name", "images") if key in message}
    content = str(message.get("content") or "")
    if message["role"] == "assistant":
        content = without_markers(content)
        if proposed := calls(message):
            sent["tool_calls"] = [proposal(name, _object_or_empty(arguments)) for name, arguments in proposed]
    elif message["role"] == "tool" or persons_words([message]):
        situation = Situation(messages[: place + 1], tools)
        if message["role"] == "tool":
            content = _result(messages[: place + 1], situation, "short_view" in measures)
        more_results = any(later["role"] == "tool" for later in messages[place + 1 : place + 2])
        if "hints" in measures and not more_results:
            content = "\n".join(filter(None, [content, hint(situation)]))
    return sent | {"content": content}


def _object_or_empty(arguments: Any) -> Any:
    with suppress(ToolError):
        return as_object(arguments)
    return {}


def hint(situation: Situation) -> str:
    """The next step toward the identifier that was asked for, where the declarations make it plain."""
    first, leads = situation.first_step(), situation.leads
    if not first:
        return ""
    if "refused" in situation.decisions:  # or a small model proposes it again, and then makes something up
        was_refused = note(situation.messages[-1]).get("decision") == "refused"
        return "Now say in words that you could not look it up." if was_refused else ""
    if not note(situation.messages[-1]).get("ok", True):
        return ""
    if situation.settled() or (leads and not leads[0].records):
        return "" if situation.asks_more() else "Now answer in words, very briefly."
    if situation.goal.names_a_tool:  # the person has said how
        return ""
    if not leads and len(situation.messages) == 1:
        return f"First search for the {first.subject or 'record'} with {first.name}."
    if len(leads) == 1 and leads[0].search and leads[0].match and len(leads[0].records) == 1:
        step = situation.steps_left(leads[0].records[0])[0]
        return f"Next call {step.name} with this {' and '.join(sorted(step.needs)) or step.subject}."
    return ""


def _result(messages: Sequence[Message], situation: Situation, short: bool) -> str:
    message = messages[-1]
    content, ran = str(message.get("content") or ""), note(message).get("arguments", {})
    value, tool = parsed(content), situation.tools.get(message.get("tool_name", ""))
    if isinstance(value, dict) and isinstance(value.get("results"), list):
        value = {key: item for key, item in value.items() if key not in PROVENANCE}
        content = _short(value, tool, situation) if short and tool else json.dumps(value, ensure_ascii=False)
        if short and value["results"] == []:
            content += _doubt(json.dumps(ran, default=str), messages)
    content = _shortened(content, RESULT_TOKENS) if short else content
    if note(message).get("decision") == "edited":
        ran = tool.with_defaults(ran) if tool else ran  # the same, however much of it the person typed
        call = written_call(str(message.get("tool_name")), ran)
        return f"The person corrected your call to {call}. Its result: {content}"
    return content


def _short(result: dict[str, Any], tool: Tool, situation: Situation) -> str:
    """The records that fit the question, with the fields that bear on it."""
    rows = everything = rows_in(json.dumps(result))
    if len(rows) != len(result["results"]):
        return _compact(result)
    if situation.goal.wanted and tool.is_search and situation.searches and situation.searches[-1].match:
        rows = [record.row for record in situation.searches[-1].records]
    rest = {key: item for key, item in result.items() if key not in ("results", "query", "outcome")}
    if len(rows) < len(everything):
        rest = {"left_out": f"{len(everything) - len(rows)} that do not fit"}
    brief = [_brief(row, tool, situation) for row in rows]
    return _compact({"results": brief, **rest} if rest or not brief else brief)


def _brief(row: Row, tool: Tool, situation: Situation) -> Row:
    unread = set(tool.omits)
    if situation.goal.wanted and tool.needs:
        ahead = {need for other in situation.tools.values() if other is not tool for need in other.needs}
        useful = {*situation.goal.wanted, *kinds_named(situation.goal.question), *ahead}
        unread |= {field for kind, field in tool.returns.items() if kind not in useful}
    return {field: value for field, value in row.items() if field not in unread}


def _doubt(arguments: str, messages: Sequence[Message]) -> str:
    """An empty result proves nothing if the call rested on an identifier from the model's memory."""
    found = [found.value for found in find_identifiers(arguments) if not found.value.startswith("P")]
    guessed = [value for value in dict.fromkeys(found) if not is_sourced(value, messages)]
    return (
        f"\nNo tool returned {', '.join(guessed)}. Look up the right identifier by name." if guessed else ""
    )


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def tokens(text: str) -> int:
    """A cautious estimate. Small models spend a token on each digit, and more on letters outside ASCII."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(re.findall(r"[A-Za-z]{1,4}|[^\w\s]{1,2}|\S", text)) + extra_bytes // 2


def _shortened(content: str, most: int) -> str:
    if tokens(content[: 8 * most]) <= most and len(content) <= 8 * most:
        return content
    kept = content.removesuffix(SHORTENED)[: 4 * most]
    while tokens(kept + SHORTENED) > most:
        kept = kept[: len(kept) * 9 // 10]
    # After a whole record or word, because half an identifier looks like a whole one.
    whole = kept.rfind("},") + 1
    return (kept[:whole] if whole > len(kept) / 2 else re.sub(r"[\w-]{0,40}\Z", "", kept)) + SHORTENED


def _fitted(sent: list[Message], question: int, room: int) -> list[Message]:
    """Make room by dropping earlier exchanges, then by shortening results. The question always stays."""

    def size(messages: Sequence[Message]) -> int:
        return sum(tokens(m["content"][: 8 * room] + _compact(m.get("tool_calls", ""))) + 6 for m in messages)

    earlier, current = sent[:question], sent[question:]
    while size(earlier + current) > room and (talk := [m for m in earlier if m["role"] != "system"]):
        later = next(
            (place for place, message in enumerate(talk) if place and message["role"] == "user"), len(talk)
        )
        earlier = [message for message in earlier if message["role"] == "system"] + talk[later:]
    long = [message for message in current if message["role"] == "tool"]
    if long and size(earlier + current) > room:
        share = (room - size(earlier + current) + size(long)) // len(long) - 10
        for message in long:
            message["content"] = _shortened(message["content"], max(LEAST_RESULT_TOKENS, share))
    return earlier + current
