"""The model as a proposer: it is offered the tools, makes its own calls, and words its own answer."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from workshop.display import streaming
from workshop.loop.repair import is_empty, repair
from workshop.loop.tool import Tools
from workshop.loop.turns import INVENTED
from workshop.loop.view import view
from workshop.models import Model, Reply, Request
from workshop.transcript import Message, Note, by_loop, calls, current_calls, ending, note, parsed, with_note

MOST_STALLS = 2
REMINDER = "Your reply was empty. Call a tool or answer the question."
STOP_CALLING = "Call nothing more. Answer the question from the results above."
CUT_OFF = "(The reply was cut off here. Ask for less at once.)"
EMPTY = "No answer: the reply was empty twice. Reword the question or try another model."
REPEATING = "No answer: the model kept repeating or inventing calls. Reword the question."
TURN_LIMIT = "No answer within the turn limit of {}. Raise max_turns, or ask for less."


@dataclass(frozen=True)
class ModelProposer:
    model: Model
    tools: Tools
    max_turns: int
    helped: bool
    """Whether the loop mends the model's replies, and shortens the results that the model reads."""

    def __call__(self, messages: list[Message], first: Message | None = None) -> Iterator[Message]:
        """Yield the model's replies until one is an answer. `first` is one that it has already given."""
        turns = stalls = 0
        reminded = False
        while turns < self.max_turns:
            reply = first or self.reply_to(messages, with_tools=True)
            first = None
            if calls(reply):
                yield reply
                if all(map(_is_stalled, messages[-len(calls(reply)) :])):
                    stalls += 1
                else:
                    turns += 1
            elif not is_empty(reply["content"]):
                yield with_note(reply, {"stop": "answered"})
                return
            elif reminded:
                yield ending("empty", EMPTY)
                return
            else:
                yield with_note(reply, {"draft": True})
                yield by_loop("user", REMINDER, {"recovery": "the reply was empty"})
                reminded = True
            if stalls >= MOST_STALLS:
                yield from self._ask_without_tools(messages)
                return
        yield ending("turn_limit", TURN_LIMIT.format(self.max_turns))

    def _ask_without_tools(self, messages: list[Message]) -> Iterator[Message]:
        """Ask once more for an answer, offering no tools. This is for a model that will not stop calling."""
        if self.helped and any(not call.failed for call in current_calls(messages)):
            yield by_loop("user", STOP_CALLING, {"recovery": "the model kept repeating or inventing calls"})
            reply = self.reply_to(messages, with_tools=False)
            if not calls(reply) and not is_empty(reply["content"]):
                yield with_note(reply, {"stop": "answered"})
                return
        yield ending("repeating", REPEATING)

    def reply_to(self, messages: list[Message], with_tools: bool) -> Message:
        schemas = [tool.schema for tool in self.tools.values()] if with_tools else []
        return self.ask(Request(view(messages, self.tools, self.helped, self.model), schemas))

    def ask(self, request: Request) -> Message:
        """The model's reply as a message, with who wrote it and how long that took."""
        started = time.perf_counter()
        with streaming(f"{self.model.name} is writing") as on_text:
            reply = self.model.chat(request, None if request.format else on_text)
        mends: Note = {}
        if self.helped and not _fits_the_format(reply, request):
            reply, mends = repair(reply, self.tools)
        author: Note = {"origin": self.model.origin, "model": self.model.name}
        cost: Note = {"tokens_read": reply.tokens_read, "tokens_written": reply.tokens_written}
        return with_note(
            _as_message(reply), {**author, **mends, **cost, "seconds": time.perf_counter() - started}
        )


def _fits_the_format(reply: Reply, request: Request) -> bool:
    """Whether the reply is the JSON object that was asked for. Then there is nothing to mend."""
    filled = parsed(reply.content)
    return bool(
        request.format and isinstance(filled, dict) and filled.keys() >= {*request.format["required"]}
    )


def _as_message(reply: Reply) -> Message:
    message: Message = {"role": "assistant", "content": reply.content}
    if reply.tool_calls:
        message["tool_calls"] = reply.tool_calls
    elif reply.cut_off and reply.content.strip():
        message["content"] += f"\n\n{CUT_OFF}"
    return message


def _is_stalled(result: Message) -> bool:
    """Whether a call was a repeat, or rested on an invented identifier."""
    return note(result).get("decision") == "repeated" or note(result).get("recovery") == INVENTED
