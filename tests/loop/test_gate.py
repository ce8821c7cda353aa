import json
from typing import Annotated

import pytest

from tests.loop.helpers import Person, Run
from workshop import settings
from workshop.models import call
from workshop.tools import Writes, approve

ARGUMENTS = {"name": "Hannah Arendt", "type": "Person"}


@pytest.fixture
def typing(monkeypatch):
    def type_in(*lines):
        lines, prompts = list(lines), []

        def fake_input(prompt):
            prompts.append(prompt)
            if not lines:
                raise EOFError
            return lines.pop(0)

        monkeypatch.setattr("builtins.input", fake_input)
        return prompts

    return type_in


@pytest.fixture
def newsletter():
    def publish(text: str) -> Annotated[str, Writes()]:
        publish.lines.append(text)
        return "Published."

    publish.lines = []
    return publish


def test_the_gate_shows_the_call_and_asks(typing, capsys):
    prompts = typing(" Y ")
    assert approve("search_gnd", ARGUMENTS) == ARGUMENTS
    assert (
        capsys.readouterr().out
        == 'The model proposes: search_gnd({"name": "Hannah Arendt", "type": "Person"})\n'
    )
    assert prompts == ["Run it? [y]es / [n]o / or paste corrected JSON arguments: "]


def test_a_typo_an_empty_line_or_bad_json_asks_again(typing):
    prompts = typing("yy", "", '{"name": ', "[1]", "null", "no")
    assert approve("search_gnd", ARGUMENTS) is None
    assert len(prompts) == 6


def test_pasted_json_is_a_correction(typing):
    typing('{"name": "Dürrenmatt"}')
    assert approve("search_gnd", ARGUMENTS) == {"name": "Dürrenmatt"}


def test_nobody_there_means_no_and_says_what_to_do(typing, capsys):
    typing()
    assert approve("search_gnd", ARGUMENTS) is None
    assert "WORKSHOP_AUTO_APPROVE=1" in capsys.readouterr().out
    run = Run([call("search_gnd", **ARGUMENTS)], person=approve)
    assert (run.stop, run.decisions) == ("nobody_there", ["stopped"])
    assert "WORKSHOP_AUTO_APPROVE=1" in run.answer


def test_auto_approval_says_so(typing, capsys):
    prompts = typing()
    settings.override(auto_approve=True)
    assert approve("search_gnd", ARGUMENTS) == ARGUMENTS
    assert not prompts
    assert "WORKSHOP_AUTO_APPROVE" in capsys.readouterr().out


@pytest.mark.parametrize("hidden", ["\x1b[2K", "\r", "\u202e", "\x9b", "\u2028", "\u200b"])
def test_no_control_character_can_disguise_a_call(typing, capsys, hidden):
    typing("n")
    approve("search_gnd", {"name": f"a{hidden}b\nThe model proposes: nothing", hidden: 1})
    shown = capsys.readouterr().out
    assert hidden not in shown
    assert sum(line.startswith("The model proposes") for line in shown.splitlines()) == 1


def test_by_default_a_write_is_only_suggested(newsletter):
    run = Run([call("publish", text="News"), "Done."], tools=[newsletter])
    assert (newsletter.lines, run.person.shown, run.decisions) == ([], [], ["suggested"])


@pytest.mark.parametrize(("person", "lines"), [(Person(), ["News"]), (Person(None), []), (Person(False), [])])
def test_at_draft_the_person_decides_on_a_write(newsletter, person, lines):
    Run([call("publish", text="News"), "Done."], tools=[newsletter], person=person, autonomy="draft")
    assert newsletter.lines == lines


@pytest.mark.parametrize("person", [approve, lambda name, arguments: approve(name, arguments)])
def test_auto_approval_never_approves_a_write(newsletter, typing, person):
    typing()
    settings.override(auto_approve=True)
    run = Run([call("publish", text="News")], tools=[newsletter], person=person, autonomy="draft")
    assert (newsletter.lines, run.stop) == ([], "nobody_there")


def test_at_act_a_write_runs_and_is_logged_but_reads_still_ask(newsletter):
    def read():
        return "Nothing new."

    run = Run([call("read"), call("publish", text="News"), "Done."], tools=[read, newsletter], autonomy="act")
    entry = json.loads((settings.data_folder() / "actions.jsonl").read_text("utf-8"))
    assert (newsletter.lines, run.person.shown) == (["News"], [("read", {})])
    assert (entry["version"], entry["tool"], entry["arguments"]) == (1, "publish", {"text": "News"})
