"""Put a small local model to work on library authority data, without trusting it."""

from workshop import settings

MODEL: str
"""The model's name, read from the settings at the moment of the import."""


def __getattr__(name: str) -> str:
    if name == "MODEL":
        return settings.model()
    raise AttributeError(f"module 'workshop' has no attribute {name!r}")
