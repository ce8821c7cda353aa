"""The guide, with scripted forms and answers."""

import json
from typing import Annotated

import pytest

from tests.loop.helpers import Person, Run
from workshop.display.trace import steps
from workshop.errors import LookupFailed, ModelError, WorkshopError
from workshop.models import ScriptedModel, call
from workshop.tools import (
    TOOLS,
    Narrows,
    Returns,
    Takes,
    Writes,
    conversation,
    model_view,
    run_tool_loop,
    search_gnd,
)
from workshop.transcript import note

HLS = "What is the HLS id of Annemarie Schwarzenbach?"


def form(names, *want, type="Person", which=""):
    names = [names] if isinstance(names, str) else names
    return json.dumps({"language": "English", "names": names, "type": type, "want": want, "which": which})


def called(run):
    return [name for name, _ in run.person.shown]


def test_the_model_fills_in_the_form_and_code_follows_the_route_through_the_gate():
    run = Run([form("Annemarie Schwarzenbach", "dhs"), "Her HLS id is 012274."], HLS)
    assert run.person.shown == [
        ("search_gnd", {"name": "Annemarie Schwarzenbach", "type": "Person"}),
        ("linked_ids", {"gnd": "118997718"}),
    ]
    assert run.last_sent() == "Records:\nAnnemarie Schwarzenbach: HLS 012274\nAnswer in English."
    assert run.answer == "Her HLS id is 012274."
    assert [step.by.partition(" (")[0] for step in steps(run.messages)] == [
        "the model", *["the loop"] * 3, "the model",
    ]  # fmt: skip


def test_every_request_of_a_conversation_begins_with_the_one_before():
    model = ScriptedModel([form("Max Frisch", "gnd"), "118536109", form("Max Frisch", "hls"), "011804"])
    first = run_tool_loop(conversation("GND of Max Frisch?"), TOOLS, model, Person())
    second = run_tool_loop([*first, {"role": "user", "content": "And in the HLS?"}], TOOLS, model, Person())
    for before, after in zip(model.requests, model.requests[1:], strict=False):
        assert after.messages[: len(before.messages)] == before.messages and not after.tools
    assert second[-1]["content"] == "011804"
    assert model_view(second[:-1], TOOLS) == model.requests[-1].messages


@pytest.mark.parametrize(
    ("question", "filled", "records"),
    [
        ("Frisch und Dürrenmatt?", form(["Frisch", "Dürrenmatt"], "gnd"), ["118536109", "118527908"]),
        ("When did Max Frisch die?", form("Max Frisch", "dates"), ["born 15 May 1911; died 4 April 1991"]),
        ("Whose is Q123368?", form([], "whose"), ["Wikidata Q123368 is Annemarie Schwarzenbach."]),
        ("HLS id for GND 118997718", form([], "hls"), ["HLS 012274"]),
        ("Is 118536109 Max Frisch?", form("Max Frisch", "gnd"), ["Yes, GND 118536109 is Max Frisch."]),
        (
            "Who wrote Wilhelm Tell?",
            form("Wilhelm Tell", "author", type="Work"),
            ["written by Friedrich Schiller"],
        ),
        ("Who wrote Wilhelm Tell?", form("Wilhelm Tell", "author"), ["written by Friedrich Schiller"]),
        ("GND of Woyzeck's author", form("Woyzeck", "author", "gnd", type="Work"), ["Georg Büchner: GND"]),
        ("Birth of Woyzeck's author", form("Woyzeck", "author", "dates"), ["Georg Büchner: born"]),
        ("Schillers Werke?", form("Schiller", "works"), ["Maria Stuart (1801)"]),
        (
            "gnd fridrich dürenmatt",
            form("fridrich dürenmatt", "gnd"),
            ["Friedrich Dürrenmatt: GND 118527908"],
        ),
        ("GND of Jeremias Gotthelf", form("Jeremias Gotthelf", "gnd"), ["Jeremias Gotthelf: GND 118540963"]),
        ("Letters from 1947-1962 to Max Frisch", form("Max Frisch", "gnd", which="1947"), ["GND 118536109"]),
        ("GND and HLS of Max Frisch", form("Max Frisch", "gnd"), ["GND 118536109; HLS 011804"]),
        ("Max Frisch, Paul Klee and Robert Walser", form("Max Frisch", "gnd"), ["Klee: GND", "Walser: GND"]),
        ("Ada Muster asks when Max Frisch died", form("Ada Muster", "dates"), ["4 April 1991"]),
        ("GND of Ada Muster", form("Ada Muster", "gnd"), ["Ada Muster is not in the offline data"]),
        ("Where was Max Frisch born?", form("Max Frisch", "place"), ["places: not in the record"]),
    ],
)
def test_the_model_is_handed_what_was_asked_for(question, filled, records):
    handed = Run([filled, "Here it is."], question).last_sent(1)
    assert [value for value in records if value not in handed] == []


