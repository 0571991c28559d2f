"""The live view: a small web server, in a thread of the process that plays the match.

The match only appends bytes to a list. Frames are made from them when a viewer asks, and no lock
is shared with the match, so a viewer that stalls holds up nothing but its own thread.
"""

import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qs

import msgspec

from pursuit.protocols.errors import PursuitError
from pursuit.recording.entries import End, Header, Turn
from pursuit.recording.sinks import MemorySink
from pursuit.viewer.frames import Framer, stage_of
from pursuit.viewer.page import empty_page

LOOPBACK = "127.0.0.1:0"
_FRAMES_A_REPLY = 250


class _Take:
    """The frames of one playing of the run, made as far as anyone has asked."""

    def __init__(self, entries: list[bytes], number: int) -> None:
        self.entries, self._number = entries, number
        header = msgspec.msgpack.decode(entries[0], type=Header)
        # The seed foretells every other run, which is more than an audience should learn.
        self._stage, self._framer = stage_of(header, seed=False), Framer(header)
        self._frames: list[msgspec.Raw] = []
        self._read, self._ended = 1, False

    def news(self, first: int) -> dict[str, object]:
        stop = first + _FRAMES_A_REPLY
        while len(self._frames) <= stop and self._read < len(self.entries):
            entry: Turn | End = msgspec.msgpack.decode(self.entries[self._read], type=Turn | End)
            frames = (
                [self._framer.end(entry)] if isinstance(entry, End) else self._framer.add(entry)
            )
            self._frames += [msgspec.Raw(msgspec.json.encode(frame)) for frame in frames]
            self._read, self._ended = self._read + 1, isinstance(entry, End)
        more = len(self._frames) > stop
        return {
            "take": self._number,
            "stage": None if first else self._stage,
            "frames": self._frames[first:stop],
            "more": more,
            "over": self._ended and not more,
        }


class LiveView(MemorySink):
    """A recorder's sink that serves the page at `url`, which holds a token made for this launch.

    `address` is HOST:PORT, where port 0 is any free one.
    """

    def __init__(self, address: str = LOOPBACK) -> None:
        super().__init__()
        self.token = secrets.token_urlsafe(16)
        self._lock = threading.Lock()
        self._take: _Take | None = None
        self._takes = 0
        host, _, port = address.rpartition(":")
        if not (port.isdecimal() and int(port) < 2**16):
            raise PursuitError(f"write the live view's address as HOST:PORT, not {address!r}")
        host = host or "127.0.0.1"
        try:
            self._server = _Server((host, int(port)), _Handler)
        except OSError as error:
            raise PursuitError(
                f"cannot serve the live view at {address}: {error.strerror}"
            ) from None
        self._server.view = self
        shown = "127.0.0.1" if host == "0.0.0.0" else host
        self.url = f"http://{shown}:{self._server.server_port}/{self.token}/"
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def news(self, first: int) -> bytes:
        """The frames from number `first` on, as JSON."""
        with self._lock:
            if not (entries := self.entries):
                return b'{"frames": []}'
            if self._take is None or self._take.entries is not entries:
                self._takes += 1
                self._take = _Take(entries, self._takes)
            return msgspec.json.encode(self._take.news(first))


class _Server(ThreadingHTTPServer):
    view: LiveView


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # the viewer left
            super().handle()

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        token, slash, name = path.removeprefix("/").partition("/")
        first = parse_qs(query).get("from", ["0"])[0]
        view = self.server.view
        if not secrets.compare_digest(token.encode(), view.token.encode()):
            self.send_error(HTTPStatus.FORBIDDEN, "Open the whole address that pursuit printed")
        elif not slash:
            self._send(b"", "text/plain", HTTPStatus.FOUND, Location=f"/{token}/")
        elif not name:
            self._send(empty_page().encode(), "text/html; charset=utf-8")
        elif name == "feed" and first.isdecimal() and len(first) < 10:
            self._send(view.news(int(first)), "application/json")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing: every path holds the token."""

    def _send(self, body: bytes, kind: str, status: int = HTTPStatus.OK, **headers: str) -> None:
        self.send_response(status)
        always = {"Content-Type": kind, "Content-Length": len(body), "Cache-Control": "no-store"}
        for name, value in (always | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
