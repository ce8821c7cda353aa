"""Setting a run up, and ending it in words whatever happens."""

from collections.abc import Iterator, Sequence
from typing import get_args

from workshop import settings
from workshop.display.proposal import call_text
from workshop.display.text import in_notebook
from workshop.display.trace import summary
from workshop.errors import ModelError, NobodyThere, WorkshopError
from workshop.loop import guide
from workshop.loop.dispatch import TIMEOUT_SECONDS
from workshop.loop.gate import ApproveFunction, Autonomy, Gate, approve
from workshop.loop.proposals import Proposals
from workshop.loop.run import Run
from workshop.loop.tool import Function, toolbox
from workshop.loop.turns import take_turns
from workshop.loop.view import view
from workshop.models import Model, open_model
from workshop.tally import tally
from workshop.transcript import Message, answered_calls, last_question, note

INTERRUPTED = "No answer: the run was interrupted. The transcript so far is kept."


def run_tool_loop(
    messages: Sequence[Message],
    tools: Sequence[Function],
    model: str | Model | None = None,
    approve_fn: ApproveFunction = approve,
    max_turns: int = 5,
    recover: bool = True,
    autonomy: Autonomy = "suggest",
    *,
    timeout: float = TIMEOUT_SECONDS,
) -> list[Message]:
    """Let the model answer, with tools that run only when the gate allows it.

    Args:
        messages: The conversation so far. It is left as it is.
        tools: Plain functions.
        model: A model's name, or None for the one in the settings.
        approve_fn: Gets a tool's name and arguments. Returns the arguments to run, or None to refuse.
        max_turns: How often the model may reply in the plain loop. The guide uses up none.
        recover: False gives the plain loop alone, with full results and no help for the model.
        autonomy: For tools that write: "suggest" never runs them, "draft" asks, "act" runs and logs.
        timeout: The seconds that one call may take.

    Returns:
        The messages and the new ones. The last holds the marked answer, or the reason that there is none.
    """
    _check(messages, autonomy, recover)
    proposals = Proposals(toolbox(tools), Gate(approve_fn, autonomy), timeout, stop_invented=recover)
    run = Run(messages, proposals, open_model(model), helped=recover)
    try:
        with settings.pin_to_fixtures(run.model.origin == "replayed"):
            return (guide.answer(run) if recover else None) or take_turns(run, max_turns)
    except NobodyThere as error:
        return run.stop("nobody_there", str(error))
    except ModelError as error:
        tally("model_error", str(error))
        return run.stop("model_error", "\n".join([*_so_far(run.messages), f"No answer: {error}"]))
    except KeyboardInterrupt:
        if in_notebook():  # or Run All would go on to the next cell
            raise
        return run.stop("interrupted", INTERRUPTED)


def _so_far(messages: Sequence[Message]) -> Iterator[str]:
    """What the person decided and the tools returned is worth having without the model's words."""
    for call in answered_calls(messages[last_question(messages) :]):
        is_refused = note(call.message).get("decision") == "refused"
        outcome = "was refused, so it did not run." if is_refused else f"gave {summary(call.content)}"
        yield f"{call_text(call.tool, call.arguments)} {outcome}"


def model_view(messages: Sequence[Message], tools: Sequence[Function], recover: bool = True) -> list[Message]:
    """The messages as the model is sent them."""
    offered = toolbox(tools)
    return (guide.view(messages, offered) if recover else None) or view(messages, offered, short=recover)


def _check(messages: Sequence[Message], autonomy: str, recover: object) -> None:
    if not messages or not all(isinstance(message, dict) and "role" in message for message in messages):
        raise WorkshopError('messages must be a list such as [{"role": "user", "content": "Your question"}].')
    if autonomy not in get_args(Autonomy):
        raise WorkshopError(f"autonomy is {autonomy!r}. It must be one of: {', '.join(get_args(Autonomy))}.")
    if not isinstance(recover, int):
        raise WorkshopError(
            f"recover is {recover!r}. Give True for the guided loop, or False for the plain one."
        )
