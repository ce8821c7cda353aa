import json
import os
import socket
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from tests.servers import serving
from workshop import settings
from workshop.sources import sparql
from workshop.sources.plumbing import http


def point_every_service_at(url):
    for service in settings.SERVICE_URLS:
        os.environ[f"WORKSHOP_URL_{service.upper()}"] = f"{url}/{service}"
    os.environ["WORKSHOP_OFFLINE"] = "0"


@pytest.fixture
def service(monkeypatch):
    """`service(a, b)` stands in for every service: it replies a, then b from then on.

    A reply is a body, a tuple of body, status and headers, or a function of the exchange.
    """
    monkeypatch.setattr(http, "RETRY_SECONDS", 0)
    monkeypatch.setattr(sparql, "_next_engines", set())

    def start(*replies):
        def answer(exchange):
            reply = replies[min(len(exchange.server.seen), len(replies)) - 1]
            if callable(reply):
                return reply(exchange)
            return exchange.reply(*reply) if isinstance(reply, tuple) else exchange.reply(reply)

        server = servers.enter_context(serving(answer))
        point_every_service_at(server.url)
        return server

    with ExitStack() as servers:
        yield start


@pytest.fixture
def refusing():
    """Every service is at a port that is taken but not listening."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        point_every_service_at(f"http://127.0.0.1:{unused.getsockname()[1]}")
        yield


@pytest.fixture
def saved():
    """Lists the replies in the cache. `saved(age)` first makes them so old."""

    def files(age=None):
        paths = [path for path in settings.cache_folder().glob("*/*.json") if path.parent.name != "hosts"]
        for path in paths if age else []:
            stored = json.loads(path.read_bytes()) | {"recorded": (datetime.now(UTC) - age).isoformat()}
            path.write_text(json.dumps(stored), "utf-8")
        return paths

    return files
