"""A simulated curator, who answers from the gold spans in a scratch copy of the project."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.progress import Progress
from patternlearn.project.actions import creating, deciding, documents, going_back, indexing, rounds, steps
from patternlearn.project.workspace import CACHE_FOLDER, Workspace
from patternlearn.studies.assessment import evaluate
from patternlearn.studies.curator import Curator

_CHECKPOINTS = 4
_KINDS = steps.Wanted(["pattern", "term"])
"""It counts answers of yes or no."""


class CuratorPoint(NamedTuple):
    decisions: int
    f1_decisions: float
    """From the seeds and the decisions alone."""
    f1_learned: float
    """After an unattended run on top of them."""


def simulate(space: Workspace, decisions: int, progress: Progress) -> list[CuratorPoint]:
    """It starts from the seeds, and is scored on a fifth of the annotated documents, which it never reads."""
    snapshot = space.snapshot()
    seeds = [(term.label, term.text) for term in snapshot.rules.seeds().all_terms]
    if (
        not seeds
        or sum(bool(document.spans) for document in snapshot.gold_documents.values()) < documents.HELD_OUT_EVERY
    ):
        raise InputError("A simulated curator needs seeds, and at least five annotated documents to answer from.")
    snapshot.text.corpus(progress)
    with tempfile.TemporaryDirectory() as scratch:
        folder, given = Path(scratch), snapshot.text.documents | snapshot.gold_documents
        creating.create(folder, given.values(), seeds, snapshot.settings, space.pipeline, progress, resume=False)
        # The tags and the embeddings, which lie outside any one text's folder.
        (folder / CACHE_FOLDER).mkdir()
        for file in (space.folder / CACHE_FOLDER).glob("*.npz"):
            shutil.copy(file, folder / CACHE_FOLDER)
        copy = Workspace(folder)
        documents.hold_out(copy)
        indexing.index(copy, progress)
        points = list(_curate(copy, decisions, progress))
    with space.writing() as writer:
        writer.store.set_fact("simulation", points)
    return points


def last_simulation(space: Workspace) -> list[CuratorPoint]:
    with space.reading() as (_, store):
        return [CuratorPoint(*point) for point in store.fact("simulation") or []]


def _curate(space: Workspace, total: int, progress: Progress) -> Iterator[CuratorPoint]:
    curator, made = Curator(space.snapshot()), 0

    def report(*_: object) -> None:
        progress("Simulating a curator", made, total)

    for goal in sorted({total * step // _CHECKPOINTS for step in range(_CHECKPOINTS + 1)}):
        before = made
        while made < goal and (items := steps.queue(space, _KINDS, report)[: goal - made]):
            report()
            snapshot = space.snapshot()
            deciding.decide(space, [curator.answer(snapshot, item) for item in items], None)
            made += len(items)
        if goal and made == before:
            return
        alone = evaluate(space.snapshot())[0].f1
        rounds.learn(space, None, {}, report)
        yield CuratorPoint(made, alone, evaluate(space.snapshot())[0].f1)
        going_back.undo(space, None, None)
