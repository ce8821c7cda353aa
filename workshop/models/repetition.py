"""Noticing that a model is stuck, so that nobody waits for the rest."""

REPEATS = 5
SHORTEST_RUN = 60
LONGEST_UNIT = 200


def without_repetition(text: str) -> str:
    """The text up to the second of the many repeats that it ends in, or all of it if it is not stuck."""
    for size in range(1, min(LONGEST_UNIT, len(text) // REPEATS) + 1):
        unit = text[-size:]
        if text.endswith(unit * max(REPEATS, SHORTEST_RUN // size)) and unit.strip(
            "-=_|: "
        ):  # not a ruled line
            end = len(text)
            while end > size and text[end - 1] == text[end - 1 - size]:
                end -= 1
            return text[:end]
    return text
