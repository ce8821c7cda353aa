import pytest
from hypothesis import given
from hypothesis import strategies as st

from workshop.linking.assessment import assess
from workshop.linking.entries import read_entry
from workshop.linking.search import Search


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
        ("Ramuz, C. F. (Charles Ferdinand), 1878-1947", "118598236"),
        ("100 1_ $a Keller, Gottfried $d 1819-1890 $e Verfasser $4 aut", "11856109X"),
        ("$$aKeller, Gottfried,$$d1873-1945$$0(DE-588)131837702", "131837702"),
        ("|a Keller, Gottfried |d 1819-1890", "11856109X"),
        ("Keller, Gottfried, 1873-1945 [VerfasserIn]", "131837702"),
        ("Goethe, Johann Wolfgang <<von>>", "118540238"),
        ("Goethe, Johann Wolfgang _x0098_von_x009C__x000D_", "118540238"),
        ("D&uuml;rrenmatt, Friedr[ich]", "118527908"),
        ("Frau Johanna Spyri", "118616455"),
        ("Spyri, Johanna (geb. Heusser)", "118616455"),
        ("Frisch, Max, 19..-....", "118536109"),
        ("Frisch, Max (20. Jh.)", "118536109"),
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
        ("Hesse, Hermann (fl. 1650)", "not_in_offline_data", "not alive in 1650"),
        ("Hesse, Hermann (2.7.77)", "ambiguous", "not understood"),
        ("Hesse, Hermann (1962-1877)", "ambiguous", "the birth year is 1877, not 1962"),
        ("Hesse, Hermann (1787-1992)", "ambiguous", "the birth year is 1877, not 1787"),
        ("Hesse, Hermann (ca. 1860)", "ambiguous", "1877, not 1860"),
        ("Hesse, Hermann (1850-1920)", "not_in_offline_data", "1877, not 1850"),
        ("Frau Hermann Hesse", "ambiguous", "'Frau'"),
        ("Hesse, Armin (1877-1962)", "ambiguous", "comes near"),
        ("Keller, Gottfried (1819-1891)", "ambiguous", "death year is 1890, not 1891"),
        ("Schwarzenbach, François (-1900)", "not_in_offline_data", "does not go with"),
        ("Walser, Robert, 1878-65", "ambiguous", "death year is 1956, not 1965"),
        ("Mann, Hans", "not_in_offline_data", "No record"),  # Heinrich has the variant H. Mann
        ("N.N.", "empty", "no name"),
        ("1234", "ambiguous", "does not begin with a name"),
        ("Keller " * 500, "ambiguous", "too long"),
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


@given(
    st.text(st.sampled_from(list("Kelr Gvon,.()<|-*†1890'ü\u0308\n\x00ß独")), max_size=25)
    | st.text(max_size=15)
)
def test_no_text_breaks_the_assessment(text):
    assert judged(text).status in ("suggested", "ambiguous", "no_match", "not_in_offline_data", "empty")


def test_a_suggestion_on_the_name_alone_says_so():
    assert "name alone" in judged("Max Frisch").reason
    assert "name alone" not in judged("Max Frisch (*1911)").reason


@pytest.mark.parametrize("filler", ["-", "? ", "Dr. ", "(", "c. ", "von ", ", ", "I "])
def test_a_cell_full_of_one_sign_is_assessed(filler):
    """A pattern that backtracks would never finish."""
    assert (
        judged(f"Frisch, Max ({filler * (250 // len(filler))}x *1911").candidates[0].record.gnd == "118536109"
    )
