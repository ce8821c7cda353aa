"""The one loop. Every question goes through it: a proposal, validation, the gate, the tool, and marks.

A proposer looks at the transcript and yields one message after another: calls, and at last an answer.
The model is one proposer, and the desk is another. The loop knows neither.
"""

import time
from collections.abc import Callable, Iterator

from workshop.checks.markers import lines_under, with_markers
from workshop.loop.dispatch import dispatch
from workshop.loop.gate import Gate
from workshop.loop.tool import Tool
from workshop.loop.validation import NotRun, Validator
from workshop.transcript import NOTE, Arguments, Message, Note, calls, note, tool_error, tool_result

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
        messages.append(marked(message, messages))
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


def run(tool: Tool, arguments: Arguments, noted: Note, timeout: float) -> Message:
    """The tool's result, or its error, as a message."""
    started = time.perf_counter()
    envelope = dispatch(tool, arguments, timeout)
    noted = {**noted, "arguments": arguments, "seconds": time.perf_counter() - started}
    if envelope.ok:
        return tool_result(tool.name, envelope.value, noted)
    return tool_error(tool.name, envelope.error, noted)


def marked(message: Message, messages: list[Message]) -> Message:
    """A model's answer gets a line for each value that no tool returned. What code stated needs none."""
    if note(message).get("stop") != "answered" or "model" not in note(message):
        return message
    answer = message["content"]
    findings = lines_under(answer, messages)
    noted = {**note(message), "answer": answer, "findings": findings}
    return message | {"content": with_markers(answer, findings), NOTE: noted}
