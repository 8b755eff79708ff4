"""The first step of a round: proposing patterns (Gupta & Manning, step 2). Both bootstrapping learners take it."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, ints
from patternlearn.language.words import common_words
from patternlearn.learners.counting.contexts import CandidatePatterns, ContextIndex
from patternlearn.learners.counting.extractions import POSITIVE, UNLABELLED, Extractions
from patternlearn.learners.counting.scoring import ScoredPatterns, TermScores
from patternlearn.learners.counting.tallies import context_index, extracted, pattern_slots
from patternlearn.learners.default.estimate import term_estimate, term_model
from patternlearn.learners.default.target_rules import target_rules
from patternlearn.learners.paper.terms import score_terms
from patternlearn.patterns.items import Evidence, Item, Proposal
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.slots import Slots
from patternlearn.snapshot import Snapshot


def propose_patterns(
    snapshot: Snapshot, thresholds: Mapping[str, float] = {}, *, with_evidence: bool = True
) -> Proposal:
    """`thresholds` are those that the last round left."""
    settings, is_sample = snapshot.settings, pattern_slots(snapshot).is_sample
    items, decayed, notes = [], {}, {}
    for label, (candidates, scored) in score_candidates(snapshot).items():
        is_precise = scored.precision >= settings.min_pattern_precision
        scores = scored.scores(snapshot.measures[settings.measure]) * is_precise
        best = list(islice(_new_patterns(snapshot, label, candidates, scored, scores), settings.patterns_per_round))
        threshold = thresholds.get(label, settings.pattern_threshold)
        while best and scores[best[0][0]] < threshold:
            threshold = max(threshold * settings.threshold_decay, settings.lowest_threshold)
        decayed[label] = threshold
        for row, pattern in best:
            if scores[row] >= threshold and is_sample:
                items.append(score_pattern(snapshot, label, pattern))
            elif scores[row] >= threshold:
                evidence = scored.evidence(row, settings.measure) if with_evidence else Evidence()
                items.append(Item("pattern", label, str(pattern), str(pattern), float(scores[row]), evidence))
        if not best:
            notes[label] = _why_no_patterns(snapshot, label, len(scores))
    return Proposal(items, decayed, notes)


def score_candidates(snapshot: Snapshot) -> dict[str, tuple[CandidatePatterns, ScoredPatterns]]:
    """Each label's candidate patterns."""
    labelling, aligned = snapshot.learning.labelling, _aligned_contexts(snapshot)
    with ThreadPoolExecutor() as pool:
        # The estimate is cached, so it can be made on another core while the contexts are counted.
        estimating = pool.submit(term_estimate, snapshot) if _uses_estimate(snapshot) else None
        contexts = context_index(snapshot).with_labels(labelling)
        tallies = {name: _candidates(snapshot, contexts, name, aligned.get(name, [])) for name in snapshot.rules.labels}
        if estimating:
            estimating.result()
    scored = {}
    for label, (candidates, extractions) in tallies.items():
        # A pattern needs enough positives, and something left to teach.
        has_positives = extractions.sizes(POSITIVE) >= snapshot.settings.min_positives
        eligible = has_positives & (extractions.sizes(UNLABELLED) > 0)
        scored[label] = candidates, _scored(snapshot, label, contexts.slots, extractions, eligible)
    return scored


def score_pattern(snapshot: Snapshot, label: str, pattern: Pattern) -> Item:
    """Any pattern, whatever its target, with its evidence from the whole corpus."""
    learning, measure = snapshot.learning, snapshot.settings.measure
    spans = learning.matcher.match(pattern)
    slots = Slots.of_spans(learning.corpus, spans[learning.corpus.is_evidence[spans.start]])
    pairs = np.zeros(len(slots), int), np.arange(len(slots))
    extractions = Extractions.tally(1, *pairs, slots, learning.labelling, label)
    scored = _scored(snapshot, label, slots, extractions, np.ones(1, bool))
    score = max(float(scored.scores(snapshot.measures[measure])[0]), 0) if scored.counts.p[0] else 0.0
    return Item("pattern", label, str(pattern), str(pattern), score, scored.evidence(0, measure))


def ranked_rows(candidates: CandidatePatterns, scored: ScoredPatterns, scores: Floats) -> Ints:
    """Ties go to more positives, then less context, then the first in the text."""
    return np.lexsort((candidates.place[scored.rows], candidates.length[scored.rows], -scored.counts.p, -scores))


def _uses_estimate(snapshot: Snapshot) -> bool:
    return snapshot.measures[snapshot.settings.measure].uses_estimate


def _aligned_contexts(snapshot: Snapshot) -> dict[str, list[Pattern]]:
    """Further contexts, from aligning the spans of each label's terms."""
    settings = snapshot.settings
    if not settings.aligned_patterns:
        return {}
    from patternlearn.learners.alignment.grids import Annotations
    from patternlearn.learners.alignment.proposals import aligned_contexts

    labelled = snapshot.learning.labelling.by_label
    annotations = Annotations(snapshot.learning.layers, labelled, settings)
    return {
        label: aligned_contexts(annotations, spans, settings, settings.aligned_patterns)
        for label, spans in labelled.items()
    }


