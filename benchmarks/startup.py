"""Wall time of the commands that a new user runs first."""

from statistics import median
from tempfile import TemporaryDirectory

from measuring import figure, pursuit, row, table


def usual(arguments: str, **variables: str) -> str:
    return f"{figure(median(pursuit(arguments, **variables).seconds for _ in range(5)))} s"


if __name__ == "__main__":
    table("Command", "Measured", "Target")
    row("`pursuit --help`", usual("--help"), "0.3 s")
    with TemporaryDirectory() as cache:
        first = pursuit("play", PURSUIT_CACHE=cache)
        row("The first `pursuit play`, which compiles", f"{figure(first.seconds)} s", "30 s")
        row("`pursuit play`, warm and without animation", usual("play", PURSUIT_CACHE=cache), "3 s")
