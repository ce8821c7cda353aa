"""A retrieved identifier in the wrong place."""

import pytest

from tests.checks.transcripts import ABEGGS, CHAIN, SCHWARZENBACHS, asked, call, marks, search
from workshop.checks import mark_answer

PLACES = {"4005765-3": "Kanton Bern", "4005762-8": "Bern"}


def test_another_persons_gnd_number_given_as_an_hls_id_gets_one_line_with_both_faults():
    assert mark_answer("The HLS id of Annemarie Schwarzenbach is 108127767X.", CHAIN).splitlines()[2:] == [
        "[MISMATCH: 108127767X is a GND number, not an HLS id, "
        'and belongs to "Schwarzenbach, Suzanne" (1906–1999); '
        '"Schwarzenbach, Annemarie" (1908–1942) has the HLS id 012274.]'
    ]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("118997718", "MISMATCH 118997718"),
        ("The answer is **118997718**.", "MISMATCH 118997718"),
        ("Die HLS-Nummer lautet 118997718.", "MISMATCH 118997718"),
        ("Her GND number is 012274.", "MISMATCH 012274"),
        ("Suzanne Schwarzenbach has the HLS id 012274.", "MISMATCH 012274"),
        ("Schwarzenbach's GND number is 125457529.", "MISMATCH 125457529"),
        (
            "https://hls-dhs-dss.ch/de/articles/118997718/",
            "MISMATCH https://hls-dhs-dss.ch/de/articles/118997718/",
        ),
        ("The HLS id is 12274.", "UNVERIFIED 12274"),
        ("The HLS id is 1234", "UNSUPPORTED 1234"),
        ("She is in the Historical Dictionary of Switzerland under 118997718.", "MISMATCH 118997718"),
        ("Im HLS trägt ihr Artikel die Nummer 01227.", "UNVERIFIED 01227"),
        (
            "Speerli painted, whereas Suzanne Schwarzenbach farmed. The latter has GND 137527632.",
            "MISMATCH 137527632",
        ),
        ("1234", "UNSUPPORTED 1234"),
        ("The HLS id for GND 118997718 is 118997718.", "MISMATCH 118997718"),
        ("118997718 (HLS), 012274 (HLS)", "MISMATCH 118997718"),
        ("GND 11899771", "UNVERIFIED 11899771"),
    ],
)
def test_a_wrong_answer_to_the_hls_question_is_marked(answer, expected):
    assert marks(answer, CHAIN) == [expected]


@pytest.mark.parametrize(
    "answer",
    [
        "012274",
        "Annemarie Schwarzenbach (118997718): 012274",
        "The HLS id of the person with GND 118997718 is 012274.",
        "Her GND and HLS ids are 118997718 and 012274.",
        "118997718 (GND), 012274 (HLS)",
        "Her HLS id according to Wikidata is 012274.",
        "Wikidata gives 012274 as her HLS id.",
        "https://hls-dhs-dss.ch/fr/articles/012274/",
        "I found no HLS id for Suzanne Schwarzenbach (108127767X).",
    ],
)
def test_a_right_answer_to_the_hls_question_is_not(answer):
    assert marks(answer, CHAIN) == []


@pytest.mark.parametrize("answer", ["{}", "The GND number of Alfred Abegg is {}.", "Abegg: GND {}"])
@pytest.mark.parametrize(
    "question",
    [
        "What is the GND of Alfred Abegg, born 1914?",
        "I have a letter by Alfred Abegg (1914-1998). Which GND?",
        "GND von Alfred Abegg (gest. 1998)?",
    ],
)
def test_the_questions_year_tells_namesakes_apart(question, answer):
    messages = asked(question) + search(ABEGGS)
    assert marks(answer.format("1051005183"), messages) == []
    assert marks(answer.format("1048064077"), messages) == ["MISMATCH 1048064077"]


def test_the_answers_own_occupation_tells_namesakes_apart():
    messages = search({"1-2": "Muster, Paul | Mediziner", "14289-X": "Muster, Paul | Sinologe"})
    answer = "The sinologist Paul Muster has GND {}."
    assert (marks(answer.format("14289-X"), messages), marks(answer.format("1-2"), messages)) == (
        [],
        ["MISMATCH 1-2"],
    )


def test_the_answers_own_year_tells_namesakes_apart():
    assert marks("Alfred Abegg (1914–1998) has GND 1048064077.", search(ABEGGS)) == ["MISMATCH 1048064077"]


