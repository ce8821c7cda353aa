from contextlib import contextmanager
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.linking_lobid import Lobid, online
from benchmarks.linking_names import invented_numbers
from workshop.linking.matching.assessment import assess, date_groups
from workshop.linking.matching.candidates import compare
from workshop.linking.matching.entries import read_entry
from workshop.linking.matching.search import Search
from workshop.records.record import Record


def judged(text, type="Person", **cells):
    return assess(read_entry(text, type, **cells), Search())


def person(name, birth="", death="", *variants):
    return Record("", "Person", name, variants, birth, death)


@contextmanager
def gnd_of(*records):
    """A GND that has only these records. One without a number gets an invented one."""
    numbered = zip(records, invented_numbers(), strict=False)
    with online(Lobid([replace(one, gnd=one.gnd or number) for one, number in numbered])) as server:
        yield server


WRITER = Record("11856109X", "Person", "Keller, Gottfried", birth="1819-07-19", death="1890-07-15")
POLITICIAN = Record("131837702", "Person", "Keller, Gottfried", birth="1873", death="1945")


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
        ("Berne (canton)", "PlaceOrGeographicName", "4005765-3"),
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


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("Bauer, Hans", "Baur, Hans"),
        ("Baur, Hans", "Bauer, Hans"),
        ("Breuer, Hans", "Breur, Hans"),
        ("Kohler, Hans", "Köhler, Hans"),
        ("Lachmann, Hans", "Bachmann, Hans"),
        ("Muster, Michael", "Muster, Michal"),
        ("Muster-König, Ada", "Muster, Ada"),
        ("Graf-Muster, Ada", "Muster, Ada"),
        ("Oskar Maria Graf", "Maria, Oskar"),
        ("Muster, Hans, jun.", "Muster, Hans"),
        ("Hans von Muster", "Muster, Hans"),
        ("Muster, H.", "Muster, H."),
        ("Karl II.", "Karl"),
        ("Muster, Da Wei", "Muster, Wei"),
        ("Muster, Duke", "Muster, Prince"),
    ],
)
def test_another_name_with_the_same_years_is_offered_but_never_linked(cell, name):
    with gnd_of(person(name, "1900", "1970")):
        found = judged(f"{cell} (1900-1970)")
    assert found.candidates and not found.may_link
    assert "name agrees;" not in found.reason


@pytest.mark.parametrize("cell", ["Victor Hugo", "Hugo, Victor", "HUGO Victor"])
def test_a_surname_is_not_taken_for_a_medieval_forename(cell):
    variants = ("Hugo von Saint-Victor", "St. Victor, Hugo von", "Victorius, Hugo")
    with gnd_of(person("Hugo, von Sankt Victor", "1096", "1141", *variants)):
        assert judged(cell).suggestion is None


@pytest.mark.parametrize(
    ("cell", "record"),
    [
        ("Carl Hess (1859-1912)", person("Hass, Carl", "1859")),
        ("Eustathios", person("Bonaventura", "1221", "1274", "Eustathius")),
    ],
)
def test_another_spelling_with_little_else_is_offered_but_not_suggested(cell, record):
    with gnd_of(record):
        found = judged(cell)
    assert found.candidates and found.status == "ambiguous"


def test_records_with_a_similar_name_are_not_said_to_fit():
    with gnd_of(person("Bachmann, Karl", "1915"), person("Bachmann, Karl", "1840")):
        found = judged("Karl Lachmann")
    assert found.status == "ambiguous" and "only similar" in found.reason and "fit" not in found.reason


@pytest.mark.parametrize(
    "cell",
    [
        "$$a Keller, Gottfried $$0 (DE-588)131837702 $$4 aut",
        "$a Keller, Gottfried $0 (IDREF)027088413 $0 https://d-nb.info/gnd/131837702",
        "$$a Keller, Gottfried $$d 1873-1945 $$0 (IDREF)027088413",
        "Keller, Gottfried, 1873-1945 (IDREF)027088413",
        "Keller, Gottfried (GND 131837702)",
        "Gottfried Keller [131837702]",
    ],
)
def test_a_gnd_number_in_the_cell_counts_and_another_authoritys_is_passed_over(cell):
    with gnd_of(WRITER, POLITICIAN):
        found = judged(cell)
    assert found.may_link and found.suggestion.record.gnd == POLITICIAN.gnd
    assert compare(read_entry(cell), WRITER).verdict != "ok"


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("Frisch, Max (DE-588)131837702", "is Keller, Gottfried (1873-1945), which does not fit"),
        ("Keller, Gottfried, 1819-1890 (DE-588)131837702", "the birth year is 1873, not 1819"),
        ("Keller, Gottfried, 1819-1890 (DE-588)131837703", "no valid GND number"),
        ("Keller, Gottfried (DE-588)131837702 (DE-588)11856109X", "several GND numbers"),
        ("(DE-588)131837702", "no name"),
    ],
)
def test_a_number_that_the_row_does_not_confirm_is_not_linked(cell, reason):
    with gnd_of(WRITER, POLITICIAN):
        found = judged(cell)
    assert not found.may_link and reason in found.reason


