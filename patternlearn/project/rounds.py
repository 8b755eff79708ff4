"""The loop: taking steps, and deciding them unattended."""

from collections.abc import Sequence

from patternlearn.errors import InputError
from patternlearn.patterns.items import Item, ItemKind, Proposal
from patternlearn.patterns.language import Pattern
from patternlearn.progress import Progress
from patternlearn.project.decisions import entry
from patternlearn.project.settings import Settings
from patternlearn.project.state import StepKind, new_action
from patternlearn.project.store import Store
from patternlearn.project.workspace import Workspace


def take_step(
    space: Workspace, store: Store, number: int, kind: ItemKind, settings: Settings, action: str
) -> list[Item]:
    """Propose the patterns or the terms of a round, and record them as shown."""
    state = space.log.state
    if not state.rules.labels:
        raise InputError("The project has no seeds yet. Add some on the Lexicon page, or with `patternlearn seed`.")
    learner = space.learner()
    if kind == "pattern":
        same_measure = state.steps and state.steps[-1].settings["measure"] == settings.measure
        thresholds = state.thresholds if same_measure else {}
        proposal = learner.propose_patterns(state.rules, settings, thresholds, _aligned_contexts(space, settings))
    else:
        proposal = learner.propose_terms(state.rules, settings)
    record_step(space, store, number, kind, proposal, settings, action)
    return proposal.items


def _aligned_contexts(space: Workspace, settings: Settings) -> dict[str, list[Pattern]]:
    if not settings.aligned_patterns:
        return {}
    from patternlearn.alignment.grids import Annotations
    from patternlearn.alignment.proposals import aligned_contexts

    labelled = space.labeller().label(space.log.state.rules).by_label
    annotations = Annotations(space.layers(), labelled, settings)
    return {
        label: aligned_contexts(annotations, spans, settings, settings.aligned_patterns)
        for label, spans in labelled.items()
    }


def record_step(
    space: Workspace, store: Store, number: int, kind: StepKind, proposal: Proposal, settings: Settings, action: str
) -> None:
    data = {
        "round": number,
        "kind": kind,
        "size": len(proposal.items),
        "thresholds": proposal.thresholds,
        "notes": proposal.notes,
        "settings": settings.model_dump(),
        "corpus": space.corpus_version,
    }
    store.add_candidates(space.record(store, "step", data, action), proposal.items)


def next_step(space: Workspace, store: Store, action: str) -> list[Item]:
    state = space.log.state
    if state.steps and state.steps[-1].kind == "pattern":
        return take_step(space, store, state.round, "term", state.settings, action)
    return take_step(space, store, next_round(space), "pattern", state.settings, action)


def next_round(space: Workspace) -> int:
    """A round in which nothing was decided is run again under its number."""
    state = space.log.state
    is_spent = state.last_decided_round == state.round or state.steps[-1].kind == "aligned"
    return state.round + 1 if is_spent else state.round


def undecided(space: Workspace, store: Store) -> list[Item]:
    """What is left of the present step or, if nothing is, of the next step that has anything."""
    state = space.log.state
    items = store.candidates(state.steps[-1].number) if state.steps else []
    if pending := [item for item in items if not state.is_decided(item)]:
        return pending
    if _is_exhausted(space):
        return []
    # The step follows from the last action, and is undone with it.
    action = space.log.last_action
    return next_step(space, store, action) or next_step(space, store, action)


def _is_exhausted(space: Workspace) -> bool:
    """Whether both kinds of step came up empty, and nothing has happened since."""
    last = space.log.events[-2:]
    return all(event.kind == "step" and not event.data["size"] for event in last) and (
        {event.data["kind"] for event in last} == {"pattern", "term"}
    )


def run_unattended(space: Workspace, rounds: int | None, settings: Settings, progress: Progress) -> int:
    """Each round is saved as it ends, so a cancelled run keeps its finished rounds."""
    limit = settings.max_rounds if rounds is None else rounds
    action = new_action()
    for done in range(limit):
        progress("Learning", done, limit)
        with space.transaction(write=True) as store:
            number = next_round(space)
            patterns = take_step(space, store, number, "pattern", settings, action)
            accept_items(space, store, patterns, action)
            terms = take_step(space, store, number, "term", settings, action)
            accept_items(space, store, terms, action)
        if not patterns and not terms:
            return done
    progress("Learning", limit, limit)
    return limit


def accept_items(space: Workspace, store: Store, items: Sequence[Item], action: str) -> None:
    if items:
        step = space.log.state.steps[-1].number
        space.record(
            store, "decisions", {"source": "auto", "decisions": [entry(item, "accept", step) for item in items]}, action
        )
