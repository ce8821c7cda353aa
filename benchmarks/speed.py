"""The commands and public functions, on a small and a large input, beside an earlier release.

python -m benchmarks.speed RELEASE

RELEASE is a checkout of that release. No model and no service is asked: this is the processor time that
the package itself takes. Only names that both versions have are used.
"""

import contextlib
import io
import itertools
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workshop import settings

ROOT = Path(__file__).resolve().parents[1]
ARENDT = "What is the GND identifier of Hannah Arendt?"


def processor_seconds():
    """Of this process, and of those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(action, runs=5):
    """The median in milliseconds. A function is run once before, so its imports are not counted."""
    times = []
    for _ in range(runs + (runs > 1)):
        started = processor_seconds()
        with contextlib.redirect_stdout(io.StringIO()):
            action()
        times.append((processor_seconds() - started) * 1000)
    return round(statistics.median(times[-runs:]), 2)


def persons():
    """Names with both years and an HLS id, from today's offline data. The release has them too."""
    items = json.loads((ROOT / "fixtures/offline/wikidata.json").read_text("utf-8"))["items"]
    rows = [item["row"] for item in items]
    return [row for row in rows if {"name", "gnd", "hls", "birth", "death"} <= row.keys()]


def python(*arguments):
    subprocess.run([sys.executable, "-P", *map(str, arguments)], capture_output=True, check=True)


def names_file(folder, count):
    people = persons()
    names = [people[number % len(people)]["name"] for number in range(count)]
    lines = [f'"{name} ({1000 + number // len(people)}-)"' for number, name in enumerate(names)]
    (path := folder / f"names-{count}.csv").write_text("\n".join(["name", *lines]), "utf-8")
    return path


def commands(folder):
    from tests.servers import serving

    numbers = itertools.count()

    def workshop(*arguments, runs=1):
        def fresh():
            python("-m", "workshop", *(str(part).replace("NEW", str(next(numbers))) for part in arguments))

        return timed(fresh, runs)

    def link(rows):
        out = folder / "linked-NEW.csv"
        return workshop("link", names_file(folder, rows), "--column", "name", "--out", out, "--no-model")

    yield (
        "`import workshop.tools`",
        "with Python's start",
        timed(lambda: python("-c", "import workshop.tools")),
        None,
    )
    yield "`workshop --help`", "", workshop("--help"), None
    yield "`workshop init`", "", workshop("init", folder / "course-NEW"), None
    yield "`workshop lab`", "up to Jupyter's own start", workshop("lab", "--version"), None
    yield "`workshop run`", "lesson 00", workshop("run", "00", "--report", folder / "report"), None
    yield "`workshop link`", "10; 2,000 names", link(10), link(2000)
    call = {"function": {"name": "search_gnd", "arguments": {"name": "Hannah Arendt"}}}
    form = json.dumps({"language": "English", "names": ["Hannah Arendt"], "want": ["gnd"]})

    def answer(exchange):
        message = {"tool_calls": [call]} if b'"tools"' in exchange.body else {"content": form}
        exchange.reply(
            {"models": [{"name": "instant", "model": "instant"}], "message": message, "done": True}
        )

    with serving(answer) as server:
        os.environ["OLLAMA_HOST"] = server.url
        instant = ("--model", "instant", "--replay", "never")
        yield "`workshop ask`", "a stand-in model", workshop("ask", ARENDT, *instant, runs=3), None
        yield "`workshop doctor`", "a stand-in model", workshop("doctor", *instant), None


def one_question(earlier):
    """The loop's own time for a question, the tools' time included."""
    from workshop.models import ScriptedModel
    from workshop.tools import TOOLS, conversation, run_tool_loop

    people = iter(persons())

    def chain(before):
        person = next(people)  # another each time, so that nothing about her is remembered
        form = {"language": "English", "names": [person["name"]], "want": ["hls"]}
        model = ScriptedModel([json.dumps(form), "{name} has the HLS id {hls}.".format(**person)])
        question = conversation(f"What is the HLS id of {person['name']}?")
        return run_tool_loop(
            [*before, question[1]] if before else question, TOOLS, model, lambda _, given: given
        )

    history = []
    for _ in range(earlier):
        history = chain(history)
    return timed(lambda: chain(history), 15)


def summary(count):
    """A right answer about so many persons, and the transcript before it."""
    from workshop.models import ScriptedModel, call
    from workshop.tools import TOOLS, conversation, run_tool_loop

    people, messages = persons()[:count], conversation("Who are they?")
    for person in people:
        model = ScriptedModel([call("get_record", identifier=person["gnd"]), "Done."])
        opening = conversation(f"Who is {person['gnd']}?")
        messages += run_tool_loop(opening, TOOLS, model, lambda _, given: given, recover=False)[2:-1]
    line = "- {name} ({birth:.4}–{death:.4}) has the GND number {gnd}."
    return "\n".join(line.format(**person) for person in people), messages


def functions():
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
    yield "`run_tool_loop`, a question", "first; 21st", one_question(0), one_question(20)
    yield "`search_gnd`", "a name; a letter", *both(tools.search_gnd, "Max Frisch", "M")
    yield "`wikidata_lookup`", "a name; a letter", *both(tools.wikidata_lookup, "Max Frisch", "M")
    yield "`search_wikipedia`", "a name; a letter", *both(tools.search_wikipedia, "Max Frisch", "M")
    yield "`linked_ids`", "", timed(lambda: tools.linked_ids("118997718")), None
    yield "`get_record`", "", timed(lambda: tools.get_record("012274")), None
    yield "`find_work`", "a title; a letter", *both(tools.find_work, "Wilhelm Tell", "D")
    yield "`works_of`", "", timed(lambda: tools.works_of("118540238")), None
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
    from benchmarks.common import load, markdown  # not at the top: the release has no such file

    def shown(today, release):
        if today is None:
            return ""
        return (
            f"{today / 1000:.2f} s ({release / 1000:.2f})"
            if today >= 100
            else f"{today:.1f} ms ({release:.1f})"
        )

    results = load("speed")
    lines = [
        [name, inputs, shown(small, earlier[2]), shown(large, earlier[3])]
        for (name, inputs, small, large), earlier in zip(results["today"], results["release"], strict=True)
    ]
    return markdown(["Today (release 0.2)", "Inputs", "Small", "Large"], lines)


def measured_in(checkout):
    """This file runs again, in a process that has the package of that checkout."""
    with tempfile.TemporaryDirectory() as scratch:
        settings.override(offline=True, replay="always", auto_approve=True, cache=scratch, data=scratch)
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        output = subprocess.check_output(
            [sys.executable, "-P", __file__, "--here"], cwd=scratch, env=environment
        )
    return json.loads(output.splitlines()[-1])


if __name__ == "__main__":
    if sys.argv[1] == "--here":
        print(json.dumps([*functions(), *commands(Path.cwd())]))
    else:
        from benchmarks.common import save

        measured = {"today": measured_in(ROOT), "release": measured_in(Path(sys.argv[1]).resolve())}
        save("speed", measured)
        print(table())
