"""docs/architecture.md lists the files that the README's question runs through. A name has one meaning."""

import ast
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.servers import serving

ROOT = Path(__file__).resolve().parents[1]
FORM = {"names": ["Hannah Arendt"], "type": "person", "want": ["id"]}
# In a process of its own, because a cache that another test has filled would hide a file.
TRACED = """
import inspect, sys, threading, workshop
from workshop.display import show_answer
from workshop.tools import TOOLS, conversation, run_tool_loop

def watch(frame, event, _):
    file = frame.f_code.co_filename
    if event == "call" and file.startswith(PACKAGE) and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if not frame:  # or it only ran for an import
            files.add(file)

PACKAGE, files = workshop.__path__[0], set()
threading.setprofile(watch)
sys.setprofile(watch)
show_answer(run_tool_loop(conversation("What is the GND identifier of Hannah Arendt?"), TOOLS))
sys.setprofile(None)
print(*files, sep="\\n", file=sys.stderr)
"""


def as_ollama(exchange):
    message = {"role": "assistant", "content": json.dumps(FORM)}
    chat = {"message": message, "done": True, "done_reason": "stop"}
    exchange.reply(chat if exchange.path == "/api/chat" else {"models": [{"model": "any:latest"}]})


def test_the_page_follows_the_question_through_every_file_and_no_other():
    with serving(as_ollama) as ollama:
        settings = {"OLLAMA_HOST": ollama.url, "WORKSHOP_MODEL": "any", "WORKSHOP_AUTO_APPROVE": "1"}
        ran = subprocess.run(
            [sys.executable, "-X", "utf8", "-c", TRACED],
            cwd=ROOT,
            env=os.environ | settings,
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
    assert "GND number: 11850391X" in ran.stdout
    passed = {Path(file).relative_to(ROOT / "workshop").as_posix() for file in ran.stderr.splitlines()}
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    section = page.partition("## One question")[2].partition("\n## ")[0]
    assert set(re.findall(r"`([\w/]+\.py)`", section)) == passed


def test_no_two_classes_or_types_have_the_same_name():
    names = Counter()
    for path in (ROOT / "workshop").rglob("*.py"):
        for statement in ast.parse(path.read_bytes()).body:
            if isinstance(statement, ast.ClassDef):
                names[statement.name] += 1
            elif alias := re.match(r"([A-Z][a-z]\w*) = (?!TypeVar)", ast.unparse(statement)):
                names[alias[1]] += 1
    assert names["Record"] == names["Message"] == 1
    assert [name for name, count in names.items() if count > 1] == []
