"""The paper's patterns: every context of a few words around a label's terms (Gupta & Manning, step 2)."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np

from patternlearn.arrays import Floats
from patternlearn.learners.counting.contexts import CandidatePatterns, ContextIndex
from patternlearn.learners.counting.extractions import Extractions
from patternlearn.learners.counting.scoring import ScoredPatterns
from patternlearn.learners.counting.tallies import context_index, extracted
from patternlearn.learners.default.estimate import term_estimate
from patternlearn.learners.patterns.cards import card
from patternlearn.learners.patterns.scores import ranked_rows, score_extractions, uses_estimate
from patternlearn.patterns.items import POSITIVE, UNLABELLED, Evidence, Item, Proposal
from patternlearn.patterns.language import Pattern
from patternlearn.snapshot import Snapshot


def propose(snapshot: Snapshot, thresholds: Mapping[str, float], *, attended: bool, with_evidence: bool) -> Proposal:
    settings, items, decayed, notes = snapshot.settings, [], {}, {}
    for label, (candidates, scored) in score_candidates(snapshot).items():
        is_precise = scored.precision >= settings.min_pattern_precision
        scores = scored.scores(snapshot.measures[settings.measure]) * is_precise
        best = list(islice(_new_patterns(snapshot, label, candidates, scored, scores), settings.patterns_per_round))
        threshold = thresholds.get(label, settings.pattern_threshold)
        decayed[label] = settings.decayed(threshold, scores[best[0][0]] if best else None)
        for row, pattern in best:
            if (score := float(scores[row])) >= decayed[label]:
                if attended and with_evidence:
                    items.append(card(snapshot, label, pattern, score, row, scored, with_gains=True))
                else:
                    evidence = scored.evidence(row, settings.measure) if with_evidence else Evidence()
                    items.append(Item("pattern", label, str(pattern), str(pattern), score, evidence))
        if not best:
            notes[label] = why_too_few_terms(snapshot, label) or _why_no_patterns(snapshot, len(scores))
    return Proposal(items, decayed, notes)


def score_candidates(snapshot: Snapshot) -> dict[str, tuple[CandidatePatterns, ScoredPatterns]]:
    """Each label's candidate patterns."""
    labelling, aligned = snapshot.learning.labelling, aligned_contexts(snapshot)
    with ThreadPoolExecutor() as pool:
        # The estimate is cached, so it can be made on another core while the contexts are counted.
        estimating = pool.submit(term_estimate, snapshot) if uses_estimate(snapshot) else None
        contexts = context_index(snapshot).with_labels(labelling)
        tallies = {name: _candidates(snapshot, contexts, name, aligned.get(name, [])) for name in snapshot.rules.labels}
        if estimating:
            estimating.result()
    scored = {}
    for label, (candidates, extractions) in tallies.items():
        # A pattern needs enough positives, and something left to teach.
        has_positives = extractions.sizes(POSITIVE) >= snapshot.settings.min_positives
        eligible = has_positives & (extractions.sizes(UNLABELLED) > 0)
        scored[label] = candidates, score_extractions(snapshot, label, contexts.slots, extractions, eligible)
    return scored


def aligned_contexts(snapshot: Snapshot) -> dict[str, list[Pattern]]:
    """Further contexts, from aligning the spans of each label's terms."""
    settings = snapshot.settings
    if not settings.aligned_patterns:
        return {}
    from patternlearn.learners.alignment import proposals
    from patternlearn.learners.alignment.grids import Annotations

    labelled = snapshot.learning.labelling.by_label
    annotations = Annotations(snapshot.learning.layers, labelled, settings)
    return {
        label: proposals.aligned_contexts(annotations, spans, settings, settings.aligned_patterns)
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
    candidates = CandidatePatterns(contexts, indexed, given)
    rows, found = contexts.extractions(indexed.key)
    given_rows, given_found = extracted(snapshot, given)
    pairs = np.concatenate([rows, given_rows + len(indexed.key)]), np.concatenate([found, given_found])
    return candidates, Extractions.tally(len(candidates.length), *pairs, slots, labelling, label)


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


def why_too_few_terms(snapshot: Snapshot, label: str) -> str:
    """Empty if enough of them occur for a pattern."""
    labelling, needed = snapshot.learning.labelling, snapshot.settings.min_positives
    found = len(np.unique(labelling.term[labelling.has_label[:, labelling.labels.index(label)]]))
    if not found:
        return "None of its terms occurs in the text. Check their spelling, or add seeds."
    if found < needed:
        return f"A pattern needs {needed} different terms, and only {found} occurs. Add seeds."
    return ""


def _why_no_patterns(snapshot: Snapshot, candidates: int) -> str:
    needed = snapshot.settings.min_positives
    if not candidates:
        return (
            f"No context holds {needed} of its terms and also a new one. "
            "Add seeds or text, or lower the setting min_context."
        )
    return "No new pattern is good enough yet. Accept more terms, or lower lowest_threshold or min_pattern_precision."
