import gzip
import os
import socket
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.sources.replies import ARENDT, suggestions, table
from workshop.errors import LookupFailed, ToolError
from workshop.sources import gnd, sparql, wikidata, works
from workshop.sources.plumbing import etiquette, http


def hang_up(exchange):
    exchange.connection.shutdown(socket.SHUT_RDWR)


def stall(exchange):
    exchange.rfile.read(1)  # until the client gives up


def endless(start, piece, pause):
    def answer(exchange):
        exchange.wfile.write(start)
        for _ in range(100):  # far beyond the limits that these tests set
            exchange.wfile.write(piece)
            time.sleep(pause)

    return answer


@pytest.fixture
def impatient(monkeypatch):
    for module, name in [(http, "QUICK_SECONDS"), (http, "BODY_SECONDS"), (http, "CONNECT_SECONDS")]:
        monkeypatch.setattr(module, name, 0.2)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock that pauses are measured by."""
    clock = SimpleNamespace(time=time.time, monotonic=time.monotonic)
    monkeypatch.setattr(etiquette, "time", clock)
    return lambda seconds: setattr(clock, "time", lambda: time.time() + seconds)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("<html>Please log in</html>", "login"),
        ("Your client is not welcome.", "plain text"),
        ("", "empty"),
        ('[{"label": "Mus', "cut off"),
        (("[]", 200, {"Content-Length": 99}), "cut off"),
        ("[" * 100_000, "cut off"),
        ({}, "unknown shape"),
        ("null", "unknown shape"),
        ([{"label": "no id"}], "unknown shape"),
        (("<html>Oops</html>", 500), "HTTP 500"),
        (("<html>No</html>", 403), "WORKSHOP_CONTACT"),
        (("<html>Down</html>", 503), "busy"),
        (endless(b"HTTP/1.0 200 OK\r\n\r\n", b" " * 65536, 0), "more than"),
        ((gzip.compress(b" " * 300_000), 200, {"Content-Encoding": "gzip"}), "more than"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_bad_reply_fails_or_falls_back_and_is_never_saved(reply, cause, service, saved, monkeypatch):
    monkeypatch.setattr(http, "LARGEST_REPLY", 200_000)
    service(reply)
    with pytest.raises(LookupFailed, match=cause):
        gnd.search("Ada Muster")
    known = gnd.search("Hannah Arendt")
    assert (known["fixture"], known["results"][0]["gnd"]) == (True, ARENDT)
    assert cause in known["source"]
    assert saved() == []


@pytest.mark.parametrize(
    "reply",
    [stall, endless(b"HTTP/1.0 200 OK\r\n\r\n", b" ", 0.02), endless(b"HTTP/1.0 200 OK\r\nX: ", b"x", 0.02)],
    ids=["silent", "dripping body", "dripping header"],
)
def test_a_host_that_never_finishes_is_waited_for_once_and_tried_again_later(
    reply, service, impatient, later
):
    server = service(reply, suggestions())
    with pytest.raises(LookupFailed, match="in time"):
        gnd.search("Ada Muster")
    assert gnd.search("Spyri")["fixture"]
    assert len(server.seen) == 1
    later(31)
    assert not gnd.search("Spyri")["fixture"]


def test_a_host_that_was_slow_gets_more_time(service, impatient, later):
    service(lambda exchange: (time.sleep(0.3), exchange.reply(suggestions())))
    assert gnd.search("Spyri")["fixture"]
    later(31)
    assert not gnd.search("Spyri")["fixture"]


def test_with_no_network_the_offline_data_answers_and_says_why(refusing):
    assert gnd.search("Hannah Arendt")["fixture"]
    assert wikidata.linked_ids(ARENDT)["results"][0]["wikidata"] == "Q60025"
    unknown = gnd.search("Ada Muster")
    assert unknown["outcome"] == "not_in_offline_data"
    assert "network" in unknown["note"]


def test_a_silent_network_is_noticed_once_for_all_services(service, impatient, later, monkeypatch):
    server, lookups, over = service(table()), [], threading.Event()
    os.environ["WORKSHOP_URL_GND"] = f"http://localhost:{server.server_port}"
    resolve = socket.getaddrinfo

    def silent_for_gnd(host, *arguments, **options):
        if host == "localhost":
            lookups.append(host)
            over.wait(5)
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", silent_for_gnd)
    assert gnd.search("Spyri")["fixture"] and gnd.search("Keller")["fixture"]
    assert wikidata.linked_ids(ARENDT)["fixture"]
    assert (len(lookups), server.seen) == (1, [])
    later(31)
    assert gnd.search("Spyri")["fixture"]
    assert not wikidata.linked_ids(ARENDT)["fixture"], "one dead host must not shut out the others for good"
    over.set()


@pytest.mark.parametrize("fault", [("", 502), ("", 503), ("", 429, {"Retry-After": "soon"}), hang_up])
def test_a_passing_fault_gets_one_more_try(fault, service):
    server = service(fault, suggestions())
    assert gnd.search("Ada Muster")["outcome"] == "found"
    assert len(server.seen) == 2


@pytest.mark.parametrize(
    ("fault", "tries"), [(("", 503), 2), (("", 500), 1), (("", 403), 1), ("Refused.", 1)]
)
def test_a_lasting_fault_is_not_hammered(fault, tries, service):
    server = service(fault)
    with pytest.raises(LookupFailed):
        gnd.search("Ada Muster")
    assert len(server.seen) == tries


def test_a_short_retry_after_is_waited_out(service, monkeypatch):
    waits = []
    monkeypatch.setattr(http, "time", SimpleNamespace(sleep=waits.append, monotonic=time.monotonic))
    service(("<html>Slow down</html>", 429, {"Retry-After": 2}), suggestions())
    assert gnd.search("Ada Muster")["outcome"] == "found"
    assert waits == [2]


@pytest.mark.parametrize("wait", [3600, "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_long_retry_after_keeps_every_process_away(wait, service, later):
    server = service(("<html>Slow down</html>", 429, {"Retry-After": wait}), table())
    assert sparql.query("ASK { wd:Q60025 wdt:P31 wd:Q5 }")["fixture"]
    etiquette._pauses.clear()  # as in a new process
    later(3000)
    with pytest.raises(LookupFailed, match="busy"):
        wikidata.linked_ids("116473207")
    assert len(server.seen) == 1
    later(3601)
    assert wikidata.linked_ids("116473207")["outcome"] == "nothing_found"


def test_a_pause_holds_for_a_look_up_that_asks_two_hosts(service):
    search = service(("<html>Slow down</html>", 429, {"Retry-After": 3600}))
    service(table())
    os.environ["WORKSHOP_URL_WIKIDATA_API"] = search.url
    assert wikidata.search("Hannah Arendt")["fixture"] and works.by_title("Wilhelm Tell")["fixture"]
    assert len(search.seen) == 1


def test_a_host_is_asked_one_request_at_a_time(service):
    alone, overlaps = threading.Lock(), []

    def answer(exchange):
        overlaps.append(alone.locked())
        with alone:
            time.sleep(0.01)
        exchange.reply([])

    service(answer)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(gnd.search, "abcdefgh"))
    assert overlaps == [False] * 8


def test_costly_searches_keep_to_thirty_a_minute(monkeypatch):
    waits = []
    monkeypatch.setattr(etiquette, "time", SimpleNamespace(monotonic=lambda: sum(waits), sleep=waits.append))
    monkeypatch.setattr(etiquette, "_costly_searches", deque(maxlen=etiquette._costly_searches.maxlen))
    for _ in range(31):
        etiquette.pace_costly_search()
    assert sum(waits) == 60


@pytest.mark.parametrize("address", ["127.0.0.1/gnd", "http://[::1", "http://127.0.0.1:port"])
def test_a_mistyped_address_is_named_and_not_hidden_by_a_fallback(address, refusing):
    os.environ["WORKSHOP_URL_GND"] = address
    with pytest.raises(ToolError, match="WORKSHOP_URL_"):
        gnd.search("Hannah Arendt")


def test_nothing_is_sent_while_offline(service):
    server = service(suggestions())
    os.environ["WORKSHOP_OFFLINE"] = "1"
    assert gnd.search("Spyri")["fixture"]
    with pytest.raises(LookupFailed):
        http.get(server.url)
    assert server.seen == []
