"""Each error is made as a lesson's cell would make it."""

import json
import urllib.request

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.servers import serving
from workshop import settings
from workshop.course.execution import execute
from workshop.course.failures import cure_for
from workshop.course.report import write_notebook
from workshop.course.stand_in import ollama_address
from workshop.models.ollama_connection import connect

HELLO = [{"role": "user", "content": "Hello?"}]


def as_in_lesson_01(address, messages=HELLO):
    urllib.request.urlopen(f"{address}/api/chat", json.dumps({"messages": messages}).encode())


def as_in_lesson_02(address, messages=HELLO):
    connect(address).chat("small", messages)


def cure(action, *arguments):
    with pytest.raises(Exception) as failure:
        action(*arguments)
    return cure_for(failure.value)


@pytest.mark.parametrize("chat", [as_in_lesson_01, as_in_lesson_02])
class TestOllamasErrors:
    @pytest.mark.parametrize(
        ("status", "reason", "said"),
        [
            (404, "model 'aperuts:8b' not found", "does not have the model aperuts:8b"),
            (400, "small does not support tools", "does not support tools"),
            (400, "json: cannot unmarshal string into Go struct field", "the messages are a list"),
            (500, "model requires more system memory", "Close other programs"),
        ],
    )
    def test_a_refusal(self, chat, status, reason, said):
        with serving(lambda exchange: exchange.reply({"error": reason}, status)) as ollama:
            assert said in cure(chat, ollama.url)

    def test_no_server(self, chat):
        assert "Start the Ollama app" in cure(chat, settings.ollama_url())

    def test_a_question_in_place_of_a_list(self, chat):
        assert '{"role": "user"' in cure(chat, ollama_address(), "Hello?")


def test_a_kernel_says_little_still_fails_and_keeps_the_details(tmp_path):
    said = {
        "open('finding aid.txt')": "There is no file finding aid.txt",
        "chat": 'put it in quotation marks: "chat"',
        "reply": "Run All Above",
        "reply = “Hello”": "curly",
        "import json\njson.loads('{')": "It happened in this line: json.loads('{')",
        "%tb": "raw_decode",
        "import workshop.rag as rag\nrag.read_documents('\\x1b[2J.pdf')": "\\x1b[2J.pdf is missing",
        "print('open)": "A quotation mark is missing",
        "raise KeyboardInterrupt": "You stopped this cell",
    }
    cells = [new_code_cell(code, metadata={"tags": ["raises-exception"]}) for code in said]
    write_notebook(new_notebook(cells=cells), path := tmp_path / "lesson.ipynb")
    for cell in execute(path).notebook.cells:
        shown = "\n".join(cell.outputs[-1].traceback)
        assert said[cell.source] in shown
        assert shown.count("\n") < 6 or cell.source == "%tb"
