"""A person's answers as examples: spans, each with its class and its weight."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from patternlearn import tuning
from patternlearn.answers.weights import FirstWeights, possible_spans
from patternlearn.arrays import Bools, Floats, Ints, encode, ints, number_keys, ranks_within
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import NO_SPAN, Spans
from patternlearn.models.softmax import softmax
from patternlearn.snapshot import Snapshot

Usable = Callable[[Spans], Bools]


class Examples(NamedTuple):
    spans: Spans
    label: Ints
    """Among the project's labels, or `NO_SPAN`."""
    weight: Floats

    @classmethod
    def of(cls, spans: Spans, label: Ints | int, weight: Floats | float) -> Self:
        return cls(spans, np.full(len(spans), label), np.full(len(spans), weight, float))

    @classmethod
    def join(cls, *parts: "Examples") -> Self:
        """In order. Of the examples of one span, the first counts."""
        spans = Spans.concatenate(part.spans for part in parts)
        rows = np.unique(spans.keys, return_index=True)[1]
        label, weight = np.concatenate([p.label for p in parts]), np.concatenate([p.weight for p in parts])
        return cls(spans[rows], label[rows], weight[rows])

    def take(self, rows: Ints | Bools) -> Self:
        return type(self)(self.spans[rows], self.label[rows], self.weight[rows])


class AnsweredText(NamedTuple):
    """What a person has said of places, of sentences, and of the documents that they marked for learning."""

    places: Examples
    is_complete: Bools
    """The tokens that have no other spans."""


def answered_text(snapshot: Snapshot) -> AnsweredText:
    return snapshot.derived(_answered_text)


def _answered_text(snapshot: Snapshot) -> AnsweredText:
    corpus, labels, places = snapshot.learning.corpus, snapshot.rules.labels, snapshot.marks.places
    documents = {
        position: [span for span in spans if span.label in labels]
        for position, spans in snapshot.taught_documents.items()
    }
    gold = Gold.locate(corpus, documents, snapshot.answered_sentences)
    of_gold = Examples.of(gold.spans, ints(map(labels.index, gold.labels))[gold.label], 1)
    spans, is_exact = corpus.locate(list(places))
    single = Examples.of(spans, ints(labels.index(name) if name else NO_SPAN for name in places.values())[is_exact], 1)
    return AnsweredText(Examples.join(of_gold, single.take(~gold.is_complete[spans.start])), gold.is_complete)


def examples(snapshot: Snapshot, weights: FirstWeights) -> Examples:
    """What was said of a very place comes first, as in "Who wins"."""
    places, is_complete = answered_text(snapshot)
    is_taught = _sample_of_sentences(weights, is_complete)
    places = places.take(is_taught[places.spans.start] | ~is_complete[places.spans.start])
    rest_of_sentences = Examples.of(possible_spans(snapshot.learning).all(is_taught), NO_SPAN, 1)

    def elsewhere(spans: Spans) -> Bools:
        is_open = weights.corpus.is_evidence[spans.start] & ~is_complete[spans.start]
        return np.asarray(is_open & ~spans.touch(places.spans))

    uses = Examples.join(_of_terms(snapshot, weights, elsewhere), _of_refused_terms(snapshot, weights, elsewhere))
    rivals_of_places = _rivals(snapshot, places.take(~is_complete[places.spans.start]), 1)
    return Examples.join(
        places, rest_of_sentences, rivals_of_places, uses, _rivals(snapshot, uses, tuning.LONGER_RIVAL)
    )


def _sample_of_sentences(weights: FirstWeights, is_complete: Bools) -> Bools:
    """Refining must stay quick. The first weights have read all of a large annotated text."""
    stride = int(is_complete.sum()) // tuning.MOST_REFINING_TOKENS + 1
    return is_complete if stride == 1 else np.asarray(is_complete & (weights.corpus.sentence % stride == 0))


def _of_terms(snapshot: Snapshot, weights: FirstWeights, is_usable: Usable) -> Examples:
    """An ambiguous term teaches only where a person has chosen its label. Seeds tell annotated text nothing new."""
    rules, labelling = snapshot.rules, snapshot.learning.labelling.without_guesses
    _, main = encode(term and rules.main_term(term).key for term in labelling.terms)
    is_seed = np.array([bool(term and term.source == "seed") for term in labelling.terms], bool)
    seeds = np.flatnonzero(is_seed)
    is_taught = ~is_seed
    is_taught[seeds[:: len(seeds) // tuning.MOST_REFINING_SEEDS + 1]] = not weights.learned.priors
    rows = np.flatnonzero(is_taught[labelling.term] & ~labelling.is_ambiguous & is_usable(labelling.spans))
    label = np.where(labelling.label[rows] < len(rules.labels), labelling.label[rows], NO_SPAN)
    # The first weights know the seeds. Those are needed here to balance a person's refusals.
    of_seeds = tuning.TERM_WEIGHT if rules.rejected_terms or rules.dropped_terms else tuning.SEED_WEIGHT
    weight = np.where(is_seed[labelling.term[rows]], of_seeds, tuning.TERM_WEIGHT)
    return _clearest_uses(weights, Examples(labelling.spans[rows], label, weight), main[labelling.term[rows]])


def _of_refused_terms(snapshot: Snapshot, weights: FirstWeights, is_usable: Usable) -> Examples:
    labelling = snapshot.learning.labelling.without_guesses
    spans = labelling.refused
    spans = spans[(labelling.spans.rows_of(spans) < 0) & is_usable(spans)]
    _, term = number_keys(weights.corpus.word_hashes(spans))
    return _clearest_uses(weights, Examples.of(spans, NO_SPAN, tuning.TERM_WEIGHT), term)


def _clearest_uses(weights: FirstWeights, uses: Examples, term: Ints) -> Examples:
    """A verdict on a term is about the uses in which it stands by itself: those that look most like a span."""
    place, count = ranks_within(term, uses.spans.start)
    is_read = place % np.ceil(count / tuning.USES_READ) == 0
    read = uses.take(is_read)
    rank, count = ranks_within(term[is_read], softmax(weights.logits(read.spans))[:, 0])
    taught = np.minimum(np.maximum(count * tuning.SHARE_OF_USES_TAUGHT, tuning.FEWEST_USES_TAUGHT), count)
    return read._replace(weight=read.weight / taught).take(rank < taught)


def _rivals(snapshot: Snapshot, given: Examples, weight_if_longer: float) -> Examples:
    """The spans that overlap a labelled example, and so are none. That `pain` is a term says less of `chest pain`."""
    labelled = given.take(given.label != NO_SPAN)
    rivals = possible_spans(snapshot.learning).overlapping(labelled.spans)
    # The examples hardly ever overlap each other, so the last that begins before a rival ends is one that it touches.
    touched = labelled.take(np.searchsorted(labelled.spans.start, rivals.end) - 1)
    is_longer = (rivals.start <= touched.spans.start) & (touched.spans.end <= rivals.end)
    return Examples.of(rivals, NO_SPAN, touched.weight * np.where(is_longer, weight_if_longer, 1))
