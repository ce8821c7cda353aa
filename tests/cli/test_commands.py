"""The commands as a person runs them, in a folder with a space and an accent, on a cp1252 console."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.servers import serving
from workshop import settings
from workshop.cli import COMMANDS, main
from workshop.course.execution import output_text

ARENDT = "What is the GND identifier of Hannah Arendt?"
ASK = "from workshop.tools import *\nprint(run_tool_loop(conversation('Hi?'), [])[-1]['content'])"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Bücher und Dvořák").mkdir()
    return folder


@pytest.fixture
def workshop(folder):
    def run(*arguments, typed=""):
        done = subprocess.run(
            [sys.executable, "-m", "workshop", *arguments],
            input=typed.encode(),
            cwd=folder,
            env=os.environ | {"PYTHONIOENCODING": "cp1252"},
            capture_output=True,
            timeout=300,
        )
        said = (done.stdout + done.stderr).decode("cp1252")
        assert "Traceback" not in said
        return done.returncode, said

    return run


@pytest.fixture
def ollama():
    """A stand-in that has the default model and always says the same."""
    reply = {"models": [{"name": settings.model()}], "message": {"content": "Dvořák says yes."}, "done": True}
    with serving(lambda exchange: exchange.reply(reply)) as server:
        os.environ["OLLAMA_HOST"] = server.url
        yield server


def lesson(folder, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), folder / "lesson.ipynb")
    return folder / "lesson.ipynb"


def test_ask_replays_under_a_notice_and_waits_for_the_decision(workshop):
    code, said = workshop("ask", ARENDT, "--trace", typed="?\ny\n")
    assert (code, said.count("Run it?")) == (0, 2)
    assert all(part in said for part in ["Replay", "The desk proposes: search_gnd", "11850391X", "approved"])


def test_ask_with_nobody_there_runs_nothing(workshop):
    code, said = workshop("ask", ARENDT)
    assert code == 1
    assert "WORKSHOP_AUTO_APPROVE" in said
    assert "11850391X" not in said


def test_ask_survives_a_letter_that_the_console_lacks(workshop, ollama):
    code, said = workshop("ask", "Who?")
    assert code == 0
    assert "says yes" in said


def test_init_never_replaces_an_edit(workshop, folder):
    assert workshop("init", "course")[0] == 0
    edited, lost = folder / "course/notebooks/04_rag.ipynb", folder / "course/tier-8gb/04_rag.ipynb"
    edited.write_text("mine", "utf-8")
    lost.unlink()
    assert "Kept your version" in workshop("init", "course")[1]
    assert (edited.read_text("utf-8"), lost.exists()) == ("mine", True)


def test_run_names_the_failing_cell_in_console_and_report_and_changes_nothing(workshop, folder):
    path = lesson(folder, "print(1)", "raise ValueError('<b>shelf')")
    before = path.read_bytes()
    code, said = workshop("run", "lesson.ipynb", "--write")
    assert (code, path.read_bytes()) == (1, before)
    assert "FAILED in cell 2 (raise ValueError" in said
    assert "ValueError: &lt;b&gt;shelf" in (folder / "workshop-report/index.html").read_text("utf-8")


def test_run_writes_outputs_when_asked_and_exports_a_page_that_needs_no_internet(workshop, folder):
    look_up = "from workshop.tools import search_gnd\nfound = search_gnd('Max Frisch')"
    path = lesson(folder, "import sys; print(sys.executable)", look_up)
    assert workshop("run", "lesson.ipynb", "--write")[0] == 0
    assert nbformat.read(path, 4).cells[0].outputs[0].text.strip() == sys.executable
    assert "<td>0</td><td>1</td>" in (folder / "workshop-report/index.html").read_text("utf-8")
    assert "<script" not in (folder / "workshop-report/8b/lesson.html").read_text("utf-8")


@pytest.mark.parametrize("command", ["run", "record"])
def test_a_notebook_that_was_saved_during_the_run_keeps_the_edit(workshop, folder, ollama, command):
    path = lesson(folder, "import pathlib; pathlib.Path('lesson.ipynb').write_text('my edit')")
    code, said = workshop(command, "lesson.ipynb", "--write")
    assert (code, path.read_text("utf-8")) == (1, "my edit")
    assert "Changed during the run" in said


def test_each_tier_keeps_its_part_of_the_report(workshop, folder):
    for tier in ("8b", "4b"):
        lesson(folder, f"from workshop.course import start\nstart(tier='{tier}')\nprint('on', '{tier}')")
        assert workshop("run", "lesson.ipynb")[0] == 0
    index = (folder / "workshop-report/index.html").read_text("utf-8")
    for tier in ("8b", "4b"):
        assert f"Tier {tier}" in index and f'href="{tier}/lesson.html"' in index
        assert f"on {tier}" in (folder / f"workshop-report/{tier}/lesson.html").read_text("utf-8")


def test_run_fails_on_a_prompt_that_nobody_recorded(workshop, folder):
    lesson(folder, ASK)
    code, said = workshop("run", "lesson.ipynb")
    assert code == 1
    assert "workshop record" in said


def test_run_fails_on_a_solution_that_does_not_solve_its_exercise(workshop, folder):
    check = new_code_cell(
        "from workshop.course import check\ncheck(lambda: x == 2, 'Two.')", metadata={"tags": ["check"]}
    )
    lesson(folder, check, new_markdown_cell("```python\nx = 3\n```", metadata={"tags": ["solution"]}))
    code, said = workshop("run", "lesson.ipynb")
    assert code == 1
    assert "solution 1" in said


def test_run_types_what_a_cells_metadata_says_there_only_and_reports_what_did_not_occur(workshop, folder):
    gate = "from workshop.tools import approve\nprint([approve('look', {'n': n}) for n in (1, 2)])"
    scripts = [{"typed": ["n"]}, {"typed": ["n"] * 3, "shows": {"a sum": "1 + 1 == 3", "no sum": "True"}}, {}]
    path = lesson(folder, *(new_code_cell(gate, metadata={"workshop": script}) for script in scripts))
    code, said = workshop("run", "lesson.ipynb", "--write")
    shown = list(map(output_text, nbformat.read(path, 4).cells))
    assert (code, said.count("Did not occur"), "this model: a sum" in said) == (0, 1, True)
    assert ["[None, {'n': 2}]" in shown[0], "[None, None]" in shown[1], "None" in shown[2]] == [1, 1, 0]
    assert [text.count("typed by a script") for text in shown] == [1, 2, 0]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["run", "99"], "no notebook 99"),
        (["run", "--", "-5"], "no notebook -5"),
        (["record"], "ollama serve"),
        (["eval"], "ollama serve"),
        (["eval", "--tolerance", "5"], "tolerance"),
        (["eval", "--repeats", "0"], "from 1 to 100"),
        (["serve", "--port", "70000"], "from 0 to 65535"),
    ],
)
def test_what_cannot_work_is_refused_with_its_reason(workshop, arguments, told):
    code, said = workshop(*arguments)
    assert code == 1
    assert told in said


@pytest.mark.parametrize("name", ["--help", *COMMANDS])
def test_each_command_has_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert capsys.readouterr().out.startswith("usage: workshop")


@pytest.mark.parametrize(
    ("arguments", "told"),
    [(["lnik"], "lnik"), (["link"], "FILE"), (["ask", "--tier", "8gb"], "4b"), (["run", "--wri"], "--wri")],
)
def test_a_mistyped_command_does_nothing_and_names_the_slip(arguments, told, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert told in capsys.readouterr().err.partition("error:")[2]


def test_options_may_stand_between_the_names(workshop):
    assert "no notebook 99" in workshop("run", "01", "--tier", "4b", "99")[1]


def test_eval_measures_plots_and_resumes(workshop, folder, ollama):
    cases = [{"question": "One?", "words": ["yes"]}, {"question": "Two?", "words": ["no"]}]
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)), "utf-8")
    for _ in range(2):
        code, said = workshop(
            "eval", "cases.jsonl", "--out", "results.jsonl", "--repeats", "2", "--no-recover"
        )
        assert (code, sum(exchange.path == "/api/chat" for exchange in ollama.seen)) == (0, 4)
    assert "1 of 2, 50%" in said
    assert "`suggest`" in said
    assert (folder / "results.svg").read_bytes().startswith(b"<svg")


def test_importing_the_tools_or_the_commands_loads_nothing_heavy():
    program = "import sys, workshop.tools, workshop.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {
        "ollama",
        "httpx",
        "requests",
        "rdflib",
        "pydantic",
        "numpy",
        "IPython",
        "nbformat",
        "matplotlib",
    } & set(loaded)
