"""Runs every benchmark, or those named, one after another: python benchmarks/run.py [NAME ...]"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__)
    names = sys.argv[1:] or sorted(file.stem for file in here.parent.glob("*.py") if file != here)
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, here.with_stem(name)]).returncode:
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
