"""The loop itself."""

from collections.abc import Sequence
from typing import get_args

from workshop import settings
from workshop.errors import ModelError, NobodyThere, WorkshopError
from workshop.loop.dispatch import TIMEOUT_SECONDS
from workshop.loop.gate import ApproveFunction, Autonomy, Gate, approve
from workshop.loop.measures import Recover, chosen_measures
from workshop.loop.proposals import Proposals
from workshop.loop.recovery import Recovery
from workshop.loop.repair import is_empty
from workshop.loop.run import MOST_STALLS, Run
from workshop.loop.tool import Function, toolbox
from workshop.models import Model, open_model
from workshop.tally import tally
from workshop.transcript import Message, calls

NO_ANSWER = {
    "empty": "No answer: the reply was empty twice. Reword the question or try another model.",
    "repeating": "No answer: the model kept repeating or inventing calls. Reword the question.",
    "turn_limit": "No answer within the turn limit of {}. Raise max_turns, or ask for less.",
    "interrupted": "No answer: the run was interrupted. The transcript so far is kept.",
}


def take_turns(run: Run, max_turns: int) -> list[Message]:
    recovery = Recovery(run)
    while run.turns < max_turns:
        reply = run.ask_model()
        if calls(reply):
            stalled = run.take_turn(reply)  # validation, gate and tool, for each call
            answer = recovery.after_calls(stalled)
        elif is_empty(reply["content"]) and not run.reminded:
            run.remind(reply)
            continue
        else:
            answer = recovery.after_text(reply)
        if answer and is_empty(answer["content"]):
            return run.stop("empty", NO_ANSWER["empty"])
        if answer:
            return run.finish(answer)  # marks what no tool returned
        if run.stalls >= MOST_STALLS:
            return run.stop("repeating", NO_ANSWER["repeating"])
    return run.stop("turn_limit", NO_ANSWER["turn_limit"].format(max_turns))


def run_tool_loop(
    messages: Sequence[Message],
    tools: Sequence[Function],
    model: str | Model | None = None,
    approve_fn: ApproveFunction = approve,
    max_turns: int = 5,
    recover: Recover = True,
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
        max_turns: How often the model may reply. Recovery uses up none.
        recover: False gives the plain loop, with full results and no help for the model.
        autonomy: For tools that write: "suggest" never runs them, "draft" asks, "act" runs and logs.
        timeout: The seconds that one call may take.

    Returns:
        The messages and the new ones. The last holds the marked answer, or the reason that there is none.
    """
    _check(messages, autonomy)
    measures = chosen_measures(recover)
    proposals = Proposals(toolbox(tools), Gate(approve_fn, autonomy), timeout, "narrow_questions" in measures)
    run = Run(messages, proposals, open_model(model), measures)
    try:
        with settings.pin_to_fixtures(run.model.origin == "replayed"):
            return take_turns(run, max_turns)
    except NobodyThere as error:
        return run.stop("nobody_there", str(error))
    except ModelError as error:
        tally("model_error", str(error))
        return run.stop("model_error", f"No answer: {error}")
    except KeyboardInterrupt:
        return run.stop("interrupted", NO_ANSWER["interrupted"])


def _check(messages: Sequence[Message], autonomy: str) -> None:
    if not messages or not all(isinstance(message, dict) and "role" in message for message in messages):
        raise WorkshopError('messages must be a list such as [{"role": "user", "content": "Your question"}].')
    if autonomy not in get_args(Autonomy):
        raise WorkshopError(f"autonomy is {autonomy!r}. It must be one of: {', '.join(get_args(Autonomy))}.")
