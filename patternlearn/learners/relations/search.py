"""The search for a relation's patterns: one or two conditions on words, and a limit on what lies between the ends."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, mix, number_keys
from patternlearn.extraction.link_weights import Pool
from patternlearn.models.cues import combined
from patternlearn.models.link_zones import Spot, Stretches, reach_of
from patternlearn.patterns.language import SENTENCE_END, SENTENCE_START, Element, Repeat, any_of, element
from patternlearn.patterns.link_language import ANY_LABEL, Elements, LinkPattern, gap
from patternlearn.patterns.parser import MOST_REPEATS, parse_link_pattern

_GAPS = (0, 3, 8, MOST_REPEATS, 2 * MOST_REPEATS)
_FEWEST_LINKS, _MOST_EXCEPTIONS = 3, 16
_NARROWED, _KEPT_OF_EACH, _KEPT_OF_FIRST = 30, 3, 60
"""How many conditions get a second one, how many of those each keeps, and how many are kept alone."""
_NO_WORDS = len(Spot)
"""As a spot: the condition says only which labels come in which order."""
_BEFORE, _AFTER = (
    (Spot.FAR_BEFORE, Spot.NEAR_BEFORE, Spot.JUST_BEFORE),
    (Spot.JUST_AFTER, Spot.NEAR_AFTER, Spot.FAR_AFTER),
)
_LOOSE = (Spot.FAR_BEFORE, Spot.NEAR_BEFORE, Spot.NEAR_AFTER, Spot.FAR_AFTER)
_BETWEEN = (Spot.OPENING, Spot.INSIDE, Spot.CLOSING)


class Shape(NamedTuple):
    """What may lie between the ends."""

    most_words: int
    is_clear: bool
    """Whether no other span with the label of an end may."""


_WIDE = Shape(MOST_REPEATS, False)


class Candidate(NamedTuple):
    pattern: LinkPattern
    cost: float
    """The right links that it must gain to be worth reading."""


class LinkSearch:
    """It estimates what a pattern matches from a table of links × conditions. The matcher has the last word."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._symbols, self._zones = pool, pool.text.symbols, pool.described.zones
        self._is_role, self._names_labels = pool.relation.ends == 1, ANY_LABEL not in pool.relation.signatures[0]
        self._tabulate()
        shapes = [Shape(most, is_clear) for most, is_clear in product(_GAPS, (False, True)) if most or not is_clear]
        self._shapes = shapes[:1] if self._is_role else shapes
        self._has_shape = np.stack([self._have(shape) for shape in self._shapes], axis=1)

    def _stretches(self) -> Iterator[tuple[int, Stretches]]:
        every = np.arange(len(self._pool.links))
        yield _NO_WORDS, Stretches(every, np.zeros_like(every), np.ones_like(every))
        outside = [spot for spot in (*_BEFORE, *_AFTER) if self._is_role or reach_of(spot) < MOST_REPEATS]
        for spot, size in product([*outside, *(() if self._is_role else _BETWEEN)], (1, 2)):
            yield spot, self._zones.at(spot, size)
        yield Spot.ALL_BETWEEN, self._zones.at(Spot.ALL_BETWEEN, 1)

    def _tabulate(self) -> None:
        links, label = self._pool.links, self._symbols.linkable.label * self._names_labels
        frame = combined(links.first > links.second, label[links.earlier], label[links.later])
        spots, parts = zip(*self._stretches(), strict=True)
        spot = np.repeat(spots, [len(part.link) for part in parts])
        found = Stretches(*map(np.concatenate, zip(*parts, strict=True)))
        first, column = number_keys(mix(mix(frame[found.link], spot), self._symbols.hashes(found)))
        table = csr_array((np.ones(len(column), np.float32), (found.link, column)), shape=(len(links), len(first)))
        table.data[:] = 1
        is_kept = np.bincount(table.indices, minlength=len(first)) >= _FEWEST_LINKS
        # That `the` or a comma stands somewhere before a link is chance.
        has_content = self._symbols.is_content(found.start[first]) | self._symbols.is_content(found.end[first] - 1)
        is_kept &= has_content | ~np.isin(spot[first], _LOOSE)
        self._table = table[:, np.flatnonzero(is_kept)]
        self._by_condition = self._table.T.tocsr()
        self._spot: Ints = spot[first[is_kept]]
        self._cost = tuning.LINK_PATTERN_COST * np.where(np.isin(self._spot, _LOOSE), tuning.COST_OF_A_LOOSE_WORD, 1)
        self._example = Stretches(*(part[first[is_kept]] for part in found))
        """For each condition, a link that meets it, and the words with which it does."""

    def _have(self, shape: Shape) -> Bools:
        links, between, symbols = self._pool.links, self._zones.between, self._symbols
        counted = symbols.linkable.corpus.unskipped_before
        words = counted[symbols.token[between.end]] - counted[symbols.token[between.start]]
        rivals = sum(symbols.spans_in(between, symbols.linkable.label[end]) for end in (links.first, links.second))
        return np.asarray((words <= shape.most_words) & ((rivals == 0) | (not shape.is_clear)))

    def candidates(self, gain: Floats, *, with_exceptions: bool = False) -> list[Candidate]:
        """Those that seem to gain most, the best first. `gain` is what matching each of the pool's links is worth."""
        by_shape = (self._has_shape * gain[:, None]).astype(np.float32)
        found = list(self._best(self._by_condition @ by_shape, (), _KEPT_OF_FIRST))
        promise = self._by_condition @ gain.clip(0).astype(np.float32) * (self._spot != _NO_WORDS)
        for first in np.argsort(-promise, kind="stable")[: min(_NARROWED, np.count_nonzero(promise))].tolist():
            rows = self._by_condition[[first]].indices
            gains = self._table[rows].T @ by_shape[rows]
            gains[np.isin(self._spot, _rivals_of(self._spot[first]))] = 0
            found += self._best(gains, (first,), _KEPT_OF_EACH)
        best_first = sorted(found, key=lambda each: -each[0])
        plain = dict.fromkeys(self._candidate(conditions, shape) for _, conditions, shape in best_first)
        return [*plain, *self._with_exceptions(gain)] if with_exceptions else list(plain)

    def _with_exceptions(self, gain: Floats) -> Iterator[Candidate]:
        """For each order of labels, a pattern for all its links but those with certain words, such as `relieve`."""
        spots = (Spot.FAR_BEFORE, Spot.FAR_AFTER) if self._is_role else (Spot.INSIDE,)
        is_word = (self._example.end - self._example.start == 1) & self._symbols.is_word(self._example.start)
        words = np.flatnonzero(np.isin(self._spot, spots) & is_word)
        for frame in np.flatnonzero(self._spot == _NO_WORDS).tolist():
            rows = self._by_condition[[frame]].indices
            rows = rows[self._has_shape[rows, self._shapes.index(_WIDE) if _WIDE in self._shapes else 0]]
            table, left, chosen = self._table[rows][:, words], gain[rows], list[int]()
            while (
                len(chosen) < _MOST_EXCEPTIONS
                and (losses := table.T @ left).min(initial=0) < -tuning.COST_OF_AN_EXCEPTION
            ):
                chosen.append(int(words[losses.argmin()]))
                left = left * (table[:, [losses.argmin()]].toarray().ravel() == 0)
            if chosen:
                yield self._all_but(frame, chosen)

    def _all_but(self, frame: int, exceptions: list[int]) -> Candidate:
        def without(spot: Spot, *edge: Element) -> Elements:
            words = [self._words(number)[0] for number in exceptions if self._spot[number] == spot]
            return (Element(repeat=Repeat(0, MOST_REPEATS), exclusions=(any_of(words),)), *edge) if words else ()

        contexts = (without(Spot.FAR_BEFORE, SENTENCE_START)[::-1], without(Spot.FAR_AFTER, SENTENCE_END))
        pattern = self._candidate((frame,), _WIDE).pattern
        pattern = replace(pattern, contexts=contexts if self._is_role else ((), without(Spot.INSIDE), ()))
        return Candidate(parse_link_pattern(str(pattern)), tuning.LINK_PATTERN_COST * len(exceptions))

    def _best(self, gains: Floats, given: tuple[int, ...], most: int) -> Iterator[tuple[float, tuple[int, ...], Shape]]:
        """`gains` is further conditions × shapes. Of shapes that gain alike, the narrowest is the first."""
        gain = gains.max(axis=1, initial=0) - self._cost - self._cost[list(given)].sum()
        rows = np.flatnonzero(gain > 0)
        for condition in rows[np.argsort(-gain[rows], kind="stable")[:most]].tolist():
            yield float(gain[condition]), (*given, condition), self._shapes[gains[condition].argmax()]

    def _candidate(self, conditions: tuple[int, ...], shape: Shape) -> Candidate:
        linkable, link = self._symbols.linkable, self._pool.links[self._example.link[list(conditions[:1])]]
        words = {self._spot[number]: self._words(number) for number in conditions if self._spot[number] != _NO_WORDS}
        ends = [int(link.earlier[0])] if self._is_role else [int(link.earlier[0]), int(link.later[0])]
        labels = [element("label", linkable.labels[linkable.label[end]]) for end in ends]
        before, after = _outside(words, _BEFORE)[::-1], _outside(words, _AFTER)
        contexts = (before, after) if self._is_role else (before, _between(words, shape, labels), after)
        targets = tuple((label if self._names_labels else Element(),) for label in labels)
        pattern = LinkPattern(contexts, targets, bool(link.first[0] > link.second[0]))
        return Candidate(parse_link_pattern(str(pattern)), float(self._cost[list(conditions)].sum()))

    def _words(self, condition: int) -> Elements:
        """Read away from the ends."""
        symbols = range(self._example.start[condition], self._example.end[condition])
        if self._spot[condition] in _BEFORE:
            return tuple(self._symbols.element(symbol, SENTENCE_START) for symbol in reversed(symbols))
        return tuple(self._symbols.element(symbol, SENTENCE_END) for symbol in symbols)


