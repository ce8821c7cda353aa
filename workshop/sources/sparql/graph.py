"""SPARQL on the offline graph, in a second process: only a process can be stopped for certain."""

import atexit
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from workshop import settings
from workshop.errors import Rejected
from workshop.records.record import Row

SECONDS = 5.0
TOO_SLOW = "it was stopped at the time limit of {:g} seconds. Narrow it: begin with a known item."
BROKEN = "the process that reads the graph ended early. If that happens again, reinstall workshop."
PARTIAL = "This was worked out from the offline data, a small extract; Wikidata's own result will differ."

_one_at_a_time = threading.Lock()


def ask(query: str) -> tuple[list[Row], str]:
    """The rows that an extract can vouch for, and a warning if they rest on what it lacks."""
    with _one_at_a_time:
        reply = _exchange(query)
    if "error" in reply:
        raise Rejected(f"The offline graph cannot run this query: {reply['error']}")
    rows = [row for row in reply["rows"] if row]
    if reply["needs_all_data"]:
        # A count of nothing, or a yes to "is there none?", says only that the extract is small.
        return [row for row in rows if set(row.values()) - {"0", "", "false", "true", True, False}], PARTIAL
    return [row for row in rows if row != {"answer": False}], ""


def _exchange(query: str) -> Row:
    if _engine().poll() is not None:
        _stop()
    engine = _engine()
    assert engine.stdin and engine.stdout
    started = time.monotonic()
    try:
        engine.stdin.write(json.dumps({"query": query, "seconds": SECONDS}) + "\n")
        engine.stdin.flush()
        return dict(json.loads(engine.stdout.readline()))
    except (OSError, ValueError):
        _stop()
        return {"error": TOO_SLOW.format(SECONDS) if time.monotonic() - started >= SECONDS else BROKEN}
    except BaseException:  # after an interrupt, this query's rows must not answer the next
        _stop()
        raise


@cache
def _engine() -> "subprocess.Popen[str]":
    """A fixed hash seed keeps the rows in the same order in every run. Replay depends on that."""
    script = Path(__file__).with_name("graph_engine.py")
    turtle = settings.bundled("fixtures") / "offline" / "graph.ttl"
    return subprocess.Popen(
        [sys.executable, "-P", script, turtle],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="ascii",
        env=os.environ | {"PYTHONHASHSEED": "0"},
    )


@atexit.register
def _stop() -> None:
    if _engine.cache_info().currsize:
        with suppress(OSError), _engine() as engine:
            engine.kill()
        _engine.cache_clear()
