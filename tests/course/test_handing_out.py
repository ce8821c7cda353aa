"""An instructor with no checkout, and a participant who gets her folder."""

import os
import shutil
import subprocess
import sys

from nbformat.v4 import new_code_cell, new_notebook

from tests.servers import serving
from workshop import settings
from workshop.course.lessons import lay_out
from workshop.course.report import write_notebook

HER_LESSON = """from workshop.rag import Index, cited_answer, read_documents

print(cited_answer("Which records are closed?", Index.build(read_documents("rules.txt"))))"""


def ollama(exchange):
    if exchange.path == "/api/tags":
        return exchange.reply({"models": [{"model": settings.model()}]})
    answer = '{"answer": "Medical records are closed.", "passages": [1]}'
    return exchange.reply({"message": {"role": "assistant", "content": answer}, "done": True})


def workshop(folder, *arguments, **variables):
    own = {"WORKSHOP_DATA": f"{folder}-data", "WORKSHOP_CACHE": f"{folder}-cache", **variables}
    subprocess.run(
        [sys.executable, "-m", "workshop", *arguments], cwd=folder, env=os.environ | own, check=True
    )


def test_her_own_text_is_recorded_beside_her_lessons_and_replays_on_another_laptop(tmp_path):
    lay_out(hers := tmp_path / "hers")
    (hers / "notebooks/rules.txt").write_text("Medical records are closed for 80 years.", "utf-8")
    (hers / "notebooks/random.py").write_text("raise SystemExit", "utf-8")
    write_notebook(new_notebook(cells=[new_code_cell(HER_LESSON)]), hers / "notebooks/09_ours.ipynb")
    with serving(ollama) as server:
        workshop(hers, "record", "09", OLLAMA_HOST=server.url)
    theirs = shutil.copytree(hers, tmp_path / "theirs")
    workshop(theirs, "run", "09", "--replay", "always")
    assert "Medical records are closed. [1]" in (theirs / "workshop-report/8b/09_ours.html").read_text(
        "utf-8"
    )
