#!/usr/bin/env python3
"""What each service of docker-compose.yml runs: `pursuit-service NAME`."""

import os
import re
import secrets
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pursuit.broker import client
from pursuit.broker.keys import Credentials
from pursuit.broker.uplink import Uplink
from pursuit.protocols.errors import PursuitError

SECRETS = Path("/run/pursuit")
RESULTS, PROJECT = Path("/results"), Path("/project")
USER = 10001
PATIENCE = 60
MISTAKE = 2
STOPS = signal.SIGINT, signal.SIGTERM
FAILURES = {
    MISTAKE: "a setting is wrong, or a predator never came",
    3: "a predator forfeited",
    4: "the host had a fault",
}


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
    token = await_token()
    os.environ["PURSUIT_TOKEN"] = token
    del os.environ["PURSUIT_TOKEN_FILE"]
    out = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=RESULTS))
    settings = ["startup=none"] if os.environ["PURSUIT_OPEN_SEAT"] else []
    settings += shlex.split(os.environ["PURSUIT_SET"])
    arguments = [os.environ["PURSUIT_SCENARIO"], "--all", *(f"--set={one}" for one in settings)]
    if os.environ["PURSUIT_RECORD"]:
        arguments += [f"--record={out}/match.rec"]
    if port := os.environ["PURSUIT_WATCH"]:
        arguments += ["--watch", f"--watch-at=0.0.0.0:{port}", "--linger=inf"]

    def leaving() -> bool:
        """Under --exit-code-from, the first predator to go would stop a world that is done."""
        return not port and (out / "results.json").exists()

    status = write(out, ["world", *arguments, *sys.argv[2:]], leaving)
    if status == MISTAKE:
        dismiss(token)
    if status:  # a plain `docker compose up` returns 0 all the same
        cause = FAILURES.get(status, "the world did not finish")
        print(f"*** THE MATCH FAILED with status {status}: {cause}. ***", file=sys.stderr)
    sys.exit(status)


def tournament() -> None:
    """Its folder is named for its file, so that running it again resumes it."""
    if len(sys.argv) < 3:
        sys.exit("Name a tournament file: docker compose run --rm tournament FILE")
    out = RESULTS / "-".join(filter(str.strip, re.split(r"\W+", sys.argv[2].removesuffix(".toml"))))
    out.mkdir(exist_ok=True)
    sys.exit(write(out, ["tournament", *sys.argv[2:], "--scheduler=tcp://scheduler:8786"]))


def probe() -> None:
    """Healthy means that the broker answers from here."""
    if address := os.environ.get("PURSUIT_CONNECT"):
        try:
            client.probe(address)
        except PursuitError as error:
            sys.exit(str(error))


def write(out: Path, arguments: list[str], leaving: Callable[[], bool] = lambda: False) -> int:
    """Run `pursuit` as an ordinary user, and leave its output to the owner of the project."""
    owner = PROJECT.stat()
    user, group = (owner.st_uid, owner.st_gid) if owner.st_uid else (USER, USER)
    if RESULTS.stat().st_uid == 0:  # Docker has made it
        os.chown(RESULTS, owner.st_uid, owner.st_gid)
    give(out, user, group)
    command = ["pursuit", *arguments, f"--out={out}"]
    process = subprocess.Popen(command, user=user, group=group, extra_groups=[])
    for number in STOPS:
        signal.signal(number, lambda sent, _: leaving() or process.send_signal(sent))
    status = process.wait()
    for number in STOPS:  # Python drops its handlers as it exits, and a stop then would give 143
        signal.signal(number, signal.SIG_IGN)
    give(out, owner.st_uid, owner.st_gid)
    if any(out.iterdir()):
        print(f"The results are in results/{out.name}/", file=sys.stderr)
    else:
        out.rmdir()
    return status if status >= 0 else 128 - status


def give(folder: Path, user: int, group: int) -> None:
    subprocess.run(["chown", "-hR", f"{user}:{group}", folder], check=True)


def dismiss(token: str) -> None:
    """A world that has refused its settings never met the broker, where the rest are waiting."""
    with suppress(PursuitError), Uplink(os.environ["PURSUIT_CONNECT"], Credentials(token), 3):
        pass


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
    services = broker, world, predator, tournament, probe
    {service.__name__: service for service in services}[sys.argv[1]]()
