"""Herding under docker compose, beside local processes. It uses the image that is already built."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import SEED, figure, pursuit, row, table

from pursuit import load_scenario

MORE_RUNS = 25


def works(*command: str) -> bool:
    found = shutil.which(command[0])
    return bool(found) and not subprocess.run(command, capture_output=True).returncode


def seconds(arguments: str) -> float:
    """A launch in a project of its own, which is then removed."""
    with TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).parents[1] / "docker-compose.yml", folder)
        project = f"pursuit-benchmark-{os.getpid()}"

        def compose(arguments: str) -> None:
            command = ["docker", "compose", "--project-name", project, *arguments.split()]
            variables = os.environ | {"PURSUIT_SEED": SEED}
            subprocess.run(
                command, cwd=folder, env=variables, input=b"", capture_output=True, check=True
            )

        try:
            start = time.perf_counter()
            compose(arguments)
            return time.perf_counter() - start
        finally:
            compose("down --volumes --timeout 0")


def main() -> None:
    if not (works("docker", "info") and works("docker", "compose", "version")):
        print("\nSkipped: there is no Docker engine with `docker compose`.")
    elif not works("docker", "image", "inspect", "adhoc-pursuit"):
        print("\nSkipped: there is no image. `docker compose build` makes it.")
    else:
        table("One herding match", "Measured")
        row("`pursuit play`", f"{figure(pursuit(f'play --seed {SEED}').seconds)} s")
        row("`docker compose up`", f"{figure(seconds('up --exit-code-from world'))} s")
        one, more = (seconds(f"run --rm -T world --runs {runs}") for runs in (1, 1 + MORE_RUNS))
        step = (more - one) / MORE_RUNS / load_scenario("herding").steps
        row("A step between containers, speaking included", f"{figure(step * 1000)} ms")


if __name__ == "__main__":
    main()
