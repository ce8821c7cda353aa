"""Waiting for work that blocks, in a way that a deadline, Ctrl-C or a notebook's Stop button can end."""

import math
import threading
import time
from collections.abc import Callable
from typing import TypeVar

# Windows delivers an interrupt only between two waits, never during a read from a socket.
SLICE_SECONDS = 0.05
Result = TypeVar("Result")


def wait_for(work: Callable[[], Result], deadline: float = math.inf) -> Result:
    """Run `work` and return its result.

    Raises TimeoutError when `time.monotonic()` passes the deadline. The work then goes on in the background.
    """
    from concurrent.futures import Future, wait

    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], SLICE_SECONDS).done:
        if time.monotonic() > deadline:
            raise TimeoutError
    return outcome.result()
