"""Python's garbage collector, set for a command that runs once and ends."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Imports and syntax trees make many objects and little garbage. At Python's own 700, looking
# through them takes a tenth of the time. Far more would let dead trees pile up in `mine`.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Also a decorator. Put it above those that import or read anything."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # the system frees it all at once
    try:
        yield
    finally:
        gc.set_threshold(*usual)
