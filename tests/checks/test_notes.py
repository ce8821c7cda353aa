"""Findings that need no reading of the answer."""

import pytest

from tests.checks.transcripts import ABEGGS, SCHWARZENBACHS, asked, call, marks, search
from workshop.checks import mark_answer, without_markers
from workshop.checks.markers import lines_under
from workshop.tools import search_gnd

DENIAL = "There is no such record."
ABSENT = call("search_gnd", search_gnd("Ada Muster"), name="Ada Muster")
FAILED = call("search_gnd", {"error": "lobid did not answer."}, name="Max Frisch")
FOUND = call("search_gnd", search_gnd("Max Frisch"), name="Frisch")


def notes(answer, messages):
    return [line for line in mark_answer(answer, messages).splitlines() if line.startswith("[NOTE")]


@pytest.mark.parametrize("answer", ["Yes.", "Ja, das stimmt.", "No."])
@pytest.mark.parametrize(
    "question",
    [
        "Is 108127767X the GND number of Annemarie Schwarzenbach?",
        "Annemarie Schwarzenbach = 108127767X, stimmt das?",
        "Ada Muster a-t-elle le GND 108127767X ?",
    ],
)
def test_a_typed_number_of_someone_else_is_marked_whatever_the_answer(question, answer):
    assert marks(answer, asked(question) + search(SCHWARZENBACHS)) == ["MISMATCH 108127767X"]


def test_a_typed_number_that_nobody_has_is_held_against_the_record():
    marked = mark_answer("Yes.", asked("Is GND 118997717 Annemarie Schwarzenbach?") + search(SCHWARZENBACHS))
    assert "[MISMATCH: 118997717 in the question" in marked and "has the GND number 118997718" in marked


def test_a_right_typed_number_is_not_marked():
    messages = asked("Is 118997718 the GND number of Annemarie Schwarzenbach?") + search(SCHWARZENBACHS)
    assert mark_answer("Yes.", messages) == "Yes."


@pytest.mark.parametrize(
    ("calls", "said"),
    [
        (ABSENT, '"Ada Muster" found nothing in the data on this computer'),
        (ABSENT + FOUND, '"Ada Muster" found nothing in the data on this computer'),
        (FAILED, 'The call to search_gnd with "Max Frisch" failed'),
        (call("sparql", {"error": "No."}, query="SELECT * { ?s"), "The call to sparql failed"),
        (call("search_gnd", search_gnd("Are"), name="Are"), '"Are" returned no record with this name'),
    ],
)
def test_an_open_look_up_gets_a_note_that_is_no_alarm(calls, said):
    messages = asked("Is there a record?") + calls
    [note] = notes(DENIAL, messages)
    assert said in note and marks(DENIAL, messages) == []
    assert without_markers(mark_answer(DENIAL, messages)) == DENIAL


def test_a_look_up_that_was_answered_later_or_belongs_to_an_earlier_question_gets_none():
    assert notes("Found.", asked("Who?") + FAILED + FOUND) == []
    assert notes("You are welcome.", asked("Who?") + FAILED + asked("Thanks.")) == []


def test_the_namesakes_of_a_chosen_record_are_named_unless_a_year_rules_them_out():
    answer = "Alfred Abegg has GND 1051005183."
    [note] = notes(answer, asked("GND of Alfred Abegg, the politician?") + search(ABEGGS))
    assert "1905–2002" in note and "GND 1048064077" in note
    assert notes(answer, asked("GND of Alfred Abegg, born 1914?") + search(ABEGGS)) == []


def test_an_undated_record_or_another_spelling_may_be_someone_else():
    hits = search(SCHWARZENBACHS)
    assert "no dates" in notes("GND 137527632.", asked("Annemarie Speerli, born 1931?") + hits)[0]
    assert "The question says" in notes("GND 108127767X.", asked("Susanne Schwarzenbach?") + hits)[0]


