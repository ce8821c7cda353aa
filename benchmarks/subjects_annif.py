"""Annif as its authors advise: Omikuji Bonsai for each language, in an ensemble with MLLM for German."""

import json

from benchmarks.common import cost_of
from workshop.files import write_json
from workshop.records.record import GND_URI

STEMMERS = {"de": "german", "en": "english"}
MLLM_RECORDS, WEIGHING_RECORDS, TRIALS = 2000, 300, 40
PROJECT = """
[{backend}-{language}]
name={backend}-{language}
backend={backend}
language={language}
vocab=gnd(de)
analyzer=snowball({stemmer})
limit=100
"""
SETTINGS = {
    "omikuji": "cluster_balanced=False\ncluster_k=100\nmax_depth=3\n",
    "mllm": "",
    "ensemble": "sources=omikuji-{language},mllm-{language}\n",
}
# NLTK's sentence splitter without its list of abbreviations, so that nothing has to be downloaded.
EMPTY_PUNKT = """
import os
from nltk.tokenize.punkt import PunktParameters, save_punkt_params
os.makedirs("nltk/tokenizers/punkt_tab/english", exist_ok=True)
save_punkt_params(PunktParameters(), "nltk/tokenizers/punkt_tab/english")
"""


def write_corpus(path, records):
    with path.open("w", encoding="utf-8") as file:
        for record in records:
            text = " ".join(f"{record['title']}. {record['abstract']}".split())
            print(text, " ".join(f"<{GND_URI}{one}>" for one in record["subjects"]), sep="\t", file=file)


def prepare(annif, folder, data, languages):
    (folder / "nltk").mkdir(exist_ok=True)
    cost_of([annif.with_name("python"), "-c", EMPTY_PUNKT], folder, NLTK_DATA=str(folder / "nltk"))
    vocabulary = "".join(f"<{GND_URI}{number}>\t{label}\n" for number, label in data.labels.items())
    (folder / "gnd.tsv").write_text(vocabulary, "utf-8")
    projects = [
        (PROJECT + more).format(backend=backend, language=language, stemmer=STEMMERS[language])
        for language in languages
        for backend, more in SETTINGS.items()
    ]
    (folder / "projects.cfg").write_text("".join(projects), "utf-8")


def run_annif(annif, folder, data):
    """Each new record with Annif's five headings, and each step's cost. Finished steps are not repeated."""
    languages = sorted({record["lang"] for record in data.new})
    prepare(annif, folder, data, languages)
    log = folder / "costs.json"
    costs = json.loads(log.read_text("utf-8")) if log.exists() else {}

    def step(name, *arguments):
        if name not in costs:
            costs[name] = cost_of([annif, *arguments], folder, NLTK_DATA=str(folder / "nltk"))
            write_json(log, costs)

    step("vocabulary", "load-vocab", "gnd", "gnd.tsv", "--language", "de")
    pairs = [pair for language in languages for pair in one_language(step, folder, data, language)]
    return pairs, costs


def one_language(step, folder, data, language):
    examples = [record for record in data.examples if record["lang"] == language]
    new = [record for record in data.new if record["lang"] == language]
    spread = len(examples) // WEIGHING_RECORDS
    weighing, training = examples[::spread], [one for n, one in enumerate(examples) if n % spread]
    lexical = training[:: max(1, len(training) // MLLM_RECORDS)]
    for name, records in {"omikuji": training, "mllm": lexical, "weighing": weighing, "new": new}.items():
        write_corpus(folder / f"{name}-{language}.tsv", records)
    project, out, options = f"omikuji-{language}", f"out-{language}.jsonl", []
    step(project, "train", project, f"{project}.tsv", "--jobs", "1")
    if language == "de":  # MLLM matches labels, and the GND's are German
        step("mllm-de", "train", "mllm-de", "mllm-de.tsv", "--jobs", "1")
        project, trials = "ensemble-de", "trials-de.tsv"
        weighing_options = ["--trials", TRIALS, "--metric", "NDCG@5", "--results-file", trials]
        step("weighing-de", "hyperopt", project, "weighing-de.tsv", *weighing_options)
        options = ["--backend-param", best_sources(folder / trials)]
    options += ["--limit", 5, "--output", out]
    step(f"suggesting-{language}", "index", project, f"new-{language}.tsv", *options)
    lines = (folder / out).read_text("utf-8").removesuffix("\n").split("\n")
    found = [[one["uri"].removeprefix(GND_URI) for one in json.loads(line)["results"]] for line in lines]
    return zip(new, found, strict=True)


def best_sources(trials):
    header, *rows = [line.split("\t") for line in trials.read_text("utf-8").splitlines()]
    best = max(rows, key=lambda row: float(row[1]))
    weights = [f"{source}:{weight}" for source, weight in zip(header[2:], best[2:], strict=True)]
    return f"ensemble.sources={','.join(weights)}"
