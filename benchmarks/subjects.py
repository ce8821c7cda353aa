"""Subject headings: `workshop subjects` beside Annif, and what a model adds.

python -m benchmarks.subjects FOLDER WORK [--sets dev dnb] [--annif PROGRAM] [--embedding NAME] [--chat NAME]

FOLDER has train.jsonl.gz, dev.jsonl.gz, headings.tsv.gz and dnb/. WORK keeps the finished steps: empty it to
measure afresh. Results of parts that are not named stay as they are. Runs on Linux.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from benchmarks import subjects_data
from benchmarks.common import cost_of, load, markdown, read_csv, save, workshop
from benchmarks.subjects_annif import run_annif
from workshop.files import write_json
from workshop.models import Ollama, Request
from workshop.subjects import ndcg
from workshop.tables import write_table

SETS = {
    "dev": "TIB dev",
    "dnb": "DNB",
    "dnb_small": "DNB, small vocabulary",
    "english": "Small English sample",
    "ten_examples": "Ten examples",
}
CHOSEN_FOR = 30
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
        command = workshop(*arguments.split())
        command += [] if embedding_model else ["--no-model"]
        write_json(folder / "cost.json", cost_of(command, folder, WORKSHOP_EMBEDDING_MODEL=embedding_model))
    return read_csv(folder / "out.csv"), json.loads((folder / "cost.json").read_text("utf-8"))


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
    question = f"Title: {row['title']}\nHeadings: {'; '.join(numbers)}"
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
    yield "DNB, first titles: no model", score(zip(data.new, before, strict=False))
    yield f"DNB, first titles: {model} chooses", score(zip(data.new, chosen, strict=False))


def measure(name, given):
    """Each result with its name."""
    work, data = given.work.resolve(), getattr(subjects_data, name)(given.folder)
    yield f"{SETS[name]}: ours", ours(work / name, data)
    if given.annif:
        yield f"{SETS[name]}: Annif", annif(given.annif.absolute(), work / f"annif-{name}", data)
    if model := given.embedding:  # without its cost, most of which arises in Ollama
        result = ours(work / f"meaning-{name}", data, model)
        yield f"{SETS[name]}: ours with {model}", {key: result[key] for key in ("records", "ndcg")}
    if given.chat and name == "dnb":
        yield from chat_trial(given.chat, work / name, data)


def table():
    rows = []
    for name, run in load("subjects")["runs"].items():
        cost = [f"{run['seconds']:,.0f} s", f"{run['megabytes']:,} MB"] if "seconds" in run else ["", ""]
        rows.append([name, f"{run['records']:,}", f"{run['ndcg']:.3f}", *cost])
    return markdown(["Records and system", "Scored", "nDCG@5", "Processor time", "Memory"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("folder", "work", "--annif"):
        parser.add_argument(name, type=Path)
    for name in ("--embedding", "--chat"):
        parser.add_argument(name)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    given = parser.parse_args()
    for set_name in given.sets:
        for name, run in measure(set_name, given):
            runs = load("subjects").get("runs", {})
            save("subjects", {"version": 1, "runs": dict(sorted((runs | {name: run}).items()))})
    print(table())


if __name__ == "__main__":
    main()
