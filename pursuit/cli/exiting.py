"""A quicker end for commands that have loaded Numba."""

import atexit
import gc


def exit_quickly() -> None:
    """Skip the interpreter's last garbage collections, which take 0.15 s over Numba's objects.

    Not for a process that runs users' code: a file that it left open would go unflushed.
    """
    atexit.register(gc.freeze)
