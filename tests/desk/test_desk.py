"""The desk as a proposer: the form, the calls that follow from it, and when the model takes over."""

from typing import Annotated

import pytest

from tests.desk.helpers import Talk, form
from tests.loop.helpers import Person
from workshop.display.trace import steps
from workshop.errors import LookupFailed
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

HLS = ("What is the HLS id of Annemarie Schwarzenbach?", form("Annemarie Schwarzenbach", "id"))


def test_one_request_fills_in_the_form_and_code_does_the_rest_through_the_gate():
    talk = Talk(HLS)
    assert talk.person.shown == [
        ("search_gnd", {"name": "Annemarie Schwarzenbach", "type": "Person", "whole": True}),
        ("linked_ids", {"gnd": "118997718"}),
    ]
    assert talk.answer.splitlines() == [
        "Schwarzenbach, Annemarie (1908–1942; Schriftstellerin, Journalistin)",
        "- HLS id: 012274",
        "Source: compiled offline data, a small extract (search_gnd, linked_ids)",
    ]
    assert len(talk.model.requests) == 1
    assert [step.by.partition(" (")[0] for step in steps(talk.messages)] == ["the model", *["the desk"] * 3]


def test_a_conversation_sends_only_questions_and_forms_and_each_request_begins_with_the_one_before():
    talk = Talk(
        HLS, ("And when did she die?", form([], "dates")), ("Thanks!", form("Thanks", "nothing"), "Welcome.")
    )
    for before, after in zip(talk.model.requests, talk.model.requests[1:], strict=False):
        assert after.messages[: len(before.messages)] == before.messages and not after.tools
    assert "012274" not in str(talk.model.requests[2].messages)
    assert model_view(Talk(HLS).messages, TOOLS)[:-1] == talk.model.requests[0].messages


def test_a_long_conversation_keeps_its_latest_questions():
    talk = Talk(*[(f"Max Frisch, take {n}?", form("Max Frisch", "dates")) for n in range(40)])
    sent = str(talk.model.requests[-1].messages)
    assert "take 33" in sent and "take 20" not in sent and talk.called == ["search_gnd"]


def test_a_form_in_a_code_fence_counts():
    assert Talk((HLS[0], f"```json\n{HLS[1]}\n```")).answer == Talk(HLS).answer


@pytest.mark.parametrize("question", ["zwingli gnd", "Who was zwingli (Цвингли)?"])
def test_a_name_that_nobody_said_is_not_looked_up_and_the_model_may_then_only_copy(question):
    talk = Talk((question, form("Max Frisch", "id"), form("zwingli", "id")))
    assert [arguments["name"] for _, arguments in talk.person.shown[:1]] == ["zwingli"]
    assert "zwingli" in talk.model.requests[1].format["properties"]["names"]["items"]["enum"]


def test_a_model_that_makes_names_up_twice_gets_no_look_up_from_the_desk():
    talk = Talk(("zwingli gnd", form("Max Frisch", "id"), form("Max Frisch", "id"), "No idea."))
    assert (talk.called, note(talk.messages[-1])["answer"]) == ([], "No idea.")


@pytest.mark.parametrize(
    ("typed", "copied", "searched"),
    [("Justinus Kerner", "Justinius Kerner", "Justinus Kerner"), ("Uhlands", "Uhland", "Uhland")],
)
def test_a_slip_in_copying_is_undone_and_a_dropped_genitive_is_not(typed, copied, searched):
    assert Talk((f"{typed} Geburtsort", form(copied, "places"))).person.shown[0][1]["name"] == searched


def test_the_model_says_the_language_only_where_the_words_leave_it_open():
    talk = Talk(HLS, ("Spyri", form("Spyri", "dates").replace("English", "Italian")))
    assert ["language" in request.format["required"] for request in talk.model.requests] == [False, True]
    assert "Nascita: 12 giugno 1827" in talk.answer


