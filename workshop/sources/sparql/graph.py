"""SPARQL on the offline graph, in a second process: only a process can be stopped for certain."""

import atexit
import json
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from workshop import settings
from workshop.errors import Rejected
from workshop.records.record import JsonDict

SECONDS = 5.0
TOO_SLOW = "it was stopped at the time limit of {:g} seconds. Narrow it: begin with a known item."
BROKEN = "the process that reads the graph ended early. If that happens again, reinstall workshop."

_one_at_a_time = threading.Lock()


def ask(query: str) -> tuple[list[JsonDict], str]:
    """The query's rows in the offline graph, and a warning if all of Wikidata would give other ones."""
    with _one_at_a_time:
        if _engine().poll() is not None:
            _stop()
        engine, started = _engine(), time.monotonic()
        assert engine.stdin and engine.stdout
        try:
            engine.stdin.write(json.dumps([query, SECONDS]) + "\n")
            engine.stdin.flush()
            reply = json.loads(engine.stdout.readline())
        except (OSError, ValueError):
            _stop()
            reply = {"error": TOO_SLOW.format(SECONDS) if time.monotonic() - started >= SECONDS else BROKEN}
        except BaseException:  # after an interrupt, this query's rows must not answer the next
            _stop()
            raise
    if "error" in reply:
        raise Rejected(f"The offline graph cannot run this query: {reply['error']}")
    return reply["rows"], reply["warning"]


@cache
def _engine() -> Popen[str]:
    """The running `graph_engine`. A fixed hash seed keeps the order of the rows, which replays depend on."""
    script = Path(__file__).with_name("graph_engine.py")
    command = [sys.executable, "-P", str(script), str(settings.bundled("fixtures") / "offline" / "graph.ttl")]
    seeded = os.environ | {"PYTHONHASHSEED": "0"}
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, encoding="ascii", env=seeded)


@atexit.register
def _stop() -> None:
    if _engine.cache_info().currsize:
        with suppress(OSError), _engine() as engine:
            engine.kill()
        _engine.cache_clear()
