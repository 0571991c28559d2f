"""An agent's process, which cannot outlive its launcher."""

import io
import os
import sys
import threading
from collections.abc import Mapping, Sequence
from subprocess import DEVNULL, PIPE, STDOUT, Popen

from pursuit.protocols.errors import PursuitError

_TAIL = 4000

# The guard leads the agent's process group, and kills it all when its stdin closes. That happens
# however the launcher ends, and needs nothing of an agent that is stopped or stuck.
_GUARD = "/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -9 0"


class AgentProcess:
    """Runs `command` with `variables` set, and keeps the tail of what it prints."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str], echo: bool) -> None:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("PURSUIT_") or name == "PURSUIT_CACHE"
        }
        defaults = {"PYTHONUNBUFFERED": "1", "OPENBLAS_NUM_THREADS": "1"}
        self._environment = {**defaults, **inherited, **variables}
        self._command, self.echo = command, echo
        self._launch()

    @property
    def pid(self) -> int:
        return self._process.pid

    def exit_code(self) -> int | None:
        return self._process.poll()

    def stderr(self) -> str:
        if self.exit_code() is not None:
            self._reader.join(timeout=0.5)
        return self._tail

    def restart(self) -> None:
        self.close()
        self._launch()

    def close(self) -> None:
        self._guard.communicate()
        self._process.kill()
        self._process.wait()

    def _launch(self) -> None:
        self._tail = ""
        self._guard = Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        try:
            self._process = Popen(
                self._command,
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=STDOUT,
                env=self._environment,
                process_group=self._guard.pid,
            )
        except OSError as error:
            self._guard.communicate()
            raise PursuitError(f"cannot run {self._command[0]}: {error.strerror}") from None
        self._reader = threading.Thread(target=self._read, args=[self._process], daemon=True)
        self._reader.start()

    def _read(self, process: Popen[bytes]) -> None:
        assert process.stdout
        with io.TextIOWrapper(process.stdout, "utf-8", "replace") as output:
            while line := output.readline(_TAIL):
                self._tail = (self._tail + line)[-_TAIL:]
                if self.echo:
                    sys.stderr.write(line)
