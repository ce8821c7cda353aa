"""`workshop serve` beside lobid's rule on our records, csv-reconcile and datasette-reconcile.

python -m benchmarks.linking_service SHARED PEERS

SHARED is the folder of `benchmarks.linking`. PEERS is the bin folder of an environment with csv-reconcile,
datasette, datasette-reconcile and sqlite-utils.
"""

import argparse
import json
import math
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import requests

from benchmarks.common import load, markdown, read_jsonl, save, workshop, write_csv
from benchmarks.linking import GROUPS, copy_of, read_sets
from benchmarks.linking_lobid import member, tokens
from benchmarks.linking_names import Population, table_rows
from workshop.files import write_json
from workshop.sources.local.lobid_rows import read_member

RECORDS, NAMES, SLOW_NAMES, BATCH, SEED = 100_000, 2000, 20, 10, 23
COMPARED = ("persons", "bodies", "present", "letters-undated")
LIFE = re.compile(r"[,(] ?\D{0,4}\d.*")


class LobidsRule:
    """Every word must match. BM25 ranks, with the heading at 4 and a variant at 2, and a property adds 5."""

    def __init__(self, members):
        self.records = sorted(map(read_member, members), key=lambda one: one.gnd)  # ties fall as ours do
        self.fields = [(4, [tokens(one.name) for one in self.records])]
        self.fields += [(2, [tokens(" ".join(one.names[1:])) for one in self.records])]
        self.holding = defaultdict(set)
        for _, texts in self.fields:
            for place, words in enumerate(texts):
                for word in words:
                    self.holding[word].add(place)
        self.lengths = [sum(map(len, texts)) / max(1, sum(map(bool, texts))) for _, texts in self.fields]

    def first(self, query):
        words = tokens(query["query"])
        places = set.intersection(*(self.holding[word] for word in words)) if words else ()
        places = [place for place in sorted(places) if self.records[place].type in query["type"]]
        best = max(places, key=lambda place: self.score(place, words, query), default=None)
        return "" if best is None else self.records[best].gnd

    def score(self, place, words, query):
        record = self.records[place]
        dates = {"dateOfBirth": record.birth, "dateOfDeath": record.death}
        boost = 5 * sum(dates[one["pid"]].startswith(one["v"]) for one in query["properties"])
        score = boost + sum(self.bm25(place, word) for word in words)
        return score / 10 if "undifferentiated" in record.values("form") else score

    def bm25(self, place, word):
        holding = len(self.holding[word])
        rarity = math.log(1 + (len(self.records) - holding + 0.5) / (holding + 0.5))
        scores = []
        for (weight, texts), usual in zip(self.fields, self.lengths, strict=True):
            count = texts[place].count(word)
            scores.append(weight * 2.2 * count / (count + 0.3 + 0.9 * len(texts[place]) / (usual or 1)))
        return rarity * max(scores)


def as_query(row):
    """As after tidying in OpenRefine: a person's years are properties, and no part of the name."""
    if row["type"] != "Person":
        return {"query": row["name"], "type": ["CorporateBody", "ConferenceOrEvent"], "properties": []}
    life = found[0] if (found := LIFE.search(row["name"])) else ""
    halves = dict(zip(("dateOfBirth", "dateOfDeath"), re.split("[-–]", life), strict=False))
    years = {id: found[0] for id, half in halves.items() if (found := re.search(r"\d{4}", half))}
    types = ["Person", "CorporateBody"] if row.get("group", "").startswith("letters") else ["Person"]
    properties = [{"pid": id, "v": year} for id, year in years.items()]
    return {"query": row["name"].removesuffix(life).strip(), "type": types, "properties": properties}


