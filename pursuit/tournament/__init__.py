"""Tournaments: many entrants on the same draws, results that resume, statistics that hold."""

import logging
from pathlib import Path

from pursuit.evaluation import seed_text
from pursuit.tournament.entrants import Registrar
from pursuit.tournament.file import read_tournament
from pursuit.tournament.meeting import Meeting, venues_of
from pursuit.tournament.playing.parcels import Progress
from pursuit.tournament.playing.workers import hire
from pursuit.tournament.replays import Replay, replay, write_replays
from pursuit.tournament.results import Results
from pursuit.tournament.store import Store, writing

__all__ = ["Replay", "Results", "replay", "run_tournament"]


def run_tournament(
    file: Path | str,
    out: Path | str,
    *,
    runs: int | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Play the runs of `file` that `out` does not hold yet, and write the standings and report.

    They are played by `workers` processes (None is one a core, up to 8), or by the Dask cluster
    whose scheduler is given. `runs` takes the place of the file's.
    """
    # Here, so that no worker waits for SciPy and Jinja.
    from pursuit.tournament import ad_hoc, league
    from pursuit.tournament.reporting import write_outputs

    file, out = Path(file), Path(out)
    tournament = read_tournament(file, {} if runs is None else {"runs": runs})
    venues = venues_of(tournament, file.parent)
    with writing(out) as store:
        game = venues[0].scenario.rules.game
        registrar = Registrar(file.parent, store.shelf, game, private=[file, *store.contents()])
        entrants = registrar.admit(tournament.agents, tournament.limits)
        given = tournament.seed
        seed = _drawn_seed(store) if given is None else str(given)
        store.begin()
        with hire(store.shelf, workers, scheduler) as hands:
            shown = progress or (lambda *_: None)
            meeting = Meeting(tournament, seed, venues, entrants, registrar, store, hands, shown)
            hold = league.hold if tournament.format == "drop-in" else ad_hoc.hold
            results, schedule = hold(meeting)
            pages = write_replays(meeting, results)
        write_outputs(results, schedule, store, pages)
        if superseded := store.superseded():
            logging.getLogger("pursuit").warning(
                "Not used: %s stored runs of other entrants, scenarios, seeds or rules.",
                f"{superseded:,}",
            )
    return results


def _drawn_seed(store: Store) -> str:
    return store.fact("seed") or store.note("seed", seed_text(None))
