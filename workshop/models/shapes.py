"""One conversation in each provider's wire shape. These functions need no SDK, so a lesson can print them."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from workshop.transcript import Message, calls

# Gemini 3 refuses a call that it has not signed, such as one that the loop made, unless it carries this.
UNSIGNED = "skip_thought_signature_validator"

Moment = tuple[str, int]
Thoughts = dict[Moment, list[Message]]
"""The sealed reasoning that came with a model's calls. Its provider wants it back with their results."""


class Part(NamedTuple):
    """A text, a call or a result. A call and its result share an id."""

    role: str
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: Any = None
    moment: Moment = ("", 0)
    """For a call: when it was made."""
    number: int = 0
    """For a call: its place among those that were made together."""


def moment(before: Sequence[Message]) -> Moment:
    """A place in the conversation: the latest user message, and how many messages follow it.

    That stays the same when the loop mends a call, shortens a result or leaves out an earlier exchange.
    """
    for count, message in enumerate(reversed(before)):
        if message["role"] == "user":
            return message.get("content") or "", count
    return "", len(before)


def _parts(messages: Sequence[Message]) -> Iterator[Part]:
    waiting: list[Part] = []
    for place, message in enumerate(messages):
        text = message.get("content") or ""
        if message["role"] == "tool" and waiting:
            yield waiting.pop(0)._replace(role="tool", text=text)
        elif message["role"] != "system":
            role = "assistant" if message["role"] == "assistant" else "user"
            waiting = [
                Part(role, "", f"call_{place}_{count}", name, arguments, moment(messages[:place]), count)
                for count, (name, arguments) in enumerate(calls(message))
            ]
            if text.strip():
                yield Part(role, text)
            yield from list(waiting)


def _turns(messages: Sequence[Message]) -> Iterator[tuple[bool, list[Part]]]:
    """Each turn of the conversation: whether it is the model's, and its parts."""
    for is_models, parts in groupby(_parts(messages), lambda part: part.role == "assistant"):
        yield is_models, list(parts)


def _first_call(parts: list[Part]) -> Part | None:
    return next((part for part in parts if part.role == "assistant" and part.id), None)


def system_prompt(messages: Sequence[Message]) -> str:
    return "\n".join(message["content"] for message in messages if message["role"] == "system")


def for_openai(messages: Sequence[Message]) -> list[Message]:
    """The messages for OpenAI: a call and its result are items of their own, tied by `call_id`."""

    def item(part: Part) -> Message:
        if part.role == "tool":
            return {"type": "function_call_output", "call_id": part.id, "output": part.text}
        if part.id:
            arguments = json.dumps(part.arguments, ensure_ascii=False)
            return {"type": "function_call", "call_id": part.id, "name": part.name, "arguments": arguments}
        return {"role": part.role, "content": part.text}

    prompt = system_prompt(messages)
    opening = [{"role": "system", "content": prompt}] if prompt else []
    return [*opening, *map(item, _parts(messages))]


def for_anthropic(messages: Sequence[Message], thoughts: Thoughts | None = None) -> list[Message]:
    """The messages for Anthropic: a call is a `tool_use` block, and its result is in a user message."""

    def block(part: Part) -> Message:
        if part.role == "tool":
            return {"type": "tool_result", "tool_use_id": part.id, "content": part.text}
        if part.id:
            return {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}
        return {"type": "text", "text": part.text}

    def thinking(parts: list[Part]) -> list[Message]:
        return thoughts.get(call.moment, []) if thoughts and (call := _first_call(parts)) else []

    return [
        {"role": "assistant" if is_models else "user", "content": [*thinking(parts), *map(block, parts)]}
        for is_models, parts in _turns(messages)
    ]


def for_gemini(messages: Sequence[Message], thoughts: Thoughts | None = None) -> list[Message]:
    """The messages for Gemini: the assistant is `model`, and a result has its call's name and id."""

    def call(part: Part) -> Message:
        """The call as Gemini sent it, with its signature, if Gemini made it."""
        function = {"name": part.name, "args": part.arguments}
        for known in (thoughts or {}).get(part.moment, [])[part.number : part.number + 1]:
            if all(known["function_call"][key] == value for key, value in function.items()):
                return known
        return {"function_call": function}

    def piece(part: Part, is_first_call: bool) -> Message:
        if part.role == "tool":
            named = {key: value for key, value in call(part)["function_call"].items() if key != "args"}
            return {"function_response": named | {"response": {"output": part.text}}}
        if not part.id:
            return {"text": part.text}
        return {"thought_signature": UNSIGNED} | call(part) if is_first_call else call(part)

    return [
        {
            "role": "model" if is_models else "user",
            "parts": [piece(part, part is _first_call(parts)) for part in parts],
        }
        for is_models, parts in _turns(messages)
    ]
