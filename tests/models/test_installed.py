"""Which model answers, given what Ollama has."""

import json
import os

import pytest

import workshop
from tests.models.conversations import user
from tests.servers import serving
from workshop import settings
from workshop.course.opening import status_line
from workshop.errors import ModelError
from workshop.models import Request, choose_model, open_model, required_model
from workshop.models.ollama import pull

SHOWN = {
    "all-minilm:latest": {"capabilities": ["embedding"]},
    "large:cloud": {"capabilities": ["completion"], "remote_host": "https://models.example"},
}


@pytest.fixture
def ollama():
    def answer(exchange):
        if exchange.path == "/api/show":
            return exchange.reply(
                SHOWN.get(json.loads(exchange.body)["model"], {"capabilities": ["completion"]})
            )
        if exchange.path == "/api/pull":
            return exchange.reply(f'{{"status": "pulling manifest"}}\n{json.dumps({"error": server.error})}')
        return exchange.reply({"models": [{"name": name, "model": name} for name in server.names]})

    with serving(answer) as server:
        os.environ["OLLAMA_HOST"] = server.url
        yield server


@pytest.mark.parametrize("replay", ["auto", "never"])
@pytest.mark.parametrize("tier", ["8b", "4b"])
def test_the_tier_decides_among_the_installed_models(ollama, replay, tier):
    ollama.names = ["other:3b", "thalhath/apertus:4b", "thalhath/apertus:8b"]
    settings.override(tier=tier, replay=replay)
    assert {choose_model().name, required_model().name, workshop.MODEL} == {f"thalhath/apertus:{tier}"}


def test_another_chat_model_is_named_wherever_the_tiers_is_missed(ollama, capsys):
    ollama.names = [*SHOWN, "other:3b"]
    with pytest.raises(ModelError) as needed:
        required_model()
    with pytest.raises(ModelError) as unrecorded:
        open_model(tell=print).chat(Request([user("A question that nobody recorded")]))
    for said in (str(needed.value), str(unrecorded.value), capsys.readouterr().out, status_line()):
        assert all(part in said for part in ["thalhath/apertus:8b", "You have other:3b.", "--model other:3b"])


def test_replay_that_was_asked_for_does_not_ask_ollama(ollama):
    settings.override(replay="always")
    assert (choose_model().origin, workshop.MODEL, ollama.seen) == ("replayed", "thalhath/apertus:8b", [])


@pytest.mark.parametrize(
    ("ollama_says", "cure"),
    [
        ('pull model manifest: Get "https://models.example/v2": context deadline exceeded', "carry on"),
        ("max retries exceeded: unexpected EOF", "carry on"),
        ("pull model manifest: file does not exist", "spelling"),
        ("pull model manifest: dial tcp: lookup models.example: no such host", "Connect to the internet"),
        ("tls: failed to verify certificate: x509: certificate signed by unknown authority", "Wi-Fi"),
        ("pull model manifest: 412: The model requires a newer version of Ollama.", "Update Ollama"),
        ("write blobs/sha256-partial: There is not enough space on the disk.", "disk is full"),
    ],
)
def test_a_failed_download_gets_its_own_cure(ollama, ollama_says, cure):
    ollama.error = ollama_says
    with pytest.raises(ModelError, match=cure) as failure:
        pull("small", print)
    assert "memory" not in str(failure.value)
    assert "too long" not in str(failure.value)
