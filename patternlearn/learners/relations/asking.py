"""A person's cards for some relations: the patterns that add most right links, and the links most in doubt."""

from collections.abc import Sequence

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Floats, Ints, mix, number_keys
from patternlearn.extraction.link_weights import Pool, pool_of
from patternlearn.learners.relations.cards import counts_of, link_cards, link_pattern_card, measured
from patternlearn.learners.relations.search import LinkSearch
from patternlearn.patterns.items import POSITIVE, UNLABELLED, Item, Proposal
from patternlearn.patterns.link_language import LinkPattern
from patternlearn.patterns.linkable import Links
from patternlearn.patterns.relations import Relation
from patternlearn.progress import Progress, silent
from patternlearn.snapshot import Snapshot

_CANDIDATES_MATCHED = 12
_DRAWS = 1 << 16
_NO_CANDIDATES = "No sentence has spans of its labels that are still undecided. Add terms or text."
_NO_PATTERN = "No new pattern is likely to add right links. Decide more links first."


def propose_links(snapshot: Snapshot, relations: Sequence[Relation], progress: Progress = silent) -> Proposal:
    """A relation with more in doubt gets more of the round, but each gets its best link."""
    pools = [
        pool
        for pool in (pool_of(snapshot, relation, progress) for relation in relations)
        if (pool.status == UNLABELLED).any()
    ]
    ranked = [_ranked(pool) for pool in pools]
    turns = np.sort(np.concatenate([[np.inf], *(turn for _, turn in ranked)]))
    last_turn = turns[min(max(tuning.LINKS_A_ROUND, len(pools)), len(turns)) - 1]
    items = [
        item
        for pool, (rows, turn) in zip(pools, ranked, strict=True)
        for item in link_cards(snapshot, pool, rows[turn <= last_turn])
    ]
    return Proposal(items, notes=_notes(relations, items, _NO_CANDIDATES))


def _ranked(pool: Pool) -> tuple[Ints, Floats]:
    """The undecided rows, one for each sentence, and when each has its turn. Lower turns come first."""
    chance_draw = mix(pool.draws(pool.links), len(pool.relation.answers)) % _DRAWS / _DRAWS
    turn = np.abs(pool.log_odds)
    if np.count_nonzero(pool.status == POSITIVE) < tuning.FEWEST_ANSWERS_OF_A_KIND and not pool.relation.is_built_in:
        # Doubt says little before there are examples, and the likeliest links make the first ones.
        has_given_terms = pool.links.among(Links.concatenate(pool.of_pairs))
        turn = np.where(has_given_terms, -tuning.SHUFFLE_OF_LINKS, pool.log_odds.max() - pool.log_odds)
    turn = turn + tuning.SHUFFLE_OF_LINKS * chance_draw
    rows = np.flatnonzero(pool.status == UNLABELLED)
    rows = rows[np.argsort(turn[rows], kind="stable")]
    rows = rows[number_keys(pool.text.linkable.sentence[pool.links.first[rows]])[0]][: tuning.LINKS_A_ROUND]
    return rows, np.append(-np.inf, turn[rows[1:]])


def propose_link_patterns(snapshot: Snapshot, relations: Sequence[Relation], progress: Progress = silent) -> Proposal:
    items = []
    for pool in (pool_of(snapshot, relation, progress) for relation in relations):
        # Weights that have met no mistake would promise that every pattern is precise.
        if pool.has_both_answers:
            patterns = _best_patterns(snapshot, pool, tuning.LINK_CARD_PRECISION)
            is_small = len(pool.links) <= tuning.FEW_CANDIDATE_LINKS
            if is_small and not patterns and not _decided_patterns(pool.relation):
                patterns = _best_patterns(snapshot, pool, tuning.FIRST_LINK_CARD_PRECISION)
            cards = (link_pattern_card(snapshot, pool, pattern) for pattern in patterns)
            items += [card for card in cards if card.evidence["adds"]["links"]]
    return Proposal(items, notes=_notes(relations, items, _NO_PATTERN))


def _best_patterns(snapshot: Snapshot, pool: Pool, precision: float) -> list[LinkPattern]:
    """By the measure's rank among the candidates, by their gain and by their precision, as for a label."""
    is_new = np.ones(len(pool.links), bool)
    for pattern in _decided_patterns(pool.relation):
        is_new[pool.rows_of(pattern)] = False
    gain = is_new * (pool.chance - precision)
    offers = []
    for pattern, cost in LinkSearch(pool).candidates(gain)[:_CANDIDATES_MATCHED]:
        rows = pool.rows_of(pattern)
        undecided = rows[pool.status[rows] == UNLABELLED]
        is_decided = pattern in pool.relation.rejected_patterns or pattern in pool.relation.patterns
        if gain[rows].sum() > cost and is_new[undecided].any() and not is_decided:
            score = measured(snapshot, counts_of(pool.status[rows], float(pool.chance[undecided].mean())))
            merit = (gain[rows].sum() - cost) ** tuning.GAIN_POWER * pool.chance[rows].mean() ** tuning.PRECISION_POWER
            offers.append((pattern, rows, score, merit))
    scores = np.array([score for _, _, score, _ in offers])
    offers.sort(key=lambda offer: -(np.mean(scores <= offer[2]) ** tuning.MEASURE_POWER) * offer[3])
    chosen: list[LinkPattern] = []
    for pattern, rows, _, _ in offers:
        if len(chosen) < tuning.LINK_PATTERNS_A_ROUND and np.mean(~is_new[rows]) < tuning.DUPLICATE_SHARE:
            chosen.append(pattern)
            is_new[rows] = False
    return chosen


def _decided_patterns(relation: Relation) -> list[LinkPattern]:
    """Those that are accepted or rejected. A guess counts for nothing."""
    return [
        *(pattern for pattern, known in relation.patterns.items() if not known.is_guess),
        *relation.rejected_patterns,
    ]


def _notes(relations: Sequence[Relation], items: list[Item], why: str) -> dict[str, str]:
    return {relation.name: why for relation in relations if all(item.label != relation.name for item in items)}
