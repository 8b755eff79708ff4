"""Commands that make and list relations."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import patternlearn
from patternlearn.cli.shared import Folder, note, progress_bars

Name = Annotated[str, typer.Argument(metavar="RELATION")]


def relate(
    project: Folder,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="JSONL of relation, and doc and ends, terms or pattern.")
    ],
) -> None:
    """Add relations by example.

    Example: patternlearn relate drugs examples.jsonl
    """
    from patternlearn.api.files import read_link_seeds

    opened, examples = patternlearn.Project(project), read_link_seeds(file)
    with progress_bars() as progress:
        left_out = opened.relate(examples, progress=progress)
    note(*left_out)
    note(f"Examples saved: {len(examples) - len(left_out):,}. `patternlearn queue --kind link` offers links to decide.")


def relations(project: Folder) -> None:
    """Print every relation with its labels and its patterns, the built-in roles too, as JSONL.

    Example: patternlearn relations drugs
    """
    from patternlearn.api.files import json_line

    every = patternlearn.Project(project).relations
    for relation in every:
        verdicts = [answer.is_right for answer in relation.answers.values()]
        patterns = [
            {"id": known.item.id, "pattern": str(known.pattern), "source": known.source}
            for known in relation.patterns.values()
        ]
        record = {
            "relation": relation.name,
            "labels": relation.signatures,
            "excludes": [other.name for other in every if other.key in relation.excludes],
            "accepted": verdicts.count(True),
            "rejected": verdicts.count(False),
            "patterns": patterns,
        }
        sys.stdout.write(json_line(record))


def exclude(
    project: Folder,
    relation: Name,
    other: Annotated[str, typer.Argument(metavar="OTHER")],
    allow: Annotated[bool, typer.Option("--allow", help="Let them join the same spans again.")] = False,
) -> None:
    """Say that two relations never join the same spans.

    Example: patternlearn exclude drugs Causes Treats
    """
    patternlearn.Project(project).exclude(relation, other, not allow)
    note(f"{relation} and {other} {'may join the same spans' if allow else 'exclude each other'}.")
