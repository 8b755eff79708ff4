"""When an unattended run has too little evidence to start, or to go on. It depends on the snapshot alone."""

import math

import numpy as np

from patternlearn import tuning
from patternlearn.answers.examples import answered_text
from patternlearn.arrays import Ints, ints
from patternlearn.corpus.spans import Spans
from patternlearn.learners.default.estimate import term_estimate
from patternlearn.patterns.items import Item
from patternlearn.snapshot import Snapshot


def why_too_little(snapshot: Snapshot, label: str) -> str:
    """Empty if a person's terms of this label occur often enough to guess from."""
    learning = snapshot.learning
    spans = learning.labelling.without_guesses.by_label[label]
    places = answered_text(snapshot).places
    spans = Spans.concatenate([spans, places.spans[places.label == snapshot.rules.labels.index(label)]]).distinct()
    uses = int(learning.corpus.is_evidence[spans.start].sum())
    if uses >= tuning.FEWEST_SURE_USES:
        return ""
    counted = "1 place" if uses == 1 else f"{uses} places"
    return (
        f"Its seeds and accepted terms occur in only {counted}, not counting repeated sentences, and guessing needs "
        f"{tuning.FEWEST_SURE_USES}. Add seeds or text, or decide some terms yourself."
    )


def guess_threshold(snapshot: Snapshot, label: str) -> float:
    """The score that a new guess needs. Guesses lend their scores to whatever is like them, so it rises with them."""
    terms = _main_terms(snapshot, label)
    if len(terms) < tuning.FIRST_TERMS:
        return snapshot.settings.term_threshold
    size = np.where(term_estimate(snapshot).known.is_sure[terms], tuning.SURE_TERM_AS_GUESSES, 1).sum()
    doublings = math.log2(max(size / tuning.GUESSES_AT_FIRST_THRESHOLD, 1))
    return max(snapshot.settings.term_threshold, tuning.GUESS_THRESHOLD + tuning.THRESHOLD_RISE * doublings)


def has_run_dry(snapshot: Snapshot, passing: int) -> bool:
    """Whether so few terms pass their thresholds that further rounds would only trickle."""
    known = term_estimate(snapshot).known
    return bool(passing < tuning.LEAST_GROWTH * np.count_nonzero(known.is_main & ~known.is_sure))


def doubted(snapshot: Snapshot, label: str) -> list[Item]:
    """Earlier guesses that the evidence has turned against.

    A label keeps its first terms' number, or the low threshold would return and take the same guesses in again.
    """
    estimate, terms = term_estimate(snapshot), _main_terms(snapshot, label)
    keys, known = estimate.views.slots.keys, snapshot.rules.terms
    guesses = ints(term for term in terms.tolist() if known[keys[term]].source == "auto")
    chance = estimate.shares[guesses, snapshot.rules.labels.index(label) + 1]
    worst_first = guesses[np.argsort(chance, kind="stable")][: np.count_nonzero(chance < tuning.WITHDRAWN_BELOW)]
    spare = max(len(terms) - tuning.FIRST_TERMS, 0)
    return [known[keys[term]].item for term in worst_first[:spare].tolist()]


def _main_terms(snapshot: Snapshot, label: str) -> Ints:
    """The label's terms that occur, without their other spellings."""
    known = term_estimate(snapshot).known
    return np.flatnonzero(known.is_main & (known.of_term == snapshot.rules.labels.index(label) + 1))
