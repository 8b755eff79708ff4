"""What can be said of a span: its words, its look, its neighbours, its document.

A cue is a hash of readable facts, such as "the word before is `mr`". It is the same in every corpus.
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from enum import IntFlag, auto
from functools import cache, cached_property, partial
from typing import cast

import numpy as np
from scipy.sparse import csr_array

from patternlearn.arrays import (
    Bools,
    Floats,
    Ints,
    Symbols,
    find_sorted,
    hash_ranges,
    ints,
    mix,
    number_keys,
    ranges,
)
from patternlearn.corpus.abbreviations import find_definitions
from patternlearn.corpus.columns import Form, Lookup
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.language.tokenizer import Gap
from patternlearn.language.words import general_frequencies

ROLES = ("meaning of all", "meaning of first", "meaning of last", "left meaning", "right meaning", "long form meaning")
"""The ways in which a word's embedding bears on a span."""


class _Usage(IntFlag):
    """How a document uses a word. Stored weights depend on the order."""

    IN_LOWER_CASE = auto()
    AS_NAME = auto()
    BEGINS_NAME = auto()
    ENDS_NAME = auto()
    AFTER_GIVEN_NAME = auto()
    BEGINS_ORGANISATION = auto()


def stable_hashes(values: Iterable[str]) -> Ints:
    return ints(map(zlib.crc32, map(str.encode, values)))


def combined(*columns: Ints | Bools) -> Ints:
    keys: Ints = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        keys = mix(keys, column.astype(np.int64))
    return keys


