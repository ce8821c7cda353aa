import json
from typing import Annotated, Literal

import pytest

from tests.loop.helpers import Person, Run
from workshop.errors import LookupFailed
from workshop.loop.goal import read_goal
from workshop.loop.names import possible_names
from workshop.loop.tool import toolbox
from workshop.models import ScriptedModel, call
from workshop.tools import TOOLS, Returns, Takes, Writes, run_tool_loop
from workshop.transcript import note

HLS = "What is the HLS id of Annemarie Schwarzenbach?"
SEARCH = call("search_gnd", name="Annemarie Schwarzenbach")
CHAIN = [
    ("search_gnd", {"name": "Annemarie Schwarzenbach", "type": "Person"}),
    ("linked_ids", {"gnd": "118997718"}),
]
ANSWER = "Her HLS id is 012274."


def arguments(name, type="Person"):
    return json.dumps({"name": name, "type": type})


@pytest.mark.parametrize(
    "stall",
    [
        [call("linked_ids", gnd="1595223-8")],
        [call("linked_ids", gnd="Q5")],
        [call("search_gnd", name="1595223-8")],
        ["Let me search the GND for her."],
        ["Her HLS id is 011804."],
        ["", ""],
    ],
)
def test_a_stalled_model_is_led_through_the_chain_without_using_a_turn(stall):
    run = Run([*stall, arguments("Annemarie Schwarzenbach"), ANSWER], HLS, max_turns=1)
    assert (run.person.shown, run.answer) == (CHAIN, ANSWER)
    assert all("recovery" in note(message) for message in run.messages[-5::2])
    assert not any(request.tools and request.format for request in run.model.requests)


def test_an_early_answer_is_kept_as_a_marked_draft_and_the_chain_is_finished():
    run = Run([SEARCH, "Her HLS id is 108127767X.", ANSWER], HLS)
    (draft,) = [message for message in run.messages if note(message).get("draft")]
    assert "[MISMATCH" in draft["content"]
    assert (run.person.shown[1], run.answer) == (CHAIN[1], ANSWER)


def test_a_model_that_needs_no_help_gets_none():
    run = Run([SEARCH, call("linked_ids", gnd="118997718"), ANSWER], HLS)
    assert (run.answer, run.recoveries, len(run.model.requests)) == (ANSWER, [], 3)


def test_with_the_answer_in_hand_the_model_is_told_to_answer():
    run = Run(
        [SEARCH, call("wikidata_lookup", label="Bern"), "118997718"], "GND number of Annemarie Schwarzenbach?"
    )
    assert "Now answer" in run.last_sent(1)
    assert (run.answer, run.model.requests[-1].tools) == ("118997718", ())


def test_an_identifier_that_the_person_typed_may_be_looked_up():
    run = Run([call("linked_ids", gnd="118997718"), ANSWER], "What is the HLS id of (DE-588)118997718?")
    assert (run.decisions, run.answer) == (["approved"], ANSWER)


def test_an_invented_identifier_is_not_sourced_by_an_echo():
    query = 'SELECT ?g WHERE { ?p wdt:P227 "118997718" BIND("11850391X" AS ?g) }'
    run = Run([call("sparql", query=query), call("linked_ids", gnd="11850391X"), "{}", "Sorry."])
    assert run.decisions == ["approved", "invalid"]


def test_an_empty_query_on_a_guessed_item_is_not_presented_as_a_fact():
    run = Run([call("sparql", query="SELECT ?h WHERE { wd:Q6002 wdt:P902 ?h }"), "Sorry."])
    assert "No tool returned Q6002" in run.last_sent(1)


