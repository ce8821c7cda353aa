"""One run of the loop: its transcript, and the steps that add to it."""

import time
from collections.abc import Sequence
from copy import deepcopy

from workshop.checks import mark_answer
from workshop.checks.markers import lines_of, reviewed, with_markers
from workshop.display.live import streaming
from workshop.loop.dispatch import failure
from workshop.loop.proposals import Handled, Proposals
from workshop.loop.repair import is_empty, repaired
from workshop.loop.view import view
from workshop.models import Model, Reply, Request
from workshop.transcript import NOTE, Message, Note, Stop, calls, last_question, note, results

REMINDER = "Your reply was empty. Call a tool or answer the question."
LAST_WORD = "Call nothing more. Answer the question from the results above."
CUT_OFF = "(The reply was cut off here. Ask for less at once.)"
STOPPED = "The run was stopped before this call had a result."


class Run:
    def __init__(self, messages: Sequence[Message], proposals: Proposals, model: Model, helped: bool) -> None:
        self.messages = [deepcopy(message) for message in messages]
        self.proposals, self.tools, self.model, self.helped = proposals, proposals.tools, model, helped
        self.schemas = [tool.schema for tool in self.tools.values()]
        self.given: Reply | None = None
        """A reply that the model has already given, and that counts as its next turn."""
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
        reply, self.given = self.given, None
        reply = reply or self.chat(request or Request(self._view(), self.schemas))
        reply, mends = repaired(reply, self.tools) if self.helped else (reply, {})
        message = self.by_model(reply.content, mends)
        if reply.tool_calls:
            message["tool_calls"] = reply.tool_calls
        elif reply.cut_off and reply.content.strip():
            message["content"] += f"\n\n{CUT_OFF}"
        return message

    def _view(self) -> list[Message]:
        return view(self.messages, self.tools, short=self.helped)

    def by_model(self, text: str, noted: Note) -> Message:
        author = {"origin": self.model.origin, "model": self.model.name}
        return {"role": "assistant", "content": text, NOTE: author | noted}

    def add(self, message: Message) -> None:
        self.messages.append(message | {NOTE: {**note(message), **self._cost}})
        self._cost = {}

    def add_draft(self, message: Message) -> None:
        """Keep a reply that was not accepted as the answer. It is marked too: someone may copy from it."""
        marked = mark_answer(message["content"], self.messages)
        self.add({"role": "assistant", "content": marked, NOTE: {**note(message), "draft": True}})

    def remind(self, empty: Message) -> None:
        self.add_draft(empty)
        self.add(by_loop("user", REMINDER, {"recovery": "the reply was empty"}))

    def carry_out(self, message: Message) -> bool:
        """Add the message and answer each of its calls. Returns whether any of them was worth making."""
        self.add(message)
        handled: list[Handled] = []
        try:
            for name, proposed in calls(message):
                handled.append(self.proposals.handle(name, proposed, self.messages, note(message)))
                self._add_result(name, handled[-1])
        finally:  # after an interrupt too, every call has its answer, so the transcript can be continued
            for name, _ in calls(message)[len(handled) :]:
                self._add_result(name, Handled(failure(STOPPED), {"decision": "stopped"}))
        return not all(call.stalled for call in handled)

    def _add_result(self, name: str, handled: Handled) -> None:
        noted = {**handled.noted, "ok": handled.envelope.ok}
        self.add({"role": "tool", "tool_name": name, "content": handled.envelope.content, NOTE: noted})

    def last_word(self) -> list[Message] | None:
        """A model that goes on calling with results in hand is asked once more, with no tools to call."""
        if not self.helped or not any(results(self.messages[last_question(self.messages) :])):
            return None
        self.add(by_loop("user", LAST_WORD, {"recovery": "the model kept repeating or inventing calls"}))
        reply = self.ask_model(Request(self._view()))
        return None if calls(reply) or is_empty(reply["content"]) else self.finish(reply)

    def finish(self, message: Message, beside: Sequence[str] = ()) -> list[Message]:
        """End with this answer, marked, and with any lines that belong beside it."""
        answer = message["content"]
        findings = lines_of(reviewed(answer, self.messages))
        noted = {**note(message), "stop": "answered", "answer": answer, "findings": findings}
        noted |= {"beside": list(beside)} if beside else {}
        self.add(message | {"content": with_markers(answer, [*findings, *beside]), NOTE: noted})
        return self.messages

    def stop(self, stop: Stop, reason: str) -> list[Message]:
        """End without an answer."""
        self.add(by_loop("assistant", reason, {"stop": stop}))
        return self.messages


def by_loop(role: str, text: str, noted: Note) -> Message:
    """What the loop writes is neither evidence nor the person's words."""
    return {"role": role, "content": text, NOTE: {"origin": "loop", **noted}}
