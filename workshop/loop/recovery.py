"""Stepping in when the model stalls, narrates or answers too early.

Recovery asks nothing until the model has had its own turn. Its proposals pass the gate like any other, and
where it cannot help, the model's own answer stands and is marked.
"""

import re
from contextlib import suppress

from workshop.errors import ModelError
from workshop.loop.fitting import words
from workshop.loop.goal import route
from workshop.loop.names import is_named
from workshop.loop.questions import (
    NoUsableReply,
    ask_answer,
    ask_arguments,
    ask_from_results,
    ask_record,
    ask_tool,
)
from workshop.loop.repair import is_empty
from workshop.loop.run import MOST_STALLS, Run
from workshop.loop.shortfall import shortfall, states_all
from workshop.loop.situation import Lead, Record, Situation
from workshop.loop.statements import namesakes, not_found, retrieved
from workshop.loop.tool import Tool
from workshop.transcript import Arguments, Message, calls, persons_words, proposal, results

MOST_PROPOSALS = 6
MOST_SEARCHES = 4
PRONOUN = re.compile(
    r"(?i)\b(his|her|its|their|him|she|he|seine?|ihre?|dessen|deren|son|sa|leur)\b|^(and|und|et)\b"
)


class Recovery:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.active = "narrow_questions" in run.measures
        self.proposals = 0
        self.draft: Message | None = None
        """The model's own answer, until it goes into the transcript or is used."""
        self.why = ""
        self.had_answer = 0
        """How many records were ready to answer from before the latest turn."""
        self.searches = 0

    def after_calls(self, stalled: bool) -> Message | None:
        """An answer to end the run with, or None to let the model go on."""
        if not self.active:
            return None
        situation, invented = self._situation(), self.run.invented
        if (lead := situation.namesakes()) and not situation.asks_more():
            self.why = "nothing in the question tells the records apart"
            return self._state(namesakes(lead))
        had_answer, self.had_answer = self.had_answer, len(situation.settled())
        if had_answer and had_answer == self.had_answer and situation.searches and not situation.asks_more():
            return self._step_in("the model went on with the answer in hand")
        if not stalled:
            return None
        why = "the model invented an identifier" if invented else "the model repeated a call"
        before = self.proposals
        answer = self._step_in(why) if self._may_look_up(situation) else None
        if answer or self.proposals > before:
            return answer
        has_result = any(results(situation.messages)) and not (situation.goal.wanted or invented)
        return self._answer_without_tools(why) if has_result or self.run.stalls >= MOST_STALLS else None

    def after_text(self, reply: Message) -> Message | None:
        """The answer to end the run with: this reply or a better one. None lets the model go on."""
        situation = self._situation()
        if not self.active or not self._may_look_up(situation) or not (why := shortfall(reply, situation)):
            return reply
        self.draft, before = reply, self.proposals
        answer = self._step_in(why)
        self.draft = None
        return answer or (None if self.proposals > before and not situation.goal.wanted else reply)

    def _situation(self) -> Situation:
        return Situation(self.run.messages, self.run.tools)

    def _may_look_up(self, situation: Situation) -> bool:
        return situation.goal.look_ups_allowed and "refused" not in situation.decisions

    def _step_in(self, why: str) -> Message | None:
        self.why = why
        with suppress(NoUsableReply, ModelError):
            while self._may_look_up(situation := self._situation()):
                if not situation.goal.wanted:
                    self._start_off(situation)
                    return None
                if answer := self._next_step(situation):
                    return answer
        return None

    def _start_off(self, situation: Situation) -> None:
        """No identifier was asked for, so the goal is unknown: help with one call and hand back."""
        question, tools = situation.goal.question, self.run.tools
        if self.run.invented:
            steps = route(tools, situation.goal.given, self.run.invented[-1])
            tool = steps[0] if steps and not situation.searches else None
        else:
            readers = [tool for tool in tools.values() if not tool.writes and not tool.needs]
            tool = ask_tool(self.run, question, readers) if self.draft and readers else None
        if tool:
            self._propose(tool, ask_arguments(self.run, question, tool, situation.goal.given))

    def _next_step(self, situation: Situation) -> Message | None:
        """Make one proposal toward the goal, or end with an answer."""
        goal, lead = situation.goal, situation.open_lead()
        if records := situation.settled():
            return self._answer(situation, records)
        if failed := situation.failure():
            return self._state(f"The look-up failed, so the question is still open: {failed}")
        if lead is None:
            first = route(self.run.tools, goal.given, goal.wanted[0])[0]
            self._propose(first, ask_arguments(self.run, self._asked(), first, goal.given))
        elif lead.match and len(lead.records) > 1:
            return self._state(namesakes(lead))
        elif lead.match:
            return self._follow(situation, lead.records[0])
        elif not self._search_again(situation, lead):
            record = ask_record(self.run, goal.question, lead.records) if lead.records else None
            return self._follow(situation, record) if record else self._state(not_found(lead))
        return None

    def _follow(self, situation: Situation, record: Record) -> Message | None:
        if not (steps := situation.steps_left(record)):
            return self._answer(situation, [record])
        self._propose(steps[0], ask_arguments(self.run, self._asked(), steps[0], record.identifiers))
        return None

    def _asked(self) -> str:
        """The question, with the one before it if it may lean on that: "And her HLS id?"."""
        asked = persons_words(self.run.messages)
        return " ".join(asked[-2:]) if PRONOUN.search(asked[-1]) else asked[-1]

    def _search_again(self, situation: Situation, lead: Lead) -> bool:
        """A search that found nothing may have had the wrong type, or more than the name in it."""
        if not lead.search or "edited" in situation.decisions or self.searches >= MOST_SEARCHES:
            return False
        tool = self.run.tools[lead.search.tool]
        # The first time, the model may confirm its search. Once it has doubted it, it must try something new.
        same = [other.search for other in situation.searches if other.name == lead.name and self.searches]
        tried = [search.arguments for search in same if search and search.tool == tool.name]
        arguments = ask_arguments(self.run, self._asked(), tool, {}, tried)
        if not self._is_worth_proposing(tool, arguments):
            return False
        self.searches += 1
        self._propose(tool, arguments)
        return True

    def _is_worth_proposing(self, tool: Tool, arguments: Arguments) -> bool:
        made_up = tool.is_search and not is_named(str(arguments.get(tool.subject, "")), self._asked())
        return self.proposals < MOST_PROPOSALS and self.run.proposals.is_new(tool, arguments) and not made_up

    def _propose(self, tool: Tool, arguments: Arguments) -> None:
        if not self._is_worth_proposing(tool, arguments):
            raise NoUsableReply
        self.proposals += 1
        self._shelve_draft()
        how = "it was asked for the arguments alone" if tool.subject else "the loop took the next step"
        label = f"{self.why}, so {how}"
        message = self.run.message("", [proposal(tool.name, arguments)], label, own=not tool.subject)
        self.run.carry_out(message, label)

    def _answer(self, situation: Situation, records: list[Record]) -> Message:
        wanted = situation.goal.wanted
        lacks_one = any(kind not in record.identifiers for record in records for kind in wanted)
        # The model would put the question's name on it, and hide that the record bears another.
        renamed = any(record.row and not words(record.label) & words(self._asked()) for record in records)
        if lacks_one or renamed:
            return self._state(retrieved(records, wanted))
        answer = ask_answer(self.run, situation.goal.question, records, wanted)
        if not states_all(answer["content"], records, wanted):
            if self.draft and not is_empty(self.draft["content"]):
                raise NoUsableReply
            return self._state(retrieved(records, wanted))
        self._shelve_draft()
        return self.run.message(
            answer["content"], recovery=f"{self.why}, so it was asked to answer from the record"
        )

    def _answer_without_tools(self, why: str) -> Message | None:
        with suppress(ModelError):
            answer = ask_from_results(self.run)
            if not calls(answer) and not is_empty(answer["content"]):
                return self.run.message(
                    answer["content"], recovery=f"{why}, so it was asked to answer without tools"
                )
        return None

    def _state(self, text: str) -> Message:
        self._shelve_draft()
        return self.run.message(
            text, recovery=f"{self.why}, so the loop states what the tools returned", own=True
        )

    def _shelve_draft(self) -> None:
        if self.draft:
            self.run.add_draft(self.draft)
        self.draft = None
