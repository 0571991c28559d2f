import shlex
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from pursuit.cli import options, wiring
from pursuit.cli.watching import Audience
from pursuit.folders import prepare_folder
from pursuit.protocols.errors import PursuitError

if TYPE_CHECKING:
    from pursuit.evaluation.hosting import Hosted
    from pursuit.world.exchange import Link

FORFEITED = 3


@dataclass(frozen=True)
class Seating:
    newcomer: Annotated[
        list[int] | None, Option(metavar="N", help="Player N connects. By default, player 0.")
    ] = None
    member: Annotated[
        list[int] | None, Option(metavar="N", help="Player N connects, and is told the secret.")
    ] = None
    everyone: Annotated[
        bool, Option("--all", help="The rest connect too: 0 as a newcomer, others as members.")
    ] = False
    fill: Annotated[
        list[str] | None, Option(metavar="N=AGENT", help="Run AGENT here as player N.")
    ] = None

    def places(self, players: int) -> tuple[list[int], list[int], dict[int, str]]:
        """The newcomers and the members who connect, and the agents to run here."""
        newcomers, members, filled = self.newcomer or [], self.member or [], self._filled()
        rest = [n for n in range(players) if n not in (*newcomers, *members, *filled)]
        if 0 in rest and (self.everyone or not (newcomers or members)):
            newcomers = [*newcomers, rest.pop(0)]
        return newcomers, members + rest if self.everyone else members, filled

    def _filled(self) -> dict[int, str]:
        filled = {}
        for assignment in self.fill or ():
            number, _, agent = assignment.partition("=")
            if not (number.isdecimal() and agent):
                raise PursuitError("write --fill as N=AGENT, such as 1=mute")
            if int(number) in filled:
                raise PursuitError(f"player {number} is given twice")
            filled[int(number)] = agent
        return filled


@dataclass(frozen=True)
class Route:
    """How the world reaches its players: through a broker that it joins, or through its own."""

    connect: wiring.Connect = None
    token_file: wiring.TokenFile = None
    patience: wiring.Patience = 60
    bind: wiring.Bind = wiring.LOOPBACK
    tokens: wiring.Tokens = None
    private_network: wiring.PrivateNetwork = False
    key: wiring.Key = None

    @contextmanager
    def link(self, players: Sequence[int]) -> Iterator["Link"]:
        from pursuit.broker.keys import fresh_admission, load_admission, load_credentials
        from pursuit.broker.uplink import Uplink
        from pursuit.cli.output import tell
        from pursuit.evaluation.hosting import own_broker

        if self.connect:
            credentials = load_credentials(self.token_file, self.key)
            with Uplink(self.connect, credentials, self.patience) as uplink:
                yield uplink
            return
        given = load_admission(self.tokens, self.key)
        admission = given or fresh_admission(players)
        if missing := set(players) - set(admission.tokens):
            raise PursuitError(f"there is no token for player {min(missing)}")
        with own_broker(admission, self.bind, self.private_network) as broker:
            for player in players:
                token = f"$PURSUIT_TOKEN_{player}" if given else admission.tokens[player]
                line = self._invitation(broker.address, player, token)
                tell(f"Waiting for player {player}:\n  {line}")
            yield broker

    def _invitation(self, address: str, player: int, token: str) -> str:
        # On another machine, 0.0.0.0 would name that machine.
        address = address.replace("//0.0.0.0:", f"//{socket.gethostname()}:")
        line = f"pursuit agent AGENT --connect {shlex.quote(address)}"
        if self.key:
            return f"{line} --key player{player}.key"
        if self.tokens:
            return f"{line} --token-file {shlex.quote(f'{self.tokens}/player{player}.token')}"
        return f"PURSUIT_TOKEN={token} {line}"


def command(
    *,
    scenario: options.ScenarioName = "herding",
    settings: options.Settings = None,
    seed: Annotated[
        str | None, Option(metavar="N", envvar="PURSUIT_SEED", help="By default, 128 random bits.")
    ] = None,
    runs: Annotated[int, Option(min=1, help="Runs to play.")] = 1,
    seating: Seating,
    debug: Annotated[bool, Option("--debug", help="Turn every deadline off.")] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write results.json there.")] = None,
    audience: Audience,
    route: Route,
    as_json: options.AsJson = False,
) -> None:
    """Host a match for agents that connect. Without --connect, it is its own broker."""
    from pursuit.evaluation.hosting import host, lineup_of, without_deadlines
    from pursuit.launching.warming import warm_up

    loaded = options.scenario_of(scenario, settings)
    loaded = without_deadlines(loaded) if debug else loaded
    newcomers, members, filled = seating.places(loaded.players)
    lineup = lineup_of(loaded, newcomers, members, filled)
    if out:
        prepare_folder(out, "results")
    wiring.narrate()
    with audience.sinks(loaded) as sinks:
        if not route.connect:
            warm_up(loaded, lineup)  # a broker in this process answers nobody while it compiles
        with route.link(sorted([*newcomers, *members])) as link:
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
            output.tell(f"player {player.player}: {fault}")
    (output.print_json if as_json else output.print_evaluation)(hosted)
