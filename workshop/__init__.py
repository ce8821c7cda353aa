"""Put a small local model to work on library authority data, without trusting it."""

MODEL: str
"""The model's name, as the settings have it at the moment of the import."""


def __getattr__(name: str) -> str:
    if name == "MODEL":
        from workshop import settings

        return settings.model()
    raise AttributeError(f"module 'workshop' has no attribute {name!r}")