def test_thanks_are_not_searched_for_and_the_models_words_are_labelled():
    talk = Talk(("Thanks!", form("Thanks", "nothing"), "You are welcome."))
    assert talk.called == [] and talk.answer.startswith("You are welcome.") and "from memory" in talk.answer


@pytest.mark.parametrize("names", [[], ["Max Frisch"]])
def test_what_the_records_cannot_state_goes_to_the_model(names):
    filled, query = form(names, "something else"), call("sparql", query="ASK { ?s ?p ?o }")
    talk = Talk(("Did Max Frisch win a prize?", filled, query, "Yes."))
    assert (talk.called[-1], talk.answer) == ("sparql", "Yes.")
    assert talk.model.requests[1].tools and filled not in str(talk.model.requests[1].messages)


def test_the_model_gets_a_short_view_of_a_whole_record():
    talk = Talk(("Why did Goethe go to Italy?", form("Goethe", "something else"), "No idea."))
    sent = talk.model.requests[1]
    assert "1749-08-28" in sent.messages[-1]["content"] and len(sent.messages[-1]["content"]) < 3000
    assert "whole" not in sent.tools[0]["function"]["parameters"]["properties"]


def test_a_live_models_text_that_is_no_form_is_not_taken_for_its_answer():
    model = ScriptedModel(['{"names": ["Ma', call("search_gnd", name="Max Frisch"), "118536109"])
    model.origin = "live"
    assert run_tool_loop(conversation("Max Frisch?"), TOOLS, model, Person())[-1]["content"] == "118536109"


def test_a_refusal_ends_the_route_and_is_not_called_absence():
    talk = Talk(HLS, person=Person(None))
    assert talk.called == ["search_gnd"]
    assert talk.answer == "“Annemarie Schwarzenbach” was not looked up, because the call was refused."


def test_a_refused_second_step_is_not_called_absence():
    talk = Talk(HLS, person=lambda name, arguments: arguments if name == "search_gnd" else None)
    assert talk.lines[-1] == "- Not known, because a look-up was refused: HLS id"


def test_a_corrected_name_is_followed_also_in_the_next_question():
    first = ("Ada Muster in the HLS?", form("Ada Muster", "id"))
    talk = Talk(first, ("And when?", form("Ada Muster", "dates")), person=Person({"name": "Frisch, Max"}))
    assert "- HLS id: 011804" in str(talk.messages)
    assert talk.lines[:2] == ["Frisch, Max (1911–1991)", "- Born: 15 May 1911"]


def test_a_corrected_step_states_the_record_that_it_found():
    def other_number(name, arguments):
        return {"gnd": "118536109"} if name == "linked_ids" else arguments

    talk = Talk(HLS, person=other_number)
    assert talk.lines == ["Max Frisch (1911–1991)", "- HLS id: 011804"]


def shelfmark_of(gnd: Annotated[str, Takes("gnd")]) -> Annotated[list, Returns("shelfmark")]:
    return [{"shelfmark": "NL 12"}] if gnd == "118536109" else []


def books_by(author: str):
    """The books by an author that we hold."""
    return [{"title": "Stiller"}, {"title": "Homo faber"}]


def test_a_learners_declared_tool_joins_the_form():
    talk = Talk(("Where is Max Frisch?", form("Max Frisch", "shelfmark")), tools=[*TOOLS, shelfmark_of])
    assert "shelfmark" in talk.model.requests[0].format["properties"]["want"]["items"]["enum"]
    assert (talk.called, talk.lines[1]) == (["search_gnd", "shelfmark_of"], "- shelfmark: NL 12")


def test_a_bare_tool_costs_a_second_prompt_only_when_the_form_asks_for_it():
    books = (
        "Our books by Max Frisch?",
        form("Max Frisch", "books_by"),
        call("books_by", author="Max Frisch"),
        "Stiller.",
    )
    talk = Talk(HLS, books, tools=[*TOOLS, books_by])
    assert "books_by: The books by an author that we hold." in talk.model.requests[0].messages[0]["content"]
    assert [bool(request.tools) for request in talk.model.requests] == [False, False, True, True]
    assert (talk.called[-1], talk.answer) == ("books_by", "Stiller.")


