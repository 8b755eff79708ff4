"""Splitting the span model's logits among the features that a person is shown."""

import numpy as np

from patternlearn.arrays import Floats
from patternlearn.models.cues import ROLES
from patternlearn.models.features import BOUNDARY, VIEWS
from patternlearn.models.linear import Inputs, LinearModel

FEATURE_NAMES = [*VIEWS, BOUNDARY]

# A cue belongs to the first feature that has a word of its name. The rest are about its form.
_WORDS_OF_FEATURE = {
    "Neighbours": ("left meaning", "right meaning"),
    "Meaning": ("meaning",),
    BOUNDARY: ("joint", "bigram", "length"),
    "Context": ("left", "right", "both"),
    "Form": ("look", "layers", "elsewhere"),
    "Spelling": ("head", "first", "prefix", "suffix", "prior"),
}


def _feature_of(cue: str) -> str:
    return next((name for name, words in _WORDS_OF_FEATURE.items() if any(word in cue for word in words)), "Form")


def log_odds_by_feature(model: LinearModel, inputs: Inputs) -> Floats:
    """Spans × features × classes: what each adds to the log-odds of a class against no label."""
    parts = model.contributions(inputs)
    belongs = np.array([_feature_of(cue) for cue in [*inputs.cues, *ROLES]]) == np.array(FEATURE_NAMES)[:, None]
    by_feature = belongs.astype(np.float32) @ parts
    return np.asarray(by_feature - by_feature[:, :, :1])
