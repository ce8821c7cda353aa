import json
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.replies import suggestions
from workshop import settings
from workshop.errors import ToolError
from workshop.sources import gnd
from workshop.sources.plumbing.lookups import Lookup

DAY = timedelta(days=1)


def label(name="Hannah Arendt"):
    return gnd.search(name)["results"][0]["label"]


def test_a_reply_is_reused_for_twelve_hours(service, saved):
    service(suggestions("first"), suggestions("second"))
    label()
    saved(timedelta(hours=11))
    assert (label("hannah  ARENDT"), gnd.search("Hannah Arendt")["fixture"]) == ("first", False)
    saved(timedelta(hours=13))
    assert label() == "second"


def test_an_old_reply_answers_before_compiled_data_and_says_when_it_was_recorded(service, saved):
    service(suggestions("old"), ("", 500))
    label()
    saved(DAY)
    result = gnd.search("Hannah Arendt")
    assert (result["results"][0]["label"], result["fixture"]) == ("old", True)
    assert result["source"].startswith("recorded 20")


def test_offline_a_saved_reply_is_a_fixture(service):
    service(suggestions())
    label("Ada Muster")
    os.environ["WORKSHOP_OFFLINE"] = "1"
    assert (label("Ada Muster"), gnd.search("Ada Muster")["fixture"]) == ("Muster, Ada", True)


def test_a_reply_from_one_address_does_not_answer_for_another(service):
    service(suggestions("first"))
    label()
    service(("", 500))
    assert label().startswith("Arendt")


def test_a_reply_from_the_usual_address_does_not_answer_for_another(service, monkeypatch):
    server = service(suggestions("usual"))
    monkeypatch.setitem(settings.SERVICE_URLS, "gnd", f"{server.url}/gnd")
    assert label() == "usual"
    service(("", 500))
    assert label().startswith("Arendt")


def test_a_password_in_an_address_is_neither_saved_nor_shown(service, saved):
    server = service(suggestions(), ("", 500))
    os.environ["WORKSHOP_URL_GND"] = server.url.replace("//", "//desk:secret@")
    label()
    assert "secret" not in saved()[0].read_text("utf-8") + gnd.search("Spyri")["source"]


def test_a_pinned_run_uses_neither_the_cache_nor_the_service(service):
    server = service(suggestions("live"))
    label()
    with settings.pin_to_fixtures():
        assert label().startswith("Arendt")
        assert label("Spyri").startswith("Spyri")
    assert len(server.seen) == 1


def test_recording_asks_afresh_and_a_pinned_run_gets_what_was_recorded(service):
    service(suggestions("cached"), suggestions("recorded"))
    label()
    os.environ["WORKSHOP_RECORDING"] = str(settings.data_folder() / "fixtures")
    assert label() == "recorded"
    del os.environ["WORKSHOP_RECORDING"]
    with settings.pin_to_fixtures():
        assert label() == "recorded"


def test_a_recording_without_network_gives_the_note_that_its_replay_will(refusing, tmp_path):
    os.environ["WORKSHOP_RECORDING"] = str(tmp_path)
    recorded = gnd.search("Ada Muster")["note"]
    with settings.pin_to_fixtures():
        assert gnd.search("Ada Muster")["note"] == recorded


@pytest.mark.parametrize(
    "damage", [b"", b'{"version": 1, "resu', b"\xff\xfe\x00", b"[]", b'{"version": 1, "results": {}}']
)
def test_a_damaged_file_is_replaced(damage, service, saved):
    service(suggestions("first"), suggestions("second"))
    label()
    saved()[0].write_bytes(damage)
    assert label() == "second"
    assert json.loads(saved()[0].read_bytes())["version"] == 1


def test_a_newer_format_is_refused_by_name(service, saved):
    service(suggestions())
    label()
    saved()[0].write_text('{"version": 2}', "utf-8")
    with pytest.raises(ToolError, match=r"hannah_arendt_person.*version 2"):
        label()


def test_a_cache_that_cannot_be_written_does_not_stop_a_look_up(service):
    settings.cache_folder().write_text("a file in the folder's place", "utf-8")
    service(suggestions("Dvořák, Łódź, Ágota"))
    assert label() == "Dvořák, Łódź, Ágota"


@given(st.lists(st.text("aA ä_|-./", max_size=4), min_size=2, max_size=60, unique=True))
def test_different_calls_never_share_a_file(names):
    calls = [
        Lookup("tool", "gnd", {"name": "x" * length + name, "type": "Work"})
        for name in names
        for length in (0, 70)
    ]
    paths = ["cache" / call.file for call in calls]
    assert len({str(path).lower() for path in paths}) == len(calls)
    assert {path.parent for path in paths} == {Path("cache/tool")}


def test_processes_that_share_a_cache_ask_once(service):
    server = service(suggestions("shared"))
    script = "from workshop.sources import gnd; print(gnd.search('Ada Muster')['results'][0]['label'])"
    project = Path(__file__).parents[2]
    processes = [
        subprocess.Popen([sys.executable, "-c", script], cwd=project, stdout=subprocess.PIPE)
        for _ in range(5)
    ]
    assert [process.communicate()[0].strip() for process in processes] == [b"shared"] * 5
    assert len(server.seen) == 1
