import json
import os
import subprocess
import sys

from tests.servers import serving
from workshop import settings

HIT = {"gndIdentifier": "118536109", "preferredName": "Frisch, Max", "type": ["Person"]}
FORM = {"names": ["Max Frisch"], "type": "person", "want": ["id"]}


def ollama_and_lobid(exchange):
    if exchange.path.startswith("/search"):
        return exchange.reply({"totalItems": 1, "member": [HIT]})
    if exchange.path == "/api/tags":
        return exchange.reply({"models": [{"model": settings.model()}]})
    return exchange.reply({"message": {"content": json.dumps(FORM)}, "done": True})


def test_thirty_participants_share_one_cache_and_one_server():
    with serving(ollama_and_lobid) as server:
        os.environ["OLLAMA_HOST"] = server.url
        settings.override(offline=False, replay="never", auto_approve=True, url_gnd=server.url)
        command = [sys.executable, "-m", "workshop", "ask", "What is the GND number of Max Frisch?"]
        room = [
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) for _ in range(30)
        ]
        said = [participant.communicate(timeout=300)[0].decode(errors="replace") for participant in room]
    assert [participant.returncode for participant in room] == [0] * 30, said
    assert all("GND number: 118536109" in text and "compiled" not in text for text in said)
    assert sum(exchange.path.startswith("/search") for exchange in server.seen) < 30
