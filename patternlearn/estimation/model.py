"""A multinomial logistic regression on cues and word embeddings. Class 0 is "no label"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from patternlearn.arrays import Floats, Ints, find_sorted, mix, number_keys
from patternlearn.estimation.cues import stable_hashes
from patternlearn.estimation.descent import cross_entropy, minimise

_PENALTY, _DENSE_PENALTY = 3.0, 0.5
_CURVATURE = 0.02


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
        return _logits(_design(inputs.keys, self.keys), inputs, self.weights, self.projection)

    def contributions(self, inputs: Inputs) -> Floats:
        """Spans × (cues, then roles) × classes: what each adds to the logits."""
        rows = _rows(self.keys, inputs.keys)
        by_word = np.tensordot(inputs.vectors, self.projection, 1)
        by_role = np.stack([role @ by_word[:, number] for number, role in enumerate(inputs.roles)], axis=1)
        return np.concatenate([self.weights[rows] * (rows >= 0)[..., None], by_role], axis=1)

    @classmethod
    def fit(cls, inputs: Inputs, targets: Floats, steps: int) -> Self:
        """`targets` has a row for each span: its weight, shared among the classes."""

        keys, counts = np.unique(inputs.keys, return_counts=True)
        keys, counts = keys[counts > 1], counts[counts > 1]
        design = _design(inputs.keys, keys)
        misfit = cross_entropy(targets.astype(np.float32))
        classes, split = targets.shape[1], len(keys) * targets.shape[1]
        shape = inputs.vectors.shape[1], len(inputs.roles), classes
        uses = np.concatenate([np.repeat(counts, classes), np.full(np.prod(shape), len(targets) / max(shape[0], 1))])
        penalties = np.where(np.arange(len(uses)) < split, _PENALTY, _DENSE_PENALTY).astype(np.float32)
        # Rare and frequent cues converge together when each is scaled by its curvature.
        scale = ((penalties + _CURVATURE * uses) ** -0.5).astype(np.float32)

        def unpack(values: Floats) -> tuple[Floats, Floats]:
            values = values * scale
            return values[:split].reshape(-1, classes), values[split:].reshape(shape)

        def loss(values: Floats) -> tuple[float, Floats]:
            total, error = misfit(_logits(design, inputs, *unpack(values)))
            by_word = np.concatenate([role.T @ error for role in inputs.roles], axis=1)
            gradient = np.concatenate([(design.T @ error).ravel(), (inputs.vectors.T @ by_word).ravel()])
            pull = penalties * values * scale
            return total + float((pull * values * scale).sum(dtype=float)) / 2, (gradient + pull) * scale

        return cls(keys, *unpack(minimise(loss, len(scale), steps, memory=6)))


def _rows(known: Ints, cues: Ints) -> Ints:
    """Each cue's row among the known ones, or -1. Most cues repeat, so each is searched for once."""
    first, number = number_keys(cues.ravel())
    return find_sorted(known, cues.ravel()[first])[number].reshape(cues.shape)


def _design(cues: Ints, known: Ints) -> csr_array:
    """Spans × known cues."""
    columns = _rows(known, cues)
    found = columns >= 0
    bounds = np.concatenate([[0], np.cumsum(found.sum(axis=1))]).astype(np.int32)
    return csr_array(
        (np.ones(bounds[-1], np.float32), columns[found].astype(np.int32), bounds), shape=(len(cues), len(known))
    )


def _logits(design: csr_array, inputs: Inputs, weights: Floats, projection: Floats) -> Floats:
    by_word = np.tensordot(inputs.vectors, projection, 1)
    logits: Floats = design @ weights
    for number, role in enumerate(inputs.roles):
        logits += role @ by_word[:, number]
    return logits
