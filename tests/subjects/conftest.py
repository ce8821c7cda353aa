from tests.references.conftest import typing

__all__ = ["typing"]
