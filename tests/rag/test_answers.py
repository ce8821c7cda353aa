import json
import os

import pytest

from workshop.errors import ModelError
from workshop.models import Reply, ScriptedModel, call
from workshop.rag import Document, Index, check_citations, cited_answer, finding_aid, search_tool, show_chunks
from workshop.tools import run_tool_loop

QUESTION = "Which box holds the glass negatives?"  # finds [1] photographs, [2] minutes, [3] expeditions


def answered(index, reply, question=QUESTION):
    return cited_answer(
        question, index, ScriptedModel([json.dumps(reply) if isinstance(reply, dict) else reply])
    )


@pytest.mark.parametrize(
    "reply, cited",
    [
        ({"answer": "Box 23.", "passages": [1]}, [1]),
        ({"passages": ["1", 1, 0], "answer": "They are kept in box 23 [1]."}, [1]),
        ('```json\n{"answer": "Box 23.", "passages": 1}\n```', [1]),
        ("<think>Box 9?</think>According to passage 1, box 23 holds 412 negatives.", [1]),
        ("Box 23 holds them. [1] The cash books are in box 7. [2]", [1, 2]),
        ("1. Box 23 holds negatives [1]\n2. Box 15 holds diaries [3]", [1, 3]),
        ("Box 23, not box 7 or 15 [1-3].", [1, 2, 3]),
    ],
)
def test_a_supported_answer_is_unmarked_however_it_cites(index, reply, cited):
    answer = answered(index, reply)
    assert "\n\n" not in answer.text
    assert answer.held and answer.cited == cited


@pytest.mark.parametrize(
    "reply, marker",
    [
        ("Box 23 [7].", "[UNVERIFIED: the answer cites [7], but there is no such passage.]"),
        ("Box 23 [1, 9].", "cites [9], but"),
        ({"answer": "Box 23.", "passages": [0]}, "cites [0], but"),
        ("Box 23.", "[UNSUPPORTED: the answer cites no passage.]"),
        ("Box 2 [1].", '[UNSUPPORTED: no passage has "2".]'),
        ("Box 23 holds fragile glass negatives from Paris [1].", "UNSUPPORTED: Paris is in no result"),
        ("They were sold at an auction [1].", '"sold", "auction"'),
        ("Box 23 [2]. Cash books are in box 7 [1].", '[MISMATCH: "23": not in [2], but in another passage.]'),
        ("Box 23, GND 118997718 [1].", "[UNVERIFIED: 118997718 did not come from any tool result.]"),
    ],
)
def test_a_doubtful_answer_is_marked(index, reply, marker):
    assert marker in answered(index, reply).text


def test_a_value_gets_one_marker_though_two_checks_doubt_it(index):
    assert answered(index, "Box 23 holds glass negatives from 1961 [1].").text.count("1961") == 2


def test_an_answer_from_passages_about_something_else_is_marked(index):
    answer = answered(index, "Box 23 [1].", "Which insurer paid compensation for stolen negatives?")
    assert 'may not hold the answer: the cited ones lack "insurer"' in answer.text


@pytest.mark.parametrize(
    "reply",
    [
        {"answer": "The passages do not hold the answer.", "passages": [1]},
        {"answer": "In the attic.", "passages": [0]},
        {"answer": "", "passages": [0]},
        "Die Abschnitte enthalten dazu keine Angaben.",
        "I don't know.",
    ],
)
def test_a_model_that_finds_no_answer_says_so_beside_the_passages(index, reply):
    answer = answered(index, reply)
    assert (answer.text, answer.held) == ("The passages do not hold the answer.", False)
    assert len(answer.passages) == 3


@pytest.mark.parametrize(
    "reply", ["Box 23 [1]. The passages do not say why.", "The text does not say why, but box 23 [1]."]
)
def test_half_an_answer_is_kept(index, reply):
    assert answered(index, reply).text.startswith(reply)


def test_a_denial_about_the_holdings_is_an_answer(index):
    assert answered(index, "Box 23 does not contain any texts [1].").held


def test_without_passages_the_model_is_not_asked(index):
    model = ScriptedModel([])
    assert not cited_answer("Did anyone go abroad?", index, model).held
    assert model.requests == []


def test_a_cut_off_reply_is_shown_as_text_and_an_empty_one_is_no_answer(index, capsys):
    assert answered(index, Reply('{"answer": "Box 23 \\u00', cut_off=True)).text.startswith("Box 23\n")
    assert "stopped" in capsys.readouterr().out
    assert "gave no answer" in answered(index, "```").failure


