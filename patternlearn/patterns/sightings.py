"""How often a person gave some words each label, in single places."""

from collections import Counter
from typing import NamedTuple

from patternlearn import tuning


class Sightings(NamedTuple):
    key: str
    text: str
    round: int
    """Of the first."""
    counts: Counter[str]
    """By label. `NO_LABEL` counts the places where the words were no span, and no part of one."""

    def score(self, label: str) -> float:
        return round(self.counts[label] / (self.counts.total() + tuning.SIGHTING_SMOOTHING), 4)