def test_a_denial_does_not_stand_alone_when_the_number_was_found():
    assert "has GND 118536109" in notes(DENIAL, asked("GND of Max Frisch?") + FOUND)[0]


@pytest.mark.parametrize("earlier", [[], ABSENT])
@pytest.mark.parametrize(
    "question", ["Is 118536109 the GND number of Ada Muster?", "Ada Muster hat VIAF 7390328, oder?"]
)
def test_a_yes_to_a_number_that_nobody_looked_up_does_not_stand_alone(question, earlier):
    number = "7390328" if "VIAF" in question else "118536109"
    said = f"[NOTE: {number} was not looked up, so nothing shows whose it is.]"
    assert said in notes("Yes.", asked(question) + earlier)
    assert marks(f"Yes, that one ({number}) is hers.", asked(question) + earlier) == [f"UNVERIFIED {number}"]


def test_a_number_that_was_found_or_is_no_identifier_needs_no_note():
    assert notes("Yes.", asked("Is 118536109 the GND number of Max Frisch?") + FOUND) == []
    assert mark_answer("Yes, 12345 is.", asked("Is 12345 an odd number?")) == "Yes, 12345 is."


@pytest.mark.parametrize(
    "question",
    [
        "Quand sont nés Max Frisch et, si possible, Johanna Spyri ?",
        "Give me Johanna Spyri's dates, and also those of Max Frisch.",
    ],
)
def test_a_second_person_is_not_dropped_in_silence(question):
    (said,) = notes("Max Frisch: 1911–1991.", asked(question) + FOUND)
    assert said.startswith("[NOTE: Also in the question, and not looked up: Johanna Spyri")
    both = asked(question) + FOUND + call("search_gnd", search_gnd("Johanna Spyri"), name="Spyri")
    assert notes("Max Frisch: 1911–1991.", both) == []


def test_a_denial_of_someone_who_was_never_looked_up_does_not_stand_alone():
    messages = asked("GND of Max Frisch and Ada Muster?") + FOUND
    [note] = notes("Max Frisch has GND 118536109. Ada Muster has none.", messages)
    assert "not looked up: Ada Muster" in note


@pytest.mark.parametrize(
    "noted", [{"decision": "refused", "ok": False}, {"decision": "approved", "ok": False}]
)
def test_a_write_is_not_called_a_look_up(noted):
    proposed, result = call("save_link", {"error": "No."}, name="Max Frisch", gnd="118536109")
    [note] = notes("Saved.", asked("Save it.") + FOUND + [proposed, result | {"workshop": noted}])
    assert note.startswith("[NOTE: The call to save_link") and "look" not in note


def test_a_later_search_does_not_hide_a_refusal():
    proposed, result = call("save_link", {"error": "No."}, name="Max Frisch")
    refused = [proposed, result | {"workshop": {"decision": "refused", "ok": False}}]
    assert "was refused" in notes("Saved.", asked("Save it.") + refused + FOUND)[0]


@pytest.mark.parametrize(
    ("messages", "ending"),
    [
        (asked("Which MARC field holds a name?"), "from memory.]"),
        (asked("Who?") + FAILED, "from memory.]"),
        (asked("Who?") + FOUND + asked("And which field?"), "from memory or from earlier results.]"),
    ],
)
def test_the_loops_answer_is_said_to_be_from_memory_unless_a_call_succeeded(messages, ending):
    assert lines_under("Field 700.", messages)[-1].endswith(ending)
    assert lines_under("Field 700.", messages + FOUND) == []


@pytest.mark.parametrize("decision", ["suggested", "refused"])
@pytest.mark.parametrize("answer", ["Yes.", "It is field 700."])
def test_after_a_call_that_was_held_back_the_answer_is_from_memory(decision, answer):
    proposed, result = call("publish", {"error": "It did not run."}, paper="D")
    messages = [*asked("Publish one."), proposed, result | {"workshop": {"decision": decision, "ok": False}}]
    assert any("from memory" in line for line in lines_under(answer, messages))
