"""Small transcripts, written by hand in Ollama's shape."""

import json

from workshop.checks import check_answer

SCHWARZENBACHS = {
    "118997718": "Schwarzenbach, Annemarie | 1908–1942 | Schriftstellerin; "
    "Journalistin; Bildjournalistin; Historikerin",
    "137527632": "Speerli, Annemarie | Künstlerin; Malerin",
    "1116557401": "Schwarzenbach, Bettina Elisabeth Annemarie | 1979–",
    "108127767X": "Schwarzenbach, Suzanne | 1906–1999 | Agrarwissenschaftlerin",
    "125457529": "Schwarzenbach, François | 1939– | Jurist",
}
ABEGGS = {
    "1048064077": "Abegg, Alfred | 1905–2002 | Politiker",
    "1051005183": "Abegg, Alfred | 1914–1998 | Politiker",
    "102633126": "Abegg, Lily | 1901–1974",
}


def asked(question):
    return [{"role": "user", "content": question}]


def call(tool, result, **arguments):
    content = result if isinstance(result, str) else json.dumps(result)
    return [
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [{"function": {"name": tool, "arguments": arguments}}],
        },
        {"role": "tool", "tool_name": tool, "content": content},
    ]


def search(hits, category="Individualisierte Person"):
    rows = [
        {"label": label, "id": f"https://d-nb.info/gnd/{gnd}", "category": category, "gnd": gnd}
        for gnd, label in hits.items()
    ]
    return call(
        "search_gnd", {"results": rows, "fixture": True, "source": "compiled from the fact sheet"}, name="…"
    )


LINKS = call(
    "linked_ids",
    {"results": [{"label": "Annemarie Schwarzenbach", "gnd": "118997718", "hls": "012274"}]},
    gnd="118997718",
)
SEARCHED = asked("Who is Annemarie Schwarzenbach?") + search(SCHWARZENBACHS)
CHAIN = asked("What is the HLS id of Annemarie Schwarzenbach?") + search(SCHWARZENBACHS) + LINKS


def marks(answer, messages):
    """The findings as short texts: "MISMATCH 1906"."""
    return [f"{finding.marker} {finding.value}" for finding in check_answer(answer, messages)]