@pytest.mark.parametrize(
    ("question", "which", "meant"),
    [
        ("Gottfried Keller, not the politician", "not politician", ["11856109X"]),
        ("Der Politiker Gottfried Keller", "politician", ["131837702"]),
        ("Gottfried Keller, gestorben 1890", "", ["11856109X"]),
        ("Gottfried Keller, not the one born in 1819", "not born 1819", ["131837702"]),
        ("Gottfried Keller", "born 1819", ["11856109X", "131837702"]),
    ],
)
def test_namesakes_are_told_apart_only_by_what_the_question_says(question, which, meant):
    handed = Run([form("Gottfried Keller", "gnd", which=which), "Here."], question).last_sent()
    assert [number for number in ("11856109X", "131837702") if number in handed] == meant


def test_namesakes_and_values_that_the_sentence_leaves_out_stand_beside_it():
    run = Run([form("Gottfried Keller", "gnd"), "Gottfried Keller has GND 11856109X."], "Gottfried Keller?")
    assert run.answer.startswith("Gottfried Keller has GND 11856109X.\n\n")
    assert "[RECORD: Gottfried Keller (1873–1945, Politiker): GND 131837702]" in run.answer


def test_a_mans_own_number_is_not_handed_over_as_his_brothers():
    run = Run([form("Thomas Mann", "family", "gnd"), "I cannot tell."], "GND of Thomas Mann's brother?")
    assert "Thomas Mann: relatives: not in the record\n" in run.last_sent()


@pytest.mark.parametrize("said", ["It is 011804.", "Her HLS id is 118997718.", "", form("x", "gnd")])
def test_a_sentence_that_the_records_do_not_support_gives_way_to_the_records(said):
    run = Run([form("Annemarie Schwarzenbach", "hls"), said], HLS)
    assert run.answer == "Annemarie Schwarzenbach: HLS 012274"
    assert note(run.messages[-1])["origin"] == "loop" and note(run.messages[-2])["draft"]


def test_a_wrong_number_is_not_confirmed():
    run = Run([form("Max Frisch", "gnd"), "Yes."], "Is 11850391X the GND number of Max Frisch?")
    assert run.answer.startswith(
        "No, GND 11850391X is Hannah Arendt, not Max Frisch.\nMax Frisch: GND 118536109"
    )


def test_a_name_from_memory_is_not_looked_up_and_the_form_is_asked_again():
    run = Run([form("Max Frisch", "gnd"), form("zwingli", "gnd"), "Done."], "zwingli gnd")
    assert run.person.shown == [("search_gnd", {"name": "zwingli", "type": "Person"})]
    assert "zwingli" in run.model.requests[1].format["properties"]["names"]["items"]["enum"]


def test_a_name_beside_a_typed_number_is_not_overlooked():
    run = Run([form([], "gnd"), form("Max Frisch", "gnd")], "Is GND 118536108 Max Frisch?")
    assert "Max Frisch: GND 118536109" in run.answer


def test_a_model_that_reads_nothing_is_not_handed_the_answer():
    assert "118536109" not in Run([form([], "gnd"), form("Find", "gnd"), "Here."], "Find Max Frisch").answer


