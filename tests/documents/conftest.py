from pathlib import Path

import pytest


@pytest.fixture
def files():
    return Path(__file__).parent / "files"
