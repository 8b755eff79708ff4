"""From alignments to context patterns and target patterns (sections 3.3 and 3.4)."""

from dataclasses import dataclass

import numpy as np

from patternlearn.arrays import Ints, mix, ranges
from patternlearn.corpus.spans import Spans
from patternlearn.learners.alignment.grids import END, START, TARGET, Annotations, symbols_at
from patternlearn.learners.alignment.kernel import Grids, Scores, align_pairs
from patternlearn.patterns.language import OPTIONAL, Element
from patternlearn.progress import Progress

MAX_ELEMENTS = 12
"""On each side of the target, and within it."""

NOTHING = -1
ANY, GAP = 0, 1
_PAIRS_A_BATCH = 30_000


@dataclass(frozen=True, eq=False)
class Drafts:
    """A row for each pattern that an alignment gave. Sides hold elements' numbers, read outwards, and then NOTHING."""

    elements: list[Element]
    targets: list[tuple[Element, ...]]
    target: Ints
    left: Ints
    right: Ints
    pair: Ints
    """The two examples whose alignment it is."""


class Generator:
    def __init__(self, annotations: Annotations, examples: Spans, *other_ends: Spans) -> None:
        self.annotations = annotations
        self._contexts = annotations.context_grids(examples, *other_ends)
        self._targets = annotations.target_grids(examples)
        self._sizes = examples.end - examples.start
        self._numbers = {Element(): ANY, Element(repeat=OPTIONAL): GAP}
        self._of_hash: dict[int, int] = {}
        self._target, self._start, self._end = (self._number({symbol}) for symbol in (TARGET, START, END))

    def drafts(self, xs: Ints, ys: Ints, progress: Progress) -> Drafts:
        rows = [np.empty((0, 3 * MAX_ELEMENTS + 2), np.int32)]
        for first in range(0, len(xs), _PAIRS_A_BATCH):
            progress("Aligning", first, len(xs))
            x, y = xs[first : first + _PAIRS_A_BATCH], ys[first : first + _PAIRS_A_BATCH]
            left, right = self.contexts(x, y)
            for target in self.targets(x, y):
                rows.append(np.column_stack([target, left, right, x, y]).astype(np.int32)[target[:, 0] != NOTHING])
        table = np.concatenate(rows)
        target, left, right, pair = np.split(table, MAX_ELEMENTS * np.arange(1, 4), axis=1)
        first_rows, target_number = distinct_rows(target)
        elements = self.elements
        targets = [tuple(elements[n] for n in row if n != NOTHING) for row in target[first_rows].tolist()]
        return Drafts(elements, targets, target_number, left, right, pair)

    @property
    def elements(self) -> list[Element]:
        return list(self._numbers)

    def contexts(self, xs: Ints, ys: Ints) -> tuple[Ints, Ints]:
        """Each pair's left and right context."""
        steps = self._steps(self._contexts, self.annotations.scores, xs, ys)
        return _beside(*steps, self._target, 1, len(xs)), _beside(*steps, self._target, -1, len(xs))

    def around_ends(self, xs: Ints, ys: Ints) -> list[list[list[Element]]]:
        """For each pair of links, what they share before, between and after the targets that align."""
        pairs, numbers = self._steps(self._contexts, self.annotations.scores, xs, ys)
        elements, found = self.elements, [[list[Element]()] for _ in xs]
        for pair, number in zip(pairs[::-1].tolist(), numbers[::-1].tolist(), strict=True):
            if number == self._target:
                found[pair].append([])
            else:
                found[pair][-1].append(elements[number])
        return found

    def targets(self, xs: Ints, ys: Ints) -> tuple[Ints, Ints]:
        """Two ways to describe each pair's targets; either may be empty."""
        return self._aligned_targets(self.annotations.target_scores, xs, ys), self._whole_targets(xs, ys)

    def _number(self, symbols: set[int]) -> int:
        return self._numbers.setdefault(self.annotations.element(sorted(symbols)), len(self._numbers))

    def _steps(self, grids: Grids, scores: Scores, xs: Ints, ys: Ints) -> tuple[Ints, Ints]:
        """Each step of each alignment, last first, as its pair and its element."""
        paths = align_pairs(grids, scores, xs, ys)
        pair, cell = ranges(paths.first, paths.first + paths.size - 1)
        rows, columns = paths.i[cell] - paths.i[cell + 1], paths.j[cell] - paths.j[cell + 1]
        hashes, first, inverse = np.unique(paths.shared[cell], return_index=True, return_inverse=True)
        for key, n in zip(hashes.tolist(), first.tolist(), strict=True):
            if key not in self._of_hash:
                in_x = symbols_at(grids, xs[pair[n]], paths.i[cell[n]], rows[n])
                in_y = symbols_at(grids, ys[pair[n]], paths.j[cell[n]], columns[n])
                self._of_hash[key] = self._number(in_x & in_y)
        element = np.array([self._of_hash[key] for key in hashes.tolist()], int)[inverse]
        return pair, np.where((rows == 0) | (columns == 0), GAP, element)

    def _aligned_targets(self, scores: Scores, xs: Ints, ys: Ints) -> Ints:
        """Targets that align token for token. With a gap or a mismatch in it, a target would fit almost anything."""
        pair, element = self._steps(self._targets, scores, xs, ys)
        found = _beside(pair, element, self._start, -1, len(xs))
        usable = (found == self._end).any(axis=1) & ~np.isin(found, (ANY, GAP)).any(axis=1)
        return np.where(usable[:, None] & (found != self._end), found, NOTHING)

    def _whole_targets(self, xs: Ints, ys: Ints) -> Ints:
        """What covers both targets whole, such as `@name`. The best alignment prefers many short matches to it."""
        grids = self._targets
        last = grids.grid_bounds[1:] - 2
        example, rows = ranges(grids.column_bounds[last], grids.column_bounds[last + 1])
        is_layer = np.array([kind == "layer" for kind, _ in self.annotations.constraints])
        whole = (grids.length[rows] == self._sizes[example]) & is_layer[grids.symbol[rows]]
        symbols = np.flatnonzero(is_layer)
        has = np.zeros((len(last), len(symbols)), bool)
        has[example[whole], np.searchsorted(symbols, grids.symbol[rows[whole]])] = True
        both = has[xs] & has[ys]
        first, inverse = distinct_rows(both.astype(int))
        found = np.full((len(xs), MAX_ELEMENTS), NOTHING)
        found[:, 0] = np.array([self._number(set(symbols[row])) if row.any() else NOTHING for row in both[first]])[
            inverse
        ]
        return found


def _beside(pair: Ints, element: Ints, anchor: int, side: int, size: int) -> Ints:
    """For each pair, the elements that follow (1) or precede (-1) the anchor among its steps, nearest first."""
    anchors = np.flatnonzero(element == anchor)
    steps = anchors[:, None] + side * np.arange(1, MAX_ELEMENTS + 1)
    inside = np.append(pair, [-1] * MAX_ELEMENTS)[steps] == pair[anchors, None]
    found = np.full((size, MAX_ELEMENTS), NOTHING)
    found[pair[anchors]] = np.where(inside, element.take(steps, mode="clip"), NOTHING)
    return found


def distinct_rows(table: Ints) -> tuple[Ints, Ints]:
    """The first row of each kind, and each row's kind."""
    keys: Ints = np.zeros(len(table), np.int64)
    for column in table.T:
        keys = mix(keys, column)
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first, inverse