class Cues:
    """Cues for any spans of one corpus."""

    def __init__(self, layers: Layers, layer_names: Sequence[str]) -> None:
        self.layers = layers
        self.layer_names = layer_names
        self.corpus = layers.corpus
        self._columns: dict[str, Lookup] = {}

    @cached_property
    def _traits(self) -> dict[str, Callable[[Form], str]]:
        general = general_frequencies(self.corpus.language)
        return {
            "word": lambda form: form.word,
            "lemma": lambda form: form.lemma,
            "tag": lambda form: form.tag,
            "shape": lambda form: form.shape,
            "prefix": lambda form: form.word[:4],
            "suffix2": lambda form: form.word[-2:],
            "suffix3": lambda form: form.word[-3:],
            "suffix4": lambda form: form.word[-4:],
            "suffix6": lambda form: form.word[-6:],
            "rarity": lambda form: f"{np.log10(general.get(form.word.lower(), 1e-10)):.0f}",
            "size": lambda form: str(min(len(form.word), 6)),
        }

    def column(self, trait: str) -> Lookup:
        """A trait of every token."""
        if trait not in self._columns:
            self._columns[trait] = Lookup(stable_hashes(map(self._traits[trait], self.corpus.forms)), self.corpus.form)
        return self._columns[trait]

    def term_hashes(self, spans: Spans) -> Ints:
        return hash_ranges(self.column("word"), spans.start, spans.end)

    def _in_layers(self) -> Ints:
        """For each token, a bit for each layer that covers it."""
        bits = np.zeros(len(self.corpus), np.int64)
        for number, name in enumerate(self.layer_names[:60]):
            if name not in ("phrase", "noun_phrase", "name"):
                spans = self.layers[name]
                bits[ranges(spans.start, spans.end)[1]] |= 1 << number
        return bits

    @cached_property
    def _sentence_kind(self) -> Ints:
        """Headlines in capitals and tables of figures read differently from prose."""
        corpus = self.corpus
        sentences = corpus.sentences
        small = sentences.count(corpus.where(lambda form: form.spelling[0].islower()))
        figures = sentences.count(corpus.where(lambda form: form.spelling[0].isdigit()))
        kind: Ints = np.minimum(small, 2) * 4 + np.minimum(8 * figures // (sentences.end - sentences.start), 3)
        return kind

    def neighbour(self, spans: Spans, offset: int) -> Ints:
        """The token so far before (negative) or after each span, or -1 beyond its sentence."""
        edge = spans.start if offset < 0 else spans.end - 1
        sentence = self.corpus.sentence
        token = (edge + offset).clip(0, len(sentence) - 1)
        return np.where((token == edge + offset) & (sentence[token] == sentence[edge]), token, -1)

    def _at(self, spans: Spans) -> Callable[[Symbols, int], Ints]:
        """From a column and an offset to its value beside each span, or -1."""
        beside = cache(partial(self.neighbour, spans))

        def at(values: Symbols, offset: int) -> Ints:
            return np.where(beside(offset) >= 0, values[beside(offset)], -1)

        return cast(Callable[[Symbols, int], Ints], cache(at))

    @cached_property
    def _layer_column(self) -> Symbols:
        kinds, kind = number_keys(bits := self._in_layers())
        return Lookup(bits[kinds], kind)

    def of_context(self, spans: Spans) -> dict[str, Ints]:
        """The cues that look only at a span's neighbours."""
        at, lemma, shape, layers = self._at(spans), self.column("lemma"), self.column("shape"), self._layer_column
        cues = {"both lemmas": combined(at(lemma, -1), at(lemma, 1))}
        for name, side in (("left", -1), ("right", 1)):
            cues |= {
                f"{name} lemma": at(lemma, side),
                f"{name} lemmas": combined(at(lemma, side), at(lemma, 2 * side)),
                f"{name} second lemma": at(lemma, 2 * side),
                f"{name} shapes": combined(*(at(shape, n * side) for n in (1, 2, 3)), spans.end - spans.start == 1),
                f"{name} layers": combined(at(layers, side), at(shape, side), at(layers, 2 * side)),
            }
        return cues

    def of_head(self, spans: Spans) -> dict[str, Ints]:
        """The cues that look only at a span's last word."""
        traits = {"head": "lemma"} | {f"suffix{n}": f"suffix{n}" for n in (2, 3, 4, 6)} | {"last prefix": "prefix"}
        return {name: self.column(trait)[spans.end - 1] for name, trait in traits.items()}

    def of(self, spans: Spans) -> dict[str, Ints]:
        corpus, column, at = self.corpus, self.column, self._at(spans)
        first, last, size = spans.start, spans.end - 1, spans.end - spans.start
        single = size == 1

        def whole(values: Symbols) -> Ints:
            return hash_ranges(values, spans.start, spans.end)

        lemma, tag, shape, layers = column("lemma"), column("tag"), column("shape"), self._layer_column
        shapes, kind = whole(shape), self._sentence_kind[corpus.sentence[first]]
        exact = combined(*(self.layers[name].rows_of(spans) >= 0 for name in self.layer_names))
        cues = {
            "length": size,
            "shapes": shapes,
            "shapes in sentence": combined(shapes, kind, self.neighbour(spans, -1) < 0),
            "tags": whole(tag),
            "layers": exact,
            "layers in sentence": combined(exact, kind),
            "layers inside": whole(layers),
            "rarities": whole(Lookup(mix(column("rarity").of_form, shape.of_form), corpus.form)),
            "size": combined(shapes, column("size")[last]),
            "first": combined(lemma[first], single),
            "head word": combined(column("word")[last], single),
            "first prefix": column("prefix")[first],
            "first suffix": combined(column("suffix3")[first], single),
            "first look": combined(tag[first], shape[first], single),
            "last look": combined(tag[last], shape[last], single),
            "first layers": combined(layers[first], np.minimum(size, 3)),
            "last layers": combined(layers[last], np.minimum(size, 3)),
            "both shapes": combined(at(shape, -1), shapes, at(shape, 1)),
        }
        for name, side, edge, after in (("left", -1, first, first), ("right", 1, last, spans.end)):
            near, joint = at(lemma, side), corpus.gap.take(after, mode="wrap") == Gap.NONE
            cues |= {
                f"{name} lemma and shape": combined(near, shape[edge], joint),
                f"{name} lemma and layers": combined(near, exact),
                f"{name} joint": combined(at(tag, side), at(shape, side), tag[edge], shape[edge], joint),
                f"{name} bigram": combined(near, lemma[edge]),
                f"{name} tags": combined(at(tag, side), at(tag, 2 * side)),
                f"{name} suffix": combined(at(column("suffix3"), side), shape[edge]),
            }
        return cues | self.of_head(spans) | self.of_context(spans) | self._in_document(spans, single, exact)

    def _in_document(self, spans: Spans, single: Bools, exact: Ints) -> dict[str, Ints]:
        """What the rest of its document does with the span's first and last word."""
        corpus = self.corpus
        usage = self._usage
        opening = self.column("word")[corpus.document_bounds[corpus.document_of(spans.start)]]
        long_form = np.where(single, self._long_form[spans.start], -1)
        return {
            "long form": combined(long_form >= 0, self.column("shape")[spans.start]),
            "long form head": np.where(long_form >= 0, self.column("lemma")[long_form], -1),
            "long form suffix": np.where(long_form >= 0, self.column("suffix3")[long_form], -1),
            "first word elsewhere": combined(usage[spans.start], single, self.column("shape")[spans.start]),
            "last word elsewhere": combined(usage[spans.end - 1], single),
            "document and layers": combined(opening, exact),
        }

    @cached_property
    def _long_form(self) -> Ints:
        """For each use of an abbreviation in the document that defines it, its long form's last token; otherwise -1."""
        corpus = self.corpus
        short, long = find_definitions(corpus)
        places = corpus.document_of(np.arange(len(corpus))) << 32 | corpus.column("spelling")
        single = short.end - short.start == 1
        defined, first = np.unique(places[short.start[single]], return_index=True)
        return np.append(long.end[single][first] - 1, -1).astype(np.int32)[find_sorted(defined, places)]

    @cached_property
    def _usage(self) -> Ints:
        """For each token, the `_Usage` of its word in its document."""
        corpus = self.corpus
        document = corpus.document_of(np.arange(len(corpus)))
        _, word = number_keys(document << 32 | corpus.column("word"))
        names = self.layers["name"]
        title = corpus.where(lambda form: form.shape.startswith("Xx"))
        longer = names[(names.end - names.start > 1) & title[names.end - 1]]
        given = self.layers["given_name"].start
        places = {
            _Usage.IN_LOWER_CASE: np.flatnonzero(corpus.where(lambda form: form.spelling.islower())),
            _Usage.AS_NAME: np.flatnonzero(title & ~corpus.opens_sentence),
            _Usage.BEGINS_NAME: longer.start,
            _Usage.ENDS_NAME: longer.end - 1,
            _Usage.AFTER_GIVEN_NAME: longer.end[np.isin(longer.end - 2, given)] - 1,
            _Usage.BEGINS_ORGANISATION: longer.start[np.isin(longer.end - 1, self.layers["organisation_word"].start)],
        }
        bits = np.zeros(len(corpus), np.int8)
        for usage, tokens in places.items():
            bits[word[tokens]] |= usage.value
        return bits[word]

    @property
    def follows_given_name(self) -> Bools:
        """Whether a token's word ends a name that has a given name before it, somewhere in its document."""
        return (self._usage & _Usage.AFTER_GIVEN_NAME.value).astype(bool)

    def word_roles(self, spans: Spans) -> list[csr_array]:
        """Spans × words, for each of the `ROLES`."""
        word = self.corpus.lookup("word")
        shape = len(spans), len(self.corpus.attribute("word").values)
        rows = np.arange(len(spans))
        size = spans.end - spans.start

        def role(row: Ints, token: Ints, weight: Floats | Bools) -> csr_array:
            used = (token >= 0) & (weight > 0)
            bounds = np.append(0, np.cumsum(np.bincount(row[used], minlength=len(spans))))
            return csr_array((weight[used].astype(np.float32), word[token[used]], bounds), shape=shape)

        inner_row, inner = ranges(spans.start, spans.end)
        one = np.ones(len(spans))
        return [
            role(inner_row, inner, 1 / size[inner_row]),
            role(rows, spans.start, size > 1),
            role(rows, spans.end - 1, one),
            role(rows, self.neighbour(spans, -1), one),
            role(rows, self.neighbour(spans, 1), one),
            role(rows, self._long_form[spans.start], size == 1),
        ]
