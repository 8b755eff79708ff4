"""Recording a step, and the guesses that are made in it."""

from collections.abc import Sequence

from patternlearn.patterns.items import KINDS, LINK_KINDS, Item, Proposal
from patternlearn.project.log.changes import Decided, StepKind, StepTaken
from patternlearn.project.log.rulings import Ruling
from patternlearn.project.workspace import Writer
from patternlearn.settings.presets import Settings


def record_step(
    writer: Writer, kind: StepKind, proposal: Proposal, settings: Settings, *, is_unattended: bool = False
) -> int:
    """A round has each kind of step at most once. A round in which nothing was decided keeps its number."""
    state = writer.state
    is_spent = not state.steps or state.last_decided_round == state.round or state.steps[-1].kind == "aligned"
    goes_on = state.steps and _goes_on(state.steps[-1].kind, kind, is_unattended)
    number = state.round + 1 if is_spent and not goes_on else state.round
    about = len(proposal.items), proposal.thresholds, proposal.notes, settings.model_dump()
    change = StepTaken(number, kind, *about, is_unattended, proposal.promise)
    return writer.record(change, items=proposal.items)


def _goes_on(last: StepKind, kind: StepKind, is_unattended: bool) -> bool:
    """Whether a step belongs to the round of the one before. Patterns from the weights end a run, and do."""
    if kind == "weights" or (kind == "link-pattern" and is_unattended and last not in LINK_KINDS):
        return True
    return last in KINDS and kind in KINDS and KINDS.index(kind) > KINDS.index(last)


def record_guesses(writer: Writer, step: int | None, accepted: Sequence[Item], withdrawn: Sequence[Item] = ()) -> None:
    rulings = [Ruling(item, "withdraw", step) for item in withdrawn] + [
        Ruling(item, "accept", step) for item in accepted
    ]
    if rulings:
        writer.record(Decided.of("auto", rulings))
