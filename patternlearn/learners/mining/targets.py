"""The targets that a mined pattern starts from."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from patternlearn import tuning
from patternlearn.patterns.language import Element, Pattern, element


class Open(Enum):
    """What the search may go on to say of a target."""

    WHOLE = auto()
    """Its head, its ending, its shape, and the lists that hold it."""
    FIRST_WORD = auto()
    LAST_WORD = auto()
    NOTHING = auto()


class Target(NamedTuple):
    elements: tuple[Element, ...]
    open: Open
    cost: float = 0
    """As for a condition."""

    @property
    def pattern(self) -> Pattern:
        return Pattern((), self.elements, ())


def targets(labels: Sequence[str], *, phrases: bool) -> list[Target]:
    """Besides words and phrases, a labelled span with a word more, as in `severe <Symptom>`."""
    word, number = Element(), element("layer", "number")
    found = [Target((word,), Open.WHOLE, tuning.TARGET_COSTS["word"]), Target((number,), Open.NOTHING)]
    if not phrases:
        return found
    for name in ("phrase", "name", "noun_phrase"):
        found.append(Target((element("layer", name),), Open.WHOLE, tuning.TARGET_COSTS[name]))
    found.append(Target((element("layer", "amount"),), Open.NOTHING))
    for label in labels:
        known = element("label", label)
        found += [Target((word, known), Open.FIRST_WORD), Target((known, word), Open.LAST_WORD)]
    return found
