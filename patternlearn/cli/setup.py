"""Commands that make and feed a project."""

from pathlib import Path
from typing import Annotated

import typer

import patternlearn
from patternlearn.api.runtime import check_cluster
from patternlearn.cli.shared import (
    Folder,
    HeaderRow,
    Layout,
    Scheduler,
    Sheet,
    Split,
    SplitOption,
    TextColumn,
    named_values,
    note,
    progress_bars,
    read,
    read_seeds,
)

_SEEDS = "A table of label and term, a list of terms, or a pattern file."


def init(
    project: Folder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or archives.")],
    seeds: Annotated[list[str] | None, typer.Option(metavar="[LABEL=]FILE", help=_SEEDS)] = None,
    preset: Annotated[str, typer.Option(metavar="NAME", help="default or paper.")] = "default",
    text_column: TextColumn = None,
    split: SplitOption = Split.FILE,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    background: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Other text of the field, for DN.")
    ] = None,
    pipeline: Annotated[
        str | None, typer.Option(metavar="NAME", help="A spaCy pipeline, or blank:LANG. Default: by the text.")
    ] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")] = None,
    scheduler: Scheduler = None,
) -> None:
    """Read and index a corpus.

    Example: patternlearn init drugs posts.csv --seeds seeds.csv
    """
    from patternlearn.api.projects import ENGLISH

    chosen = patternlearn.Settings.preset(preset).changed(**named_values(changes))
    documents = read(files, Layout(text_column, split, sheet, header_row))
    terms = read_seeds(seeds or [])
    others = read(background, Layout(text_column, split)) if background else []
    if scheduler:
        check_cluster(scheduler)
    with progress_bars() as progress:
        made = patternlearn.Project.create(
            project, documents, terms, settings=chosen, pipeline=pipeline, progress=progress, resume=True
        )
        size, documents = len(documents), []
        if others:
            made.set_background(others)
        made.index(progress, scheduler=scheduler)
    note(*(warning for event in made.history for warning in event.data.get("warnings", [])))
    note(*(hit.warning for hit in made.seed_hits() if not hit.hits))
    note(
        f"Made {project} from {size:,} documents and {len(terms):,} seeds"
        + f" of {', '.join(made.labels)}" * bool(terms)
        + "."
    )
    if not pipeline and made.pipeline != ENGLISH:
        note(f"The text is not in English, so it is read with the pipeline {made.pipeline}. --pipeline names another.")
    if annotated := made.untaught_documents():
        note(
            f"Documents with annotated spans: {len(annotated):,}. No round reads those spans until you run "
            "`patternlearn teach`. `patternlearn induce` learns patterns from them alone."
        )


def sample(project: Folder, name: Annotated[str, typer.Argument(help="forum, news or animals.")] = "forum") -> None:
    """Make a project from a sample that comes with patternlearn.

    Example: patternlearn sample demo
    """
    from patternlearn.ui.hosting.samples import create_sample

    with progress_bars() as progress:
        create_sample(name, project, progress).index(progress)
    note(f"Made {project}.")


def seed(project: Folder, files: Annotated[list[str], typer.Argument(metavar="[LABEL=]FILE...", help=_SEEDS)]) -> None:
    """Add seeds, and any new labels that they name.

    Example: patternlearn seed drugs more-seeds.csv
    """
    seeds = read_seeds(files)
    note(*patternlearn.Project(project).add_seeds(seeds))
    note(f"Seeds read: {len(seeds):,}.")


def add(
    project: Folder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    text_column: TextColumn = None,
    split: SplitOption = Split.FILE,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
) -> None:
    """Add documents, all or none. Those that the project has are left out, and all decisions are kept.

    Example: patternlearn add drugs more-posts.csv
    """
    opened = patternlearn.Project(project)
    documents = read(files, Layout(text_column, split, sheet, header_row))
    with progress_bars() as progress:
        addition = opened.add_documents(documents, index=progress)
    note(addition.summary)


def remove(
    project: Folder, ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The documents' ids.")]
) -> None:
    """Remove documents. What was learned from them stays.

    Example: patternlearn remove drugs post-17 post-18
    """
    opened = patternlearn.Project(project)
    positions = opened.snapshot().text.positions_of(ids)
    opened.remove_documents(positions)
    note(f"Documents removed: {len(positions):,}. `patternlearn undo` brings them back.")


def layer(
    project: Folder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Patterns will call it @NAME.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One term a line.")],
) -> None:
    """Add a word list, as a layer for patterns and for alignment.

    Example: patternlearn layer news team teams.txt
    """
    from patternlearn.api.files import open_file

    patternlearn.Project(project).add_word_list(name, open_file(file).text().splitlines())


def settings(
    project: Folder, changes: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None
) -> None:
    """Change settings, and print them all as JSON.

    Example: patternlearn settings drugs measure=RlogF-PUN term_features=EDP,EDN,PTF
    """
    opened = patternlearn.Project(project)
    opened.configure(**named_values(changes))
    print(opened.settings.model_dump_json(indent=2))


def fetch(
    encoder: Annotated[str | None, typer.Argument(metavar="[ENCODER]", help="OWNER/MODEL, or multilingual.")] = None,
) -> None:
    """Download the default models for working offline, or another encoder.

    Example: patternlearn fetch
    """
    from patternlearn.api.projects import (
        DEFAULT_ENCODER,
        ENGLISH,
        MULTILINGUAL_ENCODER,
        locate_encoder,
        locate_pipeline,
    )

    with progress_bars() as progress:
        locate_pipeline(ENGLISH, progress)
        name = MULTILINGUAL_ENCODER if encoder == "multilingual" else encoder
        locate_encoder(name or DEFAULT_ENCODER, progress, may_download=True)


def import_(
    project: Folder, file: Annotated[Path, typer.Argument(metavar="FILE", help="A project's file, or a rules file.")]
) -> None:
    """Make a project from someone's exported file, or add a rules file to a project.

    Example: patternlearn import drugs rules.txt
    """
    from patternlearn.api.files import is_project_file, open_file

    if is_project_file(given := open_file(file)):
        patternlearn.Project.from_file(given, project)
        note(f"Made {project}.")
    else:
        patternlearn.Project(project).import_rules(given)
        note("Imported. `patternlearn undo` takes it back.")
