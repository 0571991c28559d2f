"""Prints what the image needs besides our own source, so that it can be a layer of its own."""

import tomllib
from pathlib import Path

settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
project = settings["project"]
needed = settings["build-system"]["requires"] + project["dependencies"]
print(*needed, *project["optional-dependencies"]["dask"], sep="\n")
