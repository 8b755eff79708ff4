"""The command line. Each command opens a project, calls it and prints. Heavy imports wait until they are needed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import patternlearn
from patternlearn.errors import InputError
from patternlearn.progress import Progress

if TYPE_CHECKING:
    from patternlearn import Document

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

_NOTES_SHOWN = 10


class Split(StrEnum):
    FILE = "file"
    PARAGRAPH = "paragraph"
    LINE = "line"


Folder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
TextColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column or field that holds the text.")]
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


def read(files: list[Path], text_column: str | None, split: Split) -> list["Document"]:
    reading = patternlearn.read_documents(*files, text_column=text_column, split=split.value)
    if reading.skipped:
        note(f"Left out {len(reading.skipped)}:")
        note(*reading.skipped)
    return reading.documents


@app.callback(invoke_without_command=True)
def open_app(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free port.")] = None,
    projects: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where the app keeps projects.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
) -> None:
    """Learn extraction patterns and lexicons from a few seed terms. With no command, open the app."""
    if context.invoked_subcommand is None:
        from patternlearn.ui.server import serve

        serve(port, projects, open_browser=browser)


@app.command()
def init(
    project: Folder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="TXT, CSV, JSONL, CoNLL or PubTator.")],
    seeds: Annotated[Path | None, typer.Option(metavar="CSV", help="Columns label,term.")] = None,
    preset: Annotated[str, typer.Option(metavar="NAME", help="default or paper.")] = "default",
    text_column: TextColumn = None,
    split: SplitOption = Split.FILE,
    background: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Other text of the field, for DN.")
    ] = None,
    pipeline: Annotated[str, typer.Option(metavar="NAME", help="A spaCy pipeline, or blank:LANG.")] = "en_core_web_sm",
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")] = None,
) -> None:
    """Read and index a corpus.

    Example: patternlearn init drugs posts.csv --seeds seeds.csv
    """
    chosen = patternlearn.Settings.preset(preset).changed(**named_values(changes))
    documents = read(files, text_column, split)
    terms = patternlearn.read_seeds(seeds) if seeds else []
    others = read(background, text_column, split) if background else []
    with progress_bars() as progress:
        made = patternlearn.Project.create(
            project, documents, terms, settings=chosen, pipeline=pipeline, progress=progress
        )
        if others:
            made.set_background(others)
        made.index(progress)
    note(*(warning for event in made.history for warning in event.data.get("warnings", [])))
    note(*(hit.warning for hit in made.seed_hits() if not hit.hits))
    note(f"Made {project} from {len(documents):,} documents and {len(terms):,} seeds.")


@app.command()
def sample(project: Folder, name: Annotated[str, typer.Argument(help="forum, news or animals.")] = "forum") -> None:
    """Make a project from a sample that comes with patternlearn.

    Example: patternlearn sample demo
    """
    from patternlearn.project.samples import create_sample

    with progress_bars() as progress:
        create_sample(name, project, progress).index(progress)
    note(f"Made {project}.")


@app.command()
def seed(project: Folder, file: Annotated[Path, typer.Argument(metavar="CSV", help="Columns label,term.")]) -> None:
    """Add seeds, and any new labels that they name.

    Example: patternlearn seed drugs more-seeds.csv
    """
    note(*patternlearn.Project(project).add_seeds(patternlearn.read_seeds(file)))


@app.command()
def add(
    project: Folder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    text_column: TextColumn = None,
    split: SplitOption = Split.FILE,
) -> None:
    """Add documents. All decisions are kept.

    Example: patternlearn add drugs more-posts.csv
    """
    opened = patternlearn.Project(project)
    opened.add_documents(read(files, text_column, split))
    with progress_bars() as progress:
        opened.index(progress)


@app.command()
def settings(
    project: Folder, changes: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None
) -> None:
    """Change settings, and print them all as JSON.

    Example: patternlearn settings drugs measure=RlogF-PUN term_features=EDP,EDN,PTF
    """
    opened = patternlearn.Project(project)
    opened.configure(**named_values(changes))
    print(opened.settings.model_dump_json(indent=2))


@app.command()
def learn(
    project: Folder,
    rounds: Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: until it judges best.")] = None,
    terms_per_round: Annotated[int | None, typer.Option(metavar="N", help="For each label.")] = None,
    measure: Annotated[str | None, typer.Option(metavar="NAME", help="How patterns are scored.")] = None,
) -> None:
    """Bootstrap unattended, respecting every decision.

    Example: patternlearn learn drugs --rounds 5
    """
    opened = patternlearn.Project(project)
    terms, patterns = len(opened.terms()), len(opened.patterns())
    with progress_bars() as progress:
        done = opened.learn(rounds, terms_per_round=terms_per_round, measure=measure, progress=progress)
    note(
        f"Rounds: {done}. New terms: {len(opened.terms()) - terms}. New patterns: {len(opened.patterns()) - patterns}."
    )
    note(*opened.obstacles())


@app.command()
def induce(
    project: Folder,
    review: Annotated[bool, typer.Option("--review", help="Accept nothing; leave it to `queue`.")] = False,
) -> None:
    """Learn patterns from annotated spans, by alignment.

    Example: patternlearn induce news
    """
    opened = patternlearn.Project(project)
    with progress_bars() as progress:
        step = opened.induce(accept=not review, progress=progress)
    accepted = sum(rule.round == step.round for rule in opened.patterns())
    note(f"Patterns accepted: {accepted}. Left for review: {step.size - accepted}.")
    if left_out := next(e for e in reversed(opened.history) if e.kind == "induction").data["left_out"]:
        note(f"Annotated spans left out, because they end inside a word or overlap a longer one: {left_out}.")


@app.command()
def layer(
    project: Folder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Patterns will call it @NAME.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One term a line.")],
) -> None:
    """Add a word list, as a layer for patterns and for alignment.

    Example: patternlearn layer news team teams.txt
    """
    from patternlearn.readers.files import open_file

    patternlearn.Project(project).add_word_list(name, open_file(file).text().splitlines())


@app.command()
def fetch(encoder: Annotated[str | None, typer.Argument(metavar="[ENCODER]", help="OWNER/MODEL.")] = None) -> None:
    """Download the default models for working offline, or another encoder.

    Example: patternlearn fetch
    """
    from patternlearn.corpus.encoder import DEFAULT_ENCODER, locate_encoder
    from patternlearn.corpus.models import ENGLISH, locate_pipeline

    with progress_bars() as progress:
        locate_pipeline(ENGLISH, progress)
        locate_encoder(encoder or DEFAULT_ENCODER, progress, may_download=True)


@app.command()
def queue(project: Folder, limit: Annotated[int, typer.Option(min=1, metavar="N")] = 20) -> None:
    """Print the items most worth a decision now, as JSONL.

    Example: patternlearn queue drugs --limit 10
    """
    from patternlearn.extraction.writers import json_line

    opened = patternlearn.Project(project)
    items = opened.queue(limit)
    for item in items:
        sys.stdout.write(json_line({name: getattr(item, name) for name in ("id", "kind", "label", "text", "score")}))
    if not items:
        note(*opened.obstacles())


@app.command()
def matches(project: Folder, item: Annotated[str, typer.Argument(metavar="ID", help="From `queue`.")]) -> None:
    """Print every span that accepting an item would label, as JSONL.

    Example: patternlearn matches drugs p-3f6c0a1b2d4e
    """
    from patternlearn.extraction.writers import json_line

    sys.stdout.writelines(json_line(match._asdict()) for match in patternlearn.Project(project).matches(item))


@app.command()
def decide(
    project: Folder, file: Annotated[Path, typer.Argument(metavar="FILE", help="JSONL of id, verdict.")]
) -> None:
    """Record decisions: accept, reject or wrong-boundary.

    Example: patternlearn decide drugs decisions.jsonl
    """
    from patternlearn.project.decisions import read_decisions

    decisions = read_decisions(file)
    overruled = patternlearn.Project(project).decide(decisions)
    note(*(f"{item.text!r} had the verdict {verdict} already; this decision now holds." for item, verdict in overruled))
    note(f"Decisions saved: {len(decisions)}.")


@app.command()
def undo(project: Folder) -> None:
    """Take back the last action: a file of decisions, an unattended run, or a change of seeds or settings.

    Example: patternlearn undo drugs
    """
    note("Undone." if patternlearn.Project(project).undo() else "There is nothing to undo.")


@app.command()
def terms(project: Folder) -> None:
    """Print the lexicon as CSV, in the order learned.

    Example: patternlearn terms drugs > terms.csv
    """
    sys.stdout.write(patternlearn.Project(project).terms_csv())


@app.command()
def patterns(project: Folder) -> None:
    """Print the accepted patterns as CSV.

    Example: patternlearn patterns drugs > patterns.csv
    """
    sys.stdout.write(patternlearn.Project(project).patterns_csv())


@app.command()
def extract(
    project: Folder,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="Default: its own corpus.")] = None,
    rules_only: Annotated[bool, typer.Option("--rules-only", help="Use no learned weights.")] = False,
    text_column: TextColumn = None,
    split: SplitOption = Split.FILE,
) -> None:
    """Print each document with its labelled spans, as JSONL.

    Example: patternlearn extract drugs new-posts.csv > spans.jsonl
    """
    from patternlearn.extraction.writers import spans_line

    opened = patternlearn.Project(project)
    documents = read(files, text_column, split) if files else None
    total = len(documents or opened.documents)
    with progress_bars() as progress:
        for done, result in enumerate(opened.extract(documents, rules_only=rules_only), 1):
            sys.stdout.write(spans_line(*result))
            progress("Extracting", done, total)


@app.command()
def evaluate(
    project: Folder,
    gold: Annotated[list[Path] | None, typer.Argument(metavar="[GOLD]...", help="Default: held-out documents.")] = None,
    rules_only: Annotated[bool, typer.Option("--rules-only", help="Use no learned weights.")] = False,
) -> None:
    """Print precision, recall and F1 against annotated text, as CSV.

    Example: patternlearn evaluate news test.conll
    """
    from patternlearn.evaluation.metrics import Score
    from patternlearn.extraction.writers import to_csv

    opened, documents = patternlearn.Project(project), read(gold, None, Split.FILE) if gold else None
    with progress_bars() as progress:
        result = opened.assess(documents, rules_only=rules_only, progress=progress)
    rows = ((*row, seeds.f1, result.learned_from) for row, seeds in zip(result.scores, result.seeds_only, strict=True))
    sys.stdout.write(to_csv([*Score._fields, "seeds_only_f1", "documents_learned_from"], rows))
    if result.learned_from:
        note(f"{result.learned_from:,} of these documents were learned from, so the figures are not held out.")


@app.command()
def compare(
    project: Folder,
    gold: Annotated[Path | None, typer.Option(metavar="FILE", help="Annotated text, or CSV of label,term.")] = None,
    measure: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Default: every measure.")] = None,
    rounds: Annotated[int, typer.Option(metavar="N")] = 20,
    samples: Annotated[int, typer.Option(metavar="N", help="How many draws to make from the seeds.")] = 1,
    random_seed: Annotated[int, typer.Option(metavar="N", help="For those draws.")] = 0,
    ablate: Annotated[bool, typer.Option("--ablate", help="Also each feature alone, and each left out.")] = False,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="For these runs.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="HTML", help="Also write a report.")] = None,
    force: Force = False,
) -> None:
    """Run the measures side by side from the seeds, and print their figures as CSV. No rule changes.

    Example: patternlearn compare drugs --gold gold.jsonl --samples 5 --report measures.html
    """
    from patternlearn.bootstrap.measures import MEASURES
    from patternlearn.extraction.writers import table_csv
    from patternlearn.outputs import new_path, refuse_if_taken
    from patternlearn.readers.texts import read_gold

    opened, truth = patternlearn.Project(project), read_gold(gold) if gold else None
    if report:
        refuse_if_taken(report, force)
    with progress_bars() as progress:
        comparison = opened.compare(
            measures=measure or list(MEASURES),
            rounds=rounds,
            samples=samples,
            ablate=ablate,
            random_seed=random_seed,
            gold=truth,
            changes=named_values(changes),
            progress=progress,
        )
    sys.stdout.write(table_csv(comparison.summary()))
    note(comparison.method, f"Terms are judged by {comparison.truth_source}.", comparison.verdict())
    if report:
        from patternlearn.evaluation.report import html_report

        with new_path(report, force) as draft:
            draft.write_text(html_report(comparison), "utf-8")


@app.command()
def simulate(project: Folder, decisions: Annotated[int, typer.Option(min=1, metavar="N")] = 200) -> None:
    """Print F1 against the number of decisions as CSV, for a curator who answers from the gold spans.

    Example: patternlearn simulate drugs --decisions 100
    """
    from patternlearn.extraction.writers import to_csv
    from patternlearn.project.simulation import CuratorPoint

    with progress_bars() as progress:
        points = patternlearn.Project(project).simulate(decisions, progress)
    sys.stdout.write(to_csv(CuratorPoint._fields, points))


def main() -> None:
    # Results are UTF-8 on every system, with the line ends that their format has.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        app(prog_name="patternlearn")
    except InputError as error:
        sys.exit(f"Error: {error}")
