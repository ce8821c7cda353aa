"""Every command and public function, on a small and a large input: python -m benchmarks.speed

No model and no service is asked: this is the time that the package itself takes.
"""

import contextlib
import io
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workshop import settings

RESULTS = Path(__file__).parent / "results" / "speed.json"
ARENDT = "What is the GND identifier of Hannah Arendt?"


def timed(action, runs=5):
    """The median in milliseconds. A function is run once before, so its imports are not counted."""
    times = []
    for _ in range(runs + (runs > 1)):
        started = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            action()
        times.append((time.perf_counter() - started) * 1000)
    return round(statistics.median(times[-runs:]), 2)


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, check=True)


def names_file(folder, count):
    from workshop.sources.local import offline

    people = itertools.cycle(offline.records("Person"))
    lines = [f'"{next(people).name} ({1000 + number // 276}-)"' for number in range(count)]
    (path := folder / f"names-{count}.csv").write_text("\n".join(["name", *lines]), "utf-8")
    return path


def commands(folder):
    from tests.servers import serving

    numbers = itertools.count()

    def workshop(*arguments, runs=3):
        def fresh():
            python("-m", "workshop", *(str(part).replace("NEW", str(next(numbers))) for part in arguments))

        return timed(fresh, runs)

    def link(rows):
        out = folder / "linked-NEW.csv"
        return workshop(
            "link", names_file(folder, rows), "--column", "name", "--out", out, "--no-model", runs=1
        )

    report = ("--report", folder / "report")
    yield (
        "`import workshop.tools`",
        "with Python's start",
        timed(lambda: python("-c", "import workshop.tools")),
        None,
    )
    yield "`workshop --help`", "", workshop("--help"), None
    yield "`workshop init`", "", workshop("init", folder / "course-NEW"), None
    yield "`workshop lab`", "up to Jupyter's own start", workshop("lab", "--version"), None
    yield "`workshop ask`", "in replay", workshop("ask", ARENDT), None
    yield (
        "`workshop run`",
        "lesson 00; one tier",
        workshop("run", "00", *report, runs=1),
        workshop("run", *report, runs=1),
    )
    yield "`workshop link`", "10; 10,000 names", link(10), link(10_000)
    call = {"function": {"name": "search_gnd", "arguments": {"name": "Hannah Arendt"}}}
    reply = {"models": [{"name": "instant"}], "message": {"tool_calls": [call]}, "done": True}
    with serving(lambda exchange: exchange.reply(reply)) as server:
        os.environ["OLLAMA_HOST"] = server.url
        instant = ("--model", "instant")
        yield "`workshop doctor`", "a stand-in model", workshop("doctor", *instant, "--replay", "never"), None
        yield (
            "`workshop eval`",
            "48 cases, a stand-in model",
            None,
            workshop("eval", *instant, "--out", folder / "NEW.jsonl"),
        )


def one_turn(earlier):
    """The loop's own time for each of the model's two turns on a question, the tools' time included."""
    from workshop.models import ScriptedModel
    from workshop.sources.local import offline
    from workshop.tools import TOOLS, conversation, run_tool_loop

    people = (one for one in offline.records("Person") if one.hls and one.wikidata)

    def chain(before):
        person = next(people)  # another each time, so that nothing about her is remembered
        form = {"language": "English", "names": [person.name], "want": ["hls"]}
        model = ScriptedModel(
            [json.dumps(form), f"{person.name} ({person.life}) has the HLS id {person.hls}."]
        )
        question = conversation(f"What is the HLS id of {person.name}?")
        return run_tool_loop(
            [*before, question[1]] if before else question, TOOLS, model, lambda _, given: given
        )

    history = []
    for _ in range(earlier):
        history = chain(history)
    return round(timed(lambda: chain(history), 15) / 2, 2)


