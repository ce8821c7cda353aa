"""Each maker's real SDK, against a server on loopback."""

import json
import os

import pytest

from tests.servers import serving
from workshop import settings
from workshop.models import Request, choose_model, live_model
from workshop.models.hosted import PROVIDERS, Hosted
from workshop.models.replay import Recorder
from workshop.tools import calculator, run_tool_loop
from workshop.transcript import note

KEY = "secret-key-of-this-test-4711"
QUESTION = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "What is 6 * 7?"}]
SUM = {"expression": "6 * 7"}
ANSWER = "42, says GND 1595223-8."
ADDRESSES = {
    "openai": "OPENAI_BASE_URL",
    "anthropic": "ANTHROPIC_BASE_URL",
    "gemini": "GOOGLE_GEMINI_BASE_URL",
}


def openai_reply(first):
    call = {"id": "x", "type": "function", "function": {"name": "calculator", "arguments": json.dumps(SUM)}}
    message = {"content": None, "tool_calls": [call]} if first else {"content": ANSWER}
    return {"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}]}


def anthropic_reply(first):
    block = (
        {"type": "tool_use", "id": "x", "name": "calculator", "input": SUM}
        if first
        else {"type": "text", "text": ANSWER}
    )
    return {
        "type": "message",
        "role": "assistant",
        "content": [block],
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def gemini_reply(first):
    part = (
        {"functionCall": {"name": "calculator", "args": SUM}, "thoughtSignature": "c2lnbmVk"}
        if first
        else {"text": ANSWER}
    )
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


REPLIES = {"openai": openai_reply, "anthropic": anthropic_reply, "gemini": gemini_reply}


@pytest.fixture
def service(provider):
    pytest.importorskip(PROVIDERS[provider].module)
    with serving(lambda exchange: exchange.reply(REPLIES[provider](len(server.seen) == 1))) as server:
        os.environ.update({ADDRESSES[provider]: server.url, PROVIDERS[provider].key_variable: KEY})
        yield server


def round_trip(provider, service):
    run_tool_loop(QUESTION, [calculator], f"{provider}:model", lambda _, arguments: arguments)
    return json.loads(service.seen[1].body)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_gate_and_the_checks_are_the_same(provider, service):
    shown = []
    transcript = run_tool_loop(QUESTION, [calculator], f"{provider}:model", lambda *call: shown.append(call))
    assert shown == [("calculator", SUM)]
    assert "refused" in service.seen[1].body.decode()
    assert "[UNVERIFIED: 1595223-8" in transcript[-1]["content"]


@pytest.mark.parametrize("provider", ["openai"])
def test_openai_gets_a_json_string_and_a_call_id(provider, service):
    *_, proposal, result = round_trip(provider, service)["messages"]
    assert proposal["tool_calls"][0]["function"]["arguments"] == '{"expression": "6 * 7"}'
    assert result == {"role": "tool", "tool_call_id": proposal["tool_calls"][0]["id"], "content": "42"}


@pytest.mark.parametrize("provider", ["anthropic"])
def test_anthropic_gets_the_result_in_a_user_message(provider, service):
    sent = round_trip(provider, service)
    _, proposal, result = sent["messages"]
    assert (sent["system"], result["role"]) == ("Be brief.", "user")
    assert result["content"] == [
        {"type": "tool_result", "tool_use_id": proposal["content"][0]["id"], "content": "42"}
    ]


@pytest.mark.parametrize("provider", ["gemini"])
def test_gemini_gets_its_signature_back_with_the_result(provider, service):
    _, proposal, result = round_trip(provider, service)["contents"]
    assert proposal["parts"][0]["thoughtSignature"] == "c2lnbmVk"
    assert result["parts"][0]["functionResponse"] == {"name": "calculator", "response": {"output": "42"}}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_narrow_question_carries_its_schema(provider, service):
    live_model(f"{provider}:model").chat(
        Request(QUESTION, format={"type": "object", "required": ["shelfmark"]})
    )
    assert b"shelfmark" in service.seen[0].body


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_key_reaches_no_recording_and_no_error(provider, service, tmp_path, capsys):
    run_tool_loop(
        QUESTION, [calculator], Recorder(Hosted(f"{provider}:model"), tmp_path), lambda _, given: given
    )
    recordings = [path.read_text("utf-8") for path in tmp_path.rglob("*.json")]
    service.answer = lambda exchange: exchange.reply(
        {"error": {"message": f"Wrong key {KEY}, or sec***4711."}}, 401
    )
    failed = run_tool_loop(QUESTION, [calculator], f"{provider}:model")
    assert (len(recordings), note(failed[-1])["stop"]) == (2, "model_error")
    assert "4711" not in "".join(recordings) + json.dumps(failed[-1]["content"]) + capsys.readouterr().out


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_missing_key_names_its_variable(provider):
    assert PROVIDERS[provider].key_variable in run_tool_loop(QUESTION, [], f"{provider}:model")[-1]["content"]


@pytest.mark.parametrize("provider", ["openai"])
def test_a_key_alone_sends_nothing_to_a_hosted_model(provider, service):
    for replay in ("auto", "never"):
        settings.override(replay=replay)
        run_tool_loop(QUESTION, [calculator])
        assert not isinstance(choose_model(), Hosted)
    assert not service.seen