def test_thanks_are_not_searched_for():
    run = Run([form("Thanks", "nothing"), "You are welcome."], "Thanks!")
    assert (run.person.shown, run.answer) == ([], "You are welcome.")


@pytest.mark.parametrize("filled", [form([], "something else"), form("Max Frisch", "something else")])
def test_what_does_not_fit_the_form_goes_on_with_native_calls(filled):
    query = call("sparql", query="ASK { ?s ?p ?o }")
    run = Run([filled, query, "Yes."], "Did Max Frisch win a prize?")
    assert (called(run)[-1], run.answer) == ("sparql", "Yes.")
    assert run.model.requests[1].tools and filled not in str(run.model.requests[1].messages[1:])


def test_a_form_left_empty_goes_on_with_native_calls():
    run = Run([form([], "gnd"), call("search_gnd", name="Spyri"), "Found."], "and for the other one?")
    assert (called(run), run.answer) == (["search_gnd"], "Found.")


def test_a_live_models_text_that_is_no_form_is_not_taken_for_its_answer():
    model = ScriptedModel(['{"language": "Eng', call("search_gnd", name="Max Frisch"), "118536109"])
    model.origin = "live"
    assert run_tool_loop(conversation("Max Frisch?"), TOOLS, model, Person())[-1]["content"] == "118536109"


def test_a_refusal_ends_the_route_and_is_not_called_absence():
    run = Run([form("Annemarie Schwarzenbach", "hls"), "She has none."], HLS, person=Person(None))
    assert called(run) == ["search_gnd"] and len(run.model.requests) == 1
    assert run.answer.startswith("Annemarie Schwarzenbach was not looked up, because the call was refused.")


def test_a_refused_second_step_is_not_called_absence():
    def first_only(name, arguments):
        return arguments if name == "search_gnd" else None

    run = Run([form("Annemarie Schwarzenbach", "hls"), "She has none."], HLS, person=first_only)
    assert run.answer.startswith("Annemarie Schwarzenbach: HLS: not looked up")


def test_a_correction_is_followed():
    person = Person({"name": "Frisch, Max"})
    assert (
        "Max Frisch: HLS 011804"
        in Run([form("Ada Muster", "hls"), "."], "Ada Muster?", person=person).last_sent()
    )


def test_without_the_models_reply_the_results_are_still_shown():
    run = Run([form("Annemarie Schwarzenbach", "hls"), ModelError("Not recorded.")], HLS)
    assert run.stop == "model_error" and "012274" in run.answer and run.answer.endswith("Not recorded.")


def test_a_learners_declared_tool_joins_the_form():
    def shelfmark_of(gnd: Annotated[str, Takes("gnd")]) -> Annotated[list, Returns("shelfmark")]:
        return [{"shelfmark": "NL 12"}] if gnd == "118536109" else []

    run = Run([form("Max Frisch", "shelfmark"), "NL 12"], "Where is Max Frisch?", [*TOOLS, shelfmark_of])
    assert "shelfmark" in run.model.requests[0].format["properties"]["want"]["items"]["enum"]
    assert (called(run), run.answer) == (["search_gnd", "shelfmark_of"], "NL 12")


def test_a_bare_tool_or_a_write_always_gets_its_turn_and_the_guide_never_proposes_it():
    def books_by(author: str):
        return [{"title": "Stiller"}, {"title": "Homo faber"}]

    def save(gnd: Annotated[str, Takes("gnd")]) -> Annotated[str, Writes(), Returns("hls")]:
        raise AssertionError("it ran")

    replies = [form("Max Frisch", "gnd"), call("books_by", author="Max Frisch"), "Stiller and Homo faber."]
    run = Run(replies, "Books and HLS id of Max Frisch?", [search_gnd, books_by, save], autonomy="act")
    assert called(run) == ["search_gnd", "books_by"] and "Homo faber" in run.last_sent()
    assert run.answer == "Stiller and Homo faber."


