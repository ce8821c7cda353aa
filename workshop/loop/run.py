"""One run of the loop: its transcript, and the steps that add to it."""

import json
import time
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from workshop.checks import check_answer, mark_answer
from workshop.checks.identifiers import find_identifiers
from workshop.display.live import streaming
from workshop.errors import NobodyThere, ToolError
from workshop.loop.dispatch import Envelope, dispatch, failure
from workshop.loop.gate import Gate
from workshop.loop.goal import Tools
from workshop.loop.measures import Measures
from workshop.loop.repair import repaired
from workshop.loop.situation import Situation, is_sourced
from workshop.loop.tool import Tool
from workshop.loop.view import view
from workshop.models import Model, Reply, Request
from workshop.transcript import NOTE, Arguments, Message, Note, Stop, calls, note

MOST_STALLS = 2
REMINDER = "Your reply was empty. Call a tool or answer the question."
CUT_OFF = "(The reply was cut off here. Ask for less at once.)"
NOT_RUN = {
    "refused": "The person refused this call, so it did not run. Do not propose it again.",
    "suggested": "This call was passed on as a suggestion. It did not run.",
}


class Invented(ToolError):
    """A call rests on an identifier that neither the person nor a tool supplied."""

    def __init__(self, value: str, kind: str) -> None:
        super().__init__(
            f"{value} came from neither the person nor a tool, so the call did not run. Search first."
        )
        self.kind = kind


class Run:
    def __init__(
        self,
        messages: Sequence[Message],
        tools: Tools,
        model: Model,
        gate: Gate,
        measures: Measures,
        timeout: float,
    ) -> None:
        self.messages = deepcopy(list(messages))
        self.tools, self.model, self.gate, self.measures, self.timeout = tools, model, gate, measures, timeout
        self.turns = 0
        self.stalls = 0
        self.reminded = False
        self.invented: list[str] = []
        """The kind of each invented identifier in the latest turn."""
        self._decided: dict[str, str] = {}  # for each call, what to tell a model that proposes it again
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
        reply = self.chat(request or Request(view(self.messages, self.tools, self.measures), schemas))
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
        return {
            "role": "assistant",
            "content": text,
            **({"tool_calls": list(proposed)} if proposed else {}),
            NOTE: noted,
        }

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
        self.add(
            {"role": "user", "content": REMINDER, NOTE: {"origin": "loop", "recovery": "the reply was empty"}}
        )

    def take_turn(self, message: Message) -> bool:
        """Carry out the model's own calls. Returns whether it stalled, which uses up no turn."""
        self.invented = []
        repeated = [noted["decision"] for noted in self.carry_out(message)].count("repeated")
        stalled = repeated + len(self.invented) == len(calls(message))
        self.stalls += stalled
        self.turns += not stalled
        return stalled

    def carry_out(self, message: Message, recovery: str = "") -> list[Note]:
        """Add the message and answer each of its calls, one at a time. Returns the notes of the answers."""
        self.add(message)
        start = len(self.messages)
        try:
            for name, proposed in calls(message):
                self._answer(name, *self._handle(name, proposed, recovery))
        except (KeyboardInterrupt, NobodyThere):  # answer the rest, so that the transcript can be continued
            for name, _ in calls(message)[len(self.messages) - start :]:
                self._answer(
                    name,
                    failure("The run was stopped before this call had a result."),
                    {"decision": "refused"},
                )
            raise
        return [note(answer) for answer in self.messages[start:]]

    def _answer(self, name: str, envelope: Envelope, noted: Note) -> None:
        self.add(
            {
                "role": "tool",
                "tool_name": name,
                "content": envelope.content,
                NOTE: {**noted, "ok": envelope.ok},
            }
        )

    def _handle(self, name: str, proposed: Any, recovery: str) -> tuple[Envelope, Note]:
        """A proposal's way: validation, gate, tool."""
        try:
            tool, arguments = self._validated(name, proposed)
        except Invented as error:
            self.invented.append(error.kind)
            return failure(error), {"decision": "invalid", "recovery": "stopped an invented identifier"}
        except Exception as error:  # a learner's own check may raise anything
            return failure(error), {"decision": "invalid"}
        if earlier := self._decided.get(key := self._key(tool, arguments)):
            return failure(earlier), {"decision": "repeated", "recovery": "did not repeat a call"}
        decision, allowed = self.gate.decide(tool, arguments, recovery)
        noted: Note = {"decision": decision}
        if arguments != proposed:
            noted["recovery"] = "the arguments were mended or rewritten before the gate"
        if allowed is None:
            self._decided[key] = NOT_RUN[decision]
            return failure(NOT_RUN[decision]), noted
        try:
            arguments = tool.validated(allowed) if decision == "edited" else arguments
        except Exception as error:
            return failure(f"The person's correction did not run: {error}"), {"decision": "invalid"}
        started = time.perf_counter()
        envelope = dispatch(tool, arguments, self.timeout)
        self._remember(tool, [key, self._key(tool, arguments)], envelope)
        return envelope, noted | {"arguments": arguments, "seconds": time.perf_counter() - started}

    def _validated(self, name: str, proposed: Any) -> tuple[Tool, Arguments]:
        if name not in self.tools:
            raise ToolError(f"Unknown tool {name!r}. The tools are: {', '.join(self.tools) or 'none'}.")
        tool = self.tools[name]
        if "narrow_questions" in self.measures:
            self._refuse_invented(tool, tool.unwrapped(proposed))
        return tool, tool.validated(proposed)

    def _refuse_invented(self, tool: Tool, arguments: Arguments) -> None:
        for name, parameter in tool.parameters.items():
            given = arguments.get(name)
            for text in [
                str(item).strip() for item in (given if isinstance(given, list) else [given]) if item
            ]:
                whole = [found for found in find_identifiers(text) if parameter.takes or found.value == text]
                kind = parameter.takes or (whole[0].kind if whole and tool.returns else None)
                if kind and not is_sourced(whole[0].value if whole else text, self.messages):
                    raise Invented(text, kind)

    def _key(self, tool: Tool, arguments: Arguments) -> str:
        return json.dumps([tool.name, tool.with_defaults(arguments)], sort_keys=True, default=str)

    def is_new(self, tool: Tool, arguments: Arguments) -> bool:
        return self._key(tool, arguments) not in self._decided

    def _remember(self, tool: Tool, keys: list[str], envelope: Envelope) -> None:
        if tool.writes:  # what was read before a write may read differently now
            kept = {key for key, told in self._decided.items() if told in NOT_RUN.values()}
            writers = tuple(f'["{name}",' for name, other in self.tools.items() if other.writes)
            self._decided = {
                k: told for k, told in self._decided.items() if k in kept or k.startswith(writers)
            }
        told = (
            "You already have this call's result. Answer from it."
            if envelope.ok
            else "This call already failed."
        )
        self._decided |= dict.fromkeys(keys, told)

    def finish(self, message: Message) -> list[Message]:
        """End with this answer, marked."""
        answer = message["content"]
        findings = [finding.line for finding in check_answer(answer, self.messages)]
        noted = {**note(message), "stop": "answered", "answer": answer, "findings": findings}
        self.add(message | {"content": mark_answer(answer, self.messages), NOTE: noted})
        return self.messages

    def stop(self, stop: Stop, reason: str) -> list[Message]:
        """End without an answer."""
        self.add({"role": "assistant", "content": reason, NOTE: {"origin": "loop", "stop": stop}})
        return self.messages
