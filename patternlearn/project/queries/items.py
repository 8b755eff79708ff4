"""Finding items: those of a step, and any by its id."""

from collections.abc import Iterator

from patternlearn.errors import InputError
from patternlearn.patterns.items import LINK_KINDS, Item
from patternlearn.project.log.state import State
from patternlearn.project.storage.store import Store


def step_items(state: State, store: Store, step: int, first: int = 0, limit: int = -1) -> list[Item]:
    """A step's candidates, under today's names of their labels."""
    if step not in state.by_number:
        raise InputError("That step has been undone. Take one from `steps`.")
    shown = (state.today(item, state.by_number[step]) for item in store.candidates(step, first, limit))
    # After a merge, two labels' patterns may be one.
    return list({item.identity: item for item in shown if item}.values())


def pending(state: State, store: Store) -> list[Item]:
    """What is left of the present step."""
    steps = list(state.steps[-1:])
    if [step.kind for step in state.steps[-2:]] == ["aligned", "link-pattern"]:
        # One induction gave both.
        steps = list(state.steps[-2:])
    return [item for step in steps for item in step_items(state, store, step.number) if not state.verdict(item)]


def obstacles(state: State) -> list[str]:
    """For each label that got neither patterns nor terms in the last round: why, and what to try."""
    steps = [step for step in state.steps if step.kind in ("pattern", "term", "aligned")]
    notes = {step.kind: step.notes for step in steps[-2:]}
    stuck = {label: why for label, why in notes.get("pattern", {}).items() if label in notes.get("term", {})}
    if state.steps and state.steps[-1].kind in LINK_KINDS:
        stuck |= state.steps[-1].notes
    return [f"{name}: {why}" for name, why in stuck.items()]


def find_item(state: State, store: Store, wanted: str | Item) -> tuple[int | None, Item]:
    """An item, and the event that holds its evidence. An id outlives the name of its label."""
    if isinstance(wanted, Item):
        if not (item := state.with_relations_name(wanted)):
            raise InputError(f"The relation {wanted.label} has been deleted. Undo that first.")
        return None, item
    renamed = None
    for step, item in _showings(state, store, wanted):
        if item.id == wanted:
            return step, item
        renamed = renamed or (step, item)
    rules = state.rules
    known = [term.item for term in rules.all_terms] + [accepted.item for accepted in rules.patterns.values()]
    known += [each.item for relation in rules.relations.values() for each in relation.accepted]
    if found := next((item for item in known if item.id == wanted), None):
        return None, found
    if renamed:
        return renamed
    for shown_in, item in _under_other_names(state, store, known):
        if wanted in _ids_of(state, item):
            return shown_in, item
    raise InputError(f"No item has the id {wanted!r}.", for_commands="Take ids from `patternlearn queue`.")


def _showings(state: State, store: Store, item_id: str) -> Iterator[tuple[int, Item]]:
    for step, item in store.showings(item_id):
        if step in state.by_number:
            today = state.today(item, state.by_number[step])
        else:
            # A card can still be answered after its step was undone.
            today = state.with_relations_name(item) if set(item.labels) <= {"", *state.rules.labels} else None
        if today:
            yield step, today


def _under_other_names(state: State, store: Store, known: list[Item]) -> Iterator[tuple[int | None, Item]]:
    """Every item that may have had another id, or have one now that was never stored."""
    if state.earlier_namings:
        for step in reversed(state.steps):
            yield from ((step.number, item) for item in step_items(state, store, step.number))
        yield from ((None, item) for item in known)


def _ids_of(state: State, item: Item) -> Iterator[str]:
    """Under today's names, and under each earlier naming."""
    yield item.id
    for naming in state.earlier_namings:
        if earlier := item.relabelled(naming.get):
            yield earlier.id
