"""The gate: no call runs unless a person, or a setting that they chose, lets it."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from copy import deepcopy
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from workshop import settings
from workshop.display import show_notice
from workshop.display.proposal import call_text, show_proposal
from workshop.display.text import printable
from workshop.errors import NobodyThere, ToolError
from workshop.loop.tool import Tool
from workshop.transcript import Arguments, Decision, Note, parsed

Autonomy = Literal["suggest", "draft", "act"]
ApproveFunction = Callable[[str, Arguments], Arguments | None]

QUESTION = "Run it? [y]es / [n]o / [e]dit: "
NOBODY_THERE = (
    "Nobody is there to approve the call, so it did not run. Run this where you can type, pass your own "
    "approve_fn, or set WORKSHOP_AUTO_APPROVE=1, which approves look-ups but never a write."
)
LOG_VERSION = 1


class Circumstances(NamedTuple):
    tool: Tool
    proposer: Note


# `approve` is told these on the side, so that they also hold when a learner's approve_fn calls it.
_circumstances: ContextVar[Circumstances | None] = ContextVar("circumstances", default=None)


def approve(name: str, arguments: Arguments) -> Arguments | None:
    """Show a proposal and ask. Returns the arguments to run, or None to refuse."""
    in_loop = _circumstances.get()
    writes = bool(in_loop and in_loop.tool.writes)
    show_proposal(name, arguments, writes, in_loop.proposer if in_loop else {})
    if settings.auto_approve() and not writes:
        show_notice("Approved without asking, because WORKSHOP_AUTO_APPROVE=1.")
        return arguments
    try:
        return _ask_person(arguments, in_loop.tool if in_loop else None)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        if in_loop:
            raise NobodyThere(NOBODY_THERE) from None
        show_notice(NOBODY_THERE)
        return None


def _ask_person(arguments: Arguments, tool: Tool | None) -> Arguments | None:
    while True:
        typed = input(QUESTION).strip()
        if typed.lower() in ("y", "yes"):
            return arguments
        if typed.lower() in ("n", "no"):
            return None
        if typed.lower() in ("e", "edit"):
            return _edited(arguments)
        if isinstance(correction := parsed(typed), dict):
            return correction
        if (meant := _only_open_argument(arguments, tool)) and _is_value(typed):
            arguments = arguments | {meant: typed.strip("\"'")}
            show_notice(f"Changed to: {call_text(tool.name if tool else '', arguments)}")
        else:
            show_notice("Type y to run it, n to refuse it, or e to change it.")


def _edited(arguments: Arguments) -> Arguments:
    """One question for each argument. Validation turns the text back into the declared type."""
    show_notice("Type a new value, or press Enter to keep the one shown.")
    shown = {name: json.dumps(value, ensure_ascii=False, default=str) for name, value in arguments.items()}
    typed = {
        name: input(printable(f"{name} = {value}, new value: ")).strip() for name, value in shown.items()
    }
    return {name: typed[name] or value for name, value in arguments.items()}


def _only_open_argument(arguments: Arguments, tool: Tool | None) -> str:
    """The argument that a bare value must be meant for, if there is just one."""
    names = [parameter.name for parameter in tool.required] if tool else []
    names = names or list(arguments)
    return names[0] if len(names) == 1 else ""


def _is_value(typed: str) -> bool:
    """Not a slip for y or n, and not JSON that went wrong."""
    return len(typed) > 2 and not typed.startswith(("{", "["))


class Gate(NamedTuple):
    approve_fn: ApproveFunction
    autonomy: Autonomy

    def decide(self, tool: Tool, arguments: Arguments, proposer: Note) -> tuple[Decision, Arguments | None]:
        """The decision, and the arguments to run if there are any. For a write, the dial comes first."""
        if tool.writes and self.autonomy == "suggest":
            show_notice(f"Suggested, not run: {call_text(tool.name, arguments)}")
            return "suggested", None
        # A repaired call may not be what the model meant, so it is put to the person.
        if tool.writes and self.autonomy == "act" and not proposer.get("repaired"):
            _log(tool.name, arguments)
            return "acted", arguments
        token = _circumstances.set(Circumstances(tool, proposer))
        try:
            allowed: object = self.approve_fn(tool.name, deepcopy(arguments))
        finally:
            _circumstances.reset(token)
        if not isinstance(allowed, dict):  # only arguments are a yes
            return "refused", None
        return "approved" if allowed == arguments else "edited", allowed


def _log(name: str, arguments: Arguments) -> None:
    """Written before the call runs: a write that cannot be logged does not happen."""
    entry = {"version": LOG_VERSION, "time": datetime.now(UTC), "tool": name, "arguments": arguments}
    try:
        settings.data_folder().mkdir(parents=True, exist_ok=True)
        with (settings.data_folder() / "actions.jsonl").open("a", encoding="utf-8", errors="replace") as log:
            log.write(json.dumps(entry, ensure_ascii=False, default=str) + "\n")
    except OSError as error:
        show_notice(reason := f"The call did not run, because the log of writes cannot be written: {error}")
        raise ToolError(reason) from error
    show_notice(f"Acting without asking, and logged: {call_text(name, arguments)}")
