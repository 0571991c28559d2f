"""Playing a stored run again, from the results folder alone."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from pursuit.protocols.errors import PursuitError
from pursuit.recording import read_recording
from pursuit.recording.recorder import Recorder
from pursuit.recording.sinks import FileSink
from pursuit.tournament.fixtures import MEMBER, Fixture, players_of
from pursuit.tournament.meeting import Meeting
from pursuit.tournament.playing.troupe import Archives, CannotLaunch, Troupe
from pursuit.tournament.playing.workers import Errand
from pursuit.tournament.results import Results, Standing
from pursuit.tournament.snapshots import archive_path
from pursuit.tournament.store import Played, reading
from pursuit.world.faults import Fault
from pursuit.world.loop import Outcome
from pursuit.world.scenario import TeamScenario


class Replay(Struct, frozen=True, kw_only=True):
    """It `differs` if an agent is not a function of its briefing and views, or met a deadline."""

    run: str
    agent: str
    scenario: str
    team: str
    unit: str
    stored_score: int
    score: int
    differs: bool
    faults: list[Fault]


def replay(results: Path | str, run_id: str, record: Path | str | None = None) -> Replay:
    """Play a run with the entrant's files as they then were, and optionally `record` it."""
    with reading(Path(results)) as store:
        played = store.find(run_id)
    fixture, run = played.fixture, played.run
    digests = [program.archive for program in fixture.lineup if program.archive]
    archives = {digest: archive_path(store.shelf, digest) for digest in digests}
    with Troupe(fixture, archives, echo=True) as troupe:
        outcome = _play_again(troupe, played, record)
    return Replay(
        run=fixture.run_id(run),
        **played.label._asdict(),
        unit=fixture.scenario.unit,
        stored_score=played.score,
        score=outcome.scores.item(),
        differs=outcome.scores.item() != played.score,
        faults=outcome.faults.get(run, []),
    )


def write_replays(meeting: Meeting, results: Results) -> dict[str, int]:
    """Write a page for each entrant's best, worst and faulted runs. Returns each page's score."""
    store = meeting.store
    if not (meeting.file.replays and isinstance(meeting.scenario, TeamScenario)):
        return {}
    wanted = list(dict.fromkeys(run for one in results.standings for run in _notable(one)))
    missing = [run for run in wanted if not (store.fact(run) and store.page(run).exists())]

    def keep(run_id: str, drawn: tuple[int, bytes]) -> None:
        store.page(run_id).parent.mkdir(exist_ok=True)
        store.page(run_id).write_bytes(drawn[1])
        store.note(run_id, str(drawn[0]))

    def errand(run_id: str) -> Errand:
        played = store.find(run_id)
        return Errand(_page, played.fixture, (played,), partial(keep, run_id))

    meeting.run("Recording replays", list(map(errand, missing)))
    return {run: int(score) for run in wanted if (score := store.fact(run))}


def _notable(standing: Standing) -> list[str]:
    kept = standing.record
    runs = kept.best, kept.worst, *(incident.run for incident in kept.incidents)
    return [run.id for run in runs if run]


def _page(
    fixture: Fixture, archives: Archives, scratch: str | None, played: Played
) -> tuple[int, bytes]:
    from pursuit.viewer import write_page

    with TemporaryDirectory(dir=scratch) as folder:
        record, page = Path(folder, "run.record"), Path(folder, "page.html")
        try:
            # Not one that is kept alive: its entrant may remember this run.
            with Troupe(fixture, archives, scratch) as troupe:
                outcome = _play_again(troupe, played, record)
        except PursuitError as error:  # the standings are worth having without this page
            raise CannotLaunch(f"No replay of {fixture.run_id(played.run)}: {error}") from None
        write_page(read_recording(record), page, seed=False)
        return outcome.scores.item(), page.read_bytes()


def _play_again(troupe: Troupe, played: Played, record: Path | str | None) -> Outcome:
    fixture, run = played.fixture, played.run
    if not record:
        return troupe.play(fixture, range(run, run + 1))
    names, sinks = _names(played), [FileSink(record)]
    recorder = Recorder(fixture.scenario, fixture.seed, run, names, sinks, members=troupe.members)
    recorder.finish(outcome := troupe.play(fixture, range(run, run + 1), recorder))
    return outcome


def _names(played: Played) -> list[str]:
    agent, _, team = played.label
    if played.fixture.hosts:
        return [agent, team, team, team]
    return [agent] if set(played.fixture.lineup[1:]) <= {MEMBER} else players_of(agent)
