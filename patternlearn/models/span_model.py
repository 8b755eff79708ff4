"""The span model: how likely a span is to have each label, and which cue says so most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from patternlearn import tuning
from patternlearn.arrayfile import Arrays, pack_text, unpack_text
from patternlearn.arrays import Floats, Ints, batches, ints
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import NUMBER_RUN
from patternlearn.corpus.spans import Spans
from patternlearn.models.cues import ROLES, Cues
from patternlearn.models.linear import Inputs, LinearModel
from patternlearn.models.softmax import softmax
from patternlearn.progress import Progress, silent

# Cues whose names begin alike give one reason.
_REASONS = {
    "left": 'after "{before}"',
    "right": 'before "{after}"',
    "suffix": 'ends in "-{suffix}"',
    "head": 'its head is "{last}"',
    "prior": "its words had this label before",
    "long form": "the long form that it abbreviates",
    "layers": "it is in a word list",
    "shape": "its shape",
    "meaning": "its meaning is like other terms'",
}


def word_vectors(corpus: Corpus, embeddings: Embeddings, progress: Progress = silent) -> Floats:
    """A row for each of the corpus's words."""
    return embeddings.of(embedded_words(corpus.attribute("word").values), progress)


def embedded_words(words: Sequence[str]) -> list[str]:
    """Figures share one vector."""
    return ["1" if word[0].isdigit() and word[-1].isdigit() else word.lower() for word in words]


@dataclass(frozen=True, eq=False)
class DescribedSpans:
    """Some spans of a corpus, with all that the model needs of them."""

    cues: Cues
    vectors: Floats
    spans: Spans
    more_cues: Mapping[str, Ints]

    def inputs(self, rows: Ints | slice = slice(None)) -> Inputs:
        spans = self.spans[rows]
        more = {name: column[rows] for name, column in self.more_cues.items()}
        return Inputs.of(self.cues.of(spans) | more, self.cues.word_roles(spans), self.vectors)

    def logits(self, model: LinearModel) -> Floats:
        if not len(self.spans):
            return np.empty((0, model.weights.shape[1]))
        return np.concatenate([model.logits(self.inputs(rows)) for rows in batches(len(self.spans))], dtype=float)

    def fit(self, targets: Floats, progress: Progress = silent) -> LinearModel:
        """Learn from every span that has a label, those that look as if they had, and a weighted sample of the rest."""
        has_label = targets[:, 1:].any(axis=1)
        draws = np.random.default_rng(0).random(len(targets))

        def fit_sample(rate: Floats, plan: tuning.Fit) -> LinearModel:
            rate = np.where(has_label, 1, rate.clip(tuning.FEWEST_SAMPLED / len(targets))).clip(max=1)
            rows = np.flatnonzero((draws < rate) & targets.any(axis=1))
            return LinearModel.fit(self.inputs(rows), targets[rows] / rate[rows, None], plan)

        progress("Weighing cues", 0, 2)
        rough = fit_sample(np.full(len(targets), tuning.ROUGH_SAMPLE), tuning.ROUGH_FIT)
        progress("Weighing cues", 1, 2)
        chance_of_label = 1 - softmax(self.logits(rough))[:, 0]
        return fit_sample((tuning.HARD_SPAN_BOOST * chance_of_label).clip(tuning.EASY_SAMPLE), tuning.FINAL_FIT)

    def reasons(self, model: LinearModel, rows: Ints, classes: Ints) -> list[str]:
        """For each of these spans, what speaks most for its class."""
        inputs = self.inputs(rows)
        parts = model.contributions(inputs)
        support = parts[np.arange(len(rows)), :, classes] - parts.mean(axis=2)
        names = [*inputs.cues, *ROLES]
        groups = np.array([[name.startswith(group) for group in _REASONS] for name in names])
        best = (support @ groups).argmax(axis=1).tolist()
        corpus, spans = self.cues.corpus, self.spans[rows]
        places = self.cues.neighbour(spans, -1), self.cues.neighbour(spans, 1), spans.end - 1
        words = [[corpus.forms[corpus.form[p]].word if p >= 0 else "" for p in tokens.tolist()] for tokens in places]
        templates = list(_REASONS.values())
        return [
            templates[group].format(before=before or "^", after=after or "$", last=last, suffix=last[-4:])
            for group, before, after, last in zip(best, *words, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class SpanModel:
    """A fitted model, with what it must be given again."""

    labels: Sequence[str]
    layers: Sequence[str]
    encoder: str
    centre: Floats
    model: LinearModel

    def label_of_class(self, labels: Sequence[str]) -> Ints:
        """Each class's number among a project's labels. That of "no label" is -1."""
        return ints([-1, *map(labels.index, self.labels)])

    def by_label(self, logits: Floats, labels: Sequence[str]) -> Floats:
        """The classes of labels that were merged add up. A label that is newer than the weights has no chance."""
        merged, label_of_class = np.full((len(logits), len(labels) + 1), -np.inf), self.label_of_class(labels)
        for number, label in enumerate(label_of_class.tolist()):
            is_first = label not in label_of_class[:number]
            merged[:, label + 1] = (
                logits[:, number] if is_first else np.logaddexp(merged[:, label + 1], logits[:, number])
            )
        return merged

    def to_arrays(self) -> Arrays:
        names = pack_text([self.labels, self.layers, self.encoder])
        return {"names": names, "knows_fractions": np.array(True), "centre": self.centre, **vars(self.model)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        labels, layers, encoder = unpack_text(arrays["names"])
        if "knows_fractions" not in arrays:
            layers = [NUMBER_RUN if name == "number" else name for name in layers]
        model = LinearModel(arrays["keys"], arrays["weights"], arrays["projection"])
        return cls(labels, layers, encoder, arrays["centre"], model)
