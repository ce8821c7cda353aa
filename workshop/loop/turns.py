"""The one loop. Every question goes through it: a proposal, validation, the gate, the tool, and marks.

A proposer looks at the transcript and yields one message after another: calls, and at last an answer.
The model is one proposer, and the desk is another. The loop knows neither.
"""

import inspect
import json
import time
from collections.abc import Callable, Iterator
from contextvars import copy_context

from workshop.checks.markers import lines_under, with_markers
from workshop.errors import PassingFault, ToolError
from workshop.loop.gate import Gate
from workshop.loop.tool import Tool
from workshop.loop.validation import NotRun, Validator, error_text
from workshop.transcript import Arguments, Message, Note, calls, note, tool_error, tool_result, with_note
from workshop.waiting import waited

Proposer = Callable[[list[Message]], Iterator[Message]]

NOT_ALLOWED = {
    "refused": "The person refused this call, so it did not run. Do not propose it again.",
    "suggested": "This call was passed on as a suggestion. It did not run.",
    "stopped": "The call did not run, because the log of writes cannot be written.",
}


def take_turns(
    messages: list[Message], proposer: Proposer, validator: Validator, gate: Gate, timeout: float
) -> None:
    """Add to `messages` until the proposer has no more to say."""
    for message in proposer(messages):
        messages.append(add_markers(message, messages))
        for name, proposed in calls(message):
            try:
                tool, arguments, noted = validator.proposal(name, proposed, messages)
                noted["decision"], allowed = gate.decide(tool, arguments, note(message) | noted)
                if allowed is None:
                    raise NotRun(NOT_ALLOWED[noted["decision"]], noted)
                if noted["decision"] == "edited":
                    arguments = validator.correction(tool, allowed)
                messages.append(run(tool, arguments, noted, timeout))
            except NotRun as reason:
                messages.append(tool_error(name, str(reason), reason.noted))


def add_markers(message: Message, messages: list[Message]) -> Message:
    """A model's answer gets a line for each value that no tool returned. What code stated needs none."""
    if note(message).get("stop") != "answered" or "model" not in note(message):
        return message
    answer = message["content"]
    findings = lines_under(answer, messages)
    marked = message | {"content": with_markers(answer, findings)}
    return with_note(marked, {"answer": answer, "findings": findings})


def run(tool: Tool, arguments: Arguments, noted: Note, timeout: float) -> Message:
    """The tool's result, or its error, as a message."""
    started, context = time.monotonic(), copy_context()
    try:
        content = waited(lambda: context.run(_call, tool, arguments), started + timeout)
        message = tool_result(tool.name, content, noted)
    except TimeoutError:
        reason = f"{tool.name} timed out after {timeout:g} seconds. It may still finish."
        message = tool_error(tool.name, reason, noted)
    except ToolError as error:
        message = tool_error(tool.name, str(error), noted)
    return with_note(message, {"arguments": arguments, "seconds": time.monotonic() - started})


def _call(tool: Tool, arguments: Arguments, retry: bool = True) -> str:
    """What the function returns, as text. Whatever it raises becomes a ToolError."""
    try:
        value = tool.function(**arguments)
        if inspect.iscoroutine(value):
            import asyncio

            value = asyncio.run(value)
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    except BaseException as error:
        if not (retry and _is_worth_retrying(error)) or tool.writes:  # a failed write may have happened
            raise ToolError(error_text(error) or "The tool gave no reason.") from None
    return _call(tool, arguments, retry=False)


def _is_worth_retrying(error: BaseException | None) -> bool:
    """HTTP libraries wrap the real cause in errors of their own, so this looks at the whole chain."""
    if isinstance(error, ToolError):
        return isinstance(error, PassingFault)
    causes: list[BaseException] = []
    while error and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    refused = any(isinstance(cause, ConnectionRefusedError) for cause in causes)
    return not refused and any(isinstance(cause, TimeoutError | ConnectionError) for cause in causes)
