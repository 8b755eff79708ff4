"""Sentence cards: some drawn at random, which measure the extractor, and those with most in doubt for their time."""

import numpy as np

from patternlearn import tuning
from patternlearn.answers.examples import answered_text
from patternlearn.arrays import Bools, Floats, Ints, ints, mix, number_keys
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.marks import ShownSpan
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.batches import marked_batch
from patternlearn.extraction.extractor import Extractor
from patternlearn.learners.default.asking import open_terms
from patternlearn.learners.default.effort import seconds_spent, seconds_to_read
from patternlearn.learners.default.forecast import Forecast, forecast
from patternlearn.patterns.items import Evidence, Item, Proposal
from patternlearn.snapshot import Snapshot

_LONGEST_SENTENCE = 80
"""In tokens. A longer one fits no card."""
_TOKENS_AROUND = 2500
"""So much of a long document is read on each side of a sentence, for its abbreviations and repeated names."""


def propose_sentences(snapshot: Snapshot, *, alone: bool = False) -> Proposal:
    """Those that are worth more than a term. If they are offered `alone`, there is a full round of them."""
    is_open, size = _are_open(snapshot), tuning.SENTENCES_A_ROUND
    checks = _checks(snapshot, is_open, size // tuning.SENTENCES_A_CHECK if alone else _checks_due(snapshot))
    is_open[checks] = False
    if found := forecast(snapshot):
        terms = None if alone else open_terms(snapshot)
        doubtful = _doubtful(snapshot, found, is_open, terms.price if terms else 0)
    else:
        doubtful = _with_most_terms(snapshot, is_open) if alone else ints()
    doubtful = doubtful[: size - len(checks)]
    if not alone and len(checks) + len(doubtful) < tuning.FEWEST_SENTENCES_A_ROUND:
        return Proposal()
    return Proposal(_cards(snapshot, np.concatenate([doubtful, checks]), checks))


def _are_open(snapshot: Snapshot) -> Bools:
    """For each sentence, whether it can be asked about."""
    corpus, marks = snapshot.learning.corpus, snapshot.marks
    sentences = corpus.sentences
    is_open = snapshot.learning.cache.get(_fit_a_card, corpus).copy()
    is_open &= ~answered_text(snapshot).is_complete[sentences.start]
    is_open &= ~np.isin(corpus.document_of(sentences.start), list(marks.confirmed))
    is_open[corpus.sentence[corpus.locate(list(marks.sentences))[0].start]] = False
    return is_open


def _fit_a_card(corpus: Corpus) -> Bools:
    sentences = corpus.sentences
    has_words = np.logical_or.reduceat(corpus.is_word, sentences.start) if len(corpus) else np.zeros(0, bool)
    return np.asarray(
        has_words & corpus.is_evidence[sentences.start] & (sentences.end - sentences.start <= _LONGEST_SENTENCE)
    )


def _checks_due(snapshot: Snapshot) -> int:
    """Enough to keep them at their share of a person's time. They begin once there are weights to measure."""
    if not snapshot.uses_weights:
        return 0
    corpus, made = snapshot.learning.corpus, sum(each.is_check for each in snapshot.marks.sentences.values())
    each = seconds_to_read(np.array(len(corpus) / max(len(corpus.sentences), 1)))
    due = int(tuning.SHARE_OF_CHECKS * seconds_spent(snapshot) / each) - made
    return min(max(due, 0), tuning.SENTENCES_A_ROUND)


def _checks(snapshot: Snapshot, is_open: Bools, size: int) -> Ints:
    """The next of one fixed shuffle. A sentence that is skipped comes again, so that the hard ones are not left out."""
    corpus, rows = snapshot.learning.corpus, np.flatnonzero(is_open)
    first = corpus.sentences.start[rows]
    return rows[np.argsort(mix(mix(corpus.document_of(first), 0), corpus.start[first]))[:size]]


def _doubtful(snapshot: Snapshot, found: Forecast, is_open: Bools, price: float) -> Ints:
    """Best first, those that gain more in a second than the price. No two hang on the same term."""
    corpus, pool = snapshot.learning.corpus, found.pool
    sentence, size = corpus.sentence[pool.spans.start], len(corpus.sentences)
    worth = found.doubt * pool.reach[pool.slots.term] ** tuning.REACH_POWER_IN_SENTENCES
    corrections = tuning.CORRECTIONS_A_DOUBT * np.bincount(sentence, found.doubt, size)
    seconds = seconds_to_read(corpus.sentences.end - corpus.sentences.start) + tuning.SECONDS_A_CORRECTION * corrections
    gain: Floats = tuning.WORTH_OF_A_SIGHTING * np.bincount(sentence, worth, size) / seconds * is_open
    best = np.argsort(-gain, kind="stable")[: min(np.count_nonzero(gain > price), tuning.SENTENCES_COMPARED)]
    rows = np.flatnonzero(np.isin(sentence, best))
    rows = rows[np.argsort(worth[rows], kind="stable")]
    main_term = dict(zip(sentence[rows].tolist(), pool.slots.term[rows].tolist(), strict=True))
    return best[number_keys(ints(main_term[number] for number in best.tolist()))[0]]


def _with_most_terms(snapshot: Snapshot, is_open: Bools) -> Ints:
    """Without weights, nothing is known to be in doubt. A sentence with terms is likely to hold others."""
    corpus, sentences = snapshot.learning.corpus, snapshot.learning.corpus.sentences
    terms = np.bincount(corpus.sentence[snapshot.learning.labelling.spans.start], minlength=len(sentences))
    rows = np.flatnonzero(is_open)
    return rows[np.argsort(-(terms / seconds_to_read(sentences.end - sentences.start))[rows], kind="stable")]


def _cards(snapshot: Snapshot, numbers: Ints, checks: Ints) -> list[Item]:
    corpus, stored = snapshot.learning.corpus, snapshot.text.all_documents
    sentences = corpus.sentences[numbers]
    items = []
    for number, place, spans in zip(numbers, corpus.offsets(sentences), _found_in(snapshot, sentences), strict=True):
        document, start, end = stored[place[0]], *place[1:]
        spans = [span for span in spans if start <= span.start and span.end <= end]
        evidence = Evidence(doc=document.id, spans=spans, is_check=bool(number in checks))
        least_sure = min((span.confidence for span in spans), default=1.0)
        items.append(Item("sentence", "", " ".join(map(str, place)), document.text[start:end], least_sure, evidence))
    return items


def _found_in(snapshot: Snapshot, sentences: Spans) -> list[list[ShownSpan]]:
    """What the extractor finds in and around each sentence."""
    if not len(sentences):
        return []
    corpus, extractor, labels = snapshot.learning.corpus, Extractor.of(snapshot), snapshot.rules.labels
    positions = corpus.document_of(sentences.start)
    first = np.maximum(sentences.start - _TOKENS_AROUND, corpus.document_bounds[positions])
    last = np.minimum(sentences.end + _TOKENS_AROUND, corpus.document_bounds[positions + 1])
    documents = [snapshot.text.all_documents[position] for position in positions]
    excerpt = corpus.excerpt(corpus.sentences_around(Spans(first, last)), [document.text for document in documents])
    batch = marked_batch(snapshot, excerpt, documents, positions.tolist())
    claims = extractor.winners(batch, snapshot.text.embeddings)
    chances = extractor.learned.calibration.chance(claims.confidence, ~claims.is_guess).round(4).tolist()
    found: list[list[ShownSpan]] = [[] for _ in documents]
    for row, (document, start, end) in enumerate(excerpt.offsets(claims.spans)):
        is_weighed = extractor.learned.span_model and claims.confidence[row] < 1
        figures = round(float(claims.confidence[row]), 3), chances[row] if is_weighed else None
        found[document].append(ShownSpan(start, end, labels[claims.label[row]], *figures, not claims.is_guess[row]))
    return found
