"""Runs every benchmark, or those named, one after another: python benchmarks/run.py [NAME ...]"""

import os
import subprocess
import sys
import time
from pathlib import Path

from measuring import pursuit

# The sections of docs/performance.md.
SECTIONS = {
    "startup": "Start-up",
    "classic": "Classic, beside the author's C++",
    "herding": "Herding",
    "analysis": "Measures and two-predator games",
    "wire": "Over the wire",
    "starters": "Other languages",
    "environments": "Environments",
    "scaling": "Larger jobs",
    "tournament": "Tournaments",
    "compose": "Compose",
    "viewer": "The viewer",
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(SECTIONS):
        sys.exit(f"no benchmark {', '.join(unknown)}. Valid: {', '.join(SECTIONS)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command line sets it
    began, failed = time.monotonic(), []
    if not names:
        pursuit("compile")
    for name in names or SECTIONS:
        print(f"\n## {SECTIONS[name]}", flush=True)
        start = time.monotonic()
        if subprocess.run([sys.executable, Path(__file__).with_stem(name)]).returncode:
            failed.append(name)
        print(f"({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)
    print(f"(all took {(time.monotonic() - began) / 60:.1f} minutes)", file=sys.stderr)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
