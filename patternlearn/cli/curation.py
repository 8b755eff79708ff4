"""Commands that learn and decide."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import patternlearn
from patternlearn.cli.shared import (
    Folder,
    note,
    progress_bars,
)

_ITEM_FIELDS = ("id", "kind", "label", "text", "score")
_SPAN_FIELDS = ("start", "end", "label", "confidence")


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
    terms, patterns = len(opened.terms()), _patterns_of(opened)
    with progress_bars() as progress:
        done = opened.learn(rounds, terms_per_round=terms_per_round, measure=measure, progress=progress)
    new_terms, new_patterns = len(opened.terms()) - terms, max(_patterns_of(opened) - patterns, 0)
    note(f"Rounds: {done}. New terms: {new_terms}. New patterns: {new_patterns}.")
    note(*opened.obstacles())


def _patterns_of(project: "patternlearn.Project") -> int:
    return len(project.patterns()) + sum(len(relation.own_patterns) for relation in project.relations)


def induce(
    project: Folder,
    review: Annotated[bool, typer.Option("--review", help="Accept nothing; leave it to `queue`.")] = False,
) -> None:
    """Learn patterns from annotated spans and links, by alignment.

    Example: patternlearn induce news
    """
    opened = patternlearn.Project(project)
    with progress_bars() as progress:
        step = opened.induce(accept=not review, progress=progress)
    accepted = sum(rule.round == step.round for rule in opened.patterns())
    note(f"Patterns accepted: {accepted}. Left for review: {step.size - accepted}.")
    if (of_links := opened.steps[-1]) != step:
        note(f"Patterns of relations{', left for review' * review}: {of_links.size}.")
    if left_out := next(e for e in reversed(opened.history) if e.kind == "induction").data["left_out"]:
        note(f"Annotated spans left out, because they end inside a word or overlap a longer one: {left_out}.")


def queue(
    project: Folder,
    limit: Annotated[int, typer.Option(min=1, metavar="N")] = 20,
    kind: Annotated[
        list[str] | None, typer.Option("--kind", metavar="KIND", help="Only pattern, term, sentence or link.")
    ] = None,
    relation: Annotated[str | None, typer.Option(metavar="NAME", help="Only this relation's cards.")] = None,
) -> None:
    """Print the items most worth a decision now, as JSONL.

    Example: patternlearn queue drugs --limit 10
    """
    from patternlearn.api.files import json_line

    opened = patternlearn.Project(project)
    with progress_bars() as progress:
        items = opened.queue(limit, kinds=kind, relation=relation, progress=progress)
    for item in items:
        evidence = {name: value for name, value in item.evidence.items() if name in ("wording", "adds")}
        if finders := item.evidence.get("patterns"):
            evidence["found_by"] = [text for text, _ in finders]
        if item.kind == "sentence":
            spans = [{name: getattr(span, name) for name in _SPAN_FIELDS} for span in item.spans]
            evidence |= {"doc": item.evidence["doc"], "start": item.place[1], "end": item.place[2], "spans": spans}
            evidence["random"] = item.evidence["is_check"]
        elif item.kind == "link":
            evidence |= {"doc": item.evidence["doc"], "ends": item.link.ends}
        elif item.kind == "link-pattern":
            evidence |= {"kind": "pattern", "relation": item.label}
        sys.stdout.write(json_line({name: getattr(item, name) for name in _ITEM_FIELDS} | evidence))
    if not items:
        note(*opened.obstacles())


def teach(project: Folder) -> None:
    """Let the annotated documents that are not held out teach every round, as answered sentences do.

    Example: patternlearn teach news
    """
    with progress_bars() as progress:
        taught = patternlearn.Project(project).teach(progress)
    note(f"Annotated documents that now teach every round: {taught:,}. `patternlearn undo` takes it back.")


def estimate(project: Folder) -> None:
    """Print precision and recall with intervals, from the random sentences that you have answered, as JSON.

    Example: patternlearn estimate drugs
    """
    from patternlearn.api.files import json_line

    standing = patternlearn.Project(project).estimate()
    shares = {"precision": standing.precision, "recall": standing.recall}
    sys.stdout.write(
        json_line(standing._asdict() | {name: share and share._asdict() for name, share in shares.items()})
    )
    if not all(shares.values()):
        note("There are too few random sentences so far. `patternlearn queue --kind sentence` offers more.")


def retirements(project: Folder) -> None:
    """Print the accepted patterns that have turned out wrong or add nothing, as JSONL. Reject one to retire it.

    Example: patternlearn retirements drugs
    """
    from patternlearn.api.files import json_line

    for item, reason in patternlearn.Project(project).retirements():
        sys.stdout.write(json_line({name: getattr(item, name) for name in _ITEM_FIELDS} | {"reason": reason}))


def matches(project: Folder, item: Annotated[str, typer.Argument(metavar="ID", help="From `queue`.")]) -> None:
    """Print every span that accepting an item would label, or every link, as JSONL.

    Example: patternlearn matches drugs p-3f6c0a1b2d4e
    """
    from patternlearn.api.files import json_line

    sys.stdout.writelines(json_line(match._asdict()) for match in patternlearn.Project(project).matches(item))


def decide(
    project: Folder, file: Annotated[Path, typer.Argument(metavar="FILE", help="JSONL of id, verdict.")]
) -> None:
    """Record decisions: accept, reject or wrong-boundary, and a sentence's spans.

    Example: patternlearn decide drugs decisions.jsonl
    """
    from patternlearn.api.files import read_decisions

    decisions = read_decisions(file)
    opened = patternlearn.Project(project)
    overruled = opened.decide(decisions)
    note(*(f"{item.text!r} had the verdict {verdict} already; this decision now holds." for item, verdict in overruled))
    if left_out := _spans_left_out(opened, decisions):
        note(f"Spans left out, because they end inside a word or overlap a longer one: {left_out}.")
    note(f"Decisions saved: {len(decisions)}.")


def _spans_left_out(project: "patternlearn.Project", decisions: "list[patternlearn.Decision]") -> int:
    kept = project.snapshot().marks.sentence_spans
    given = {
        project.item(each.id).place: set(each.spans) for each in decisions if each.spans and each.verdict == "accept"
    }
    return sum(len(spans) - len(kept[place]) for place, spans in given.items())


def undo(
    project: Folder, dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would undo.")] = False
) -> None:
    """Take back the last action, such as a file of decisions, an unattended run, or added documents.

    Example: patternlearn undo drugs
    """
    opened = patternlearn.Project(project)
    if not (action := opened.next_undo() if dry_run else opened.undo()):
        note("There is nothing to undo.")
    elif dry_run:
        note(f"This would undo {action.summary}.")
    else:
        note(f"Undid {action.summary}. `patternlearn redo` brings it back.")


def redo(project: Folder) -> None:
    """Bring back what was undone last.

    Example: patternlearn redo drugs
    """
    action = patternlearn.Project(project).redo()
    note(f"Redid {action.summary}." if action else "There is nothing to redo.")
