"""Making a great many records at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

MANY_OBJECTS = 100_000


@contextmanager
def in_bulk() -> Iterator[None]:
    """Keep the cycle collector away from what is made within.

    It would look it all over again and again, which doubles the time and holds up every other thread.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > MANY_OBJECTS:
            gc.freeze()
        if collecting:
            gc.enable()
