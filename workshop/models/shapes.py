"""One conversation in each provider's wire shape. These functions need no SDK, so a lesson can print them."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from workshop.transcript import Message, calls


class Part(NamedTuple):
    """A text, a call or a result. A call and its result share an id."""

    role: str
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: Any = None


def _parts(messages: Sequence[Message]) -> Iterator[Part]:
    waiting: list[Part] = []
    for place, message in enumerate(messages):
        if message["role"] == "tool" and waiting:
            yield waiting.pop(0)._replace(role="tool", text=message["content"])
        elif message["role"] != "system":
            role = "assistant" if message["role"] == "assistant" else "user"
            waiting = [
                Part(role, "", f"call_{place}_{count}", *call) for count, call in enumerate(calls(message))
            ]
            yield from [Part(role, message["content"])] * bool(message.get("content")) + waiting


def system_prompt(messages: Sequence[Message]) -> str:
    return "\n".join(message["content"] for message in messages if message["role"] == "system")


def for_openai(messages: Sequence[Message]) -> list[Message]:
    """Arguments are a JSON string, and a result names its call by `tool_call_id`."""
    shaped: list[Message] = [
        {"role": "system", "content": text} for text in [system_prompt(messages)] if text
    ]
    for part in _parts(messages):
        if part.role == "tool":
            shaped.append({"role": "tool", "tool_call_id": part.id, "content": part.text})
        elif not part.id:
            shaped.append({"role": part.role, "content": part.text})
        else:
            if not shaped or shaped[-1]["role"] != "assistant":
                shaped.append({"role": "assistant", "content": ""})
            function = {"name": part.name, "arguments": json.dumps(part.arguments, ensure_ascii=False)}
            shaped[-1].setdefault("tool_calls", []).append(
                {"id": part.id, "type": "function", "function": function}
            )
    return shaped


def for_anthropic(messages: Sequence[Message]) -> list[Message]:
    """A call is a `tool_use` block, and its result comes back inside a user message."""

    def block(part: Part) -> Message:
        if part.role == "tool":
            return {"type": "tool_result", "tool_use_id": part.id, "content": part.text}
        if part.id:
            return {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}
        return {"type": "text", "text": part.text}

    turns = groupby(_parts(messages), lambda part: "assistant" if part.role == "assistant" else "user")
    return [{"role": role, "content": list(map(block, parts))} for role, parts in turns]


def for_gemini(messages: Sequence[Message]) -> list[Message]:
    """The assistant is called `model`, and a result names its function."""

    def piece(part: Part) -> Message:
        if part.role == "tool":
            return {"function_response": {"name": part.name, "response": {"output": part.text}}}
        return (
            {"function_call": {"name": part.name, "args": part.arguments}} if part.id else {"text": part.text}
        )

    turns = groupby(_parts(messages), lambda part: "model" if part.role == "assistant" else "user")
    return [{"role": role, "parts": list(map(piece, parts))} for role, parts in turns]
