import os
import socket

import pytest

from tests.models.provider_rules import strict
from tests.servers import serving
from workshop.models.hosted import PROVIDERS

ADDRESSES = {
    "openai": "OPENAI_BASE_URL",
    "anthropic": "ANTHROPIC_BASE_URL",
    "gemini": "GOOGLE_GEMINI_BASE_URL",
}


@pytest.fixture
def service(provider):
    """The provider's stand-in, with its address and a key in the environment."""
    pytest.importorskip(PROVIDERS[provider].module)
    with serving(strict(provider)) as server:
        os.environ[ADDRESSES[provider]] = server.url
        os.environ[PROVIDERS[provider].key_variable] = "secret-key-of-this-test-4711"
        yield server


@pytest.fixture(autouse=True)
def only_socket_options_that_work(monkeypatch):
    """Anthropic's SDK sets every one that Python names, and Wine refuses some."""
    for name in ("TCP_KEEPINTVL", "TCP_KEEPCNT", "TCP_KEEPIDLE"):
        try:
            with socket.socket() as probe:
                probe.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), 5)
        except (OSError, AttributeError):
            monkeypatch.delattr(socket, name, raising=False)
