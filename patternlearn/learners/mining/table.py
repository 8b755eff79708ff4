"""Spans laid over each other at their targets: a row for each, and a column for each thing that can be said of it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from patternlearn.arrays import Bools, hash_ranges, number_keys
from patternlearn.corpus.layers import FOR_ROLES, Layers
from patternlearn.corpus.spans import Spans
from patternlearn.learners.mining.columns import (
    INSIDE,
    NEAR,
    WHOLE_SIDE,
    Column,
    Condition,
    Place,
    Says,
    flag_column,
    sequence,
    trait_column,
)
from patternlearn.learners.mining.contexts import ContextReader
from patternlearn.learners.mining.targets import Open, Target
from patternlearn.learners.mining.traits import SILENT, Traits
from patternlearn.patterns.language import Element, Pattern, Repeat, all_of, any_of, element
from patternlearn.patterns.occurrences import LEFT, RIGHT

_TARGET = Place(INSIDE)
_NOT_LISTS = ("phrase", "noun_phrase", "name", "number", "amount", *FOR_ROLES)
_AFTER_A_GIVEN_NAME = Repeat(1, 2)


class Table:
    def __init__(
        self, layers: Layers, traits: Traits, labelled: Mapping[str, Spans], rows: Mapping[Target, Spans], reach: int
    ) -> None:
        """`reach` is how many words of context a pattern may have on a side."""
        self._layers, self._traits, self.corpus, self._reach = layers, traits, layers.corpus, reach
        self.targets = list(rows)
        spans = self.spans = Spans.concatenate(rows.values())
        self.target = np.repeat(np.arange(len(rows)), [len(part) for part in rows.values()])
        self.rows_of_target = [np.flatnonzero(self.target == number) for number in range(len(rows))]
        lemma = self.corpus.lookup("lemma")
        self.head = lemma[spans.end - 1]
        self.stem = number_keys(hash_ranges(lemma, spans.start, spans.end))[1]
        """For each row, a number that it shares with the rows that have the same lemmas."""
        self.term = number_keys(self.stem.astype(np.int64) * len(rows) + self.target)[1]
        """The same, within one target."""
        reader = ContextReader(layers, traits, labelled, reach)
        self.columns = [*self._inside(), *reader.columns(spans.start, LEFT), *reader.columns(spans.end, RIGHT)]

    def __len__(self) -> int:
        return len(self.target)

    def _where(self, of_targets: list[bool]) -> Bools:
        return np.array(of_targets, bool)[self.target]

    def _inside(self) -> Iterator[Column]:
        traits, spans, corpus = self._traits, self.spans, self.corpus
        has_open = {part: self._where([target.open == part for target in self.targets]) for part in Open}
        token = np.where(has_open[Open.FIRST_WORD], spans.start, spans.end - 1)
        is_whole, is_added_word = has_open[Open.WHOLE], has_open[Open.FIRST_WORD] | has_open[Open.LAST_WORD]
        is_one_token = is_added_word | (is_whole & (spans.end - spans.start == 1))
        is_phrase = is_whole & self._where([target.elements != (Element(),) for target in self.targets])
        yield trait_column(_TARGET, Says.WORD, traits.head, corpus, token, is_phrase)
        yield trait_column(_TARGET, Says.WORD, traits.lemma, corpus, token, is_added_word)
        for ending in traits.endings:
            yield trait_column(_TARGET, Says.AFFIX, ending, corpus, token, is_phrase)
            suffix = ending._replace(kind="suffix")
            yield trait_column(_TARGET, Says.AFFIX, suffix, corpus, token, is_phrase & is_one_token)
        for trait in (traits.pos, traits.shape):
            yield trait_column(_TARGET, Says.LOOK, trait, corpus, token, is_one_token)
        described = Spans(np.where(is_added_word, token, spans.start), token + 1)
        for name in self._layers.nameable:
            if name not in _NOT_LISTS:
                is_listed = (is_whole | is_added_word) & (self._layers[name].rows_of(described) >= 0)
                yield flag_column(
                    _TARGET, Says.LOOK if name == "rare" else Says.MEMBER, element("layer", name), is_listed
                )
        yield self._of_two_shapes(is_whole & (spans.end - spans.start == 2))
        yield self._of_full_names(is_whole & ~is_one_token)

    def _of_two_shapes(self, is_told: Bools) -> Column:
        shape, spans = self._traits.shape, self.spans
        first, last = (shape.of_form[self.corpus.form[tokens]] for tokens in (spans.start, spans.end - 1))
        rows, values = number_keys(first.astype(np.int64) * len(shape.values) + last)
        values = np.where(is_told & (first != SILENT) & (last != SILENT), values, SILENT)

        def said(value: int) -> Element:
            return sequence(*(element("shape", shape.values[shapes[rows[value]]]) for shapes in (first, last)))

        return Column(_TARGET, Says.LOOK, [values], len(rows), said)

    def _of_full_names(self, is_told: Bools) -> Column:
        spans = self.spans
        opens_so = self._layers["given_name"].rows_of(Spans(spans.start, spans.start + 1)) >= 0
        is_short = spans.end - spans.start <= 1 + _AFTER_A_GIVEN_NAME.most
        said = sequence(element("layer", "given_name"), Element(repeat=_AFTER_A_GIVEN_NAME))
        return flag_column(_TARGET, Says.MEMBER, said, is_told & opens_so & is_short)

    def is_wording(self, column: Column, value: int) -> bool:
        """Whether a condition names words next to the target, one of them a word of content."""
        if column.says == Says.WORD and column.place.distance == 1:
            return self._traits.is_content_lemma(value)
        return column.says == Says.WORDS

    def pattern(self, target: int, conditions: Sequence[Condition]) -> Pattern:
        said: dict[Place, list[Element]] = {}
        for column, values in conditions:
            said.setdefault(column.place, []).append(any_of(map(column.element, values)))
        elements = list(self.targets[target].elements)
        number = 0 if self.targets[target].open == Open.FIRST_WORD else -1
        elements[number] = all_of([elements[number], *said.get(_TARGET, [])])
        left, right = (self._context(side, said) for side in (LEFT, RIGHT))
        return Pattern(left[::-1], tuple(elements), right)

    def _context(self, side: int, said: Mapping[Place, list[Element]]) -> tuple[Element, ...]:
        """Read outwards. A word that nothing is said of is any word."""
        if words := said.get(Place(side, WHOLE_SIDE)):
            return tuple(words[0].inner)
        if word := said.get(Place(side, NEAR)):
            return Element(repeat=Repeat(0, self._reach - 1)), *word
        farthest = max((place.distance for place in said if place.side == side), default=0)
        return tuple(all_of(said.get(Place(side, distance), [])) for distance in range(1, farthest + 1))
