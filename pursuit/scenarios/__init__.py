"""Presets, scenario files and `--set`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args, get_type_hints

import msgspec

from pursuit.agents.catalogue import check_teammate
from pursuit.agents.suites import expand_teams
from pursuit.protocols.errors import PursuitError, unknown
from pursuit.scenarios.files import read_toml
from pursuit.world.repeated import Leading, Teaching
from pursuit.world.scenario import Classic, Herding, Scenario, TeamScenario

PRESETS: dict[str, tuple[Scenario, str]] = {
    "herding": (Herding(), "drive the prey to a secret cell, with partial sight and messages"),
    "herding-full": (Herding(sight=None, messages=False), "herding with full sight, no messages"),
    "herding-silent": (Herding(messages=False), "herding with partial sight, no messages"),
    "classic": (Classic(), "surround the prey anywhere, with one of four unknown teams"),
    "leading": (Leading(), "lead a best-response teammate to the best pair of behaviours"),
    "teaching": (Teaching(), "teach a novice which behaviour is best, at a cost"),
}

# TOML has no null, so some words stand for it.
_WORDS = {"none": None, "off": None, "full": None, "true": True, "false": False}
_LISTS = "team", "change", "behaviours", "teacher_only"


def load_scenario(
    source: Scenario | str | Path = "herding",
    settings: Mapping[str, Any] | None = None,
    folder: Path = Path(),
) -> Scenario:
    """A preset, or a TOML file under `folder` that `extends` one, with `settings` on top."""
    if isinstance(source, Scenario):
        return _changed(source, settings or {})
    if str(source) in PRESETS:
        return _changed(PRESETS[str(source)][0], settings or {})
    path = folder / source
    if path.suffix.lower() != ".toml" and not path.is_file():
        raise unknown("scenario", str(source), PRESETS)
    if not (written := read_toml(path)):
        raise PursuitError(f'{path} is empty: give it at least a line such as extends = "herding"')
    base = str(written.pop("extends", "herding"))
    try:
        if base not in PRESETS:
            raise unknown("preset to extend", base, PRESETS)
        scenario = _changed(PRESETS[base][0], written, also_valid=["extends"])
    except PursuitError as error:
        raise PursuitError(f"{path}: {error}") from None
    return _changed(scenario, settings or {})


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` texts. A value is TOML, or else a bare word."""
    settings = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise PursuitError(f"write a setting as KEY=VALUE, not {assignment!r}")
        try:
            settings[key.strip()] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            settings[key.strip()] = text.strip()
    return settings


def settings_of(scenario: Scenario) -> dict[str, Any]:
    """Plain data for storing. `restore_scenario` turns it back."""
    settings: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(scenario))
    return settings


def restore_scenario(stored: Mapping[str, Any]) -> Scenario:
    return msgspec.convert(stored, type(PRESETS[stored["game"]][0]))


def _changed(
    base: Scenario, settings: Mapping[str, Any], also_valid: Iterable[str] = ()
) -> Scenario:
    known = base.__struct_fields__
    for key in settings:
        if key not in known:
            raise unknown(f"{base.rules.game} setting", key, [*known, *also_valid])
    merged = settings_of(base) | {key: _spelled_out(key, value) for key, value in settings.items()}
    try:
        scenario = msgspec.convert(merged, type(base))
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        key = re.split(r"\W", place)[0]
        culprit = f" {key} = {settings[key]!r}" if key in settings else ""
        choices = _choices(get_type_hints(type(base)).get(key))
        valid = f". Valid: {', '.join(choices)}." if choices else ""
        raise PursuitError(f"bad setting{culprit}: {problem}{valid}") from None
    if isinstance(scenario, TeamScenario):
        scenario = msgspec.structs.replace(scenario, team=tuple(expand_teams(scenario.team)))
        for name in scenario.team_names:
            check_teammate(name, scenario.rules.game)
    return scenario


def _choices(hint: object) -> list[str]:
    """The words of every `Literal` in a type."""
    return [hint] if isinstance(hint, str) else [w for one in get_args(hint) for w in _choices(one)]


def _spelled_out(key: str, value: Any) -> Any:
    """Expand the short forms that people type, and make NumPy's values plain."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, str):
        return value
    if key in _LISTS:
        return [name.strip() for name in value.split(",")]
    if value.lower() in _WORDS:
        return _WORDS[value.lower()]
    if key == "size" and (sides := re.fullmatch(r"(\d+) ?[xX] ?(\d+)", value)):
        return [int(side) for side in sides.groups()]
    if re.fullmatch(r"\d*\.?\d+", value):
        return float(value) if "." in value else int(value)
    return value
