"""Reference policies: the samples in tests/vectors, or the full files in PURSUIT_VECTORS."""

import json
import os
from pathlib import Path


def reference_vectors(name):
    folder = Path(os.environ.get("PURSUIT_VECTORS") or Path(__file__).parents[1] / "vectors")
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]
