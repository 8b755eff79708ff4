"""Commands that print or write results."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import patternlearn
from patternlearn.api.runtime import FORMATS, Progress, counted
from patternlearn.cli.shared import (
    Folder,
    Force,
    HeaderRow,
    Layout,
    Scheduler,
    Sheet,
    Split,
    SplitOption,
    TextColumn,
    named_values,
    note,
    note_skipped,
    progress_bars,
    read,
)

if TYPE_CHECKING:
    from patternlearn import Document


RulesOnly = Annotated[bool, typer.Option("--rules-only", help="Use no learned weights.")]
GivenSpans = Annotated[bool, typer.Option("--given-spans", help="Take the file's own spans as found.")]
NewFiles = Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="Default: its own corpus.")]


def terms(project: Folder) -> None:
    """Print the lexicon as CSV, in the order learned.

    Example: patternlearn terms drugs > terms.csv
    """
    sys.stdout.write(patternlearn.Project(project).terms_csv())


def patterns(project: Folder) -> None:
    """Print the accepted patterns as CSV.

    Example: patternlearn patterns drugs > patterns.csv
    """
    sys.stdout.write(patternlearn.Project(project).patterns_csv())


def extract(
    project: Folder,
    files: NewFiles = None,
    rules_only: RulesOnly = False,
    text_column: TextColumn = None,
    split: SplitOption = Split.FILE,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    scheduler: Scheduler = None,
    given_spans: GivenSpans = False,
) -> None:
    """Print each document with its labelled spans and its links, as JSONL.

    Example: patternlearn extract drugs new-posts.csv > spans.jsonl
    """
    from patternlearn.api.files import read_in_parts, spans_line

    opened = patternlearn.Project(project)

    def stream(files: list[Path], progress: Progress) -> Iterator["Document"]:
        layout = Layout(text_column, split, sheet, header_row)
        for reading in read_in_parts(*files, **layout._asdict(), progress=progress):
            note_skipped(reading.skipped)
            yield from counted(reading.documents, "Extracting", len(reading.documents), progress)

    with progress_bars() as progress:
        documents = stream(files, progress) if files else None
        results = opened.extract_links(documents, rules_only=rules_only, given_spans=given_spans, scheduler=scheduler)
        for result in results if files else counted(results, "Extracting", len(opened.positions), progress):
            sys.stdout.write(spans_line(*result))


def export(
    project: Folder,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file or folder to write.")],
    to: Annotated[str, typer.Option(metavar="FORMAT", help=", ".join(FORMATS))],
    files: NewFiles = None,
    rules_only: RulesOnly = False,
    text_column: TextColumn = None,
    split: SplitOption = Split.FILE,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    force: Force = False,
    given_spans: GivenSpans = False,
) -> None:
    """Write the rules, the lexicon, the spans or the whole project.

    Example: patternlearn export drugs pipeline --to spacy
    """
    opened, documents = (
        patternlearn.Project(project),
        read(files, Layout(text_column, split, sheet, header_row)) if files else None,
    )
    with progress_bars() as progress:
        summary = opened.export(
            out, to.lower(), documents, rules_only=rules_only, given_spans=given_spans, force=force, progress=progress
        )
    note(f"Wrote {out}. {summary}")


def evaluate(
    project: Folder,
    gold: Annotated[list[Path] | None, typer.Argument(metavar="[GOLD]...", help="Default: held-out documents.")] = None,
    rules_only: RulesOnly = False,
) -> None:
    """Print precision, recall and F1 against annotated spans and links, as CSV.

    Example: patternlearn evaluate news test.conll
    """
    from patternlearn.api.files import to_csv
    from patternlearn.api.learning import Score

    opened, documents = patternlearn.Project(project), read(gold) if gold else None
    with progress_bars() as progress:
        result = opened.assess(documents, rules_only=rules_only, progress=progress)
    rows: list[tuple[object, ...]] = [
        (*row, seeds.f1, result.learned_from) for row, seeds in zip(result.scores, result.seeds_only, strict=True)
    ]
    # Links have no baseline.
    rows += [(*row, "", result.links.learned_from) for row in result.links.scores]
    sys.stdout.write(to_csv([*Score._fields, "seeds_only_f1", "documents_learned_from"], rows))
    if result.learned_from:
        note(f"{result.learned_from:,} of these documents were learned from, so the figures are not held out.")


def compare(
    project: Folder,
    gold: Annotated[Path | None, typer.Option(metavar="FILE", help="Annotated text, or CSV of label,term.")] = None,
    measure: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Default: every measure.")] = None,
    rounds: Annotated[int, typer.Option(metavar="N")] = 20,
    samples: Annotated[int, typer.Option(metavar="N", help="How many draws to make from the seeds.")] = 1,
    random_seed: Annotated[int, typer.Option(metavar="N", help="For those draws.")] = 0,
    ablate: Annotated[bool, typer.Option("--ablate", help="Also each feature alone, and each left out.")] = False,
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the project's own settings.")] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="For these runs.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="HTML", help="Also write a report.")] = None,
    force: Force = False,
) -> None:
    """Run the measures side by side from the seeds, and print their figures as CSV. No rule changes.

    Example: patternlearn compare drugs --gold gold.jsonl --samples 5 --report measures.html
    """
    from patternlearn.api.files import new_path, read_gold, refuse_if_taken, table_csv
    from patternlearn.api.learning import MEASURES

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
            preset=preset,
            changes=named_values(changes),
            progress=progress,
        )
    sys.stdout.write(table_csv(comparison.summary()))
    note(comparison.method, f"Terms are judged by {comparison.truth_source}.", comparison.verdict())
    if report:
        from patternlearn.api.charts import html_report

        with new_path(report, force) as draft:
            draft.write_text(html_report(comparison), "utf-8")


def simulate(project: Folder, decisions: Annotated[int, typer.Option(min=1, metavar="N")] = 200) -> None:
    """Print F1 against the number of decisions as CSV, for a curator who answers from the gold spans.

    Example: patternlearn simulate drugs --decisions 100
    """
    from patternlearn.api.files import to_csv
    from patternlearn.api.projects import CuratorPoint

    with progress_bars() as progress:
        points = patternlearn.Project(project).simulate(decisions, progress)
    sys.stdout.write(to_csv(CuratorPoint._fields, points))
