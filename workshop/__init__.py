"""Put a small local model to work on library authority data, without trusting it."""

MODEL: str
"""The model's name, as the settings and Ollama have it at the moment of the import."""


def __getattr__(name: str) -> str:
    if name == "MODEL":
        from workshop.models import model_name

        return model_name()
    raise AttributeError(f"module 'workshop' has no attribute {name!r}")
