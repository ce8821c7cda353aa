"""The references of the benchmark, and what counts as a right field."""

import re
from random import Random
from xml.etree import ElementTree

SETS = {"sealed": slice(0, 60), "tuning": slice(60, 120), "rest": slice(120, None)}
SEEN_BEFORE_SEALING = 5
YEAR = r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)"
NOT_COUNTED = {
    "author": "and und et al ed eds editor editors hrsg hg",
    "source": "in the",
    "volume": "vol volume v bd band t",
    "pages": "p pp page pages s",
}


def cases(folder, name):
    """Each reference as a list of (field, text)."""
    sequences = list(ElementTree.parse(folder / "core.xml").getroot())[SEEN_BEFORE_SEALING:]
    Random(7).shuffle(sequences)
    return [[(part.tag, part.text or "") for part in sequence] for sequence in sequences[SETS[name]]]


def text_of(case):
    return " ".join(" ".join(text for _, text in case).split())


def accepted(case):
    """For each field, the values that count as right. An addition such as "pp." does not count."""

    def labelled(*fields):
        return [text for field, text in case if field in fields]

    volumes, sources = labelled("volume"), labelled("journal", "publisher", "container-title", "source")
    # Many references have the year or the pages inside the volume: "2002;11:368-77".
    years = re.findall(YEAR, " ".join(labelled("date") or volumes))
    volumes = [re.sub(rf"^\W*{YEAR}[^;]*;", "", volume) for volume in volumes]
    pages = labelled("pages") or re.findall(r"[:,)] ?(\d+ ?[-–]+ ?\d+)\W*$", " ".join(volumes))
    if extent := [text for text in pages if re.search(r"\d+ ?(p|pp|S|pages)\W*$", text)]:
        pages = ["", *extent]
    makers = labelled("editor", "director", "producer")
    right = {
        "author": labelled("author") or ["", *makers, " ".join(makers)],
        "title": labelled("title"),
        "year": years,
        "source": sources,
        "volume": volumes + [number for volume in volumes for number in re.findall(r"\d+", volume)[:1]],
        "pages": pages,
    }
    return {field: {comparable(field, value) for value in values or [""]} for field, values in right.items()}


def comparable(field, value):
    """Its words in order, whatever their letter case and the punctuation."""
    words = re.findall(r"[^\W\d_]+|\d+", value.casefold())
    if field == "year":
        return tuple(re.findall(YEAR, value)[:1] or words)
    return tuple(word for word in words if word not in NOT_COUNTED.get(field, "").split())


def wrong_fields(case, values):
    return [field for field, right in accepted(case).items() if comparable(field, values[field]) not in right]


def invented_fields(case, values):
    """Those with a word or number that the reference does not have."""
    present = set(comparable("", text_of(case)))
    return [field for field, value in values.items() if not present.issuperset(comparable(field, value))]
