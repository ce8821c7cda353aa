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
from workshop.errors import NobodyThere
from workshop.loop.tool import Tool
from workshop.transcript import Arguments, Decision, Note, parsed

Autonomy = Literal["suggest", "draft", "act"]
ApproveFunction = Callable[[str, Arguments], Arguments | None]

QUESTION = "Run it? [y]es / [n]o / [e]dit: "
YES = ("y", "yes", "j", "ja", "o", "oui", "s", "si", "sì", "sí")
NO = ("n", "no", "nein", "non")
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
        return _ask_person(name, arguments, in_loop.tool if in_loop else None)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        if in_loop:
            raise NobodyThere(NOBODY_THERE) from None
        show_notice(NOBODY_THERE)
        return None


def _ask_person(name: str, arguments: Arguments, tool: Tool | None) -> Arguments | None:
    """Only a yes runs a call, and it runs the call that was shown last."""
    while True:
        typed = input(QUESTION).strip()
        word = typed.lower().rstrip(".!")
        if word in YES:
            return arguments
        if word in NO:
            return None
        changed = _edited(arguments, tool) if word in ("e", "edit") else _typed_over(typed, arguments, tool)
        if changed is None:
            show_notice("Type y to run it, n to refuse it, or e to change it.")
            continue
        try:
            arguments = tool.validated(changed) if tool else changed
        except Exception as error:  # a learner's own check may raise anything
            show_notice(f"That cannot run: {error}")
        show_notice(f"The call is now: {call_text(name, arguments)}")


def _edited(arguments: Arguments, tool: Tool | None) -> Arguments:
    """One question for each argument, until it has a value that is allowed."""
    show_notice("Type a new value, or press Enter to keep the one shown.")
    edited = dict(arguments)
    for name, value in (tool.with_defaults(arguments) if tool else arguments).items():
        shown = printable(f"{name} = {json.dumps(value, ensure_ascii=False, default=str)}, new value: ")
        while not (tool and name == tool.whole) and (typed := input(shown).strip()):
            try:
                edited[name] = tool.parameters[name].validated(typed) if tool else typed
                break
            except Exception as error:
                show_notice(str(error))
    return edited


def _typed_over(typed: str, arguments: Arguments, tool: Tool | None) -> Arguments | None:
    """A JSON object replaces all arguments, and a bare value the one that is required."""
    if isinstance(whole := parsed(typed), dict):
        return whole
    required = [parameter.name for parameter in tool.required] if tool else []
    names = required or list(arguments)
    is_a_value = len(typed) > 2 and not typed.startswith(("{", "["))  # no slip for y or n, no broken JSON
    return arguments | {names[0]: typed.strip("\"'")} if is_a_value and len(names) == 1 else None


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
            return ("acted", arguments) if _logged(tool.name, arguments) else ("stopped", None)
        token = _circumstances.set(Circumstances(tool, proposer))
        try:
            allowed: object = self.approve_fn(tool.name, deepcopy(arguments))
        finally:
            _circumstances.reset(token)
        if not isinstance(allowed, dict):  # only arguments are a yes
            return "refused", None
        return "approved" if allowed == arguments else "edited", allowed


def _logged(name: str, arguments: Arguments) -> bool:
    """Written before the call runs: a write that cannot be logged does not happen."""
    entry = {"version": LOG_VERSION, "time": datetime.now(UTC), "tool": name, "arguments": arguments}
    try:
        settings.data_folder().mkdir(parents=True, exist_ok=True)
        with (settings.data_folder() / "actions.jsonl").open("a", encoding="utf-8", errors="replace") as log:
            log.write(json.dumps(entry, ensure_ascii=False, default=str) + "\n")
    except OSError as error:
        show_notice(f"The call did not run, because the log of writes cannot be written: {error}")
        return False
    show_notice(f"Acting without asking, and logged: {call_text(name, arguments)}")
    return True
