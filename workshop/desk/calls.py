"""Proposing one call, and reading its result as records."""

from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from workshop.loop.tool import Tool, Tools
from workshop.loop.validation import is_same_call, since_last_write
from workshop.records.record import Record, Row
from workshop.transcript import (
    NOTE,
    Arguments,
    Call,
    Message,
    answered_calls,
    last_question,
    note,
    parsed,
    proposal,
)

Value = TypeVar("Value")
Proposing = Generator[Message, None, Value]
"""What a function gives that may propose calls on its way. Its caller writes `value = yield from …`."""


class CallResult(NamedTuple):
    tool: Tool
    arguments: Arguments
    """What it ran with. The person may have corrected the call."""
    records: list[Record]
    trouble: str
    """Why there are no records, if there are none: refused, failed, nothing_found or not_in_offline_data."""
    envelope: Row
    """What the tool said beside its records, such as `origin`, `more` or `error`."""

    @property
    def halted(self) -> bool:
        return self.trouble in ("refused", "failed")


def result_of(
    tool: Tool, arguments: Arguments, why: str, messages: list[Message], tools: Tools
) -> Proposing[CallResult]:
    """The call is proposed, unless the conversation has its result already."""
    this_question = list(answered_calls(messages[last_question(messages) :]))
    for call in reversed(since_last_write(list(answered_calls(messages)), tools)):
        if is_same_call(call, tool, arguments) and (
            (known := _read(call, tool)).records or call in this_question
        ):
            return known
    calls = [proposal(tool.name, arguments)]
    yield {"role": "assistant", "content": "", "tool_calls": calls, NOTE: {"origin": "desk", "recovery": why}}
    return _read(next(answered_calls(messages[-2:])), tool)


def _read(call: Call, tool: Tool) -> CallResult:
    value = parsed(call.content)
    envelope = value if isinstance(value, dict) else {}
    if call.failed:
        trouble = "refused" if note(call.message).get("decision") == "refused" else "failed"
        return CallResult(tool, call.arguments, [], trouble, envelope)
    if "origin" in envelope and tool.gives_whole_records and _has_our_rows(envelope):
        records = [Record.from_row(row) for row in [*envelope["results"], *envelope.get("similar", [])]]
    else:
        from workshop.records.reading import records_in

        found = records_in(value, {field: kind for kind, field in tool.returns.items()})
        records = [replace(record, whole=False) for record in found]
    trouble = "not_in_offline_data" if envelope.get("outcome") == "not_in_offline_data" else "nothing_found"
    return CallResult(tool, call.arguments, records, trouble, envelope)


def _has_our_rows(envelope: Row) -> bool:
    """A search that was not asked for whole records gives labels."""
    return not any("label" in row for row in [*envelope["results"], *envelope.get("similar", [])])
