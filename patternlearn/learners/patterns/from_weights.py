"""Offering back as rules what the weights know. The spans that they find in the corpus are the examples."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patternlearn import tuning
from patternlearn.answers.refining import refined
from patternlearn.arrays import Floats, encode
from patternlearn.corpus.marks import Marks
from patternlearn.corpus.spans import NO_SPAN, Spans
from patternlearn.extraction.chaining import rule_spans
from patternlearn.extraction.claims import Claims, who_wins
from patternlearn.extraction.extractor import Extractor
from patternlearn.learners.default.prospects import damped_repeats, is_of_one_passage, pattern_search
from patternlearn.learners.patterns.cards import pattern_cards
from patternlearn.models.learned import Learned
from patternlearn.patterns.draft import decided
from patternlearn.patterns.items import Evidence, Item
from patternlearn.patterns.language import Pattern
from patternlearn.progress import Progress, silent
from patternlearn.snapshot import Snapshot

_STAGE = "Turning weights into patterns"
_STEPS = len(tuning.PRECISION_TIERS) + 2


class FromWeights(NamedTuple):
    patterns: list[Item]
    rescored: list[Item]
    """Guessed terms that the weights take across `min_confidence`, with their new scores."""


def rules_from_weights(snapshot: Snapshot, first: Learned, progress: Progress = silent) -> FromWeights:
    """What brings the rules nearest to the whole extractor on text that they have not seen."""
    if not first.span_model:
        return FromWeights([], [])
    progress(_STAGE, 0, _STEPS)
    learned = refined(replace(snapshot, load_learned=lambda: first))
    snapshot = replace(snapshot, rules=snapshot.rules.without_patterns_from_weights(), load_learned=lambda: learned)
    sample = _on_a_sample(snapshot)
    found = _found_by_weights(sample)
    rescored = _rescored_guesses(sample, found)
    rules = decided(snapshot.rules, rescored, "accept", "auto")
    chosen = _chosen_patterns(_Examples(sample.with_rules(rules), found), progress)
    items, snapshot = [], snapshot.with_rules(rules)
    for label in rules.labels:
        progress(_STAGE, _STEPS - 1, _STEPS)
        own = {pattern: precision for (name, pattern), precision in chosen.items() if name == label}
        for item, precision in zip(
            pattern_cards(snapshot, label, list(own), with_gains=False), own.values(), strict=True
        ):
            evidence = Evidence(precision=round(precision, 4), from_weights=True)
            items.append(replace(item, evidence=item.evidence | evidence))
    progress(_STAGE, _STEPS, _STEPS)
    return FromWeights(items, rescored)


def _on_a_sample(snapshot: Snapshot) -> Snapshot:
    """Every second, third or later document of a large corpus."""
    text = snapshot.learning.text
    stride = len(text.corpus()) // tuning.LARGE_CORPUS_TOKENS + 1
    if stride == 1:
        return snapshot
    return replace(
        snapshot, text=text.without(frozenset(text.positions) - frozenset(text.positions[::stride])), marks=Marks()
    )


def _found_by_weights(snapshot: Snapshot) -> Claims:
    """Guessed terms take no part, since their scores are about to be set from this."""
    learning, extractor = snapshot.learning, Extractor.of(snapshot.with_rules(snapshot.rules.without_guessed_terms()))
    claims = extractor.claims(learning.plain_matcher, learning.term_index, learning.text.embeddings)
    return who_wins(claims, snapshot.settings.min_confidence)


def _rescored_guesses(snapshot: Snapshot, found: Claims) -> list[Item]:
    """A guess's new score is the mean confidence that the weights give to its uses."""
    rules, labelling = snapshot.rules, snapshot.learning.labelling
    same = found.spans.rows_of(labelling.spans)
    agreement = np.append(found.confidence, 0)[same] * (np.append(found.label, NO_SPAN)[same] == labelling.label)
    mains, main = encode(term and rules.main_term(term) for term in labelling.terms)
    uses = np.bincount(main[labelling.term], minlength=len(mains))
    scores = np.bincount(main[labelling.term], agreement, len(mains)) / uses.clip(1)
    threshold, rescored = snapshot.settings.min_confidence, []
    for term, score, count in zip(mains, scores.round(4).tolist(), uses.tolist(), strict=True):
        if term and term.source == "auto" and count:
            falls = term.score >= threshold and score < tuning.OVERRULED_BELOW * threshold
            if falls or term.score < threshold <= score:
                rescored.append(term._replace(score=score).item)
    return rescored


