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
    she.runs("CATALOGUE =", "def register", 'title="string"', "reply = chat(")
    expect(she.runs("so_far = [")).not_to_contain_text("SPY 12")
    says_briefly(she.runs("chat(so_far"), "was not recorded")


def test_a_changed_question_breaks_no_later_cell_and_shows_no_old_result(she):
    she.opens("02")
    she.runs(START, "import calculator", "connect_ollama()", "import ollama")
    expect(she.runs("so_far =")).to_contain_text("9")
    she.changes("import ollama", "247", "12")
    says_briefly(she.runs("import ollama"), "was not recorded")
    says_briefly(she.runs("so_far ="), "was not recorded")
    she.selects("def look_up")
    she.chooses("Run", "Run All Above Selected Cell")
    expect(she.output("import search_wikipedia")).to_contain_text("Frisch")


def test_stop_at_a_draft_stops_run_all_and_a_measurement_outlasts_a_restart(she):
    she.opens("03")
    she.chooses("Run", "Run All Cells")
    expect(she.page.locator(BOX)).to_be_visible()
    she.stops()
    says_briefly(she.output('publish_tuesday("draft")'), "You stopped this cell")
    she.waits_for_kernel()
    expect(she.page.locator(BOX)).to_be_hidden()
    expect(she.output('publish_tuesday("act")')).to_have_text("")

    expect(she.runs("import Rate", "labelled =", "rows = measure")).to_contain_text("The lower bound is")
    she.restarts()
    she.selects("rows = measure")
    she.chooses("Run", "Run All Above Selected Cell")
    she.types("n")
    she.waits_for("labelled =")
    expect(she.runs("rows = measure")).to_contain_text("starts afresh")

    she.changes("def judge", "name records in library catalogues", "authority control")
    expect(she.runs("rows = measure")).to_contain_text("The lower bound is")

    she.changes("def judge", "name records in library catalogues", "beetles")
    assert "lower bound" not in says_briefly(she.runs("rows = measure"), "was not recorded")


def test_decisions_that_nobody_recorded_are_no_dead_end(she):
    she.opens("05")
    she.runs(START)
    she.starts("arendt = conversation")
    she.types("e", "Max Frisch", "", "", "y")
    expect(she.output("arendt = conversation")).to_contain_text("GND number: 118536109")

    she.starts("half_remembered = ")
    she.types("Schwarzenbach, Annemarie", "y")
    expect(she.output("half_remembered = ")).to_contain_text("118997718")

    she.runs("show_trace(corrected)")
    she.starts("chain = conversation")
    she.types("n")
    expect(she.output("chain = conversation")).to_contain_text("was not looked up")

    she.starts("plain = run_tool_loop")
    she.types("n")
    output = she.output("plain = run_tool_loop")
    expect(output).to_contain_text("was refused, so it did not run")
    expect(output).to_contain_text("was not recorded")
    assert "install" not in output.inner_text()


def test_for_her_own_question_she_plays_the_model_and_gets_the_record(she):
    she.opens("05")
    she.runs(START)
    for cell, answers in [("arendt = conversation", "y"), ("def ask", "yy")]:
        she.starts(cell)
        she.obeys(cell, answers)
    she.changes("mine = ask", "What is the HLS id of Max Frisch?", "Wann wurde Max Frisch geboren?")
    she.starts("mine = ask")
    output = she.output("mine = ask")
    expect(output).to_contain_text("you play the model")
    she.types("Max Frisch", "", "birthday", "dates", "", "y")
    expect(output).to_contain_text("Type one of the words listed")
    expect(output).to_contain_text("Geboren: 15. Mai 1911")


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

    (she.folder / "broken.docx").write_bytes(b"PK")
    she.changes(cell, '""', '"broken.docx"')
    says_briefly(she.runs(cell), "broken.docx")
    assert "80 years" not in says_briefly(she.runs("my_question ="), "did not finish")


@pytest.mark.skipif(sys.platform == "win32", reason="it types for bash")
def test_the_terminal_has_our_workshop_and_our_pip(she):
    she.opens("01")
    she.chooses("File", "New", "Terminal")
    she.page.locator(".jp-Terminal textarea").focus()
    she.page.wait_for_timeout(1000)
    she.page.keyboard.type(f"(pip --version; workshop --help; {SCRIPT}) > said; mv said notebooks\n")
    expect(she.page.locator(".jp-DirListing-item", has_text="said")).to_be_visible()
    said = (she.folder / "said").read_text("utf-8")
    assert sys.prefix in said and "usage: workshop" in said and "5555" in said
