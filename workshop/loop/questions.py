"""Narrow questions: one thing at a time, in a short fresh prompt, with the reply constrained.

A small model that is lost in a conversation still answers these.
"""

from collections.abc import Sequence
from typing import Any

from workshop.errors import ToolError
from workshop.loop.names import possible_names
from workshop.loop.run import REMINDER, Run
from workshop.loop.situation import Record
from workshop.loop.statements import retrieved
from workshop.loop.tool import Tool
from workshop.loop.view import view
from workshop.models import Request
from workshop.models.interface import Schema
from workshop.transcript import Arguments, Message, calls, error_in, last_question, note, parsed, written_call

NONE = "none of these"
NARROW_TOKENS = 120


class NoUsableReply(Exception):
    """The model did not answer even the narrow question."""


def _ask(run: Run, prompt: str, properties: Schema, tool: str = "") -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    reply = run.chat(Request([{"role": "user", "content": prompt}], format=schema, max_tokens=NARROW_TOKENS))
    as_call = [given for name, given in calls({"tool_calls": reply.tool_calls}) if name == tool]
    value = as_call[0] if as_call else parsed(reply.content)
    if not isinstance(value, dict):
        raise NoUsableReply
    return value


def ask_arguments(
    run: Run, question: str, tool: Tool, known: dict[str, str], tried: Sequence[Arguments] = ()
) -> Arguments:
    """A tool's arguments. Identifiers come from `known`; options in `tried` are not offered again."""
    arguments = {p.name: known[p.takes] for p in tool.parameters.values() if p.takes and p.takes in known}
    open_ones = [p for p in tool.parameters.values() if not p.takes and (p.required or "enum" in p.schema)]
    if arguments and not any(parameter.required for parameter in open_ones):
        return arguments
    properties = {
        p.name: _without(p.schema, [tool.with_defaults(t)[p.name] for t in tried]) for p in open_ones
    }
    lines = [f"{name}: {_described(schema)}" for name, schema in properties.items()]
    if tool.is_search and (names := possible_names(question)):  # so that it cannot garble the name
        properties[tool.subject] |= {"enum": [tried[-1][tool.subject]] if tried else names}
    task = "Who or what is this question about?" if tool.is_search else f"Tool: {tool.description}"
    prompt = "\n".join([f"Question: {question}", f"{task} Reply in JSON with", *lines])
    try:
        return tool.validated(
            _ask(run, prompt, properties, tool.name) | arguments if properties else arguments
        )
    except ToolError:
        raise NoUsableReply from None


def _without(schema: Schema, used: list[Any]) -> Schema:
    options = [option for option in schema.get("enum", []) if option not in used]
    return schema | ({"enum": options} if options else {})


def _described(schema: Schema) -> str:
    options = ", ".join(map(str, schema.get("enum", [])))
    return str(schema.get("description", "")) + (f" One of: {options}." if options else "")


def ask_tool(run: Run, question: str, tools: Sequence[Tool]) -> Tool | None:
    lines = [f"{tool.name}: {tool.description}" for tool in tools]
    prompt = "\n".join(
        [*lines, f"Question: {question}", "Which tool helps with the question? Reply in JSON."]
    )
    chosen = _choose(run, prompt, "tool", [tool.name for tool in tools])
    return None if chosen is None else tools[chosen]


def ask_record(run: Run, question: str, records: Sequence[Record]) -> Record | None:
    labels = [record.label for record in records]
    if len(set(labels)) < len(labels):
        labels = [f"{place}. {label}" for place, label in enumerate(labels, 1)]
    prompt = "\n".join(
        ["Records:", *labels, f"Question: {question}", f'Which record is meant, or "{NONE}"? Reply in JSON.']
    )
    chosen = _choose(run, prompt, "record", labels)
    return None if chosen is None else records[chosen]


def _choose(run: Run, prompt: str, key: str, options: list[str]) -> int | None:
    chosen = _ask(run, prompt, {key: {"type": "string", "enum": [*options, NONE]}}).get(key)
    if chosen not in [*options, NONE]:
        raise NoUsableReply
    return None if chosen == NONE else options.index(chosen)


def ask_answer(run: Run, question: str, records: Sequence[Record], wanted: Sequence[str]) -> Message:
    """The answer in the model's words, with nothing before it but the facts that were asked for."""
    prompt = f"{retrieved(records, wanted)}\nQuestion: {question}\nAnswer in one short sentence."
    return run.ask_model(
        Request([{"role": "user", "content": prompt}], max_tokens=NARROW_TOKENS * len(records))
    )


def ask_from_results(run: Run) -> Message:
    """The answer from the results alone. Shown its own calls, a small model repeats them or apologises."""
    kept = [m for m in run.messages if note(m).get("decision") != "repeated" and m.get("content") != REMINDER]
    sent = view(kept, run.tools, run.measures - {"hints"})
    place = last_question(sent)
    found = [message for message in sent[place:] if message["role"] == "tool"]
    if all(error_in(message["content"]) for message in found):
        told = {"role": "user", "content": "Now answer my question in words, from what you have."}
        return run.ask_model(Request([*sent, told]))
    ran = [note(m).get("arguments", {}) for m in kept[last_question(kept) :] if m["role"] == "tool"]
    lines = [
        f"{written_call(message['tool_name'], arguments)} gave: {message['content']}"
        for message, arguments in zip(found, ran, strict=False)
    ]
    prompt = "\n".join([*lines, f"Question: {sent[place]['content']}", "Answer briefly."])
    return run.ask_model(Request([*sent[:place], {"role": "user", "content": prompt}]))
