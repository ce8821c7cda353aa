"""`run_tool_loop`: choosing the proposer for a question, and ending the run in words whatever happens."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import get_args

from workshop import settings
from workshop.desk import Desk, form_view
from workshop.display import call_text, in_notebook, show_notice
from workshop.display.trace import summary
from workshop.errors import ModelError, NobodyThere, WorkshopError
from workshop.loop.gate import ApproveFunction, Autonomy, Gate, approve
from workshop.loop.model import ModelProposer
from workshop.loop.tool import Function, toolbox
from workshop.loop.turns import Validator, take_turns
from workshop.loop.view import view
from workshop.models import Model, open_model
from workshop.tally import tally
from workshop.transcript import Message, Stop, calls, current_calls, ending, note, tool_error

INTERRUPTED = "No answer: the run was interrupted. The transcript so far is kept."
STOPPED = "The run was stopped before this call had a result."


def run_tool_loop(
    messages: Sequence[Message],
    tools: Sequence[Function],
    model: str | Model | None = None,
    approve_fn: ApproveFunction = approve,
    max_turns: int = 5,
    recover: bool = True,
    autonomy: Autonomy = "suggest",
    *,
    timeout: float = 90,
) -> list[Message]:
    """Answer a question, with tools that run only when the gate allows it.

    Args:
        messages: The conversation so far. It is left as it is.
        tools: Plain functions.
        model: A model's name, or None for the one in the settings.
        approve_fn: Gets a tool's name and arguments. Returns the arguments to run, or None to refuse.
        max_turns: How often the model may propose calls of its own. The desk uses up none.
        recover: False leaves everything to the model, with full results and no help.
        autonomy: For tools that write: "suggest" never runs them, "draft" asks, "act" runs and logs.
        timeout: The seconds that one call may take.

    Returns:
        The messages and the new ones. The last holds the answer, or the reason that there is none.
    """
    _check_arguments(messages, autonomy, recover)
    transcript, offered = deepcopy(list(messages)), toolbox(tools)
    by_model = ModelProposer(open_model(model, tell=show_notice), offered, max_turns, helped=recover)
    proposer = Desk(by_model) if recover else by_model
    try:
        with settings.pin_to_fixtures(by_model.model.origin == "replayed"):
            take_turns(transcript, proposer, Validator(offered, recover), Gate(approve_fn, autonomy), timeout)
    except NobodyThere as error:
        _break_off(transcript, "nobody_there", str(error))
    except ModelError as error:
        tally("model_error", str(error))
        _break_off(transcript, "model_error", "\n".join([*_calls_so_far(transcript), f"No answer: {error}"]))
    except KeyboardInterrupt:
        if in_notebook():  # or Run All would go on to the next cell
            raise
        _break_off(transcript, "interrupted", INTERRUPTED)
    return transcript


def _break_off(messages: list[Message], stop: Stop, reason: str) -> None:
    """End the run early. Each open call gets an error, so that the transcript can be continued."""
    last = max(place for place, message in enumerate(messages) if message["role"] != "tool")
    for name, _ in calls(messages[last])[len(messages) - last - 1 :]:
        messages.append(tool_error(name, STOPPED, {"decision": "stopped"}))
    messages.append(ending(stop, reason))


def _calls_so_far(messages: Sequence[Message]) -> Iterator[str]:
    """A line for each call of this question, so that its result is shown even without an answer."""
    for call in current_calls(messages):
        is_refused = note(call.message).get("decision") == "refused"
        outcome = "was refused, so it did not run." if is_refused else f"gave {summary(call.content)}"
        yield f"{call_text(call.tool, call.arguments)} {outcome}"


def model_view(messages: Sequence[Message], tools: Sequence[Function], recover: bool = True) -> list[Message]:
    """The messages as the model is sent them."""
    if recover and note(messages[-1]).get("origin") == "desk":
        return form_view(messages, toolbox(tools))
    return view(messages, toolbox(tools), short=recover)


def _check_arguments(messages: Sequence[Message], autonomy: str, recover: object) -> None:
    if not messages or not all(isinstance(message, dict) and "role" in message for message in messages):
        raise WorkshopError('messages must be a list such as [{"role": "user", "content": "Your question"}].')
    if autonomy not in get_args(Autonomy):
        raise WorkshopError(f"autonomy is {autonomy!r}. It must be one of: {', '.join(get_args(Autonomy))}.")
    if not isinstance(recover, int):
        raise WorkshopError(f"recover is {recover!r}. Give True for the desk, or False for the model alone.")
