import pytest


@pytest.fixture
def typing(monkeypatch):
    """Call it with what the person types. After that, nobody is there."""

    def answer(*answers):
        waiting = list(answers)

        def typed(prompt):
            if not waiting:
                raise EOFError
            return waiting.pop(0)

        monkeypatch.setattr("builtins.input", typed)

    return answer
