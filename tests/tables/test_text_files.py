import csv
import io
import os

import pytest

from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.tables import (
    Column,
    NoSuchColumn,
    output_path,
    read_table,
    read_tables,
    stored,
    with_columns,
    write_file,
    write_table,
)


def is_usual(cell):
    return cell.strip().lower() in ("name", "name:", "person")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="in.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        'name,born\n"Müller, Zoé",1819\n',
        "\ufeffName ;born\r\nMüller, Zoé;1819\r\n",
        "sep=;\nname;born\nMüller, Zoé;1819",
        "NAME\tborn\rMüller, Zoé\t1819\r",
        'name\tborn\n"Müller, Zoé"\t1819\n',
        '"name"|"born"\n"Müller, Zoé"|"1819"\n',
        'name, born\n"Müller, Zoé", "1819"\n',
        'Senders, 1850\nName,\n\nname,born\n"Müller, Zoé",1819\n,\n\n',
        "Name, Liste\nname;born\nMüller, Zoé;1819",
        "Name:;Papers\nDate:;2020\n\nname;born\nMüller, Zoé;1819",
        "name;born\r\nMüller, Zoé;1819\r\n".encode("cp1252"),
        "name\tborn\r\nMüller, Zoé\t1819\r\n".encode("utf-16"),
        "name\tborn\r\nMüller, Zoé\t1819\r\n".encode("utf-32"),
        pytest.param(f"name;born{';' * 16_382}\nMüller, Zoé;1819{';' * 16_382}\n", id="empty columns"),
        "name;born\nMüller, Zo".encode() + "é;1819".encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rows(saved, content):
    assert read_table(saved(content), is_usual).rows == [["Müller, Zoé", "1819"]]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("other", ",;\t|")
@pytest.mark.parametrize("name", ["Max Frisch", "Frisch, Max"])
def test_a_note_that_holds_the_header_word_does_not_choose_the_separator(saved, separator, other, name):
    rows = [[name, f"Datum{other} Name{other} Ort fehlen"], ["Johanna Spyri", ""]]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([["name", "note"], *rows])
    table = read_table(saved(text.getvalue()), is_usual)
    assert (table.header, table.rows) == (["name", "note"], rows)


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize("header", ["Name, Vorname;Ort", "name;Ort, Datum", "Name,Vorname;Ort"])
@pytest.mark.parametrize("last", ['Klee, Paul;"Briefe\nFotos, Pläne"', "Klee, Paul", "Klee, Paul;Bern;x"])
def test_one_odd_row_does_not_make_the_comma_the_separator(saved, separator, header, last):
    path = saved(f"{header}\nFrisch, Max;Bern\n{last}\n".replace(";", separator))
    table = read_table(path, lambda cell: cell.lower() in ("name", "name, vorname", "name,vorname"))
    assert [row[0] for row in table.rows] == ["Frisch, Max", "Klee, Paul"]


def test_the_header_alone_may_show_the_separator(saved):
    table = read_table(saved("Name, Vorname;Ort\nFrisch, Max\nKlee, Paul\n"), lambda cell: "Name" in cell)
    assert table.rows == [["Frisch, Max"], ["Klee, Paul"]]


def test_another_separator_may_stand_in_every_row_of_a_file_with_commas(saved):
    table = read_table(saved("name,tags (a|b)\nFrisch,x|y\nKlee,y|z\n"), "name")
    assert table.rows == [["Frisch", "x|y"], ["Klee", "y|z"]]


def test_a_comma_in_the_header_and_in_every_name_is_not_the_separator(saved):
    path = saved("Name, Vorname;Geburt\nKeller, Gottfried;1819\nFrisch, Max;1911\n")
    assert read_table(path, "Name, Vorname").rows == [["Keller, Gottfried", "1819"], ["Frisch, Max", "1911"]]
    with pytest.raises(NoSuchColumn, match="Name, Vorname"):
        read_table(path, "name")


@pytest.mark.parametrize("text", ["„Gruß“ aus Köln", "«CAFÉ» à Genève", "„groß…“"])
def test_windows_text_that_is_valid_utf8_in_one_place_is_still_windows_text(text):
    assert decoded(text.encode("cp1252")) == text


@pytest.mark.parametrize("name", ["Dürrenmatt", "Čapek", "Чехов"])
def test_one_stray_byte_garbles_nothing(name):
    assert decoded(name.encode() + b", Gen\xe8ve") == f"{name}, Genève"


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman"])
def test_text_from_dos_or_a_mac_is_refused_and_not_garbled(saved, encoding):
    with pytest.raises(WorkshopError, match=r"Line 3 .* CSV UTF-8"):
        read_table(saved("name\rKlee\rDürrenmatt".encode(encoding)), "name")


