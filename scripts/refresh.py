"""Write everything that follows from another file: python scripts/refresh.py

The tests compare what is committed with what `lessons` and `pages` return. The executed copies of the lessons
take a run: `workshop run --write`, or `workshop record --write`.
"""

import json
import re
import sys
from importlib import import_module
from pathlib import Path

import nbformat

from workshop import settings
from workshop.course.execution import read_notebook
from workshop.course.lessons import COPIES, SOURCE, for_small_tier

ROOT = Path(__file__).resolve().parents[1]
FIGURES = re.compile(r"(<!-- figures: (\w+) -->\n).*?(<!-- end figures -->)", re.DOTALL)
ONLY_IN_A_LESSON = re.compile(r'\A# Just run this.*\n|\s*print\("Ready\."\)\Z')
SCRIPT_OPENING = f'''"""Lesson 01 as one script: python first_tool_loop.py "What is 1234 plus 4321?"

Generated from 01_first_tool_loop.ipynb. It needs only Python and Ollama.
"""

import os
import signal
import sys

try:  # with the workshop package, it also runs on the recordings
    from workshop import MODEL
    from workshop.course.stand_in import ollama_address

    ADDRESS = ollama_address()
except ImportError:
    MODEL = os.environ.get("WORKSHOP_MODEL", "{settings.TIER_MODELS["8b"]}")
    ADDRESS = "http://127.0.0.1:11434"
'''
SCRIPT_ENDING = """if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once
    try:
        print(run(" ".join(sys.argv[1:]) or "What is 1234 plus 4321?", list(REGISTRY)))
    except urllib.error.HTTPError as error:
        sys.exit(f"Ollama said: {error.read().decode()}")
    except OSError as error:
        sys.exit(f"Ollama does not answer at {ADDRESS}. Start it. ({error})")
"""


def standalone_script():
    notebook = json.loads((ROOT / SOURCE / "01_first_tool_loop.ipynb").read_text("utf-8"))
    cells = [cell for cell in notebook["cells"] if "script" in cell["metadata"].get("tags", [])]
    code = [ONLY_IN_A_LESSON.sub("", "".join(cell["source"])) for cell in cells]
    return SCRIPT_OPENING + "\n" + "\n\n\n".join([*code, SCRIPT_ENDING])


def with_figures(page):
    def current(found):
        return f"{found[1]}{import_module(f'benchmarks.{found[2]}').table().strip()}\n{found[3]}"

    return FIGURES.sub(current, page.read_text("utf-8"))


def lessons():
    """Each lesson without outputs, the script of lesson 01, and the 8 GB copies of both."""
    files = {
        path: nbformat.writes(read_notebook(path, outputs=False)) + "\n"
        for path in (ROOT / SOURCE).glob("[0-9][0-9]_*.ipynb")
    }
    files[ROOT / SOURCE / "first_tool_loop.py"] = standalone_script()
    return files | {ROOT / COPIES / path.name: for_small_tier(text) for path, text in files.items()}


def pages():
    """The README and the docs, with their current figures."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "benchmarks").glob("*.md")]
    return {page: with_figures(page) for page in pages}


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    for path, text in (lessons() | pages()).items():
        path.write_text(text, "utf-8", newline="\n")
