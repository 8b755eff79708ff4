"""Recording an induction, and moving the precision from which its patterns are accepted."""

from collections.abc import Sequence
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.patterns.items import Item, Proposal
from patternlearn.patterns.rules import Rules
from patternlearn.progress import Progress
from patternlearn.project.actions.link_learning import LinkInduction, induce_links
from patternlearn.project.actions.recording import record_guesses, record_step
from patternlearn.project.log.changes import Configured, Induced
from patternlearn.project.log.state import Step
from patternlearn.project.queries.items import step_items
from patternlearn.project.workspace import Workspace
from patternlearn.snapshot import Snapshot


class ThresholdChange(NamedTuple):
    """What a threshold does to an induction's patterns. It leaves alone those that a person has decided."""

    accepted: list[Item]
    withdrawn: list[Item]
    in_force: int
    """How many of them are accepted afterwards, by it or by a person."""


def induce(space: Workspace, accept: bool, progress: Progress) -> Step:
    from patternlearn.learners.alignment import induction

    def spans_and_links(_: object, snapshot: Snapshot) -> tuple[induction.Induction, LinkInduction]:
        return induction.induce(snapshot, progress), induce_links(snapshot, progress)

    with space.computed(spans_and_links) as ((found, of_links), writer):
        gold, settings = found.gold, writer.state.settings
        stored = writer.store.put_arrays(found.learned.to_arrays())
        writer.record(Induced(stored, gold.labels, len(gold.spans), gold.left_out, found.curve))
        step = record_step(writer, "aligned", Proposal(found.items), settings)
        if accept:
            change = threshold_change(writer.state.rules, found.items, settings.min_precision)
            record_guesses(writer, step, change.accepted)
        aligned = writer.state.steps[-1]
        of_links.record(writer, accept=accept)
        return aligned


def threshold_change(rules: Rules, items: Sequence[Item], threshold: float) -> ThresholdChange:
    accepted = [item for item in items if item.score >= threshold and not rules.verdict(item)]
    present = [(item, known) for item in items if (known := rules.known(item))]
    withdrawn = [item for item, known in present if item.score < threshold and known.is_guess]
    return ThresholdChange(accepted, withdrawn, len(present) + len(accepted) - len(withdrawn))


def apply_threshold(space: Workspace, threshold: float) -> None:
    """It becomes the setting `min_precision` too, so the next induction starts from it."""
    with space.writing() as writer:
        state = writer.state
        step = next((step for step in reversed(state.steps) if step.kind == "aligned"), None)
        if step is None:
            raise InputError("There is no induction to apply a threshold to. Induce patterns first.")
        threshold = state.settings.changed(min_precision=threshold).min_precision
        change = threshold_change(state.rules, step_items(state, writer.store, step.number), threshold)
        writer.record(Configured({"min_precision": threshold}))
        record_guesses(writer, step.number, change.accepted, change.withdrawn)
