import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workshop.errors import ModelError, WorkshopError
from workshop.evaluation import (
    Case,
    Rate,
    bundled_cases,
    loop_subject,
    measure,
    plot,
    rate,
    rates_by_tag,
    read_cases,
    read_rows,
    show_mistakes,
)
from workshop.evaluation.intervals import more_cases_needed, supported_setting, verdict, wilson
from workshop.models import ScriptedModel, call
from workshop.tools import SYSTEM_PROMPT, TOOLS

HLS = Case("What is her HLS id?", {"012274": "hls"}, {"118997718": "gnd"})
CASES = [Case(f"Question {number}", words=["yes"]) for number in range(4)]


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("Her HLS id is 012274.", True),
        ("https://hls-dhs-dss.ch/de/articles/012274/", True),
        ("She (1908–1942) has GND 118997718 and HLS 012274.", True),
        ("Her HLS id is 12274.", False),
        ("Her HLS id is 118997718.", False),
        ("Her GND number is 012274.", False),
        ("It is 012274 or 011804.", False),
        ("I found nothing.", False),
    ],
)
def test_right_means_the_right_identifier_and_kind_and_no_wrong_one(answer, right):
    assert HLS.is_right(answer) is right


@pytest.mark.parametrize(
    ("answer", "right"),
    [("I couldn't find him.", True), ("Kein Treffer.", True), ("Not 118997718.", False), ("A poet.", False)],
)
def test_an_absent_person_must_be_reported_as_absent(answer, right):
    assert Case("Who?", absent=True).is_right(answer) is right


def test_the_halves_share_no_entity():
    tuning, test = bundled_cases("tuning"), bundled_cases("test")
    assert min(len(tuning), len(test)) >= 30
    assert not {value for case in tuning for value in case.expect} & {
        value for case in test for value in case.expect
    }


def test_known_intervals():
    assert wilson(9, 10) == pytest.approx((0.596, 0.982), abs=0.001)
    assert wilson(0, 0) == (0, 1)
    assert "63 more" in verdict(10, 10, 0.05)
    assert "will not reach" in verdict(9, 10, 0.05)
    assert [supported_setting(right, 100, 0.05) for right in (50, 96, 100)] == ["suggest", "draft", "act"]


@given(st.integers(1, 300), st.integers(0, 5), st.sampled_from([0.01, 0.05, 0.2]))
def test_the_number_of_further_cases_is_just_enough(right, wrong, tolerance):
    total = right + wrong
    if more := more_cases_needed(right, total, tolerance):
        settings = [
            supported_setting(right / total * n, n, tolerance) for n in (total + more - 1, total + more)
        ]
        assert settings[0] != "act" == settings[1]


def test_repeats_of_one_case_are_one_case(tmp_path):
    answers = iter(["yes", "yes", "yes", "no"])
    measured = rate(measure(lambda _: next(answers), CASES[:1], tmp_path / "r.jsonl", "script", repeats=4))
    assert measured == (0.75, 1)


def test_a_tag_gets_a_rate_if_only_some_cases_have_it_and_never_replaces_the_total(tmp_path):
    cases = [Case("A", words=["yes"], tags=["test", "all", "de"]), Case("B", words=["no"], tags=["test"])]
    rows = measure(lambda _: "yes", cases, tmp_path / "r.jsonl", "script")
    assert rates_by_tag(rows) == {"all": (1, 2), "de": (1, 1)}


@pytest.mark.parametrize("given", [None, True, [], ["yes"]])
def test_a_function_that_returns_no_text_is_told_so(tmp_path, given):
    with pytest.raises(WorkshopError, match="as text"):
        measure(lambda _: given, CASES, tmp_path / "r.jsonl", "script")


def test_the_plot_shows_the_interval_and_both_bounds_in_their_places():
    picture = ElementTree.fromstring(plot({"<b>$script\x1b": Rate(9, 10)}, 0.05))
    texts = [text.text for text in picture.findall(".//{*}text")]
    assert {"<b>$script\\x1b (n = 10)", "act: from 95%", "draft: from 50%"} <= set(texts)
    axis, *lines = ((float(line.get("x1")), float(line.get("x2"))) for line in picture.findall(".//{*}line"))
    shares = [(round(start / axis[1], 2), round(end / axis[1], 2)) for start, end in lines]
    assert shares[-3:] == [(0.95, 0.95), (0.5, 0.5), (0.6, 0.98)]
    assert "9 of 10, 90% (60% to 98%); act needs a lower bound of 95%" in picture.findtext("{*}title")


