"""Annotation grids (section 3.1): every layer's elements over a stretch of the corpus."""

from collections.abc import Iterable, Mapping
from typing import cast

import numpy as np

from patternlearn.arrays import Ints, ints, ranges
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.learners.alignment.kernel import Grids, Scores
from patternlearn.patterns.language import SENTENCE_END, SENTENCE_START, Constraint, Element, Kind
from patternlearn.settings.alignment import TOKEN_LAYERS, AlignmentSettings

TARGET, START, END = range(3)
TARGET_CONSTRAINT = Constraint("edge", "[X]")


def grid_of(sizes: Ints, grid: Ints, end: Ints, symbol: Ints, length: Ints) -> Grids:
    """Grids with these numbers of columns, from elements given as their grid, end, symbol and length."""
    grid_bounds = np.concatenate([[0], np.cumsum(sizes)])
    column = grid_bounds[grid] + end - 1
    order = np.argsort(column << 32 | symbol, kind="stable")
    column_bounds = np.concatenate([[0], np.cumsum(np.bincount(column, minlength=grid_bounds[-1]))])
    return Grids(grid_bounds, column_bounds, symbol[order].astype(np.int32), length[order].astype(np.int16))


class Annotations:
    """Every element of a corpus. A symbol is the number of a constraint, such as `say` or `@place`."""

    def __init__(self, layers: Layers, labelled: Mapping[str, Spans], settings: AlignmentSettings) -> None:
        corpus = self.corpus = layers.corpus
        self.settings = settings
        self.constraints = [TARGET_CONSTRAINT, *SENTENCE_START.constraints, *SENTENCE_END.constraints]
        parts, symbols = [], [ints()]
        for name in TOKEN_LAYERS:
            values = corpus.attribute(name).values
            if name not in settings.without_layers and values != [""]:
                parts.append(corpus.tokens)
                symbols.append(corpus.column(name) + len(self.constraints))
                self.constraints += [Constraint(cast(Kind, name), value) for value in values]
        # @phrase is nearly @name and @noun_phrase together, and would only lengthen the patterns.
        unused = {"phrase", *settings.without_layers}
        named = {Constraint("layer", name): layers[name] for name in layers.names if name not in unused}
        if "labels" not in settings.without_layers:
            named |= {Constraint("label", label): spans for label, spans in labelled.items()}
        for constraint, spans in named.items():
            parts.append(spans)
            symbols.append(np.full(len(spans), len(self.constraints)))
            self.constraints.append(constraint)
        spans, symbol = Spans.concatenate(parts), np.concatenate(symbols)
        order = np.argsort(spans.end, kind="stable")
        self.spans, self.symbol = spans[order], symbol[order]

    @property
    def scores(self) -> Scores:
        settings = self.settings
        weight = np.full(len(self.constraints), float(settings.match_score))
        if settings.rarity:
            counts = np.bincount(self.symbol, minlength=len(weight))
            counts[[START, END]] = len(self.corpus.sentences)
            # An annotation that one token in ten has keeps the plain score.
            weight *= np.log10(1 + len(self.corpus) / np.maximum(counts, 1))
        weight[TARGET] = settings.target_score
        return Scores(weight, float(settings.mismatch_score), float(settings.gap_score))

    @property
    def target_scores(self) -> Scores:
        """Between two targets the edges take the target's part, which makes the alignment cover both whole."""
        scores = self.scores
        scores.weight[[START, END]] = self.settings.target_score
        return scores

    def context_grids(self, *ends: Spans) -> Grids:
        """Each target's sentence, between two edge columns, with the target as one element that hides all others.

        A link has a target at each of its ends.
        """
        around = self.corpus.sentences_around(ends[0])
        grid, rows = self._inside(around)
        start, end = self.spans.start[rows], self.spans.end[rows]
        clear = np.logical_and.reduce([(end <= targets.start[grid]) | (start >= targets.end[grid]) for targets in ends])
        extra = [(TARGET, targets.end - around.start + 1, targets.end - targets.start) for targets in ends]
        return self._grids(around, grid[clear], rows[clear], extra, edges="edges" not in self.settings.without_layers)

    def sentence_grids(self, spans: Spans) -> Grids:
        """Each span's sentence, with no target and empty edges."""
        around = self.corpus.sentences_around(spans)
        return self._grids(around, *self._inside(around), [], edges=False)

    def target_grids(self, targets: Spans) -> Grids:
        """Each target between two edge columns, without labels: they are what a pattern is to find."""
        grid, rows = self._inside(targets)
        is_label = np.array([kind == "label" for kind, _ in self.constraints])[self.symbol[rows]]
        return self._grids(targets, grid[~is_label], rows[~is_label], [], edges=True)

    def _inside(self, stretches: Spans) -> tuple[Ints, Ints]:
        grid, rows = ranges(*np.searchsorted(self.spans.end, [stretches.start, stretches.end], "right"))
        inside = self.spans.start[rows] >= stretches.start[grid]
        return grid[inside], rows[inside]

    def _grids(
        self, stretches: Spans, grid: Ints, rows: Ints, extra: list[tuple[int, Ints, Ints]], *, edges: bool
    ) -> Grids:
        """`extra` gives one more element for every grid, as its symbol, ends and lengths."""
        sizes = stretches.end - stretches.start + 2
        one = np.ones(len(sizes), int)
        extra = extra + [(START, one, one), (END, sizes, one)] * edges
        spans = self.spans[rows]
        columns = [(grid, spans.end - stretches.start[grid] + 1, self.symbol[rows], spans.end - spans.start)]
        columns += [(np.arange(len(sizes)), end, one * symbol, length) for symbol, end, length in extra]
        return grid_of(sizes, *map(np.concatenate, zip(*columns, strict=True)))

    def element(self, symbols: Iterable[int]) -> Element:
        """Co-occurring annotations as one element, less those that follow from the word."""
        constraints = [self.constraints[symbol] for symbol in symbols]
        if words := [constraint for constraint in constraints if constraint.kind == "word"]:
            # Capitals tell `May` from `may`; other shapes add nothing.
            return Element((*words, *(c for c in constraints if c.kind == "shape" and c.value[0] == "X")))
        if lemmas := [constraint for constraint in constraints if constraint.kind == "lemma"]:
            return Element(tuple(lemmas))
        if labels := [constraint for constraint in constraints if constraint.kind == "label"]:
            return Element(tuple(labels))
        plain = Constraint("shape", "x")
        return Element(tuple([c for c in reversed(constraints) if c != plain] or constraints))


def symbols_at(grids: Grids, grid: int, end: int, length: int) -> set[int]:
    """The symbols of a grid's elements that have this end and length."""
    column = grids.grid_bounds[grid] + end - 1
    elements = slice(*grids.column_bounds[column : column + 2])
    return set(grids.symbol[elements][grids.length[elements] == length].tolist())
