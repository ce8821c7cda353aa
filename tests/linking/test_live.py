from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks.linking_lobid import Lobid, online
from benchmarks.linking_names import invented_namesakes
from workshop.records.record import Record
from workshop.sources import gnd

WRITER = Record("11856109X", "Person", "Keller, Gottfried", birth="1819-07-19", death="1890")
POLITICIAN = Record("131837702", "Person", "Keller, Gottfried", birth="1873", death="1945")
NUMBERS = [one.gnd for one in invented_namesakes(5)]
NOT_OFFLINE = NUMBERS[0]
ROW = "name\nKeller, Gottfried (1819-1890)\n"


def searches(server):
    return [exchange.path for exchange in server.seen if "/search" in exchange.path]


def test_act_links_where_name_and_dates_agree_and_repeats_share_a_look_up(link):
    with online(Lobid([POLITICIAN, WRITER])) as server:
        first, second, bare = link(
            f"{ROW}Gottfried KELLER 1873-1945\nGottfried Keller\n", autonomy="act"
        ).rows
    assert (first.gnd, first.status, first.decided_by) == (WRITER.gnd, "linked", "program")
    assert first.retrieved == f"{datetime.now(UTC):%Y-%m-%d}"
    assert (second.gnd, bare.gnd, bare.status) == (POLITICIAN.gnd, "", "ambiguous")
    assert len(searches(server)) == 1


