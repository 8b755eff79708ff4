"""A beam search for the conditions under which a table's spans mostly have a label."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heapify, heappop, heappush

import numpy as np
from scipy.sparse import csr_array

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, find_sorted, ints, run_starts
from patternlearn.learners.mining.columns import INSIDE, NEAR, WHOLE_SIDE, Column, Condition, Place, Says
from patternlearn.learners.mining.table import Table
from patternlearn.learners.mining.traits import SILENT

Vectors = Callable[[Ints], Floats]
"""From tokens to the embeddings of their words."""


@dataclass(frozen=True, eq=False)
class Candidate:
    label: int
    target: int
    conditions: tuple[Condition, ...]
    rows: Ints

    @property
    def is_telling(self) -> bool:
        """Whether it names a word, an affix, a label or a list. Parts of speech alone tell a reader little."""
        return any(column.says != Says.LOOK for column, _ in self.conditions)

    @cached_property
    def places(self) -> set[Place]:
        """Of its context."""
        return {column.place for column, _ in self.conditions if column.place.side != INSIDE}

    @cached_property
    def complexity(self) -> float:
        gaps = sum(
            distance not in (1, WHOLE_SIDE) and (side, distance - 1) not in self.places
            for side, distance in self.places
        )
        looks = sum(column.says == Says.LOOK for column, _ in self.conditions)
        return len(self.conditions) + tuning.LOOK_COST * looks + tuning.GAP_COST * gaps


class Search:
    """It belongs to one caller, since `cover` changes it."""

    def __init__(self, table: Table, weight: Floats, chance: Floats, plan: tuning.SearchPlan, vectors: Vectors) -> None:
        """`weight` is how many spans each row stands for, and `chance` is rows × labels."""
        self.table, self._chance, self._plan, self._vectors = table, chance, plan, vectors
        self.weight = weight.astype(np.float32)
        """It is 0 for the rows that a chosen pattern has covered."""
        self._damping = np.bincount(table.term)[table.term].astype(np.float32) ** -tuning.SEARCH_DAMPING
        self._symbols: list[tuple[int, int]] = []
        """Each is a column's number and a value."""
        self._holds = self._symbol_matrix()
        self._by_symbol = self._holds.tocsc()
        self._column_of = ints(column for column, _ in self._symbols)
        self._is_wording = np.array([table.is_wording(table.columns[n], value) for n, value in self._symbols], bool)
        self._may_join = np.array([[_may_join(one, other) for other in table.columns] for one in table.columns])

    def _symbol_matrix(self) -> csr_array:
        """Rows × symbols, for the values that enough different likely terms share."""
        likely = np.flatnonzero(self._chance.max(axis=1) >= tuning.LIKELY_FOR_A_PATTERN)
        cells = []
        for number, column in enumerate(self.table.columns):
            if len(values := self._shared_values(column, likely, _fewest_terms(column))):
                symbol = np.full(column.size + 1, SILENT, np.int32)
                symbol[values] = len(self._symbols) + np.arange(len(values))
                self._symbols += [(number, value) for value in values.tolist()]
                cells += [symbol[part] for part in column.values]
        matrix = np.stack([np.full(len(self.table), SILENT, np.int32), *cells], axis=1)
        is_told = matrix != SILENT
        bounds = np.append(0, np.cumsum(is_told.sum(axis=1)))
        entries = np.ones(bounds[-1], np.complex64), matrix[is_told], bounds
        return csr_array(entries, shape=(len(matrix), len(self._symbols)))

    def _shared_values(self, column: Column, rows: Ints, fewest: int) -> Ints:
        """The values that so many different terms have in these rows. For an ending, different last words."""
        owner = self.table.head if column.says == Says.AFFIX else self.table.stem
        values = np.concatenate([part[rows] for part in column.values]).astype(np.int64)
        pairs = np.sort((values << 32 | np.tile(owner[rows], len(column.values)))[values != SILENT])
        values = pairs[run_starts(pairs)] >> 32
        first = np.flatnonzero(run_starts(values))
        return np.asarray(values[first[np.diff(first, append=len(values)) >= fewest]])

    def candidates(self, label: int, precision: float) -> list[Candidate]:
        """The best of each length that are right more often than `precision`."""
        weight = self.weight * self._damping
        right = weight * self._chance[:, label]
        roots = (rows[weight[rows] > 0] for rows in self.table.rows_of_target)
        beam = [Candidate(label, target, (), rows) for target, rows in enumerate(roots) if right[rows].sum() > 1]
        found = list(beam)
        for length in range(1, tuning.MOST_CONDITIONS + 1):
            if not beam:
                break
            parent, symbol, mass, hits = self._extensions(beam, weight, right)
            share = hits / mass
            is_worded = np.array([self.odds(candidate) > 1 for candidate in beam])[parent] | self._is_wording[symbol]
            raised = np.where(is_worded, with_odds(share.clip(max=1), self._plan.worded_odds), share)
            found += self._narrowed(beam, parent, symbol, (raised - precision) * mass, self._plan.kept)
            if length < tuning.MOST_CONDITIONS:
                promise = hits * share * np.where(share > precision, tuning.PROMISE_IF_PRECISE, 1)
                beam = self._narrowed(beam, parent, symbol, promise, self._plan.beam)
        return found

    def _extensions(
        self, beam: Sequence[Candidate], weight: Floats, right: Floats
    ) -> tuple[Ints, Ints, Floats, Floats]:
        """Each pair of a candidate and a symbol that improves it, with the weight of its rows and of its right rows."""
        rows = np.concatenate([candidate.rows for candidate in beam])
        bounds = np.cumsum([0, *(len(candidate.rows) for candidate in beam)])
        # As the two parts of a complex number, both sums take one product.
        both = (weight[rows] + 1j * right[rows]).astype(np.complex64)
        sums = (csr_array((both, rows, bounds), shape=(len(beam), len(right))) @ self._holds).tocoo()
        totals = np.add.reduceat(both, bounds[:-1])
        may_join = np.stack([self._joinable(candidate) for candidate in beam])
        mass, hits = sums.data.real, sums.data.imag
        is_better = hits / mass > (totals.imag / totals.real)[sums.row] + tuning.LEAST_PRECISION_GAIN
        kept = is_better & (hits > tuning.FEWEST_HITS) & may_join[sums.row, self._column_of[sums.col]]
        return sums.row[kept], sums.col[kept], mass[kept], hits[kept]

    def _joinable(self, candidate: Candidate) -> Bools:
        """The columns that its next condition may be about."""
        columns, places = self.table.columns, candidate.places
        used = [columns.index(column) for column, _ in candidate.conditions]
        is_in_reach = [_may_follow(column, places) for column in columns]
        return np.asarray(self._may_join[used].all(axis=0) & np.array(is_in_reach))

    def _narrowed(
        self, beam: Sequence[Candidate], parent: Ints, symbol: Ints, worth: Floats, most: int
    ) -> list[Candidate]:
        """The worthiest extensions. Of those that hold the very same rows, the first."""
        found: dict[tuple[int, int], Candidate] = {}
        for best in np.argsort(-worth, kind="stable")[: np.count_nonzero(worth > 0)].tolist():
            before, (column, value) = beam[parent[best]], self._symbols[symbol[best]]
            first, beyond = self._by_symbol.indptr[symbol[best] : symbol[best] + 2]
            rows = _common(before.rows, self._by_symbol.indices[first:beyond])
            conditions = (*before.conditions, Condition(self.table.columns[column], (value,)))
            found.setdefault((len(rows), int(rows.sum())), Candidate(before.label, before.target, conditions, rows))
            if len(found) == most:
                break
        return list(found.values())

    def odds(self, candidate: Candidate) -> float:
        """Words of content next to a span are evidence that the term model underrates."""
        is_worded = any(self.table.is_wording(column, values[0]) for column, values in candidate.conditions)
        return self._plan.worded_odds if is_worded else 1.0

    def _surplus(self, candidate: Candidate, rows: Ints, precision: float) -> Floats:
        """How far each row beats a precision. A term's further uses count for less, or one term could be a pattern."""
        term = self.table.term[rows]
        weight = self.weight[rows] * np.bincount(term)[term] ** -tuning.REPEAT_DAMPING_IN_PATTERNS
        return np.asarray(weight * (with_odds(self._chance[rows, candidate.label], self.odds(candidate)) - precision))

    def _gain(self, candidate: Candidate, precision: float) -> float:
        complexity = candidate.complexity + self.table.targets[candidate.target].cost
        surplus = float(self._surplus(candidate, candidate.rows, precision).sum())
        return (surplus - tuning.CONDITION_COST * complexity) * float(self._plan.discount**complexity)

    def best_first(self, candidates: Sequence[Candidate], precision: float) -> Iterator[Candidate]:
        """Each with its alternatives, by what it adds. Once one is taken and covered, its near-duplicates go."""
        waiting = [(-self._gain(candidate, precision), number) for number, candidate in enumerate(candidates)]
        heapify(waiting)
        while waiting and -waiting[0][0] > self._plan.least_gain:
            _, number = heappop(waiting)
            gain = self._gain(candidates[number], precision)
            if waiting and gain < -waiting[0][0]:
                heappush(waiting, (-gain, number))
            elif gain > self._plan.least_gain and self.weight[candidates[number].rows].any():
                yield self._widened(self._pruned(candidates[number], precision), precision)

    def cover(self, candidate: Candidate) -> None:
        """Its spans, and all that overlap them, count no more."""
        spans = self.table.spans
        self.weight[spans.touch(spans[candidate.rows[self.weight[candidate.rows] > 0]])] = 0

    def _under(self, candidate: Candidate, conditions: tuple[Condition, ...]) -> Candidate:
        rows = self.table.rows_of_target[candidate.target]
        for condition in conditions:
            rows = rows[condition.holds(rows)]
        return replace(candidate, conditions=conditions, rows=rows)

    def _pruned(self, candidate: Candidate, precision: float) -> Candidate:
        """Without the conditions that later ones have made idle."""
        for condition in candidate.conditions[:-1]:
            shorter = self._under(candidate, tuple(other for other in candidate.conditions if other is not condition))
            is_as_good = self._gain(shorter, precision) >= self._gain(candidate, precision)
            if is_as_good and (shorter.is_telling or not candidate.is_telling):
                candidate = shorter
        return candidate

    def _widened(self, candidate: Candidate, precision: float) -> Candidate:
        """With the other endings, or the words of like meaning, that do as well in one of its places."""
        for number, (column, (value, *_)) in reversed(list(enumerate(candidate.conditions))):
            if column.says in (Says.WORD, Says.AFFIX):
                before, after = candidate.conditions[:number], candidate.conditions[number + 1 :]
                rows = self._under(candidate, (*before, *after)).rows
                if siblings := self._siblings(candidate, column, value, rows, precision):
                    wider = Condition(column, (value, *siblings))
                    return replace(candidate, conditions=(*before, wider, *after), rows=rows[wider.holds(rows)])
        return candidate

    def _siblings(self, candidate: Candidate, column: Column, value: int, rows: Ints, precision: float) -> list[int]:
        values = np.concatenate([part[rows] for part in column.values])
        distinct, first, kind = np.unique(values, return_index=True, return_inverse=True)
        surplus = np.bincount(kind, np.tile(self._surplus(candidate, rows, precision), len(column.values)))
        is_good = (surplus > tuning.ALTERNATIVE_COST) & (distinct != SILENT) & (distinct != value)
        if column.place.side == INSIDE:
            likely = rows[self._chance[rows, candidate.label] >= tuning.LIKELY_FOR_A_PATTERN]
            is_good &= np.isin(distinct, self._shared_values(column, likely, _fewest_terms(column) - 1))
        if column.says == Says.WORD and is_good.any():
            tokens = np.concatenate([part[rows] for part in column.tokens])[first]
            tokens = np.append(tokens[distinct == value], tokens[is_good])
            vectors, is_stop = self._vectors(tokens), self.table.corpus.is_stop[tokens]
            is_good[is_good] = (vectors[1:] @ vectors[0] >= tuning.LIKE_MEANING) & ~is_stop[1:] & ~is_stop[0]
        best = np.argsort(-surplus[is_good], kind="stable")[: self._plan.alternatives - 1]
        siblings: list[int] = distinct[is_good][best].tolist()
        return siblings