def functions():
    from benchmarks.answers_cases import summary
    from workshop import rag, tools
    from workshop.checks import mark_answer
    from workshop.display import show_answer, show_markdown
    from workshop.display.trace import show_trace

    numbers = itertools.count()

    def both(function, small, large):
        return timed(lambda: function(small)), timed(lambda: function(large))

    def query(triples):  # a new text each time, because the guard remembers the last ones
        patterns = " ".join(f"?p wdt:P31 ?class{place} ." for place in range(triples))
        return f"SELECT ?p WHERE {{ {patterns} FILTER(?p != wd:Q{next(numbers) + 1}) }}"

    answers = [summary(1), summary(50)]
    transcripts = [[*messages, {"role": "assistant", "content": answer}] for answer, messages in answers]
    page = rag.finding_aid()
    book = rag.Document(page.title, page.text * (1_000_000 // len(page.text)), page.source, page.licence)
    labels = "SERVICE wikibase:label { bd:serviceParam wikibase:language 'de' }"
    everyone = f"SELECT ?p ?pLabel WHERE {{ ?p wdt:P31 wd:Q5 {labels} }}"
    yield "`run_tool_loop`, a turn", "first; 21st question", one_turn(0), one_turn(20)
    yield "`search_gnd`", "a name; a letter", *both(tools.search_gnd, "Max Frisch", "M")
    yield "`wikidata_lookup`", "a name; a letter", *both(tools.wikidata_lookup, "Max Frisch", "M")
    yield "`search_wikipedia`", "a name; a letter", *both(tools.search_wikipedia, "Max Frisch", "M")
    yield "`linked_ids`", "", timed(lambda: tools.linked_ids("118997718")), None
    yield "`get_record`", "", timed(lambda: tools.get_record("012274")), None
    yield "`find_work`", "a title; a letter", *both(tools.find_work, "Wilhelm Tell", "D")
    yield "`works_of`", "", timed(lambda: tools.works_of("118540238")), None
    yield (
        "`sparql`",
        "one item; 50 labelled rows",
        *both(tools.sparql, "SELECT ?g { wd:Q60025 wdt:P227 ?g }", everyone),
    )
    yield (
        "`validate_sparql`",
        "1; 200 triples",
        *both(lambda size: tools.validate_sparql(query(size)), 1, 200),
    )
    yield "`calculator`", "2; 120 numbers", *both(tools.calculator, "247 * 254", " + ".join("7" * 120))
    yield "`mark_answer`", "1; 50 people", *both(lambda given: mark_answer(*given), *answers)
    yield "`show_answer`", "1; 50 people", *both(show_answer, *transcripts)
    yield "`show_trace`", "1; 50 people", *both(show_trace, *transcripts)
    yield "`show_markdown`", "a page; 1 MB", *both(show_markdown, page.text, book.text)
    yield "`chunk_text`", "a page; 1 MB", *both(rag.chunk_text, page.text, book.text)
    yield "`Index.build`", "a page; 1 MB, keywords", *both(rag.Index.build, page, book)
    indexes = rag.Index.build(page), rag.Index.build(book)
    yield (
        "`Index.search`",
        "a page; 1 MB, keywords",
        *both(lambda index: index.search("glass negatives"), *indexes),
    )


def table():
    def shown(milliseconds):
        if milliseconds is None:
            return ""
        return f"{milliseconds / 1000:.2f} s" if milliseconds >= 100 else f"{milliseconds:.1f} ms"

    rows = json.loads(RESULTS.read_text("utf-8"))
    lines = [
        f"| {name} | {inputs} | {shown(small)} | {shown(large)} |" for name, inputs, small, large in rows
    ]
    return "\n".join(["| | Inputs | Small | Large |", "|---|---|---|---|", *lines])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        settings.override(offline=True, replay="always", auto_approve=True, cache=scratch, data=scratch)
        measured = [*functions(), *commands(Path(scratch))]
    RESULTS.write_text(json.dumps(measured, indent=1) + "\n", "utf-8")
    print(table())
