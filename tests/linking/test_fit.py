"""The one matcher, and life dates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workshop.records.dates import life_dates
from workshop.records.matching import fit_of
from workshop.records.names import Fit, name_words, personal_name
from workshop.records.record import ALL_TYPES, Record

SAME, SHORTER, TYPO, LOOSE, SURNAME, NONE = sorted(Fit, reverse=True)


@pytest.mark.parametrize(
    ("typed", "heading", "fit"),
    [
        ("Fridrich Dürenmatt", "Dürrenmatt, Friedrich", LOOSE),
        ("Friedrich Dürenmat", "Dürrenmatt, Friedrich", LOOSE),
        ("Dürenmat", "Dürrenmatt, Friedrich", LOOSE),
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
        ("König-Muster, Ada", "Muster, Ada", LOOSE),
        ("Muster, Ada Regina", "Muster, Ada", LOOSE),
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
        ("Léon VIII, pape", "Léon, VIII., Papa", SAME),
        ("Leo III., Papst", "Leo III., Byzantinisches Reich, Kaiser", LOOSE),
        ("Johannes Paul II.", "Johannes Paul I., Papst", NONE),
        ("Müller, Hans V.", "Müller, Hans Viktor", SHORTER),
        ("Hl. Gallus", "Gallus, Heiliger", SAME),
        ("Richard von St. Viktor", "Richard, von Sankt Viktor", SAME),
        ("Antoine de Saint-Exupéry", "Saint-Exupéry, Antoine de", SAME),
        ("Aristoteles", "Aristoteles", SAME),
        ("Keller", "Keller, Gottfried", SURNAME),
        ("Dumas, Alexandre, fils", "Dumas, Alexandre, père", LOOSE),
        ("Tschechow, Anton", "Čechov, Anton", TYPO),
        ("Dostoevsky, Fyodor", "Dostoevskij, Fedor", LOOSE),
        ("Gorbachev, Mikhail", "Gorbačev, Michail", TYPO),
        ("Meier, Hans", "Meyer, Hans", LOOSE),
        ("Marco Musteri", "Musterus, Marcus", TYPO),
        ("Joos, Joseph", "Joos, Josef", TYPO),
        ("Muster, Jean", "Muster, Johann", LOOSE),
        ("Flann O’Brien", "O'Brien, Flann", SAME),
        ("Jeanne d´Arc", "Arc, Jeanne d’", SAME),
        ("Westbrook, Jack Hall", "Westbrook, Jack H.", SHORTER),
        ("Jacobsen, Louise Brix", "Brix Jacobsen, Louise", SHORTER),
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


def test_the_words_of_a_name_are_without_degrees_and_particles():
    assert name_words("Prof. Dr. med. Albrecht von Haller") == ["Albrecht", "Haller"]
    assert personal_name("Georg Kaiser").words == ("georg", "kaiser")


@pytest.mark.parametrize(
    ("typed", "heading", "type", "fit"),
    [
        ("Grüne Heinrich", "Der grüne Heinrich", "Work", SHORTER),
        ("Wilhelm Tell", "Wilhelm Tell für die Schule", "Work", NONE),
        ("Galerie Laeubli (Zürich, Suisse)", "Galerie Läubli (Zürich)", "CorporateBody", SAME),
        ("Galerie Läubli (Basel)", "Galerie Läubli (Zürich)", "CorporateBody", LOOSE),
        ("Musée Rath (Genève)", "Musée Rath <Genf>", "CorporateBody", SAME),
        ("Kunsthaus Zürich", "Kunsthaus (Zürich)", "CorporateBody", SHORTER),
        ("Universität Bern", "Universität Basel", "CorporateBody", NONE),
        ("Suisse. Office des forêts", "Schweiz. Office des forêts", "CorporateBody", SAME),
        ("France. Office des forêts", "Schweiz. Office des forêts", "CorporateBody", LOOSE),
        ("Musterverein. Archiv", "Musterverein. Verwaltung. Archiv", "CorporateBody", SHORTER),
        ("Muster AG", "Muster (Firma)", "CorporateBody", SAME),
        ("Baden (Aargau, Suisse)", "Baden (Kanton Aargau)", "PlaceOrGeographicName", SHORTER),
        ("Bern (Kanton)", "Bern", "PlaceOrGeographicName", LOOSE),
        ("Berne (canton)", "Kanton Bern", "PlaceOrGeographicName", SHORTER),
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


@pytest.mark.parametrize(
    "text",
    [
        *("1819", "1819-07-19", "19.7.1819", "7/19/1819", "19. Juli 1819", "July 19, 1819", "19-Jul-1819"),
        *("19 luglio 1819", "1,819", "1819.0", "1.819E+03", "１８１９", "7.1819", "1819-07", "18190719"),
        *("1819-07-19T00:00:00", "19.07.1819 00:00", "-29384", "XX.XX.1819"),
    ],
)
def test_any_spelling_of_a_date_gives_its_year(text):
    assert [(date.year, date.span) for date in life_dates(text, "birth")] == [(1819, 0)]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("19..-....", "birth between 1900 and 1999"),
        ("19XX-", "birth between 1900 and 1999"),
        ("[16XX]", "birth between 1600 and 1699"),
        ("189.-1960", "birth between 1890 and 1899, death 1960"),
        ("1985-….", "birth 1985"),
        ("....-1960", "death 1960"),
        ("17. Jh.", "life between 1600 and 1700"),
        ("XVIIe siècle", "life between 1600 and 1700"),
        ("17./18. Jh.", "life between 1600 and 1800"),
        ("v8. Jh.", "life between 800 BC and 700 BC"),
        ("v. 106-v. 43", "birth 106 BC, death 43 BC"),
        ("v. 340-v. 397", "birth 340, death 397"),
        ("fl. 1650", "life 1650"),
        ("v516-v451", "birth 516 BC, death 451 BC"),
        ("384-322 v. Chr.", "birth 384 BC, death 322 BC"),
        ("63 BC-14 AD", "birth 63 BC, death 14"),
        ("0070-0122", "birth 70, death 122"),
        ("1819/20-vor 1890", "birth between 1819 and 1820, death between 1790 and 1890"),
        ("1430?-1501", "birth 1430, death 1501"),
        ("19.07.19", ""),
        ("1819, 1850, 1890", ""),
    ],
)
def test_vague_and_early_dates(text, read):
    assert ", ".join(f"{date.event} {date}" for date in life_dates(text)) == read


def test_a_spreadsheets_serial_number_is_a_day():
    [sure], [unsure] = life_dates("33332", "death"), life_dates("4153", "birth")
    assert (sure.year, sure.day, sure.rough) == (1991, {4}, False)
    assert (unsure.year, unsure.rough) == (1911, True)
