import json

from tests.loop.helpers import Person
from workshop.models import ScriptedModel
from workshop.tools import TOOLS, conversation, run_tool_loop


def form(names, *want, type="person", which=""):
    names = [names] if isinstance(names, str) else names
    return json.dumps({"language": "English", "names": names, "type": type, "want": want, "which": which})


class Talk:
    """A conversation. Each turn is a question and the model's scripted replies to it."""

    def __init__(self, *turns, tools=TOOLS, person=None, **options):
        self.model = ScriptedModel([reply for _, *replies in turns for reply in replies])
        self.person, self.messages = person or Person(), conversation("")[:1]
        for question, *_ in turns:
            asked = [*self.messages, {"role": "user", "content": question}]
            self.messages = run_tool_loop(asked, tools, self.model, self.person, **options)
        self.answer = self.messages[-1]["content"]
        self.lines = [line for line in self.answer.splitlines() if not line.startswith("Source: ")]

    @property
    def called(self):
        return [name for name, _ in self.person.shown]
