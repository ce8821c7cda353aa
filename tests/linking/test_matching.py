import pytest
from hypothesis import given
from hypothesis import strategies as st

from workshop.linking.assessment import assess
from workshop.linking.entries import read_entry
from workshop.linking.search import Search
from workshop.records.dates import life_dates


def judged(text, type="Person"):
    return assess(read_entry(text, type), Search())


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Keller, Gottfried (1819-1890)", "11856109X"),
        ("KELLER, G., 1873–1945", "131837702"),
        ("Gottfried Keller, gest. 1890", "11856109X"),
        ("Keller, Gottfried (-1945)", "131837702"),
        ("Gottfried Keller, Politiker", "131837702"),
        ("Keller, Gottfried (poet)", "11856109X"),
        ("Duerrenmatt, Friedrich", "118527908"),
        ("DU\u0308RRENMATT\u00a0Friedrich", "118527908"),
        ("F. Durrenmatt", "118527908"),
        ("Jeremias Gotthelf", "118540963"),
        ("Annemarie Schwartzenbach", "118997718"),
        ("Annemarie (Miro) Schwarzenbach", "118997718"),
        ("von Goethe, Johann Wolfgang", "118540238"),
        ("Goethe, J. W. v.", "118540238"),
        ("Goethe, Johann Wolfgang, †1832", "118540238"),
        ("Ramuz (Charles Ferdinand)", "118598236"),
        ("Prof. Dr. Carl Gustav Jung", "118558749"),
        ("Bodmer, Joh. Jak.", "118512315"),
        ("Einstein, Albert", "118529579"),
        ("Meier, Conrad Ferdinand (1825-1898)", "118581775"),
    ],
)
def test_a_name_as_cataloguers_type_it_is_suggested(text, number):
    assert judged(text).suggestion.record.gnd == number


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        ("Gottfried Keller", "ambiguous", "2 records fit"),
        ("KELLER, G.", "ambiguous", "2 records fit"),
        ("Abegg, Alfred (Politiker)", "ambiguous", "2 records fit"),
        ("Müller, Hans (Politiker)", "ambiguous", "records fit"),  # one of them has no occupation on record
        ("Duerrenmatt", "ambiguous", "surname alone"),
        ("Dürrenmatt (1921-1990)", "ambiguous", "surname alone"),
        ("Paula Klee", "ambiguous", "only similar"),
        ("Walter, Robert", "ambiguous", "only similar"),
        ("Dumas, Alexandre", "ambiguous", "only similar"),
        ("Hesse, Hermann (Zahnarzt)", "ambiguous", "occupation differs"),
        ("Hesse, Hermann (fl. 1650)", "ambiguous", "not understood"),
        ("Keller, Gottfried (1819-1891)", "not_in_offline_data", "death year is 1890, not 1891"),
        ("Schwarzenbach, François (-1900)", "not_in_offline_data", "does not go with"),
        ("Walser, Robert, 1878-65", "not_in_offline_data", "death year is 1956, not 1965"),
        ("Mann, Hans", "not_in_offline_data", "No record"),  # Heinrich has the variant H. Mann
        ("N.N.", "empty", "no name"),
        ("1234", "no_match", "does not begin with a name"),
        ("Keller " * 500, "no_match", "too long"),
    ],
)
def test_a_doubtful_name_gets_no_suggestion(text, status, reason):
    assessment = judged(text)
    assert (assessment.status, assessment.suggestion) == (status, None)
    assert reason in assessment.reason


@pytest.mark.parametrize(
    ("text", "type", "number"),
    [
        ("Zuerich", "PlaceOrGeographicName", "4068038-1"),
        ("UNIVERSITÄT BERN", "CorporateBody", "2023768-6"),
        ("Universität Freiburg", "CorporateBody", "2024211-6"),
        ("Bibliothek", "SubjectHeading", "4006439-6"),
    ],
)
def test_other_types_are_compared_as_whole_names(text, type, number):
    assert judged(text, type).suggestion.record.gnd == number


@pytest.mark.parametrize(
    "text",
    [
        "1819",
        "1819-07-19",
        "19.7.1819",
        "7/19/1819",
        "19. Juli 1819",
        "1,819",
        "1819.0",
        "1.819E+03",
        "１８１９",
        "7.1819",
    ],
)
def test_any_spelling_of_a_date_gives_its_year(text):
    assert [date.year for date in life_dates(text, "birth")] == [1819]


@pytest.mark.parametrize(
    "text", ["19.07.19", "7676", "19XX", "vor 1820", "1820er", "1819/1820", "384 v. Chr."]
)
def test_an_unclear_date_gives_no_year(text):
    assert life_dates(text, "birth") == ()


@given(
    st.text(st.sampled_from(list("Kelr Gvon,.()<|-*†1890'ü\u0308\n\x00ß独")), max_size=25)
    | st.text(max_size=15)
)
def test_no_text_breaks_the_assessment(text):
    assert judged(text).status in ("suggested", "ambiguous", "no_match", "not_in_offline_data", "empty")
