"""Commands that run an agent in a container, where it has its stdin and stdout and nothing else."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from pursuit.containers.engine import declared_volumes
from pursuit.containers.keeper import ENTRY

DEFAULT_IMAGE = "adhoc-pursuit-sandbox"
LABEL = "adhoc-pursuit.agent"
_SCRATCH = "rw,exec,nosuid,nodev,size=64m,mode=1777"


class Sandbox(Struct, frozen=True, kw_only=True):
    """The limits of one agent. `image` serves those that bring files and no image of their own."""

    image: str = DEFAULT_IMAGE
    cpus: Annotated[float, Meta(ge=0.01)] = 1.0
    memory_mb: Annotated[int, Meta(ge=16)] = 1024
    processes: Annotated[int, Meta(ge=8)] = 128


@dataclass(frozen=True)
class Container:
    """`arguments` to run in `image`, with copies of `files` by their names in /entry."""

    image: str
    sandbox: Sandbox
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, Path], ...] = ()
    folder: str = ENTRY

    def command(self) -> list[str]:
        """Its stdio and exit code are the container's, and the container cannot outlive it."""
        options = _options(self.sandbox, {"/tmp", *declared_volumes(self.image)} - {ENTRY})
        if self.arguments:
            options += ["--volume", ENTRY, "--workdir", self.folder, "--entrypoint", ""]
        files = {name: str(path.resolve()) for name, path in self.files}
        keeper = sys.executable, "-P", "-m", "pursuit.containers.keeper", json.dumps(files)
        return [*keeper, *options, "--", self.image, *self.arguments]


def image_command(image: str, sandbox: Sandbox | None = None) -> list[str]:
    """Run an image's own entry point."""
    return Container(image, sandbox or Sandbox()).command()


def _options(sandbox: Sandbox, scratch: set[str]) -> list[str]:
    return [
        "--interactive",
        "--init",
        "--read-only",
        "--no-healthcheck",
        "--network=none",
        "--user=65534:65534",
        "--cap-drop=ALL",
        "--security-opt=no-new-privileges",
        "--log-driver=none",  # or an agent's prints could fill the host's disk
        f"--label={LABEL}",
        f"--cpus={sandbox.cpus}",
        f"--memory={sandbox.memory_mb}m",
        f"--memory-swap={sandbox.memory_mb}m",
        f"--pids-limit={sandbox.processes}",
        "--env=PURSUIT_CONNECT=stdio",
        "--env=HOME=/tmp",
        "--env=PYTHONUNBUFFERED=1",
        "--env=OPENBLAS_NUM_THREADS=1",
        # A volume that the image declares would be the host's disk, without any limit.
        *(f"--tmpfs={folder}:{_SCRATCH}" for folder in sorted(scratch)),
    ]