def test_a_comma_in_a_file_of_one_column_separates_nothing(saved):
    assert read_table(saved("name\nKeller, Gottfried, 1819\n"), "name").rows == [["Keller, Gottfried, 1819"]]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (',name,type\n0,"Frisch, Max",Person\n', 1),
        (",name,type\n0,Frisch,Person\n1,Klee,Person,stray\n", 1),
        ("name,\nFrisch,Person\nKlee,Person\n", 1),
        ("name,born\nFrisch,1911\n\nname,born\nKlee,1879\n", 1),
        ("Name,Keller papers\n\nno,name,born\n1,Frisch,1911\n", 3),
        ("Letters,1850\n\nname,born\nFrisch,1911\n", 3),
    ],
)
def test_an_expected_word_in_a_title_or_in_the_data_is_not_the_header(saved, content, line):
    assert read_table(saved(content), is_usual).header_line == line


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("sender,type\nFrisch,Person\nBern,Place\n", "row 1 .* or row 2"),
        ("Sender:,Type:\nFrisch,Person\nBern,Place\n", "row 1 .* or row 2"),
        ("Frisch,Person\nKlee,Person\n", "row 1 .* or row 2"),
        ("name\nFrisch\n\nname,born\nKlee,1879\n", "row 1 .* or row 4"),
        ("name,type\n\nFrisch,Person,stray\n", "row 1 .* or row 3"),
        ("sender,type\nFrisch,Person\nKlee,Person\n", "row 1 .* or row 2"),
        ("name,type\nFrisch,Person,stray\n", "row 1 .* or row 2"),
    ],
)
def test_two_possible_headers_stop_the_reading(saved, content, rows):
    with pytest.raises(NoSuchColumn, match=rows):
        read_table(saved(content), is_usual)


@pytest.mark.parametrize(
    ("content", "header"),
    [
        ("List of letters\nMark;Title;Year\nA 1;Frisch, Max;1950\n", ["Mark", "Title", "Year"]),
        ("Archive:,Bern\nSender,Place\nFrisch,Zug\n", ["Sender", "Place"]),
        ("Frisch papers,Draft\n\nSender,Place,Note\nFrisch,Zug,x\n", ["Sender", "Place", "Note"]),
        (",Sender,Place\n\n1,Frisch,Zug\n", ["", "Sender", "Place"]),
        ("Sender:,Place:\nFrisch,Zug\n", ["Sender:", "Place:"]),
        ("A 1;Letters;1950\nA 2;Diaries;1951\n", []),
        ("A 1,Letters\nA 2,Diaries\n", []),
    ],
)
def test_with_nothing_expected_no_header_is_invented(saved, content, header):
    assert [table.header for table in read_tables(saved(content))] == [header]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('place,name\nBern,Klee\n",Spyri\n",Walser\n', 3),
        ('name,title\nKlee,Diary\nSpyri,"\nWalser,Poems\nFrisch,Band 5"\n', 3),
        ('place;name;title\n";Spyri;Heidi\nBern;Klee;Band 5"\n', 2),
        ('name,title,year\nKeller,"Heinrich,1854\nFrisch,Band 5",1950\n', 2),
        ('place,year,name\n",",Klee\n', 2),
        ('place,name,year\n",Klee,"\n', 2),
        ('name\nKlee\n"\n"\nFrisch\n', 3),
        ('name,title\nFrisch,"Stiller\nWalser\nKlee,a,b\nSpyri,Band 5"\n', 2),
        ('name\tnote\tx\nFrisch\t"open\nWalser\t5"\tx\n', 2),
        ('name,id\n"Frisch,1\nWalser,2\n', 2),
        ('place\tname\tnote\n"\tSpyri\n"\tWalser\tx\n', 2),
    ],
)
def test_a_quotation_mark_never_joins_rows_or_cells_in_silence(saved, content, line):
    with pytest.raises(WorkshopError, match=f"Row {line} .* quotation mark"):
        read_table(saved(content), "name")


@pytest.mark.parametrize(
    "text", ["Keller, Gottfried\nFrisch, Max", "\nKlee, Paul\n", "a\n\nb", "x" * 200_000], ids=len
)
def test_a_quoted_cell_may_have_several_lines_and_any_length(saved, text):
    table = read_table(saved(f'id,name,note\n1,"{text}",x\n2,Klee,y\n'), "name")
    assert (table.rows[0], table.line(1)) == (["1", text, "x"], 3)


@pytest.mark.parametrize("marks", [['"', '"'], ['"', 'Band 5"'], ['"Faust"', "x"], ['"Heidi" 2', "x"]])
def test_quotation_marks_in_a_tsv_file_are_data_and_stay_so(saved, tmp_path, marks):
    rows = [[marks[0], "Spyri, Johanna"], [marks[1], "Walser, Robert"]]
    table = read_table(saved("\n".join(map("\t".join, [["title", "name"], *rows])), "in.tsv"), "name")
    again = saved(with_columns(table, [], tmp_path / "out.tsv"), "out.tsv")
    assert table.rows == rows == read_table(again, "name").rows


