"""In half a laptop's screen, nothing is cut off and no column is a few letters wide."""

import pytest

from tests.browser.participant import expect
from workshop import settings
from workshop.course.execution import LessonRun, read_notebook
from workshop.course.report import write_report

EXECUTED = sorted(settings.bundled("executed").glob("*.ipynb"))
HARD_TO_READ = """selector => [...document.querySelectorAll(selector)].filter(box => {
    const isCut = box.clientWidth && box.scrollWidth > box.clientWidth + 2;
    const isThin = box.matches('td') && box.clientWidth < 60 && box.innerText.length > 20;
    return isCut || isThin;
}).map(box => box.innerText.slice(0, 80))"""


@pytest.mark.parametrize(("name", "with_file_list"), [("05", True), ("06", False)])
def test_a_lesson_runs_as_it_says_and_its_outputs_fit(she, name, with_file_list):
    she.opens(name)
    if not with_file_list:
        she.page.get_by_role("tab", name="File Browser").click()
    she.chooses("Run", "Run All Cells")
    cells = [cell for cell in read_notebook(she.path).cells if cell.cell_type == "code"]
    for cell in cells:
        she.obeys(cell.source, cell.metadata.get("workshop", {}).get("typed", []))
        if she.output(cell.source).count():
            she.cell(cell.source).scroll_into_view_if_needed()
            assert "was not recorded" not in she.output(cell.source).inner_text()
            assert she.page.evaluate(HARD_TO_READ, ".jp-OutputArea-output, .jp-OutputArea td") == []
    expect(she.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)


def test_the_report_cuts_nothing_off_and_its_pages_lead_to_each_other(page, tmp_path):
    runs = [LessonRun(path, b"", read_notebook(path)) for path in EXECUTED]
    runs[0].failure = "cell 1: " + "x" * 300
    index = write_report(runs, tmp_path)
    for path in [index, *sorted(index.parent.glob("8b/*.html"))]:
        page.goto(path.as_uri())
        assert page.evaluate(HARD_TO_READ, "html, body *:not(style)") == [], path.name
    page.get_by_role("link", name="the list of lessons").click()
    expect(page.get_by_role("heading", name="The course")).to_be_in_viewport()
