import json

from workshop.models import ScriptedModel
from workshop.tools import TOOLS, run_tool_loop
from workshop.transcript import note


class Person:
    """Stands at the gate and keeps what was shown. Approves once the given decisions are used up."""

    def __init__(self, *decisions):
        self.decisions, self.shown = list(decisions), []

    def __call__(self, name, arguments):
        self.shown.append((name, arguments))
        return self.decisions.pop(0) if self.decisions else arguments


class Run:
    def __init__(self, replies, question="Help me.", tools=TOOLS, person=None, **options):
        self.model, self.person = ScriptedModel(replies), person or Person()
        self.messages = run_tool_loop(
            [{"role": "user", "content": question}], tools, self.model, self.person, **options
        )
        self.answer, self.stop = self.messages[-1]["content"], note(self.messages[-1])["stop"]
        self.said = note(self.messages[-1]).get("answer")
        self.results = [message for message in self.messages if message["role"] == "tool"]
        self.decisions = [note(message)["decision"] for message in self.results]
        self.recoveries = [
            note(message)["recovery"] for message in self.messages if "recovery" in note(message)
        ]

    def error(self, place=0):
        return json.loads(self.results[place]["content"])["error"]

    def last_sent(self, request=-1):
        return self.model.requests[request].messages[-1]["content"]
