"""A snapshot's slots and contexts, and what given patterns extract from them."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from patternlearn.arrays import Ints, ints
from patternlearn.learners.counting.contexts import ContextIndex
from patternlearn.learners.counting.extractions import Extractions
from patternlearn.patterns.items import UNLABELLED
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.slots import Slots
from patternlearn.snapshot import Snapshot

MAX_PATTERN_SLOTS = 250_000
_PATTERNS_NAMED = 20


def pattern_slots(snapshot: Snapshot) -> Slots:
    """The spans that can be the target of a candidate pattern."""
    learning, settings = snapshot.learning, snapshot.settings
    if settings.targets == "words":
        return learning.cache.get(Slots.of_words, learning.corpus)
    # Where terms come from the estimate, these serve only the paper's features, and a sample is enough.
    limit = MAX_PATTERN_SLOTS if settings.term_finder == "estimate" else None
    return learning.cache.get(Slots.of_layer, learning.layers, "phrase", limit)


def context_index(snapshot: Snapshot) -> ContextIndex:
    settings, cache = snapshot.settings, snapshot.learning.cache
    widths = range(settings.min_context, settings.max_context + 1)
    return cache.get(ContextIndex, pattern_slots(snapshot), widths, settings.min_positives == 1, cache.files)


def extracted(snapshot: Snapshot, patterns: Sequence[Pattern]) -> tuple[Ints, Ints]:
    """Every pair of one of the patterns, by its row, and a slot that it extracts."""
    learning, slots = snapshot.learning, pattern_slots(snapshot)
    without_labels = learning.cache.get(_remembering, slots, learning.plain_matcher)
    found = [
        _matched_slots(slots, learning.matcher, pattern) if pattern.labels else without_labels(pattern)
        for pattern in patterns
    ]
    return np.repeat(np.arange(len(found)), ints(map(len, found))), np.concatenate([ints(), *found])


def _remembering(slots: Slots, matcher: Matcher) -> Callable[[Pattern], Ints]:
    """A pattern that names no label matches the same slots in every round."""
    return functools.cache(functools.partial(_matched_slots, slots, matcher))


def _matched_slots(slots: Slots, matcher: Matcher, pattern: Pattern) -> Ints:
    rows = slots.spans.rows_of(matcher.match(pattern))
    return rows[rows >= 0]


def accepted_extractions(snapshot: Snapshot, label: str) -> Extractions:
    """What the label's accepted patterns extract now."""
    patterns = [accepted.pattern for accepted in snapshot.rules.patterns_of(label)]
    pairs = extracted(snapshot, patterns)
    return Extractions.tally(len(patterns), *pairs, pattern_slots(snapshot), snapshot.learning.labelling, label)


def finders(snapshot: Snapshot, label: str, accepted: Extractions, term: int) -> list[tuple[str, float]]:
    """The best of the accepted patterns that extract a term."""
    patterns = snapshot.rules.patterns_of(label)
    rows = accepted.pattern[(accepted.term == term) & (accepted.status == UNLABELLED)]
    best = sorted((patterns[row] for row in rows), key=lambda known: -known.score)
    return [(str(known.pattern), known.score) for known in best[:_PATTERNS_NAMED]]
