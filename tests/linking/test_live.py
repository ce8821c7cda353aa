from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks.linking_lobid import Lobid, online
from benchmarks.linking_names import invented_namesakes
from workshop.records.record import Record
from workshop.sources import gnd

WRITER = Record("11856109X", "Person", "Keller, Gottfried", birth="1819-07-19", death="1890")
POLITICIAN = Record("131837702", "Person", "Keller, Gottfried", birth="1873", death="1945")
NOT_OFFLINE = invented_namesakes(1)[0].gnd
ROW = "name\nKeller, Gottfried (1819-1890)\n"


def searches(server):
    return [exchange.path for exchange in server.seen if "/search" in exchange.path]


def test_act_links_where_name_and_dates_agree_and_repeats_share_a_look_up(link):
    with online(Lobid([POLITICIAN, WRITER])) as server:
        first, second, bare = link(f"{ROW}Gottfried KELLER *1873\nGottfried Keller\n", autonomy="act").rows
    assert (first.gnd, first.status, first.decided_by) == (WRITER.gnd, "linked", "program")
    assert first.retrieved == f"{datetime.now(UTC):%Y-%m-%d}"
    assert (second.gnd, bare.gnd, bare.status) == (POLITICIAN.gnd, "", "ambiguous")
    assert len(searches(server)) == 1


@pytest.mark.parametrize(
    ("name", "records", "why"),
    [
        ("Keller, Gottfried", [WRITER], "no dates"),
        ("Keller, G. (1819-1890)", [WRITER], "not agree in full"),
        ("Keller, Gottfried (ca. 1819)", [WRITER], "not certain"),
        ("Keller, Gottfried (*2.3.1819)", [WRITER], "not certain"),
        ("Keller, Gottfried (1819-1890)", [replace(WRITER, death="")], "only some"),
        (
            "Keller, Gottfried (1819-1890)",
            [WRITER, replace(POLITICIAN, birth="1819", death="")],
            "2 records fit",
        ),
    ],
)
def test_act_holds_back(link, name, records, why):
    with online(Lobid(records)):
        [row] = link(f"name\n{name}\n", autonomy="act").rows
    assert row.gnd == "" and why in row.reason


def test_act_links_nothing_offline_and_suggest_nothing_online(link):
    [offline] = link(ROW, autonomy="act").rows
    with online(Lobid([WRITER])):
        [suggested] = link(ROW).rows
    assert (offline.gnd, suggested.gnd, suggested.suggested_gnd) == ("", "", WRITER.gnd)
    assert "not live" in offline.reason


def test_the_last_of_200_namesakes_is_linked(link):
    records = invented_namesakes(200)
    with online(Lobid(records)):
        [row] = link(f"name,born\nHans Muster,{records[-1].birth}\n", autonomy="act").rows
    assert row.gnd == records[-1].gnd and row.rivals.endswith("and 189 more")


def test_act_links_nothing_from_an_incomplete_list(link, monkeypatch):
    monkeypatch.setattr(gnd, "MOST_CANDIDATES", gnd.PAGE)
    with online(Lobid(invented_namesakes(150))):
        [row] = link("name,born\nHans Muster,1700\n", autonomy="act").rows
    assert (row.status, row.gnd) == ("suggested", "") and "100 of 150" in row.reason


def test_an_empty_search_is_retried_fuzzily(link):
    with online(Lobid([WRITER])) as server:
        [row] = link("name\nKeller, Gotfried\n").rows
    assert row.suggested_gnd == WRITER.gnd
    assert ["~" in path for path in searches(server)] == [False, True]


def test_a_hit_with_another_name_is_no_match(link):
    with online(Lobid([replace(WRITER, name="Muster, Ada", occupations=("Gottfried-Keller-Forscherin",))])):
        [row] = link(ROW, autonomy="act").rows
    assert (row.status, row.rivals) == ("no_match", "")


def test_a_failed_look_up_is_not_no_match(link):
    with online(lambda exchange: exchange.reply("<html>Log in</html>")):
        unknown, known = link("name\nAda Muster\nFrisch, Max (1911-1991)\n", autonomy="act").rows
    assert (unknown.status, known.status) == ("lookup_failed", "suggested")
    assert "lobid did not answer" in known.reason


def test_wikidata_is_asked_once_and_its_failure_keeps_the_link(link):
    records = invented_namesakes(20)
    lobid = Lobid(records)
    with online(lambda one: one.reply("No", 400) if "sparql" in one.path else lobid(one)) as server:
        rows = link(
            "name,born\n" + "".join(f"Hans Muster,{one.birth}\n" for one in records), autonomy="act"
        ).rows
    assert [row.gnd for row in rows] == [one.gnd for one in records]
    assert "Wikidata did not answer" in rows[0].reason
    assert len(server.seen) - len(searches(server)) == 1


def test_a_typed_number_that_lobid_does_not_have_is_not_linked(link):
    with online(Lobid([WRITER])):
        [row] = link(ROW, autonomy="draft", script=[POLITICIAN.gnd, "s"]).rows
    assert (row.status, row.gnd) == ("suggested", "")


def test_reading_back_tells_an_unknown_number_from_a_failure(link):
    sheet = link("name\nAda Muster\n").out.read_text("utf-8").replace("Muster,,,", f"Muster,,{NOT_OFFLINE},")
    rows = []
    for answer in (Lobid([]), lambda exchange: exchange.reply("<html>Log in</html>")):
        with online(answer):
            rows += link(sheet, out="final.csv", reviewed=True).rows
    assert [(row.status, row.gnd) for row in rows] == [("no_match", ""), ("lookup_failed", "")]
    assert all(NOT_OFFLINE in row.reason for row in rows)


def test_the_programs_links_are_kept_only_at_act(link):
    with online(Lobid([WRITER])):
        link(ROW, autonomy="act")
    assert link(ROW, autonomy="act").rows[0].gnd == WRITER.gnd
    assert link(ROW).rows[0].gnd == ""
    assert link(ROW, autonomy="act", occupation="name").rows[0].gnd == ""
