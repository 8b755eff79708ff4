"""One alignment in full, for a person to follow."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from patternlearn.arrays import Floats, Ints, ints, ranges
from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.learners.alignment.generation import NOTHING, Generator
from patternlearn.learners.alignment.grids import Annotations, symbols_at
from patternlearn.learners.alignment.kernel import Grids, fill
from patternlearn.patterns.language import Element, Pattern
from patternlearn.settings.alignment import AlignmentSettings


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A corpus of two examples."""

    layers: Layers
    labelled: Mapping[str, Spans]
    targets: Spans

    @classmethod
    def typed(cls, sentences: Sequence[str], pipeline: str) -> Self:
        """From two sentences whose targets stand in square brackets."""
        marked = [re.fullmatch(r"([^\[\]]*)\[\s*([^\[\]]*?[^\s\[\]])\s*\]([^\[\]]*)", text) for text in sentences]
        parts = [found.groups() for found in marked if found]
        if len(parts) != 2:
            raise InputError("Put one target in each sentence in square brackets, as in: She flew to [Oslo] today.")
        corpus = annotate(["".join(part) for part in parts], pipeline)
        targets, exact = corpus.locate(
            [(n, len(left), len(left + target)) for n, (left, target, _) in enumerate(parts)]
        )
        if not exact.all():
            raise InputError("A target must be whole words. Move its brackets to the edges of a word.")
        return cls(Layers(corpus), {}, targets)

    @classmethod
    def of_corpus(cls, layers: Layers, labelled: Mapping[str, Spans], targets: Spans) -> Self:
        whole = layers.corpus
        around = whole.sentences_around(targets)
        corpus = whole.excerpt(around, [whole.texts[number] for number in whole.document_of(around.start)])
        shift = corpus.document_bounds[:-1] - around.start

        def moved(spans: Spans) -> Spans:
            inside = [spans[(spans.start >= around.start[n]) & (spans.end <= around.end[n])] for n in range(2)]
            return Spans.concatenate(Spans(part.start + shift[n], part.end + shift[n]) for n, part in enumerate(inside))

        given = {name: moved(layers[name]) for name in layers.names}
        moved_labels = {label: moved(spans) for label, spans in labelled.items()}
        return cls(Layers(corpus, given=given), moved_labels, Spans(targets.start + shift, targets.end + shift))


class GridElement(NamedTuple):
    layer: str
    text: str
    start: int
    end: int
    is_aligned: bool


class Move(NamedTuple):
    """A step from one cell of the matrix to another."""

    from_i: int
    from_j: int
    i: int
    j: int
    shared: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Explanation:
    annotations: Annotations
    grids: Grids
    tokens: list[list[str]]
    """Each example's columns: its tokens, between the two edges."""
    targets: list[tuple[int, int]]
    matrix: Floats
    link: Ints
    best: tuple[int, int]
    pattern: Pattern

    def move_into(self, i: int, j: int) -> Move:
        rows, columns = divmod(int(self.link[i, j]), 1 << 16)
        shared = symbols_at(self.grids, 0, i, rows) & symbols_at(self.grids, 1, j, columns)
        return Move(i - rows, j - columns, i, j, tuple(sorted(shared)))

    @property
    def path(self) -> list[Move]:
        """The traceback, from the best cell to the start."""
        moves, (i, j) = [], self.best
        while self.matrix[i, j] > 0:
            moves.append(self.move_into(i, j))
            i, j = moves[-1][:2]
        return moves

    def describe(self, move: Move) -> str:
        if move.shared:
            return " & ".join(str(self.annotations.constraints[symbol]) for symbol in move.shared)
        return "a mismatch" if move.from_i != move.i and move.from_j != move.j else "a gap"

    def why(self, i: int, j: int) -> str:
        if self.matrix[i, j] == 0:
            return "No step into this cell scores above 0."
        move = self.move_into(i, j)
        before = self.matrix[move.from_i, move.from_j]
        gain = self.matrix[i, j] - before
        return f"{score_text(before)} {'+' if gain >= 0 else '−'} {score_text(abs(gain))} for {self.describe(move)}"

    def elements(self, example: int) -> list[GridElement]:
        grids = self.grids
        aligned = {(symbol, move[example], move[2 + example]) for move in self.path for symbol in move.shared}
        first, last = grids.grid_bounds[example : example + 2]
        column, rows = ranges(grids.column_bounds[first:last], grids.column_bounds[first + 1 : last + 1])
        found = []
        for end, symbol, length in zip(
            (column + 1).tolist(), grids.symbol[rows], grids.length[rows].tolist(), strict=True
        ):
            kind, value = self.annotations.constraints[symbol]
            layer = f"@{value}" if kind == "layer" else "word" if kind == "edge" else kind
            found.append(GridElement(layer, value, end - length, end, (symbol, end - length, end) in aligned))
        return found


def score_text(score: float) -> str:
    """To two decimals at most. Every figure of an alignment is written this way, so that all agree."""
    return f"{score:.2f}".rstrip("0").rstrip(".")


def explain(excerpt: Excerpt, settings: AlignmentSettings, *, anchored: bool = True) -> Explanation:
    """Unless it is `anchored`, the targets are words like any others."""
    annotations = Annotations(excerpt.layers, excerpt.labelled, settings)
    corpus, targets = annotations.corpus, excerpt.targets
    grids = annotations.context_grids(targets) if anchored else annotations.sentence_grids(targets)
    shape = tuple(np.diff(grids.grid_bounds) + 1)
    matrix, link = np.zeros(shape), np.zeros(shape, np.int32)
    best = fill(grids, annotations.scores, 0, 1, matrix, link)
    around = corpus.sentences_around(targets)
    tokens = [
        ["^", *(corpus.forms[form].spelling for form in corpus.form[start:end]), "$"]
        for start, end in zip(around.start, around.end, strict=True)
    ]
    places = list(
        zip((targets.start - around.start + 1).tolist(), (targets.end - around.start + 1).tolist(), strict=True)
    )
    generator = Generator(annotations, targets)
    left, right = (
        tuple(generator.elements[n] for n in side[0] if n != NOTHING)
        for side in generator.contexts(ints([0]), ints([1]))
    )
    # The last kind of target, one layer over the whole of it, is the most general.
    described = [row[row != NOTHING] for (row,) in generator.targets(ints([0]), ints([1])) if row[0] != NOTHING]
    target = tuple(generator.elements[n] for n in described[-1]) if described else (Element(),)
    return Explanation(
        annotations, grids, tokens, places, matrix, link, best, Pattern(left[::-1], target, right, strict=True)
    )
