"""pyoxigraph as a second reader. It parses by running a query, so it is never given a SERVICE."""

import pyoxigraph

from workshop.guard import WIKIDATA_PREFIXES


def run(query, store=None):
    """The results on a store in memory, which is empty unless one is given."""
    assert "service" not in query.lower()
    store = pyoxigraph.Store() if store is None else store
    return store.query(query, prefixes=WIKIDATA_PREFIXES, base_iri="http://example.org/")


def parses(query):
    try:
        run(query)
    except SyntaxError:
        return False
    except RuntimeError:  # it parsed, and calls a function that this engine lacks
        pass
    return True
