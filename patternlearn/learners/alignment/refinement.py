"""Keeping the pattern-target pairs that are precise on annotated text (section 3.6).

An alignment's context often runs on further than it matters, so every inner part of it is tried too, shortest first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Bools, Ints, run_starts
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import Spans
from patternlearn.learners.alignment.generation import ANY, GAP, MAX_ELEMENTS, NOTHING, Drafts
from patternlearn.patterns.language import Element, Pattern
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.occurrences import LEFT, RIGHT
from patternlearn.progress import Progress
from patternlearn.settings.alignment import AlignmentSettings

LOWEST_PRECISION = 0.6
"""Pairs from here up to the threshold are kept for review, but not accepted."""


@dataclass(frozen=True, eq=False)
class Pair:
    """A context pattern with a target pattern, and what it matches in the annotated text."""

    pattern: Pattern
    label: int
    right: Ints
    """Rows of the gold spans."""
    wrong: Spans
    examples: tuple[int, int]

    @property
    def precision(self) -> float:
        return len(self.right) / (len(self.right) + len(self.wrong))


class _Node(NamedTuple):
    left: tuple[Element, ...]
    target: tuple[Element, ...]
    right: tuple[Element, ...]
    drafts: Ints
    """The alignments whose contexts begin so."""
    state: Ints
    """A column a match. Rows: its reach to the left and right, its start and end, and its gold span or -1."""


_START, _END, _GOLD = 2, 3, 4


class Refiner:
    def __init__(self, drafts: Drafts, matcher: Matcher, gold: Gold, settings: AlignmentSettings) -> None:
        self.drafts, self.matcher, self.gold, self.settings = drafts, matcher, gold, settings
        self._outcome = np.append(gold.label + 1, 0)
        # The last entry serves matches that are no gold span.
        self._covered = np.append(np.zeros(len(gold.spans), bool), True)

    def run(self, progress: Progress) -> tuple[list[Pair], list[Pair]]:
        """The precise pairs that no shorter ones cover, and the less precise ones that would find more."""
        precise: list[Pair] = []
        doubtful: list[Pair] = []
        nodes = list(self._targets(progress))
        for length in range(2 * MAX_ELEMENTS + 1):
            pairs = [self._pair(node) for node in nodes]
            passed = [pair is not None and pair.precision >= self.settings.min_precision for pair in pairs]
            precise += without_covered([p for p, ok in zip(pairs, passed, strict=True) if p and ok], self._covered)
            doubtful += [pair for pair, ok in zip(pairs, passed, strict=True) if pair and not ok]
            parents, nodes = [node for node, ok in zip(nodes, passed, strict=True) if not ok], []
            for done, node in enumerate(parents):
                if not done % 500:
                    progress(f"Testing contexts of length {length + 1}", done, len(parents))
                nodes += self._longer(node)
        doubtful.sort(key=lambda pair: -len(pair.right) / (len(pair.right) + len(pair.wrong) + 1))
        return precise, [pair for pair in doubtful if without_covered([pair], self._covered)]

    def _targets(self, progress: Progress) -> Iterator[_Node]:
        for done, (number, drafts) in enumerate(_groups(self.drafts.target, np.arange(len(self.drafts.target)))):
            if not done % 200:
                progress("Testing targets", done, len(self.drafts.targets))
            target = self.drafts.targets[number]
            spans = self.matcher.match(Pattern((), target, (), strict=True))
            spans = spans[self.gold.is_evidence[spans.start]]
            if len(spans) >= self.settings.min_support:
                state = np.stack([spans.start, spans.end, spans.start, spans.end, self.gold.spans.rows_of(spans)])
                yield _Node((), target, (), drafts, state.astype(np.int32))

    def _pair(self, node: _Node) -> Pair | None:
        loose = self.drafts.elements[ANY], self.drafts.elements[GAP]
        if any(side[-1] in loose for side in (node.left, node.right) if side):
            return None
        matches = node.state[_START:]
        if loose[1] in (*node.left, *node.right):
            matches = matches[:, np.unique(Spans(matches[0], matches[1]).keys, return_index=True)[1]]
        outcome = self._outcome[matches[2]]
        counts = np.bincount(outcome, minlength=2)
        label = int(counts[1:].argmax())
        lowest = min(LOWEST_PRECISION, self.settings.min_precision)
        if counts[label + 1] < max(self.settings.min_support, lowest * len(outcome)):
            return None
        right = outcome == label + 1
        x, y = self.drafts.pair[node.drafts[0]].tolist()
        pattern = Pattern(node.left[::-1], node.target, node.right, strict=True)
        return Pair(pattern, label, matches[2, right], Spans(*matches[:2, ~right]), (x, y))

    def _longer(self, node: _Node) -> Iterator[_Node]:
        """The contexts with one more element, of those that were aligned around an example not yet covered."""
        drafts = node.drafts[~self._covered[self.drafts.pair[node.drafts]].all(axis=1)]
        # Growing to the left first, and then to the right, reaches each context once.
        for row, direction, known, side in [
            (1, RIGHT, node.right, self.drafts.right),
            (0, LEFT, node.left, self.drafts.left),
        ]:
            if len(known) == MAX_ELEMENTS or (direction == LEFT and node.right) or not len(drafts):
                continue
            for number, group in _groups(side[drafts, len(known)], drafts):
                # Testing what only an alignment or two gave takes ten times as long, and finds mostly accidents.
                if 2 * len(group) < self.settings.min_support:
                    continue
                element = self.drafts.elements[number]
                rows, places = self.matcher.step(element, node.state[row], direction)
                gold_rows = node.state[_GOLD, rows]
                if np.count_nonzero(gold_rows >= 0) >= self.settings.min_support and not self._covered[gold_rows].all():
                    state = node.state[:, rows]
                    state[row] = places
                    left, right = ((*known, element), ()) if direction == LEFT else (node.left, (*known, element))
                    yield _Node(left, node.target, right, group, state)


def _groups(numbers: Ints, rows: Ints) -> Iterator[tuple[int, Ints]]:
    """The rows that have each number."""
    order = np.argsort(numbers, kind="stable")
    bounds = np.flatnonzero(run_starts(numbers[order])).tolist()
    for first, last in pairwise([*bounds, len(order)]):
        if (number := int(numbers[order[first]])) != NOTHING:
            yield number, rows[order[first:last]]


def without_covered(pairs: list[Pair], covered: Bools) -> list[Pair]:
    """Of pairs that are equally long, drop each whose right matches are covered already, or by those with more.

    `covered` flags gold spans, and is updated.
    """
    kept = []
    for pair in sorted(pairs, key=lambda pair: (-len(pair.right), len(pair.wrong))):
        if not covered[pair.right].all():
            covered[pair.right] = True
            kept.append(pair)
    return kept