@pytest.mark.parametrize("others", [[], [search_gnd]])
def test_a_declared_tool_for_an_authors_books_does_not_have_them_hidden(others):
    def books_by(author: str) -> Annotated[list, Returns("barcode")]:
        return [{"title": "Stiller", "barcode": "B-1"}, {"title": "Homo faber", "barcode": "B-2"}]

    replies = [form("Max Frisch", "barcode"), call("books_by", author="Max Frisch"), "B-1 and B-2."]
    run = Run(replies, "Barcodes of our books by Max Frisch?", [*others, books_by])
    assert "Homo faber" in str(run.model.requests[-1].messages) and run.said == "B-1 and B-2."


def test_a_name_in_another_script_may_be_transliterated():
    assert "GND 118536109" in Run([form("Max Frisch", "gnd"), "118536109"], "Номер Макса Фриша?").last_sent()


def searching(*pages):
    def find(name: str, detail: Annotated[str, Narrows()] = "") -> Annotated[dict, Returns("gnd")]:
        if isinstance(page := pages[bool(detail)], Exception):
            raise page
        return {"results": [{"label": label, "gnd": gnd} for gnd, label in page.items()], "more": True}

    return [find]


CROWD = {"1-2": "Müller, Hans", "14289-X": "Müller, Hans | 1801–1870"}


def test_a_namesake_beyond_the_hits_is_found_by_a_narrower_search():
    tools = searching(CROWD, {"4074335-4": "Müller, Hans | 1931–2005"})
    run = Run([form("Hans Müller", "gnd"), "4074335-4"], "Hans Müller, born 1931?", tools)
    assert run.person.shown[1] == ("find", {"name": "Hans Müller", "detail": "1931"})
    assert "4074335-4" in run.last_sent() and "1-2" not in run.last_sent()


def test_an_undated_namesake_is_not_passed_off_as_the_one_meant():
    run = Run([form("Hans Müller", "gnd"), "It is 1-2."], "Hans Müller, born 1931?", searching(CROWD, {}))
    assert "No record found has a birth or death in 1931" in run.answer and "It is" not in run.answer


def test_a_failed_search_is_not_called_absence():
    run = Run([form("Hans Müller", "gnd"), "Sorry."], "Hans Müller?", searching(LookupFailed("Down.")))
    assert run.answer.startswith("Hans Müller could not be looked up, because the look-up failed.")


@pytest.mark.parametrize(
    ("file", "name", "fields", "number"),
    [
        ("lobid-gnd/suggest_goethe.json", "Johann Wolfgang von Goethe", {"gnd": "gnd"}, "118540238"),
        ("lobid-gnd/suggest_goethe.json", "Goethe", {"gnd": "gnd"}, "118540238"),
        ("wikidata-api/hits_hannah_arendt.json", "Hannah Arendt", {"wikidata": "id"}, "Q60025"),
    ],
)
def test_real_hits_lead_to_the_models_own_answer(shared, file, name, fields, number):
    def find(name: str):
        return (shared / "wire" / file).read_text("utf-8")

    find.__annotations__["return"] = Annotated[str, Returns(**fields)]
    run = Run([form(name, *fields), f"{name}: {number}"], f"{name}?", [find])
    assert number in run.last_sent().splitlines()[1]
    assert run.answer.startswith(f"{name}: {number}") and "MISMATCH" not in run.answer


def test_an_invented_identifier_is_stopped_and_a_typed_one_is_not():
    look_up = call("linked_ids", gnd="118997718")
    assert Run([look_up, "Sorry."], HLS).decisions == ["invalid"]
    assert Run([look_up, "012274"], "HLS id for 118997718?").decisions == ["approved"]


def test_a_model_that_keeps_calling_is_asked_to_answer_without_tools():
    run = Run([call("search_gnd", name="Max Frisch")] * 3 + ["118536109"])
    assert run.answer == "118536109" and not run.model.requests[-1].tools


def test_a_list_of_measures_is_refused_with_the_cure():
    with pytest.raises(WorkshopError, match="True for the guided loop"):
        Run([], recover=["repairs"])
