"""The first weights: the span model, fitted to the text as the term model labels it."""

import numpy as np

from patternlearn import tuning
from patternlearn.answers.examples import answered_text
from patternlearn.answers.weights import cues_of, possible_spans
from patternlearn.arrays import Bools, Ints, number_keys
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import NO_SPAN, Spans
from patternlearn.extraction.chaining import rule_spans
from patternlearn.extraction.claims import Claims
from patternlearn.learners.default.estimate import term_estimate
from patternlearn.learners.default.number_forms import are_numbers
from patternlearn.learners.default.stopping import why_too_little
from patternlearn.models.calibration import Calibration
from patternlearn.models.learned import Learned
from patternlearn.models.span_model import DescribedSpans, SpanModel, word_vectors
from patternlearn.models.spreading import learn_spreads
from patternlearn.models.term_model import NONE
from patternlearn.progress import Progress, silent
from patternlearn.snapshot import Snapshot


def generalise(snapshot: Snapshot, progress: Progress = silent) -> Learned:
    """Where the term model is unsure, it teaches nothing."""
    labels, layers, estimate = list(snapshot.rules.labels), snapshot.learning.layers, term_estimate(snapshot)
    corpus, slots = layers.corpus, estimate.views.slots
    rows, classes, share = estimate.winners
    is_labelled = share >= tuning.LABELLED_FROM
    unsure = slots.spans[rows[~is_labelled & (share >= tuning.UNSURE_FROM)]]
    rows, classes = rows[is_labelled], classes[is_labelled]
    labelled, classes = _with_the_places(snapshot, *_with_the_rules(snapshot, slots.spans[rows], classes))
    unsure = unsure[~answered_text(snapshot).is_complete[unsure.start]]
    first_uses, terms = number_keys(corpus.word_hashes(labelled))
    if len(labelled) < tuning.FEWEST_TAUGHT_SPANS or all(why_too_little(snapshot, label) for label in labels):
        return Learned(labels)

    is_taught = _sample(corpus, labelled[first_uses])
    spans = possible_spans(snapshot.learning).all(is_taught)
    targets = np.zeros((len(spans), len(labels) + 1), np.float32)
    targets[:, NONE] = spans.avoid(unsure) | ~spans.avoid(labelled)
    # A frequent term's thousandth use adds little.
    weights = np.eye(len(labels) + 1)[classes] * np.bincount(terms)[terms, None] ** -tuning.REPEAT_DAMPING
    rows = spans.rows_of(labelled)
    targets[rows[rows >= 0]] = weights[rows >= 0]
    # An ambiguous term teaches only where a pattern has chosen its label.
    ambiguous = snapshot.learning.labelling.spans[snapshot.learning.labelling.is_ambiguous]
    targets[(ambiguous.rows_of(spans) >= 0) & (labelled.rows_of(spans) < 0)] = 0

    encoder = snapshot.settings.encoder
    vectors = word_vectors(corpus, snapshot.learning.text.embeddings(encoder), progress)
    centre = vectors.mean(axis=0)
    model = DescribedSpans(cues_of(snapshot.learning, layers.names), vectors - centre, spans, {}).fit(targets, progress)
    spreads = learn_spreads(
        Gold(corpus, labels, labelled, classes - 1, corpus.is_evidence), tuning.GUESSED_SPREAD_PRECISION
    )
    span_model = SpanModel(labels, layers.names, encoder, centre, model)
    return Learned(labels, None, spreads, span_model, Calibration(*tuning.FIRST_CALIBRATION), is_refinable=True)


def _with_the_rules(snapshot: Snapshot, spans: Spans, classes: Ints) -> tuple[Spans, Ints]:
    """A person's patterns overrule the term model, and so do the forms of numbers, which it does not know."""
    learning = snapshot.with_rules(snapshot.rules.without_patterns_from_weights().without_guessed_terms()).learning
    ruled = rule_spans(learning, snapshot.settings)
    found = ruled.found[learning.corpus.is_evidence[ruled.found.start]]
    by_a_pattern = ruled.by_patterns.rows_of(found.spans) >= 0
    found = found[(by_a_pattern & ~found.is_guess) | are_numbers(learning.layers, found.spans)]
    of_model = Claims.of(spans, classes - 1, 1, "")[ruled.matching.ambiguous.rows_of(spans) < 0]
    both = found.filled_with(of_model)
    return both.spans, both.label + 1


def _with_the_places(snapshot: Snapshot, spans: Spans, classes: Ints) -> tuple[Spans, Ints]:
    """What a person said of places and sentences overrules both."""
    places, is_complete = answered_text(snapshot)
    guessed = Claims.of(spans, classes - 1, 1, "")[~is_complete[spans.start] & (places.spans.rows_of(spans) < 0)]
    both = Claims.of(places.spans, places.label, 1, "")[places.label != NO_SPAN].longest().filled_with(guessed)
    return both.spans, both.label + 1


def _sample(corpus: Corpus, first_uses: Spans) -> Bools:
    """The tokens to learn from. In a large corpus: a spread of the sentences, and one with each labelled term."""
    is_chosen = np.arange(len(corpus.sentences)) % (len(corpus) // tuning.LARGE_CORPUS_TOKENS + 1) == 0
    is_chosen[corpus.sentence[first_uses.start]] = True
    return np.asarray(is_chosen[corpus.sentence] & corpus.is_evidence)
