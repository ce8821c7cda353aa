"""The plain loop: the model proposes calls, the gate lets them run, and it ends when the model answers."""

from workshop.loop.repair import is_empty
from workshop.loop.run import Run
from workshop.transcript import Message, calls

MOST_STALLS = 2
EMPTY = "No answer: the reply was empty twice. Reword the question or try another model."
REPEATING = "No answer: the model kept repeating or inventing calls. Reword the question."
TURN_LIMIT = "No answer within the turn limit of {}. Raise max_turns, or ask for less."


def take_turns(run: Run, max_turns: int) -> list[Message]:
    turns = stalls = 0
    reminded = False
    while turns < max_turns:
        reply = run.ask_model()
        if calls(reply):
            progressed = run.carry_out(reply)  # validation, gate and tool, for each call
            turns += progressed
            stalls += not progressed
        elif not is_empty(reply["content"]):
            return run.finish(reply)  # marks what no tool returned
        elif reminded:
            return run.stop("empty", EMPTY)
        else:
            run.remind(reply)
            reminded = True
        if stalls >= MOST_STALLS:
            return run.last_word() or run.stop("repeating", REPEATING)
    return run.stop("turn_limit", TURN_LIMIT.format(max_turns))
