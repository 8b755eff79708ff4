"""The paper's second step: scoring the terms that the accepted patterns extract (Gupta & Manning, section 3.3)."""

from collections.abc import Sequence

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, ints
from patternlearn.language.words import common_words
from patternlearn.learners.counting.extractions import Extractions
from patternlearn.learners.counting.scoring import TermScores
from patternlearn.learners.counting.tallies import accepted_extractions, finders, pattern_slots
from patternlearn.learners.paper.facts import FactFinder
from patternlearn.patterns.items import UNLABELLED, Evidence, Item, Proposal, examples
from patternlearn.patterns.slots import Slots
from patternlearn.snapshot import Snapshot

_EXAMPLES_KEPT, _EXAMPLES_FROM_PATTERNS = 8, 3


def fact_finder(snapshot: Snapshot) -> FactFinder:
    cache = snapshot.learning.cache
    return cache.get(FactFinder, pattern_slots(snapshot), snapshot.background, cache.files)


def score_terms(
    snapshot: Snapshot, label: str, terms: Ints, names: Sequence[str], accepted: Extractions | None = None
) -> TermScores:
    """score(e): 0 for a common word, and otherwise the mean of the features."""
    pattern_scores: Floats = np.zeros(len(terms))
    if any(snapshot.features[name].reads_patterns for name in names):
        pattern_scores = _pattern_scores(snapshot, label, accepted or accepted_extractions(snapshot, label))[terms]
    positive_slots = pattern_slots(snapshot).within(snapshot.learning.labelling.by_label[label])
    facts = fact_finder(snapshot).facts(snapshot.rules, label, positive_slots, terms, pattern_scores)
    features = np.stack([snapshot.features[name].score(facts) for name in names], axis=1)
    is_common = _are_common(snapshot)[terms]
    return TermScores(terms, list(names), features, np.where(is_common, 0, features.mean(axis=1).round(9)), is_common)


def propose_terms(snapshot: Snapshot, *, with_evidence: bool = True) -> Proposal:
    """A term that several labels want goes to the one that scores it highest."""
    settings, labels, slots = snapshot.settings, snapshot.rules.labels, pattern_slots(snapshot)
    accepted = {label: accepted_extractions(snapshot, label) for label in labels}
    scores = {label: _score_new_terms(snapshot, label, accepted[label]) for label in labels}
    ranked = []
    for label, scored in scores.items():
        for row in np.argsort(-scored.score, kind="stable")[: settings.terms_per_round * len(labels)].tolist():
            term = int(scored.terms[row])
            if scored.score[row] >= settings.term_threshold:
                ranked.append((-scored.score[row], -slots.frequency[term], term, label, row))
    items: dict[str, list[Item]] = {label: [] for label in labels}
    given = set()
    for *_, term, label, row in sorted(ranked):
        if term not in given and len(items[label]) < settings.terms_per_round:
            given.add(term)
            (text,) = slots.spellings(ints([term]))
            evidence = _evidence(snapshot, label, scores[label], row, accepted[label]) if with_evidence else Evidence()
            items[label].append(Item("term", label, slots.keys[term], text, float(scores[label].score[row]), evidence))
    notes = {
        label: _why_no_terms(accepted[label].size, settings.term_threshold) for label in labels if not items[label]
    }
    return Proposal([item for part in items.values() for item in part], notes=notes)


def _are_common(snapshot: Snapshot) -> Bools:
    return snapshot.learning.cache.get(_common_terms, pattern_slots(snapshot), snapshot.settings.common_words)


def _common_terms(slots: Slots, size: int) -> Bools:
    common = common_words(slots.corpus.language, size)
    return np.array([key.lower() in common for key in slots.keys], bool)


def _plain_terms(slots: Slots) -> Bools:
    """Those that are no number, and hold no punctuation but hyphens."""
    joined = [key.replace(" ", "").replace("-", "") for key in slots.keys]
    return np.array([key.isalnum() and not key.isdigit() for key in joined], bool)


def _score_new_terms(snapshot: Snapshot, label: str, accepted: Extractions) -> TermScores:
    rules, slots = snapshot.rules, pattern_slots(snapshot)
    terms = accepted.unlabelled_terms(np.ones(accepted.size, bool))
    keys = [slots.keys[term] for term in terms.tolist()]
    is_new = np.array([key not in rules.terms and key not in rules.dropped_terms for key in keys], bool)
    is_learnable = snapshot.learning.cache.get(_plain_terms, slots) & ~_are_common(snapshot)
    return score_terms(snapshot, label, terms[is_learnable[terms] & is_new], snapshot.settings.term_features, accepted)


def _pattern_scores(snapshot: Snapshot, label: str, accepted: Extractions) -> Floats:
    """For each term, the summed scores of the accepted patterns that extract it."""
    scores = np.array([known.score for known in snapshot.rules.patterns_of(label)])
    cells, size = accepted.status == UNLABELLED, len(pattern_slots(snapshot).frequency)
    return np.bincount(accepted.term[cells], scores[accepted.pattern[cells]], size).astype(float)


def _evidence(snapshot: Snapshot, label: str, scored: TermScores, row: int, accepted: Extractions) -> Evidence:
    slots, term = pattern_slots(snapshot), int(scored.terms[row])
    cells = np.flatnonzero((accepted.term == term) & (accepted.status == UNLABELLED))
    everywhere = slots.slots_of(term)
    spread = everywhere[:: len(everywhere) // _EXAMPLES_KEPT + 1]
    matched = accepted.first_slot[cells][:_EXAMPLES_FROM_PATTERNS]
    shown = ints(dict.fromkeys([*matched.tolist(), *spread.tolist()]))[:_EXAMPLES_KEPT]
    return Evidence(
        occurrences=len(everywhere),
        feature_names=scored.feature_names,
        features=scored.features[row].round(3).tolist(),
        patterns=finders(snapshot, label, accepted, term),
        examples=examples(slots.corpus, slots.spans[shown], ["unlabelled"] * len(shown)),
    )


def _why_no_terms(patterns: int, threshold: float) -> str:
    if not patterns:
        return "Terms come from accepted patterns, and it has none yet."
    return (
        f"Its patterns find no new term that scores {threshold:g} or more and is not a common word. "
        "Accept more patterns, or lower the settings term_threshold or common_words."
    )
