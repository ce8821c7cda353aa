"""One run of the loop: its transcript, and the steps that add to it."""

import time
from collections.abc import Sequence
from copy import deepcopy

from workshop.checks import check_answer, mark_answer
from workshop.checks.markers import with_markers
from workshop.display.live import streaming
from workshop.loop.dispatch import failure
from workshop.loop.measures import Measures
from workshop.loop.proposals import Handled, Proposals
from workshop.loop.repair import repaired
from workshop.loop.situation import Situation
from workshop.loop.view import view
from workshop.models import Model, Reply, Request
from workshop.transcript import NOTE, Message, Note, Stop, calls, note

MOST_STALLS = 2
REMINDER = "Your reply was empty. Call a tool or answer the question."
CUT_OFF = "(The reply was cut off here. Ask for less at once.)"
STOPPED = "The run was stopped before this call had a result."


class Run:
    def __init__(
        self, messages: Sequence[Message], proposals: Proposals, model: Model, measures: Measures
    ) -> None:
        self.messages = deepcopy(list(messages))
        self.proposals, self.tools, self.model, self.measures = proposals, proposals.tools, model, measures
        self.turns = 0
        self.stalls = 0
        self.reminded = False
        self.invented: list[str] = []
        """The kind of each invented identifier in the latest turn."""
        self._earlier: dict[int, Message] = {}  # how the model sees the exchanges before this question
        self._cost: Note = {}  # of requests since the last message

    def chat(self, request: Request) -> Reply:
        started = time.perf_counter()
        with streaming(f"{self.model.name} is writing", show_text=not request.format) as on_text:
            reply = self.model.chat(request, on_text)
        self._cost = {
            "seconds": self._cost.get("seconds", 0) + time.perf_counter() - started,
            "tokens_read": self._cost.get("tokens_read", 0) + reply.tokens_read,
            "tokens_written": self._cost.get("tokens_written", 0) + reply.tokens_written,
        }
        return reply

    def ask_model(self, request: Request | None = None) -> Message:
        """The model's next message. It is not part of the transcript yet."""
        unaided = "hints" in self.measures and Situation(self.messages, self.tools).goal.from_memory
        schemas = [] if unaided else [tool.schema for tool in self.tools.values()]
        request = request or Request(view(self.messages, self.tools, self.measures, self._earlier), schemas)
        reply = self.chat(request)
        reply, mends = repaired(reply, schemas) if "repairs" in self.measures else (reply, "")
        message = self.message(reply.content, reply.tool_calls, mends)
        if reply.cut_off and reply.content.strip() and not reply.tool_calls:
            message["content"] += f"\n\n{CUT_OFF}"
        return message

    def message(
        self, text: str, proposed: Sequence[Message] = (), recovery: str = "", own: bool = False
    ) -> Message:
        """An assistant message, by the model or, with `own`, by the loop."""
        noted: Note = {"origin": "loop"} if own else {"origin": self.model.origin, "model": self.model.name}
        if recovery:
            noted["recovery"] = recovery
        proposing = {"tool_calls": list(proposed)} if proposed else {}
        return {"role": "assistant", "content": text, **proposing, NOTE: noted}

    def add(self, message: Message) -> None:
        self.messages.append(message | {NOTE: {**note(message), **self._cost}})
        self._cost = {}

    def add_draft(self, message: Message) -> None:
        """Keep a reply that was not accepted as the answer. It is marked too: someone may copy from it."""
        marked = mark_answer(message["content"], self.messages)
        self.add(message | {"content": marked, NOTE: {**note(message), "draft": True}})

    def remind(self, empty: Message) -> None:
        self.reminded = True
        self.add_draft(empty)
        noted: Note = {"origin": "loop", "recovery": "the reply was empty"}
        self.add({"role": "user", "content": REMINDER, NOTE: noted})

    def take_turn(self, message: Message) -> bool:
        """Carry out the model's own calls. Returns whether it stalled, which uses up no turn."""
        handled = self.carry_out(message)
        self.invented = [call.invented for call in handled if call.invented]
        stalled = all(call.invented or call.noted["decision"] == "repeated" for call in handled)
        self.stalls += stalled
        self.turns += not stalled
        return stalled

    def carry_out(self, message: Message, recovery: str = "") -> list[Handled]:
        """Add the message and answer each of its calls, one at a time."""
        self.add(message)
        handled: list[Handled] = []
        try:
            for name, proposed in calls(message):
                handled.append(self.proposals.handle(name, proposed, self.messages, recovery))
                self._add_result(name, handled[-1])
        finally:  # after an interrupt too, every call has its answer, so the transcript can be continued
            for name, _ in calls(message)[len(handled) :]:
                self._add_result(name, Handled(failure(STOPPED), {"decision": "stopped"}))
        return handled

    def _add_result(self, name: str, handled: Handled) -> None:
        noted = {**handled.noted, "ok": handled.envelope.ok}
        self.add({"role": "tool", "tool_name": name, "content": handled.envelope.content, NOTE: noted})

    def finish(self, message: Message) -> list[Message]:
        """End with this answer, marked."""
        answer = message["content"]
        findings = [finding.line for finding in check_answer(answer, self.messages)]
        noted = {**note(message), "stop": "answered", "answer": answer, "findings": findings}
        self.add(message | {"content": with_markers(answer, findings), NOTE: noted})
        return self.messages

    def stop(self, stop: Stop, reason: str) -> list[Message]:
        """End without an answer."""
        self.add({"role": "assistant", "content": reason, NOTE: {"origin": "loop", "stop": stop}})
        return self.messages
