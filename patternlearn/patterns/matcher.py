"""The one matcher. It starts from a pattern's rarest element and extends all its occurrences together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import Self, TypeVar

import numpy as np

from patternlearn.arrays import Bools, Ints, Postings, distinct, ints, ranges
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans, runs
from patternlearn.patterns.language import LIST, ONCE, RUN, Element, Pattern, Repeat, element
from patternlearn.patterns.lists import with_list_as_context, written_out
from patternlearn.patterns.occurrences import (
    LEFT,
    RIGHT,
    Occurrences,
    OtherTokens,
    SpanSet,
    TokenSet,
    fitting_forms,
    phrase_spans,
    several_words,
)

Steps = tuple[Ints, Ints]
"""Rows of the places that a walk began at, and the places that it reached from each."""

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST_REMEMBERED = 2000
_NOWHERE = Spans(ints(), ints())


class Matcher:
    """Matches in one corpus under one labelling, neither of which ever changes."""

    def __init__(self, corpus: Corpus, layers: Layers | None = None) -> None:
        self.corpus = corpus
        self.layers = layers or Layers(corpus)
        self.labelled: Mapping[str, Spans] = {}
        self._by_last_form: dict[str, Postings] = {}
        self._matches: dict[Pattern, Spans] = {}
        self._matches_with_labels: dict[Pattern, Spans] = {}
        self.is_read: Bools | None = None
        self._fixed: dict[Element, Occurrences] = {}
        self._label_dependent: dict[Element, Occurrences] = {}

    def with_labels(self, labelled: Mapping[str, Spans]) -> Self:
        """A matcher for which each `<Label>` stands at these sorted spans. It shares all look-ups that name none."""
        matcher = copy(self)
        matcher.labelled, matcher._label_dependent, matcher._matches_with_labels = labelled, {}, {}
        return matcher

    def within(self, is_read: Bools) -> Self:
        """A matcher for just the sentences of these tokens."""
        matcher = copy(self)
        matcher.is_read, matcher._matches, matcher._matches_with_labels = is_read, {}, {}
        return matcher

    def match(self, pattern: Pattern) -> Spans:
        """Every span that the target covers, in order. They may overlap."""
        known = self._matches_with_labels if pattern.labels else self._matches
        if (spans := known.get(pattern)) is None:
            spans = _remembered(known, pattern, self._match(pattern))
        return spans

    def match_any(self, patterns: Iterable[Pattern]) -> Spans:
        return Spans.concatenate(map(self.match, patterns)).distinct()

    def _match(self, pattern: Pattern) -> Spans:
        pattern = with_list_as_context(pattern, self.corpus.language)
        skips, number = not pattern.strict, self._anchor(pattern)
        sides = {LEFT: pattern.left[::-1], RIGHT: pattern.right}
        if 0 <= (in_target := number - len(pattern.left)) < len(pattern.target):
            spans = self._around(pattern.target, in_target, self.is_read)
        else:
            side = LEFT if in_target < 0 else RIGHT
            distance = -in_target - 1 if side == LEFT else in_target - len(pattern.target)
            spans = self._targets_beside(sides.pop(side), distance, pattern.target[::-side], -side, skips)
        for side, context in sides.items():
            spans = spans[self.leads_on(context, spans.start if side == LEFT else spans.end, side, skips=skips)]
        spans = spans.distinct()
        if skips and pattern.takes_any_word:
            spans = spans[self.corpus.is_word[spans.start] & ~self.corpus.is_skipped[spans.start]]
        return spans[self.corpus.keeps_units_whole(spans)]

    def _anchor(self, pattern: Pattern) -> int:
        """The rarest of the elements that are simply looked up, or else of those in the target."""
        elements, first = pattern.elements, len(pattern.left)
        numbers = [n for n, part in enumerate(elements) if is_looked_up(part) and not part.is_a_negation]
        numbers = numbers or [first + n for n, part in enumerate(pattern.target) if part.takes_room]
        return min(numbers, key=lambda number: self.occurrences(elements[number]).size)

    def _anchors(self, part: Element, is_read: Bools | None) -> Spans:
        spans = self.occurrences(part).spans()
        return spans if is_read is None else spans[is_read[spans.start]]

    def _around(self, sequence: Sequence[Element], anchor: int, is_read: Bools | None = None) -> Spans:
        """The spans of a sequence, from one of its elements."""
        spans = self._anchors(sequence[anchor], is_read)
        rows, end = self.walk(sequence[anchor + 1 :], spans.end, RIGHT, None)
        origins, start = self.walk(sequence[:anchor][::-1], spans.start[rows], LEFT, None)
        return Spans(start, end[origins])

    def _targets_beside(
        self, context: Sequence[Element], anchor: int, target: Sequence[Element], inwards: int, skips: bool
    ) -> Spans:
        """From an element of a context. The context is read away from the target, and the target away from it."""
        spans = self._anchors(context[anchor], self.is_read)
        outer, places = (spans.start, spans.end)[::inwards]
        places = places[self.leads_on(context[anchor + 1 :], outer, -inwards, skips=skips)]
        for part in reversed(context[:anchor]):
            places = distinct(self.step(part, places, inwards, skips=skips)[1])
        if skips:
            places = self.skip(places, inwards)[1]
        rows, beyond = self.walk(target, places, inwards, None)
        return Spans(*(places[rows], beyond)[::inwards])

    def leads_on(self, context: Sequence[Element], places: Ints, direction: int, *, skips: bool) -> Bools:
        """At which places a context begins. Walks that meet go on as one, so gaps do not multiply the work."""
        trail = []
        for part in context:
            rows, beyond = self.step(part, places, direction, skips=skips)
            merged: Ints | slice = slice(None)
            size, places = len(places), beyond
            if len(places) > size:
                places, merged = np.unique(places, return_inverse=True)
            trail.append((size, rows, merged))
        arrives = np.ones(len(places), bool)
        for size, rows, merged in reversed(trail):
            arrived, arrives = rows[arrives[merged]], np.zeros(size, bool)
            arrives[arrived] = True
        return arrives

    def step(self, part: Element, places: Ints, direction: int, *, skips: bool | None = False) -> Steps:
        """Over one element, within the sentence. `skips` is whether articles are stepped over, or None in a target."""
        if not len(places):
            return ints(), ints()
        if is_looked_up(part) or part.is_edge:
            return self._step_once(part, places, direction, skips)
        if part.repeat == LIST:
            return self.walk(written_out(part, self.corpus.language)[::direction], places, direction, skips)
        if part.repeat == ONCE:
            return _joined([self.walk(option[::direction], places, direction, skips) for option in part.groups[0]])
        if part.once == Element():
            return self._step_over_gap(part.repeat, places, direction, skips)
        reached = [(np.arange(len(places)), places)]
        for _ in range(part.repeat.most):
            origins, places = reached[-1]
            rows, beyond = self.step(part.once, places, direction, skips=skips)
            reached.append(_joined([(origins[rows], beyond)]))
            if not len(rows) and len(reached) > part.repeat.least:
                break
        return _joined(reached[part.repeat.least :])

    def _step_over_gap(self, repeat: Repeat, places: Ints, direction: int, skips: bool | None) -> Steps:
        """All its lengths at once. Words that are stepped over do not count towards the most."""
        corpus = self.corpus
        if skips:
            counted = corpus.unskipped_before
            furthest = np.searchsorted(
                counted, counted[places] + direction * repeat.most, "left" if direction == RIGHT else "right"
            )
            furthest -= direction == LEFT
        else:
            furthest = places + direction * repeat.most
        edges = corpus.sentences.end if direction == RIGHT else corpus.sentences.start
        edge = np.where(corpus.breaks[places], places, edges[corpus.sentence.take(places, mode="clip")])
        longest = np.minimum(abs(furthest - places), abs(edge - places))
        rows, lengths = ranges(np.full(len(places), repeat.least), np.maximum(longest + 1, repeat.least))
        return rows, places[rows] + direction * lengths

    def _step_once(self, part: Element, places: Ints, direction: int, skips: bool | None) -> Steps:
        origins, places = self.skip(places, direction) if skips else (np.arange(len(places)), places)
        at_edge = self.corpus.breaks[places]
        if part.is_edge:
            return origins[at_edge], places[at_edge]
        rows = np.flatnonzero(~at_edge)
        found, beyond = self.occurrences(part).step(places[rows], direction)
        steps = origins[rows[found]], beyond
        # `!no [X]` also holds where nothing at all stands before the target.
        holds_at_edge = part.is_a_negation and skips is not None
        return _joined([steps, (origins[at_edge], places[at_edge])]) if holds_at_edge else steps

    def walk(self, sequence: Sequence[Element], places: Ints, direction: int, skips: bool | None) -> Steps:
        origins: Ints = np.arange(len(places))
        for part in sequence:
            rows, beyond = self.step(part, places, direction, skips=skips)
            steps = origins[rows], beyond
            origins, places = _joined([steps]) if len(rows) > len(places) else steps
        return origins, places

    def skip(self, places: Ints, direction: int) -> Steps:
        """The places themselves, and those reached over articles and quotation marks."""
        reached = [(np.arange(len(places)), places)]
        while len(reached[-1][0]):
            rows, places = reached[-1]
            beside = self.corpus.is_skipped.take(places - (direction == LEFT), mode="clip")
            going = np.flatnonzero(beside)
            going = going[~self.corpus.breaks[places[going]]]
            reached.append((rows[going], places[going] + direction))
        return np.concatenate([rows for rows, _ in reached]), np.concatenate([places for _, places in reached])

    def occurrences(self, part: Element) -> Occurrences:
        """Of an element that takes room."""
        if (found := self._fixed.get(part) or self._label_dependent.get(part)) is None:
            names_a_label = any(kind == "label" for kind, _ in part.all_constraints())
            found = _remembered(self._label_dependent if names_a_label else self._fixed, part, self._find(part))
        return found

    def _find(self, part: Element) -> Occurrences:
        corpus = self.corpus
        if part.repeat == RUN:
            return SpanSet(runs(fitting_forms(corpus, part.once)[corpus.form], corpus.breaks))
        if part.repeat != ONCE:
            return SpanSet(self._around(written_out(part, corpus.language), 0).distinct())
        if key := several_words(part, corpus.language):
            return SpanSet(phrase_spans(corpus, part, key))
        if part.is_one_token and not any(several_words(inner, corpus.language) for inner in _nested(part)):
            return TokenSet(corpus, fitting_forms(corpus, part))
        match part:
            case Element([("layer", name)], _, [], []):
                return SpanSet(self.layers[name])
            case Element([("label", name)], _, [], []):
                return SpanSet(self.labelled.get(name, _NOWHERE))
            case Element([], _, [options], []):
                anchors = ([inner.takes_room for inner in option].index(True) for option in options)
                return SpanSet(Spans.concatenate(map(self._around, options, anchors)).distinct())
            case Element([], _, [], exclusions) if exclusions:
                excluded = Spans.concatenate(self.occurrences(each).spans() for each in exclusions)
                return OtherTokens(~excluded.covers(len(corpus)))
        return SpanSet(self._meeting_all(part))

    def _meeting_all(self, part: Element) -> Spans:
        """The spans of the rarest condition that meet the others too. One on the head tests the last token."""
        conditions = [*(Element((one,)) for one in part.constraints), *(Element(groups=(one,)) for one in part.groups)]
        on_head = [condition for condition in conditions if _is_about_the_head(condition)]
        on_whole = [condition for condition in conditions if condition not in on_head] or on_head or [Element()]
        rarest, *others = sorted(on_whole, key=lambda condition: self.occurrences(condition).size)
        spans = self.occurrences(rarest).spans()
        if on_head and rarest == element("layer", "phrase"):
            forms = np.flatnonzero(fitting_forms(self.corpus, on_head[0]))
            spans = spans[self._ending_in("phrase").rows(forms)]
        for condition in others:
            if condition.is_one_token:
                spans = spans[self.occurrences(condition).holds(spans)]
        for condition in on_head:
            spans = spans[self.occurrences(condition).holds(Spans(spans.end - 1, spans.end))]
        # The binary searches come last, and in order, when they are fewest and quickest.
        spans = spans.distinct()
        for condition in others:
            if not condition.is_one_token:
                spans = spans[self.occurrences(condition).holds(spans)]
        for excluded in part.exclusions:
            tested = Spans(spans.end - 1, spans.end) if _is_about_the_head(excluded) else spans
            spans = spans[~self.occurrences(excluded).covers(tested)]
        return spans

    def _ending_in(self, layer: str) -> Postings:
        """A layer's spans by the form of their last token. Hundreds of patterns ask about the endings of phrases."""
        if layer not in self._by_last_form:
            last_forms = self.corpus.form[self.layers[layer].end - 1]
            self._by_last_form[layer] = Postings(last_forms, len(self.corpus.forms))
        return self._by_last_form[layer]


def _remembered(known: dict[Key, Value], key: Key, value: Value) -> Value:
    """A long sitting tries patterns without end, so now and then all are forgotten."""
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known[key] = value
    return value


@lru_cache(maxsize=1 << 14)
def is_looked_up(part: Element) -> bool:
    """Whether its spans are found once for the whole corpus. Any other element is walked through, piece by piece."""
    if part.is_edge or part.repeat not in (ONCE, RUN):
        return False
    if part.repeat == RUN or not part.is_a_group:
        return True
    return all(
        len(option) == 1 and is_looked_up(option[0]) and not option[0].is_a_negation for option in part.groups[0]
    )


def _nested(part: Element) -> Iterator[Element]:
    yield part
    for inner in part.inner:
        yield from _nested(inner)


def _is_about_the_head(part: Element) -> bool:
    kinds = {kind for kind, _ in part.all_constraints()}
    return part.is_one_token and bool(kinds) and kinds <= {"head", "ending"}


def _joined(parts: Sequence[Steps]) -> Steps:
    """Each pair of an origin and a place once."""
    pairs = distinct(np.concatenate([origins.astype(np.int64) << 32 | places for origins, places in parts]))
    return pairs >> 32, pairs & 0xFFFFFFFF
