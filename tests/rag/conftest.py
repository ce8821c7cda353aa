import json
import os
from pathlib import Path

import pytest

from tests.servers import serving
from workshop.rag import Index, finding_aid

TOPICS = [("photo", "negativ", "picture"), ("travel", "abroad", "journey"), ("zeppelin",)]


@pytest.fixture
def ollama():
    """A stand-in whose vectors count words by topic. It refuses a text over `longest` characters."""

    def answer(exchange):
        if exchange.path == "/api/tags":
            return exchange.reply({"models": [{"name": name} for name in server.models]})
        body = json.loads(exchange.body)
        if body["model"] not in server.models:
            return exchange.reply({"error": f'model "{body["model"]}" not found, try pulling it first'}, 404)
        if not body.get("truncate", True) and max(map(len, body["input"])) > server.longest:
            return exchange.reply({"error": "the input length exceeds the context length"}, 400)
        server.batches.append(body["input"])
        texts = [text[: server.longest].lower() for text in body["input"]]
        vectors = [[0.1, *(sum(map(text.count, topic)) for topic in TOPICS)] for text in texts]
        return exchange.reply({"embeddings": server.spoil(vectors)})

    with serving(answer) as server:
        server.models, server.longest, server.batches = ["qwen3-embedding:0.6b", "other"], 10_000, []
        server.spoil = lambda vectors: vectors
        os.environ["OLLAMA_HOST"] = server.url
        yield server


@pytest.fixture
def index():
    return Index.build(finding_aid(), size=300, overlap=60, keywords_only=True)


@pytest.fixture
def files():
    return Path(__file__).parent / "files"
