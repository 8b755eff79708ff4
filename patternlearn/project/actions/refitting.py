"""Keeping the first weights up with curation, without being asked."""

from patternlearn import tuning
from patternlearn.arrays import one_thread
from patternlearn.progress import Progress
from patternlearn.project.actions.indexing import index
from patternlearn.project.log import changes
from patternlearn.project.log.events import Event
from patternlearn.project.log.state import State
from patternlearn.project.workspace import Workspace, has_same_ground


def is_due(space: Workspace) -> bool:
    """If there are none, or the labels, the text or the number of answers has changed much since."""
    state = space.state()
    settings, learned = state.settings, state.learned
    uses_weights = settings.estimate and settings.term_finder == "estimate" and bool(state.rules.labelled_terms)
    if not uses_weights or state.has_induced_weights or space.is_first_part:
        return False
    if not learned:
        return True
    stored = space.snapshot(state).load_learned()
    if stored.priors:
        return False
    # An import brings no weights, and those of an earlier release cannot be refined.
    lacks_first_weights = isinstance(learned.change, changes.Generalised) and not stored.is_refinable
    later = [event for event in state.events if event.number > learned.number]
    if (
        lacks_first_weights
        or sorted(stored.labels) != sorted(state.rules.labels)
        or any(map(_changes_the_ground, later))
    ):
        return True
    answers = sum(map(_answers, state.events)) + tuning.ANSWERS_BEFORE_A_REFIT
    return answers >= tuning.REFIT_GROWTH * (answers - sum(map(_answers, later)))


def _answers(event: Event) -> int:
    match event.change:
        case changes.Decided(source="person", rulings=rulings):
            return sum(not ruling.item.is_of_a_relation for ruling in rulings)
        case changes.SentencesAnswered(sentences=made):
            return len(made)
        case changes.Seeded(terms=terms):
            return len(terms)
    return 0


def _changes_the_ground(event: Event) -> bool:
    if isinstance(change := event.change, changes.Configured):
        return not {"encoder", "views"}.isdisjoint(change.changes)
    return isinstance(change, changes.Added | changes.Removed | changes.Completed | changes.WordListGiven)


def refit(space: Workspace, progress: Progress) -> bool:
    """If it is due. A person may go on meanwhile; if they change its ground, it is dropped, and due again."""
    from patternlearn.learners.rounds import first_weights

    if not is_due(space):
        return False
    index(space, progress)
    state = space.state()
    with one_thread():
        learned = first_weights(space.snapshot(state), progress)
    with space.writing() as writer:
        if _is_still_wanted(state, writer.state):
            # It follows from the last action, and is undone with it.
            writer.action = writer.state.last_action
            writer.record(changes.Refitted(writer.store.put_arrays(learned.to_arrays())))
    return True


def _is_still_wanted(before: State, now: State) -> bool:
    return before.learned == now.learned and has_same_ground(before, now, despite=changes.StepTaken)
