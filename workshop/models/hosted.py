"""Hosted models, each through its maker's SDK. One is used only when the person names it."""

import os
from importlib import import_module
from typing import Literal

from workshop.errors import ModelError
from workshop.models.interface import OnText, Reply, Request
from workshop.models.providers import PROVIDERS, Account
from workshop.models.shapes import Thoughts
from workshop.waiting import waited

__all__ = ["PROVIDERS", "Hosted"]


class Hosted:
    origin: Literal["live", "replayed", "scripted"] = "live"

    def __init__(self, name: str) -> None:
        self.name = name
        self.provider, _, self.model = name.partition(":")
        self.thoughts: Thoughts = {}

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        module, variable, ask = PROVIDERS[self.provider]
        if not self.model:
            raise ModelError(f"Name the model after the colon: {self.provider}:MODEL")
        if not (key := os.environ.get(variable, "").strip()):
            raise ModelError(f"{self.name} needs a key in the environment variable {variable}.")
        try:
            sdk = import_module(module)
        except ImportError:
            raise ModelError(
                f'{self.name} needs its SDK. In the project, run: pip install ".[{self.provider}]"'
            ) from None
        try:
            reply = waited(lambda: ask(Account(sdk, key, self.model, self.thoughts), request))
        except Exception as error:
            # Services quote a wrong key, whole or in part, so no word that holds a piece of it is kept.
            words = ["[key]" if key[:7] in word or key[-4:] in word else word for word in str(error).split()]
            raise ModelError(f"{self.name} failed: {' '.join(words)[:400]}") from None
        if on_text and reply.content:
            on_text(reply.content)
        return reply
