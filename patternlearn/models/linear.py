"""A multinomial logistic regression on cues and word embeddings. Class 0 is "no label"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, distinct, find_sorted, mix, number_keys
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

    @classmethod
    def of(cls, cues: Mapping[str, Ints], roles: Sequence[csr_array], vectors: Floats) -> Self:
        """With just the vectors of the words that play a role."""
        is_used = np.zeros(len(vectors), bool)
        for role in roles:
            is_used[role.indices] = True
        column = np.cumsum(is_used, dtype=np.int32) - 1
        shape = roles[0].shape[0], int(is_used.sum())
        narrowed = [csr_array((role.data, column[role.indices], role.indptr), shape=shape) for role in roles]
        return cls(cues, narrowed, vectors[is_used])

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
        return Design(inputs, self.keys).logits_of(self.weights, self.projection)

    def contributions(self, inputs: Inputs) -> Floats:
        """Spans × (cues, then roles) × classes: what each adds to the logits."""
        rows = _rows(self.keys, inputs.keys)
        by_word = np.tensordot(inputs.vectors, self.projection, 1)
        by_role = np.stack([role @ by_word[:, number] for number, role in enumerate(inputs.roles)], axis=1)
        return np.concatenate([self.weights[rows] * (rows >= 0)[..., None], by_role], axis=1)

    def plus(self, other: "LinearModel", own_share: float) -> Self:
        """One whose logits are a share of this one's, and all of the other's."""
        keys = distinct(np.concatenate([self.keys, other.keys]))
        weights = np.zeros((len(keys), self.weights.shape[1]), np.float32)
        weights[np.searchsorted(keys, self.keys)] = own_share * self.weights
        weights[np.searchsorted(keys, other.keys)] += other.weights
        return type(self)(keys, weights, own_share * self.projection + other.projection)

    @classmethod
    def fit(
        cls,
        inputs: Inputs,
        targets: Floats,
        plan: tuning.Fit,
        *,
        offset: Floats | None = None,
        in_full: Bools | None = None,
    ) -> Self:
        """`targets` has a row for each span: its weight, shared among the classes. `offset` is added to the logits.

        A cue that occurs once gets no weight, unless its span is to be learned `in_full`.
        """
        keys, uses = np.unique(inputs.keys, return_counts=True)
        is_kept = uses > 1
        if in_full is not None:
            is_kept[np.searchsorted(keys, distinct(inputs.keys[in_full]))] = True
        keys, uses = keys[is_kept], uses[is_kept]
        dimensions = inputs.vectors.shape[1]
        embedded = dimensions * len(inputs.roles)
        penalties = np.repeat([plan.cue_penalty, plan.embedding_penalty], [len(keys), embedded])
        uses = np.append(uses, np.full(embedded, len(targets) / max(dimensions, 1)))
        design, effort = Design(inputs, keys), Effort(plan.steps, _STEPS_REMEMBERED)
        curvatures = penalties + tuning.CUE_CURVATURE * uses
        weights = fit_softmax(design, targets, penalties, effort, offset=offset, curvatures=curvatures)
        return cls(keys, *design.split(weights))


class Design:
    """Spans × features: first the known cues, and then each dimension of the embeddings in each role."""

    def __init__(self, inputs: Inputs, known: Ints) -> None:
        self._roles, self._vectors, self._known = inputs.roles, inputs.vectors, known
        columns = _rows(known, inputs.keys)
        found = columns >= 0
        bounds = np.concatenate([[0], np.cumsum(found.sum(axis=1))]).astype(np.int32)
        cells = np.ones(bounds[-1], np.float32), columns[found].astype(np.int32), bounds
        self._cues = csr_array(cells, shape=(len(columns), len(known)))

    @classmethod
    def of_all_cues(cls, inputs: Inputs) -> Self:
        keys = inputs.keys.ravel()
        return cls(inputs, np.sort(keys[number_keys(keys)[0]]))

    def logits_under(self, model: LinearModel) -> Floats:
        """Of any model, by those of its cues that are known here. The spans need not be described again."""
        rows = find_sorted(self._known, model.keys)
        weights = np.zeros((len(self._known), model.weights.shape[1]), np.float32)
        weights[rows[rows >= 0]] = model.weights[rows >= 0]
        return self.logits_of(weights, model.projection)

    def split(self, weights: Floats) -> tuple[Floats, Floats]:
        """The cues' weights, and the projection."""
        cues = len(self._known)
        return weights[:cues], weights[cues:].reshape(self._vectors.shape[1], len(self._roles), weights.shape[1])

    def logits(self, weights: Floats) -> Floats:
        return self.logits_of(*self.split(weights))

    def logits_of(self, cue_weights: Floats, projection: Floats) -> Floats:
        by_word = np.tensordot(self._vectors, projection, 1)
        logits: Floats = np.asarray(self._cues @ cue_weights)
        for number, role in enumerate(self._roles):
            logits += role @ by_word[:, number]
        return logits

    def gradient(self, errors: Floats) -> Floats:
        by_word = np.concatenate([role.T @ errors for role in self._roles], axis=1)
        projected = self._vectors.T @ by_word
        return np.concatenate([self._cues.T @ errors, projected.reshape(-1, errors.shape[1])])


def _rows(known: Ints, cues: Ints) -> Ints:
    """Each cue's row among the known ones, or -1. Most cues repeat, so each is searched for once."""
    first, number = number_keys(cues.ravel())
    return find_sorted(known, cues.ravel()[first])[number].reshape(cues.shape)