@pytest.mark.parametrize("replay, reason", [("auto", "Nobody recorded"), ("never", "Ollama")])
def test_without_a_model_the_passages_are_shown_with_the_reason(index, replay, reason):
    os.environ["WORKSHOP_REPLAY"] = replay
    answer = cited_answer("Which records are closed?", index)
    assert (answer.held, answer.cited) == (False, [])
    assert reason in answer.failure
    for shown in (str(answer), answer._repr_html_()):
        assert "There is no answer" in shown and reason in shown and "closed until 2054" in shown


def test_a_recording_stops_when_its_model_fails(index, tmp_path):
    os.environ["WORKSHOP_RECORDING"] = str(tmp_path)
    with pytest.raises(ModelError, match="no further reply"):
        cited_answer(QUESTION, index, ScriptedModel([]))


@pytest.mark.parametrize(
    "reply",
    [
        "[1] Tannwindegg Cableway Archive",
        "The TANNWINDEGG cableway archive (invented).",
        "[1] Tannwindegg Cableway Archive (invented): ## Expeditions",
        "According to passage 1: Tannwindegg Cableway Archive",
    ],
)
def test_an_answer_that_only_repeats_the_title_is_marked(index, reply):
    answer = answered(index, {"answer": reply, "passages": [1]}, "Where did the engineers travel?")
    assert "[UNSUPPORTED: this is no answer: it only repeats the document's title.]" in answer.text


@pytest.mark.parametrize(
    "reply", ["Max Frisch [1].", "Ja, im Nachlass Max Frisch [1].", "Nachlass Max Frisch, Box 3 [1]."]
)
def test_an_answer_may_use_the_titles_words(reply):
    index = Index.build(Document("Nachlass Max Frisch", "Die Briefe liegen in Box 3."))
    assert answered(index, reply, "Briefe?").text == reply


def test_a_question_in_other_words_about_the_same_things_raises_no_doubt():
    index = Index.build(Document("Bestand", "Die Akten des Gerichts kamen 1982 ins Archiv."))
    assert answered(index, "1982 [1].", "Wann übergab man die Gerichtsakten?").text == "1982 [1]."


def test_only_whole_passages_that_fit_a_small_context_are_sent(capsys):
    os.environ["WORKSHOP_TIER"] = "4b"
    model = ScriptedModel(["Glass [1]."])
    answer = cited_answer("glass?", Index.build(Document("Long", "The glass is old. " * 2000)), model, top=40)
    (request,) = model.requests
    assert 5000 < len(json.dumps(request.messages)) < 4096 * 2.5
    assert request.format["properties"]["passages"]["items"]["enum"] == [*answer.passages, 0]
    assert f"best {len(answer.passages)} of 40" in capsys.readouterr().out


def test_a_replayed_model_gets_the_passages_that_keywords_find(ollama):
    model = ScriptedModel([])
    model.origin = "replayed"
    assert cited_answer("Did anyone go abroad?", Index.build(finding_aid()), model).passages == {}


def test_passages_are_shown_with_their_credit_and_stay_text():
    index = Index.build(Document("<b>Glass</b>", "Glass <script>x</script>\x1b", "<img src=x>", "CC0"))
    answer = answered(index, "<iframe> glass [1]")
    assert "Source: <img src=x>. Licence: CC0." in str(answer) and "\x1b" not in str(answer)
    assert not any(tag in answer._repr_html_() for tag in ("<b>", "<script", "<img", "<iframe"))


def test_chunk_boundaries_are_shown_in_the_text(capsys):
    show_chunks("Eins kam. Zwei kam. Drei kam.", 20, 12)
    assert capsys.readouterr().out == "⟦1 Eins kam. ⟦2 Zwei kam. 1⟧ Drei kam. 2⟧\n"


def test_in_the_loop_passages_keep_their_numbers_and_citations_are_checked(index):
    searches = [call("search_passages", query=query) for query in ("negatives", "avalanche", "fragile")]
    model = ScriptedModel([*searches, "Box 23 holds the negatives [1][5]."])
    asked = [{"role": "user", "content": QUESTION}]
    messages = run_tool_loop(asked, [search_tool(index, top=1)], model, lambda name, arguments: arguments)
    found = [
        json.loads(message["content"])["results"][0] for message in messages if message["role"] == "tool"
    ]
    assert [row["passage"] for row in found] == [1, 2, 1]
    assert list(found[0]) == ["passage", "title", "text", "source", "licence"]
    assert check_citations(messages).text.endswith(
        "[5].\n\n[UNVERIFIED: the answer cites [5], but there is no such passage.]"
    )
