"""`interrupt_main` is how Stop reaches a kernel on Windows. On no system does it wake a blocking read."""

import _thread
import os
import threading

import pytest

from tests.models.conversations import user
from tests.servers import serving
from workshop.models import Ollama, Request, live_model, ollama
from workshop.models.hosted import PROVIDERS

HELLO = Request([user("Hello")])
PATIENCE = 20  # only a failing test waits so long


@pytest.mark.parametrize("begun", [b"", b'HTTP/1.0 200 OK\r\n\r\n{"message": {"content": "The"}}\n'])
@pytest.mark.parametrize(
    "ask",
    [
        lambda: Ollama("small").chat(HELLO),
        lambda: ollama.embed("small", ["Hello"]),
        lambda: ollama.pull("small", print),
    ],
    ids=["chat", "embed", "pull"],
)
def test_stop_ends_the_wait_and_hangs_up_on_ollama(ask, begun):
    hung_up = threading.Event()

    def say_no_more(exchange):
        exchange.wfile.write(begun)
        threading.Timer(0.1, _thread.interrupt_main).start()
        exchange.connection.settimeout(PATIENCE)
        try:
            exchange.rfile.read(1)
        except TimeoutError:
            return
        except ConnectionError:
            pass
        hung_up.set()

    with serving(say_no_more) as server:
        os.environ["OLLAMA_HOST"] = server.url
        with pytest.raises(KeyboardInterrupt):
            ask()
        assert hung_up.wait(PATIENCE)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_stop_ends_the_wait_for_a_hosted_model(provider, service):
    stopped, answered = threading.Event(), threading.Event()

    def answer_late(exchange):
        threading.Timer(0.1, _thread.interrupt_main).start()
        stopped.wait(PATIENCE)
        answered.set()
        exchange.reply({}, 400)

    service.answer = answer_late
    with pytest.raises(KeyboardInterrupt):
        live_model(f"{provider}:model").chat(HELLO)
    assert not answered.is_set()
    stopped.set()