def test_the_desk_never_proposes_a_write():
    def save(gnd: Annotated[str, Takes("gnd")]) -> Annotated[str, Writes(), Returns("hls")]:
        raise AssertionError("it ran")

    assert Talk(HLS, tools=[search_gnd, save], autonomy="act").called == ["search_gnd"]


@pytest.mark.parametrize("others", [[], [search_gnd]])
def test_a_declared_tool_for_an_authors_books_does_not_have_them_hidden(others):
    def held(author: str) -> Annotated[list, Returns("barcode")]:
        return [{"title": "Stiller", "barcode": "B-1"}, {"title": "Homo faber", "barcode": "B-2"}]

    talk = Talk(
        ("Barcodes of Max Frisch?", form("Max Frisch", "barcode"), "B-1 and B-2."), tools=[*others, held]
    )
    assert "Homo faber" in str(talk.model.requests[-1].messages) and talk.answer.startswith("B-1 and B-2.")


def searching(*pages):
    def find(name: str, detail: Annotated[str, Narrows()] = "") -> Annotated[dict, Returns("gnd")]:
        if isinstance(page := pages[bool(detail)], Exception):
            raise page
        return {"results": [{"label": label, "gnd": gnd} for gnd, label in page.items()], "more": True}

    return [find]


CROWD = {"1-2": "Müller, Hans", "14289-X": "Müller, Hans | 1801–1870"}
BORN_1931 = ("GND of Hans Müller, born 1931?", form("Hans Müller", "id", which="born 1931"))


def test_a_namesake_beyond_the_hits_is_found_by_a_narrower_search():
    talk = Talk(BORN_1931, tools=searching(CROWD, {"4074335-4": "Müller, Hans | 1931–2005"}))
    assert talk.person.shown[1] == ("find", {"name": "Hans Müller", "detail": "1931"})
    assert "4074335-4" in talk.answer and "1-2" not in talk.answer


def test_an_undated_namesake_is_not_passed_off_as_the_one_meant():
    answer = Talk(BORN_1931, tools=searching(CROWD, {})).answer
    assert "“1931” could not be confirmed" in answer and "further hits" in answer


def test_a_failed_search_is_not_called_absence():
    talk = Talk(BORN_1931, tools=searching(LookupFailed("Down.")))
    assert talk.lines == ["The look-up of “Hans Müller” failed. A record may still exist.", "find: Down."]


@pytest.mark.parametrize(
    ("file", "name", "fields", "number"),
    [
        ("lobid-gnd/suggest_goethe.json", "Johann Wolfgang von Goethe", {"gnd": "gnd"}, "118540238"),
        ("wikidata-api/hits_hannah_arendt.json", "Hannah Arendt", {"wikidata": "id"}, "Q60025"),
    ],
)
def test_a_learners_search_may_pass_on_a_services_own_reply(shared, file, name, fields, number):
    def find(name: str):
        return (shared / "wire" / file).read_text("utf-8")

    find.__annotations__["return"] = Annotated[str, Returns(**fields)]
    assert number in Talk((f"{name}?", form(name, *fields)), tools=[find]).answer


def test_without_a_model_she_fills_in_the_form_herself(monkeypatch):
    typed = iter(["Ludwig Uhland", "", "birthday", "places", ""])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    transcript = run_tool_loop(
        conversation("Where did the poet of my question die?"), TOOLS, approve_fn=Person()
    )
    assert "- Place of death: Tübingen" in transcript[-1]["content"]
    assert next(steps(transcript))[:2] == ("Form", "the person")


def test_without_a_model_or_a_person_the_question_is_not_recorded():
    transcript = run_tool_loop(conversation("Where did the poet of my question die?"), TOOLS)
    assert note(transcript[-1])["stop"] == "model_error" and "not recorded" in transcript[-1]["content"]
