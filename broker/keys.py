"""Tokens and CURVE keys: making them, and reading them from files and the environment."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
import zmq
from msgspec import Meta, Struct

from pursuit.broker.switchboard import WORLD
from pursuit.protocols.errors import PursuitError

PLACES = {WORLD: "world", 0: "player0", 1: "player1", 2: "player2", 3: "player3"}

Z85 = Annotated[str, Meta(pattern=r"^[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}\Z")]


class Credentials(Struct, frozen=True):
    """What one client shows. With the three keys, its connection is encrypted."""

    token: str
    broker_key: Z85 | None = None
    public_key: Z85 | None = None
    secret_key: Z85 | None = None
    version: Literal[1] = 1


class Admission(Struct, frozen=True):
    """Whom a broker lets in: each place's token and, with `secret_key`, the clients' keys."""

    tokens: dict[int, str]
    secret_key: Z85 | None = None
    client_keys: tuple[Z85, ...] = ()
    version: Literal[1] = 1

    def __post_init__(self) -> None:
        if len(set(self.tokens.values())) < len(self.tokens):
            raise PursuitError("two places have the same token: `pursuit keys` makes good ones")
        for place, token in self.tokens.items():
            if not 16 <= len(token) <= 200:
                raise PursuitError(f"{PLACES[place]}'s token must have 16 to 200 characters")


def fresh_admission(places: Iterable[int]) -> Admission:
    return Admission({place: secrets.token_hex(16) for place in places})


def write_keys(folder: Path, force: bool = False) -> list[Path]:
    """Write a token and a key file for each place, and the broker's key file."""
    broker_key, brokers_secret = _key_pair()
    tokens = fresh_admission(PLACES).tokens
    pairs = {place: _key_pair() for place in PLACES}
    known = tuple(public for public, _ in pairs.values())
    contents = {"broker.key": msgspec.json.encode(Admission(tokens, brokers_secret, known))}
    for place, name in PLACES.items():
        contents[f"{name}.token"] = tokens[place].encode()
        credentials = Credentials(tokens[place], broker_key, *pairs[place])
        contents[f"{name}.key"] = msgspec.json.encode(credentials)
    if not force and any((folder / name).exists() for name in contents):
        raise PursuitError(f"{folder} has keys already: --force replaces them")
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        for name, content in contents.items():
            (folder / name).unlink(missing_ok=True)
            (folder / name).touch(mode=0o600, exist_ok=False)
            (folder / name).write_bytes(content + b"\n")
    except OSError as error:
        raise PursuitError(f"cannot write keys to {folder}: {error.strerror}") from None
    return [folder / name for name in contents]


def load_credentials(
    token_file: Path | str | None = None, key: Path | str | None = None
) -> Credentials:
    """From the file given, or else PURSUIT_TOKEN, PURSUIT_KEY_FILE or PURSUIT_TOKEN_FILE."""
    if not (key or token_file):
        if token := os.environ.get("PURSUIT_TOKEN"):
            return Credentials(token.strip())
        key, token_file = os.environ.get("PURSUIT_KEY_FILE"), os.environ.get("PURSUIT_TOKEN_FILE")
    if key:
        return _key_file(Path(key), Credentials, "a player's or the world's")
    if token_file:
        return Credentials(_text(Path(token_file)))
    raise PursuitError("no token to show: set PURSUIT_TOKEN, or give --token-file or --key")


def load_admission(tokens: Path | None = None, key: Path | None = None) -> Admission | None:
    """From a key file, a folder of tokens, or else PURSUIT_TOKEN_WORLD and _0 to _3."""
    if key:
        return _key_file(key, Admission, "the broker's")
    if tokens:
        files = {place: tokens / f"{name}.token" for place, name in PLACES.items()}
        if not (found := {place: _text(file) for place, file in files.items() if file.exists()}):
            raise PursuitError(f"{tokens} holds no tokens: `pursuit keys` makes them")
        return Admission(found)
    names = {place: f"PURSUIT_TOKEN_{'WORLD' if place == WORLD else place}" for place in PLACES}
    found = {place: os.environ[name].strip() for place, name in names.items() if os.getenv(name)}
    return Admission(found) if found else None


K = TypeVar("K", Credentials, Admission)


def _key_file(path: Path, kind: type[K], whose: str) -> K:
    try:
        return msgspec.json.decode(_text(path), type=kind)
    except msgspec.DecodeError as error:
        raise PursuitError(f"{path} is not {whose} key file: {error}") from None


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "replace").strip()
    except OSError as error:
        raise PursuitError(f"cannot read {path}: {error.strerror}") from None


def _key_pair() -> tuple[str, str]:
    public, secret = zmq.curve_keypair()
    return public.decode(), secret.decode()