def test_among_many_abstracts_one_may_look_like_two_rows(saved):
    content = "name,abstract\n" + 'a,"One.\nTwo."\n' * 30 + 'b,"One.\nSome 1,000 letters."\n'
    assert len(read_table(saved(content), "name").rows) == 31


def test_the_text_that_earlier_progress_files_know_a_cell_by(saved):
    assert stored(read_table(saved('name\tid\n"Faust"\t1\n'), "name").rows[0][0]) == "Faust"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<?xml version="1.0"?>\n<collection xmlns="http://www.loc.gov/MARC21/slim">', "is MARCXML"),
        ('<?xml version="1.0"?><ead><name>Frisch</name></ead>'.encode("utf-16"), "is XML"),
        (b"01234nz  a2200241n  4500", "is MARC"),
        ("name\tborn".encode("utf-16-le"), "UTF-16 without"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut off", "damaged"),
        (b"name" + b"," * 2000 + b"x", "beyond column 1,000"),
        (b"", "is empty"),
        (b"\n" * 60 + b"name", "Its first rows are empty"),
        (b"id;sender\n1;Frisch", "'id', 'sender'"),
        (b"name,name\na,b", "2 columns called"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(saved, content, cause):
    with pytest.raises(WorkshopError, match=cause):
        read_table(saved(content), "name").place("name")


def test_too_many_rows_under_a_title_are_refused_and_not_dropped(saved):
    with pytest.raises(WorkshopError, match="row 1,000,009"):
        read_table(saved("a\nb\nc\nname\n" + '"x"\n' * 1_000_005), "name")


def test_line_breaks_inside_cells_do_not_count_as_rows(saved):
    assert len(read_table(saved("name,note\n" + ('x,"' + "a\n" * 1000 + '"\n') * 1001), "name").rows) == 1001


def test_her_cells_stay_and_ours_are_no_formulas(saved, tmp_path):
    table = read_table(saved("A title\nname;GND\n007;=1+1\n\nx;y;stray\n"), "name")
    content = with_columns(table, [Column("gnd", ["=A1", "", "-a"])], tmp_path / "out.csv")
    assert content == b"A title\r\nname;GND;;gnd_2\r\n007;=1+1;;'=A1\r\n;;;\r\nx;y;stray;'-a\r\n"


def test_a_long_gap_is_not_among_the_rows_but_stays_in_the_output(saved, tmp_path):
    table = read_table(saved("name\nKlee" + "\n" * 100 + "Frisch"), "name")
    lines = with_columns(table, [Column("gnd", ["1", "2"])], tmp_path / "out.csv").splitlines()
    assert (table.line(1), lines[101]) == (102, b"Frisch,2")


def test_a_file_from_excel_on_windows_comes_back_so_that_excel_reads_it(saved, tmp_path):
    table = read_table(saved("sep=;\r\nname;Ort\r\nDürr;Bâle\r\n".encode("cp1252")), "name")
    assert (
        with_columns(table, [], tmp_path / "out.tsv").decode()
        == "\ufeffsep=\t\r\nname\tOrt\r\nDürr\tBâle\r\n"
    )


def test_a_new_table_has_no_formula_but_keeps_its_numbers(tmp_path):
    write_table(tmp_path / "new.csv", ["=a", "b"], iter([("@x", "-5"), ("-1+1", "\n=1")]))
    rows = list(csv.reader(io.StringIO((tmp_path / "new.csv").read_text("utf-8-sig"))))
    assert rows == [["'=a", "b"], ["'@x", "-5"], ["'-1+1", "'\n=1"]]


def test_the_output_lies_beside_the_input_and_is_never_the_input(saved, tmp_path):
    assert output_path(saved("name", "a.ods"), None, "linked") == tmp_path / "a-linked.xlsx"
    with pytest.raises(WorkshopError, match="never overwritten"):
        output_path(saved("name"), tmp_path / ".." / tmp_path.name / "in.csv", "linked")
    with pytest.raises(WorkshopError, match="must be a file that ends in"):
        output_path(saved("name"), "out.ods", "linked")


def test_a_job_on_a_workbook_with_macros_goes_on_with_the_output_that_it_began(saved):
    assert output_path(saved("", "a.xlsm"), None, "linked").name == "a-linked.xlsm"
    saved("", "a-linked.xlsx.progress.jsonl")
    assert output_path(saved("", "a.xlsm"), None, "linked").name == "a-linked.xlsx"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_that_is_written_again_keeps_its_permissions(saved, mode):
    (path := saved("old")).chmod(mode)
    write_file(path, iter([b"ne", b"w"]))
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", mode)


def test_a_file_that_cannot_be_written_gets_its_cause(saved):
    with pytest.raises(WorkshopError, match="cannot be written"):
        write_file(saved("a file, not a folder") / "out.csv", b"")
