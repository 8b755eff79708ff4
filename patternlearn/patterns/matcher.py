"""The one matcher. It starts from a pattern's rarest element and extends all its occurrences together."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn.arrays import Bools, Ints, Postings, ints, join
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.phrases import PhraseFinder, PhraseTrie
from patternlearn.corpus.spans import Spans, runs
from patternlearn.language.folding import fold_case
from patternlearn.language.stored_keys import current_key
from patternlearn.language.tokenizer import normal_word
from patternlearn.patterns.language import Constraint, Element, Pattern

LEFT, RIGHT = -1, 1


class TokenSet:
    """An element that is one token long."""

    def __init__(self, corpus: Corpus, forms: Bools) -> None:
        self.corpus = corpus
        self.forms = forms
        self.size = int(corpus.form_counts[forms].sum())

    def spans(self) -> Spans:
        positions = self.corpus.positions(np.flatnonzero(self.forms))
        return Spans(positions, positions + 1)

    def step(self, places: Ints, direction: int) -> tuple[Ints, Ints]:
        """Which places have the element next to them, and the places on its far side."""
        rows = np.flatnonzero(self.forms[self.corpus.form[places - (direction == LEFT)]])
        return rows, places[rows] + direction


class SpanSet:
    """An element of any length."""

    def __init__(self, spans: Spans) -> None:
        self._spans = spans
        self.size = len(spans)

    def spans(self) -> Spans:
        return self._spans

    @cached_property
    def _by_end(self) -> Spans:
        return self._spans[np.argsort(self._spans.end, kind="stable")]

    @cached_property
    def _is_edge(self) -> Bools:
        """For each place and one more, whether a span begins or ends there. It spares most of the binary searches."""
        is_edge = np.zeros(self._spans.end.max(initial=0) + 2, bool)
        is_edge[self._spans.start] = is_edge[self._spans.end] = True
        return is_edge

    def step(self, places: Ints, direction: int) -> tuple[Ints, Ints]:
        likely = np.flatnonzero(self._is_edge.take(places, mode="clip"))
        near, far = (
            (self._spans.start, self._spans.end) if direction == RIGHT else (self._by_end.end, self._by_end.start)
        )
        rows, found = join(places[likely], near)
        return likely[rows], far[found]


class Matcher:
    """Matches in one corpus under one labelling, neither of which ever changes."""

    def __init__(self, corpus: Corpus, layers: Layers | None = None) -> None:
        self.corpus = corpus
        self.layers = layers or Layers(corpus)
        self._labelled: Mapping[str, Spans] = {}
        self._by_last_form: dict[str, Postings] = {}
        self._fixed: dict[Element, TokenSet | SpanSet] = {}
        self._label_dependent: dict[Element, TokenSet | SpanSet] = {}

    def with_labels(self, labelled: Mapping[str, Spans]) -> Self:
        """A matcher for which each `<Label>` stands at these sorted spans. It shares all look-ups that name none."""
        matcher = copy(self)
        matcher._labelled, matcher._label_dependent = labelled, {}
        return matcher

    def match(self, pattern: Pattern) -> Spans:
        """Every span that the target covers, in order. They may overlap."""
        elements = pattern.elements
        first, last = len(pattern.left), len(pattern.left) + len(pattern.target)
        anchor = min((n for n, part in enumerate(elements) if part.takes_room), key=lambda n: self._size(elements[n]))
        if not self._size(elements[anchor]):
            return Spans(ints(), ints())
        spans = self.occurrences(elements[anchor]).spans()
        # Rows: the left and right ends of what has matched so far, then the target's start and end.
        state = np.stack([spans.start, spans.end, spans.start, spans.end])
        walk = [(n, RIGHT) for n in range(anchor + 1, len(elements))] + [(n, LEFT) for n in reversed(range(anchor))]
        for number, direction in walk:
            if not state.shape[1]:
                break
            side = int(direction == RIGHT)
            in_target = first <= number < last
            entering = in_target and not first <= number - direction < last
            origins, places = np.arange(state.shape[1]), state[side]
            if not pattern.strict and (entering or not in_target):
                origins, places = self.skip(places, direction)
            rows, beyond = self.step(elements[number], places, direction)
            state = state.take(origins[rows], axis=1)
            if entering:
                state[3 - side] = places[rows]
            state[side] = places = beyond
            if in_target:
                state[2 + side] = places
            if elements[number].repeat == "?":
                # Or each optional element in a row could double the rows.
                state = np.unique(state, axis=1)
        spans = Spans(state[2], state[3]).distinct()
        return spans[self.corpus.keeps_units_whole(spans)]

    def step(self, element: Element, places: Ints, direction: int) -> tuple[Ints, Ints]:
        """Which places have the element next to them within their sentence, and the places on its far side."""
        at_edge = self.corpus.breaks[places]
        rows = np.flatnonzero(at_edge if element.is_edge else ~at_edge)
        if element.is_edge:
            return rows, places[rows]
        found, beyond = self.occurrences(element).step(places[rows], direction)
        if element.repeat == "?":
            return np.concatenate([np.arange(len(places)), rows[found]]), np.concatenate([places, beyond])
        return rows[found], beyond

    def skip(self, places: Ints, direction: int) -> tuple[Ints, Ints]:
        """The places themselves, and those reached over articles and quotation marks, with the row of each."""
        reached = [(np.arange(len(places)), places)]
        while len(reached[-1][0]):
            rows, places = reached[-1]
            beside = self.corpus.is_skipped.take(places - (direction == LEFT), mode="clip")
            going = np.flatnonzero(beside)
            going = going[~self.corpus.breaks[places[going]]]
            reached.append((rows[going], places[going] + direction))
        return np.concatenate([rows for rows, _ in reached]), np.concatenate([places for _, places in reached])

    def occurrences(self, element: Element) -> TokenSet | SpanSet:
        known = self._label_dependent if any(kind == "label" for kind, _ in element.constraints) else self._fixed
        if element not in known:
            known[element] = self._find(element)
        return known[element]

    def _size(self, element: Element) -> int:
        return self.occurrences(element).size

    def _find(self, element: Element) -> TokenSet | SpanSet:
        corpus = self.corpus
        if key := _unspaced_words(element):
            return SpanSet(PhraseFinder(corpus, fuzzy=False).find(PhraseTrie([key])).spans.distinct())
        tests = [self._forms(part) for part in element.constraints if part.kind not in ("label", "layer")]
        forms = np.logical_and.reduce([np.ones(len(corpus.forms), bool), *tests])
        layers = [
            self.layers[value] if kind == "layer" else self._labelled.get(value, Spans(ints(), ints()))
            for kind, value in element.constraints
            if kind in ("label", "layer")
        ]
        if not layers:
            return (
                SpanSet(runs(forms[corpus.form], corpus.breaks)) if element.repeat == "+" else TokenSet(corpus, forms)
            )
        spans = layers[0]
        for layer in layers[1:]:
            smaller, larger = sorted((spans, layer), key=len)
            spans = smaller[larger.rows_of(smaller) >= 0]
        if tests and len(layers) == 1 and Constraint("layer", "phrase") in element.constraints:
            spans = spans[np.sort(self._ending_in("phrase").rows(np.flatnonzero(forms)))]
        elif tests:
            spans = spans[forms[corpus.form[spans.end - 1]]]
        if any(kind not in ("label", "layer", "head") for kind, _ in element.constraints):
            spans = spans[spans.end - spans.start == 1]
        return SpanSet(spans)

    def _ending_in(self, layer: str) -> Postings:
        """A layer's spans by the form of their last token. Hundreds of patterns ask about the endings of phrases."""
        if layer not in self._by_last_form:
            last_forms = self.corpus.form[self.layers[layer].end - 1]
            self._by_last_form[layer] = Postings(last_forms, len(self.corpus.forms))
        return self._by_last_form[layer]

    def _forms(self, constraint: Constraint) -> Bools:
        kind, value = constraint
        kind = "word" if kind == "head" else kind
        if kind in ("prefix", "suffix"):
            return self.corpus.attribute("word").with_affix(fold_case(value), at_end=kind == "suffix")
        if kind in ("word", "lemma"):
            value = normal_word(value if kind == "word" else fold_case(value), self.corpus.language)
        attribute = self.corpus.attribute(kind)
        same: Bools = attribute.of_form == attribute.numbers.get(value, -1)
        return same


def _unspaced_words(element: Element) -> str:
    """The term key of an element that is written as one word and is several tokens, as `头疼` is. Otherwise nothing."""
    match element.constraints:
        case [("word" | "lemma", value)] if " " not in value and " " in (key := current_key(value)):
            return key
    return ""
