"""Wall time of the commands that a new user runs first."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median


def seconds(arguments: str, **variables: str) -> float:
    command = [sys.executable, "-m", "pursuit", *arguments.split()]
    start = time.perf_counter()
    subprocess.run(command, env={**os.environ, **variables}, check=True, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        print(f"first play, compiling  {seconds('play', PURSUIT_CACHE=cache):6.2f} s   target 30")
        warm = median(seconds("play", PURSUIT_CACHE=cache) for _ in range(5))
        print(f"warm play              {warm:6.2f} s   target 3")
    print(
        f"--help                 {median(seconds('--help') for _ in range(5)):6.2f} s   target 0.3"
    )