class _Examples:
    """The spans that the weights find, and the room that the rules would leave for patterns in other text."""

    def __init__(self, snapshot: Snapshot, found: Claims) -> None:
        self.snapshot, self._found = snapshot, found
        self.ruled = rule_spans(snapshot.learning, snapshot.settings)
        self._corpus, labelling, spans = snapshot.learning.corpus, self.ruled.matching.labelling, self.ruled.found.spans
        # A term that occurs in one passage only counts as unknown, as many terms of other text will be.
        self._kept = spans[~is_of_one_passage(self._corpus, spans) | (self.ruled.by_patterns.rows_of(spans) >= 0)]
        self._refused = labelling.refused
        self._is_covered = np.zeros(len(self._corpus), bool)

    def weight(self, spans: Spans) -> Floats:
        is_open = spans.spare(self._kept) & (self._refused.rows_of(spans) < 0) & ~self.ruled.matching.are_common(spans)
        return is_open.astype(float)

    def chance(self, spans: Spans) -> Floats:
        chance = np.zeros((len(spans), len(self.snapshot.rules.labels)), np.float32)
        same = self._found.spans.rows_of(spans)
        found = self._found[same[same >= 0]]
        chance[same >= 0, found.label] = found.confidence**tuning.CONFIDENCE_TO_CHANCE
        return chance

    def precision(self, pattern: Pattern, label: int) -> float:
        """Of what it would add. The search only estimates what a pattern matches, and here the matcher says."""
        spans = self.ruled.matcher.match(pattern)
        has_room = spans.count(self._is_covered) < spans.end - spans.start
        weight = self.weight(spans) * has_room * damped_repeats(self._corpus, spans)
        return float(weight @ self.chance(spans)[:, label] / (weight.sum() + 1))

    def is_like_a_rejected_one(self, pattern: Pattern, label: str) -> bool:
        spans = self.ruled.matcher.match(pattern)
        rejected = self.ruled.matcher.match_any(self.snapshot.rules.rejected_patterns_of(label))
        shared = np.count_nonzero(rejected.rows_of(spans) >= 0)
        return bool(shared >= tuning.DUPLICATE_SHARE * len(spans))

    def cover(self, pattern: Pattern) -> None:
        spans = self.ruled.matcher.match(pattern)
        spans = spans[self.weight(spans) > 0]
        self._is_covered |= spans.covers(len(self._corpus))


def _chosen_patterns(examples: _Examples, progress: Progress) -> dict[tuple[str, Pattern], float]:
    """With the precision of each. The precise ones come first, and each later one is judged on what they leave."""
    rules = examples.snapshot.rules
    search = pattern_search(examples.snapshot, examples.ruled, examples.weight, examples.chance, tuning.WEIGHTS_SEARCH)
    chosen: dict[tuple[str, Pattern], float] = {}
    for done, precision in enumerate(tuning.PRECISION_TIERS):
        progress(_STAGE, done + 1, _STEPS)
        room = tuning.MOST_PATTERNS - len(rules.patterns) - len(chosen)
        most = len(chosen) + room // (len(tuning.PRECISION_TIERS) - done)
        pool = [candidate for label in range(len(rules.labels)) for candidate in search.candidates(label, precision)]
        for candidate in search.best_first(pool, precision):
            if len(chosen) >= most:
                break
            label, pattern = rules.labels[candidate.label], search.table.pattern(candidate.target, candidate.conditions)
            measured = examples.precision(pattern, candidate.label)
            is_new = (label, pattern) not in rules.patterns and (label, pattern) not in chosen
            is_precise = measured >= precision - tuning.PRECISION_SLACK
            if is_new and is_precise and not examples.is_like_a_rejected_one(pattern, label):
                chosen[label, pattern] = measured * tuning.TRUST_IN_PATTERNS_FROM_WEIGHTS
                examples.cover(pattern)
                search.cover(candidate)
    return {
        key: precision for key, precision in chosen.items() if precision >= examples.snapshot.settings.min_confidence
    }
