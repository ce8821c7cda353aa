import json
import os

import pytest

from tests.servers import serving
from workshop import settings
from workshop.course import doctor

SEARCH = {"function": {"name": "search_gnd", "arguments": {"name": "Hannah Arendt"}}}


@pytest.fixture
def ollama():
    def answer(exchange):
        if exchange.path == "/api/pull":
            server.models.append({"name": json.loads(exchange.body)["model"]})
            return exchange.reply('{"total": 2000000, "completed": 1000000}\n{"status": "success"}')
        if exchange.path in ("/api/version", "/api/show"):
            return exchange.reply({"version": server.version, "capabilities": ["completion"]})
        return exchange.reply({"models": server.models, "message": {"tool_calls": [SEARCH]}, "done": True})

    with serving(answer) as server:
        server.models, server.version = [], "0.40.4"
        os.environ["OLLAMA_HOST"] = server.url
        yield server


@pytest.mark.parametrize(
    ("system", "cure"), [("Darwin", "Applications"), ("Windows", "Start menu"), ("Linux", "systemctl")]
)
def test_a_missing_ollama_gets_this_systems_cure(monkeypatch, capsys, system, cure):
    monkeypatch.setattr("platform.system", lambda: system)
    assert not doctor.doctor()
    said = capsys.readouterr().out
    assert cure in said
    assert "OK   Fixtures" in said


@pytest.mark.parametrize(("memory", "model"), [(7.6, "thalhath/apertus:4b"), (15.3, "thalhath/apertus:8b")])
def test_the_tiers_model_is_pulled_when_asked_and_makes_a_call(monkeypatch, capsys, ollama, memory, model):
    answers = iter(["y", "n"])
    monkeypatch.setattr(doctor, "memory_gb", lambda: memory)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert doctor.doctor()
    assert ollama.models == [{"name": model}]
    assert f"{model} called search_gnd" in capsys.readouterr().out


def test_nothing_is_pulled_with_nobody_there(ollama, capsys):
    settings.override(auto_approve=True)
    assert not doctor.doctor()
    assert ollama.models == []
    assert "ollama pull" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("version", "pulled", "model", "state"),
    [
        ("0.9.6", "small", "small", "FIX"),
        ("0.12.6", "small", "small", "FIX"),
        ("0.24.0", "small", "small", "OK"),
        ("0.24.0", "small", None, "FIX"),
        ("0.35.1", "thalhath/apertus:8b", None, "NOTE"),
        ("0.40.0-rc2", "small", None, "OK"),
        ("1.0.0", "small", None, "OK"),
        ("0.0.0", "small", None, "NOTE"),
    ],
)
def test_ollamas_version_is_held_against_the_model(ollama, version, pulled, model, state):
    ollama.version, ollama.models = version, [{"name": pulled}]
    settings.override(auto_approve=True, model=model)
    assert next(finding for finding in doctor.examine() if finding.subject == "Ollama").state == state


@pytest.mark.parametrize(
    ("pulled", "said"),
    [("thalhath/apertus:4b", "OK   Model: thalhath/apertus:4b"), ("other:3b", "add --model other:3b")],
)
def test_a_model_that_is_already_there_is_used_or_offered(ollama, capsys, pulled, said):
    ollama.models = [{"name": pulled}]
    settings.override(auto_approve=True, tier="4b")
    doctor.doctor()
    assert said in capsys.readouterr().out


def test_a_copy_of_the_gnd_is_reported_and_so_is_one_that_cannot_be_read(capsys, tmp_path):
    doctor.doctor()
    assert "NOTE GND copy: There is none" in capsys.readouterr().out
    (broken := tmp_path / "gnd.sqlite").write_text("no database", "utf-8")
    settings.override(gnd_copy=str(broken))
    doctor.doctor()
    assert "FIX  GND copy" in capsys.readouterr().out


def test_in_a_notebook_no_cure_is_a_command(ollama, monkeypatch):
    monkeypatch.setattr(doctor, "in_notebook", lambda: True)
    monkeypatch.setattr(doctor, "memory_gb", lambda: 4)
    settings.override(auto_approve=True)
    said = {finding.subject: finding.text for finding in doctor.examine()}
    assert 'replay="always"' in said["Memory"]
    assert "run this cell again" in said["Model"]


def test_a_login_page_is_reported_for_each_service(capsys):
    with serving(
        lambda exchange: exchange.reply("<html>Log in</html>", 200, {"Content-Type": "text/html"})
    ) as portal:
        settings.override(
            offline=False, url_gnd=portal.url, url_wikidata=portal.url, url_wikidata_api=portal.url
        )
        doctor.doctor()
    assert capsys.readouterr().out.count("Log in to the Wi-Fi") == 3
