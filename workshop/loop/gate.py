"""The gate: no call runs unless a person, or a setting that they chose, lets it."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from copy import deepcopy
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from workshop import settings
from workshop.display import CODE, call_text, escaped, printable, show, show_notice, titled_code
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
PROPOSERS = {"desk": "desk", "loop": "program"}
CARD = "border:1px solid #888;border-left:6px solid #3a86d4;border-radius:4px;padding:.5em .9em;margin:.4em 0"


# The tool of the call that is being decided, and the notes of its proposer. `approve` reads them here, so
# that it has them even when it is called by a learner's own approve_fn.
_being_decided: ContextVar[tuple[Tool, Note] | None] = ContextVar("being_decided", default=None)


class Gate(NamedTuple):
    """Decides whether a call runs: `approve_fn` asks the person, and `autonomy` is the dial for writes."""

    approve_fn: ApproveFunction
    autonomy: Autonomy

    def decide(self, tool: Tool, arguments: Arguments, proposer: Note) -> tuple[Decision, Arguments | None]:
        """The decision, and the arguments to run or None. For a write, `autonomy` is heeded first."""
        if tool.writes and self.autonomy == "suggest":
            show_notice(f"Suggested, not run: {call_text(tool.name, arguments)}")
            return "suggested", None
        # A repaired call may not be what the model meant, so it is put to the person.
        if tool.writes and self.autonomy == "act" and not proposer.get("repaired"):
            return ("acted", arguments) if _log_write(tool.name, arguments) else ("stopped", None)
        token = _being_decided.set((tool, proposer))
        try:
            allowed: object = self.approve_fn(tool.name, deepcopy(arguments))
        finally:
            _being_decided.reset(token)
        if not isinstance(allowed, dict):  # only arguments are a yes
            return "refused", None
        return "approved" if allowed == arguments else "edited", allowed


def _log_write(name: str, arguments: Arguments) -> bool:
    """Log a write before it runs. False if that failed, and then the write does not happen."""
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


def approve(name: str, arguments: Arguments) -> Arguments | None:
    """Show a proposal and ask. Returns the arguments to run, or None to refuse."""
    tool, proposer = _being_decided.get() or (None, Note())
    writes = bool(tool and tool.writes)
    _show_proposal(name, arguments, writes, proposer)
    if settings.auto_approve() and not writes:
        show_notice("Approved without asking, because WORKSHOP_AUTO_APPROVE=1.")
        return arguments
    try:
        return _ask_person(name, arguments, tool)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        if tool:  # in the loop, which now ends the run
            raise NobodyThere(NOBODY_THERE) from None
        show_notice(NOBODY_THERE)
        return None


def _show_proposal(name: str, arguments: Arguments, writes: bool, proposer: Note) -> None:
    opening = f"The {PROPOSERS.get(proposer.get('origin', ''), 'model')} proposes"
    why = proposer.get("recovery", "")
    remarks = [f"{why[:1].upper()}{why[1:]}."] if why else []
    if writes:
        remarks.append("This call changes something.")
    # A query is also laid out line by line, as it will be run.
    laid_out = {key: value for key, value in arguments.items() if isinstance(value, str) and "\n" in value}
    page = f'<strong>{opening}:</strong> <span style="{CODE}">{escaped(call_text(name, arguments))}</span>'
    page += "".join(titled_code(*argument) for argument in laid_out.items())
    page += "".join(f"<div><em>{escaped(remark)}</em></div>" for remark in remarks)
    lines = [f"  | {line}" for value in laid_out.values() for line in value.split("\n")]
    plain = [*remarks, f"{opening}: {call_text(name, arguments)}", *lines]
    show(f'<div role="group" aria-label="Proposed call" style="{CARD}">{page}</div>', "\n".join(plain))


def _ask_person(name: str, arguments: Arguments, tool: Tool | None) -> Arguments | None:
    """The arguments that the person said yes to, or None for a no. A yes is for the call shown last."""
    while True:
        typed = input(QUESTION).strip()
        word = typed.lower().rstrip(".!")
        if word in YES:
            return arguments
        if word in NO:
            return None
        changed = (
            _edit_each(arguments, tool) if word in ("e", "edit") else _replace_with(typed, arguments, tool)
        )
        if changed is None:
            show_notice("Type y to run it, n to refuse it, or e to change it.")
            continue
        try:
            arguments = tool.validated(changed) if tool else changed
        except Exception as error:  # a learner's own check may raise anything
            show_notice(f"That cannot run: {error}")
        show_notice(f"The call is now: {call_text(name, arguments)}")


def _edit_each(arguments: Arguments, tool: Tool | None) -> Arguments:
    """Ask for a new value of each argument, until it has one that is allowed."""
    show_notice("Type a new value, or press Enter to keep the one shown.")
    edited = dict(arguments)
    for name, value in (tool.with_defaults(arguments) if tool else arguments).items():
        if tool and name == tool.whole_argument:  # only the desk sets this one
            continue
        prompt = printable(f"{name} = {json.dumps(value, ensure_ascii=False, default=str)}, new value: ")
        while typed := input(prompt).strip():
            try:
                edited[name] = tool.parameters[name].validated(typed) if tool else typed
                break
            except Exception as error:
                show_notice(str(error))
    return edited


def _replace_with(typed: str, arguments: Arguments, tool: Tool | None) -> Arguments | None:
    """The arguments with what was typed: a JSON object for all, or a value for the required one. Or None."""
    if isinstance(replacement := parsed(typed), dict):
        return replacement
    required = [parameter.name for parameter in tool.required] if tool else []
    names = required or list(arguments)
    # Two letters are more likely a mistyped y or n, and a bracket begins broken JSON.
    is_a_value = len(typed) > 2 and not typed.startswith(("{", "["))
    return arguments | {names[0]: typed.strip("\"'")} if is_a_value and len(names) == 1 else None
