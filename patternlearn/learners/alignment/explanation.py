"""One alignment in full, for a person to follow."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from patternlearn.arrays import Floats, Ints, ints, ranges
from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.marks import Place
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.learners.alignment.generation import NOTHING, Generator
from patternlearn.learners.alignment.grids import TARGET, Annotations, symbols_at
from patternlearn.learners.alignment.kernel import Grids, fill
from patternlearn.learners.alignment.links import shared_pattern
from patternlearn.patterns.language import Element, Pattern, element
from patternlearn.patterns.link_language import END_NAMES, Elements, LinkPattern
from patternlearn.settings.alignment import AlignmentSettings

_TARGET = re.compile(r"\[\s*([^\[\]]*?[^\s\[\]])\s*\]")
_HOW_TO_MARK = {
    1: "Put one target in each sentence in square brackets, as in: She flew to [Oslo] today.",
    2: "Put both ends of the link in each sentence in square brackets, as in: [Aspirin] gave me [hives].",
}


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A corpus of two examples."""

    layers: Layers
    labelled: Mapping[str, Spans]
    ends: tuple[Spans, ...]
    """The two examples' targets. Links have them at each end, in the order of the text."""
    is_reversed: bool = False
    """Whether the links' second end comes first."""

    @classmethod
    def typed(cls, sentences: Sequence[str], pipeline: str, ends: int = 1) -> Self:
        """From two sentences, each with so many targets in square brackets."""
        # The pieces of a sentence are by turns a context and a target.
        pieces = [_TARGET.split(text) for text in sentences]
        texts = ["".join(own) for own in pieces]
        if [len(own[1::2]) for own in pieces] != [ends, ends] or {"[", "]"} & set("".join(texts)):
            raise InputError(_HOW_TO_MARK[ends])
        corpus = annotate(texts, pipeline)
        places = [_target_places(number, own) for number, own in enumerate(pieces)]
        located = [corpus.locate(list(pair)) for pair in zip(*places, strict=True)]
        if not all(is_exact.all() for _, is_exact in located):
            raise InputError("A target must be whole words. Move its brackets to the edges of a word.")
        first, last = located[0][0], located[-1][0]
        if (corpus.sentence[first.start] != corpus.sentence[last.start]).any():
            raise InputError("A link stays within a sentence. Put both of its ends in the same one.")
        return cls(Layers(corpus), {}, tuple(targets for targets, _ in located))

    @classmethod
    def of_corpus(cls, layers: Layers, labelled: Mapping[str, Spans], *ends: Spans, is_reversed: bool = False) -> Self:
        whole = layers.corpus
        around = whole.sentences_around(ends[0])
        corpus = whole.excerpt(around, [whole.texts[number] for number in whole.document_of(around.start)])
        shift = corpus.document_bounds[:-1] - around.start

        def moved(spans: Spans) -> Spans:
            inside = [spans[(spans.start >= around.start[n]) & (spans.end <= around.end[n])] for n in range(2)]
            return Spans.concatenate(Spans(part.start + shift[n], part.end + shift[n]) for n, part in enumerate(inside))

        given = {name: moved(layers[name]) for name in layers.names}
        moved_labels = {label: moved(spans) for label, spans in labelled.items()}
        moved_ends = tuple(Spans(targets.start + shift, targets.end + shift) for targets in ends)
        return cls(Layers(corpus, given=given), moved_labels, moved_ends, is_reversed)


def _target_places(document: int, pieces: Sequence[str]) -> list[Place]:
    bounds = list(accumulate(map(len, pieces)))
    return [(document, start, end) for start, end in zip(bounds[::2], bounds[1::2], strict=False)]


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
class Alignment:
    annotations: Annotations
    grids: Grids
    tokens: list[list[str]]
    """Each example's columns: its tokens, between the two edges."""
    targets: list[tuple[int, int]]
    """The columns of each example's target, or from its first target to its last."""
    target_names: dict[int, str]
    """`[X]` or `[Y]`, by the first example's column at which that target ends."""
    matrix: Floats
    link: Ints
    best: tuple[int, int]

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
        if TARGET in move.shared:
            return self.target_names[move.i]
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


@dataclass(frozen=True, eq=False)
class Explanation(Alignment):
    pattern: Pattern


@dataclass(frozen=True, eq=False)
class LinkExplanation(Alignment):
    pattern: LinkPattern | None
    """None if the best alignment leaves out an end."""


def score_text(score: float) -> str:
    """To two decimals at most. Every figure of an alignment is written this way, so that all agree."""
    return f"{score:.2f}".rstrip("0").rstrip(".")


def explain(excerpt: Excerpt, settings: AlignmentSettings, *, anchored: bool = True) -> Explanation:
    """Unless it is `anchored`, the targets are words like any others."""
    alignment = _align(excerpt, settings, anchored=anchored)
    generator = Generator(alignment.annotations, *excerpt.ends)
    left, right = (
        tuple(generator.elements[n] for n in side[0] if n != NOTHING)
        for side in generator.contexts(ints([0]), ints([1]))
    )
    # The last kind of target, one layer over the whole of it, is the most general.
    described = [row[row != NOTHING] for (row,) in generator.targets(ints([0]), ints([1])) if row[0] != NOTHING]
    target = tuple(generator.elements[n] for n in described[-1]) if described else (Element(),)
    return Explanation(**vars(alignment), pattern=Pattern(left[::-1], target, right, strict=True))


def explain_links(excerpt: Excerpt, settings: AlignmentSettings) -> LinkExplanation:
    """The text between and around the ends of two links."""
    alignment, pattern = _align(excerpt, settings, anchored=True), None
    (shared,) = Generator(alignment.annotations, *excerpt.ends).around_ends(ints([0]), ints([1]))
    if len(shared) == len(excerpt.ends) + 1:
        targets = tuple(_shared_label(excerpt, end) for end in excerpt.ends)
        pattern = shared_pattern(shared, targets, is_reversed=excerpt.is_reversed)
    return LinkExplanation(**vars(alignment), pattern=pattern)


def _shared_label(excerpt: Excerpt, end: Spans) -> Elements:
    for label, spans in excerpt.labelled.items():
        if np.isin(end.keys, spans.keys).all():
            return (element("label", label),)
    return (Element(),)


def _align(excerpt: Excerpt, settings: AlignmentSettings, *, anchored: bool) -> Alignment:
    annotations = Annotations(excerpt.layers, excerpt.labelled, settings)
    corpus, first, last = annotations.corpus, excerpt.ends[0], excerpt.ends[-1]
    grids = annotations.context_grids(*excerpt.ends) if anchored else annotations.sentence_grids(first)
    shape = tuple(np.diff(grids.grid_bounds) + 1)
    matrix, link = np.zeros(shape), np.zeros(shape, np.int32)
    best = fill(grids, annotations.scores, 0, 1, matrix, link)
    around = corpus.sentences_around(first)
    tokens = [
        ["^", *(corpus.forms[form].spelling for form in corpus.form[start:end]), "$"]
        for start, end in zip(around.start, around.end, strict=True)
    ]
    places = list(zip((first.start - around.start + 1).tolist(), (last.end - around.start + 1).tolist(), strict=True))
    in_relations_order = excerpt.ends[::-1] if excerpt.is_reversed else excerpt.ends
    names = {
        int(end.end[0] - around.start[0]) + 1: f"[{name}]"
        for end, name in zip(in_relations_order, END_NAMES, strict=False)
    }
    return Alignment(annotations, grids, tokens, places, names, matrix, link, best)
