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
from workshop.errors import NobodyThere
from workshop.loop.tool import Tool
from workshop.transcript import Arguments, Decision, parsed

Autonomy = Literal["suggest", "draft", "act"]
ApproveFunction = Callable[[str, Arguments], Arguments | None]

QUESTION = "Run it? [y]es / [n]o / or paste corrected JSON arguments: "
NOBODY_THERE = (
    "Nobody is there to approve the call, so it did not run. Run this where you can type, pass your own "
    "approve_fn, or set WORKSHOP_AUTO_APPROVE=1, which approves look-ups but never a write."
)
LOG_VERSION = 1


class Circumstances(NamedTuple):
    writes: bool = False
    recovery: str = ""
    """Why the loop proposes this call, if it is not the model's own."""


# `approve` is told these on the side, so that they also hold when a learner's approve_fn calls it.
_circumstances: ContextVar[Circumstances | None] = ContextVar("circumstances", default=None)


def approve(name: str, arguments: Arguments) -> Arguments | None:
    """Show a proposal and ask. Returns the arguments to run, or None to refuse."""
    in_loop = _circumstances.get()
    writes, recovery = in_loop or Circumstances()
    show_proposal(name, arguments, writes=writes, recovery=recovery)
    if settings.auto_approve() and not writes:
        show_notice("Approved without asking, because WORKSHOP_AUTO_APPROVE=1.")
        return arguments
    try:
        return _ask_person(arguments)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        if in_loop:
            raise NobodyThere(NOBODY_THERE) from None
        show_notice(NOBODY_THERE)
        return None


def _ask_person(arguments: Arguments) -> Arguments | None:
    while True:
        typed = input(QUESTION).strip()
        if typed.lower() in ("y", "yes"):
            return arguments
        if typed.lower() in ("n", "no"):
            return None
        if isinstance(correction := parsed(typed), dict):
            return correction
        show_notice('Type y or n, or all the arguments as one JSON object: {"argument": "value"}')


class Gate(NamedTuple):
    approve_fn: ApproveFunction
    autonomy: Autonomy

    def decide(
        self, tool: Tool, arguments: Arguments, recovery: str = ""
    ) -> tuple[Decision, Arguments | None]:
        """The decision, and the arguments to run if there are any. For a write, the dial comes first."""
        if tool.writes and self.autonomy == "suggest":
            show_notice(f"Suggested, not run: {call_text(tool.name, arguments)}")
            return "suggested", None
        if tool.writes and self.autonomy == "act":
            _log(tool.name, arguments)
            return "acted", arguments
        token = _circumstances.set(Circumstances(tool.writes, recovery))
        try:
            allowed = self.approve_fn(tool.name, deepcopy(arguments))
        finally:
            _circumstances.reset(token)
        if allowed is None or allowed is False:  # type: ignore[comparison-overlap]
            return "refused", None
        return "approved" if allowed == arguments else "edited", allowed


def _log(name: str, arguments: Arguments) -> None:
    """Written before the call runs: a write that cannot be logged does not happen."""
    entry = {"version": LOG_VERSION, "time": datetime.now(UTC), "tool": name, "arguments": arguments}
    settings.data_folder().mkdir(parents=True, exist_ok=True)
    with (settings.data_folder() / "actions.jsonl").open("a", encoding="utf-8") as log:
        log.write(json.dumps(entry, ensure_ascii=False, default=str) + "\n")
    show_notice(f"Acting without asking, and logged: {call_text(name, arguments)}")
