from io import StringIO

import pytest

from benchmarks.linking_lobid import Lobid, online
from benchmarks.linking_names import invented_namesakes
from workshop.cli import main
from workshop.errors import ModelError, NobodyThere, WorkshopError
from workshop.linking import link_names
from workshop.models import ScriptedModel
from workshop.records.record import Record

WRITER, POLITICIAN, FRISCH, WALSER = "11856109X", "131837702", "118536109", "118628860"
THREE = "name\nMax Frisch\nGottfried Keller\nRobert Walser\n"
NOTED = "name,note\nGottfried Keller,a speech\nGottfried Keller,a novel\n"


def numbers(result):
    return [row.gnd for row in result.rows]


def test_the_person_picks_rejects_and_skips(link, typing, capsys):
    typing("", "7", "118536108", "y", "none", "s")
    rows = link(THREE, autonomy="draft").rows
    assert [(row.status, row.gnd, row.decided_by) for row in rows] == [
        ("linked", FRISCH, "person"),
        ("no_match", "", "person"),
        ("suggested", "", ""),
    ]
    shown = capsys.readouterr().out
    assert WRITER in shown and POLITICIAN in shown


def test_the_person_searches_again(link, typing):
    typing("/Robert Walser", "1")
    [row] = link("name\nthe Biel poet\n", autonomy="draft").rows
    assert (row.gnd, row.hls, row.suggested_gnd) == (WALSER, "012378", "")


def test_a_typed_number_of_someone_else_needs_a_second_look(link, typing):
    typing(WALSER, "s", WALSER, "1", "q")
    assert numbers(link(THREE, autonomy="draft")) == ["", WALSER, ""]


def test_undo_reaches_into_an_earlier_sitting(link, typing):
    typing("u", "1", WRITER, "q")
    link(THREE, autonomy="draft")
    typing("u", POLITICIAN, "u", "q")
    link(THREE, autonomy="draft")
    assert numbers(link(THREE)) == [FRISCH, "", ""]


