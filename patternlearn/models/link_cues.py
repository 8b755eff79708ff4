"""What can be said of a link: how its ends lie, the words between and around them, and their meanings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from patternlearn.arrays import Bools, Floats, Ints, hash_ranges, mix, number_keys, ranges
from patternlearn.corpus.encoder import Embeddings
from patternlearn.models.cues import combined, stable_hashes
from patternlearn.models.link_zones import FAR, Spot, Stretches, Symbols, Zone, Zones
from patternlearn.models.span_model import embedded_words
from patternlearn.patterns.linkable import Links
from patternlearn.tuning import CueScale

LAYOUT, BETWEEN, AROUND, SENTENCE, TERMS = LINK_FEATURES = ("Layout", "Between", "Around", "Sentence", "Terms")
LINK_MEANINGS = {
    LAYOUT: "the order of its ends, their distance, and the other spans",
    BETWEEN: "the words between its ends",
    AROUND: "the words next to it",
    SENTENCE: "the rest of its sentence",
    TERMS: "the terms at its ends",
}
_FEATURE_OF_MEANING = (SENTENCE, BETWEEN, AROUND, TERMS, TERMS)
"""For each of `DescribedLinks.word_roles`."""
_GAP_LIMITS = (1, 3, 6, 10, 15, 25)
_MANY_SPANS = 2
_FEATURE_OF_SPOT = {
    Spot.JUST_BEFORE: AROUND,
    Spot.JUST_AFTER: AROUND,
    Spot.OPENING: BETWEEN,
    Spot.CLOSING: BETWEEN,
}


class _Cues(NamedTuple):
    """Some links have several of one name, and some have none."""

    name: str
    feature: str
    scale: float
    link: Ints
    value: Ints


@dataclass(frozen=True, eq=False)
class CueMatrix:
    cells: csr_array
    """Links × cues."""
    keys: Ints
    feature: Ints
    """For each cue, its number among `LINK_FEATURES`."""


class DescribedLinks:
    def __init__(self, symbols: Symbols, links: Links, embeddings: Embeddings) -> None:
        self.symbols, self.links, self.embeddings = symbols, links, embeddings
        self.zones: Zones = symbols.zones(links)
        self._linkable, self._is_reversed = symbols.linkable, links.first > links.second
        self._sentence = Zone(self.zones.before.last(2 * FAR).start, self.zones.after.first(2 * FAR).end)

    @cached_property
    def cues(self) -> CueMatrix:
        parts = [*self._of_layout(), *self._of_words(), *self._of_terms()]
        names = stable_hashes(part.name for part in parts).tolist()
        keys = np.concatenate([mix(part.value, name << 20) for part, name in zip(parts, names, strict=True)])
        first, column = number_keys(keys)
        part_of_cue = np.searchsorted(np.cumsum([len(part.link) for part in parts]), first, "right")
        places = np.concatenate([part.link for part in parts]), column
        cells = csr_array((np.ones(len(keys), np.float32), places), shape=(len(self.links), len(first)))
        # A word counts once, however often it stands in a zone.
        cells.data = np.array([part.scale for part in parts], np.float32)[part_of_cue][cells.indices]
        feature = np.array([LINK_FEATURES.index(part.feature) for part in parts])[part_of_cue]
        return CueMatrix(cells, keys[first], feature)

    def _each(self, name: str, feature: str, *columns: Ints | Bools, scale: float = CueScale.PLACED) -> _Cues:
        return _Cues(name, feature, scale, np.arange(len(self.links)), combined(*columns))

    def _of_layout(self) -> Iterator[_Cues]:
        linkable, links, is_reversed = self._linkable, self.links, self._is_reversed
        before, between, after = self.zones
        ends = links.earlier, links.later

        def rivals(zone: Zone, end: Ints) -> Ints:
            return self.symbols.spans_in(zone, linkable.label[end]).clip(max=_MANY_SPANS)

        yield self._each("order", LAYOUT, is_reversed)
        yield self._each("gap", LAYOUT, is_reversed, _magnitude(between.size + 1))
        for limit in _GAP_LIMITS:
            rows = np.flatnonzero(between.size <= limit)
            yield _Cues(f"gap up to {limit}", LAYOUT, CueScale.PLACED, rows, np.zeros_like(rows))
        yield self._each("length", LAYOUT, _magnitude(after.end - before.start))
        yield self._each("one list", LAYOUT, linkable.list_first[ends[0]] == linkable.list_first[ends[1]])
        in_lists = [edge[end] != end for end in ends for edge in (linkable.list_first, linkable.list_last)]
        yield self._each("lists", LAYOUT, is_reversed, *in_lists)
        yield self._each("spans between", LAYOUT, is_reversed, self.symbols.spans_in(between).clip(max=_MANY_SPANS + 1))
        for name, zone in zip(Zones._fields, self.zones, strict=True):
            yield self._each(f"rivals {name}", LAYOUT, is_reversed, *(rivals(zone, end) for end in ends))
        for name, end in (("first", links.first), ("second", links.second)):
            yield self._each(f"rivals of {name} between", LAYOUT, rivals(between, end))
            in_sentence = np.sum([rivals(zone, end) for zone in self.zones], axis=0)
            yield self._each(f"rivals of {name}", LAYOUT, in_sentence.clip(max=_MANY_SPANS))

    def _of_words(self) -> Iterator[_Cues]:
        zones = self.zones

        def cues(name: str, feature: str, scale: float, found: Stretches, column: str = "lemma") -> _Cues:
            return _Cues(f"{name} {column}", feature, scale, found.link, self.symbols.hashes(found, column))

        def ordered(part: _Cues) -> _Cues:
            return part._replace(name=f"ordered {part.name}", value=mix(part.value, self._is_reversed[part.link] * 1))

        for column, scale in (("lemma", CueScale.PLACED), ("tag", CueScale.LOOSE)):
            for spot, feature in _FEATURE_OF_SPOT.items():
                for size in (1, 2):
                    yield ordered(cues(spot.name, feature, scale, zones.at(spot, size), column))
            yield ordered(cues("all between", BETWEEN, scale, zones.at(Spot.ALL_BETWEEN, 1), column))
            yield ordered(cues("inside", BETWEEN, scale, zones.at(Spot.INSIDE, 1), column))
        yield cues("inside", BETWEEN, CueScale.LOOSE, zones.at(Spot.INSIDE, 1))
        yield ordered(cues("two inside", BETWEEN, CueScale.LOOSE, zones.at(Spot.INSIDE, 2)))
        for spot in (Spot.NEAR_BEFORE, Spot.NEAR_AFTER):
            yield cues(spot.name, AROUND, CueScale.LOOSE, zones.at(spot, 1))
        for column in ("lemma", "word"):
            yield cues("sentence", SENTENCE, CueScale.LOOSE, self._sentence.runs(1), column)
        yield cues("two in the sentence", SENTENCE, CueScale.PAIRED, self._sentence.runs(2))

    def _of_terms(self) -> Iterator[_Cues]:
        lemma, words = self.symbols.column("lemma"), self.symbols.word_hashes
        for name, end in (("first", self.links.first), ("second", self.links.second)):
            spans, symbol = self._linkable.spans[end], self.symbols.of_span[end]
            yield self._each(f"{name} term", TERMS, hash_ranges(words, spans.start, spans.end), scale=CueScale.LOOSE)
            yield self._each(f"{name} head", TERMS, words[spans.end - 1], scale=CueScale.LOOSE)
            yield self._each(f"before {name}", AROUND, lemma[symbol - 1])
            yield self._each(f"after {name}", AROUND, lemma[symbol + 1])

    @cached_property
    def word_roles(self) -> tuple[list[csr_array], Floats]:
        """Links × words, for each way in which a word's meaning bears on a link; and those words' vectors."""
        links, symbols, corpus = self.links, self.symbols, self._linkable.corpus
        link, symbol = ranges(*self._sentence)
        is_word = (symbols.token[symbol] >= 0) & (symbols.label[symbol] < 0)
        link, symbol = link[is_word], symbol[is_word]
        before, between, after = (Zone(zone.start[link], zone.end[link]) for zone in self.zones)
        is_between = (between.start <= symbol) & (symbol < between.end)
        distances = [before.end - symbol, symbol - between.start + 1, between.end - symbol, symbol - after.start + 1]
        nearness = np.abs(distances).min(axis=0).clip(1) ** -0.5
        token = symbols.token[symbol]
        parts = [(link, token, np.ones(len(link))), (link, token, is_between * 1.0), (link, token, nearness)]
        for end in (links.first, links.second):
            rows, tokens = ranges(self._linkable.spans.start[end], self._linkable.spans.end[end])
            parts.append((rows, tokens, np.ones(len(rows))))
        word = corpus.lookup("word")[np.concatenate([tokens for _, tokens, _ in parts])]
        first, column = number_keys(word)
        columns = np.split(column, np.cumsum([len(rows) for rows, _, _ in parts])[:-1])
        roles = []
        for (rows, _, weight), own in zip(parts, columns, strict=True):
            # Unrelated vectors add up to about the root of their number.
            length = np.sqrt(np.bincount(rows, weight**2, len(links)).clip(1))
            values = (CueScale.WORD_MEANING * weight / length[rows]).astype(np.float32)
            roles.append(csr_array((values, (rows, own)), shape=(len(links), len(first))))
        words = corpus.attribute("word").values
        return roles, self.embeddings.of(embedded_words([words[number] for number in word[first].tolist()]))

    @cached_property
    def sentences(self) -> list[str]:
        corpus = self._linkable.corpus
        return corpus.spellings(corpus.sentences[self._linkable.sentence[self.links.first]])

    @cached_property
    def sentence_vectors(self) -> Floats:
        return CueScale.SENTENCE_MEANING * self.embeddings.of(self.sentences)


def feature_of_meanings(with_sentence: bool) -> list[int]:
    return [LINK_FEATURES.index(name) for name in (*_FEATURE_OF_MEANING, *[SENTENCE] * with_sentence)]


def _magnitude(sizes: Ints) -> Ints:
    """It rises by two when a size doubles."""
    return np.asarray(2 * np.log2(sizes), np.int64)
