"""Taking a round's steps for a person: patterns, terms, sentences and links in turn."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from patternlearn import tuning
from patternlearn.errors import InputError
from patternlearn.extraction.link_text import weighs_its_spans
from patternlearn.patterns.items import KINDS, LINK_KINDS, Item, ItemKind, Proposal
from patternlearn.patterns.relations import Relation
from patternlearn.progress import Progress, silent
from patternlearn.project.actions.indexing import index, is_large
from patternlearn.project.actions.recording import record_step
from patternlearn.project.actions.refitting import refit
from patternlearn.project.actions.rounds import Steps, has_links_alone, require_seeds, thresholds_left
from patternlearn.project.log.changes import StepTaken
from patternlearn.project.log.state import State
from patternlearn.project.queries.items import pending
from patternlearn.project.storage.store import Store
from patternlearn.project.workspace import Workspace, Writer
from patternlearn.snapshot import Snapshot


class Wanted(NamedTuple):
    """The cards that a person asks for."""

    kinds: Sequence[ItemKind] = KINDS
    """In the order of a round."""
    relation: str = ""
    """The name of the only relation. Without it they are all but the built-in roles."""

    @classmethod
    def of(cls, kinds: str | Iterable[str] | None, relation: str | None = None) -> Self:
        """None stands for all kinds. A relation's pattern is a pattern too."""
        names = {kinds} if isinstance(kinds, str) else set(kinds or KINDS)
        if unknown := names.difference(KINDS):
            raise InputError(f"{min(unknown)!r} is no kind of card. Choose from: {', '.join(KINDS)}.")
        names |= {"link-pattern"} if "pattern" in names else set()
        if not (chosen := [kind for kind in (LINK_KINDS if relation else KINDS) if kind in names]):
            raise InputError("A relation's cards are patterns and links. Choose one of those kinds.")
        return cls(chosen, relation or "")

    def relations(self, state: State) -> list[Relation]:
        return [state.rules.relation(self.relation)] if self.relation else state.rules.own_relations

    def possible(self, state: State) -> list[ItemKind]:
        """Those of its kinds that a project can have. If it has none of them, their step will say so."""
        if not self.relations(state):
            return [kind for kind in self.kinds if kind not in LINK_KINDS] or list(self.kinds)
        return [kind for kind in self.kinds if kind in LINK_KINDS or not has_links_alone(state)] or list(self.kinds)

    def pending(self, state: State, store: Store) -> list[Item]:
        names = [relation.name for relation in self.relations(state)]
        items = (item for item in pending(state, store) if item.kind in self.kinds)
        return [item for item in items if item.label in names or not self.relation]


def queue(space: Workspace, wanted: Wanted, progress: Progress) -> list[Item]:
    """What is left of the present step or, if nothing is, of the next step that has anything."""
    with space.reading() as (state, store):
        items = wanted.pending(state, store)
    if items or _is_exhausted(state, wanted):
        return items
    _get_ready(space, wanted.kinds, progress)
    with space.computed(lambda state, snapshot: _next_steps(state, snapshot, wanted, progress)) as (steps, writer):
        if not wanted.pending(writer.state, writer.store):
            # The step follows from the last action, and is undone with it.
            writer.action = writer.state.last_action
            _record_steps(writer, steps)
        return wanted.pending(writer.state, writer.store)


def _get_ready(space: Workspace, kinds: Sequence[ItemKind], progress: Progress) -> None:
    """A new project's first patterns need no weights, and do not wait for them. Nor do links in a large text."""
    index(space, progress)
    reads_weights = not set(kinds) <= set(LINK_KINDS) or weighs_its_spans(space.snapshot())
    if reads_weights and (space.state().steps or "pattern" not in kinds):
        refit(space, progress)


def advance(space: Workspace, wanted: Wanted, after: int | None, action: str | None, *, refits: bool) -> None:
    def next_steps(state: State, snapshot: Snapshot) -> Steps:
        return _next_steps(state, snapshot, wanted) if after in (None, state.last_step) else []

    if refits:
        _get_ready(space, wanted.kinds, silent)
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
        advance(first, Wanted(), 0, None, refits=False)
        del first
    index(space, progress)
    if is_new:
        advance(space, Wanted(), 0, None, refits=False)


def _next_steps(state: State, snapshot: Snapshot, wanted: Wanted, progress: Progress = silent) -> Steps:
    """The next step that has cards, and the empty ones before it, which say why they have none."""
    require_seeds(state)
    last, kinds = state.steps[-1].kind if state.steps else None, wanted.possible(state)
    of_labels = [kind for kind in kinds if kind not in LINK_KINDS]
    turn = KINDS.index(last) + 1 if last in KINDS else 0
    steps: Steps = []
    for kind in (kind for kind in [*KINDS[turn:], *KINDS[:turn]] if kind in kinds):
        if kind == "pattern" and len(of_labels) > 1 and _are_patterns_resting(state):
            continue
        if kind in LINK_KINDS:
            proposal = _propose_for_relations(kind, snapshot, wanted.relations(state), progress)
        else:
            proposal = _propose(kind, state, snapshot, alone=len(of_labels) == 1)
        if proposal.items or kind in _kinds_that_say_why(kinds):
            steps.append((kind, proposal))
        if proposal.items:
            break
    return steps


def _kinds_that_say_why(kinds: Sequence[ItemKind]) -> set[ItemKind]:
    """Those whose step is recorded even if it is empty."""
    return {kind for kind in kinds if kind in ("pattern", "term")} or {kinds[-1]}


def _are_patterns_resting(state: State) -> bool:
    """The default learner's search is slow, and after one without cards the terms need time to change."""
    last = next((step for step in reversed(state.steps) if step.kind == "pattern"), None)
    if not last or last.size or state.settings.term_finder != "estimate":
        return False
    has_terms_left = any(
        step.kind == "term" and step.size for step in [s for s in state.steps if s.kind not in LINK_KINDS][-2:]
    )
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


def _propose_for_relations(
    kind: ItemKind, snapshot: Snapshot, relations: list[Relation], progress: Progress
) -> Proposal:
    from patternlearn.learners.relations.asking import propose_link_patterns, propose_links

    if not relations:
        raise InputError(
            "The project has no relations yet. Start one on the Relations page.",
            for_commands="Or use `patternlearn relate`.",
        )
    return (propose_links if kind == "link" else propose_link_patterns)(snapshot, relations, progress)


def _record_steps(writer: Writer, steps: Steps) -> None:
    for kind, proposal in steps:
        record_step(writer, kind, proposal, writer.state.settings)


def _is_exhausted(state: State, wanted: Wanted) -> bool:
    """Whether these kinds of step came up empty for a person, and nothing has happened since."""
    empty, names = set(), {relation.name for relation in wanted.relations(state)}
    for event in reversed(state.events):
        if not isinstance(step := event.change, StepTaken) or step.size or step.is_unattended:
            break
        if step.step_kind not in LINK_KINDS or names <= step.notes.keys():
            empty.add(step.step_kind)
    return empty >= _kinds_that_say_why(wanted.possible(state))
