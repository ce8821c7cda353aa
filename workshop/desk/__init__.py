"""The desk, a proposer beside the model: the model fills in a form, and code does the rest.

Code proposes the calls that lead to what is wanted, and states the records. A question that the records
cannot answer is passed on to the model.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from workshop import settings
from workshop.desk import prompt
from workshop.desk.form import OTHER, Form, as_typed, read_form, schema
from workshop.desk.question import read_question
from workshop.desk.route import Route
from workshop.desk.statement import statement
from workshop.errors import NotRecorded
from workshop.loop.model import ModelProposer, with_note
from workshop.loop.repair import is_empty
from workshop.models import Request
from workshop.transcript import Message, calls, note, persons_words

FORM_TOKENS = 200


@dataclass(frozen=True)
class Desk:
    model: ModelProposer

    def __call__(self, messages: list[Message]) -> Iterator[Message]:
        tools = self.model.tools
        if not persons_words(messages[-1:]) or not any(tool.is_search for tool in tools.values()):
            yield from self.model(messages)
            return
        form = yield from self._filled_form(messages)
        if not form:
            return
        question = read_question(form, messages, tools)
        if question.needs_no_records:
            yield from self._answer_unaided(messages, question.language)
            return
        route = Route(question, messages, tools)
        yield from route.look_up()
        if route.answers_the_question:
            yield statement(route)
        else:
            yield from self.model(messages)

    def _filled_form(self, messages: list[Message]) -> Generator[Message, None, Form | None]:
        """None if the model gave no form, and has had its turns instead."""
        reply = self._ask_for_form(messages, only_copy=False)
        form = read_form(reply["content"])
        if form and "model" in note(reply) and form.names and not as_typed(form.names, messages):
            yield with_note(reply, {"draft": True, "recovery": "its names were not from the conversation"})
            reply = self._ask_for_form(messages, only_copy=True)
            form = read_form(reply["content"])
        if not form:  # a script may know nothing of forms, and then this was its first turn
            is_a_turn = calls(reply) or note(reply)["origin"] == "scripted"
            yield from self.model(messages, first=reply if is_a_turn else None)
            return None
        yield with_note(reply, {"form": True})
        if "model" not in note(reply):  # the person may name whom she likes
            return form
        names = as_typed(form.names, messages)
        return form._replace(names=names, want=form.want if names or not form.names else [OTHER])

    def _ask_for_form(self, messages: list[Message], only_copy: bool) -> Message:
        tools = self.model.tools
        format = schema(tools, messages, only_copy)
        try:
            return self.model.ask(
                Request(prompt.form_view(messages, tools), format=format, max_tokens=FORM_TOKENS)
            )
        except NotRecorded as no_model:
            if settings.headless():
                raise
            from workshop.desk.by_hand import form_by_hand

            try:
                return form_by_hand(tools)
            except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
                raise no_model from None

    def _answer_unaided(self, messages: list[Message], language: str) -> Iterator[Message]:
        """Thanks, or a general question. Offered tools, a small model would search for it."""
        reply = self.model.ask(Request(prompt.unaided_view(messages, self.model.tools, language)))
        if calls(reply) or is_empty(reply["content"]) or read_form(reply["content"]):
            yield from self.model(messages)
        else:
            yield with_note(reply, {"stop": "answered"})
