"""Features that estimate whether a term belongs to a label (Gupta & Manning, sections 3.2 and 3.3).

Each gives a score from 0 to 1, and is normalised over the terms that it is given together.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints

_LOGISTIC_CAP = 7


@dataclass(frozen=True)
class TermFacts:
    """What is known of some unlabelled terms, for one label. NaN marks a term that a resource lacks."""

    near_positive: Bools
    near_negative: Bools
    in_positive_terms: Floats
    """How many positive terms hold its words."""
    in_negative_terms: Floats
    frequency: Ints
    corpus_share: Floats
    general_share: Floats
    background_share: Floats
    cluster_weight: Floats
    pattern_scores: Floats
    """The summed scores of the learned patterns that extract it."""


def normalise(values: Floats) -> Floats:
    """The logistic function, then min-max. Unknown terms get 0."""
    squashed: Floats = 1 / (1 + np.exp(-np.clip(values, -50, _LOGISTIC_CAP)))
    known = squashed[~np.isnan(squashed)]
    if len(known) and known.max() > known.min():
        squashed = (squashed - known.min()) / (known.max() - known.min())
    return np.nan_to_num(squashed)


def normalise_ratio(ratios: Floats) -> Floats:
    """Ratios span orders of magnitude and would saturate the logistic function, so take logarithms first."""
    return normalise(np.log(np.maximum(ratios, 1e-12)))


def edp(e: TermFacts) -> Floats:
    return e.near_positive.astype(float)


def edn(e: TermFacts) -> Floats:
    return (~e.near_negative).astype(float)


def sem_odd(e: TermFacts) -> Floats:
    odds = (e.in_positive_terms + 1) / (e.in_negative_terms + 1)
    return normalise_ratio(np.where(e.in_positive_terms + e.in_negative_terms > 0, odds, np.nan))


def gn(e: TermFacts) -> Floats:
    return normalise_ratio(e.corpus_share / e.general_share)


def dist_sim(e: TermFacts) -> Floats:
    return normalise(e.cluster_weight)


def ptf(e: TermFacts) -> Floats:
    return normalise_ratio(e.pattern_scores / (1 + np.log(e.frequency)))


def dn(e: TermFacts) -> Floats:
    return normalise_ratio(e.corpus_share / e.background_share)


class Feature(NamedTuple):
    score: Callable[[TermFacts], Floats]
    summary: str = ""
    reads_patterns: bool = False
    """Whether it needs `pattern_scores`, which take time to compute."""


FEATURES = {
    "EDP": Feature(edp, "spelled almost like a positive term"),
    "EDN": Feature(edn, "spelled unlike every negative term"),
    "SemOdd": Feature(sem_odd, "part of more positive than negative terms"),
    "GN": Feature(gn, "more frequent here than in general language"),
    "DistSim": Feature(dist_sim, "used in the same contexts as positive terms"),
    "PTF": Feature(ptf, "found by many good patterns, for its frequency", True),
    "DN": Feature(dn, "more frequent here than in the background text"),
}

VIEWS = {
    "Meaning": "its embedding is like the label's terms'",
    "Context": "it stands beside the same words",
    "Neighbours": "it stands beside words of similar meaning",
    "Spelling": "it shares words, beginnings and endings with them",
    "Form": "its capitals, tag, rarity and word lists are like theirs",
}
"""The features of the term model. The span model's cues are shown under the same names."""

PATTERNS, BOUNDARY = "Patterns", "Boundary"
START, OTHER_LABELS, CALIBRATION = "Start", "Other labels", "Calibration"
MEANINGS = (
    {name: feature.summary for name, feature in FEATURES.items()}
    | VIEWS
    | {PATTERNS: "accepted patterns match its uses", BOUNDARY: "it beats the longer and shorter spans around it"}
    | {
        START: "the chance of such a candidate, before its features",
        OTHER_LABELS: "they compete for it",
        CALIBRATION: "how often such scores were right, by your answers so far",
    }
)
