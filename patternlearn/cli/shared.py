"""Options, notes and progress bars that the commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

import patternlearn
from patternlearn.api.runtime import Progress

if TYPE_CHECKING:
    from patternlearn import Document


_NOTES_SHOWN = 10


class Split(StrEnum):
    FILE = "file"
    PARAGRAPH = "paragraph"
    LINE = "line"


Folder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
TextColumn = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="The column or field that holds the text. Several are joined.")
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook that holds the text.")]
HeaderRow = Annotated[int | None, typer.Option(min=1, metavar="N", help="The row of a table that names its columns.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]
SplitOption = Annotated[Split, typer.Option(help="What a document is in a plain text file.")]


def note(*lines: str) -> None:
    for line in lines[:_NOTES_SHOWN]:
        print(line, file=sys.stderr)
    if len(lines) > _NOTES_SHOWN:
        print(f"… and {len(lines) - _NOTES_SHOWN} more.", file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    from rich import console, progress

    terminal = console.Console(stderr=True)
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(
        console=terminal, redirect_stdout=False, transient=True, disable=not terminal.is_terminal
    ) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
                if not terminal.is_terminal:
                    note(f"{stage} …")
            bars.update(tasks[stage], completed=done, total=total)

        yield report


def named_values(changes: list[str] | None) -> dict[str, str]:
    return dict(change.partition("=")[::2] for change in changes or [])


def note_skipped(skipped: list[str]) -> None:
    if skipped:
        note(f"Left out or in doubt ({len(skipped):,}):")
        # All of them where that cannot flood a screen.
        note(*skipped) if sys.stderr.isatty() else print(*skipped, sep="\n", file=sys.stderr)


class Layout(NamedTuple):
    """Where the documents stand in a file."""

    text_column: list[str] | None = None
    split: Split = Split.FILE
    sheet: str | None = None
    header_row: int | None = None


def read(files: list[Path], layout: Layout | None = None) -> list["Document"]:
    with progress_bars() as progress:
        reading = patternlearn.read_documents(*files, **(layout or Layout())._asdict(), progress=progress)
    note_skipped(reading.skipped)
    return reading.documents


def read_seeds(sources: list[str]) -> list[tuple[str, str]]:
    """Each is a path, or LABEL=PATH."""
    seeds: list[tuple[str, str]] = []
    for source in sources:
        label, mark, path = source.partition("=")
        is_named = mark and not Path(source).exists()
        found = patternlearn.read_seeds(path, label=label) if is_named else patternlearn.read_seeds(source)
        note_skipped(found.skipped)
        seeds += found
    return seeds
