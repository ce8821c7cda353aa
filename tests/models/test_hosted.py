"""Each maker's real SDK, against a server on loopback that enforces the provider's rules."""

import json
import os

import pytest

from tests.models.conversations import CALCULATOR, FORM_SCHEMA, LOOPS_OWN, calculated, user
from tests.models.provider_rules import ANSWER, FORM, SUM, THINKING
from workshop import settings
from workshop.errors import ModelError
from workshop.models import Request, choose_model, live_model
from workshop.models.hosted import PROVIDERS, Hosted
from workshop.models.replay import Recorder
from workshop.tools import calculator, run_tool_loop
from workshop.transcript import calls, note

QUESTION = [{"role": "system", "content": "Be brief."}, user("What is 6 * 7?")]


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
    sent = round_trip(provider, service)
    *_, proposal, result = sent["input"]
    assert proposal["arguments"] == '{"expression": "6 * 7"}'
    assert result == {"type": "function_call_output", "call_id": proposal["call_id"], "output": "42"}
    assert (sent["store"], sent["tools"][0]["strict"]) == (False, False)


@pytest.mark.parametrize("provider", ["anthropic"])
def test_anthropic_gets_the_result_in_a_user_message(provider, service):
    sent = round_trip(provider, service)
    _, proposal, result = sent["messages"]
    assert (sent["system"], result["role"]) == ("Be brief.", "user")
    assert result["content"] == [
        {"type": "tool_result", "tool_use_id": proposal["content"][-1]["id"], "content": "42"}
    ]


@pytest.mark.parametrize("provider", ["gemini"])
def test_gemini_gets_its_signature_and_its_id_back_with_the_result(provider, service):
    _, proposal, result = round_trip(provider, service)["contents"]
    assert proposal["parts"][0]["thoughtSignature"] == "c2lnbmVk"
    assert result["parts"][0]["functionResponse"] == {
        "id": "call-7",
        "name": "calculator",
        "response": {"output": "42"},
    }


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_form_carries_its_schema_and_comes_back_as_bare_json(provider, service):
    assert live_model(f"{provider}:model").chat(Request(LOOPS_OWN, format=FORM_SCHEMA)).content == FORM
    assert b"maxLength" in service.seen[0].body


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_loops_own_calls_and_the_models_share_a_history(provider, service):
    model = live_model(f"{provider}:model")
    reply = model.chat(Request(LOOPS_OWN, [CALCULATOR]))
    assert calls({"tool_calls": reply.tool_calls}) == [("calculator", SUM)]
    later = [*calculated("6 * 7"), *calculated("84 / 2")]
    for kept in (LOOPS_OWN, LOOPS_OWN[-1:]):  # the loop may leave out earlier exchanges
        assert model.chat(Request([*kept, *later], [CALCULATOR])).content == ANSWER


@pytest.mark.parametrize("provider", ["anthropic", "gemini"])
def test_a_call_without_the_models_reasoning_is_refused(provider, service):
    with pytest.raises(ModelError, match=r"thinking|thought_signature"):
        live_model(f"{provider}:model").chat(Request([*QUESTION, *calculated("6 * 7")], [CALCULATOR]))


@pytest.mark.parametrize("provider", ["anthropic"])
def test_anthropic_gets_its_thinking_back_once_even_if_the_call_was_mended(provider, service):
    model = live_model("anthropic:model")
    model.chat(Request(QUESTION, [CALCULATOR]))
    model.chat(Request([*QUESTION, *calculated("6*7"), *calculated("84 / 2")], [CALCULATOR]))
    _, mended, _, loops_own, _ = json.loads(service.seen[1].body)["messages"]
    assert (mended["content"][:-1], loops_own["content"][:-1]) == (THINKING, [])


@pytest.mark.parametrize("provider", ["openai"])
def test_openai_answers_under_a_schema_that_is_not_an_objects(provider, service):
    request = Request(QUESTION, format={"type": "string", "enum": ["yes", "no"]})
    assert live_model("openai:model").chat(request).content == '"yes"'


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_reply_of_null_is_an_empty_one(provider, service):
    nothing = {"output": None, "content": None, "usage": {"input_tokens": 1, "output_tokens": 0}}
    service.answer = lambda exchange: exchange.reply(nothing)
    assert live_model(f"{provider}:model").chat(Request(QUESTION)).content == ""


@pytest.mark.parametrize("provider", ["openai"])
def test_openai_says_when_it_was_cut_off_or_failed(provider, service):
    service.answer = lambda exchange: exchange.reply({"status": "incomplete", "output": []})
    assert live_model("openai:model").chat(Request(QUESTION)).cut_off
    service.answer = lambda exchange: exchange.reply({"error": {"message": "Overloaded."}, "output": []})
    with pytest.raises(ModelError, match="Overloaded"):
        live_model("openai:model").chat(Request(QUESTION))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_key_reaches_no_recording_and_no_error(provider, service, tmp_path, capsys):
    run_tool_loop(
        QUESTION, [calculator], Recorder(Hosted(f"{provider}:model"), tmp_path), lambda _, given: given
    )
    recordings = [path.read_text("utf-8") for path in tmp_path.rglob("*.json")]
    service.answer = lambda exchange: exchange.reply(
        {"error": {"message": f"Wrong key {os.environ[PROVIDERS[provider].key_variable]}, or sec***4711."}},
        401,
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
