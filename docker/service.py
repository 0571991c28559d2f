#!/usr/bin/env python3
"""What each service of docker-compose.yml runs: `pursuit-service broker|world|predator|probe`."""

import os
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SECRETS = Path("/run/pursuit")
RESULTS, PROJECT, STAGING = Path("/results"), Path("/project"), Path("/tmp/results")
USER = 10001
PATIENCE = 60


def broker() -> None:
    """Make this launch's tokens, each in a volume that only its holder shares."""
    for holder in SECRETS.iterdir():
        # One that is there already is in use: the broker has been restarted.
        if not (token := holder / "token").exists():
            draft = holder / "draft"
            draft.write_text(secrets.token_urlsafe(16))
            draft.rename(token)
        os.environ[f"PURSUIT_TOKEN_{holder.name.upper()}"] = token.read_text()
    become("broker", "--bind", "tcp://0.0.0.0:5555", "--private-network")


def predator() -> None:
    token = await_token()
    if port := os.environ.get("PURSUIT_OPEN_SEAT"):
        print("The newcomer's seat is open. Take it with:")
        print(f"PURSUIT_TOKEN={token} pursuit agent AGENT --connect tcp://127.0.0.1:{port}")
    else:
        become("agent", os.environ.get("PURSUIT_AGENT", "member"))


def world() -> None:
    await_token()
    settings = ["startup=none"] if os.environ["PURSUIT_OPEN_SEAT"] else []
    settings += shlex.split(os.environ["PURSUIT_SET"])
    arguments = [f"--set={setting}" for setting in settings] + sys.argv[2:]
    playing = subprocess.Popen(
        ["pursuit", "world", os.environ["PURSUIT_SCENARIO"], "--all", "--out", STAGING, *arguments],
        user=USER,
        group=USER,
        extra_groups=[],
    )

    def stop(number: int, _: object) -> None:
        # Under --exit-code-from, the first predator to leave stops a world that has finished.
        if not (STAGING / "results.json").exists():
            playing.send_signal(number)

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)
    status = playing.wait()
    if any(STAGING.glob("*")):
        print(f"The results are in results/{deliver().name}/")
    sys.exit(status if status >= 0 else 128 - status)


def probe() -> None:
    """Healthy means that the broker answers from here."""
    if address := os.environ.get("PURSUIT_CONNECT"):
        become("broker", "--probe", address)


def deliver() -> Path:
    """Copy the results to a new folder on the host, as the project's owner."""
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=RESULTS))
    shutil.copytree(STAGING, folder, dirs_exist_ok=True)
    owner = PROJECT.stat()
    made_by_docker = [RESULTS] if RESULTS.stat().st_uid == 0 else []
    for path in *folder.rglob("*"), folder, *made_by_docker:
        os.chown(path, owner.st_uid, owner.st_gid)
    return folder


def await_token() -> str:
    token, due = Path(os.environ["PURSUIT_TOKEN_FILE"]), time.monotonic() + PATIENCE
    while not token.exists():
        if time.monotonic() > due:
            print(f"The broker has made no token within {PATIENCE} s.", file=sys.stderr)
            sys.exit(4)
        time.sleep(0.1)
    return token.read_text()


def become(*arguments: str) -> None:
    os.execvp("pursuit", ["pursuit", *arguments])


if __name__ == "__main__":
    {service.__name__: service for service in (broker, world, predator, probe)}[sys.argv[1]]()
