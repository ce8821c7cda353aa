import csv

import pytest

from workshop.linking import link_names


@pytest.fixture
def link(tmp_path):
    """Saves the text as names.csv and links it. Gives the result."""

    def run(text, out="linked.csv", **options):
        source = tmp_path / "names.csv"
        source.write_bytes(text if isinstance(text, bytes) else text.encode())
        return link_names(source, "name", tmp_path / out, **{"use_model": False, **options})

    return run


@pytest.fixture
def saved(tmp_path):
    """The rows of a written CSV file."""

    def read(name="linked.csv", separator=","):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter=separator))

    return read


@pytest.fixture
def typing(monkeypatch):
    """The person types these answers, and then the input ends. An exception is raised in its turn."""

    def type_in(*answers):
        remaining = iter(answers)

        def answer(prompt):
            typed = next(remaining, EOFError())
            if isinstance(typed, BaseException):
                raise typed
            return typed

        monkeypatch.setattr("builtins.input", answer)

    return type_in
