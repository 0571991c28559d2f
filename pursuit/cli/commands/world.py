import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from pursuit.cli import options, watching, wiring
from pursuit.protocols.errors import PursuitError

if TYPE_CHECKING:
    from pursuit.evaluation.hosting import Hosted
    from pursuit.world.exchange import Link

FORFEITED = 3


def command(
    scenario: options.ScenarioName = "herding",
    settings: options.Settings = None,
    seed: Annotated[
        str | None, Option(metavar="N", envvar="PURSUIT_SEED", help="By default, 128 random bits.")
    ] = None,
    runs: Annotated[int, Option(min=1, help="Runs to play.")] = 1,
    newcomer: Annotated[
        list[int] | None, Option(metavar="N", help="Player N connects. By default, player 0.")
    ] = None,
    member: Annotated[
        list[int] | None, Option(metavar="N", help="Player N connects, and is told the secret.")
    ] = None,
    everyone: Annotated[
        bool, Option("--all", help="The rest connect too: 0 as a newcomer, others as members.")
    ] = False,
    fill: Annotated[
        list[str] | None, Option(metavar="N=AGENT", help="Run AGENT here as player N.")
    ] = None,
    debug: Annotated[bool, Option("--debug", help="Turn every deadline off.")] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write results.json there.")] = None,
    record: watching.Record = None,
    watch: watching.Watch = False,
    watch_at: watching.WatchAt = None,
    linger: watching.Linger = None,
    connect: wiring.Connect = None,
    token_file: wiring.TokenFile = None,
    patience: wiring.Patience = 60,
    bind: wiring.Bind = wiring.LOOPBACK,
    tokens: wiring.Tokens = None,
    private_network: wiring.PrivateNetwork = False,
    key: wiring.Key = None,
    as_json: options.AsJson = False,
) -> None:
    """Host a match for agents that connect. Without --connect, it is its own broker."""
    from pursuit.broker.keys import load_credentials
    from pursuit.broker.uplink import Uplink
    from pursuit.evaluation.hosting import host, lineup_of, without_deadlines
    from pursuit.launching.warming import warm_up
    from pursuit.scenarios import load_scenario, parse_settings

    loaded = load_scenario(scenario, parse_settings(settings or []))
    loaded = without_deadlines(loaded) if debug else loaded
    newcomers, members, filled = newcomer or [], member or [], _filled(fill or [])
    rest = [n for n in range(loaded.players) if n not in (*newcomers, *members, *filled)]
    if 0 in rest and (everyone or not (newcomers or members)):
        newcomers.append(rest.pop(0))
    members += rest if everyone else []
    lineup = lineup_of(loaded, newcomers, members, filled)
    if out:
        _prepare(out)
    wiring.narrate()
    with watching.audience(loaded, record, watch, watch_at, linger) as sinks:
        linking: AbstractContextManager[Link]
        if connect:
            linking = Uplink(connect, load_credentials(token_file, key), patience)
        else:
            warm_up(loaded, lineup)  # a broker in this process answers nobody while it compiles
            linking = _listen(sorted([*newcomers, *members]), bind, tokens, key, private_network)
        with linking as link:
            hosted = host(
                loaded,
                link,
                newcomers=newcomers,
                members=members,
                fill=filled,
                seed=seed or None,
                runs=runs,
                sinks=sinks,
            )
            if out:
                hosted.save(out)
        _report(hosted, as_json)
    raise Exit(FORFEITED if hosted.forfeited else 0)


def _report(hosted: "Hosted", as_json: bool) -> None:
    from pursuit.cli import output

    for player in hosted.players:
        examples = {fault.kind: fault for faults in player.faults.values() for fault in faults}
        for fault in examples.values():
            print(output.printable(f"player {player.player}: {fault}"), file=sys.stderr)
    (output.print_json if as_json else output.print_evaluation)(hosted)


def _filled(assignments: list[str]) -> dict[int, str]:
    pairs = [assignment.partition("=") for assignment in assignments]
    if not all(number.isdecimal() and agent for number, _, agent in pairs):
        raise PursuitError("write --fill as N=AGENT, such as 1=mute")
    return {int(number): agent for number, _, agent in pairs}


def _prepare(out: Path) -> None:
    """Fail before the match rather than after it."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise PursuitError(f"cannot write results to {out}: {error.strerror}") from None


@contextmanager
def _listen(
    players: Sequence[int], bind: str, tokens: Path | None, key: Path | None, private: bool
) -> Iterator["Link"]:
    from pursuit.broker.keys import fresh_admission, load_admission
    from pursuit.evaluation.hosting import own_broker

    given = load_admission(tokens, key)
    admission = given or fresh_admission(players)
    if missing := set(players) - set(admission.tokens):
        raise PursuitError(f"there is no token for player {min(missing)}")
    with own_broker(admission, bind, private) as broker:
        for player in players:
            line = f"pursuit agent AGENT --connect {broker.address}"
            if key:
                line += f" --key player{player}.key"
            elif tokens:
                line += f" --token-file {tokens}/player{player}.token"
            else:
                token = f"$PURSUIT_TOKEN_{player}" if given else admission.tokens[player]
                line = f"PURSUIT_TOKEN={token} {line}"
            print(f"Waiting for player {player}:\n  {line}", file=sys.stderr)
        yield broker
