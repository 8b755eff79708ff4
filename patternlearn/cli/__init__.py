"""The command line. Each command opens a project, calls it and prints. Heavy imports wait until they are needed."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from patternlearn import InputError
from patternlearn.api.runtime import collect_rarely
from patternlearn.cli import curation, relations, results, setup
from patternlearn.cli.output import checked_output

_KILLED = 128
"""A shell reports this plus the signal's number."""

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    *(setup.init, setup.sample, setup.seed, setup.add, setup.remove),
    *(setup.layer, setup.import_, setup.settings, setup.fetch),
    *(curation.learn, curation.induce, curation.queue, curation.matches, curation.decide),
    *(curation.teach, curation.estimate, curation.retirements, curation.undo, curation.redo),
    *(relations.relate, relations.relations, relations.exclude),
    *(results.terms, results.patterns, results.extract, results.export),
    *(results.evaluate, results.compare, results.simulate),
):
    app.command(command.__name__.rstrip("_"))(command)


@app.callback(invoke_without_command=True)
def open_app(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free port.")] = None,
    projects: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where the app keeps projects.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Serve others, who reach this machine by this name. Needs PATTERNLEARN_PASSWORD."
        ),
    ] = None,
    listen: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --host. Default: every interface.")
    ] = None,
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Give each visitor private, temporary samples.")
    ] = False,
) -> None:
    """Learn extraction patterns and lexicons from a few seed terms. With no command, open the app."""
    if context.invoked_subcommand is None:
        from patternlearn.ui.hosting.server import serve

        serve(port, projects, open_browser=browser, host=host, listen=listen, classroom=classroom)


def main() -> None:
    collect_rarely()
    # So that drafts and a classroom are cleared away after a plain `kill` too.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(_KILLED + number))
    try:
        with checked_output():
            app(prog_name="patternlearn")
    except InputError as error:
        sys.exit(f"Error: {error}")