def with_odds(chance: Floats, factor: float) -> Floats:
    """A chance whose odds are multiplied."""
    return np.asarray(chance * factor / (1 - chance + chance * factor))


def _fewest_terms(column: Column) -> int:
    if column.says == Says.AFFIX:
        return tuning.FEWEST_WORDS_OF_AN_ENDING
    is_a_head = column.place.side == INSIDE and column.says == Says.WORD
    return tuning.FEWEST_TERMS_OF_A_HEAD if is_a_head else tuning.FEWEST_TERMS_OF_A_CONDITION


def _may_follow(column: Column, places: set[Place]) -> bool:
    """A context grows outwards. It may skip the nearest word, to reach one that it names."""
    side, distance = column.place
    return distance <= 1 or (side, distance - 1) in places or (distance == 2 and column.says != Says.LOOK)


def _may_join(one: Column, other: Column) -> bool:
    """A word of a context is described in one way. An ending stands without a context, which would only be chance."""
    if one.place.side != other.place.side:
        return Says.AFFIX not in (one.says, other.says)
    if one.place.side == INSIDE:
        both_spell_it = {one.says, other.says} <= {Says.WORD, Says.AFFIX}
        return one is not other and not both_spell_it
    return one.place != other.place and not {NEAR, WHOLE_SIDE} & {one.place.distance, other.place.distance}


def _common(one: Ints, other: Ints) -> Ints:
    """Of two sorted arrays."""
    fewer, more = sorted((one, other), key=len)
    return np.asarray(fewer[find_sorted(more, fewer) >= 0])
