"""The terms most worth a person's answer, by the refined weights."""

import weakref
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, hash_ranges
from patternlearn.learners.default.forecast import Forecast, forecast
from patternlearn.learners.default.forecast_cards import ForecastCards
from patternlearn.patterns.items import Item, Proposal
from patternlearn.snapshot import Snapshot

NOTHING_LIKELY = "No new term is likely enough to have this label. Add seeds or text."
_CANDIDATES_A_CARD, _MOST_TRIES = 1.5, 10


class OpenTerms:
    """The terms of the pool, each under its likeliest label, with what an answer on it is expected to gain."""

    def __init__(self, snapshot: Snapshot, forecast: Forecast) -> None:
        self._snapshot, self._forecast, self._slots = snapshot, forecast, forecast.pool.slots
        pool, is_open = forecast.pool, forecast.is_open
        uses = self._sum(is_open).clip(1)
        chances = np.stack([self._sum(column * is_open) for column in forecast.chance.T], axis=1)
        self.label = chances.argmax(axis=1)
        self.at_stake = self._sum(forecast.doubt)
        # A word that is a span in a few of its many uses is no term.
        share_in_pool = self._slots.frequency / pool.all_uses
        chance = chances.max(axis=1) / uses * share_in_pool
        self.gain: Floats = self.at_stake / uses * pool.reach**tuning.REACH_POWER * chance**tuning.LIKELY_TERM_POWER
        self.gain /= 1 + self._generality() ** tuning.GENERIC_POWER
        self.gain[chance < snapshot.settings.term_threshold] = 0

    def _generality(self) -> Floats:
        """Above 1 for a term that is more frequent than all a person's of its label: `medication` names no drug."""
        pool, labelling = self._forecast.pool, self._snapshot.learning.labelling.without_guesses
        term = np.append(pool.slots.term, -1)[pool.spans.rows_of(labelling.spans)]
        most = np.full(len(labelling.labels) + 1, tuning.FEWEST_SURE_USES)
        np.maximum.at(most, labelling.label[term >= 0], pool.all_uses[term[term >= 0]])
        return np.asarray(pool.all_uses / most[self.label])

    def _sum(self, of_spans: Floats | Bools) -> Floats:
        return np.asarray(np.bincount(self._slots.term, of_spans, len(self._slots.frequency)), float)

    @cached_property
    def ranked(self) -> Ints:
        return np.argsort(-self.gain, kind="stable")[: np.count_nonzero(self.gain)]

    @property
    def round_size(self) -> int:
        return self._snapshot.settings.terms_per_round * len(self._snapshot.rules.labels)

    @property
    def price(self) -> float:
        """What a second gains on the last of a round's terms. Another kind of card must do better."""
        if len(self.ranked) < self.round_size:
            return 0
        return float(self.gain[self.ranked[self.round_size - 1]] / tuning.SECONDS_A_TERM)

    def proposal(self) -> Proposal:
        """A label with more in doubt gets more of the round, but each gets its best term."""
        labels = self._snapshot.rules.labels
        best_of_each = self.ranked[np.unique(self.label[self.ranked], return_index=True)[1]]
        comes_first = np.isin(self.ranked, [*best_of_each, *self._forecast.follow_ups])
        order = np.concatenate([self.ranked[comes_first], self.ranked[~comes_first]])
        chosen = dict(islice(self._cards(order), self.round_size))
        items = [chosen[term] for term in sorted(chosen, key=lambda term: -self.gain[term] * chosen[term].score)]
        minutes = len(items) * tuning.SECONDS_A_TERM / 60
        return Proposal(
            sorted(items, key=lambda item: labels.index(item.label)),
            notes={label: NOTHING_LIKELY for label in labels if all(item.label != label for item in items)},
            promise=round(self._forecast.points_of_f1(self.at_stake[list(chosen)].sum()) / minutes, 3) if items else 0,
        )

    def _cards(self, order: Ints) -> Iterator[tuple[int, Item]]:
        """Without those that turn out too unlikely, or to be spellings of a term before them."""
        slots, size = self._slots, int(_CANDIDATES_A_CARD * self.round_size)
        cards, taken = ForecastCards(self._snapshot, self._forecast), set[str | int]()
        for first in range(0, min(len(order), _MOST_TRIES * size), size):
            terms = order[first : first + size]
            spans = slots.spans[slots.first_slot[terms]]
            lemmas = hash_ranges(slots.corpus.lookup("lemma"), spans.start, spans.end).tolist()
            items = cards.items(spans, slots.spellings(terms))
            for term, lemma, item in zip(terms.tolist(), lemmas, items, strict=True):
                is_new = item and taken.isdisjoint([lemma, item.key, *item.spellings])
                if item and is_new and item.score >= self._snapshot.settings.term_threshold:
                    taken.update([lemma, item.key, *item.spellings])
                    yield term, item


def open_terms(snapshot: Snapshot) -> OpenTerms | None:
    return snapshot.derived(_open_terms)


def _open_terms(snapshot: Snapshot) -> OpenTerms | None:
    found = forecast(snapshot)
    return OpenTerms(weakref.proxy(snapshot), found) if found else None
