"""A multinomial logistic regression on cues and word embeddings. Class 0 is "no label"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from patternlearn import tuning
from patternlearn.arrays import Floats, Ints, find_sorted, mix, number_keys
from patternlearn.models.cues import stable_hashes
from patternlearn.models.softmax import Effort, fit_softmax

_STEPS_REMEMBERED = 6
"""Each is as large as the weights."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """Some spans, as the model sees them."""

    cues: Mapping[str, Ints]
    roles: Sequence[csr_array]
    vectors: Floats
    """A row for each word."""

    @cached_property
    def keys(self) -> Ints:
        """Spans × cues, with each cue's name mixed in."""
        named = zip(stable_hashes(self.cues).tolist(), self.cues.values(), strict=True)
        return np.stack([mix(column.astype(np.int64), name << 20) for name, column in named], axis=1)


@dataclass(frozen=True, eq=False)
class LinearModel:
    keys: Ints
    """The known cues, sorted."""
    weights: Floats
    """A row for each cue, a column for each class."""
    projection: Floats
    """Dimensions × roles × classes."""

    def logits(self, inputs: Inputs) -> Floats:
        return _Design(inputs, self.keys).logits_of(self.weights, self.projection)

    def contributions(self, inputs: Inputs) -> Floats:
        """Spans × (cues, then roles) × classes: what each adds to the logits."""
        rows = _rows(self.keys, inputs.keys)
        by_word = np.tensordot(inputs.vectors, self.projection, 1)
        by_role = np.stack([role @ by_word[:, number] for number, role in enumerate(inputs.roles)], axis=1)
        return np.concatenate([self.weights[rows] * (rows >= 0)[..., None], by_role], axis=1)

    @classmethod
    def fit(cls, inputs: Inputs, targets: Floats, steps: int) -> Self:
        """`targets` has a row for each span: its weight, shared among the classes."""
        keys, uses = np.unique(inputs.keys, return_counts=True)
        keys, uses = keys[uses > 1], uses[uses > 1]
        dimensions = inputs.vectors.shape[1]
        embedded = dimensions * len(inputs.roles)
        penalties = np.repeat([tuning.CUE_PENALTY, tuning.EMBEDDING_PENALTY], [len(keys), embedded])
        uses = np.append(uses, np.full(embedded, len(targets) / max(dimensions, 1)))
        design = _Design(inputs, keys)
        curvatures = penalties + tuning.CUE_CURVATURE * uses
        weights = fit_softmax(design, targets, penalties, Effort(steps, _STEPS_REMEMBERED), curvatures=curvatures)
        return cls(keys, *design.split(weights))


class _Design:
    """Spans × features: first the known cues, and then each dimension of the embeddings in each role."""

    def __init__(self, inputs: Inputs, known: Ints) -> None:
        self._inputs = inputs
        columns = _rows(known, inputs.keys)
        found = columns >= 0
        bounds = np.concatenate([[0], np.cumsum(found.sum(axis=1))]).astype(np.int32)
        cells = np.ones(bounds[-1], np.float32), columns[found].astype(np.int32), bounds
        self._cues = csr_array(cells, shape=(len(columns), len(known)))

    def split(self, weights: Floats) -> tuple[Floats, Floats]:
        """The cues' weights, and the projection."""
        cues, inputs = self._cues.shape[1], self._inputs
        return weights[:cues], weights[cues:].reshape(inputs.vectors.shape[1], len(inputs.roles), weights.shape[1])

    def logits(self, weights: Floats) -> Floats:
        return self.logits_of(*self.split(weights))

    def logits_of(self, cue_weights: Floats, projection: Floats) -> Floats:
        by_word = np.tensordot(self._inputs.vectors, projection, 1)
        logits: Floats = np.asarray(self._cues @ cue_weights)
        for number, role in enumerate(self._inputs.roles):
            logits += role @ by_word[:, number]
        return logits

    def gradient(self, errors: Floats) -> Floats:
        by_word = np.concatenate([role.T @ errors for role in self._inputs.roles], axis=1)
        projected = self._inputs.vectors.T @ by_word
        return np.concatenate([self._cues.T @ errors, projected.reshape(-1, errors.shape[1])])


def _rows(known: Ints, cues: Ints) -> Ints:
    """Each cue's row among the known ones, or -1. Most cues repeat, so each is searched for once."""
    first, number = number_keys(cues.ravel())
    return find_sorted(known, cues.ravel()[first])[number].reshape(cues.shape)
