"""Subject headings: `workshop subjects` beside Annif, and what a model adds.

python -m benchmarks.subjects FOLDER WORK [--annif VENV/bin/annif] [--embedding MODEL] [--chat MODEL]

FOLDER has train.jsonl.gz, dev.jsonl.gz, headings.tsv.gz and dnb/. WORK keeps the finished steps: empty it to
measure afresh. Results of parts that are not named stay as they are. Runs on Linux.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import fmean

from benchmarks import subjects_data
from benchmarks.subjects_annif import run_annif
from benchmarks.subjects_data import RecordSet, cost_of, read_rows
from workshop.files import write_json
from workshop.models import Ollama, Request
from workshop.subjects import ndcg
from workshop.tables import write_table

RESULTS = Path(__file__).parent / "results" / "subjects.json"
FEW, SOME, TRIED, CHOSEN_FOR = 50, 2000, 1000, 60
CHOOSE = (
    "You are a subject librarian. Of the GND headings that are offered for a title, "
    "list those that name what the work is about, the most important first."
)


def run_command(folder, data, embedding_model=""):
    """The rows of the output, and the command's cost."""
    if not (folder / "cost.json").exists():
        examples = ([one["title"], one["abstract"], " || ".join(one["subjects"])] for one in data.examples)
        write_table(folder / "indexed.csv", ["title", "abstract", "subjects"], examples)
        write_table(
            folder / "new.csv", ["title", "abstract"], ([r["title"], r["abstract"]] for r in data.new)
        )
        write_table(folder / "headings.tsv", ["gnd", "label"], data.labels.items())
        arguments = "subjects new.csv --examples indexed.csv --vocabulary headings.tsv --out out.csv"
        command = [sys.executable, "-m", "workshop", *arguments.split()]
        command += [] if embedding_model else ["--no-model"]
        write_json(folder / "cost.json", cost_of(command, folder, WORKSHOP_EMBEDDING_MODEL=embedding_model))
    return read_rows(folder / "out.csv"), json.loads((folder / "cost.json").read_text("utf-8"))


def score(pairs):
    scores = [ndcg(found, record["subjects"]) for record, found in pairs]
    return {"records": len(scores), "ndcg": round(fmean(scores), 3)}


def ours(folder, data, embedding_model=""):
    rows, cost = run_command(folder, data, embedding_model)
    return score(zip(data.new, (row["suggested_subjects"].split(" || ") for row in rows), strict=True)) | cost


def annif(program, folder, data):
    folder.mkdir(parents=True, exist_ok=True)
    pairs, costs = run_annif(program, folder, data)
    seconds, megabytes = ([cost[unit] for cost in costs.values()] for unit in ("seconds", "megabytes"))
    return score(pairs) | {"seconds": round(sum(seconds), 1), "megabytes": max(megabytes), "steps": costs}


def chosen_by(model, row):
    """The five suggestions, with the model's choice in front."""
    numbers = dict(
        zip(*(row[f"suggested_{name}"].split(" || ") for name in ("labels", "subjects")), strict=True)
    )
    question = f"Title: {row['title']}\nAbstract: {row['abstract'][:200]}\nHeadings: {'; '.join(numbers)}"
    messages = [{"role": "system", "content": CHOOSE}, {"role": "user", "content": question}]
    schema = {"type": "array", "items": {"enum": list(numbers)}, "maxItems": 3}
    chosen = json.loads(Ollama(model).chat(Request(messages, format=schema)).content)
    return [numbers[label] for label in dict.fromkeys([*chosen, *numbers])]


def chat_trial(model, folder, data):
    rows = run_command(folder, data)[0][:CHOSEN_FOR]
    log = folder / "chosen.json"
    chosen = json.loads(log.read_text("utf-8")) if log.exists() else []
    for row in rows[len(chosen) :]:
        chosen.append(chosen_by(model, row))
        write_json(log, chosen)
    before = [row["suggested_subjects"].split(" || ") for row in rows]
    return {
        "Held out, the first records: no model": score(zip(data.new, before, strict=False)),
        f"Held out, the first records: {model} chooses": score(zip(data.new, chosen, strict=False)),
    }


def measure(arguments):
    """Each result with its name."""
    work, tuning = arguments.work.resolve(), subjects_data.held_out(arguments.folder)
    for name, title in {"dev": "TIB, dev", "dnb": "DNB"}.items():
        data = getattr(subjects_data, name)(arguments.folder)
        yield f"{title}: ours", ours(work / name, data)
        if arguments.annif:
            yield f"{title}: Annif", annif(arguments.annif.absolute(), work / f"annif-{name}", data)
    few = RecordSet(tuning.examples[:FEW], tuning.new[:TRIED], tuning.labels)
    yield f"Held out, {FEW} examples: no model", ours(work / "few", few)
    if model := arguments.embedding:
        some = few._replace(examples=tuning.examples[:SOME])
        yield f"Held out, {SOME} examples: no model", ours(work / "some", some)
        yield f"Held out, {SOME} examples: {model}", ours(work / "meaning", some, model)
    if arguments.chat:
        yield from chat_trial(arguments.chat, work / "held-out", tuning).items()


def table():
    rows = ["| Records and system | Scored | nDCG@5 | Processor time | Memory |", "|---|---|---|---|---|"]
    for name, run in json.loads(RESULTS.read_text("utf-8"))["runs"].items():
        cost = f"{run['seconds']:,.0f} s | {run['megabytes']:,} MB" if "seconds" in run else " | "
        rows.append(f"| {name} | {run['records']:,} | {run['ndcg']:.3f} | {cost} |")
    return "\n".join(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("folder", "work", "--annif"):
        parser.add_argument(name, type=Path)
    for name in ("--embedding", "--chat"):
        parser.add_argument(name)
    runs = json.loads(RESULTS.read_text("utf-8"))["runs"] if RESULTS.exists() else {}
    for name, run in measure(parser.parse_args()):
        runs[name] = run
        write_json(RESULTS, {"version": 1, "runs": runs})
    print(table())


if __name__ == "__main__":
    main()
