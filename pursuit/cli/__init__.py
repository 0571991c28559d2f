"""The `pursuit` command. Each module in `commands` is one subcommand, named as it is."""

import os
import pkgutil
import signal
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from pursuit.cli import commands
from pursuit.cli.groups import spread
from pursuit.launching import Terminated
from pursuit.protocols.errors import HostFault, PursuitError

app = typer.Typer(
    help="Ad hoc teamwork in the pursuit game. Try `pursuit play`, then `pursuit new` to write an "
    "agent of your own.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for module in pkgutil.iter_modules(commands.__path__):
    command = import_module(f"{commands.__name__}.{module.name}").command
    summary = (command.__doc__ or "").partition(". ")[0].rstrip(".")  # Typer cuts its own short
    app.command(module.name, short_help=f"{summary}.")(spread(command))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("adhoc-pursuit", version("adhoc-pursuit"))
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _terminate(number: int, _: object) -> None:
    raise Terminated(128 + number)


def main() -> None:
    """Exits with 2 for a mistake that the user can mend, and 4 for a fault of the host."""
    # Our matrices are small: a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # JSON, in any locale
    signal.signal(signal.SIGTERM, _terminate)
    try:
        app(prog_name="pursuit")
    except (PursuitError, OSError) as error:
        print(f"pursuit: {error}", file=sys.stderr)
        sys.exit(4 if isinstance(error, HostFault | OSError) else 2)
