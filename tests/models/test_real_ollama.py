"""The three protocols that Ollama speaks. Set TEST_OLLAMA_MODEL to a model of the Ollama on this computer."""

import json
import os

import pytest

from tests.models.conversations import CALCULATOR, FORM_SCHEMA, LOOPS_OWN, calculated, user
from workshop import settings
from workshop.errors import ModelError
from workshop.models import Request, hosted, live_model

MODEL = os.environ.get("TEST_OLLAMA_MODEL")
pytestmark = pytest.mark.skipif(not MODEL, reason="TEST_OLLAMA_MODEL is not set")


@pytest.fixture(autouse=True)
def real_ollama(clean_settings, monkeypatch):
    del os.environ["OLLAMA_HOST"]
    settings.override(tier="4b")
    os.environ.update(OPENAI_BASE_URL=f"{settings.ollama_url()}/v1", ANTHROPIC_BASE_URL=settings.ollama_url())
    os.environ.update(OPENAI_API_KEY="not-a-real-key", ANTHROPIC_API_KEY="not-a-real-key")
    monkeypatch.setattr(hosted, "REASONING_TOKENS", 0)


@pytest.mark.parametrize("prefix", ["", "openai:", "anthropic:"])
def test_the_model_reads_the_result_of_a_call_that_the_loop_made(prefix):
    *history, result = [*LOOPS_OWN, *calculated("6 * 7")]
    model = live_model(prefix + MODEL)
    short, long = (
        model.chat(Request([*history, result | {"content": content}], [CALCULATOR], max_tokens=16))
        for content in ("42", "42, " * 20)
    )
    assert long.tokens_read > short.tokens_read + 20
    assert short.tokens_written


@pytest.mark.parametrize("prefix", ["", "openai:"])
def test_a_schema_binds_the_reply(prefix):
    request = Request(
        [user("As JSON: we want the viaf, about Ida Senn.")], format=FORM_SCHEMA, max_tokens=120
    )
    form = json.loads(live_model(prefix + MODEL).chat(request).content)
    assert set(form) == {"want", "about"}
    assert set(form["want"]) <= {"viaf", "gnd"}


def test_a_chat_that_is_too_long_is_refused_and_not_cut():
    pages = " ".join(map(str, range(3000)))
    with pytest.raises(ModelError, match="too long"):
        live_model(MODEL).chat(Request([user(pages), {"role": "assistant", "content": "Yes."}, user("Hi")]))
