import json
import shutil
from pathlib import Path
from typing import Annotated

import pytest

from tests.loop.helpers import Person, Run
from workshop import settings
from workshop.models import Reply, call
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
    assert prompts == ["Run it? [y]es / [n]o / [e]dit: "]


def test_a_typo_an_empty_line_or_bad_json_asks_again(typing):
    prompts = typing("yy", "", '{"name": ', "[1]", "null", "no")
    assert approve("search_gnd", ARGUMENTS) is None
    assert len(prompts) == 6


@pytest.mark.parametrize("word", ["y", "Yes!", "ja", "J", "oui", "sì", "Sí", "si"])
def test_a_yes_counts_in_five_languages(typing, word):
    typing(word)
    assert approve("search_gnd", {"name": "Spyri"}) == {"name": "Spyri"}


@pytest.mark.parametrize("word", ["n", "No.", "nein", "NON"])
def test_so_does_a_no(typing, word):
    typing(word)
    assert approve("search_gnd", {"name": "Spyri"}) is None


def test_pasted_json_is_shown_and_needs_a_yes(typing, capsys):
    typing('{"name": "Dürrenmatt"}', "y")
    assert approve("search_gnd", ARGUMENTS) == {"name": "Dürrenmatt"}
    assert 'The call is now: search_gnd({"name": "Dürrenmatt"})' in capsys.readouterr().out


def test_editing_shows_each_value_and_keeps_what_is_not_retyped(typing):
    prompts = typing("e", "Dürrenmatt", "", "y")
    assert approve("search_gnd", ARGUMENTS) == {"name": "Dürrenmatt", "type": "Person"}
    assert prompts[1] == 'name = "Hannah Arendt", new value: '


@pytest.mark.parametrize("typed", [("e", ""), ("e", "n"), ('{"text": "Other"}',), ("Other news",)])
def test_no_edit_runs_a_write(newsletter, typing, typed):
    typing(*typed, "n")
    run = Run([call("publish", text="News"), "Done."], tools=[newsletter], person=approve, autonomy="draft")
    assert (newsletter.lines, run.decisions) == ([], ["refused"])


@pytest.mark.parametrize(
    "typed",
    [
        ("e", "Bern", "Place", "PlaceOrGeographicName", ""),
        ('{"name": "Bern", "type": "Place"}', '{"name": "Bern", "type": "PlaceOrGeographicName"}'),
    ],
)
def test_an_invalid_edit_says_what_is_allowed_and_gets_another_try(typing, capsys, typed):
    typing(*typed, "y")
    run = Run([call("search_gnd", **ARGUMENTS), "Done."], person=approve)
    assert "'CorporateBody', 'SubjectHeading'" in capsys.readouterr().out
    assert run.decisions == ["edited"] and "4005762-8" in run.results[0]["content"]


@pytest.mark.parametrize(("last", "decision"), [("y", "edited"), ("n", "refused")])
def test_a_bare_value_changes_the_one_required_argument_and_is_confirmed(typing, last, decision):
    typing("Frisch, Max", last)
    run = Run([call("search_gnd", **ARGUMENTS), "Done."], person=approve)
    assert run.decisions == [decision]
    assert ("118536109" in run.results[0]["content"]) == (last == "y")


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


def test_the_first_releases_log_of_writes_is_carried_on(newsletter):
    shutil.copytree(Path(__file__).parent / "format_1", settings.data_folder(), dirs_exist_ok=True)
    Run([call("publish", text="News"), "Done."], tools=[newsletter], autonomy="act")
    old, new = map(json.loads, (settings.data_folder() / "actions.jsonl").read_text("utf-8").splitlines())
    assert (old["arguments"], new["arguments"]) == ({"text": "Grüße"}, {"text": "News"})
    assert (old.keys(), old["version"]) == (new.keys(), new["version"])


@pytest.mark.parametrize("reply", ["", "no", 0, True, [], "{}"])
def test_only_arguments_are_a_yes(reply):
    def clear():
        raise AssertionError("it ran")

    assert Run([call("clear"), "Done."], tools=[clear], person=Person(reply)).decisions == ["refused"]


def on_an_argument(text: Annotated[str, Writes()]): ...
def inside_the_result(text: str) -> list[Annotated[str, Writes]]: ...
def as_the_result(text: str) -> Writes(): ...
def as_a_default(text: str, effect=Writes()): ...  # noqa: B008


@pytest.mark.parametrize("tool", [on_an_argument, inside_the_result, as_the_result, as_a_default])
def test_a_misplaced_declaration_still_makes_a_write(tool):
    assert Run([call(tool.__name__, text="News"), "Done."], tools=[tool]).decisions == ["suggested"]


WRITTEN = '{"name": "publish", "arguments": {"text": "News"}}'


@pytest.mark.parametrize("text", [f"The call would be {WRITTEN}. Shall I?", f"Never send this:\n{WRITTEN}"])
def test_a_write_that_is_only_talked_about_stays_text(newsletter, text):
    run = Run([text], tools=[newsletter], autonomy="act")
    assert (newsletter.lines, run.person.shown, run.said) == ([], [], text)


@pytest.mark.parametrize(
    "reply",
    [
        WRITTEN,
        "<function=publish><parameter=text>News</parameter></function>",
        call("publish", name="publish", arguments={"text": "News"}),
    ],
)
def test_a_repaired_write_needs_a_person_even_at_act(newsletter, reply):
    run = Run([reply, "Done."], tools=[newsletter], autonomy="act", person=Person(None))
    assert (newsletter.lines, run.person.shown) == ([], [("publish", {"text": "News"})])


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "clear_notes", "input": {"topic": "old"}}',
        '{"name": "clear_notes", "arguments": {}, "only": "old"}',
        "<function=clear_notes>only the old ones</function>",
    ],
)
def test_a_repair_drops_no_argument(text):
    def clear_notes(topic: str = "all") -> Annotated[str, Writes()]:
        raise AssertionError("it ran")

    assert Run([Reply(text), "Done."], tools=[clear_notes], autonomy="act").decisions == ["invalid"]


def test_a_write_that_cannot_be_logged_does_not_run_and_the_transcript_is_kept(newsletter):
    (settings.data_folder() / "actions.jsonl").mkdir(parents=True)
    run = Run([call("publish", text="News"), "Sorry."], tools=[newsletter], autonomy="act")
    assert (newsletter.lines, run.decisions, run.stop) == ([], ["stopped"], "answered")
    assert "log of writes" in run.error()
