"""Taking a round's steps for a person: patterns, terms and sentences in turn."""

from collections.abc import Iterable, Sequence

from patternlearn import tuning
from patternlearn.errors import InputError
from patternlearn.patterns.items import Item, ItemKind, Proposal
from patternlearn.progress import Progress, silent
from patternlearn.project.actions.indexing import index, is_large
from patternlearn.project.actions.refitting import refit
from patternlearn.project.actions.rounds import Steps, record_step, require_seeds, thresholds_left
from patternlearn.project.log.changes import StepTaken
from patternlearn.project.log.state import State
from patternlearn.project.queries.items import pending
from patternlearn.project.workspace import Workspace, Writer
from patternlearn.snapshot import Snapshot

KINDS: Sequence[ItemKind] = ("pattern", "term", "sentence")


def checked_kinds(given: str | Iterable[str] | None) -> Sequence[ItemKind]:
    """In the order of a round. None stands for all."""
    names = {given} if isinstance(given, str) else set(given or KINDS)
    if unknown := names.difference(KINDS):
        raise InputError(f"{min(unknown)!r} is no kind of card. Choose from: {', '.join(KINDS)}.")
    return [kind for kind in KINDS if kind in names]


def queue(space: Workspace, kinds: Sequence[ItemKind], progress: Progress) -> list[Item]:
    """What is left of the present step or, if nothing is, of the next step that has anything."""
    with space.reading() as (state, store):
        items = [item for item in pending(state, store) if item.kind in kinds]
    if items or _is_exhausted(state, kinds):
        return items
    _get_ready(space, kinds, progress)
    with space.computed(lambda state, snapshot: _next_steps(state, snapshot, kinds)) as (steps, writer):
        if not any(item.kind in kinds for item in pending(writer.state, writer.store)):
            # The step follows from the last action, and is undone with it.
            writer.action = writer.state.last_action
            _record_steps(writer, steps)
        return [item for item in pending(writer.state, writer.store) if item.kind in kinds]


def _get_ready(space: Workspace, kinds: Sequence[ItemKind], progress: Progress) -> None:
    """A new project's first patterns need no weights, and do not wait for them."""
    index(space, progress)
    if space.state().steps or "pattern" not in kinds:
        refit(space, progress)


def advance(
    space: Workspace, kinds: Sequence[ItemKind], after: int | None, action: str | None, *, refits: bool
) -> None:
    def next_steps(state: State, snapshot: Snapshot) -> Steps:
        return _next_steps(state, snapshot, kinds) if after in (None, state.last_step) else []

    if refits:
        _get_ready(space, kinds, silent)
    else:
        index(space)
    with space.computed(next_steps, action) as (steps, writer):
        if not writer.is_repeat:
            if not writer.state.steps:
                writer.action = writer.state.last_action
            _record_steps(writer, steps)


def prepare(space: Workspace, progress: Progress) -> None:
    """Index, and take a new project's first step. In a large one that comes first, on the first part."""
    state = space.state()
    is_new = bool(state.rules.terms) and not state.steps
    if is_new and is_large(space.snapshot().text):
        first = Workspace(space.folder, first_part=True)
        index(first, progress)
        advance(first, KINDS, 0, None, refits=False)
        del first
    index(space, progress)
    if is_new:
        advance(space, KINDS, 0, None, refits=False)


def _next_steps(state: State, snapshot: Snapshot, kinds: Sequence[ItemKind]) -> Steps:
    """The next step that has cards, and the empty ones before it, which say why they have none."""
    require_seeds(state)
    last = state.steps[-1].kind if state.steps else None
    turn = KINDS.index(last) + 1 if last in KINDS else 0
    steps: Steps = []
    for kind in (kind for kind in [*KINDS[turn:], *KINDS[:turn]] if kind in kinds):
        if kind == "pattern" and len(kinds) > 1 and _are_patterns_resting(state):
            continue
        proposal = _propose(kind, state, snapshot, alone=len(kinds) == 1)
        if proposal.items or kind != "sentence" or len(kinds) == 1:
            steps.append((kind, proposal))
        if proposal.items:
            break
    return steps


def _are_patterns_resting(state: State) -> bool:
    """The default learner's search is slow, and after one without cards the terms need time to change."""
    last = next((step for step in reversed(state.steps) if step.kind == "pattern"), None)
    if not last or last.size or state.settings.term_finder != "estimate":
        return False
    has_terms_left = any(step.kind == "term" and step.size for step in state.steps[-2:])
    return has_terms_left and state.round < last.round + tuning.ROUNDS_OF_REST


def _propose(kind: ItemKind, state: State, snapshot: Snapshot, *, alone: bool) -> Proposal:
    from patternlearn.learners.default.sentences import propose_sentences
    from patternlearn.learners.patterns.step import propose_patterns
    from patternlearn.learners.rounds import propose_terms

    if kind == "pattern":
        return propose_patterns(snapshot, thresholds_left(state, state.settings), alone=alone)
    if kind == "term":
        return propose_terms(snapshot)
    # The paper's loop has no sentences.
    return propose_sentences(snapshot, alone=alone) if alone or state.settings.term_finder == "estimate" else Proposal()


def _record_steps(writer: Writer, steps: Steps) -> None:
    for kind, proposal in steps:
        record_step(writer, kind, proposal, writer.state.settings)


def _is_exhausted(state: State, kinds: Sequence[ItemKind]) -> bool:
    """Whether these kinds of step came up empty for a person, and nothing has happened since."""
    empty = set()
    for event in reversed(state.events):
        if not isinstance(step := event.change, StepTaken) or step.size or step.is_unattended:
            break
        empty.add(step.step_kind)
    return empty >= (set(kinds) - {"sentence"} or {"sentence"})
