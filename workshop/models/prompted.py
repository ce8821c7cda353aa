"""Tool calls as text: a protocol for models without tool support, and reading such calls."""

import ast
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workshop.models.interface import Reply, Request, Schema
from workshop.transcript import Message, calls, parsed, proposal

WRAPPERS = ("arguments", "parameters", "args")
PACKAGING = re.compile(
    r"```(?:json|python|text)?|</?(?:tool|function)_(?:calls?|response)>|<\|\w+\|>|\[TOOL_CALLS\]"
)
JSON_START = re.compile(r'\{\s*"')
XML_CALL = re.compile(
    r"""(?s)<(function|invoke)(?:=| name=)["']?(?P<name>\w+)["']?>(?P<body>(?:(?!<\1[= ]).)*?)(?:</\1>|\Z)"""
)
XML_ARGUMENT = re.compile(
    r"""(?s)<parameter(?:=| name=)["']?(\w+)["']?>((?:(?!<parameter).)*?)</parameter>"""
)
MOST_JSON_STARTS = 50
PROTOCOL = """You can use these tools:
{tools}
To use one, reply with nothing but JSON: {{"name": "the tool", "arguments": {{"argument": "value"}}}}
When a result answers the question, answer in plain words."""


def prompted_chat(request: Request, chat: Callable[[Request], Reply]) -> Reply:
    """Describe the tools in the system prompt, and read calls from the reply's text."""
    tools = "\n".join(json.dumps(tool["function"], ensure_ascii=False) for tool in request.tools)
    system = [message["content"] for message in request.messages if message["role"] == "system"]
    opening = {"role": "system", "content": "\n".join([*system, PROTOCOL.format(tools=tools)])}
    rest = [_as_text(message) for message in request.messages if message["role"] != "system"]
    reply = chat(replace(request, messages=[opening, *rest], tools=()))
    written = written_calls(reply.content, request.tools) if is_only_calls(reply.content) else []
    return replace(reply, content="", tool_calls=written) if written else reply


def _as_text(message: Message) -> Message:
    if message["role"] == "tool":
        return {"role": "user", "content": f"Result of {message.get('tool_name')}: {message['content']}"}
    lines = [
        json.dumps({"name": name, "arguments": given}, ensure_ascii=False) for name, given in calls(message)
    ]
    return {"role": message["role"], "content": "\n".join(lines) or message["content"]}


def written_calls(text: str, schemas: Sequence[Schema]) -> list[Message]:
    """The calls to offered tools that a text spells out, as JSON, as XML or as a line of Python."""
    tools = {tool["function"]["name"]: list(tool["function"]["parameters"]["properties"]) for tool in schemas}
    found = [call for value in _json_objects(text) for call in _as_calls(value, tools)]
    return found or _xml_calls(text, tools) or _python_call(_unpacked(text), tools)


def is_only_calls(text: str) -> bool:
    """Whether a text has the form of calls, with no words around them."""
    bare = _unpacked(text)
    lines = [bare] if not isinstance(parsed(bare), str) else bare.splitlines()
    is_json = all(isinstance(parsed(line), dict | list) for line in lines if line.strip())
    return is_json or not XML_CALL.sub("", bare).strip() or bool(re.fullmatch(r"(?s)\w+\(.*\)", bare))


def _unpacked(text: str) -> str:
    return PACKAGING.sub("", text).strip().strip("`")


def _xml_calls(text: str, tools: dict[str, list[str]]) -> list[Message]:
    """The calls in a text like `<function=search_gnd><parameter=name>Spyri</parameter></function>`."""
    found = []
    for call in XML_CALL.finditer(text):
        arguments = {name: value.strip() for name, value in XML_ARGUMENT.findall(call["body"])}
        rest = XML_ARGUMENT.sub("", call["body"]).strip()
        if call["name"] in tools:  # what is not understood goes to validation, and is never dropped
            found.append(proposal(call["name"], call["body"].strip() if rest else arguments))
    return found


def _json_objects(text: str) -> Iterator[dict[str, Any]]:
    position = 0
    for _ in range(MOST_JSON_STARTS):
        if not (start := JSON_START.search(text, position)):
            return
        position = start.end()
        with suppress(ValueError, RecursionError):
            value, position = json.JSONDecoder().raw_decode(text, start.start())
            yield value


def _as_calls(value: Any, tools: dict[str, list[str]]) -> list[Message]:
    """The calls that a JSON value holds, in any of the shapes that models write."""
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("tool_calls"), list):
        return [call for inner in value["tool_calls"] for call in _as_calls(inner, tools)]
    if isinstance(value.get("function"), dict):
        return _as_calls(value["function"], tools)
    if len(value) == 1 and (name := next(iter(value))) in tools and isinstance(value[name], dict):
        return [proposal(name, value[name])]  # {"search_gnd": {"name": "Spyri"}}
    name = value.get("name") or value.get("tool") or value.get("function")
    if not isinstance(name, str) or name not in tools or "description" in value:  # that would be a schema
        return []
    naming = next(key for key in ("name", "tool", "function") if value.get(key) == name)
    rest = {key: item for key, item in value.items() if key not in (naming, "id")}
    rest = {key: item for key, item in rest.items() if (key, item) != ("type", "function")}
    is_wrapped = len(rest) == 1 and next(iter(rest)) in WRAPPERS
    return [proposal(name, next(iter(rest.values())) if is_wrapped else rest)]  # nothing is dropped


def _python_call(text: str, tools: dict[str, list[str]]) -> list[Message]:
    """The call in a reply that is just `search_gnd(name="Spyri")`. The text is parsed, never run."""
    name = text.partition("(")[0]
    if name not in tools:
        return []
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        call = ast.parse(text, mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            values = [ast.literal_eval(value) for value in call.args]
            named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
            if len(values) == 1 and isinstance(values[0], dict):
                values, named = [], values[0] | named
            if len(values) <= len(tools[name]) and named.keys().isdisjoint(tools[name][: len(values)]):
                arguments = dict(zip(tools[name], values, strict=False)) | named
                return [proposal(name, json.loads(json.dumps(arguments)))]
    return []