@pytest.mark.parametrize(
    ("name", "records", "why"),
    [
        ("Keller, Gottfried", [WRITER], "no dates"),
        ("Keller, G. (1819-1890)", [WRITER], "not agree in full"),
        ("Keller, Gottfried (ca. 1819-1890)", [WRITER], "not certain"),
        ("Keller, Gottfried (2.3.1819-1890)", [WRITER], "not certain"),
        ("Keller, Gottfried (*1819)", [WRITER], "one year is too little"),
        ("Keller, Gottfried (*1819) [Autor]", [WRITER], "'Autor'"),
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
        [row] = link(
            f"name,born,died\nHans Muster,{records[-1].birth},{records[-1].death}\n", autonomy="act"
        ).rows
    assert row.gnd == records[-1].gnd and row.rivals.endswith("and 189 more")


def test_act_links_nothing_from_an_incomplete_list(link, monkeypatch):
    monkeypatch.setattr(gnd, "MOST_CANDIDATES", gnd.PAGE)
    with online(Lobid(invented_namesakes(150))):
        [row] = link("name,born,died\nHans Muster,1840,1900\n", autonomy="act").rows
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
        rows = link("name\n" + "".join(f"Hans Muster ({one.life})\n" for one in records), autonomy="act").rows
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


@pytest.mark.parametrize(
    ("cell", "word"),
    [
        ("Frau Gottfried Keller (1819-1890)", "Frau"),
        ("Mme Dr. Gottfried Keller (1819-1890)", "Mme"),
        ("Keller, Gottfried (1819-1890), Witwe", "Witwe"),
        ("Keller, Gottfried, Umkreis, 1819-1890", "Umkreis"),
        ("Keller, Gottfried (1819-1890); Bruder", "Bruder"),
        ("Keller, Gottfried (1819-1890) und Werkstatt", "Werkstatt"),
        ("Keller, Gottfried (1819-1890), Haushälterin", "Haushälterin"),
        ("Keller, Gottfried (1819-1890) (Sekretär)", "Sekretär"),
        ("Nachlass Gottfried Keller (1819-1890)", "Nachlass"),
        ("Gottfried (Göpf) Keller (1819-1890)", "Göpf"),
        ("Keller, Gottfried und Regula (1819-1890)", "und"),
        ("Keller, Gottfried? (1819-1890)", "?"),
        ("Keller, Gottfried (1819-1890) (DE-588)131837702", "131837702"),
        ("$a Keller, Gottfried $d 1819-1890 $t Gedichte", "Gedichte"),
        ("Keller, Gottfried (1819-1890), d. J.", "J"),
        ("Keller, Gottfried (1819-1890) jun.", "jun"),
        ("Keller, Gottfried (1819-1890), nach", "nach"),
        ("Keller, Gottfried (1819-1890), zu", "zu"),
    ],
)
def test_a_word_that_the_record_does_not_account_for_prevents_a_link(link, cell, word):
    with online(Lobid([WRITER])):
        [row] = link(f'name,id\n"{cell}",1\n', autonomy="act").rows
    assert row.gnd == "" and f"'{word}'" in row.reason


@pytest.mark.parametrize(
    "cell",
    [
        "Keller, Gottfried. (1819-1890)",
        "Dr. h.c. Gottfried Keller, geb. 19. Juli 1819 in Zürich, gest. 1890",
        "Keller, Gottfried (écrivain, *1819)",
        "$a Keller, Gottfried, $d 1819-1890. $e author. $0 (DE-588)11856109X",
    ],
)
def test_act_links_when_every_word_is_accounted_for(link, cell):
    with online(Lobid([replace(WRITER, birthplace="Zürich", occupations=("Schriftsteller",))])):
        assert link(f'name,id\n"{cell}",1\n', autonomy="act").rows[0].gnd == WRITER.gnd


def suggested_among(link, cell, records, **options):
    with online(Lobid([replace(one, gnd=NUMBERS[n]) for n, one in enumerate(records)])):
        [row] = link(f'name,id\n"{cell}",1\n', **options).rows
    return NUMBERS.index(row.suggested_gnd) if row.suggested_gnd else row.status


def person(name, birth="", death="", *variants):
    return Record("", "Person", name, variants, birth, death)


@pytest.mark.parametrize(
    ("cell", "records", "expected"),
    [
        ("Aristoteles", [person("Aristoteles", "-0384"), person("Aristoteles, Cyrenaeus")], 0),
        ("Keller", [person("Keller"), WRITER], "ambiguous"),
        ("Pindar (v516-v451)", [person("Pindarus", "-0516", "-0451", "Pindar")], 0),
        ("Pius XI., Papst", [person("Pius XII., Papst"), person("Pius XI., Papst")], 1),
        ("Pindar (0001-0451)", [person("Pindarus", "-0516", "-0451", "Pindar")], 0),
        ("Pius XI., Papst", [person("Pius XII., Papst")], "no_match"),
        ("Flann O’Brien", [person("O'Brien, Flann")], 0),
        ("Cecco d’Ascoli", [person("Cecco, d'Ascoli")], 0),
        ("Tschechow, Anton (1860-1904)", [person("Čechov, Anton", "1860", "1904")], 0),
        ("Ada Muster geb. Beispiel", [person("Beispiel, Ada")], 0),
        ("Keller, Gottlieb", [WRITER], "ambiguous"),
        ("Keller, Gottfried (1820-1890)", [WRITER], "ambiguous"),
        ("Keller, Gottfried (1820-)", [WRITER, person("Keller, Gottfried")], "ambiguous"),
        ("Keller, Gottfried (1700-1760)", [WRITER], "no_match"),
        ("Keller, Gottfried (19.07.19)", [], "ambiguous"),
        ("Muster, Ada", [WRITER], "no_match"),
        ("Familie Keller", [WRITER, Record(type="Family", name="Keller (Familie)")], 1),
    ],
)
def test_a_person_is_sought_widely_and_no_match_is_the_last_resort(link, cell, records, expected):
    assert suggested_among(link, cell, records) == expected


BODIES = [
    Record(type="CorporateBody", name="Galerie Muster (Zürich)"),
    Record(type="CorporateBody", name="Galerie Muster (Genf)"),
    Record(type="CorporateBody", name="Société d'Histoire de Musterdorf"),
    Record(type="ConferenceOrEvent", name="Mustertage (3. : 1998 : Bern)"),
    Record(type="ConferenceOrEvent", name="Mustertage (4. : 1999 : Bern)"),
]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Galerie Muster (Genf, Suisse)", 1),
        ("Galerie Muster", "ambiguous"),
        ("Société d’histoire de Musterdorf (Suisse)", 2),
        ("Société cantonale d'histoire de Musterdorf", "ambiguous"),
        ("Mustertage (04 ; 1999 ; Berne)", 4),
        ("Mustertage (5. : 2000 : Bern)", "no_match"),
    ],
)
def test_bodies_and_conferences(link, cell, expected):
    assert suggested_among(link, cell, BODIES, type="CorporateBody") == expected
