import json
import os
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from tests.servers import serving
from workshop import settings
from workshop.course.stand_in import ollama_address

AT_HOME = '''
from workshop import MODEL
from workshop.course.stand_in import connect_ollama

connect_ollama()
import ollama


def century(year: int) -> int:
    """Give the century that a year lies in."""
    return (year + 99) // 100


messages = [{"role": "user", "content": "In which century is the year 1906?"}]
response = ollama.chat(MODEL, messages, tools=[century], options={"temperature": 0})
messages.append(response.message)
for call in response.message.tool_calls:
    result = century(**call.function.arguments)
    messages.append({"role": "tool", "tool_name": "century", "content": str(result)})
for piece in ollama.chat(MODEL, messages, tools=[century], stream=True):
    print(piece.message.content)
'''


def one_call_then_words(exchange):
    if exchange.path == "/api/tags":
        return exchange.reply({"models": [{"model": settings.model()}]})
    last = json.loads(exchange.body)["messages"][-1]
    call = {"function": {"name": "century", "arguments": {"year": 1906}}}
    message = {"content": f"Century {last['content']}."} if last["role"] == "tool" else {"tool_calls": [call]}
    return exchange.reply({"message": {"role": "assistant", **message}, "done": True})


def lesson(**variables):
    return subprocess.check_output([sys.executable, "-c", AT_HOME], env=os.environ | variables, text=True)


def test_the_packages_own_chat_runs_live_is_recorded_and_replays():
    with serving(one_call_then_words) as ollama, serving(lambda exchange: exchange.reply("", 502)) as proxy:
        os.environ["HTTP_PROXY"] = proxy.url
        live = lesson(OLLAMA_HOST=ollama.url, ALL_PROXY=proxy.url.replace("http", "socks5h"))
        recorded = lesson(OLLAMA_HOST=ollama.url, WORKSHOP_RECORDING=str(settings.data_folder() / "fixtures"))
        notice, replayed = lesson().splitlines()
    assert live.strip() == recorded.strip() == replayed == "Century 20."
    assert notice.startswith("Replay")
    assert not proxy.seen


def test_what_was_not_recorded_gets_a_reply_that_says_so():
    sent = json.dumps({"messages": [{"role": "user", "content": "Dvořák?"}]}).encode()
    said = json.load(urllib.request.urlopen(ollama_address() + "/api/chat", sent))["message"]["content"]
    assert said.startswith("[No model wrote this. The model's reply to this was not recorded.")


@pytest.mark.parametrize(
    ("path", "sent", "cause"),
    [
        ("/api/chat", {"prompt": "Hello"}, "must be JSON such as"),
        ("/api/chat", {"messages": ["Hello"]}, "must be JSON such as"),
        ("/api/chat", {"messages": [], "tools": [{"name": "add"}]}, "function with a name"),
        (
            "/api/chat",
            {"messages": [], "tools": [{"function": {"name": "a"}}], "format": "json"},
            "or a format",
        ),
        ("/api/generate", {"prompt": "Hello"}, "only POST /api/chat"),
        ("/api/tags", None, "only POST /api/chat"),
    ],
)
def test_an_error_shows_its_cause_even_through_urllib(path, sent, cause):
    settings.override(replay="always", model="Dvořák\r\nmodel")
    with pytest.raises(urllib.error.HTTPError, match=cause) as failure:
        urllib.request.urlopen(ollama_address() + path, sent and json.dumps(sent).encode())
    assert cause in json.load(failure.value)["error"]
