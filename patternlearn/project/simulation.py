"""A simulated curator, who answers from the gold spans in a scratch copy of the project."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from patternlearn.errors import InputError
from patternlearn.evaluation.truth import GoldJudge
from patternlearn.patterns.items import Item
from patternlearn.progress import Progress
from patternlearn.project.decisions import Decision, Verdict
from patternlearn.project.extracting import item_spans
from patternlearn.project.inducing import gold_documents, training_gold
from patternlearn.project.workspace import Workspace

if TYPE_CHECKING:
    from patternlearn.project.api import Project

_CHECKPOINTS = 4
_PATTERN_PRECISION = 0.8


class CuratorPoint(NamedTuple):
    decisions: int
    f1_decisions: float
    """From the seeds and the decisions alone."""
    f1_learned: float
    """After an unattended run on top of them."""


def simulate(kind: type["Project"], space: Workspace, decisions: int, progress: Progress) -> list[CuratorPoint]:
    """It starts from the seeds, and is scored on a fifth of the annotated documents, which it never reads."""
    state, documents = space.state(), gold_documents(space)
    seeds = [(term.label, term.text) for term in state.rules.seeds().terms.values()]
    if not seeds or sum(bool(document.spans) for document in documents) < 5:
        raise InputError("A simulated curator needs seeds, and at least five annotated documents to answer from.")
    space.corpus(progress)
    with tempfile.TemporaryDirectory() as folder:
        copy = kind.create(folder, documents, seeds, settings=state.settings, pipeline=space.pipeline)
        (Path(folder) / "cache").mkdir()
        for file in (space.folder / "cache").glob("*.npz"):
            if file.name.startswith(("shard-", "embeddings-")):
                shutil.copy(file, Path(folder) / "cache")
        copy.hold_out()
        copy.index(progress)
        return list(_curate(copy, decisions, progress))


def _curate(project: "Project", total: int, progress: Progress) -> Iterator[CuratorPoint]:
    space = project._space
    judge, made = GoldJudge(training_gold(space, learning=False)), 0

    def answer(item: Item) -> Decision:
        if item.kind == "pattern":
            is_precise = (judge.precision(item_spans(space, item), item.label) or 0) >= _PATTERN_PRECISION
            return Decision(item.id, "accept" if is_precise else "reject")
        label, verdict = judge.terms([item.content]).get(item.content, (None, "reject"))
        if label and label not in project.labels:
            return Decision(item.id, "reject")
        return Decision(item.id, cast(Verdict, verdict), label)

    def report(*_: object) -> None:
        progress("Simulating a curator", made, total)

    for goal in sorted({total * step // _CHECKPOINTS for step in range(_CHECKPOINTS + 1)}):
        before = made
        while made < goal and (items := project.queue(goal - made)):
            report()
            project.decide([answer(item) for item in items])
            made += len(items)
        if goal and made == before:
            return
        alone = project.evaluate()[0].f1
        project.learn(progress=report)
        yield CuratorPoint(made, alone, project.evaluate()[0].f1)
        project.undo()
