import csv
import json

import numpy as np
import pytest
from openpyxl import Workbook
from pymarc import Field, Record, Subfield, record_to_xml

from tests.servers import serving
from workshop.cli import main
from workshop.errors import WorkshopError
from workshop.sources.gnd_import import import_gnd
from workshop.sources.local import gnd_copy
from workshop.subjects import confirm_subjects, ndcg, show_headings, suggest_subjects
from workshop.subjects.ranking import Ranker
from workshop.subjects.reading import read_vocabulary

PHYSICS, READING, BULLYING = "4045956-1", "4035439-8", "4314977-7"
FILES = {
    "new.csv": "id,title\n007,Optik und Mechanik\n008,\n009,Mobbing im Büro\n",
    "indexed.csv": f"title,subjects\nMechanik für alle,{PHYSICS}\nBücher für Kinder,{READING} || unknown\n",
    "headings.tsv": f"gnd\tlabel\n{PHYSICS}\tPhysik\n{READING}\tLesen\n{BULLYING}\tMobbing\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def suggested(new="new.csv", examples="indexed.csv", **options):
    return suggest_subjects(new, examples, "headings.tsv", "out.csv", **options)


def column(folder, header):
    return [row[header] for row in csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines())]


def test_the_command_suggests_with_reasons_and_assigns_nothing(folder, capsys):
    arguments = "subjects new.csv --examples indexed.csv --vocabulary headings.tsv --out out.csv --no-model"
    main(arguments.split())
    assert "lacks 1 of the examples' subjects" in capsys.readouterr().out
    assert column(folder, "id") == ["007", "008", "009"]
    assert column(folder, "suggested_subjects") == [PHYSICS, "", BULLYING]
    assert column(folder, "suggested_labels") == ["Physik", "", "Mobbing"]
    reasons = ["A similar record has it: “Mechanik für alle”.", "", "The title has the label's words."]
    assert column(folder, "suggested_reasons") == reasons
    assert column(folder, "confirmed_subjects") == ["", "", ""]


def test_an_abstract_counts(folder):
    (folder / "new.csv").write_text("title,abstract\nQuer,Vom Lesen\n", "utf-8")
    assert suggested().suggestions == [[(READING, "Lesen", "The abstract has words of the label.")]]


def test_her_decisions_are_checked_saved_and_kept(folder, typing, monkeypatch, capsys):
    monkeypatch.setenv("WORKSHOP_AUTO_APPROVE", "1")
    typing("e", "9", f"1, {READING}", "y")
    confirm_subjects(suggested().out, by="AB")
    assert "neither a number" in capsys.readouterr().out
    suggested()
    assert column(folder, "confirmed_subjects") == [f"{PHYSICS} || {READING}", "", ""]
    typing("n")
    confirm_subjects("out.csv")
    assert column(folder, "subjects_decided_by") == ["AB", "", "person"]


def test_a_measured_record_is_no_example(folder):
    (folder / "new.csv").write_text(
        f"title,right\nMechanik für alle,{PHYSICS}\nMobbing,{BULLYING}\n", "utf-8"
    )
    assert str(suggested(known="right")).endswith("nDCG@5: 0.500")


def test_ndcg_counts_a_later_place_less():
    assert (ndcg(["a", "b"], ["b", "a"]), ndcg(["x"], ["a"]), ndcg(list("uvwxya"), ["a"])) == (1, 0, 0)
    assert ndcg(["x", "y", "a"], ["a"]) == 0.5


def test_marcxml_serves_for_titles_and_examples(folder):
    title = Field("245", subfields=[Subfield("a", "<<Die>> Optik :"), Subfield("b", "ein Lehrbuch /")])
    subject = Field("650", subfields=[Subfield("0", "(DE-101)1"), Subfield("0", f"(DE-588){PHYSICS}")])
    (folder / "marc.xml").write_bytes(record_to_xml(Record(fields=[title, subject])))
    assert suggested(examples="marc.xml").suggestions[0][0].gnd == PHYSICS
    assert (
        suggest_subjects("marc.xml", "indexed.csv", "headings.tsv").records[0].title
        == "Die Optik : ein Lehrbuch"
    )


