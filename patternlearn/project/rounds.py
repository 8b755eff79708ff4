"""The loop: taking steps, and deciding them unattended."""

from collections.abc import Sequence

from patternlearn.errors import InputError
from patternlearn.patterns.items import Item, ItemKind, Proposal
from patternlearn.patterns.language import Pattern
from patternlearn.progress import Progress
from patternlearn.project.decisions import entry
from patternlearn.project.log import new_action
from patternlearn.project.lookup import step_items
from patternlearn.project.settings import Settings
from patternlearn.project.state import StepKind
from patternlearn.project.store import Store
from patternlearn.project.workspace import Workspace

_KINDS: tuple[ItemKind, ...] = ("pattern", "term")
_GROWTH = 1.6


def take_step(
    space: Workspace,
    store: Store,
    number: int,
    kind: ItemKind,
    settings: Settings,
    action: str,
    *,
    attended: bool = True,
) -> Proposal:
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
        proposal = learner.propose_terms(state.rules, settings, attended=attended)
    record_step(space, store, number, kind, proposal, settings, action)
    return proposal


def _aligned_contexts(space: Workspace, settings: Settings) -> dict[str, list[Pattern]]:
    if not settings.aligned_patterns:
        return {}
    from patternlearn.alignment.grids import Annotations
    from patternlearn.alignment.proposals import aligned_contexts

    labelled = space.labeller(learning=True).label(space.log.state.rules).by_label
    annotations = Annotations(space.layers(learning=True), labelled, settings)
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
        return take_step(space, store, state.round, "term", state.settings, action).items
    return take_step(space, store, next_round(space), "pattern", state.settings, action).items


def next_round(space: Workspace) -> int:
    """A round in which nothing was decided is run again under its number."""
    state = space.log.state
    is_spent = state.last_decided_round == state.round or state.steps[-1].kind == "aligned"
    return state.round + 1 if is_spent else state.round


def pending(space: Workspace, store: Store) -> list[Item]:
    """What is left of the present step."""
    state = space.log.state
    items = step_items(state, store, state.steps[-1].number) if state.steps else []
    return [item for item in items if not state.verdict(item)]


def undecided(space: Workspace, store: Store) -> list[Item]:
    """What is left of the present step or, if nothing is, of the next step that has anything."""
    if items := pending(space, store):
        return items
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
    # Left to itself the estimate starts with care, and then takes larger rounds.
    growth = _GROWTH if rounds is None and settings.term_finder == "estimate" else 1
    action = new_action()
    done = 0
    while done < limit:
        progress("Learning", done, limit)
        sizes = {
            name: min(int(getattr(settings, name) * growth**done), 1000)
            for name in ("terms_per_round", "patterns_per_round")
        }
        with space.transaction(write=True) as store:
            number, learned = next_round(space), 0
            for kind in _KINDS:
                proposal = take_step(space, store, number, kind, settings.changed(**sizes), action, attended=False)
                decide_unattended(space, store, proposal.items, action, proposal.withdrawn)
                learned += len(proposal.items)
        if not learned:
            break
        done += 1
    progress("Learning", limit, limit)
    if settings.estimate and settings.term_finder == "estimate" and not space.log.state.is_induced:
        run_generalisation(space, action, progress)
    return done


def run_generalisation(space: Workspace, action: str, progress: Progress) -> None:
    from patternlearn.bootstrap.discovery import generalise

    with space.lock:
        state, learner = space.state(), space.learner()
        estimate = learner.discovery.estimate(state.rules, learner.label(state.rules), state.settings)
        learned = generalise(
            space.layers(learning=True), list(state.rules.labels), estimate, learner.embeddings, progress
        )
        with space.transaction(write=True) as store:
            space.record(store, "generalisation", {"learned": store.put_arrays(learned.to_arrays())}, action)


def decide_unattended(
    space: Workspace, store: Store, accepted: Sequence[Item], action: str, withdrawn: Sequence[Item] = ()
) -> None:
    step = space.log.state.steps[-1].number
    if made := [
        *(entry(item, "withdraw", step) for item in withdrawn),
        *(entry(item, "accept", step) for item in accepted),
    ]:
        space.record(store, "decisions", {"source": "auto", "decisions": made}, action)
