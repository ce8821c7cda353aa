"""The SPARQL guard's verdicts, and its speed beside rdflib's parseQuery.

python -m benchmarks.guard FOLDER    which holds real-queries.jsonl and w3c-syntax.jsonl
"""

import argparse
import statistics
from collections import Counter
from pathlib import Path

from benchmarks.common import load, markdown, read_jsonl, save, seconds, versions, versions_line
from workshop import guard as sparql
from workshop.errors import ToolError

REPEATS = 2
LARGE = {
    "1,500 items in VALUES": "SELECT * { VALUES ?item { " + "wd:Q1234567 " * 1500 + "} }",
    "2,490 numbers in IN (…)": "SELECT * { FILTER(?n IN (" + "1," * 2489 + "1)) }",
    "the same with a syntax error at its end": "SELECT * { FILTER(?n IN (" + "1," * 2490 + ")) }",
    "10 MB, refused for its size": "x" * 10_000_000,
}


def attempt(function, query):
    """What the function returns, or None for a refusal."""
    try:
        return function(query)
    except ToolError:
        return None


def milliseconds(function, query):
    return round(seconds(attempt, function, query) * 1000, 3)


def first_check(query):
    sparql._passes.cache_clear()
    return sparql.validate_sparql(query)


def verdicts(rows):
    counts = Counter()
    for row in rows:
        group = "static-rule" if row["why"] == "static-rule" else row["expect"]
        counts[group] += 1
        counts[f"{group} passed"] += attempt(sparql.validate_sparql, row["query"]) is not None
    return counts


def timings(queries):
    """For each query that plain rdflib can parse, the best of two runs of each step, taken in turns."""
    from rdflib.plugins.sparql.parser import parseQuery

    for query in queries:
        try:
            parseQuery(query)
        except Exception:  # rdflib raises several kinds on valid queries
            continue
        guarded = sparql.validate_sparql(query)
        steps = {
            "rdflib's `parseQuery` alone": (parseQuery, query),
            "`validate_sparql`": (first_check, query),
            "`validate_sparql` again, in the tool": (sparql.validate_sparql, guarded),
            "`prepare`": (sparql.prepare, guarded),
        }
        runs = [{name: milliseconds(*step) for name, step in steps.items()} for _ in range(REPEATS)]
        yield {name: min(run[name] for run in runs) for name in steps}


def summary(times):
    figures = statistics.median(times), statistics.quantiles(times, n=100)[-1], sum(times)
    return dict(zip(("median", "99th percentile", "total"), (round(one, 1) for one in figures), strict=True))


def measure(folder):
    real, w3c = read_jsonl(folder / "real-queries.jsonl"), read_jsonl(folder / "w3c-syntax.jsonl")
    first_call = milliseconds(sparql.validate_sparql, "ASK {}")
    timed = list(timings(row["query"] for row in real if row["expect"] == "allow"))
    return {
        "versions": versions(["rdflib", "pyparsing"]),
        "first_call": first_call,
        "verdicts": verdicts(real + w3c),
        "milliseconds": {name: summary([row[name] for row in timed]) for name in timed[0]},
        "timed": len(timed),
        "large": {name: milliseconds(first_check, query) for name, query in LARGE.items()},
    }


def table() -> str:
    results = load("guard")
    counts, timed = results["verdicts"], results["milliseconds"]
    peer, ours, *_ = (times["total"] for times in timed.values())
    groups = {"allow": "To be allowed", "reject": "To be refused", "static-rule": "Break only a static rule"}
    passed = [[name, counts[group], counts[f"{group} passed"]] for group, name in groups.items()]
    steps = [
        [name, f"{times['median']:.1f}", f"{times['99th percentile']:.1f}", f"{times['total'] / 1000:.2f}"]
        for name, times in timed.items()
    ]
    slow_cases = {"the first call, which loads rdflib": results["first_call"], **results["large"]}
    parts = [
        markdown(["Queries", "Number", "Passed"], passed),
        markdown(
            [f"On {results['timed']} real queries", "Median ms", "99th percentile ms", "Total s"], steps
        ),
        f"In total the whole guard is {peer / ours:.1f} times as fast as `parseQuery` alone.",
        markdown(["Slow cases", "ms"], [[name, f"{taken:,.0f}"] for name, taken in slow_cases.items()]),
        versions_line(results),
    ]
    return "\n\n".join(parts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    save("guard", measure(parser.parse_args().folder))
    print(table())
