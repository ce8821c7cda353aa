"""A proposal's way: validation, the gate, the tool. Each call is decided once."""

import json
import time
from typing import Any, NamedTuple

from workshop.checks.evidence import is_sourced
from workshop.errors import ToolError
from workshop.loop.dispatch import Envelope, dispatch, failure
from workshop.loop.gate import Gate
from workshop.loop.tool import Tool, Tools, as_object
from workshop.records.identifiers import find_identifiers
from workshop.transcript import Arguments, Decision, Message, Note

TOLD = {
    "refused": "The person refused this call, so it did not run. Do not propose it again.",
    "suggested": "This call was passed on as a suggestion. It did not run.",
    "ran": "You already have this call's result. Now answer in words, very briefly.",
    "failed": "This call already failed.",
}


class Handled(NamedTuple):
    envelope: Envelope
    noted: Note
    stalled: bool = False
    """The call was a repeat, or rested on an invented identifier."""


class Invented(ToolError):
    """A call rests on an identifier that neither the person nor a tool supplied."""


class Proposals:
    def __init__(self, tools: Tools, gate: Gate, timeout: float, stop_invented: bool) -> None:
        self.tools, self.gate, self.timeout, self.stop_invented = tools, gate, timeout, stop_invented
        self._decided: dict[tuple[str, str], str] = {}  # what became of each call: a key of TOLD
        self._invalid: set[str] = set()

    def handle(self, name: str, proposed: Any, messages: list[Message], proposer: Note) -> Handled:
        """`proposer` is the note on the message that holds the call."""
        try:
            tool, arguments = self._validated(name, proposed, messages)
        except Invented as error:
            noted: Note = {"decision": "invalid", "recovery": "stopped an invented identifier"}
            return Handled(failure(error), noted, stalled=True)
        except Exception as error:  # a learner's own check may raise anything
            sent = json.dumps([name, proposed], sort_keys=True, default=str)
            decision: Decision = "repeated" if sent in self._invalid else "invalid"
            self._invalid.add(sent)
            return Handled(failure(error), {"decision": decision}, stalled=decision == "repeated")
        if earlier := self._decided.get(_key(tool, arguments)):
            noted = {"decision": "repeated", "recovery": "did not repeat a call"}
            return Handled(failure(TOLD[earlier]), noted, stalled=True)
        if arguments.keys() != as_object(proposed).keys():  # unwrapped, or a null was left out
            proposer = proposer | {"repaired": True}
        handled = self._through_gate(tool, arguments, proposer)
        if arguments != proposed:
            handled.noted["recovery"] = "the arguments were mended or rewritten before the gate"
        return handled

    def _validated(self, name: str, proposed: Any, messages: list[Message]) -> tuple[Tool, Arguments]:
        if name not in self.tools:
            raise ToolError(f"Unknown tool {name!r}. The tools are: {', '.join(self.tools) or 'none'}.")
        tool = self.tools[name]
        if self.stop_invented:
            _refuse_invented(tool, tool.unwrapped(proposed), messages)
        return tool, tool.validated(proposed)

    def _through_gate(self, tool: Tool, proposed: Arguments, proposer: Note) -> Handled:
        try:
            decision, allowed = self.gate.decide(tool, proposed, proposer)
        except ToolError as error:
            self._decided[_key(tool, proposed)] = "failed"
            return Handled(failure(error), {"decision": "stopped"})
        if allowed is None:
            self._decided[_key(tool, proposed)] = decision
            return Handled(failure(TOLD[decision]), {"decision": decision})
        try:
            arguments = tool.validated(allowed) if decision == "edited" else proposed
        except Exception as error:
            return Handled(failure(f"The person's correction did not run: {error}"), {"decision": "invalid"})
        started = time.perf_counter()
        envelope = dispatch(tool, arguments, self.timeout)
        seconds = time.perf_counter() - started
        if tool.writes:
            self._forget_reads()
        for either in (proposed, arguments):
            self._decided[_key(tool, either)] = "ran" if envelope.ok else "failed"
        return Handled(envelope, {"decision": decision, "arguments": arguments, "seconds": seconds})

    def _forget_reads(self) -> None:
        """What was read before a write may read differently now. A refusal still stands."""
        for (name, arguments), outcome in list(self._decided.items()):
            if outcome != "refused" and not self.tools[name].writes:
                del self._decided[name, arguments]


def _key(tool: Tool, arguments: Arguments) -> tuple[str, str]:
    return tool.name, json.dumps(tool.with_defaults(arguments), sort_keys=True, default=str)


def _refuse_invented(tool: Tool, arguments: Arguments, messages: list[Message]) -> None:
    """Looking up a made-up identifier finds nothing, and the model would then report "not found"."""
    for name, parameter in tool.parameters.items():
        given = arguments.get(name)
        for item in filter(None, given if isinstance(given, list) else [given]):
            text = str(item).strip()
            whole = [found for found in find_identifiers(text) if parameter.takes or found.value == text]
            is_identifier = parameter.takes or (whole and tool.is_search)
            if is_identifier and not is_sourced(whole[0].value if whole else text, messages):
                reason = f"{text} came from neither the person nor a tool, so the call did not run."
                raise Invented(f"{reason} Search first.")
