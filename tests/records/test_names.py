"""The documented ways to write a name, and the names that must stay apart. Real rows have their own test."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workshop.records.matching import fit_of, records_named
from workshop.records.record import ALL_TYPES, Record
from workshop.records.words import Fit

NONE, LOOSE, SURNAME, PARTLY, TYPO, SHORTER, SAME = Fit


@pytest.mark.parametrize(
    ("typed", "heading", "fit"),
    [
        ("Dipl.-Ing. Max Frisch", "Frisch, Max", SAME),
        ("Dr. rer. nat. Gertrud Woker", "Woker, Gertrud", SAME),
        ("PD Dr. Jean Piaget", "Piaget, Jean", SAME),
        ("Prof. em. Dr. Dr. h.c. mult. Jean Piaget", "Piaget, Jean", SAME),
        ("lic. phil. Phil Muster", "Muster, Phil", SAME),
        ("Phil Muster", "Muster, Nat", NONE),
        ("Jun Muster", "Muster, Jun", SAME),
        ("Amartya Sen", "Sen, Amartya", SAME),
        ("General Henri Guisan", "Guisan, Henri", SAME),
        ("Konrad Boner OFM", "Boner, Konrad", SAME),
        ("Boner, Konrad, O.S.B.", "Boner, Konrad", SAME),
        ("Ferdinand Graf von Zeppelin", "Zeppelin, Ferdinand von", SAME),
        ("Oskar Maria Graf", "Graf, Oskar Maria", SAME),
        ("Oskar Maria Graf", "Maria, Oskar", LOOSE),
        ("König-Muster, Ada", "Muster, Ada", PARTLY),
        ("Muster, Ada Regina", "Muster, Ada", PARTLY),
        ("KAISER Georg", "Kaiser, Georg", SAME),
        ("Frisch, Max.", "Frisch, Max", SAME),
        ("Mann, Erik.", "Mann, Erika", LOOSE),
        ("Keller, Gottfr.", "Keller, Gottfried", SHORTER),
        ("Zweig, St.", "Zweig, Stefan", SHORTER),
        ("Johanna Spyri geb. Heusser", "Heusser, Johanna", SAME),
        ("Curie, Marie, née Sklodowska", "Curie, Marie", SAME),
        ("Papst Pius XII.", "Pius XII., Papst", SAME),
        ("Pius XI., Papst", "Pius XII., Papst", NONE),
        ("Ludwig XVIII.", "Ludwig XVII., Frankreich, König", NONE),
        ("Kaiser Karl V.", "Karl V., Heiliges Römisches Reich, Kaiser", SHORTER),
        ("Karl V.", "Karl VI., Heiliges Römisches Reich, Kaiser", NONE),
        ("Leo III., Papst", "Leo III., Byzantinisches Reich, Kaiser", LOOSE),
        ("Johannes Paul II.", "Johannes Paul I., Papst", NONE),
        ("Müller, Hans V.", "Müller, Hans Viktor", SHORTER),
        ("Hl. Gallus", "Gallus, Heiliger", SHORTER),
        ("Antoine de Saint-Exupéry", "Saint-Exupéry, Antoine de", SAME),
        ("Aristoteles", "Aristoteles", SAME),
        ("Keller", "Keller, Gottfried", SURNAME),
        ("Dumas, Alexandre, fils", "Dumas, Alexandre, père", LOOSE),
        ("Tschechow, Anton", "Čechov, Anton", TYPO),
        ("Levin Schükking", "Schücking, Levin", TYPO),
        ("Schükking", "Schücking, Levin", SURNAME),
        ("Jacob Grimms", "Grimm, Jacob", LOOSE),
        ("Grimms", "Grimm, Jacob", LOOSE),
        ("MUELLER Hans", "Müller, Hans", SAME),
        ("Hans Peter Müller", "Peter, Hans", LOOSE),
        ("Johann JakobHorner", "Horner, Johann Jakob", SAME),
        ("Josef Wilhelm von Musterland", "Joseph Wilhelm, Musterland, Fürst", TYPO),
        ("Nikolaus von Kues", "Nikolaus, von Kues, Kardinal", SAME),
        ("Meier, Hans", "Meyer, Hans", LOOSE),
        ("Joos, Joseph", "Joos, Josef", TYPO),
        ("Stephan Zweig", "Zweig, Stefan", TYPO),
        ("Ernst Muster, Professor", "Muster, Ernst", SAME),
        ("Karl vom Stein", "Stein, Karl vom und zum", SAME),
        ("Flann O’Brien", "O'Brien, Flann", SAME),
    ],
)
def test_two_personal_names(typed, heading, fit):
    assert fit_of(typed, Record(type="Person", name=heading)) == fit


def test_a_variant_does_not_hide_the_headings_numeral_or_forenames():
    bishop = Record(type="Person", name="Otto II., von Freising", variants=("Otto, von Freising",))
    poet = Record(
        type="Person", name="Goethe, Johann Wolfgang von", variants=("Goethe", "Gothi"), birth="1749"
    )
    assert (fit_of("Otto I. von Freising", bishop), fit_of("Goethe", poet)) == (NONE, SURNAME)


def test_the_forenames_of_a_variant_without_a_comma_are_no_name_of_their_own():
    writer = Record(type="Person", name="Malraux, André", variants=("Georges André Malraux",))
    assert (fit_of("Georges André", writer), fit_of("Malraux, Georges", writer)) == (NONE, SHORTER)


def test_a_variant_with_an_initial_does_not_fit_every_forename():
    writer = Record(type="Person", name="Mann, Heinrich", variants=("Mann, H.",))
    assert fit_of("Hans Mann", writer) == NONE


def test_the_records_with_a_name_are_those_that_fit_it_best():
    headings = ["Heller, Ada", "Keller, Ada", "Keller, Ada Maria", "Keller, Ada", "Keller, Eva"]
    records = [Record(type="Person", name=heading) for heading in headings]
    assert records_named("Ada Keller", records) == records[1:3]
    assert records_named("Keller", records) == [*records[1:3], records[4]]
    assert records_named("Max Frisch", records) == []


@pytest.mark.parametrize(
    ("typed", "heading", "type", "fit"),
    [
        ("Grüne Heinrich", "Der grüne Heinrich", "Work", SHORTER),
        ("Wilhelm Tell", "Wilhelm Tell für die Schule", "Work", NONE),
        ("Galerie Laeubli (Zürich, Suisse)", "Galerie Läubli (Zürich)", "CorporateBody", SAME),
        ("Galerie Läubli (Basel)", "Galerie Läubli (Zürich)", "CorporateBody", LOOSE),
        ("Kunsthaus Zürich", "Kunsthaus (Zürich)", "CorporateBody", SHORTER),
        ("Universität Bern", "Universität Basel", "CorporateBody", NONE),
        ("Stiftsbibliothek St. Gallen", "Stiftsbibliothek Sankt Gallen", "CorporateBody", SAME),
        ("Muster AG", "Muster (Firma)", "CorporateBody", SAME),
        ("Bern (Kanton)", "Bern", "PlaceOrGeographicName", LOOSE),
        ("Archivtag (08 ; 2004 ; Berne)", "Archivtag (8. : 2004 : Bern)", "ConferenceOrEvent", SAME),
        ("8. Archivtag", "Archivtag, 8", "ConferenceOrEvent", SAME),
        ("Archivtag (9. : 2005 : Bern)", "Archivtag (8. : 2004 : Bern)", "ConferenceOrEvent", NONE),
        ("Archivtag 2005", "Archivtag (8. : 2004 : Bern)", "ConferenceOrEvent", NONE),
        ("Familie von Salis", "Salis, Familie", "Family", SHORTER),
        ("Familie und Beruf", "Beruf", "SubjectHeading", NONE),
    ],
)
def test_two_other_names(typed, heading, type, fit):
    assert fit_of(typed, Record(type=type, name=heading)) == fit


def test_a_series_is_not_one_of_its_conferences():
    series = Record(type="ConferenceOrEvent", name="Archivtag", other=(("form", "series"),))
    assert fit_of("Archivtag (2004 : Bern)", series) == LOOSE


PIECES = st.lists(
    st.sampled_from([*"IVX,.()<'-? ", " ", "von ", "geb. ", "Graf", "Dr.", "Ann", "OP", "19", "č"])
)


@given(PIECES.map("".join) | st.text(max_size=12), PIECES.map("".join), st.sampled_from([*ALL_TYPES, ""]))
def test_any_two_texts_can_be_compared(typed, heading, type):
    assert fit_of(typed, Record(type=type, name=heading, variants=(typed[1:],))) in Fit
