"""What is checked before a call reaches the person: it is well formed, new, and not made up."""

from typing import Any, NamedTuple

from workshop.errors import ToolError
from workshop.loop.tool import Tool, Tools, as_object
from workshop.records.identifiers import find_identifiers
from workshop.transcript import Arguments, Call, Message, Note, current_calls, note

ALREADY_RAN = "You already have this call's result. Now answer in words, very briefly."
INVENTED = "stopped an invented identifier"


class NotRun(Exception):
    """A call does not run. The model is told why, and `noted` goes into the transcript."""

    def __init__(self, reason: str, noted: Note) -> None:
        super().__init__(reason)
        self.noted = noted


class Validator(NamedTuple):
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
            raise NotRun(error_text(error), {"decision": "repeated" if is_repeated else "invalid"}) from None
        self._refuse_repeated(tool, arguments, earlier)
        noted: Note = {"validated": arguments}
        if arguments != proposed:
            noted["recovery"] = "the arguments were mended or rewritten before the gate"
        if arguments.keys() != as_object(proposed).keys():  # unwrapped, or a null was left out
            noted["repaired"] = True
        return tool, arguments, noted

    def correction(self, tool: Tool, corrected: Arguments) -> Arguments:
        """What an `approve_fn` has changed is validated like any call."""
        try:
            return tool.validated(corrected)
        except Exception as error:
            raise NotRun(f"The person's correction did not run: {error}", {"decision": "invalid"}) from None

    def _refuse_repeated(self, tool: Tool, arguments: Arguments, decided: list[Call]) -> None:
        """A call is decided once. Only what was read before a write may be read again."""
        current = decided if tool.writes else since_last_write(decided, self.tools)
        refused = [call for call in decided if note(call.message).get("decision") == "refused"]
        for call in [*refused, *current]:
            if is_same_call(call, tool, arguments):
                reason = call.error or ALREADY_RAN
                raise NotRun(reason, {"decision": "repeated", "recovery": "did not repeat a call"})


def error_text(error: BaseException) -> str:
    """What the model is told of an exception."""
    return str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"


def since_last_write(calls: list[Call], tools: Tools) -> list[Call]:
    """The calls whose results no write can have changed."""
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
    """Looking up a made-up identifier finds nothing, and the model would then report "not found"."""
    for name, parameter in tool.parameters.items():
        given = arguments.get(name)
        for item in filter(None, given if isinstance(given, list) else [given]):
            text = str(item).strip()
            whole = [found for found in find_identifiers(text) if parameter.takes or found.value == text]
            if parameter.takes or (whole and tool.is_search):
                from workshop.checks.evidence import is_sourced

                if not is_sourced(whole[0].value if whole else text, messages):
                    reason = f"{text} came from neither the person nor a tool, so the call did not run."
                    noted: Note = {"decision": "invalid", "recovery": INVENTED}
                    raise NotRun(f"{reason} Search first.", noted)
