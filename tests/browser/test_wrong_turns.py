"""A participant with no Ollama, one step beside the expected path."""

import sys

import pytest

from tests.browser.participant import BOX, expect

START = "start(tier="
SCRIPT = 'python notebooks/first_tool_loop.py "What is 1234 plus 4321?"'


def says_briefly(output, said):
    """Its words, once they have arrived and are known to be no traceback."""
    expect(output).to_contain_text(said)
    text = output.inner_text()
    assert "Traceback" not in text and "Cell In[" not in text
    assert len(text) < 600, text
    return text


def rate_in(output):
    expect(output).to_contain_text("% to ")
    return output.inner_text().split()[-7:]


def test_a_lesson_opens_empty_explains_a_skipped_cell_and_leads_on(she):
    she.opens("00")
    expect(she.page.locator(".jp-OutputArea-output")).to_have_count(0)
    says_briefly(she.runs("follow_up ="), "Run All Above Selected Cell")
    she.page.get_by_role("link", name="01 A first tool loop").last.click()
    expect(current := she.page.locator(".jp-mod-current.lm-TabBar-tab")).to_contain_text("01_first")
    she.page.get_by_role("link", name="When something goes wrong").click()
    expect(current).to_contain_text("00_setup")
    expect(she.page.get_by_role("heading", name="When something goes wrong")).to_be_in_viewport()


def test_a_switch_is_refused_in_her_words_and_none_undoes_it(she):
    she.opens("01")
    for switch, said in [
        ('replay="sometimes"', 'Write one of these: "auto", "always", "never", None.'),
        ('replay="never"', "Live with"),
        ("replay=None", "Replay of"),
    ]:
        she.changes(START, "replay=None", switch)
        expect(she.runs(START)).to_contain_text(said)
    she.changes("chat([question])", "Heidi", "Momo")
    output = she.runs("ollama_address()", "def wait_for", "def chat", "chat([question])")
    says_briefly(output, "was not recorded")


def test_stop_at_a_draft_stops_run_all_and_a_measurement_outlasts_a_restart(she):
    she.opens("03")
    she.chooses("Run", "Run All Cells")
    expect(she.page.locator(BOX)).to_be_visible()
    she.stops()
    says_briefly(she.output('publish_tuesday("draft")'), "You stopped this cell")
    she.waits_for_kernel()
    expect(she.page.locator(BOX)).to_be_hidden()
    expect(she.output('publish_tuesday("act")')).to_have_text("")

    first = rate_in(she.runs("labelled =", "def judge", "rows = measure"))
    she.restarts()
    she.selects("rows = measure")
    she.chooses("Run", "Run All Above Selected Cell")
    she.types("n")
    she.waits_for("def judge")
    expect(she.runs("rows = measure")).to_contain_text("starts afresh")
    expect(she.runs("show_mistakes(rows")).to_contain_text("Expected")

    she.changes("def judge", "name records in library catalogues", "authority control")
    output = she.runs("def judge", "rows = measure")
    expect(output).to_contain_text("starts afresh")
    assert rate_in(output) != first


def test_decisions_that_nobody_recorded_are_no_dead_end(she):
    she.opens("05")
    she.runs(START)
    she.starts("arendt = conversation")
    she.types("e", "Max Frisch", "")
    output = she.output("arendt = conversation")
    expect(output).to_contain_text("118536109")
    expect(output).to_contain_text("was not recorded")

    she.starts("half_remembered = ")
    she.types("Schwarzenbach, Annemarie", "y")
    expect(she.output("half_remembered = ")).to_contain_text("118997718")

    she.runs("show_trace(corrected)")
    she.starts("chain = conversation")
    she.types("n")
    output = she.output("chain = conversation")
    expect(output).to_contain_text("was refused, so it did not run")
    expect(output).to_contain_text("was not recorded")
    assert "install" not in output.inner_text()

    unanswered = 'run_tool_loop(conversation("Die GND-Nummer 11850391X, bitte?"), TOOLS)'
    she.changes("german = None", "None", unanswered)
    expect(she.runs("german = None", "last_exchange(german)")).to_contain_text("Not yet.")
    expect(she.output("last_exchange(german)")).to_contain_text("ended without an answer")


def test_a_box_that_was_lost_by_reloading_is_cured_as_lesson_00_says(she):
    she.opens("05")
    she.starts("arendt = conversation")
    expect(she.page.locator(BOX)).to_be_visible()
    she.reloads()
    she.stops()
    she.waits_for_kernel()
    she.starts("arendt = conversation")
    she.types("y")
    expect(she.output("arendt = conversation")).to_contain_text("11850391X")


def test_her_own_document_goes_in_and_its_answers_come_out(she, tmp_path):
    (own := tmp_path / "rules.txt").write_text("Medical records are closed for 80 years.", "utf-8")
    cell = 'document = own_file("")'
    she.opens("04")
    she.runs(START, cell)
    she.uploads(cell, own)
    she.changes(cell, '""', '"rules.txt"')
    expect(she.runs(cell)).to_contain_text("Index of 1 passage")
    expect(she.runs("my_question =")).to_contain_text("closed for 80 years")
    assert b"closed for 80 years" in she.downloads("my_question =")


@pytest.mark.skipif(sys.platform == "win32", reason="it types for bash")
def test_the_terminal_has_our_workshop_and_our_pip(she):
    she.opens("01")
    she.chooses("File", "New", "Terminal")
    she.page.locator(".jp-Terminal textarea").focus()
    she.page.wait_for_timeout(1000)
    she.page.keyboard.type(f"(pip --version; workshop --help; {SCRIPT}) > said; mv said notebooks\n")
    expect(she.page.locator(".jp-DirListing-item", has_text="said")).to_be_visible()
    said = (she.folder / "said").read_text("utf-8")
    assert sys.prefix in said and "Usage: workshop" in said and "5555" in said