@pytest.mark.parametrize("kind", ["gnd", "GND", " Gnd", "GND-ID"])
def test_a_kind_counts_however_it_is_spelt(kind):
    case = Case("Keller?", {"11856109x": kind})
    assert case.is_right("His GND number is 11856109X.")
    assert not case.is_right("His VIAF id is 11856109X.")


def test_a_corrected_subject_is_measured_again_and_the_old_results_stay(tmp_path):
    answers = {case.question: "no" for case in CASES}
    assert rate(measure(answers.get, CASES, tmp_path / "r.jsonl", "script")) == (0, 4)
    answers["Question 1"] = "yes"
    assert rate(measure(answers.get, CASES, tmp_path / "r.jsonl", "script")) == (1, 4)
    assert rate(read_rows(tmp_path / "r-1.jsonl")) == (0, 4)


def test_another_setup_or_another_first_question_is_not_resumed(tmp_path):
    def answer(said, setup, before):
        cases = [Case("And he?", words=["yes"], before=[before])]
        return measure(lambda *_: said, cases, tmp_path / "r.jsonl", "script", resume=True, setup=setup)[0][
            "answer"
        ]

    assert answer("one", "model a", "Frisch?") == answer("two", "model a", "Frisch?") == "one"
    assert answer("three", "model b", "Frisch?") == "three"
    assert answer("four", "model b", "Keller?") == "four"


def test_an_interrupted_measurement_resumes_even_after_half_a_line(tmp_path):
    path, asked = tmp_path / "results.jsonl", []

    def subject(question):
        asked.append(question)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return "yes"

    with pytest.raises(KeyboardInterrupt):
        measure(subject, CASES, path, "script")
    path.write_bytes(path.read_bytes() + '{"version": 1, "name": "ü'.encode()[:-1])
    assert rate(measure(subject, CASES, path, "script", resume=True)) == (4, 4)
    assert rate(measure(subject, CASES, path, "script", resume=True)) == (4, 4)
    assert len(asked) == 5


@pytest.mark.parametrize(
    "text",
    ["my notes\n", '{"version": 2, "name": "script"}\n', '{"version": 1, "question": "Q", "words": ["a"]}\n'],
)
def test_another_file_is_not_written_to(tmp_path, text):
    (path := tmp_path / "results.jsonl").write_text(text, "utf-8")
    with pytest.raises(WorkshopError, match="another file"):
        measure(lambda _: "yes", CASES, path, "script")
    assert path.read_text("utf-8") == text


def test_two_models_results_are_never_mixed(tmp_path):
    measure(lambda _: "yes", CASES, tmp_path / "r.jsonl", "one model")
    with pytest.raises(WorkshopError, match="one model"):
        measure(lambda _: "yes", CASES, tmp_path / "r.jsonl", "another")


def test_a_wrong_answer_is_counted_as_marked_and_a_missing_model_not_at_all(tmp_path):
    model = ScriptedModel([call("search_gnd", name="Max Frisch"), "It is 012274."])
    subject = loop_subject(model, TOOLS, SYSTEM_PROMPT, recover=False)
    (row,) = measure(subject, [Case("Frisch?", {"011804": "hls"})], tmp_path / "r.jsonl", "script")
    assert (row["right"], row["marked"], row["states_identifier"]) == (False, True, True)
    with pytest.raises(ModelError):
        measure(subject, CASES, tmp_path / "r.jsonl", "script")


def test_cases_are_read_with_a_byte_order_mark_and_empty_lines(tmp_path):
    line = json.dumps({"question": "Zürich?\u2028", "expect": {"000171": "hls"}}, ensure_ascii=False)
    (path := tmp_path / "cases.jsonl").write_bytes(f"\ufeff{line}\r\n\r\n".encode())
    assert read_cases(path) == [Case("Zürich?\u2028", {"000171": "hls"})]


def test_cases_may_be_one_json_list(tmp_path):
    listed = [{"version": "1", "question": "Q", "words": ["x"]}, {"question": "R", "absent": True}]
    (path := tmp_path / "cases.json").write_text(json.dumps(listed, indent=2), "utf-8")
    assert read_cases(path) == [Case("Q", words=["x"]), Case("R", absent=True)]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("question,answer", "line 1 is not one JSON object"),
        ('{"question": "Q"}', "what is right"),
        ('{"question": "Q", "expected": "x"}', "unknown field: expected"),
        ('{"question": "Q", "words": "x"}', "words"),
        ('{"version": 3}', "newer"),
        ('{"question": " ", "words": ["x"]}', "empty question"),
        ('[{"question": "Q", "words": ["x"]}, 7]', "case 2 is not one JSON object"),
        ("", "no cases"),
    ],
)
def test_a_bad_case_is_named(tmp_path, line, told):
    (path := tmp_path / "cases.jsonl").write_text(line, "utf-8")
    with pytest.raises(WorkshopError, match=told):
        read_cases(path)


