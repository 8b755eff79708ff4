"""Platt scaling: from the weights' chances to how often the person agreed with such chances."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats
from patternlearn.corpus.marks import Prediction
from patternlearn.models.softmax import Effort, WithIntercept, fit_softmax

_NEAREST_CERTAINTY = 1e-6
_STEPS = 30


class Calibration(NamedTuple):
    """A line on the log-odds. As it is made, it changes nothing."""

    intercept: float = 0
    slope: float = 1
    persons_rule: float = 0
    """What a span gains if a person's term or pattern claims it."""
    ceiling: float = 1
    """What a guess's confidence is multiplied by in the end. Only weights that were stored up to 0.4 have one."""

    def confidence(self, chance: Floats, is_persons: Bools | bool = False) -> Floats:
        log_odds = self.intercept + self.slope * log_odds_of(chance) + self.persons_rule * is_persons
        return np.asarray(expit(log_odds) * np.where(is_persons, 1, self.ceiling))

    def chance(self, confidence: Floats, is_persons: Bools | bool = False) -> Floats:
        """The inverse of `confidence`."""
        log_odds = log_odds_of(confidence / np.where(is_persons, 1, self.ceiling))
        return np.asarray(expit((log_odds - self.intercept - self.persons_rule * is_persons) / self.slope))

    def with_doubt(self, answers: int) -> Self:
        """Flatter, for weights that were learned from guesses and have met only so many answers."""
        trust = answers / (answers + tuning.ANSWERS_FOR_HALF_TRUST)
        share, pivot = tuning.UNCHECKED_SLOPE + (1 - tuning.UNCHECKED_SLOPE) * trust, logit(tuning.USUAL_THRESHOLD)
        return self._replace(intercept=float(pivot + share * (self.intercept - pivot)), slope=share * self.slope)

    def fitted(self, predictions: Sequence[Prediction]) -> Self:
        """Moved towards the outcomes, which are oldest first. The weights improve, so the old ones count for less."""
        if not predictions:
            return self
        chance, is_persons, was_right = map(np.array, zip(*predictions, strict=True))
        weight = 0.5 ** (np.arange(len(chance))[::-1] / tuning.CALIBRATION_HALF_LIFE)
        targets = np.eye(2)[was_right.astype(int)] * weight[:, None]
        offset = np.column_stack([np.zeros(len(chance)), log_odds_of(self.confidence(chance, is_persons))])
        design = WithIntercept(np.column_stack([log_odds_of(chance), is_persons]).astype(np.float32))
        weights = fit_softmax(design, targets, np.array(tuning.CALIBRATION_PENALTIES), Effort(_STEPS), offset=offset)
        intercept, slope, persons_rule = (weights[:, 1] - weights[:, 0]).tolist()
        return self._replace(
            intercept=self.intercept + intercept,
            slope=max(self.slope + slope, tuning.LEAST_CALIBRATION_SLOPE),
            persons_rule=self.persons_rule + persons_rule,
        )


def log_odds_of(chance: Floats) -> Floats:
    return np.asarray(logit(np.clip(chance, _NEAREST_CERTAINTY, 1 - _NEAREST_CERTAINTY, dtype=float)))
