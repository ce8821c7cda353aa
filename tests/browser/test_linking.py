"""Lesson 06 with a table of her own."""

import io

from openpyxl import Workbook, load_workbook

from tests.browser.participant import BOX, expect
from tests.browser.test_wrong_turns import START, says_briefly


def test_her_own_spreadsheet_goes_in_and_comes_out(she, tmp_path):
    workbook = Workbook()
    for row in [["Nr", "Wer"], [1, "Frisch, Max (1911-1991)"], [2, "Johanna Spyri"]]:
        workbook.active.append(row)
    workbook.save(own := tmp_path / "Briefe für Zürich.xlsx")
    cell = 'table = own_file("")'
    she.opens("06")
    she.runs(START, cell)
    she.uploads(cell, own)

    for written, said in [('"Brief.xlsx"', own.name), (r'"C:\Users\me\a.xlsx"', "with / instead")]:
        she.changes(cell, '""', written)
        says_briefly(she.runs(cell), said)
    she.changes(cell, '""', '"briefe für zürich"')
    said = says_briefly(she.runs(cell), 'column="…"')
    assert "'Wer'" in said and "--" not in said

    she.changes(cell, '""', f'"{own.name}"', "column=None", 'column="Wer"', '"suggest"', '"draft"')
    she.starts(cell)
    she.types("1")
    expect(she.page.locator(BOX)).to_be_visible()
    she.stops()
    expect(she.output(cell)).to_contain_text("Every decision so far is kept")
    she.starts(cell)
    she.types("s", "")
    expect(she.output(cell)).to_contain_text("Wrote 2 rows")
    assert (she.folder / "Briefe für Zürich-linked.xlsx").is_file()

    workbook = load_workbook(io.BytesIO(she.downloads(cell)))
    header = next(workbook.active.values)
    workbook.active.cell(3, header.index("gnd") + 1, "yes")
    workbook.save(reviewed := tmp_path / "geprüft.xlsx")
    she.runs(cell := 'checked = own_file("")')
    she.uploads(cell, reviewed)
    she.changes(cell, '""', '"geprüft.xlsx"', "column=None", 'column="Wer"')
    she.runs(cell)
    _, *rows = load_workbook(io.BytesIO(she.downloads(cell))).active.values
    assert [row[header.index("gnd")] for row in rows] == ["118536109", "118616455"]
    assert [row[header.index("decided_by")] for row in rows] == ["person", "person"]


def test_sixty_names_in_one_sitting_are_each_seen_and_the_download_is_too(she):
    forenames = ["Ada", "Berta", "Clara", "Dora", "Emma", "Frieda"]
    endings = ["mann", "frau", "haus", "berg", "tal", "feld", "wald", "bach", "hof", "dorf"]
    names = [f"{forename} Muster{ending}" for forename in forenames for ending in endings]
    names[-1] = "Johanna Spyri"
    cell = 'table = own_file("")'
    she.opens("06")
    (she.folder / "sixty.csv").write_text("\n".join(["name", *names]), "utf-8")
    she.runs(START)
    she.changes(cell, '""', '"sixty.csv"', '"suggest"', '"draft"')
    she.starts(cell)
    output = she.output(cell)
    for line, name in enumerate(names, 2):
        expect(output.get_by_text(f"Row {line} ({62 - line} to go): {name}")).to_be_in_viewport()
        expect(output.get_by_text("to go)")).to_have_count(1)
        she.types("y" if name == names[-1] else "n")
    she.types("")
    header, *rows = load_workbook(io.BytesIO(she.downloads(cell))).active.values
    assert [row[header.index("decided_by")] for row in rows] == ["person"] * 60
    assert rows[-1][header.index("gnd")] == "118616455"
