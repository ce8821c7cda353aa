import re

import pytest

from tests.checks.transcripts import ABEGGS, CHAIN, asked, call, search
from workshop.checks import mark_answer
from workshop.display import marked, show_answer
from workshop.display.marked import show_marked
from workshop.tools import get_record, search_gnd

ANSWER = "**Annemarie Schwarzenbach** (1906–1999) has the HLS id [012274](https://hls-dhs-dss.ch/de/articles/012274/)."
WRITERS = [*call("search_gnd", search_gnd("Max Frisch")), *call("search_gnd", search_gnd("Dürrenmatt"))]
GOETHE = call("get_record", get_record("118540238"))


def answered(answer, messages=CHAIN):
    return [*messages, {"role": "assistant", "content": mark_answer(answer, messages)}]


@pytest.fixture
def page_of(monkeypatch):
    def page_of(answer, messages=CHAIN, author=""):
        pages = []
        monkeypatch.setattr(marked, "in_notebook", lambda: True)
        monkeypatch.setattr(marked, "show", lambda html, plain: pages.append(html))
        show_marked(answer, messages, author)
        return pages[0]

    return page_of


def test_a_terminal_shows_author_answer_marker_record_and_origin(capsys):
    show_marked(ANSWER, CHAIN, "tiny, replayed")
    shown = capsys.readouterr().out
    assert shown.startswith(f"The model's own words (tiny, replayed):\n{ANSWER}")
    assert shown.count("[MISMATCH: 1906–1999") == 1 and "012274 [Schwarzenbach, Annemarie: HLS id]" in shown
    assert "Schwarzenbach, Annemarie | 1908–1942" in shown and "compiled from the fact sheet" in shown
    assert "Not checked:" in shown


def test_a_transcripts_marker_lines_are_not_shown_twice(capsys):
    show_answer(answered(ANSWER))
    assert capsys.readouterr().out.count("[MISMATCH: 1906–1999") == 1


def test_an_answer_without_a_look_up_is_said_to_be_from_memory(page_of):
    page = page_of("It is field 700.", asked("Which MARC field holds a name?"))
    assert page.count("own words") == 2 and "from memory" in page


@pytest.mark.parametrize("name", ["Annemarie Schwarzenbach", "Annemarie Schwartzenbach"])
def test_a_search_with_more_hits_or_similar_names_still_says_where_it_came_from(name, capsys):
    show_marked("Annemarie Schwarzenbach has GND 118997718.", call("search_gnd", search_gnd(name)))
    assert "from search_gnd: compiled" in capsys.readouterr().out


def test_a_notebook_says_in_words_what_it_says_in_colour_and_nothing_is_green(page_of):
    page = page_of(ANSWER)
    words = re.sub(r"<[^>]+>", "", page).replace("&nbsp;", " ")
    assert "(1906–1999 [mismatch; Schwarzenbach, Suzanne: born, died]) has the HLS id [012274 [Schw" in words
    assert set(re.findall(r'style="([^"]*)"', page)) == {marked.MARKED, marked.LABELLED}


@pytest.mark.parametrize(
    ("answer", "messages", "label"),
    [
        ("Max Frisch left this world of sorrows in 1911.", WRITERS, "Frisch, Max: born]"),
        (
            "Max Frisch was born into a poor family and died in 1911.",
            WRITERS,
            "1911 [mismatch; Frisch, Max: born]",
        ),
        ("The former has 118527908, the latter 118536109.", WRITERS, "118536109 [Frisch, Max: GND number]"),
        ("Alfred Abegg has GND 1048064077.", search(ABEGGS), "[Abegg, Alfred (1905–2002): GND number]"),
        (
            "His brother was Johann Caspar Goethe.",
            GOETHE,
            "Caspar Goethe [Goethe, Johann Wolfgang von: parent]",
        ),
        ("He died in Frankfurt am Main.", GOETHE, "Main [Goethe, Johann Wolfgang von: place of birth]"),
        ("His number is 185848826.", GOETHE, "185848826 [Goethe, Johann Wolfgang von: former numbers]"),
        (
            "She came in 1939.",
            call("read", "In 1939 it rained."),
            "1939 [in a result, which does not say whose",
        ),
    ],
)
def test_a_value_is_labelled_with_what_the_record_says_it_is(capsys, answer, messages, label):
    show_marked(answer, messages)
    assert label in capsys.readouterr().out


@pytest.mark.parametrize(
    "answer",
    ["_118997718_", "`118997718`", "```\n118997718\n```", "| GND |\n|--|\n| 118997718 |", "ǀ0ǀ 118997718"],
)
def test_a_value_is_highlighted_in_any_layout(page_of, answer):
    text = page_of(answer).partition("<ul aria-label")[0]
    assert text.count("<mark") == 1 and ">118997718</mark>" in text and "_" not in text


def test_markup_in_a_record_or_an_author_stays_text(page_of):
    result = {"results": [{"label": "<img src=x>", "gnd": "14289-X"}], "source": "<script>"}
    page = page_of("GND 14289-X <b>", call("<i>", result), "<b>")
    assert not re.search("<(img|script|b|i)[ >]", page) and "&lt;img src=x&gt;" in page


def test_a_run_without_an_answer_shows_its_reason_unchecked(capsys):
    stopped = {"role": "assistant", "content": "Stopped at 1595223-8.", "workshop": {"stop": "turn_limit"}}
    show_answer([*CHAIN, stopped])
    assert capsys.readouterr().out == "Stopped at 1595223-8.\n"


@pytest.mark.parametrize("messages", [[], asked("Who?"), CHAIN])
def test_an_unfinished_transcript_says_so(capsys, messages):
    show_answer(messages)
    assert capsys.readouterr().out.startswith("No answer")


def test_a_result_without_a_name_is_quoted_and_does_not_pose_as_a_record(capsys):
    show_marked("That makes 2061.", [*asked("How much?"), *call("calculator", "2061")])
    assert "- a result that reads “2061” | from calculator" in capsys.readouterr().out
