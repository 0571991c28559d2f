"""Less garbage collection, for commands that load Numba and its great many objects."""

import atexit
import gc


def collect_less() -> None:
    """Collect rarely, which saves a tenth of a first compile, and not at all on exit.

    Not for a process that runs users' code: a file that it left open would go unflushed.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
