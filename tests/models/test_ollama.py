import json
import os
import subprocess
import sys

import pytest

from tests.models.conversations import FORM_SCHEMA
from tests.servers import serving
from workshop import settings
from workshop.errors import ModelError, WorkshopError
from workshop.models import Ollama, Request, ollama
from workshop.tools import TOOLS, conversation, run_tool_loop
from workshop.transcript import note

HELLO = Request([{"role": "user", "content": "Hello"}])
DONE = {
    "message": {"content": ""},
    "done": True,
    "done_reason": "stop",
    "prompt_eval_count": 7,
    "eval_count": 2,
}
SEARCH = {"function": {"name": "search_gnd", "arguments": {"name": "Hannah Arendt"}}}


def lines(*parts):
    return "\n".join(
        json.dumps({"message": {"content": part}} if isinstance(part, str) else part) for part in parts
    )


@pytest.fixture
def server(monkeypatch):
    """Answers with the (body, status) pairs in `replies`, in order."""
    monkeypatch.setattr(ollama, "BUSY_PAUSE_SECONDS", 0)
    with serving(lambda exchange: exchange.reply(*server.replies.pop(0))) as server:
        os.environ["OLLAMA_HOST"] = server.url
        yield server


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("0.0.0.0:11500", "http://127.0.0.1:11500"),
        (":11500", "http://127.0.0.1:11500"),
        ("::", "http://127.0.0.1:11434"),
        ("[::]:11500", "http://127.0.0.1:11500"),
        ("[::1]:11500", "http://[::1]:11500"),
        ("::1", "http://[::1]:11434"),
        (' "localhost" ', "http://localhost:11434"),
        ("http://localhost:11434/", "http://localhost:11434"),
        ("http://models.example", "http://models.example:80"),
        ("https://models.example/ollama/", "https://models.example:443/ollama"),
    ],
)
def test_every_form_of_ollama_host(written, address):
    os.environ["OLLAMA_HOST"] = written
    assert settings.ollama_url() == address


@pytest.mark.parametrize("written", ["host:port", "ftp://host", "host:99999", "[::1"])
def test_an_impossible_ollama_host_is_named(written):
    os.environ["OLLAMA_HOST"] = written
    with pytest.raises(WorkshopError, match="OLLAMA_HOST"):
        settings.ollama_url()


def test_a_reply_streams_and_the_request_is_bounded(server):
    server.replies, pieces = [(lines("Grü", "ezi", DONE),)], []
    settings.override(tier="4b")
    reply = Ollama("small").chat(HELLO, pieces.append)
    sent = json.loads(server.seen[0].body)
    assert (pieces, reply.content, reply.cut_off, reply.tokens_read) == (["Grü", "ezi"], "Grüezi", False, 7)
    assert (sent["truncate"], sent["options"]["num_ctx"], sent["options"]["num_predict"]) == (
        False,
        4096,
        400,
    )


@pytest.mark.parametrize(
    ("name", "tools"),
    [
        ("chat_stream_tool_calls.ndjson", ["weather", "search"]),
        ("chat_tool_calls.json", ["search", "weather"]),
    ],
)
def test_real_replies_are_read(server, shared, name, tools):
    server.replies = [((shared / "wire" / "ollama" / name).read_bytes(),)]
    assert [call["function"]["name"] for call in Ollama("small").chat(HELLO).tool_calls] == tools


@pytest.mark.parametrize(
    ("replies", "cure"),
    [
        ([({"error": "model 'small' not found"}, 404)], "ollama pull small"),
        ([(lines("The", {"error": "runner has stopped"}),)], "restart Ollama"),
        ([({"error": "request exceeds the available context size"}, 400)], "too long"),
        ([({"error": "server busy"}, 503)] * 2, "server busy"),
        ([("<html>Bad gateway</html>", 502)] * 2, "proxy"),
        ([("<html>Please log in</html>",)], "not Ollama"),
        ([("",)], "broke off"),
        ([('{"message": {"content": "The"}}', 200, {"Content-Length": 999})], "broke off"),
    ],
)
def test_a_failure_names_its_cure_and_keeps_the_transcript(server, replies, cure):
    server.replies = [(lines({"message": {"tool_calls": [SEARCH]}}, DONE),), *replies]
    transcript = run_tool_loop(
        conversation("Who is Hannah Arendt?"), TOOLS, Ollama("small"), lambda _, given: given
    )
    assert cure in transcript[-1]["content"]
    assert note(transcript[-1])["stop"] == "model_error"
    assert "11850391X" in transcript[-2]["content"]