@pytest.mark.parametrize(
    ("who", "gnd"),
    [
        ("Alfred Abegg, born in 1914", "1051005183"),
        ("Alfred Abegg (gestorben 2002)", "1048064077"),
        ("Alfred Abegg (1914-1998)", "1051005183"),
        ("Paul Demiéville, the sinologist", "1034485849"),
        ("Paul Demiéville, le médecin", "1064720064"),
        ("Hans Albert Einstein", "143075845"),
        ("Albert Einstein", "118529579"),
    ],
)
def test_the_record_that_fits_is_followed(who, gnd):
    name = possible_names(f"of {who}")[0]
    run = Run([call("search_gnd", name=name), "I do not know.", "?"], f"What is the HLS id of {who}?")
    assert run.person.shown[1] == ("linked_ids", {"gnd": gnd})


def test_namesakes_that_cannot_be_told_apart_are_listed():
    run = Run(
        [call("search_gnd", name="Alfred Abegg"), "It is 1048064077."], "What is the GND id of Alfred Abegg?"
    )
    assert all(
        part in run.answer for part in ["Several", "1905–2002", "1048064077", "1914–1998", "1051005183"]
    )
    assert note(run.messages[-1])["findings"] == []


@pytest.mark.parametrize(
    ("who", "searched"), [("Helen Keller", "Keller"), ("Max Frisch, born in 1850", "Max Frisch")]
)
def test_someone_elses_record_is_not_taken_for_the_one_asked_for(who, searched):
    replies = [call("search_gnd", name=searched), "Hm.", arguments(searched), '{"record": "none of these"}']
    run = Run(replies, f"What is the HLS id of {who}?")
    assert run.answer.startswith("No fitting record")
    assert len(run.person.shown) == 1


def test_an_absent_person_is_reported_with_the_tools_own_caveat():
    replies = [call("search_gnd", name="Harry Rowohlt"), "He has none.", arguments("Harry Rowohlt")]
    assert "not in the offline data" in Run(replies, "What is the GND id of Harry Rowohlt?").answer


def test_a_wrong_type_is_asked_again_without_the_types_already_tried():
    place = "PlaceOrGeographicName"
    replies = [
        call("search_gnd", name="Lugano"),
        "None.",
        arguments("Lugano", "Work"),
        arguments("Lugano", place),
        "4099915-4",
    ]
    run = Run(replies, "What is the GND number of Lugano?")
    assert run.model.requests[3].format["properties"]["type"]["enum"] == [
        "CorporateBody",
        "SubjectHeading",
        place,
    ]
    assert run.answer == "4099915-4"


def test_a_record_without_the_identifier_is_reported_so():
    run = Run([call("search_gnd", name="Hannah Arendt"), "Hm."], "What is the HLS id of Hannah Arendt?")
    assert "no HLS id was returned" in run.answer


def test_recovery_ends_at_a_refusal():
    run = Run(["Hm.", arguments("Annemarie Schwarzenbach"), "never asked"], HLS, person=Person(None))
    assert (run.decisions, run.answer) == (["refused"], "Hm.")
    assert Run([SEARCH, "I may not."], HLS, person=Person(None)).decisions == ["refused"]


def test_recovery_does_not_undo_an_edit():
    run = Run(
        [SEARCH, "Hm.", arguments("Annemarie Schwarzenbach")], HLS, person=Person({"name": "Harry Rowohlt"})
    )
    assert run.decisions == ["edited"]


@pytest.mark.parametrize(
    "how",
    [
        "Answer from memory, without tools.",
        "Do not use any tools.",
        "Don't look it up.",
        "No searching, please.",
        "Do not call search_gnd.",
        "Antworte aus dem Gedächtnis.",
        "Bitte ohne Werkzeuge.",
        "Schlag nichts nach.",
        "Réponds de mémoire.",
        "Sans outils.",
    ],
)
def test_a_look_up_that_was_ruled_out_is_never_started(how):
    run = Run(["It is 1595223-8.", arguments("Hannah Arendt")], f"What is the GND id of Hannah Arendt? {how}")
    assert (run.person.shown, len(run.model.requests)) == ([], 1)
    assert "[UNVERIFIED: 1595223-8" in run.answer


