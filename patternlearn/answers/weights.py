"""Stored weights, ready to be applied to any spans of the text that learners read."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from patternlearn.arrays import Floats
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.models.cues import Cues
from patternlearn.models.learned import Learned
from patternlearn.models.possible import PossibleSpans
from patternlearn.models.span_model import DescribedSpans, SpanModel, word_vectors
from patternlearn.snapshot import LabelledText, Snapshot


class FirstWeights:
    def __init__(self, learned: Learned, model: SpanModel, cues: Cues, vectors: Floats) -> None:
        self.learned, self.model, self.cues, self.corpus = learned, model, cues, cues.corpus
        self.vectors = vectors - model.centre
        """A row for each word."""

    @classmethod
    def of(cls, snapshot: Snapshot, learned: Learned, model: SpanModel) -> Self:
        learning = snapshot.learning
        embeddings = learning.text.embeddings(model.encoder)
        return learning.cache.get(cls._made, learned, model, cues_of(learning, model.layers), embeddings)

    @classmethod
    def _made(cls, learned: Learned, model: SpanModel, cues: Cues, embeddings: Embeddings) -> Self:
        return cls(learned, model, cues, word_vectors(cues.corpus, embeddings))

    def described(self, spans: Spans) -> DescribedSpans:
        priors = self.learned.priors
        return DescribedSpans(self.cues, self.vectors, spans, priors.cues(self.cues, spans) if priors else {})

    def logits(self, spans: Spans) -> Floats:
        return np.asarray(self.described(spans).logits(self.model.model), np.float32)


def cues_of(text: LabelledText, layer_names: Sequence[str]) -> Cues:
    return text.cache.get(_cues, text.layers, list(layer_names))


def _cues(layers: Layers, names: list[str]) -> Cues:
    # Weights outlive the word list or the documents that a layer came from. The layer is then empty.
    return Cues(layers.with_empty(names), names)


def possible_spans(text: LabelledText) -> PossibleSpans:
    return text.cache.get(PossibleSpans, text.corpus)
