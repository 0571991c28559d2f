"""The process that stands for a container: `keeper FILES_AS_JSON ARGUMENT_OF_DOCKER_CREATE...`."""

import json
import secrets
import subprocess
import sys
import tarfile
from collections.abc import Mapping
from subprocess import DEVNULL, PIPE, Popen

ENTRY = "/entry"
MAX_ENTRY = 2**30
ENGINE_FAILED = 125  # as `docker run` has it
_KILLED = 137

# Killing Docker's client leaves the container running. So a guard, in a session that no signal to
# ours reaches, removes it when its stdin closes. It creates it too, or it could remove too early.
_GUARD = """
trap '' HUP INT TERM PIPE
docker create --name "$0" "$@" < /dev/null
exec > /dev/null 2>&1
read _
docker rm --force --volumes "$0"
"""


def keep(files: Mapping[str, str], arguments: list[str]) -> int:
    name = f"pursuit-agent-{secrets.token_hex(8)}"
    guarding = ["/bin/sh", "-c", _GUARD, name, *arguments]
    with Popen(guarding, stdin=PIPE, stdout=PIPE, start_new_session=True) as guard:
        assert guard.stdout
        if not guard.stdout.read():
            # An agent answers for an image of its own, but not for the one that takes its files.
            return ENGINE_FAILED if files else _blame(1)
        if files and _copy(files, name):
            return _blame(1)
        code = subprocess.call(["docker", "start", "--attach", "--interactive", name])
        if code == _KILLED:
            print("The container was killed, most likely at its memory limit.", file=sys.stderr)
        return code and _blame(code)


def _blame(code: int) -> int:
    """A failure is the agent's if the engine still answers. No agent can claim that it did not."""
    if subprocess.call(["docker", "version"], stdin=DEVNULL, stdout=DEVNULL):
        return ENGINE_FAILED
    return 1 if code == ENGINE_FAILED else code


def _copy(files: Mapping[str, str], container: str) -> int:
    """Copies, unlike mounts, work whoever owns the files and wherever the engine runs."""
    left = MAX_ENTRY

    def read_only(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        nonlocal left
        if (left := left - member.size - tarfile.BLOCKSIZE) < 0:
            sys.exit(f"An entry can hold at most {MAX_ENTRY // 2**20} MB.")
        member.uid = member.gid = 0
        member.uname = member.gname = "root"
        member.mode = 0o555
        return None if member.isdev() else member

    copying = ["docker", "cp", "-", f"{container}:{ENTRY}"]
    with (
        Popen(copying, stdin=PIPE, stdout=DEVNULL) as copier,
        tarfile.open(fileobj=copier.stdin, mode="w|") as archive,
    ):
        for name, path in files.items():
            archive.add(path, name, filter=read_only)
    return copier.returncode


if __name__ == "__main__":
    sys.exit(keep(json.loads(sys.argv[1]), sys.argv[2:]))
