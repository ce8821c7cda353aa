"""What the benchmarks share: reading data, timing, keeping results, and Markdown tables."""

import csv
import gzip
import json
import os
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

from workshop.files import write_json

RESULTS = Path(__file__).parent / "results"
# Linux counts a parent's memory toward its child's peak, so a small process starts the command.
STARTER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def read_jsonl(*paths):
    """The value on each line of these files, which may be packed with gzip."""
    texts = (gzip.decompress(one.read_bytes()) if one.suffix == ".gz" else one.read_bytes() for one in paths)
    return [json.loads(line) for text in texts for line in text.splitlines()]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def load(name):
    """The results that were saved under this name. Empty if there are none yet."""
    path = RESULTS / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def save(name, results):
    write_json(RESULTS / f"{name}.json", results)


def seconds(work, *arguments):
    """The processor time of one call."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def best_seconds(contenders, *arguments, repeats=3):
    """The shortest time of each function, by its name. They take turns."""
    rounds = [{name: seconds(work, *arguments) for name, work in contenders.items()} for _ in range(repeats)]
    return {name: min(times[name] for times in rounds) for name in contenders}


def cost_of(command, folder=None, **environment):
    """The processor time and the peak memory of a command, on one thread. Runs on Linux."""
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", STARTER, *map(str, command)],
        cwd=folder,
        env={**os.environ, **threads, **environment},
    )
    taken, megabytes = map(float, printed.split())
    return {"seconds": round(taken, 2), "megabytes": round(megabytes)}


def workshop(*arguments):
    """The command line that runs `workshop` with this Python."""
    return [sys.executable, "-m", "workshop", *arguments]


def versions(packages):
    return {package: version(package) for package in packages}


def versions_line(results):
    return f"Versions: {', '.join(f'{name} {number}' for name, number in results['versions'].items())}."


def markdown(header, rows, heading=""):
    """A table, under its heading if it has one."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows]]
    return "\n".join([f"**{heading}**", "", *lines] if heading else lines)