@pytest.mark.parametrize(
    ("ollama_says", "cure"),
    [
        ("error loading model architecture: unknown model architecture: 'apertus'", "Update Ollama"),
        ("unable to load model: blobs/sha256-0a1b", "Update Ollama"),
        ("error parsing tool call: raw='the model is not found in memory', err=invalid character", "Reword"),
        ("llama-server returned invalid tool call arguments: unexpected end of JSON input", "Reword"),
        ("model requires more system memory (6.1 GiB) than is available (3.2 GiB)", "free memory"),
        ('"small" does not support chat', "Choose another model"),
        ("invalid model name", "ollama list"),
        ("the input length exceeds the context length", "too long"),
        ("timed out waiting for llama runner to start: context deadline exceeded", "restart Ollama"),
        ("something {new}", "something {new}"),
    ],
)
def test_errors_that_look_alike_get_their_own_cures(server, ollama_says, cure):
    server.replies = [({"error": ollama_says}, 500)] * 2
    with pytest.raises(ModelError) as failure:
        Ollama("small").chat(HELLO)
    cures = {cure, "free memory", "too long"}
    assert {said for said in cures if said in str(failure.value)} == {cure}


def test_schemas_and_messages_arrive_as_they_were_written(server):
    server.replies = [(lines("Hi", DONE),)] * 2
    parameters = {
        "type": "object",
        "properties": {"form": FORM_SCHEMA, "year": {"anyOf": [{"type": "integer"}]}},
    }
    tool = {"type": "function", "function": {"name": "look_up", "parameters": parameters}}
    messages = [{"role": "user", "content": "Dvořák, and half a letter from a PDF: \ud835"}]
    Ollama("small").chat(Request(messages, format=FORM_SCHEMA))
    Ollama("small").chat(Request(messages, [tool]))
    with_format, with_tool = (json.loads(exchange.body) for exchange in server.seen)
    assert json.dumps([with_format["format"], *with_tool["tools"]]) == json.dumps([FORM_SCHEMA, tool])
    assert with_tool["messages"] == messages
    assert with_tool["truncate"] is False
    assert server.seen[0].headers["User-Agent"].startswith("ollama-python/")


@pytest.mark.parametrize("variables", [{"ALL_PROXY": "socks5h://127.0.0.1:1"}, {"NO_PROXY": "[::1]"}])
def test_settings_that_break_the_import_of_the_package_do_no_harm(server, variables):
    server.replies = [({"models": [{"model": "small:latest"}]},)]
    program = "import os, workshop.models as m; was = dict(os.environ)\n"
    program += "print(m.has_model('small'), was == os.environ)"
    said = subprocess.check_output([sys.executable, "-c", program], env=os.environ | variables, text=True)
    assert said.split() == ["True", "True"]


def test_a_busy_server_is_tried_once_more(server):
    server.replies = [({"error": "server busy"}, 503), (lines("Hi", DONE),)]
    assert Ollama("small").chat(HELLO).content == "Hi"


def test_a_refused_connection_names_the_address():
    with pytest.raises(ModelError, match=f"{os.environ['OLLAMA_HOST']}.*ollama serve"):
        Ollama("small").chat(HELLO)


@pytest.mark.parametrize(
    "reply",
    [
        (lines("ha", {"done": False}),),
        ({"error": "prediction aborted, token repeat limit reached"}, 500),
        (lines(*["ha "] * 500, DONE),),
        (lines("ha", DONE | {"done_reason": "length"}),),
    ],
)
def test_a_model_that_was_stopped_gives_a_short_cut_off_reply(server, reply):
    server.replies = [reply]
    reply = Ollama("small").chat(HELLO)
    assert reply.cut_off
    assert len(reply.content) < 100


def test_a_local_ollama_is_not_reached_through_the_proxy(server):
    server.replies = [(lines("Hi", DONE),)]
    with serving(lambda exchange: exchange.reply("", 502)) as proxy:
        os.environ["HTTP_PROXY"] = proxy.url
        assert Ollama("small").chat(HELLO).content == "Hi"
    assert not proxy.seen


@pytest.mark.parametrize("recover", [True, False])
def test_a_model_without_tool_support_works_through_the_prompt(server, recover):
    refusal = ({"error": "small does not support tools"}, 400)
    server.replies = [refusal, (lines(json.dumps(SEARCH["function"]), DONE),), (lines("11850391X", DONE),)]
    server.replies[:0] = [(lines('{"names": [], "want": ["something else"]}', DONE),)] * recover
    question = conversation("What is the GND identifier of Hannah Arendt?")
    transcript = run_tool_loop(question, TOOLS, Ollama("small"), lambda _, given: given, recover=recover)
    last = json.loads(server.seen[-1].body)
    assert transcript[-1]["content"] == "11850391X"
    assert "tools" not in last
    assert "linked_ids" in last["messages"][0]["content"]
    assert [message["role"] for message in last["messages"]] == ["system", "user", "assistant", "user"]


def test_white_space_after_a_whole_json_reply_is_not_waited_for(server):
    server.replies = [(lines('{"a": ', " ", "1}", "\n", "\t", "never read", DONE),)]
    reply = Ollama("small").chat(Request([], format={"type": "object"}))
    assert (reply.content, reply.cut_off) == ('{"a":  1}', False)


def test_no_request_carries_both_tools_and_a_format(server):
    with pytest.raises(ValueError, match="tools or a format"):
        Ollama("small").chat(Request([], tools=[{}], format={"type": "object"}))
    assert not server.seen
