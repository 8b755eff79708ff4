"""Saved comparisons of measures, their gold, and a person's judgements of their terms."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from patternlearn.errors import InputError
from patternlearn.progress import Progress
from patternlearn.project.storage.documents import ProjectFile
from patternlearn.project.workspace import Workspace
from patternlearn.studies.comparing import GoldSource, Plan, compare_measures, given_truth, own_truth
from patternlearn.studies.comparison import Comparison, Run
from patternlearn.studies.runs import Gain


def compare(space: Workspace, plan: Plan, gold: GoldSource | None, progress: Progress) -> Comparison:
    result, settings = compare_measures(space.snapshot(), plan, progress)
    judged = None if gold is None else _stored_truth(result, gold, space.language)
    with space.writing() as writer:
        name = f"{len(writer.store.fact_names('comparison ')) + 1}: {datetime.now():%Y-%m-%d %H:%M}"
        saved = {
            "labels": result.labels,
            "runs": result.runs,
            "method": result.method,
            "settings": settings.model_dump(),
        }
        writer.store.set_fact(f"comparison {name}", saved)
        writer.store.set_fact(f"gold {name}", judged)
    return comparison(space, name)


def names(space: Workspace) -> list[str]:
    with space.reading() as (_, store):
        return sorted(store.fact_names("comparison "), key=lambda name: -int(name.partition(":")[0]))


def comparison(space: Workspace, name: str) -> Comparison:
    with space.reading() as (state, store):
        given, own = store.fact(f"gold {name}"), store.judgements("term")
    snapshot = space.snapshot(state)
    saved = snapshot.text.shared.get(_saved, space.file, name)
    if given:
        truth, sources = {(label, key): right for label, key, right in given["truth"]}, [given["source"]]
    else:
        truth = dict(own_truth(snapshot, saved))
        sources = ["the project's gold spans"] if truth else []
    if judged := {term: own[term] for term in saved.pool if term in own}:
        sources.append(f"{len(judged):,} of your judgements")
    return replace(saved, truth=truth | judged, truth_source=" and ".join(sources) or saved.truth_source)


def set_gold(space: Workspace, name: str, gold: GoldSource) -> Comparison:
    judged = _stored_truth(_saved(space.file, name), gold, space.language)
    with space.writing() as writer:
        writer.store.set_fact(f"gold {name}", judged)
    return comparison(space, name)


def _saved(file: ProjectFile, name: str) -> Comparison:
    with file.read() as store:
        if not (saved := store.fact(f"comparison {name}")):
            raise InputError(f"There is no comparison {name!r}. Run one first.")
    runs = [Run(system, sample, list(map(Gain._make, gains))) for system, sample, gains in saved["runs"]]
    return Comparison(name, saved["labels"], runs, saved["method"])


def _stored_truth(saved: Comparison, gold: GoldSource, language: str) -> dict[str, Any]:
    """What is kept of a gold: its verdicts on the pooled terms."""
    truth, source = given_truth(saved, gold, language)
    return {"source": source, "truth": [(*term, right) for term, right in truth.items()]}
