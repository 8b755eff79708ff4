"""Matching a relation's pattern. The matcher walks its contexts, from the spans that could be its ends."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from patternlearn.arrays import Bools, Ints, find_sorted, ranges
from patternlearn.patterns.language import LIST, Element, Pattern
from patternlearn.patterns.link_language import Elements, LinkPattern
from patternlearn.patterns.linkable import Linkable, Links
from patternlearn.patterns.matcher import is_looked_up
from patternlearn.patterns.occurrences import LEFT, RIGHT


class LinkMatcher:
    def __init__(self, linkable: Linkable) -> None:
        self.linkable, self._matcher, self._spans = linkable, linkable.matcher, linkable.spans
        self._is_read = np.ones(len(self._spans), bool)
        self._has_element: dict[Element, Bools] = {}
        self._fits_target: dict[Elements, Bools] = {}

    def within(self, links: Links) -> Self:
        """A matcher for just the sentences of these links."""
        matcher = copy(self)
        matcher._is_read = np.isin(self.linkable.sentence, self.linkable.sentence[links.first])
        return matcher

    def match(self, pattern: LinkPattern) -> Links:
        """In order. Where an end stands in a list, the context may be that of the list, and each span gets a link."""
        skips = not pattern.strict
        is_possible = self._in_sentences_with([part for context in pattern.contexts for part in context])
        is_possible &= self._is_read
        if not is_possible.any():
            return Links.concatenate([])
        fits = [self._fitting(target) & is_possible for target in pattern.targets]
        if len(fits) == 1:
            earlier = later = np.flatnonzero(fits[0])
        else:
            earlier, later = self._across(pattern.contexts[1], fits[0], fits[1], skips)
        is_kept = self._have_context(pattern.contexts[0][::-1], earlier, LEFT, skips)
        earlier, later = earlier[is_kept], later[is_kept]
        links = Links(later, earlier) if pattern.is_reversed else Links(earlier, later)
        return links[self._have_context(pattern.contexts[-1], later, RIGHT, skips)].distinct()

    def _fitting(self, target: Elements) -> Bools:
        if target not in self._fits_target:
            match target:
                case [Element([], (1, 1, "count"), [], [])]:
                    fits = np.ones(len(self._spans), bool)
                case [Element([("label", name)], (1, 1, "count"), [], [])]:
                    fits = self.linkable.has_label(name)
                case _:
                    fits = self._matcher.match(Pattern((), target, (), strict=True)).rows_of(self._spans) >= 0
            self._fits_target[target] = fits
        return self._fits_target[target]

    def _in_sentences_with(self, sequence: Sequence[Element]) -> Bools:
        """For each span, whether its sentence has all the words that a sequence needs. It spares most walks."""
        has_all = np.ones(len(self._spans), bool)
        for part in sequence:
            if part.takes_room and not part.is_a_negation and (part.constraints or part.groups):
                has_all &= self._in_sentences_with_one(part.once if part.repeat == LIST else part)
                if not has_all.any():
                    break
        return has_all

    def _in_sentences_with_one(self, part: Element) -> Bools:
        if part not in self._has_element:
            if part.is_a_group and not is_looked_up(part.once):
                has_it = np.logical_or.reduce([self._in_sentences_with(option) for option in part.groups[0]])
            else:
                corpus = self.linkable.corpus
                in_sentence = np.zeros(len(corpus.sentences), bool)
                in_sentence[corpus.sentence[self._matcher.occurrences(part.once).spans().start]] = True
                has_it = in_sentence[self.linkable.sentence]
            self._has_element[part] = has_it
        return self._has_element[part]

    def _across(self, between: Elements, fits_earlier: Bools, fits_later: Bools, skips: bool) -> tuple[Ints, Ints]:
        """The pairs of spans, or of members of their lists, that have this between them."""
        linkable, spans = self.linkable, self._spans
        is_in_a_fitting_list = np.zeros(len(spans), bool)
        is_in_a_fitting_list[linkable.list_first[fits_earlier]] = True
        origins = np.flatnonzero(is_in_a_fitting_list[linkable.list_first])
        rows, places = self._matcher.walk(between, spans.end[origins], RIGHT, skips)
        if skips:
            skipping, places = self._matcher.skip(places, RIGHT)
            rows = rows[skipping]
        near, far = origins[rows], find_sorted(spans.start, places)
        is_pair = (far >= 0) & (linkable.sentence[near] == linkable.sentence[far])
        near, far = near[is_pair], far[is_pair]
        # In `Dallas, Texas` the ends are the list's own members.
        has_lists = linkable.list_first[near] != linkable.list_first[far]
        rows, earlier = ranges(np.where(has_lists, linkable.list_first[near], near), near + 1)
        far = far[rows]
        rows, later = ranges(far, np.where(has_lists[rows], linkable.list_last[far], far) + 1)
        earlier, is_reached = earlier[rows], (later == far[rows]) | ~linkable.opens_a_clause[later]
        is_kept = is_reached & fits_earlier[earlier] & fits_later[later]
        return earlier[is_kept], later[is_kept]

    def _have_context(self, context: Elements, ends: Ints, side: int, skips: bool) -> Bools:
        """Which spans have it on that side of them, or of a member of their list that stands on that side."""
        if not context:
            return np.ones(len(ends), bool)
        linkable = self.linkable
        if side == LEFT:
            rows, members = ranges(np.where(linkable.opens_a_clause[ends], ends, linkable.list_first[ends]), ends + 1)
        else:
            rows, members = ranges(ends, linkable.list_last[ends] + 1)
        places = (self._spans.start if side == LEFT else self._spans.end)[members]
        has_it = np.zeros(len(ends), bool)
        has_it[rows[self._matcher.leads_on(context, places, side, skips=skips)]] = True
        return has_it