def _rivals_of(spot: int) -> list[int]:
    """The spots that a pattern cannot name together with this one."""
    if spot == Spot.ALL_BETWEEN:
        return [*_BETWEEN, spot, _NO_WORDS]
    same_side = next((side for side in (_BEFORE, _AFTER) if spot in side), (spot, Spot.ALL_BETWEEN))
    return [*same_side, _NO_WORDS]


def _outside(words: dict[int, Elements], side: tuple[Spot, ...]) -> Elements:
    for spot in side:
        if own := words.get(spot):
            return (gap(reach_of(spot) - len(own)), *own) if reach_of(spot) else own
    return ()


def _between(words: dict[int, Elements], shape: Shape, labels: list[Element]) -> Elements:
    if whole := words.get(Spot.ALL_BETWEEN):
        return whole
    opening, inside, closing = (words.get(spot, ()) for spot in _BETWEEN)
    room = shape.most_words - len(opening + inside + closing)
    filler = Element(exclusions=tuple(dict.fromkeys(labels))) if shape.is_clear else Element()
    # One gap has a limit, so a longer one is two.
    sizes = [min(room, MOST_REPEATS)] if inside else [min(room, MOST_REPEATS), room - MOST_REPEATS]
    gaps = tuple(filler._replace(repeat=Repeat(0, size)) for size in sizes if size > 0)
    return (*opening, *gaps, *inside, *gaps * bool(inside), *closing)
