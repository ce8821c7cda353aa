"""The local copy of the GND: importing it, and who answers."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from benchmarks.linking import link
from benchmarks.linking_lobid import Lobid, member, online
from benchmarks.linking_names import Population, invented_namesakes, table_rows
from workshop import settings
from workshop.course import doctor
from workshop.errors import ToolError, WorkshopError
from workshop.linking import audit_links
from workshop.records.record import ALL_TYPES, GND_URI, Record
from workshop.sources import catalogue, gnd, gnd_import, wikidata
from workshop.sources.gnd_import import import_gnd
from workshop.sources.local import gnd_copy, spellings
from workshop.sources.local.store import Store

FORMAT_1 = (
    Path(__file__).parent / "format_1"
)  # its copy was imported by release 0.2, from three whole records
NUMBERS = [one.gnd for one in invented_namesakes(4)]
ADA = Record(
    NUMBERS[0], "Person", "Müsterli, Ada", ("Beispiel, Berta",), "1900", "1980", ("Malerin",), "Q1001"
)
ADA = replace(ADA, hls="099999")
OTTO = Record(NUMBERS[1], "Person", "Müsterli, Otto", birth="1890")
FORMER, UNKNOWN = NUMBERS[2:]
MERGED = member(ADA) | {"deprecatedUri": [GND_URI + FORMER]}
ROWS = [{"name": "Ada Muesterli (1900-1980)", "type": "Person"}, {"name": "Zeno Niemand", "type": "Person"}]


def lines(*records):
    members = [one if isinstance(one, dict) else member(one) for one in records]
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in members).encode()


@pytest.fixture
def imported(tmp_path):
    """Imports these records or bytes, downloaded on that day."""

    def run(*records, complete=False, day="2026-03-01"):
        path = tmp_path / "dump.jsonl"
        path.write_bytes(records[0] if isinstance(records[0], bytes) else lines(*records))
        os.utime(path, (datetime.fromisoformat(day).timestamp(),) * 2)
        return import_gnd(path, complete=complete)

    return run


def numbers(result, key="results"):
    return [row["gnd"] for row in result.get(key, [])]


@pytest.mark.parametrize("name", ["Ada Müsterli", "MUESTERLI, A.", "musterl ada", "Berta Beispiel", ADA.gnd])
def test_a_search_finds_variants_accents_and_beginnings_and_names_the_day(imported, name):
    imported(gzip.compress(lines(ADA, OTTO)))
    result = gnd.search(name)
    assert (numbers(result), result["source"]) == (
        [ADA.gnd],
        "from the partial local copy of the GND of 2026-03-01",
    )


def test_a_typo_gets_the_forgiving_search_and_a_detail_narrows_a_common_name(imported):
    namesakes = [replace(one, gnd=f"{n}-0") for n, one in enumerate(invented_namesakes(240))]
    imported(ADA, *namesakes)
    assert numbers(catalogue.search("Ada Müstreli"), "similar") == [ADA.gnd]
    assert "239-0" in numbers(catalogue.search("Hans Muster", detail="1939"))


def test_the_shortest_heading_comes_first_among_very_many(imported):
    longer = [Record(f"{n}-0", "PlaceOrGeographicName", f"Musterdorf Ortsteil {n}") for n in range(300)]
    imported(*longer, Record(UNKNOWN, "PlaceOrGeographicName", "Musterdorf"))
    assert numbers(gnd.search("Musterdorf", "PlaceOrGeographicName"))[0] == UNKNOWN


@pytest.mark.parametrize("identifier", [ADA.gnd, FORMER, "Q1001", "HLS 099999"])
def test_a_complete_copy_answers_the_record_tools_and_sends_nothing(imported, service, identifier):
    imported(MERGED, OTTO, complete=True)
    server = service([])
    result, links = catalogue.record(identifier), wikidata.linked_ids(ADA.gnd)
    assert numbers(result) == [ADA.gnd] and "complete local copy" in result["source"]
    assert (links["results"][0]["wikidata"], links["results"][0]["hls"]) == ("Q1001", "099999")
    assert (
        catalogue.record("Q999")["outcome"]
        == wikidata.linked_ids(OTTO.gnd)["outcome"]
        == "not_in_offline_data"
    )
    assert catalogue.search("Hannah Arendt")["outcome"] == "nothing_found"
    assert server.seen == []


def test_a_copy_denies_only_the_types_that_were_imported_as_complete(imported, service):
    imported(ADA, complete=True)
    copy = imported(Record(FORMER, "CorporateBody", "Galerie Muster"))
    server = service([])
    assert copy.complete == ["Person"]
    assert gnd.search("Zeno Niemand")["outcome"] == "nothing_found"
    assert gnd.search("Galerie Niemand", "CorporateBody")["outcome"] == "not_in_offline_data"
    assert gnd.read(UNKNOWN).as_result()["outcome"] == "not_in_offline_data"  # it may be a body's
    imported(*(Record(f"{n}-0", type, "Muster") for n, type in enumerate(ALL_TYPES)), complete=True)
    result = gnd.read(UNKNOWN).as_result()
    assert result["outcome"] == "nothing_found" and "extract" not in json.dumps(result)
    assert server.seen == []


def test_a_copy_in_format_version_1_opens_and_denies_no_field_that_it_never_stored(imported, tmp_path):
    os.environ["WORKSHOP_GND_COPY"] = str(tmp_path)
    (tmp_path / "gnd.sqlite").write_bytes(gzip.decompress((FORMAT_1 / "gnd.sqlite.gz").read_bytes()))
    result = catalogue.record("Q256507")
    assert numbers(result) == ["2031351-2"] and "A new import would add" in result["source"]
    assert not gnd.record("2031351-2").whole and gnd.record("4075037-1").gnd == "2031351-2"
    assert numbers(gnd.search("Goethe")) == ["118540238"]
    assert catalogue.record("000000012097381X")["source"].startswith("compiled")
    copy = imported(ADA)
    assert (copy.shortened, copy.complete) == (3, ["Person", "CorporateBody", "Work"])
    assert numbers(catalogue.record("Q256507")) == ["2031351-2"] and gnd.record(ADA.gnd).whole


def test_a_complete_copy_supports_act_and_no_match_and_sends_nothing(imported, service, tmp_path):
    imported(replace(ADA, hls=""), member(OTTO) | {"deprecatedUri": [GND_URI + FORMER]}, complete=True)
    server = service([])
    linked, absent, body = link([*ROWS, {"name": "Galerie Muster", "type": "CorporateBody"}])
    assert (linked.gnd, linked.wikidata, linked.retrieved) == (ADA.gnd, "Q1001", "2026-03-01")
    assert (absent.status, body.status) == ("no_match", "not_in_offline_data")  # it has no bodies at all
    assert all("local copy of the GND of 2026-03-01" in row.reason for row in (linked, absent))
    (tmp_path / "in.csv").write_text(f"name,gnd\nOtto Muesterli,{FORMER}\nOtto Muesterli,{UNKNOWN}\n")
    assert audit_links(tmp_path / "in.csv").counts == {"merged": 1, "not_in_offline_data": 1}
    assert server.seen == []


def test_a_partial_copy_answers_only_when_the_service_cannot(imported):
    imported(ADA)
    with online(Lobid([replace(ADA, gnd=UNKNOWN)])):
        assert numbers(gnd.search("Ada Müsterli")) == [UNKNOWN]
    with online(lambda exchange: exchange.reply("<html>Log in</html>")):
        result = gnd.search("Ada Müsterli")
    assert numbers(result) == [ADA.gnd] and "look-up failed" in result["source"]


def test_a_partial_copy_links_nothing_and_denies_nothing(imported, refusing):
    imported(ADA)
    found, absent = link(ROWS)
    assert (found.status, found.suggested_gnd, absent.status) == ("suggested", ADA.gnd, "not_in_offline_data")
    assert "partial local copy" in found.reason
    assert gnd.search("Zeno Niemand")["outcome"] == "not_in_offline_data"


def test_a_partial_copy_does_not_hide_the_extract(imported):
    imported(Record(UNKNOWN, "Person", "Frisch, Maximiliane"))
    assert set(numbers(gnd.search("Max Frisch"))) == {UNKNOWN, "118536109"}
    assert gnd.search("Johanna Spyri")["source"].startswith("compiled")


def test_a_replay_stays_pinned_to_the_extract(imported):
    with settings.pin_to_fixtures():
        before = gnd.search("Max Frisch"), wikidata.linked_ids("118536109")
    imported(Record("118536109", "Person", "Frisch, Max", wikidata="Q1001"), complete=True)
    with settings.pin_to_fixtures():
        assert (gnd.search("Max Frisch"), wikidata.linked_ids("118536109")) == before


def test_importing_again_brings_records_up_to_date(imported):
    imported(ADA, OTTO, Record(FORMER, "Person", "Doppel, Ada"), complete=True)
    copy = imported(MERGED | {"preferredName": "Neumann, Ada", "sameAs": []}, day="2026-04-01")
    assert str(copy) == "the complete local copy of the GND of 2026-03-01, updated 2026-04-01"
    assert [numbers(gnd.search(name)) for name in ("Müsterli", "Neumann", "Doppel")] == [
        [OTTO.gnd],
        [ADA.gnd],
        [],
    ]
    assert (gnd.record(FORMER).name, catalogue.record("Q1001")["results"]) == ("Neumann, Ada", [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines(OTTO) + b"\n{oops}\n" + lines(OTTO), "Line 3 of dump.jsonl is not JSON"),
        (lines(OTTO, OTTO)[:-9], "Line 2 .* cut off"),
        (gzip.compress(lines(OTTO))[:-12], "cut off"),
        (lines(OTTO, {"totalItems": 1, "member": []}), "Line 2 .* no GND record"),
        (lines(member(OTTO) | {"variantName": "Otto"}), "Line 1 .* no GND record"),
        (lines(member(OTTO) | {"deprecatedUri": [7]}), "Line 1 .* no GND record"),
        (b"[1]\n", "Line 1 .* no GND record"),
        (lines(OTTO, OTTO).replace(b"\n", b"\r"), "Line 1 .* carriage return"),
        (b"<html>Log in</html>", "web page"),
        (b"", "is empty"),
        (b"\n\n", "no record"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_named_and_leaves_the_earlier_copy_whole(imported, content, cause):
    path = imported(ADA).path
    before = path.read_bytes()
    with pytest.raises(WorkshopError, match=cause):
        imported(content)
    assert path.read_bytes() == before and not list(path.parent.glob("*.draft"))


def test_a_record_without_a_name_is_reported_and_passed_over(imported):
    copy = imported(b"\xef\xbb\xbf" + lines(ADA, {"gndIdentifier": FORMER}))
    assert copy.counts == {"Person": 1} and "line 2 of dump.jsonl" in copy.described()


def test_a_full_disk_leaves_the_earlier_copy_whole(imported, monkeypatch):
    imported(ADA)
    monkeypatch.setattr(gnd_import, "SETUP", gnd_import.SETUP + "PRAGMA max_page_count = 30;")
    with pytest.raises(WorkshopError, match="disk is full"):
        imported(*Population(3000).records())
    assert gnd.record(ADA.gnd) == replace(ADA, whole=True)


def test_a_killed_import_leaves_the_earlier_copy_whole_and_the_next_tidies_up(imported, tmp_path):
    draft = imported(ADA).path.with_name("gnd.sqlite.draft")
    (tmp_path / "long.jsonl").write_bytes(lines(OTTO) * 300_000)
    command = [sys.executable, "-m", "workshop", "import-gnd", tmp_path / "long.jsonl"]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2]) as process:
        while not draft.exists() and process.poll() is None:
            time.sleep(0.01)
        with pytest.raises(WorkshopError, match="Another import"):
            imported(OTTO)
        process.kill()
    assert draft.exists() and numbers(gnd.search("Müsterli")) == [ADA.gnd]
    assert imported(OTTO).counts == {"Person": 2} and not draft.exists()


@pytest.mark.parametrize("place", ["stick #1 für 100%", "stick/swiss.sqlite"])
def test_the_setting_names_a_folder_or_a_file_and_reading_writes_nothing(imported, tmp_path, place):
    os.environ["WORKSHOP_GND_COPY"] = str(tmp_path / place)
    path = imported(ADA).path
    assert path in (tmp_path / place, tmp_path / place / "gnd.sqlite")
    before = path.parent.stat().st_mtime_ns
    assert numbers(gnd.search("Müsterli")) == [ADA.gnd] and path.parent.stat().st_mtime_ns == before
    assert doctor._gnd_copy() == ("OK", "GND copy", gnd_copy.current().described())


def test_a_copy_that_is_missing_or_unreadable_lets_no_name_out(imported, service, tmp_path):
    server, path = service([]), imported(ADA, complete=True).path
    with sqlite3.connect(path) as database:
        database.execute(f"PRAGMA user_version = {gnd_copy.VERSION + 1}")
    database.close()
    (tmp_path / "notes.db").write_text("my notes")
    places = {
        path: "Upgrade workshop",
        tmp_path / "notes.db": "cannot be read",
        tmp_path / "stick": "Connect it",
        tmp_path / "gone.sqlite": "Connect it",
        tmp_path: "Connect it",
    }
    for place, cause in places.items():
        os.environ["WORKSHOP_GND_COPY"] = str(place)
        with pytest.raises(ToolError, match=cause):
            gnd.search("Ada Müsterli")
        assert doctor._gnd_copy().state == "FIX"
    assert server.seen == []


def test_an_import_overwrites_no_other_file(imported, tmp_path):
    (tmp_path / "notes.db").write_text("my notes")
    os.environ["WORKSHOP_GND_COPY"] = str(tmp_path / "notes.db")
    with pytest.raises(WorkshopError, match="Nothing was changed"):
        imported(ADA)
    assert (tmp_path / "notes.db").read_text() == "my notes"


def test_the_same_rows_get_the_same_outcomes_from_the_copy_as_from_a_server(imported):
    population = Population(1500, seed=3)
    records = list(population.records())
    rows = table_rows(population, records, 120)
    with online(Lobid(records)):
        live = link(rows)
    imported(*records, complete=True)
    assert [(one.status, one.suggested_gnd) for one in link(rows)] == [
        (one.status, one.suggested_gnd) for one in live
    ]


WORDS = st.text("bcd", min_size=3, max_size=8)


@given(st.sets(WORDS, min_size=30, max_size=80), WORDS)
def test_the_index_of_spellings_finds_what_comparing_every_word_finds(known, word):
    database = sqlite3.connect(":memory:")
    store = Store(database)
    store.add([{"gnd": UNKNOWN, "type": "Work", "name": " ".join(known)}])
    store.index()
    slips = 2 if len(word) >= 6 else 1
    assert spellings.near_words(database, word) == sorted(
        one for one in known if OSA.distance(one, word) <= slips
    )
    database.close()
