"""The tournament file. docs/tournaments.md explains each key."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from pursuit.containers import Sandbox
from pursuit.protocols.errors import PursuitError, unknown
from pursuit.scenarios import PRESETS
from pursuit.scenarios.files import read_toml

Format = Literal["ad-hoc", "drop-in"]
Runs = Annotated[int, Meta(ge=1, le=10_000_000)]
Text = Annotated[str, Meta(min_length=1)]


class Entry(Struct, frozen=True):
    """An agent or a team. `files` are those that it needs besides the ones that it names."""

    agent: Text
    name: Text | None = None
    files: tuple[Text, ...] = ()


Entries = Annotated[tuple[Text | Entry, ...], Meta(min_length=1)]


class Task(Struct, frozen=True, kw_only=True):
    """One scenario of the distribution. What it leaves out comes from the top of the file."""

    name: Text | None = None
    scenario: Text | None = None
    weight: Annotated[float, Meta(gt=0, le=1e9)] = 1.0
    settings: dict[str, Any] = {}
    teams: Entries | None = None
    s_min: float | None = None


class Tournament(Struct, frozen=True, kw_only=True):
    agents: Entries
    title: str
    format: Format = "ad-hoc"
    scenario: Text = "herding"
    settings: dict[str, Any] = {}
    scenarios: Annotated[tuple[Task, ...], Meta(min_length=1)] = (Task(),)
    teams: Entries | None = None
    runs: Runs = 100
    seed: int | str | None = None
    s_min: float | None = None
    pilot_runs: Runs = 200
    rounds: Annotated[int, Meta(ge=2, le=1000)] = 6
    member: bool | None = None
    withdraw_after: Annotated[int, Meta(ge=0)] = 10
    sandbox: bool | Sandbox = False
    best_response: bool = True
    replays: bool = True

    def __post_init__(self) -> None:
        tables: list[Task | Tournament] = [self, *self.scenarios]
        pooled = any(one.teams or one.s_min is not None for one in tables)
        if self.format == "drop-in" and pooled:
            raise ValueError("a drop-in league has no `teams` or `s_min`: entrants are the teams")

    @property
    def limits(self) -> Sandbox | None:
        return Sandbox() if self.sandbox is True else self.sandbox or None


_LISTS = "agents", "teams"
_TABLES: dict[str, type[Struct]] = {
    "agents": Entry,
    "teams": Entry,
    "scenarios": Task,
    "sandbox": Sandbox,
}
# `team` is more likely a slip for `teams`.
_SETTINGS = {key for preset, _ in PRESETS.values() for key in preset.__struct_fields__} - {"team"}


def read_tournament(path: Path, changes: dict[str, Any]) -> Tournament:
    written = {"title": path.stem} | read_toml(path) | changes
    written |= {key: [written[key]] for key in _LISTS if isinstance(written.get(key), str)}
    if isinstance(tasks := written.get("scenarios"), list):
        written["scenarios"] = [{"scenario": one} if isinstance(one, str) else one for one in tasks]
    try:
        _check_keys(written, Tournament, "key")
        if (chosen := written.get("format", "ad-hoc")) not in get_args(Format):
            raise unknown("format", str(chosen), get_args(Format))
        return msgspec.convert(written, Tournament, strict=False)
    except (PursuitError, msgspec.ValidationError) as error:
        raise PursuitError(f"{path}: {str(error).replace('`$.', '`')}") from None


def _check_keys(table: dict[str, Any], kind: type[Struct], what: str) -> None:
    known = kind.__struct_fields__
    for key, value in table.items():
        if key not in known:
            if "settings" in known and key in _SETTINGS:
                raise PursuitError(f"{key!r} is a setting of the scenario: put it in `settings`")
            raise unknown(what, key, known)
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict):
                _check_table(key, inner)


def _check_table(name: str, table: dict[str, Any]) -> None:
    kind = _TABLES.get(name)
    for key in table:
        # In TOML, a line that is added at the end of the file falls into the last table.
        if key in Tournament.__struct_fields__ and not (kind and key in kind.__struct_fields__):
            raise PursuitError(f"{key!r} is inside `{name}`: move it above the first [table]")
    if kind:
        _check_keys(table, kind, f"key of `{name}`")
