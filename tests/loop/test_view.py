import datetime
import json
import os
from typing import Annotated

import pytest

from tests.loop.helpers import Run
from tests.servers import serving
from workshop import settings
from workshop.loop.view import tokens
from workshop.models import Ollama, ScriptedModel, call
from workshop.tools import TOOLS, Returns, Takes, conversation, model_view, run_tool_loop

CHAIN = [
    call("search_gnd", name="Annemarie Schwarzenbach"),
    call("linked_ids", gnd="118997718"),
    "It is 012274.",
]
QUESTION = "What is the HLS id of Annemarie Schwarzenbach?"


def test_each_request_of_the_plain_loop_begins_with_the_one_before():
    first, second, third = Run(CHAIN, QUESTION, recover=False).model.requests
    assert first.tools == second.tools == third.tools
    assert second.messages[:1] == first.messages
    assert third.messages[:3] == second.messages


def test_no_hit_is_hidden_but_the_fields_that_a_tool_omits_are():
    sent = Run(CHAIN, QUESTION).last_sent(1)
    assert "Bettina" in sent and "category" not in sent


@pytest.mark.parametrize("recover", [True, False])
def test_the_view_has_no_notes_no_markers_and_nothing_volatile(recover):
    run = Run([CHAIN[0], "It is 1595223-8."])
    sent = json.dumps(model_view(run.messages, TOOLS, recover))
    assert "UNVERIFIED" in run.answer
    assert not any(word in sent for word in ["workshop", "UNVERIFIED", "fixture", "compiled"])


@pytest.mark.parametrize("recover", [True, False])
@pytest.mark.parametrize("filler", ["wort ", "118997718 ", "Ж", '{"a": 1}, '])
def test_huge_results_are_shortened_visibly_and_the_question_stays(recover, filler):
    def dump(part: int):
        return filler * 20_000

    settings.override(tier="4b")
    run = Run(
        [*(call("dump", part=part) for part in range(4)), "Done."], "My question", [dump], recover=recover
    )
    sent = run.model.requests[-1].messages
    assert sent[0]["content"] == "My question"
    assert all("Shortened" in message["content"] for message in sent if message["role"] == "tool")
    assert sum(tokens(message["content"]) for message in sent) < 4096 - 400
    assert len(run.results[0]["content"]) == 20_000 * len(filler)


def test_no_more_is_sent_than_the_model_itself_can_take():
    def ollama(exchange):
        own = {"model_info": {"general.architecture": "tiny", "tiny.context_length": 2048}}
        exchange.reply(own if exchange.path == "/api/show" else {"message": {"content": "Hi."}, "done": True})

    talk = [{"role": role, "content": "word " * 300} for _ in range(10) for role in ("user", "assistant")]
    with serving(ollama) as server:
        os.environ["OLLAMA_HOST"] = server.url
        run_tool_loop([*talk, {"role": "user", "content": "And?"}], [], Ollama("tiny"))
    sent = json.loads(server.seen[-1].body)["messages"]
    assert 300 < sum(tokens(message["content"]) for message in sent) < 2048 - 400


def test_a_long_chat_loses_its_oldest_exchanges_and_never_its_system_prompt():
    settings.override(tier="4b")
    system, question = conversation("The latest question")
    talk = [
        {"role": role, "content": f"{n} " + "word " * 300}
        for n in range(20)
        for role in ("user", "assistant")
    ]
    run_tool_loop([system, *talk, question], TOOLS, model := ScriptedModel(["Hi."]), recover=False)
    sent = model.requests[0].messages
    assert (sent[0], sent[1]["role"], sent[-2], sent[-1]) == (system, "user", talk[-1], question)
    assert len(sent) < len(talk)


@pytest.mark.parametrize(
    "value", [{"results": 5}, {"results": None}, {"results": ["a"]}, [[]], None, "\ud800", {"label": 7}]
)
def test_any_result_and_any_type_of_argument_can_be_viewed(value):
    def find(day: datetime.date) -> Annotated[str, Returns("barcode")]:
        return value

    def locate(code: Annotated[str, Takes("barcode")]):
        return "KJ 12"

    replies = [call("find", day="1908-05-23"), call("locate", code="B-1"), "Nothing.", "Nothing."]
    run = Run(replies, "Which barcode came on that day?", [find, locate])
    assert (run.decisions[:2], run.stop) == (["approved", "invalid"], "answered")
