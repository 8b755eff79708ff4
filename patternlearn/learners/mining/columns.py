"""A column says one kind of thing about each of some spans, such as which word stands before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Bools, Ints
from patternlearn.corpus.columns import Corpus
from patternlearn.learners.mining.traits import SILENT, Trait
from patternlearn.patterns.language import Element, element

INSIDE = 0
"""As a side."""
NEAR, WHOLE_SIDE = 0, -1
"""As distances: a word anywhere within reach, and several words next to the target. Either is all of its side."""


class Says(Enum):
    WORD = auto()
    WORDS = auto()
    AFFIX = auto()
    MEMBER = auto()
    """That it has a label, is a number, or is in a list."""
    LOOK = auto()
    """A part of speech, a shape, rarity, a separator, or the edge of the sentence."""


class Place(NamedTuple):
    side: int
    distance: int = 0
    """From the target, in words."""


@dataclass(frozen=True, eq=False)
class Column:
    place: Place
    says: Says
    values: Sequence[Ints]
    """For each row, a number below `size`, or SILENT. There is one such array for each word that is NEAR."""
    size: int
    element: Callable[[int], Element]
    """How a pattern says a value."""
    tokens: Sequence[Ints] = ()
    """Where the words stand, if it is about words."""


class Condition(NamedTuple):
    column: Column
    values: tuple[int, ...]
    """Any of them will do."""

    def holds(self, rows: Ints) -> Bools:
        is_wanted = np.zeros(self.column.size + 1, bool)
        is_wanted[list(self.values)] = True
        holds: Bools = np.logical_or.reduce([is_wanted[values[rows]] for values in self.column.values])
        return holds


def trait_column(place: Place, says: Says, trait: Trait, corpus: Corpus, tokens: Ints, is_told: Bools) -> Column:
    values = np.where(is_told, trait.of_form[corpus.form.take(tokens, mode="clip")], SILENT)
    return Column(place, says, [values], len(trait.values), lambda n: element(trait.kind, trait.values[n]), [tokens])


def flag_column(place: Place, says: Says, said: Element, holds: Bools) -> Column:
    return Column(place, says, [np.where(holds, 0, SILENT)], 1, lambda _: said)


def sequence(*elements: Element) -> Element:
    return Element(groups=((elements,),))
