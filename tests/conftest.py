import os
import socket
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def clean_settings(tmp_path_factory):
    """Each test is offline, has its own folders, and finds no Ollama: its port is taken but not listening."""
    before = dict(os.environ)
    for name in before:
        if name.startswith(
            ("WORKSHOP_", "OLLAMA_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_")
        ) or name.lower().endswith("_proxy"):
            del os.environ[name]
    home = tmp_path_factory.mktemp("home")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        os.environ.update(
            WORKSHOP_OFFLINE="1",
            WORKSHOP_CACHE=str(home / "cache"),
            WORKSHOP_DATA=str(home / "data"),
            OLLAMA_HOST=f"127.0.0.1:{unused.getsockname()[1]}",
        )
        yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture
def shared():
    """The folder of outside reference data beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no reference data beside the checkout")
    return folder
