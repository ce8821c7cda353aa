"""Models that think, as Ollama serves them."""

import json
import os

import pytest

from tests.models.conversations import FORM_SCHEMA, user
from tests.servers import serving
from workshop.models import Ollama, Request, ollama

ANSWER = '{"want": [], "about": ["Ida Senn"]}'
THOUGHTS = [f"step {number} " for number in range(900)]


def always_thinks(body):
    """As gpt-oss: `think: false` is ignored, and with a schema it gives nothing at all."""
    if body["think"] is False and "format" in body:
        return []
    return [*({"thinking": word} for word in THOUGHTS), {"content": ANSWER}]


def thinks_aloud(body, words=THOUGHTS):
    """As some tags of Qwen3: told not to think, it does so in the text."""
    if body["think"] is False:
        return [{"content": word} for word in [*words, "</think>", ANSWER]]
    return always_thinks(body)


def thinks_aloud_briefly(body):
    return thinks_aloud(body, THOUGHTS[:5])


def takes_no_level(body):
    return (
        'think value "low" is not supported for this model' if body["think"] == "low" else always_thinks(body)
    )


@pytest.fixture
def serve(monkeypatch):
    """`serve(behaviour)` gives the list of the chat requests that will arrive."""
    monkeypatch.setattr(ollama, "_thinkers", {})

    def answer(exchange):
        if exchange.path == "/api/show":
            return exchange.reply({"capabilities": server.capabilities})
        server.asked.append(body := json.loads(exchange.body))
        if isinstance(tokens := server.behaviour(body), str):
            return exchange.reply({"error": tokens}, 400)
        most = body["options"]["num_predict"]
        last = {"done": True, "done_reason": "length" if len(tokens) > most else "stop"}
        return exchange.reply("\n".join(map(json.dumps, [*({"message": t} for t in tokens[:most]), last])))

    def start(behaviour, capabilities=("completion", "thinking")):
        server.behaviour, server.capabilities, server.asked = behaviour, capabilities, []
        return server.asked

    with serving(answer) as server:
        os.environ["OLLAMA_HOST"] = server.url
        yield start


@pytest.mark.parametrize("schema", [None, FORM_SCHEMA], ids=["text", "schema"])
@pytest.mark.parametrize("behaviour", [always_thinks, thinks_aloud, thinks_aloud_briefly, takes_no_level])
def test_a_model_that_must_think_gets_room_for_it_and_is_found_out_once(serve, behaviour, schema):
    asked, request = serve(behaviour), Request([user("Who?")], format=schema, max_tokens=60)
    first = Ollama("thinker").chat(request)
    asked.clear()
    assert Ollama("thinker").chat(request) == first
    assert (first.content, first.cut_off, len(asked)) == (ANSWER, False, 1)
    assert asked[0]["options"]["num_ctx"] - 8192 == asked[0]["options"]["num_predict"] - 60 > len(THOUGHTS)


def test_a_model_that_can_do_without_thinking_does(serve):
    asked = serve(lambda body: [{"content": ANSWER}])
    assert Ollama("thinker").chat(Request([user("Who?")])).content == ANSWER
    assert [body["think"] for body in asked] == [False]


def test_a_model_that_cannot_think_is_never_told_to(serve):
    asked = serve(lambda body: [], capabilities=["completion"])
    assert Ollama("plain").chat(Request([user("Who?")])).content == ""
    assert [body["think"] for body in asked] == [False]


def test_the_room_for_thoughts_does_not_lengthen_the_answer(serve):
    serve(lambda body: [{"thinking": "Hm."}, *({"content": word} for word in THOUGHTS)])
    reply = Ollama("thinker").chat(Request([user("Who?")], max_tokens=60))
    assert (reply.content, reply.cut_off) == ("".join(THOUGHTS[:60]), True)
