"""Patterns that say what a relation's weights know, or what its annotated links show."""

import heapq
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Floats, Ints
from patternlearn.extraction.link_weights import Pool, pool_of
from patternlearn.learners.relations.cards import link_pattern_card
from patternlearn.learners.relations.search import Candidate, LinkSearch
from patternlearn.patterns.items import POSITIVE, UNLABELLED, Evidence, Item
from patternlearn.patterns.link_language import LinkPattern
from patternlearn.patterns.relations import Relation
from patternlearn.progress import Progress, silent
from patternlearn.snapshot import Snapshot

_SEARCHES_A_TIER = 2
"""The second finds what the first one's patterns leave."""
_FEWEST_EXAMPLES = 2


def guessed_patterns(
    snapshot: Snapshot, relation: Relation, progress: Progress = silent, aligned: Mapping[Candidate, Evidence] = {}
) -> list[Item]:
    """The precise ones first. Each later one is judged on what they leave. The `aligned` ones compete with the rest."""
    pool = pool_of(snapshot, relation, progress)
    if not len(pool.links):
        return []
    cover, search = _Cover(pool), LinkSearch(pool)
    tiers = tuning.LINK_TIERS if pool.has_both_answers else tuning.LINK_TIERS[:1]
    for done, precision in enumerate(tiers):
        progress(f"Finding patterns of {relation.name}", done, len(tiers))
        most = len(cover.chosen) + (tuning.MOST_LINK_PATTERNS - len(cover.chosen)) // (len(tiers) - done)
        for _ in range(_SEARCHES_A_TIER):
            cover.extend([*aligned, *search.candidates(cover.gain(precision), with_exceptions=True)], precision, most)
    origins = {candidate.pattern: evidence for candidate, evidence in aligned.items()}
    items = []
    for pattern, precision in cover.chosen.items():
        card = link_pattern_card(snapshot, pool, pattern, with_gains=False)
        origin = origins.get(pattern) or Evidence(from_weights=not relation.taught)
        items.append(replace(card, evidence=card.evidence | origin | {"precision": round(precision, 4)}))
    return items


class _Cover:
    """Chooses patterns one at a time, each for the links that those before it leave."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._rows = pool, dict[LinkPattern, Ints]()
        self.chosen: dict[LinkPattern, float] = {}
        """With the expected precision of what each adds."""
        self._is_left = np.ones(len(pool.links), bool)
        for known in pool.relation.patterns.values():
            self._is_left[[] if known.is_guess else self._rows_of(known.pattern)] = False
        self._rejected = [self._rows_of(pattern) for pattern in pool.relation.rejected_patterns]

    def _rows_of(self, pattern: LinkPattern) -> Ints:
        if pattern not in self._rows:
            self._rows[pattern] = self._pool.rows_of(pattern)
        return self._rows[pattern]

    def _rows_left(self, pattern: LinkPattern) -> Ints:
        rows = self._rows_of(pattern)
        return rows[self._is_left[rows]]

    def _worth(self, precision: float) -> Floats:
        """Of matching each link. Without mistakes to judge by, a pattern must favour the examples."""
        pool = self._pool
        if pool.has_both_answers:
            return pool.chance - precision
        examples = np.count_nonzero(pool.status == POSITIVE)
        others = -tuning.ENRICHMENT * examples / len(pool.links)
        return np.where(pool.status == UNLABELLED, others, np.where(pool.status == POSITIVE, 1, -examples))

    def gain(self, precision: float) -> Floats:
        return np.asarray(self._is_left * self._worth(precision))

    def extend(self, candidates: list[Candidate], precision: float, most: int) -> None:
        worth = self._worth(precision)

        def loss(number: int) -> float:
            pattern, cost = candidates[number]
            rows = self._rows_left(pattern)
            return cost + tuning.LUCK_OF_LINKS * math.sqrt(len(rows)) - float(worth[rows].sum())

        waiting = sorted((loss(number), number) for number in range(len(candidates)))
        while waiting and waiting[0][0] < 0 and len(self.chosen) < most:
            before, number = heapq.heappop(waiting)
            if (now := loss(number)) > before:
                heapq.heappush(waiting, (now, number))
            elif self._is_allowed(pattern := candidates[number].pattern):
                rows = self._rows_left(pattern)
                self.chosen[pattern] = float(self._pool.chance[rows].sum() / (len(rows) + tuning.IMAGINED_MISTAKES))
                self._is_left[rows] = False

    def _is_allowed(self, pattern: LinkPattern) -> bool:
        """None is nearly one that a person rejected. Weights that have met no mistake vouch for none by themselves."""
        pool, rows = self._pool, self._rows_of(pattern)
        for rejected in self._rejected:
            if np.isin(rows, rejected).sum() >= tuning.DUPLICATE_SHARE * max(len(rows), len(rejected)):
                return False
        has_words = any(part.constraints for context in pattern.contexts for part in context)
        return pool.has_both_answers or (has_words and np.sum(pool.status[rows] == POSITIVE) >= _FEWEST_EXAMPLES)
