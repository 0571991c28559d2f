"""Questions for the Docker engine, asked before a launch so that no agent is blamed for them."""

import json
import logging
import subprocess
from functools import lru_cache

from pursuit.protocols.errors import HostFault, PursuitError


def image_id(image: str) -> str:
    """What the image's name stands for now. It changes when the image is rebuilt."""
    return _inspect(image, "{{.Id}}")


@lru_cache(maxsize=256)
def declared_volumes(image: str) -> tuple[str, ...]:
    return tuple(json.loads(_inspect(image, "{{json .Config}}")).get("Volumes") or ())


def _inspect(image: str, template: str) -> str:
    found = _docker("image", "inspect", "--format", template, "--", image)
    if not found.returncode:
        return found.stdout.strip()
    if (engine := _docker("version")).returncode:
        raise HostFault(f"the Docker engine does not answer: {engine.stderr.strip()}")
    if image.startswith("adhoc-pursuit"):
        # Ours are built from the clone. A registry's image of the same name is a stranger's.
        raise PursuitError(f"there is no image {image}: build it as docs/docker.md says")
    logging.getLogger("pursuit").warning("Pulling the image %s.", image)
    if (pulled := _docker("pull", "--quiet", "--", image)).returncode:
        raise PursuitError(f"there is no image {image} here, and: {pulled.stderr.strip()}")
    return _inspect(image, template)


def _docker(*arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            ["docker", *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
    except FileNotFoundError:
        raise PursuitError("running an agent in a container needs Docker: install it") from None
