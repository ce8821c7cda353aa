"""Releases 0.1 and 0.2 wrote the files in earlier_releases/, at `draft` with the offline data."""

import csv
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from workshop.linking import link_names
from workshop.linking.matching.cells import names_in

WRITER, POLITICIAN, FRISCH, WALSER = "11856109X", "131837702", "118536109", "118628860"
RELEASES = Path(__file__).parent / "earlier_releases"
DECIDED = [
    (WRITER, "person"),  # three rows that are exactly alike
    (POLITICIAN, "person"),
    ("", ""),
    (FRISCH, "person"),
    ("", "person"),
    (WALSER, "person"),  # as "the Biel poet"
    ("", "person"),
    ("", ""),
]


@pytest.fixture(params=["0.1/senders.csv", "0.1/senders.xlsx", "0.2/senders.csv", "0.2/senders.xlsx"])
def source(request, tmp_path):
    shutil.copytree(RELEASES, tmp_path, dirs_exist_ok=True)
    return tmp_path / request.param


def decisions(source, **options):
    return [(row.gnd, row.decided_by) for row in link_names(source, use_model=False, **options).rows]


def test_progress_gives_every_decision_again_and_again(source):
    assert decisions(source) == decisions(source) == DECIDED


def test_progress_does_without_the_earlier_output(source):
    source.with_stem("senders-linked").unlink()
    assert decisions(source) == DECIDED


def test_rows_that_were_added_since_cost_no_decision(source):
    if source.suffix == ".csv":
        source.write_bytes(source.read_bytes() + b"Gottfried Keller\nRobert Walser\n")
    else:
        workbook = load_workbook(source)
        workbook.active.append(["Gottfried Keller"])
        workbook.active.append(["Robert Walser"])
        workbook.save(source)
    assert decisions(source) == [*DECIDED, ("", ""), ("", "")]


def test_deciding_the_open_row_leaves_the_different_decisions(source):
    assert decisions(source, autonomy="draft", script=["n"]) == [*DECIDED[:2], ("", "script"), *DECIDED[3:]]


def test_a_sheet_gives_every_decision(source):
    sheet = source.with_stem("senders-linked")
    assert decisions(sheet, reviewed=True) == DECIDED
    assert decisions(source.with_stem("senders-linked-linked"), reviewed=True) == DECIDED


def test_a_sheet_whose_names_were_sorted_alone_gives_none(tmp_path):
    with (RELEASES / "0.2/senders-linked.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter=";")
    names = sorted(row[0] for row in rows)
    with (tmp_path / "sorted.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [header, *([name, *row[1:]] for name, row in zip(names, rows, strict=True))]
        )
    assert decisions(tmp_path / "sorted.csv", reviewed=True) == [("", "")] * len(rows)


def test_a_sheet_of_the_first_release_has_one_decision_for_a_cell_of_several_names(tmp_path):
    sheet = RELEASES / "0.1/linked.csv"
    rows = link_names(sheet, "name", tmp_path / "final.csv", reviewed=True).rows
    assert (rows[2].gnd, rows[2].decided_by) == (f" || {WALSER}", " || person")


def test_progress_of_the_first_release_resumes_with_every_decision(tmp_path):
    """That release wrote these files: at `draft` offline, then at `act` against a stand-in for lobid."""
    shutil.copytree(RELEASES / "0.1", tmp_path, dirs_exist_ok=True)
    result = link_names(tmp_path / "names.csv", "name", tmp_path / "linked.csv", autonomy="act")
    assert [(row.gnd, row.decided_by) for row in result.rows] == [
        (WRITER, "person"),
        ("", "person"),
        (f" || {WALSER}", " || person"),
        (FRISCH, "program"),
        (WALSER, "program"),
        ("", ""),  # Frau Max Frisch, whom it had linked to her husband
    ]
    assert ["Check this link" in row.reason for row in result.rows[3:5]] == [False, True]


@pytest.mark.parametrize(("name", "reviewed"), [("bodies.csv", False), ("bodies-linked.csv", True)])
def test_a_name_that_was_cut_at_its_brackets_keeps_its_link_and_its_neighbours(tmp_path, name, reviewed):
    shutil.copytree(RELEASES / "0.2", tmp_path, dirs_exist_ok=True)
    expected = [("2034005-9 || 2070341-7", "script || script"), ("2034005-9", "script"), ("", "")]
    assert decisions(tmp_path / name, reviewed=reviewed) == expected


@pytest.mark.parametrize(
    "place",
    [
        "(1996 ; Baton Rouge (La.))",
        "[1996 ; Baton Rouge [La.]]",
        "<5 ; Freiburg <Breisgau>>",
        "(1999 ; Berlin (West (Bezirk)))",
    ],
)
def test_brackets_in_brackets_do_not_divide_a_name(place):
    assert names_in(f"Short Course {place}; Migros", "CorporateBody") == [f"Short Course {place}", "Migros"]
