"""A relation's weights: a logistic regression on the cues and the meanings of its candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from patternlearn import tuning
from patternlearn.arrayfile import Arrays, pack_text, unpack_text
from patternlearn.arrays import Floats, Ints, distinct, find_sorted, one_thread
from patternlearn.models.link_cues import LINK_FEATURES, DescribedLinks, feature_of_meanings
from patternlearn.models.softmax import Effort, fit_softmax

_PENALTY_OF_INTERCEPT = 0.1
_ARRAYS = ("keys", "weights", "projection", "centre")


@dataclass(frozen=True, eq=False)
class LinkModel:
    intercept: float
    keys: Ints
    """The known cues, sorted."""
    weights: Floats
    projection: Floats
    """A row for each role of a word's meaning and, if it reads whole sentences, a last one for theirs."""
    centre: Floats
    """Of the words' vectors."""
    encoder: str
    reads_sentences: bool

    def log_odds(self, links: DescribedLinks) -> Floats:
        return np.asarray(self.intercept + self.by_feature(links).sum(axis=1))

    def by_feature(self, links: DescribedLinks) -> Floats:
        """Links × `LINK_FEATURES`: what each adds to the log-odds."""
        if not len(links.links):
            return np.zeros((0, len(LINK_FEATURES)))
        cues, features = links.cues, np.eye(len(LINK_FEATURES), dtype=np.float32)
        weights = np.append(self.weights, np.float32(0))[find_sorted(self.keys, cues.keys)]
        roles, vectors = links.word_roles
        with one_thread():
            by_word = (vectors - self.centre) @ self.projection.T
            meanings = [role @ by_word[:, number] for number, role in enumerate(roles)]
            if self.reads_sentences:
                meanings.append(links.sentence_vectors @ self.projection[-1])
            of_meanings = np.stack(meanings, axis=1) @ features[feature_of_meanings(self.reads_sentences)]
        return np.asarray(cues.cells @ (weights[:, None] * features[cues.feature]) + of_meanings, float)

    def to_arrays(self) -> Arrays:
        about = pack_text([self.intercept, self.encoder, self.reads_sentences])
        return {"about": about, **{name: getattr(self, name) for name in _ARRAYS}}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        intercept, encoder, reads_sentences = unpack_text(arrays["about"])
        keys, weights, projection, centre = (arrays[name] for name in _ARRAYS)
        return cls(intercept, keys, weights, projection, centre, encoder, reads_sentences)


def models_to_arrays(models: Mapping[str, LinkModel]) -> Arrays:
    """By the names of their relations, which may hold any character."""
    numbered = enumerate(model.to_arrays() for model in models.values())
    return {"names": pack_text(list(models))} | {
        f"{n} {part}": array for n, own in numbered for part, array in own.items()
    }


def models_from_arrays(arrays: Arrays) -> dict[str, LinkModel]:
    return {
        name: LinkModel.from_arrays({part: arrays[f"{number} {part}"] for part in ("about", *_ARRAYS)})
        for number, name in enumerate(unpack_text(arrays["names"]))
    }


class LinkFitter:
    """Fits to any of some links."""

    def __init__(self, links: DescribedLinks, *, reads_sentences: bool) -> None:
        self._links, self._reads_sentences = links, reads_sentences
        self._centre = links.word_roles[1].mean(axis=0)

    @cached_property
    def _sentence_centre(self) -> Floats:
        return np.asarray(self._links.sentence_vectors.mean(axis=0))

    def _meanings(self, rows: Ints) -> list[Floats]:
        roles, vectors = self._links.word_roles
        centred = vectors - self._centre
        meanings = [role[rows] @ centred for role in roles]
        if self._reads_sentences:
            meanings.append(self._links.sentence_vectors[rows] - self._sentence_centre)
        return meanings

    def fit(self, chance: Floats, weight: Floats, steps: int) -> LinkModel:
        """To what each link is taken to be. Those without weight take no part."""
        rows, cues = np.flatnonzero(weight), self._links.cues
        cells, meanings = cues.cells[rows], self._meanings(rows)
        used = distinct(cells.indices)
        used = used[np.argsort(cues.keys[used])]
        design = _Design(cells[:, used], np.hstack(meanings))
        penalties = np.append(_PENALTY_OF_INTERCEPT, np.full(design.features, tuning.LINK_PENALTY))
        targets = np.stack([1 - chance[rows], chance[rows]], axis=1) * weight[rows, None]
        fitted = fit_softmax(design, targets, penalties, Effort(steps))
        intercept, weights, projection = np.split(fitted[:, 1] - fitted[:, 0], [1, 1 + len(used)])
        projection = projection.reshape(len(meanings), len(self._centre))
        if self._reads_sentences:
            intercept -= self._sentence_centre @ projection[-1]
        about = self._centre, self._links.embeddings.encoder, self._reads_sentences
        return LinkModel(float(intercept[0]), cues.keys[used], weights, projection, *about)


class _Design:
    """An intercept, the cues and the meanings. The weights of the two classes are opposites, so one is computed."""

    def __init__(self, cues: csr_array, meanings: Floats) -> None:
        self._cues, self._meanings, self._transposed = cues, meanings, cues.T
        self.features = cues.shape[1] + meanings.shape[1]

    def logits(self, weights: Floats) -> Floats:
        intercept, of_cues, of_meanings = np.split(np.ascontiguousarray(weights[:, 1]), [1, 1 + self._cues.shape[1]])
        return _opposites(intercept + self._cues @ of_cues + self._meanings @ of_meanings)

    def gradient(self, errors: Floats) -> Floats:
        error = np.ascontiguousarray(errors[:, 1])
        return _opposites(np.concatenate([error.sum(keepdims=True), self._transposed @ error, error @ self._meanings]))


def _opposites(column: Floats) -> Floats:
    return np.stack([-column, column], axis=1)