def test_cases_and_results_of_version_1_open_and_resume(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "version_1", tmp_path / "old")
    [row] = measure(
        pytest.fail, read_cases(folder / "cases.jsonl"), folder / "results.jsonl", "a script", resume=True
    )
    assert (row["right"], row["answer"], len(row["messages"])) == (True, "It is 118820591.", 5)


def test_results_of_release_0_2_open_resume_and_are_never_overwritten(tmp_path):
    path = Path(shutil.copy(Path(__file__).parent / "release_0_2.jsonl", tmp_path / "r.jsonl"))
    stored = path.read_bytes()
    assert rate(measure(pytest.fail, CASES, path, "script", resume=True)) == (4, 4)
    assert rate(measure(lambda _: "no", CASES, path, "script")) == (0, 4)
    assert (tmp_path / "r-1.jsonl").read_bytes() == stored


def test_a_follow_up_is_asked_after_its_first_question(tmp_path):
    model = ScriptedModel([call("search_gnd", name="Max Frisch"), "Found.", "118536109"])
    case = Case("And his number?", {"118536109": "gnd"}, before=["Is Max Frisch in the GND?"])
    [row] = measure(loop_subject(model, TOOLS, SYSTEM_PROMPT), [case], tmp_path / "r.jsonl", "script")
    assert row["right"] and row["messages"][1]["content"] == case.before[0]


def test_a_value_beside_the_answer_counts_and_one_in_a_marker_does_not():
    assert HLS.is_right("Here.\n\n[RECORD: Annemarie Schwarzenbach: HLS 012274]")
    assert not HLS.is_right("Here.\n\n[MISMATCH: she has the HLS id 012274.]")


def test_a_right_number_must_not_be_denied_and_thanks_must_not_be_searched_for(tmp_path):
    assert [Case("Is it?", confirms=True).is_right(said) for said in ("Ja.", "Nein.")] == [True, False]
    model = ScriptedModel([call("search_gnd", name="Thanks"), "You are welcome."])
    subject = loop_subject(model, TOOLS, SYSTEM_PROMPT)
    assert not measure(subject, [Case("Thanks", no_look_up=True)], tmp_path / "r.jsonl", "script")[0]["right"]


def form(*names, want):
    return json.dumps({"names": names, "type": "person", "want": [want]})


@pytest.mark.parametrize(
    ("case", "replies", "right"),
    [
        (Case("GND of Max Frisch?", {"118536109": "gnd"}), [form("Max Frisch", want="id")], True),
        (Case("GND of Max Frisch?", {"118527908": "gnd"}), [form("Max Frisch", want="id")], False),
        (Case("GND of Max Frisch?", absent=True), [form("Max Frisch", want="id")], False),
        (Case("Who was Max Frisch?", words=["1911"]), [form("Max Frisch", want="who")], True),
        (Case("Who was Max Frisch?", words=["1853"]), [form("Max Frisch", want="who")], False),
        (Case("Is Max Frisch GND 118536109?", confirms=True), [form("Max Frisch", want="id")], True),
        (Case("Is Max Frisch GND 118527908?", absent=True), [form("Max Frisch", want="id")], True),
        (Case("GND of Urs Quandel?", absent=True), [form("Urs Quandel", want="id")], True),
        (
            Case("Thanks!", before=["GND of Max Frisch?"], no_look_up=True),
            [form("Max Frisch", want="id"), form(want="nothing"), "You are welcome."],
            True,
        ),
    ],
)
def test_what_the_desk_states_is_judged(tmp_path, case, replies, right):
    subject = loop_subject(ScriptedModel(replies), TOOLS, SYSTEM_PROMPT)
    (row,) = measure(subject, [case], tmp_path / "r.jsonl", "script")
    assert row["answered"] and row["right"] is right


def test_the_mistakes_are_shown_with_what_was_expected(tmp_path, capsys):
    cases = [Case("Beetles", words=["no"]), Case("Pen names", words=["yes"])]
    rows = measure(lambda _: "no", cases, tmp_path / "r.jsonl", "script", repeats=2)
    show_mistakes(rows, cases)
    assert rate(rows) == (1, 2)
    assert " ".join(capsys.readouterr().out.split()).endswith("Wrong runs Pen names no yes 2 of 2")