@contextmanager
def running(command, path, folder=None):
    """A server on a free port, which `command(port)` starts. Gives its address and its process."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    url, quiet = f"http://127.0.0.1:{port}{path}", subprocess.DEVNULL
    process = psutil.Popen(list(map(str, command(port))), cwd=folder, stdout=quiet, stderr=quiet)
    try:
        while not answers(url):
            if process.poll() is not None:
                sys.exit(f"{command(port)} ended.")
            time.sleep(0.2)
        yield url, process
    finally:
        process.kill()
        process.wait()


def answers(url):
    with suppress(requests.ConnectionError):
        return requests.get(url).ok


def ours():
    return running(lambda port: workshop("serve", "--port", port), "/reconcile")


def first_candidates(url, queries):
    """In batches of ten, as OpenRefine sends them."""
    numbers = []
    with requests.Session() as session:
        for start in range(0, len(queries), BATCH):
            batch = {f"q{n}": query for n, query in enumerate(queries[start : start + BATCH])}
            reply = session.post(url, {"queries": json.dumps(batch)})
            reply.raise_for_status()
            results = [reply.json()[name]["result"] for name in batch]
            numbers += [result[0]["id"] if result else "" for result in results]
    return numbers


def errors(shared):
    groups = defaultdict(Counter)
    for rows, files in read_sets(shared):
        rows = [row for row in rows if row["group"] in COMPARED]
        queries, rule = list(map(as_query, rows)), LobidsRule(read_jsonl(*files))
        with copy_of(files), ours() as (url, _):
            numbers = first_candidates(url, queries)
        for row, query, number in zip(rows, queries, numbers, strict=True):
            known = row["known"]
            groups[row["group"]].update(rows=1, ours=number != known, lobid=rule.first(query) != known)
    return {group: {key: int(count) for key, count in counts.items()} for group, counts in groups.items()}


def timed(server, rows):
    """Each is given the bare name and no property, as the peers take a property for a filter."""
    queries = [{"query": as_query(row)["query"], "type": row["type"]} for row in rows]
    with server as (url, process):
        first_candidates(url, queries[-1:])
        before = sum(process.cpu_times()[:2])
        numbers = first_candidates(url, queries)
        seconds = sum(process.cpu_times()[:2]) - before
    right = sum(number.partition("/")[0] == row["known"] for number, row in zip(numbers, rows, strict=True))
    present = sum(row["known"] != "0" for row in rows)
    return {"names": len(rows), "cpu_seconds": round(seconds, 2), "right": right / present}


def write_records(records, folder):
    """For the peers, each variant is a line of its own."""
    (folder / "dump.jsonl").write_text("\n".join(json.dumps(member(one)) for one in records), "utf-8")
    lines = [(f"{one.gnd}/{n}", name, one.type) for one in records for n, name in enumerate(one.names)]
    write_csv(folder / "gnd.csv", ("id", "name", "type"), lines)


def datasette(peers, folder):
    for step in (
        "insert gnd.db gnd gnd.csv --csv --pk id --no-detect-types",
        "enable-fts gnd.db gnd name --tokenize unicode61",
    ):
        subprocess.run([peers / "sqlite-utils", *step.split()], cwd=folder, check=True, capture_output=True)
    plugin = {"datasette-reconcile": {"id_field": "id", "name_field": "name", "type_field": "type"}}
    write_json(folder / "metadata.json", {"databases": {"gnd": {"tables": {"gnd": {"plugins": plugin}}}}})
    command = [peers / "datasette", "-i", "gnd.db", "-m", "metadata.json", "-p"]
    return running(lambda port: [*command, port], "/gnd/gnd/-/reconcile", folder)


def csv_reconcile(peers, folder):
    def command(port):
        (folder / "config.py").write_text(
            f"SERVER_NAME = '127.0.0.1:{port}'\nCSVENCODING = 'utf-8'\n", "utf-8"
        )
        return [peers / "csv-reconcile", "run", "--init-db", "--config", "config.py", "gnd.csv", "id", "name"]

    return running(command, "/reconcile", folder)


def speed(peers):
    population = Population(RECORDS, SEED)
    records = list(population.records())
    rows = table_rows(population, records, NAMES)
    with tempfile.TemporaryDirectory() as name:
        write_records(records, folder := Path(name))
        with copy_of([folder / "dump.jsonl"]):
            return {
                "workshop serve": timed(ours(), rows),
                "datasette-reconcile": timed(datasette(peers, folder), rows),
                "csv-reconcile": timed(csv_reconcile(peers, folder), rows[:SLOW_NAMES]),
            }


def table():
    results = load("linking_service")
    groups = {GROUPS[group]: counts for group, counts in results["errors"].items()}
    groups["All"] = {key: sum(one[key] for one in groups.values()) for key in ("rows", "ours", "lobid")}
    wrong = [[name, one["rows"], one["ours"], one["lobid"]] for name, one in groups.items()]
    rates = [
        [name, f"{one['names']:,}", f"{one['names'] / one['cpu_seconds']:,.1f}", f"{one['right']:.0%}"]
        for name, one in results["speed"].items()
    ]
    accuracy = markdown(["Rows", "Number", "First candidate wrong or missing", "By lobid's rule"], wrong)
    pace = markdown(["Service", "Names", "Names a CPU second", "First candidate right"], rates)
    return f"{accuracy}\n\n{pace}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("peers", type=Path)
    arguments = parser.parse_args()
    results = {"version": 2, "errors": errors(arguments.shared), "speed": speed(arguments.peers.absolute())}
    save("linking_service", results)
    print(table())


if __name__ == "__main__":
    main()
