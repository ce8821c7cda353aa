import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.servers import serving
from workshop import settings
from workshop.errors import ModelError
from workshop.models import Ollama, Request, ScriptedModel, call, choose_model
from workshop.models.replay import Recorder, Replay, file_name
from workshop.tools import TOOLS, conversation, run_tool_loop
from workshop.transcript import note

QUESTION = conversation("Wer war Robert Walser aus Łódź?")


def allow(name, arguments):
    return arguments


def record(replies):
    recorder = Recorder(ScriptedModel(replies), settings.data_folder() / "fixtures")
    return run_tool_loop(QUESTION, TOOLS, recorder, allow)


def test_a_recording_replays_on_the_other_tier_under_a_notice_and_asks_no_service(capsys):
    recorded = record([call("search_gnd", name="Robert Walser"), "Ein Mensch."])
    with serving(lambda exchange: exchange.reply([])) as lobid:
        settings.override(tier="4b", offline=False, url_gnd=lobid.url)
        replayed = run_tool_loop(QUESTION, TOOLS, approve_fn=allow)
    assert [message["content"] for message in replayed] == [message["content"] for message in recorded]
    assert (note(replayed[-1])["origin"], lobid.seen) == ("replayed", [])
    assert "recorded from a script" in capsys.readouterr().out


def test_recording_asks_only_for_what_is_missing():
    record([call("search_gnd", name="Robert Walser"), "Ein Mensch."])
    assert record([])[-1]["content"] == "Ein Mensch."


def test_an_unrecorded_prompt_says_how_to_get_a_model():
    answer = run_tool_loop(QUESTION, TOOLS)[-1]["content"]
    assert "Nobody recorded" in answer
    assert "ollama pull thalhath/apertus:8b" in answer


@pytest.mark.parametrize(("text", "told"), [('{"version": 2}', "newer workshop"), ('{"vers', "damaged")])
def test_a_newer_or_damaged_recording_is_named(text, told):
    request = Request(QUESTION)
    (folder := settings.data_folder() / "fixtures" / "model").mkdir(parents=True)
    (folder / file_name(request)).write_text(text, "utf-8")
    with pytest.raises(ModelError, match=told):
        Replay("small").chat(request)


def test_recordings_of_the_first_release_replay():
    folder = Path(__file__).parent / "format_1"
    shutil.copytree(folder, settings.data_folder() / "fixtures")
    recordings = [json.loads(path.read_text("utf-8")) for path in folder.rglob("*.json")]
    assert len(recordings) == 3
    for recording in recordings:
        messages, names, schema = recording["request"].values()
        request = Request(messages, [{"function": {"name": name}} for name in names], schema)
        assert asdict(Replay("small").chat(request)) == recording["reply"]


def test_every_bundled_recording_opens_under_its_own_key():
    paths = list((settings.bundled("fixtures") / "model").glob("*.json"))
    assert paths
    for path in paths:
        asked = json.loads(path.read_text("utf-8"))["request"]
        request = Request(
            asked["messages"], [{"function": {"name": name}} for name in asked["tools"]], asked["format"]
        )
        assert file_name(request) == path.name


@pytest.mark.parametrize(
    ("replay", "model", "chosen"),
    [
        ("auto", "small", Ollama),
        ("auto", "other", Replay),
        ("always", "small", Replay),
        ("never", "other", Ollama),
    ],
)
def test_live_or_replay_follows_the_setting_and_what_is_pulled(replay, model, chosen):
    with serving(lambda exchange: exchange.reply({"models": [{"name": "small:latest"}]})) as server:
        os.environ["OLLAMA_HOST"] = server.url
        settings.override(replay=replay, model=model)
        assert isinstance(choose_model(), chosen)
