import re

import pytest

from tests.checks.transcripts import ABEGGS, CHAIN, asked, call, search
from workshop.checks import mark_answer
from workshop.display import answer as answer_module
from workshop.display import show_answer
from workshop.tools import search_gnd

ANSWER = "**Annemarie Schwarzenbach** (1906–1999) has the HLS id [012274](https://hls-dhs-dss.ch/de/articles/012274/)."


def answered(answer, messages=CHAIN):
    return [*messages, {"role": "assistant", "content": mark_answer(answer, messages)}]


@pytest.fixture
def page_of(monkeypatch):
    def page_of(messages):
        pages = []
        monkeypatch.setattr(answer_module, "in_notebook", lambda: True)
        monkeypatch.setattr(answer_module, "show", lambda html, plain: pages.append(html))
        show_answer(messages)
        return pages[0]

    return page_of


def test_a_terminal_shows_answer_marker_record_and_origin(capsys):
    show_answer(answered(ANSWER))
    shown = capsys.readouterr().out
    assert shown.startswith(ANSWER) and shown.count("[MISMATCH: 1906–1999") == 1
    assert "012274 (in record)" in shown and "1906–1999 (mismatch)" in shown
    assert "Schwarzenbach, Annemarie | 1908–1942" in shown and "compiled from the fact sheet" in shown
    assert "Not checked:" in shown


@pytest.mark.parametrize("name", ["Annemarie Schwarzenbach", "Annemarie Schwartzenbach"])
def test_a_search_with_more_hits_or_similar_names_still_says_where_it_came_from(name, capsys):
    found = {"role": "tool", "tool_name": "search_gnd", "content": search_gnd(name)}
    show_answer(answered("Annemarie Schwarzenbach has GND 118997718.", [found]))
    assert "From: search_gnd: compiled from" in capsys.readouterr().out


def test_a_notebook_says_in_words_what_it_says_in_colour(page_of):
    page = page_of(answered(ANSWER))
    words = re.sub(r"<[^>]+>", "", page).replace("&nbsp;", " ")
    assert words.startswith(
        "Annemarie Schwarzenbach (1906–1999 [mismatch]) has the HLS id [012274 [in record]"
    )
    assert "<style" not in page and '<th scope="col"' in page


@pytest.mark.parametrize(
    "answer",
    ["_118997718_", "`118997718`", "```\n118997718\n```", "| GND |\n|--|\n| 118997718 |", "ǀ0ǀ 118997718"],
)
def test_a_value_is_highlighted_in_any_layout(page_of, answer):
    text = page_of(answered(answer)).partition("<ul aria-label")[0].partition("<table><thead>")[0]
    assert text.count("<mark") == 1 and ">118997718</mark>" in text and "_" not in text


def test_a_records_markup_stays_text(page_of):
    result = {"results": [{"label": "<img src=x>", "gnd": "14289-X"}], "source": "<script>"}
    page = page_of(answered("GND 14289-X <b>", call("<i>", result)))
    assert not re.search("<(img|script|b|i)[ >]", page) and "&lt;img src=x&gt;" in page


def test_a_run_without_an_answer_shows_its_reason_unchecked(capsys):
    show_answer(
        [
            *CHAIN,
            {"role": "assistant", "content": "Stopped at 1595223-8.", "workshop": {"stop": "turn_limit"}},
        ]
    )
    assert capsys.readouterr().out == "Stopped at 1595223-8.\n"


@pytest.mark.parametrize("messages", [[], asked("Who?"), CHAIN])
def test_an_unfinished_transcript_says_so(capsys, messages):
    show_answer(messages)
    assert capsys.readouterr().out.startswith("No answer")


@pytest.mark.parametrize(
    ("answer", "messages", "outcome"),
    [
        ("She was born in 1908.", CHAIN, "1908 (in record)"),
        ("She entered this life in 1942.", CHAIN, "1942 (unconfirmed: the record's date of death)"),
        ("Alfred Abegg has GND 1048064077.", search(ABEGGS), "1048064077 (unconfirmed)"),
        ("Alfred Abegg (1905–2002) has GND 1048064077.", search(ABEGGS), "1048064077 (in record)"),
        ("It is 102633126.", search(ABEGGS), "102633126 (unconfirmed)"),
    ],
)
def test_only_what_is_confirmed_for_this_person_is_green(capsys, answer, messages, outcome):
    show_answer(answered(answer, messages))
    assert outcome in capsys.readouterr().out
