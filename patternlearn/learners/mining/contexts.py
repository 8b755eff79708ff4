"""The columns about what stands beside some spans."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from patternlearn.arrays import Bools, Ints, find_sorted, mix, number_keys
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.language.words import conjunctions
from patternlearn.learners.mining.columns import (
    NEAR,
    WHOLE_SIDE,
    Column,
    Place,
    Says,
    flag_column,
    sequence,
    trait_column,
)
from patternlearn.learners.mining.traits import SILENT, Traits
from patternlearn.patterns.language import SENTENCE_END, SENTENCE_START, Element, any_of, element
from patternlearn.patterns.occurrences import LEFT, fitting_forms

_MOST_SKIPPED = 2
_FARTHEST_SHAPE = 2
_LISTS = ("unit", "job_title", "date")


class ContextReader:
    """It reads outwards as the matcher does: over articles, and with a labelled span or a number as one word."""

    def __init__(self, layers: Layers, traits: Traits, labelled: Mapping[str, Spans], reach: int) -> None:
        self._layers, self._corpus, self._traits, self._reach = layers, layers.corpus, traits, reach
        self._units = {element("label", name): spans for name, spans in labelled.items()}
        self._units[element("layer", "number")] = layers["number"]

    def columns(self, edges: Ints, side: int) -> Iterator[Column]:
        corpus, traits = self._corpus, self._traits
        is_open, words, units = np.ones(len(edges), bool), [], []
        for distance in range(1, self._reach + 1):
            for _ in range(_MOST_SKIPPED):
                is_skipped = corpus.is_skipped.take(edges - (side == LEFT), mode="clip") & ~corpus.breaks[edges]
                edges = edges + side * is_skipped
            place, token = Place(side, distance), edges - (side == LEFT)
            yield flag_column(
                place, Says.LOOK, SENTENCE_START if side == LEFT else SENTENCE_END, is_open & corpus.breaks[edges]
            )
            is_open = is_open & ~corpus.breaks[edges]
            unit, edges = self._unit_at(edges, side, is_open)
            is_word = is_open & (unit == SILENT)
            units.append(Column(place, Says.MEMBER, [unit], len(self._units), list(self._units).__getitem__))
            words.append(trait_column(place, Says.WORD, traits.lemma, corpus, token, is_word & ~self._is_name(token)))
            if distance <= _FARTHEST_SHAPE:
                yield trait_column(place, Says.LOOK, traits.shape, corpus, token, is_word)
            if distance == 1:
                yield from self._of_the_neighbour(place, token.clip(0, len(corpus) - 1), is_word)
            else:
                yield self._in_a_row(words[:], units[:])
        yield from (*words, *units)
        if self._reach > 1:
            yield self._near(words)

    def _of_the_neighbour(self, place: Place, token: Ints, is_word: Bools) -> Iterator[Column]:
        corpus = self._corpus
        yield trait_column(place, Says.LOOK, self._traits.pos, corpus, token, is_word)
        separator = any_of(element("lemma", word) for word in [",", *conjunctions(corpus.language)[:2]])
        yield flag_column(place, Says.LOOK, separator, is_word & fitting_forms(corpus, separator)[corpus.form[token]])
        for name in _LISTS:
            is_listed = self._layers[name].rows_of(Spans(token, token + 1)) >= 0
            yield flag_column(place, Says.MEMBER, element("layer", name), is_word & is_listed)

    def _unit_at(self, edges: Ints, side: int, is_open: Bools) -> tuple[Ints, Ints]:
        """Which of the units stands next to each edge, and the edge beyond that unit or else the next token."""
        unit, beyond = np.full(len(edges), SILENT), edges + side * is_open
        for number, spans in reversed(list(enumerate(self._units.values()))):
            near, far = (spans.end, spans.start) if side == LEFT else (spans.start, spans.end)
            found = find_sorted(near, edges)
            rows = np.flatnonzero(is_open & (found >= 0))
            unit[rows], beyond[rows] = number, far[found[rows]]
        return unit, beyond

    def _is_name(self, tokens: Ints) -> Bools:
        """A rare word or a place is likely a term that is not yet known, and would make a context by accident."""
        words = Spans(tokens.clip(0), tokens.clip(0) + 1)
        return (self._layers["rare"].rows_of(words) >= 0) | (self._layers["place"].rows_of(words) >= 0)

    def _is_content(self, word: Column) -> Bools:
        return np.asarray(~self._corpus.is_stop.take(word.tokens[0], mode="clip") & (word.values[0] != SILENT))

    def _in_a_row(self, words: list[Column], units: list[Column]) -> Column:
        """Several words as one condition, so that `put me on` is no costlier than `take`. The farthest has content."""
        keys, is_told = np.zeros(len(words[0].values[0]), np.int64), np.ones(len(words[0].values[0]), bool)
        for word, unit in zip(words, units, strict=True):
            keys = mix(mix(keys, word.values[0]), unit.values[0])
            is_told &= (word.values[0] != SILENT) | (unit.values[0] != SILENT)
        is_told &= self._is_content(words[-1]) | (units[-1].values[0] != SILENT)
        first, values = number_keys(keys)

        def said(value: int) -> Element:
            row = first[value]
            columns = (word if unit.values[0][row] == SILENT else unit for word, unit in zip(words, units, strict=True))
            return sequence(*(column.element(int(column.values[0][row])) for column in columns))

        place = Place(words[0].place.side, WHOLE_SIDE)
        return Column(place, Says.WORDS, [np.where(is_told, values, SILENT)], len(first), said)

    def _near(self, words: list[Column]) -> Column:
        """The content words within reach, each once."""
        near: list[Ints] = []
        for word in words:
            values = np.where(self._is_content(word), word.values[0], SILENT)
            for earlier in near:
                values[values == earlier] = SILENT
            near.append(values)
        place, tokens = Place(words[0].place.side, NEAR), [word.tokens[0] for word in words]
        return replace(words[0], place=place, values=near, tokens=tokens)