def test_a_local_copy_serves_as_the_vocabulary(folder):
    record = {"gndIdentifier": PHYSICS, "preferredName": "Physik", "type": ["SubjectHeading"]}
    (folder / "dump.jsonl").write_text(json.dumps(record), "utf-8")
    with pytest.raises(WorkshopError, match="no copy of the GND"):
        read_vocabulary(None)
    import_gnd("dump.jsonl")
    assert read_vocabulary(None) == read_vocabulary(gnd_copy.location()) == {PHYSICS: "Physik"}


def test_an_embedding_model_finds_a_heading_across_languages(folder, monkeypatch):
    def answer(exchange):
        if exchange.path == "/api/tags":
            return exchange.reply({"models": [{"model": "meanings:latest"}]})
        texts = json.loads(exchange.body)["input"]
        return exchange.reply(
            {"embeddings": [[1, 0] if t in ("Lesen", "Reading") else [0, 1] for t in texts]}
        )

    (folder / "new.csv").write_text("title\nReading\n", "utf-8")
    with serving(answer) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        monkeypatch.setenv("WORKSHOP_EMBEDDING_MODEL", "meanings")
        assert (suggested(use_model=False).suggestions, server.seen) == ([[]], [])
        assert suggested().suggestions == [[(READING, "Lesen", "The label is near the title in meaning.")]]


def test_the_ranker_learns_a_clue_that_the_rule_of_thumb_ignores():
    tables = list(np.random.default_rng(1).random((400, 10, 3)))
    right = [table[:, 2] == table[:, 2].max() for table in tables]
    ranker = Ranker(tables[:300], right[:300], 3)
    hits = [marks[ranker.scores(table).argmax()] for table, marks in zip(tables, right, strict=True)]
    assert sum(hits[300:]) > 70


def test_the_vocabulary_is_searched_by_a_part_of_a_word(capsys):
    show_headings("MOBB", "headings.tsv")
    shown = capsys.readouterr().out
    assert BULLYING in shown and PHYSICS not in shown


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("new.csv", "", "new.csv"),
        ("new.csv", "title\n", "no titles"),
        ("new.csv", "name\nFrisch\n", "no column 'title'"),
        ("indexed.csv", "title\nOptik\n", "no column 'subjects'"),
        ("indexed.csv", "title,subjects\nOptik,\n", "has a GND number"),
        ("indexed.csv", "title,subjects\nOptik,Physik\n", "in the vocabulary"),
        ("headings.tsv", "gnd\tlabel\n", "no subject headings"),
    ],
)
def test_an_unfit_input_is_refused_with_its_cause(folder, name, content, cause):
    (folder / name).write_text(content, "utf-8")
    with pytest.raises(WorkshopError, match=cause):
        suggested()
    assert not (folder / "out.csv").exists()


@pytest.mark.parametrize("name", FILES)
def test_no_input_is_overwritten(name):
    with pytest.raises(WorkshopError, match="never overwritten"):
        suggest_subjects("new.csv", "indexed.csv", "headings.tsv", name)


def test_authority_records_serve_as_the_vocabulary(folder):
    number = Field("035", subfields=[Subfield("a", f"(DE-588){PHYSICS}")])
    record = Record(fields=[number, Field("150", subfields=[Subfield("a", "Physik")])])
    (folder / "gnd.xml").write_bytes(record_to_xml(record))
    assert read_vocabulary(folder / "gnd.xml") == {PHYSICS: "Physik"}


def test_a_workbook_with_macros_gets_an_output_of_its_kind(folder):
    workbook = Workbook()
    workbook.active.append(["title"])
    workbook.active.append(["Mobbing im Büro"])
    workbook.save(folder / "new.xlsm")
    result = suggest_subjects("new.xlsm", "indexed.csv", "headings.tsv", use_model=False)
    assert (result.out.name, result.suggestions[0][0].gnd) == ("new-subjects.xlsm", BULLYING)


@pytest.mark.filterwarnings("error")
def test_examples_and_labels_need_no_word(folder):
    (folder / "indexed.csv").write_text(f"title,subjects\nX,{PHYSICS}\n", "utf-8")
    (folder / "headings.tsv").write_text(f"gnd\tlabel\n{PHYSICS}\tC\n", "utf-8")
    assert suggested(use_model=False).suggestions == [[], [], []]
