"""Running rounds unattended."""

from collections.abc import Mapping
from dataclasses import replace

from patternlearn import tuning
from patternlearn.errors import InputError
from patternlearn.models.learned import Learned
from patternlearn.patterns.items import Item, Proposal
from patternlearn.progress import Progress
from patternlearn.project.actions.indexing import index
from patternlearn.project.actions.link_learning import learn_links
from patternlearn.project.actions.recording import record_guesses, record_step
from patternlearn.project.log.changes import Generalised, StepKind
from patternlearn.project.log.log import new_action
from patternlearn.project.log.state import State
from patternlearn.project.workspace import Workspace, Writer
from patternlearn.settings.bootstrap import MOST_A_ROUND
from patternlearn.settings.presets import Settings
from patternlearn.snapshot import Snapshot

Steps = list[tuple[StepKind, Proposal]]


def require_seeds(state: State) -> None:
    if not state.rules.labels:
        raise InputError(
            "The project has no seeds yet. Add some on the Lexicon page.", for_commands="Or use `patternlearn seed`."
        )


def has_links_alone(state: State) -> bool:
    return bool(state.rules.own_relations) and not state.rules.labelled_terms


def thresholds_left(state: State, settings: Settings) -> Mapping[str, float]:
    """Those that the last round left, unless it had another measure."""
    return state.thresholds if state.steps and state.steps[-1].settings["measure"] == settings.measure else {}


def learn(space: Workspace, rounds: int | None, overrides: Mapping[str, object], progress: Progress) -> int:
    """Labels first, since links join their spans."""
    state, action = space.state(), new_action()
    settings = state.settings.changed(**{name: value for name, value in overrides.items() if value is not None})
    require_seeds(state)
    index(space, progress)
    done = 0 if has_links_alone(state) else _learn_labels(space, rounds, settings, progress, action)
    if state.rules.own_relations and learn_links(space, progress, action, says_why=has_links_alone(state)):
        return max(done, 1)
    return done


def _learn_labels(space: Workspace, rounds: int | None, settings: Settings, progress: Progress, action: str) -> int:
    """Each round is saved as it ends, so a cancelled run keeps its finished rounds."""
    from patternlearn.learners.rounds import Round, unattended_round

    done = 0
    limit = settings.max_rounds if rounds is None else rounds
    # Left to itself the default learner starts with care, and then takes larger rounds.
    growth = tuning.ROUND_GROWTH if rounds is None and settings.term_finder == "estimate" else 1
    size: float = settings.terms_per_round

    def take_round(state: State, snapshot: Snapshot) -> tuple[Round, Settings]:
        used = settings.changed(terms_per_round=int(size))
        return unattended_round(replace(snapshot, settings=used), thresholds_left(state, used)), used

    while done < limit:
        progress("Learning", done, limit)
        with space.computed(take_round, action) as ((taken, used), writer):
            steps: Steps = [("pattern", taken.patterns), ("term", taken.terms)]
            for kind, proposal in steps:
                step = record_step(writer, kind, proposal, used, is_unattended=True)
                record_guesses(writer, step, proposal.items, proposal.withdrawn)
        if taken.is_empty:
            break
        done += 1
        size = min(size * growth, MOST_A_ROUND)
    progress("Learning", limit, limit)
    if settings.estimate and settings.term_finder == "estimate" and not space.state().has_induced_weights:
        _generalise(space, progress, action)
    return done


def generalise(space: Workspace, progress: Progress) -> None:
    if not any(term.label for term in space.state().rules.terms.values()):
        raise InputError("There are no terms to generalise from. Add some seeds first.")
    index(space, progress)
    _generalise(space, progress, None)


def _generalise(space: Workspace, progress: Progress, action: str | None) -> None:
    from patternlearn.learners.default import generalising
    from patternlearn.learners.patterns.from_weights import FromWeights, rules_from_weights

    def weights_and_patterns(_: State, snapshot: Snapshot) -> tuple[Learned, FromWeights]:
        learned = generalising.generalise(snapshot, progress)
        return learned, rules_from_weights(snapshot, learned, progress)

    with space.computed(weights_and_patterns, action) as ((learned, offered), writer):
        writer.record(Generalised(writer.store.put_arrays(learned.to_arrays())))
        record_guesses(writer, None, offered.rescored)
        _replace_patterns_from_weights(writer, offered.patterns)


def _replace_patterns_from_weights(writer: Writer, items: list[Item]) -> None:
    earlier = [known.item for known in writer.state.rules.patterns.values() if known.is_from_weights]
    before, now = ({item.identity: item.evidence["precision"] for item in some} for some in (earlier, items))
    if before != now:
        step = record_step(writer, "weights", Proposal(items), writer.state.settings, is_unattended=True)
        record_guesses(writer, step, items, [item for item in earlier if item.identity not in now])
