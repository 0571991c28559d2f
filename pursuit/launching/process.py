"""An agent's process, which cannot outlive its launcher."""

import codecs
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired
from typing import IO, NamedTuple, Self

from pursuit.protocols.errors import HostFault, PursuitError

_TAIL = 4000
_DOCKER_FAILED = 125

# The guard leads the agent's process group, and kills it all when its stdin closes. That happens
# however the launcher ends, and needs nothing of an agent that is stopped or stuck.
_GUARD = "/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -9 0"


class Command(NamedTuple):
    """With `stdio` it speaks JSON lines. Without, it connects to a broker.

    A `contained` one runs Docker, whose failures are the host's.
    """

    argv: tuple[str, ...]
    stdio: bool = False
    folder: str | None = None
    contained: bool = False


class AgentProcess:
    """Runs `command` with `variables` set, and keeps the tail of what it prints."""

    def __init__(self, command: Command, variables: Mapping[str, str], echo: bool = False) -> None:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("PURSUIT_") or name == "PURSUIT_CACHE"
        }
        defaults = {"PYTHONUNBUFFERED": "1", "OPENBLAS_NUM_THREADS": "1"}
        self._environment = {**defaults, **inherited, **variables}
        self._command, self.echo = command, echo
        self._launch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int:
        return self._process.pid

    def exit_code(self) -> int | None:
        code = self._process.poll()
        if self._command.contained and code == _DOCKER_FAILED:
            raise HostFault(f"Docker could not run the agent: {self.stderr().strip()}")
        return code

    def stderr(self) -> str:
        """What it last printed, once the reader has had a moment to catch up."""
        self._reader.join(timeout=0.1 if self._process.poll() is None else 0.5)
        return self._tail

    def restart(self) -> None:
        self.close()
        self._launch()

    def await_exit(self, seconds: float | None) -> None:
        with suppress(TimeoutExpired):
            self._process.wait(seconds)

    def close(self) -> None:
        # Not by closing its stdin: the agent may have stopped its whole group, the guard too.
        if self._guard.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, 9)
            self._guard.communicate()
        self._process.kill()
        self._process.wait()
        self._reader.join(timeout=0.5)

    def _launch(self) -> None:
        command, self._tail = self._command, ""
        self._guard = Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        try:
            self._process = Popen(
                command.argv,
                bufsize=0,
                stdin=PIPE if command.stdio else DEVNULL,
                stdout=PIPE,
                stderr=PIPE if command.stdio else STDOUT,
                cwd=command.folder,
                env=self._environment,
                process_group=self._guard.pid,
            )
        except OSError as error:
            self._guard.communicate()
            raise PursuitError(f"cannot run {command.argv[0]}: {error.strerror}") from None
        printed = self._process.stderr or self._process.stdout
        self._reader = threading.Thread(target=self._read, args=[printed], daemon=True)
        self._reader.start()

    def _read(self, printed: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with printed:
            while chunk := printed.read(2**16):
                self._note(decoder.decode(chunk))

    def _note(self, text: str) -> None:
        self._tail = (self._tail + text)[-_TAIL:]
        if self.echo:
            with suppress(OSError):  # or the agent would die with whoever reads our stderr
                sys.stderr.write(text)