@pytest.mark.parametrize(
    "answer",
    [
        "Several records fit. Which do you mean?\n- Abegg, Alfred | 1905–2002 | Politiker: GND 1048064077\n"
        "- Abegg, Alfred | 1914–1998 | Politiker: GND 1051005183",
        "There are two called Alfred Abegg:\n- born 1905: 1048064077\n- born 1914: 1051005183",
        "Alfred Abegg may be GND 1048064077 or GND 1051005183.",
    ],
)
def test_a_list_of_namesakes_is_not_marked(answer):
    assert marks(answer, asked("What is the HLS id of Alfred Abegg?") + search(ABEGGS)) == []


@pytest.mark.parametrize("answer", ["102633126", "The GND of Marta Abegg is 102633126."])
def test_a_hit_is_not_the_person_asked_about(answer):
    assert marks(answer, asked("What is the GND of Marta Abegg?") + search(ABEGGS)) == ["MISMATCH 102633126"]


def test_saying_that_the_person_is_missing_is_right():
    answer = "There is no record of Marta Abegg. The closest is Lily Abegg (GND 102633126)."
    assert marks(answer, asked("What is the GND of Marta Abegg?") + search(ABEGGS)) == []


@pytest.mark.parametrize("answer", ["{1}", "The GND number of {0} is {1}."])
@pytest.mark.parametrize(
    ("place", "right", "wrong"),
    [("Bern", "4005762-8", "4005765-3"), ("Kanton Bern", "4005765-3", "4005762-8")],
)
def test_a_canton_is_not_its_capital(place, right, wrong, answer):
    messages = asked(f"What is the GND number of {place}?") + search(PLACES, "Gebietskörperschaft")
    assert (marks(answer.format(place, right), messages), marks(answer.format(place, wrong), messages)) == (
        [],
        [f"MISMATCH {wrong}"],
    )


def test_a_translated_name_of_a_body_is_no_stranger():
    messages = asked("What is the GND of the League of Nations?") + search(
        {"36500-2": "Völkerbund"}, "Körperschaft"
    )
    assert marks("The GND of the League of Nations is 36500-2.", messages) == []


def test_a_row_without_a_name_belongs_to_the_record_that_was_queried():
    query = 'SELECT ?x WHERE { ?p wdt:P227 "118997718"; wdt:P902 ?x }'
    messages = search(SCHWARZENBACHS) + call(
        "sparql", {"results": [{"x": "012274"}], "query": query}, query=query
    )
    assert marks("The HLS id of Annemarie Schwarzenbach is 012274.", messages) == []
    assert marks("The HLS id of Annemarie Speerli is 012274.", messages) == ["MISMATCH 012274"]
    assert marks("The VIAF id of Annemarie Schwarzenbach is 012274.", messages) == ["MISMATCH 012274"]


def test_rows_that_share_an_author_stay_apart():
    entity = "http://www.wikidata.org/entity/"
    rows = [
        {
            "work": entity + work,
            "workLabel": title,
            "author": entity + "Q5879",
            "authorLabel": "Johann Wolfgang von Goethe",
        }
        for work, title in [
            ("Q151883", "Die Leiden des jungen Werthers"),
            ("Q1194031", "Wilhelm Meisters Lehrjahre"),
        ]
    ]
    messages = call("sparql", {"results": rows}, query="SELECT * { ?work wdt:P50 ?author }")
    right = (
        "Goethe (Q5879) wrote Die Leiden des jungen Werthers (Q151883) "
        "and Wilhelm Meisters Lehrjahre (Q1194031)."
    )
    assert marks(right, messages) == []
    assert marks("- Wilhelm Meisters Lehrjahre: Q151883", messages) == ["MISMATCH Q151883"]


def test_the_number_of_a_relative_without_a_name_is_not_the_persons_own():
    messages = call("catalogue", {"name": "Ada Muster", "gnd": "14289-X", "father": {"gnd": "4074335-4"}})
    assert marks("Ada Muster has GND 14289-X.", messages) == []
    assert marks("Ada Muster has GND 4074335-4.", messages) == ["UNVERIFIED 4074335-4"]


def test_a_space_after_the_comma_of_a_csv_result_is_no_part_of_the_value():
    messages = call("catalogue", 'gnd, name\n14289-X, "Muster, Ada"\n4074335-4, "Beispiel, Beat"')
    assert marks("Ada Muster has GND 14289-X.", messages) == []
    assert marks("Ada Muster has GND 4074335-4.", messages) == ["MISMATCH 4074335-4"]