def _candidates(
    snapshot: Snapshot, contexts: ContextIndex, label: str, aligned: Sequence[Pattern]
) -> tuple[CandidatePatterns, Extractions]:
    """The patterns around the label's spans, and what they extract."""
    slots, labelling = contexts.slots, snapshot.learning.labelling
    positive_slots = slots.within(labelling.by_label[label])
    indexed = contexts.candidates(positive_slots, snapshot.settings.min_positives)
    usual_target = slots.targets[int(np.bincount(slots.target[positive_slots], minlength=1).argmax())]
    given = [replace(context, target=(usual_target,)) for context in aligned]
    if snapshot.settings.term_finder == "estimate":
        keys = [term.key for term in labelling.terms if term and term.label == label]
        given += target_rules(keys, snapshot.learning.layers.names)
    candidates = CandidatePatterns(contexts, indexed, given)
    rows, found = contexts.extractions(indexed.key)
    given_rows, given_found = extracted(snapshot, given)
    pairs = np.concatenate([rows, given_rows + len(indexed.key)]), np.concatenate([found, given_found])
    return candidates, Extractions.tally(len(candidates.length), *pairs, slots, labelling, label)


def _scored(snapshot: Snapshot, label: str, slots: Slots, extractions: Extractions, eligible: Bools) -> ScoredPatterns:
    """Estimate the patterns' unlabelled terms. One that the features know nothing of scores 0."""
    learning, settings = snapshot.learning, snapshot.settings
    terms = extractions.unlabelled_terms(eligible)
    scorable = term_model(snapshot).views.slots if _uses_estimate(snapshot) else pattern_slots(snapshot)
    if slots is pattern_slots(snapshot):
        numbers, is_common = learning.cache.get(_looked_up, slots, scorable, settings.common_words, kept=2)
    else:
        numbers, is_common = _looked_up(slots, scorable, settings.common_words)
    numbers, is_common = numbers[terms], is_common[terms]
    rows = numbers[numbers >= 0]
    if _uses_estimate(snapshot):
        estimate, label_number = term_estimate(snapshot), snapshot.rules.labels.index(label)
        names, values = list(estimate.logits), estimate.view_scores(rows, label_number)[:, :-1]
        means = estimate.shares[rows, label_number + 1]
    else:
        scores = score_terms(snapshot, label, rows, settings.pattern_features)
        names, values, means = scores.feature_names, scores.features, scores.score
    features, score = np.zeros((len(terms), len(names))), np.zeros(len(terms))
    features[numbers >= 0], score[numbers >= 0] = values, means
    labelling = learning.labelling
    texts = [term.text if term else key for key, term in zip(labelling.keys, labelling.terms, strict=True)]
    estimates = TermScores(terms, names, features, score * ~is_common, is_common)
    return ScoredPatterns(slots, extractions, np.flatnonzero(eligible), estimates, texts)


def _looked_up(slots: Slots, scorable: Slots, common_words_size: int) -> tuple[Ints, Bools]:
    """Each term's number among those that have scores, or -1; and whether it is a common word."""
    common = common_words(slots.corpus.language, common_words_size)
    numbers = ints(scorable.numbers.get(key, -1) for key in slots.keys)
    return numbers, np.array([key.lower() in common for key in slots.keys], bool)


def _new_patterns(
    snapshot: Snapshot, label: str, candidates: CandidatePatterns, scored: ScoredPatterns, scores: Floats
) -> Iterator[tuple[int, Pattern]]:
    """Best first, without those that were rejected or that contain a chosen one."""
    rules = snapshot.rules
    chosen = {accepted.pattern for accepted in rules.patterns_of(label)}
    for row in ranked_rows(candidates, scored, scores).tolist():
        if not scores[row] >= snapshot.settings.lowest_threshold:
            return
        pattern = candidates.pattern(int(scored.rows[row]))
        if (label, pattern) not in rules.rejected_patterns and chosen.isdisjoint(pattern.shortenings()):
            chosen.add(pattern)
            yield row, pattern


def _why_no_patterns(snapshot: Snapshot, label: str, candidates: int) -> str:
    labelling, needed = snapshot.learning.labelling, snapshot.settings.min_positives
    found = len(np.unique(labelling.term[labelling.label == labelling.labels.index(label)]))
    if not found:
        return "None of its terms occurs in the text. Check their spelling, or add seeds."
    if found < needed:
        return f"A pattern needs {needed} different terms, and only {found} occurs. Add seeds."
    if not candidates:
        return (
            f"No context holds {needed} of its terms and also a new one. "
            "Add seeds or text, or lower the setting min_context."
        )
    return "No new pattern is good enough yet. Accept more terms, or lower lowest_threshold or min_pattern_precision."
