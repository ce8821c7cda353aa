"""The one loop. Every question goes through it: a proposal, validation, the gate, the tool, and marks.

A proposer looks at the transcript and yields one message after another: calls, and at last an answer.
The model is one proposer, and the desk is another. The loop knows neither.
"""

import inspect
import json
import time
from collections.abc import Callable, Iterator
from contextvars import copy_context
from typing import Any, NamedTuple

from workshop.checks.markers import lines_under, with_markers
from workshop.errors import PassingFault, ToolError
from workshop.loop.gate import Gate
from workshop.loop.tool import Tool, Tools, as_object
from workshop.records.identifiers import find_identifiers
from workshop.transcript import (
    Arguments,
    Call,
    Message,
    Note,
    calls,
    current_calls,
    note,
    tool_error,
    tool_result,
    with_note,
)
from workshop.waiting import wait_for

Proposer = Callable[[list[Message]], Iterator[Message]]

NOT_ALLOWED = {
    "refused": "The person refused this call, so it did not run. Do not propose it again.",
    "suggested": "This call was passed on as a suggestion. It did not run.",
    "stopped": "The call did not run, because the log of writes cannot be written.",
}
ALREADY_RAN = "You already have this call's result. Now answer in words, very briefly."
INVENTED = "stopped an invented identifier"


def take_turns(
    messages: list[Message], proposer: Proposer, validator: "Validator", gate: Gate, timeout: float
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
    """The message, with a line under a model's answer for each value that no tool returned."""
    if note(message).get("stop") != "answered" or "model" not in note(message):
        return message
    answer = message["content"]
    findings = lines_under(answer, messages)
    marked = message | {"content": with_markers(answer, findings)}
    return with_note(marked, {"answer": answer, "findings": findings})


def run(tool: Tool, arguments: Arguments, noted: Note, timeout: float) -> Message:
    """Run the tool, and return its result or its error as a message."""
    started, context = time.monotonic(), copy_context()
    try:
        content = wait_for(lambda: context.run(_call, tool, arguments), started + timeout)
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
            raise ToolError(_error_text(error) or "The tool gave no reason.") from None
    return _call(tool, arguments, retry=False)


def _is_worth_retrying(error: BaseException | None) -> bool:
    """Whether the error, or one that caused it, may be over in a moment: a timeout or a lost connection."""
    if isinstance(error, ToolError):
        return isinstance(error, PassingFault)
    causes: list[BaseException] = []
    while error and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    refused = any(isinstance(cause, ConnectionRefusedError) for cause in causes)
    return not refused and any(isinstance(cause, TimeoutError | ConnectionError) for cause in causes)


class NotRun(Exception):
    """Raised when a call must not run. The model is told why, and `noted` goes into the transcript."""

    def __init__(self, reason: str, noted: Note) -> None:
        super().__init__(reason)
        self.noted = noted


class Validator(NamedTuple):
    """Checks a call before it reaches the person: it is well formed, new, and not made up."""

    tools: Tools
    stop_invented: bool

    def proposal(self, name: str, proposed: Any, messages: list[Message]) -> tuple[Tool, Arguments, Note]:
        """The tool, the arguments as it would get them, and a note on what was mended. Raises NotRun."""
        earlier = current_calls(messages)
        try:
            if name not in self.tools:
                raise ToolError(f"Unknown tool {name!r}. The tools are: {', '.join(self.tools) or 'none'}.")
            tool = self.tools[name]
            if self.stop_invented:
                _refuse_invented(tool, tool.unwrapped(proposed), messages)
            arguments = tool.validated(proposed)
        except NotRun:
            raise
        except Exception as error:  # a learner's own check may raise anything
            is_repeated = any((call.tool, call.proposed) == (name, proposed) for call in earlier)
            raise NotRun(_error_text(error), {"decision": "repeated" if is_repeated else "invalid"}) from None
        self._refuse_repeated(tool, arguments, earlier)
        noted: Note = {"validated": arguments}
        if arguments != proposed:
            noted["recovery"] = "the arguments were mended or rewritten before the gate"
        if arguments.keys() != as_object(proposed).keys():  # unwrapped, or a null was left out
            noted["repaired"] = True
        return tool, arguments, noted

    def correction(self, tool: Tool, corrected: Arguments) -> Arguments:
        """The arguments that an `approve_fn` has changed, validated like any others. Raises NotRun."""
        try:
            return tool.validated(corrected)
        except Exception as error:
            raise NotRun(f"The person's correction did not run: {error}", {"decision": "invalid"}) from None

    def _refuse_repeated(self, tool: Tool, arguments: Arguments, decided: list[Call]) -> None:
        """Raise NotRun if this call was decided before. After a write, a look-up may be made again."""
        current = decided if tool.writes else since_last_write(decided, self.tools)
        refused = [call for call in decided if note(call.message).get("decision") == "refused"]
        for call in [*refused, *current]:
            if is_same_call(call, tool, arguments):
                reason = call.error or ALREADY_RAN
                raise NotRun(reason, {"decision": "repeated", "recovery": "did not repeat a call"})


def _error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"


def since_last_write(calls: list[Call], tools: Tools) -> list[Call]:
    """The calls after the last write that ran. The results of earlier ones may be out of date."""
    for place in reversed(range(len(calls))):
        call = calls[place]
        if call.tool in tools and tools[call.tool].writes and "arguments" in note(call.message):
            return calls[place + 1 :]
    return calls


def is_same_call(call: Call, tool: Tool, arguments: Arguments) -> bool:
    """Whether an earlier call was shown at the gate with these arguments, or ran with them."""
    noted = note(call.message)
    known = [one for one in (noted.get("validated"), noted.get("arguments")) if one is not None]
    return call.tool == tool.name and tool.with_defaults(arguments) in map(tool.with_defaults, known)


def _refuse_invented(tool: Tool, arguments: Arguments, messages: list[Message]) -> None:
    """Raise NotRun for an identifier that came from neither the person nor a tool.

    Looking up a made-up identifier finds nothing, and the model would then report "not found".
    """
    for name, parameter in tool.parameters.items():
        given = arguments.get(name)
        values = given if isinstance(given, list) else [given]
        for text in [str(value).strip() for value in values if value]:
            identifiers = [one for one in find_identifiers(text) if parameter.takes or one.value == text]
            if parameter.takes or (identifiers and tool.is_search):
                from workshop.checks.evidence import is_sourced

                if not is_sourced(identifiers[0].value if identifiers else text, messages):
                    reason = f"{text} came from neither the person nor a tool, so the call did not run."
                    noted: Note = {"decision": "invalid", "recovery": INVENTED}
                    raise NotRun(f"{reason} Search first.", noted)