@pytest.mark.parametrize(
    ("stop", "raised"), [(EOFError(), NobodyThere), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_an_interrupted_review_resumes_and_auto_approve_decides_nothing(
    link, typing, saved, monkeypatch, stop, raised
):
    monkeypatch.setenv("WORKSHOP_AUTO_APPROVE", "1")
    typing("1", stop)
    with pytest.raises(raised):
        link(THREE, autonomy="draft")
    assert [row[2] for row in saved()] == ["gnd", FRISCH, "", ""]
    typing(WRITER, "1")
    assert numbers(link(THREE, autonomy="draft")) == [FRISCH, WRITER, WALSER]


def test_a_line_cut_off_by_a_crash_loses_no_other_decision(link, tmp_path):
    link(THREE, autonomy="draft", script=["1"])
    with (tmp_path / "linked.csv.progress.jsonl").open("ab") as file:
        file.write(b'\n{"version": 1, "row": "D\xc3')
    link(THREE, autonomy="draft", script=[WRITER])
    assert [(row.gnd, row.decided_by) for row in link(THREE).rows[:2]] == [
        (FRISCH, "script"),
        (WRITER, "script"),
    ]


def test_newer_progress_is_refused(link, tmp_path):
    (tmp_path / "linked.csv.progress.jsonl").write_text('{"version": 3}')
    with pytest.raises(WorkshopError, match="format version 3"):
        link(THREE)


def test_decisions_follow_their_rows_and_no_others(link, tmp_path):
    link(NOTED, autonomy="draft", script=["x 3", POLITICIAN, WRITER])
    assert numbers(link("name,note\nGottfried Keller,a novel\nGottfried Keller,a speech\n")) == [
        WRITER,
        POLITICIAN,
    ]
    changed = NOTED.replace("a speech", "a poem")
    with pytest.raises(WorkshopError, match="changed or gone"):
        link(changed)
    (tmp_path / "linked.csv").rename(tmp_path / "old.csv")
    assert numbers(link(changed)) == ["", WRITER]


def test_an_edited_output_is_left_alone(link, tmp_path):
    out = link(THREE).out
    out.write_bytes(edited := out.read_bytes() + b"my note")
    with pytest.raises(WorkshopError, match="--reviewed"):
        link(THREE)
    assert out.read_bytes() == edited


def test_the_models_pick_is_only_a_hint(link):
    model = ScriptedModel(['{"record": "B"}', f'{{"record": "{WRITER}"}}'])
    first, second = link(NOTED + "Gottfried Keller,\n", autonomy="act", model=model, use_model=True).rows[:2]
    assert (first.status, first.suggested_gnd, first.gnd) == ("ambiguous", "", "")
    assert "hint" in first.reason and first.rivals.startswith(POLITICIAN)
    assert "hint" not in second.reason and len(model.requests) == 2
    assert model.requests[0].format["properties"]["record"]["enum"] == ["A", "B", "unsure"]
    assert WRITER not in str(model.requests[0].messages)


@pytest.mark.parametrize("model", [None, ScriptedModel([ModelError("Gone.")])])
def test_without_a_model_the_job_goes_on_and_says_so_once(link, capsys, model):
    assert link(NOTED, model=model, use_model=True).counts == {"ambiguous": 2}
    assert capsys.readouterr().out.count("without a model") == 1


def test_known_ids_measure_distinct_cases(link):
    rows = [f"Max Frisch,{FRISCH}"] * 90 + [
        f"Gottfried Keller,{WRITER}",
        "Robert Walser,none",
        "Hermann Hesse,",
    ]
    quality = link("\n".join(["name,checked", *rows]), known="checked").quality
    assert (quality.known, quality.suggested, quality.right, quality.setting) == (3, 2, 1, "suggest")
    assert "1 of 2 (50.0%; 95% interval 9.5% to 90.5%)" in str(quality)


def test_the_command_reviews_and_reports(tmp_path, capsys, monkeypatch):
    (tmp_path / "in.csv").write_text(f"who,year,id\nGottfried Keller,1873,{POLITICIAN}\n")
    monkeypatch.setattr("sys.stdin", StringIO("1\n"))
    options = ["--column", "who", "--birth", "year", "--known", "id", "--autonomy", "draft", "--no-model"]
    main(["link", str(tmp_path / "in.csv"), "--out", str(tmp_path / "out.tsv"), *options])
    said = capsys.readouterr().out
    assert "1 linked" in said and "Precision: 1 of 1" in said
    assert f"\t{POLITICIAN}\t{POLITICIAN}\t" in (tmp_path / "out.tsv").read_text("utf-8")


def test_the_review_can_pass_over_the_suggestions(link, typing):
    typing(WRITER)
    assert numbers(link(THREE, autonomy="draft", doubtful=True)) == ["", WRITER, ""]
    with pytest.raises(WorkshopError, match="doubtful=True"):
        link(THREE, doubtful=True)


def test_the_review_shows_what_tells_namesakes_apart(link, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    record = Record(
        FRISCH, "Person", "Muster, Ada", ("Beispiel, A.",), birthplace="Olten", description="Malte."
    )
    with online(Lobid([record])):
        link("name\nAda Muster\n", autonomy="draft", script=["s"])
    shown = capsys.readouterr().out
    assert all(
        part in shown for part in ("Olten", "Beispiel, A.", "Malte.", f"https://d-nb.info/gnd/{FRISCH}")
    )


def test_rejecting_an_empty_offline_list_is_no_no_match(link, tmp_path):
    result = link("name\nAda Muster\n", autonomy="draft", script=["n"])
    assert (result.rows[0].status, result.rows[0].decided_by) == ("not_in_offline_data", "script")
    again = link_names(result.out, "name", tmp_path / "final.csv", reviewed=True)
    assert again.rows == result.rows


KELLERS = "name,box\nGottfried Keller,1\nMax Frisch,2\ngottfried  KELLER,3\nGottfried Keller,4\n"


def test_rows_with_one_name_are_one_question(link, typing, capsys):
    typing(WRITER, "s")
    assert numbers(link(KELLERS, autonomy="draft")) == [WRITER, "", WRITER, WRITER]
    assert "One answer settles 3 rows (2 to go)" in capsys.readouterr().out


def test_other_details_make_another_question(link):
    result = link("name,born\nMax Frisch,1911\nMax Frisch,\n", autonomy="draft", script=["y"])
    assert numbers(result) == [FRISCH, ""]


def test_letters_are_one_question_for_each_person_that_their_dates_point_to(link):
    letters = "name,when\n" + "".join(f"Gottfried Keller,{year}\n" for year in (1850, 1930, 1860, 1940))
    result = link(letters, autonomy="draft", script=["y", "y"])
    assert numbers(result) == [WRITER, POLITICIAN, WRITER, POLITICIAN]


def test_a_pick_does_not_settle_letters_from_outside_that_life(link):
    lives = [("1800", "1860"), ("1801", "1861"), ("1900", "1960"), ("1901", "1961")]
    known = [WRITER, POLITICIAN, FRISCH, WALSER]
    records = [
        Record(gnd, "Person", "Muster, Ada", (), *life) for gnd, life in zip(known, lives, strict=True)
    ]
    letters = "name,when\nAda Muster,1850\nAda Muster,1950\n"
    with online(Lobid(records)):
        assert numbers(link(letters, autonomy="draft", script=[WRITER])) == [WRITER, ""]
        assert numbers(link(letters + "Ada Muster,1840\n")) == [WRITER, "", WRITER]


def test_an_excepted_row_is_decided_by_itself_and_never_with_its_name(link):
    result = link(KELLERS, autonomy="draft", script=["x 3", "x 4, 5", WRITER, POLITICIAN, "s"])
    assert numbers(result) == numbers(link(KELLERS)) == [WRITER, "", POLITICIAN, ""]
    assert numbers(link(KELLERS.replace(",4", ",5"))) == [WRITER, "", POLITICIAN, ""]


def test_all_suggestions_are_accepted_at_once_and_taken_back_at_once(link):
    names = THREE + "Max Frisch\nMax Frisch\n"
    assert numbers(link(names, autonomy="draft", script=["a", "u"])) == [""] * 5
    assert numbers(link(names, autonomy="draft", script=["x 6", "all"])) == [FRISCH, "", WALSER, FRISCH, ""]


def test_any_decision_can_be_reopened_and_the_last_one_too(link, typing):
    typing("1", WRITER, "1", "u", "n", "r 3", POLITICIAN, "")
    assert numbers(link(THREE, autonomy="draft")) == [FRISCH, POLITICIAN, ""]
    typing("r 9", "reopen 2", "n")
    assert numbers(link(THREE, autonomy="draft")) == ["", POLITICIAN, ""]


def test_new_rows_cost_no_decision_and_share_that_of_their_name(link):
    link("name\nGottfried Keller\nGottfried Keller\n", autonomy="draft", script=[WRITER])
    assert numbers(link("name\nMax Frisch\n" + "Gottfried Keller\n" * 3)) == ["", WRITER, WRITER, WRITER]
    assert numbers(link("name,note\nGottfried Keller,new\n")) == [WRITER]


def test_a_name_rejected_without_candidates_is_looked_up_once_she_is_online(link):
    link("name\nAda Muster\nBerta Beispiel\n", autonomy="draft", script=["n", "n"])
    with online(Lobid([Record(FRISCH, "Person", "Muster, Ada")])):
        rows = link("name\nAda Muster\nBerta Beispiel\n").rows
    assert [(row.status, row.decided_by) for row in rows] == [("suggested", ""), ("no_match", "script")]


def test_more_candidates_and_all_the_rows_are_shown_on_request(link, capsys):
    with online(Lobid(invented_namesakes(12))):
        link("name\n" + "Hans Muster\n" * 5, autonomy="draft", script=["m", "l"])
    first, second, third, _ = capsys.readouterr().out.split("Scripted answer")
    assert "1 to 9 of 12" in first and "10 to 12 of 12" in second
    assert "Row 6" not in second and "Row 6" in third
