"""Finding items by their ids."""

from collections.abc import Iterable
from itertools import chain

from patternlearn.errors import InputError
from patternlearn.patterns.items import Item
from patternlearn.patterns.rules import Rule, Term
from patternlearn.project.state import State
from patternlearn.project.store import Store


def step_items(state: State, store: Store, step: int, first: int = 0, limit: int = -1) -> list[Item]:
    """A step's candidates, under today's names of their labels."""
    return [renamed for item in store.candidates(step, first, limit) if (renamed := state.renamed(item, step))]


def find_item(state: State, store: Store, wanted: str | Item) -> tuple[int | None, Item]:
    """An item, and the event that holds its evidence."""
    if isinstance(wanted, Item):
        return None, wanted
    if (shown := store.last_shown(wanted)) and (item := state.renamed(shown[1], shown[0])):
        return shown[0], item
    lexicon: Iterable[Term | Rule] = chain(state.rules.terms.values(), state.rules.patterns.values())
    for known in lexicon:
        if known.item.id == wanted:
            return None, known.item
    for step in reversed(state.steps if state.renames else []):
        for item in step_items(state, store, step.number):
            if item.id == wanted:
                return step.number, item
    raise InputError(f"No item has the id {wanted!r}. Take ids from `patternlearn queue`.")