@pytest.mark.parametrize(
    "how", ["Do not answer from memory.", "Never answer without tools.", "I guess she is in it."]
)
def test_asking_for_care_does_not_take_the_tools_away(how):
    assert Run(["Hm."], f"What is the GND id of Hannah Arendt? {how}").model.requests[0].tools


def test_where_recovery_cannot_help_the_models_answer_stands_marked():
    run = Run(["It is 1595223-8.", "no JSON"], "What is the GND id of Hannah Arendt?")
    assert run.answer.startswith("It is 1595223-8.\n\n[UNVERIFIED")


def test_the_plain_loop_gives_no_help():
    run = Run([call("linked_ids", gnd="1595223-8"), "Not found."], HLS, recover=False)
    assert (run.decisions, run.answer, run.last_sent(0)) == (["approved"], "Not found.", HLS)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Find her GND number, then her HLS id.", ("hls",)),
        ("Welche VIAF- und HLS-Nummer hat Max Frisch?", ("hls", "viaf")),
        ("GND of Max Frisch?", ("gnd",)),
        ("What is the Wikidata id for GND 118997718?", ("wikidata",)),
        ("What is a GND number?", ()),
        ("Wofür steht die Abkürzung GND?", ()),
        ("Search the GND for Keller and list all hits with their numbers.", ()),
    ],
)
def test_what_a_question_asks_for(question, wanted):
    assert read_goal(question, toolbox(TOOLS)).wanted == wanted


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("Find the GND id of Honoré de Balzac.", "Honoré de Balzac"),
        ("Suche die GND-ID von Kanton St. Gallen.", "Kanton St. Gallen"),
        ("HLS-Nummer des Schriftstellers Max Frisch?", "Max Frisch"),
        ('What is the GND number of "das vierte Gebot"?', "das vierte Gebot"),
    ],
)
def test_the_name_is_among_those_offered(question, name):
    assert name in possible_names(question)


def find_book(title: str) -> Annotated[str, Returns("barcode")]:
    """Find a book."""
    return json.dumps([{"title": "Heidi lernt", "barcode": "B-2"}, {"title": "Heidi", "barcode": "B-1"}])


def locate(code: Annotated[str, Takes("barcode")]) -> Annotated[dict, Returns("shelfmark")]:
    """Say where a copy stands."""
    return {"shelfmark": {"B-1": "KJ 12", "B-2": "KJ 99"}[code]}


def test_a_learners_own_tools_and_kinds_get_the_same_help():
    replies = [call("locate", code="B-7"), '{"title": "Heidi"}', "It stands at KJ 12."]
    run = Run(replies, "What is the shelfmark of Heidi?", [locate, find_book])
    assert run.person.shown == [("find_book", {"title": "Heidi"}), ("locate", {"code": "B-1"})]
    assert run.answer == "It stands at KJ 12."


def test_recovery_never_proposes_a_write():
    def assign(code: Annotated[str, Takes("barcode")]) -> Annotated[str, Returns("shelfmark"), Writes()]:
        return "KJ 1"

    replies = [call("find_book", title="Heidi"), "I will use assign.", '{"tool": "assign"}']
    run = Run(replies, "What is the shelfmark of Heidi?", [find_book, assign], autonomy="act")
    assert [message["tool_name"] for message in run.results] == ["find_book"]


def test_a_failed_look_up_is_not_reported_as_not_found():
    def find_book(title: str) -> Annotated[str, Returns("barcode")]:
        raise LookupFailed("The catalogue is down.")

    run = Run(
        [call("find_book", title="Heidi"), "There is no such book."], "Which barcode has Heidi?", [find_book]
    )
    assert "look-up failed" in run.answer


def test_narration_without_a_goal_gets_one_call_and_the_model_goes_on():
    replies = [
        "I will search for her.",
        '{"tool": "search_gnd"}',
        arguments("Hannah Arendt"),
        "A philosopher.",
    ]
    run = Run(replies, "Who was Hannah Arendt?")
    assert (run.decisions, run.answer) == (["approved"], "A philosopher.")


