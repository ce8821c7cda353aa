import pytest
from hypothesis import given
from hypothesis import strategies as st

from workshop.linking.matching.years import life_dates, period
from workshop.records.dates import Date, find_dates, read_dates


@pytest.mark.parametrize(
    "written",
    [
        *("19 July 1819", "July 19th, 1819", "19th of July 1819", "19. Juli 1819", "19 juillet 1819"),
        *("19 luglio 1819", "19 de julio de 1819", "1819-07-19", "19.7.1819", "19. 07. 1819", "7/19/1819"),
    ],
)
def test_a_date_is_read_alike_in_a_text_and_in_a_cell(written):
    text = f"Keller (11856109X): {written}."
    [in_text], [in_cell] = find_dates(text), read_dates(written)
    assert in_text[:3] == in_cell[:3] == (1819, 7, 19)
    assert text[in_text.start : in_text.end] == written


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Keller (1819–1890)", [(1819, 0, 0), (1890, 0, 0)]),
        ("im März 1842 und am 3. August", [(1842, 3, 0), (0, 8, 3)]),
        ("le 1er août 1291", [(1291, 8, 1)]),
        ("生于1920年", [(1920, 0, 0)]),
        ("Q1819, 118191819, 1,819 or 12.1819 of 12 set pieces", []),
    ],
)
def test_the_dates_of_a_text(text, found):
    assert [date[:3] for date in find_dates(text)] == found


def test_a_date_agrees_with_one_that_has_all_its_parts():
    born = Date(1819, 7, 4)
    texts = ["1819", "Juli 1819", "4 July", "7/4/1819", "7.4.1819", "5 July 1819", "1820"]
    assert [text for text in texts if find_dates(text)[0].agrees(born)] == texts[:4]
    assert not born.agrees(Date(1819))


@given(st.lists(st.sampled_from([*"0129-./ X?v", "18", "Juli", "Jh", "BC", "vor "])).map("".join) | st.text())
def test_any_text_can_be_read(text):
    assert all(0 <= date.start < date.end <= len(text) for date in [*find_dates(text), *read_dates(text)])
    assert len(life_dates(text, "birth")) <= 2
    assert not period(text) or len(period(text)) == 2


@pytest.mark.parametrize(
    "text",
    [
        *("1819", "1819-07-19", "19.7.1819", "7/19/1819", "19. Juli 1819", "July 19, 1819", "19-Jul-1819"),
        *(
            "19 luglio 1819",
            "19 de julio de 1819",
            "1,819",
            "1819.0",
            "1.819E+03",
            "１８１９",
            "7.1819",
            "1819-07",
            "18190719",
        ),
        *("1819-07-19T00:00:00", "19.07.1819 00:00", "-29384", "XX.XX.1819"),
    ],
)
def test_any_spelling_of_a_date_gives_its_year(text):
    assert [(date.year, date.span) for _, date in life_dates(text, "birth")] == [(1819, 0)]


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
        ("1819/20-vor 1890", "birth between 1819 and 1820, death before 1890"),
        ("1430?-1501", "birth 1430, death 1501"),
        ("19.07.19", ""),
        ("1819, 1850, 1890", ""),
    ],
)
def test_vague_and_early_dates(text, read):
    assert ", ".join(f"{event} {date}" for event, date in life_dates(text)) == read


def test_a_spreadsheets_serial_number_is_a_day():
    [(_, sure)], [(_, unsure)] = life_dates("33332", "death"), life_dates("4153", "birth")
    assert (sure.year, sure.month, sure.day, sure.rough) == (1991, 4, 4, False)
    assert (unsure.year, unsure.rough) == (1911, True)
