"""A floor under the figures on real rows. `python -m benchmarks.linking SHARED --misses` lists the misses."""

from benchmarks.linking import our_counts, read_sets

# The fewest right suggestions, the most wrong ones, and the fewest links.
FLOORS = {
    "persons": (489, 2, 61),
    "bodies": (92, 0, 0),
    "present": (592, 0, 204),
    "absent-undated": (0, 15, 0),
    "absent-dated": (0, 1, 0),
    "letters": (122, 0, 0),
    "letters-undated": (122, 0, 0),
}


def test_the_matcher_loses_nothing_on_real_rows_and_links_no_one_wrongly(shared):
    groups = our_counts(read_sets(shared))
    for group, (right, wrong, links) in FLOORS.items():
        counts = groups[group]
        assert counts["right"] >= right and counts["wrong"] <= wrong, (group, counts)
        assert counts["linked"] >= links and not counts["wrong_links"], (group, counts)
