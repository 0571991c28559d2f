"""Playing a stored run again, from the results folder alone."""

from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec import Struct

from pursuit.protocols.errors import PursuitError
from pursuit.recording.recorder import Recorder, record
from pursuit.recording.sinks import FileSink
from pursuit.tournament.fixtures import MEMBER, Fixture
from pursuit.tournament.meeting import Meeting
from pursuit.tournament.playing.bench import Archives, Bench, CannotLaunch, borrowed
from pursuit.tournament.playing.workers import Errand
from pursuit.tournament.results import Results, Standing
from pursuit.tournament.snapshots import archive_path
from pursuit.tournament.store import Played, reading
from pursuit.world.faults import Fault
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
    recorder = None
    if record:
        sinks = [FileSink(Path(record))]
        recorder = Recorder(fixture.scenario, fixture.seed, run, _names(played), sinks)
    with closing(Bench(echo=True)) as bench:
        outcome = bench.play(fixture, np.array([run]), archives, recorder)
    if recorder:
        recorder.finish(outcome)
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
    left = len(missing)

    def keep(run_id: str, drawn: tuple[int, bytes]) -> None:
        nonlocal left
        store.page(run_id).parent.mkdir(exist_ok=True)
        store.page(run_id).write_bytes(drawn[1])
        store.note(run_id, str(drawn[0]))
        meeting.progress("Recording replays", len(missing) - (left := left - 1), len(missing))

    def errand(run_id: str) -> Errand:
        played = store.find(run_id)
        arguments = played.run, _names(played)
        return Errand(_page, played.fixture, arguments, partial(keep, run_id))

    meeting.workers.run(map(errand, missing))
    return {run: int(score) for run in wanted if (score := store.fact(run))}


def _notable(standing: Standing) -> list[str]:
    kept = standing.record
    runs = kept.best, kept.worst, *(incident.run for incident in kept.incidents)
    return [run.id for run in runs if run]


def _names(played: Played) -> list[str]:
    agent, _, team = played.label
    if played.fixture.hosts:
        return [agent, team, team, team]
    return [agent] if set(played.fixture.lineup[1:]) <= {MEMBER} else agent.split(" + ")


def _page(
    fixture: Fixture, archives: Archives, scratch: str | None, run: int, names: list[str]
) -> tuple[int, bytes]:
    from pursuit.viewer import write_page

    with borrowed(fixture, scratch) as bench, TemporaryDirectory(dir=scratch) as folder:
        bench.close()  # the entrant that sits there may remember this run
        play = partial(bench.play, fixture, np.array([run]), archives)
        try:
            recording = record(fixture.scenario, fixture.seed, run, names, play)
        except PursuitError as error:  # the standings are worth having without this page
            raise CannotLaunch(f"No replay of {fixture.run_id(run)}: {error}") from None
        write_page(recording, page := Path(folder, "page.html"), seed=False)
        assert recording.score is not None
        return recording.score, page.read_bytes()
