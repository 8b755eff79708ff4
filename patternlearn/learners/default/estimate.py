"""The term model of a snapshot's text, and its estimate under the snapshot's lexicon."""

from collections.abc import Iterable, Sequence

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Ints, ints
from patternlearn.cache import Cache
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.learners.default.number_forms import are_numbers
from patternlearn.learners.default.pattern_evidence import evidence_patterns, finds
from patternlearn.models.term_model import NONE, UNKNOWN, Fitted, Known, TermEstimate, TermModel
from patternlearn.models.views import Views, views
from patternlearn.patterns.labelling import Labelling
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import NO_LABEL, AcceptedPattern, Rules, Term
from patternlearn.patterns.slots import Slots
from patternlearn.progress import Progress, silent
from patternlearn.snapshot import Snapshot


def term_model(snapshot: Snapshot, progress: Progress = silent) -> TermModel:
    learning = snapshot.learning
    embeddings = learning.text.embeddings(snapshot.settings.encoder)
    return learning.cache.get(_model, learning.layers, embeddings, cache=learning.cache, progress=progress)


def _model(layers: Layers, embeddings: Embeddings, *, cache: Cache, progress: Progress) -> TermModel:
    return TermModel(Views.from_arrays(layers, cache.stored(views, layers, embeddings, progress=progress)))


def term_estimate(snapshot: Snapshot) -> TermEstimate:
    learning = snapshot.learning
    inputs = term_model(snapshot), learning.labelling, snapshot.rules.lexicon, snapshot.settings.views
    patterns = evidence_patterns(snapshot.rules)
    fitted = learning.cache.get(_fitted, *inputs, layers=learning.layers)
    return learning.cache.get(_estimate, inputs[0], fitted, patterns, snapshot.rules.labels, matcher=learning.matcher)


def _fitted(
    model: TermModel, labelling: Labelling, rules: Rules, view_names: Sequence[str], *, layers: Layers
) -> Fitted:
    known, slots = _known(model.views.slots, labelling, rules), model.views.slots
    # Numbers teach a form, and an ambiguous term would teach its first label alone.
    terms = np.flatnonzero(known.is_main & (known.of_term > NONE))
    known.is_main[terms[are_numbers(layers, slots.spans[slots.first_slot[terms]])]] = False
    known.is_main[term_numbers(slots, rules.further_labels)] = False
    return model.fit(known, view_names)


def _estimate(
    model: TermModel, fitted: Fitted, patterns: list[AcceptedPattern], labels: Sequence[str], *, matcher: Matcher
) -> TermEstimate:
    return model.estimate(fitted, finds(model.views.slots, matcher, patterns, labels))


def term_numbers(slots: Slots, keys: Iterable[str]) -> Ints:
    """Of those keys that are candidate terms."""
    return ints(slots.numbers[key] for key in keys if key in slots.numbers)


def terms_at(slots: Slots, spans: Spans) -> Ints:
    rows = slots.spans.rows_of(spans)
    return slots.term[rows[rows >= 0]]


def _is_sure(term: Term) -> bool:
    """A term that had its label in most of a person's sentences teaches as their own terms do."""
    return not term.is_guess or (term.source == "sentence" and term.score >= tuning.LABELLED_FROM)


def _known(slots: Slots, labelling: Labelling, rules: Rules) -> Known:
    size = len(slots.frequency)
    classes = {name: number for number, name in enumerate([NO_LABEL, *rules.labels])}
    entry_class = ints(classes[term.label] if term else UNKNOWN for term in labelling.terms)
    entry_is_sure = np.array([bool(term and _is_sure(term)) for term in labelling.terms], bool)
    entry_is_main = np.array([bool(term and not term.group) for term in labelling.terms], bool)
    of_term, is_sure, is_main = np.full(size, UNKNOWN), np.zeros(size, bool), np.zeros(size, bool)

    # Each of these overrules the one before: the inflections that a term labels, rejections, the terms themselves.
    rows = slots.spans.rows_of(labelling.spans)
    labelled, entries = slots.term[rows[rows >= 0]], labelling.term[rows >= 0]
    of_term[labelled], is_sure[labelled] = entry_class[entries], entry_is_sure[entries]
    rejected = term_numbers(slots, (key for _, key in rules.rejected_terms))
    of_term[rejected], is_sure[rejected] = NONE, True
    is_main[term_numbers(slots, (key for (_, key), main in rules.rejected_terms.items() if not main))] = True
    own = ints(slots.numbers.get(key, -1) for key in labelling.keys)
    listed = (own >= 0) & (entry_class != UNKNOWN)
    of_term[own[listed]], is_sure[own[listed]] = entry_class[listed], entry_is_sure[listed]
    is_main[own[listed]] = entry_is_main[listed]

    is_dropped = np.zeros(size, bool)
    is_dropped[term_numbers(slots, rules.dropped_terms)] = True
    guesses = term_numbers(slots, (key for key, term in rules.terms.items() if term.source == "auto"))
    return Known(len(classes), of_term, is_sure, is_main, is_dropped, guesses)