@pytest.mark.parametrize(
    ("when", "number"),
    [
        ("1842", WRITER.gnd),
        ("3. März 1842", WRITER.gnd),
        ("um 1850", WRITER.gnd),
        ("3. III. 1842", WRITER.gnd),
        ("3.-5. März 1842", WRITER.gnd),
        ("[184-]", WRITER.gnd),
        ("before 1860", WRITER.gnd),
        ("1890-07-16", POLITICIAN.gnd),
        ("1902/1905", POLITICIAN.gnd),
        ("after 1900", POLITICIAN.gnd),
        ("1890", None),
        ("1850-1900", None),
        ("before 2020", None),
        ("Unbekannt", None),
    ],
)
def test_whoever_was_not_alive_at_the_documents_date_is_ruled_out(when, number):
    with gnd_of(WRITER, POLITICIAN):
        found = judged("Gottfried Keller", when=(when,))
    assert (found.suggestion and found.suggestion.record.gnd) == number
    assert (f"is ruled out: not alive at the document's date, {when}" in found.reason) == bool(number)
    assert not found.may_link


def test_the_only_namesake_is_ruled_out_too_and_an_unread_date_is_named():
    with gnd_of(person("Muster, Ada", "1750", "1820")):
        late, unread = (judged("Ada Muster", when=(when,)) for when in ("1842", "3.3.42"))
    assert late.status == "no_match" and "ruled out" in late.reason
    assert unread.suggestion and "'3.3.42' was not understood" in unread.reason


def test_one_correspondent_in_many_letters_is_one_group_and_one_search():
    entry, search = read_entry("Gottfried Keller", when=(*map(str, range(1840, 1861)), "")), Search()
    with gnd_of(WRITER, POLITICIAN) as server:
        assert date_groups(entry, search) == [entry.when]
        assert assess(entry, search).suggestion.record.gnd == WRITER.gnd
    assert len(server.seen) == 1


def test_the_letters_of_two_namesakes_are_grouped_by_who_was_alive():
    entry = read_entry("Gottfried Keller", when=("1850", "1930", "", "1885", "1860"))
    with gnd_of(WRITER, POLITICIAN):
        assert date_groups(entry, Search()) == [("1850", "1860"), ("1930",), ("1885", "")]


def test_a_forename_more_than_the_record_has_takes_a_date():
    with gnd_of(person("Muster, Franz", "1815", "1868")):
        assert judged("Franz Viktor Muster").suggestion is None
        assert "'Viktor'" in judged("Franz Viktor Muster", when=("1840",)).suggestion.reason


@pytest.mark.parametrize(
    ("cell", "name", "suggested"),
    [
        ("Hofbibliothek Musterdorf", "Hofbibliothek (Musterdorf)", True),
        ("Muster (Verlag)", "Verlag Muster (Wien)", True),
        ("Lesende Gesellschaft, Musterdorf", "Lesende Gesellschaft in Musterdorf", True),
        ("Muster, Beispiel und Compagnie", "Muster, Beispiel und Compagnie", True),
        ("Muster, Ada", "Ada Muster (Galerie)", False),
        ("Ada Muster", "Ada Muster GmbH", False),
        ("Ada Muster", "Ada Muster (Firma)", False),
        ("Ada Muster", "Ada-Muster-Archiv", False),
    ],
)
def test_a_body_in_a_list_of_persons(cell, name, suggested):
    with gnd_of(Record(type="CorporateBody", name=name)):
        found = judged(cell)
    assert bool(found.suggestion) == suggested == ("corporate body" in found.reason)


def test_a_body_is_found_by_its_abbreviation_and_not_before_it_was_founded():
    other = (("abbreviations", "DMG"), ("founded", "1951"))
    body = Record(type="CorporateBody", name="Deutsche Mustergesellschaft", other=other)
    assert compare(read_entry("DMG", "CorporateBody"), body).verdict == "ok"
    assert compare(read_entry("DMG", "CorporateBody", when=("1842",)), body).ruled_out