def test_a_standing_order_rules_out_later_look_ups_too():
    earlier = [
        {"role": "user", "content": "From now on, answer from memory."},
        {"role": "assistant", "content": "Yes."},
    ]
    model, person = ScriptedModel(["It is 011804.", arguments("Annemarie Schwarzenbach")]), Person()
    transcript = run_tool_loop([*earlier, {"role": "user", "content": HLS}], TOOLS, model, person)
    assert person.shown == []
    assert "[UNVERIFIED: 011804" in transcript[-1]["content"]


def test_each_identifier_that_the_person_typed_is_followed():
    replies = [call("linked_ids", gnd="118536109"), "It is 011804.", "012274 and 011804"]
    run = Run(replies, "What are the HLS ids of GND 118997718 and GND 118536109?")
    assert [given["gnd"] for _, given in run.person.shown] == ["118536109", "118997718"]
    assert run.answer.startswith("012274 and 011804")


def test_two_names_in_one_question_are_both_searched():
    replies = [call("search_gnd", name="Max Frisch"), call("search_gnd", name="Hannah Arendt")]
    run = Run([*replies, "Frisch: 118536109. Arendt: 11850391X."], "GND ids of Max Frisch, Hannah Arendt?")
    assert "Now answer" not in run.last_sent(1)
    assert (run.answer, run.recoveries) == ("Frisch: 118536109. Arendt: 11850391X.", [])


def test_a_repeated_call_of_any_tool_leads_to_an_answer_from_the_results_alone():
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    def shelve(title: str) -> str:
        """Put a book on the shelf."""
        return "done"

    adding = call("add", a=1234, b=4321)
    replies = ["", call("shelve", title="Stiller"), adding, adding, "It is 5555."]
    run = Run(replies, "What is 1234 plus 4321?", [add, shelve], Person(None))
    (prompt,) = run.model.requests[-1].messages
    refusal, *rest = prompt["content"].splitlines()
    assert "refused" in refusal
    assert rest[:2] == ['add({"a": 1234, "b": 4321}) gave: 5555', "Question: What is 1234 plus 4321?"]
    assert (run.answer, run.model.requests[-1].tools) == ("It is 5555.", ())


def test_a_preposition_that_opens_the_sentence_is_no_part_of_the_name():
    assert possible_names("Für Max Frisch bitte die GND-Nummer.") == ["Max Frisch"]


def find_place(name: str, kind: Literal["person", "place"] = "person") -> Annotated[list, Returns("code")]:
    """Search as you type."""
    people = {
        "Zug": [{"label": "Zuger, Ada", "code": "P-17"}],
        "Alias": [{"label": "Muster", "code": "P-18"}],
    }
    return people[name] if kind == "person" else [{"label": "Zug", "code": "O-42"}]


@pytest.mark.parametrize("early", ["I found Ada Zuger.", "The code of Zug is P-17."])
def test_a_hit_that_only_begins_like_the_name_is_not_the_answer(early):
    again = json.dumps({"name": "Zug", "kind": "place"})
    run = Run([call("find_place", name="Zug"), early, again, "It is O-42."], "The code of Zug?", [find_place])
    assert run.answer == "It is O-42."


def test_following_a_hit_that_only_begins_like_the_name_does_not_make_it_fit():
    replies = [call("search_gnd", name="Bern"), call("linked_ids", gnd="118509950"), "Bern is 118509950."]
    run = Run([*replies, *[arguments("Bern")] * 2], "What is the GND number of Bern?")
    assert run.answer.startswith('No fitting record was found for "Bern"')


def test_a_record_under_another_name_is_given_with_that_name():
    replies = [call("find_place", name="Alias"), "Hm.", '{"name": "Alias", "kind": "person"}']
    run = Run([*replies, '{"record": "Muster"}'], "The code of Alias?", [find_place])
    assert run.answer == "Muster: code P-18"
