"""report.html: one file, with no script and nothing to fetch."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from pursuit.tournament.reporting import columns, plots
from pursuit.tournament.results import Results
from pursuit.tournament.statistics import ALPHA

MOST_IN_MATRIX = 40


def page(results: Results, pages: Mapping[str, int]) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": columns.number, "commas": "{:,}".format, "p": _p_value}
    names = [standing.agent for standing in results.standings]
    pairs = {(pair.ahead, pair.behind): pair for pair in results.pairs}
    return environment.get_template("report.html").generate(
        results=results,
        league=results.format == "drop-in",
        shown={column.heading for column in columns.columns(results)},
        pairs=pairs,
        neighbours=[pairs[both] for both in pairwise(names) if both in pairs],
        leaders=[one for one in results.standings if plots.plotted(one)][:MOST_IN_MATRIX],
        axis=plots.standings_axis(results),
        shades=plots.teams_axis(results),
        bins=plots.Bins(results),
        plotted=plots.plotted,
        pages=pages,
        text=columns,
        alpha=ALPHA,
        version=version("adhoc-pursuit"),
    )


def _p_value(value: float | None) -> str:
    if value is None:
        return columns.NOTHING
    return "< 0.001" if value < 0.001 else f"{value:.3f}" if value < 0.1 else f"{value:.2f}"
