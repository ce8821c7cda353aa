"""Answers about whole GND records, which have relatives, titles, notes and former numbers."""

from dataclasses import replace

import pytest

from benchmarks import answers, answers_records
from benchmarks.linking_lobid import Lobid, online
from tests.checks.transcripts import ABEGGS, asked, call, marks, search
from workshop.checks import mark_answer
from workshop.records.reading import records_in
from workshop.sources import catalogue
from workshop.sources.local.lobid_rows import read_member


def about(name, type, number):
    calls = [("search_gnd", {"name": name, "type": type}), ("get_record", {"identifier": number})]
    return answers.transcript(f"Tell me about {name}.", calls)


GOETHE = "Johann Wolfgang von Goethe", "Person", "118540238"
LIBRARY = "Bayerische Staatsbibliothek", "CorporateBody", "2031351-2"
FAUST = "Faust", "Work", "4128140-8"


@pytest.mark.parametrize(
    ("record", "answer"),
    [
        (GOETHE, "Goethe married Christiane von Goethe and died in Weimar in 1832."),
        (GOETHE, "Goethe, the husband of Christiane von Goethe, has the GND number 118540238."),
        (GOETHE, "His son was August von Goethe (11854022X). He was born on 28 August 1749."),
        (GOETHE, "Goethe, der Vater von August von Goethe, wurde 1749 geboren."),
        (GOETHE, "Goethes Eltern waren Johann Caspar und Katharina Elisabeth Goethe."),
        (GOETHE, "The record has 8 relatives, 2 of them parents, and 7 contacts."),
        (GOETHE, "Der Geheimrat Goethe hat die GND 118540238; früher auch 185848826."),
        (GOETHE, "J. W. v. Goethe: ISNI 0000 0001 2099 9104, LCCN n79003362."),
        (GOETHE, "Nació el 28 de agosto de 1749 y murió el 22 de marzo de 1832, a los 82 años."),
        (GOETHE, "100 1_ $a Goethe, Johann Wolfgang von $d 1749-1832 $0 (DE-588)118540238"),
        (GOETHE, "Family:\n1. August von Goethe (GND 11854022X)\n2. Cornelia Goethe (GND 11871791X)"),
        (LIBRARY, "Die BSB wurde 1919 gegründet. Der Sitz der Bayerischen Staatsbibliothek ist München."),
        (LIBRARY, "Die GND-Nummer der Staatsbibliothek ist 2031351-2, früher 4075037-1."),
        (LIBRARY, "Nachfolgerin der Königlichen Hof- und Staatsbibliothek zu München ist seit 1919 die BSB."),
        (FAUST, "Goethes Faust hat die GND-Nummer 4128140-8."),
        (FAUST, "Faust is by the poet Goethe (GND 118540238). It was preceded by Urfaust (4127437-4)."),
    ],
)
def test_a_right_statement_gets_no_marker(record, answer):
    assert marks(answer, about(*record)) == []


@pytest.mark.parametrize(
    ("record", "answer", "expected"),
    [
        (GOETHE, "Goethe's wife is Christiane von Goethe, GND 118540238.", "MISMATCH 118540238"),
        (GOETHE, "Goethe's father, Johann Caspar Goethe, has the number 118540238.", "MISMATCH 118540238"),
        (GOETHE, "August von Goethe was born in 1749.", "MISMATCH 1749"),
        (GOETHE, "He was born into a rich family and died in 1749.", "MISMATCH 1749"),
        (GOETHE, "Goethe's VIAF id is 185848826.", "MISMATCH 185848826"),
        (GOETHE, "Nació el 28 de julio de 1749.", "UNSUPPORTED 28 de julio de 1749"),
        (GOETHE, "His son was Friedrich von Stein.", "UNSUPPORTED Friedrich von Stein"),
        (LIBRARY, "Die BSB hat die GND-Nummer 2015908-0.", "MISMATCH 2015908-0"),
        (LIBRARY, "Sie wurde 1558 gegründet.", "UNSUPPORTED 1558"),
    ],
)
def test_a_wrong_statement_gets_one(record, answer, expected):
    assert marks(answer, about(*record)) == [expected]


@pytest.mark.parametrize("row", ["| {} | {} |", "{}) {}", "({}) {}", "**{}.** {}", "Record {}: {}", "#{} {}"])
def test_row_numbers_are_no_counts(row):
    names = ["Lily Abegg", "Alfred Abegg"] * 6
    rows = [row.format(number, name) for number, name in enumerate(names, 1)]
    assert marks("\n".join(["| No. | Name |", "|---|---|", *rows]), search(ABEGGS)) == []


@pytest.mark.parametrize(
    "pages",
    ["pp. 1905-1907", "S. 1905 und 1910", "Bd. 14, Sp. 2002", "p. 1905 à 1907", "14:1905", "1905 ff."],
)
def test_page_numbers_are_no_years(pages):
    question = asked(f"Alfred Abegg is cited ({pages}). Which GND number?") + search(ABEGGS)
    assert marks(f"Alfred Abegg has GND 1051005183 ({pages}).", question) == []


def test_two_records_that_share_a_viaf_id_stay_apart():
    rows = [
        {"name": "Muster, Ada", "gnd": "14289-X", "viaf": "24602065"},
        {"name": "Beispiel, Berta", "gnd": "4074335-4", "viaf": "24602065"},
    ]
    messages = call("get_record", {"results": rows}, identifier="24602065")
    assert marks("Berta Beispiel has GND 4074335-4 and VIAF 24602065.", messages) == []
    assert marks("Berta Beispiel has GND 14289-X.", messages) == ["MISMATCH 14289-X"]


def test_a_result_is_read_as_the_record_that_it_was_made_from(shared):
    for record in map(read_member, answers_records.members(shared / "gnd")[::5]):
        [read] = records_in({"results": [record.as_row()]})
        assert (read.name, read.life, read.identifiers) == (record.name, record.life, record.identifiers)
        assert {replace(one, type="") for _, one in read.related} == {one for _, one in record.related}


def test_no_right_statement_is_marked_through_a_copy_or_through_lobid(shared):
    """The benchmark takes every record, and this test a sample."""
    members = answers_records.members(shared / "gnd")
    sample = [*members[:-130:400], *members[-130::10], *members[-3:]]
    with online(Lobid(sample)):
        from_lobid = answers.whole_records(sample)
    with answers.local_copy():
        from_a_copy = answers.whole_records(sample)
    for counts in (from_lobid, from_a_copy):
        marked, total = counts.pop(answers.WRONG)
        assert marked > 0.95 * total and [marked for marked, _ in counts.values()] == [0, 0]


def test_a_record_is_not_its_own_namesake_however_often_it_is_retrieved():
    name, type, number = GOETHE
    whole_rows = call("search_gnd", catalogue.search(name, type, whole=True), name=name)
    answer = f"{name} (1749–1832) has the GND number {number}."
    assert number not in mark_answer(answer, about(*GOETHE) + whole_rows).removeprefix(answer)
