"""The index from patterns to the slots that they extract.

A context is read outwards from a slot, each word as its lemma or as the label that covers it, and is known by a 64-bit
hash. Contexts of lemmas alone never change and are indexed once. Those with a label in them are read again only in
sentences whose labels changed.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from patternlearn.arrayfile import Arrays
from patternlearn.arrays import Bools, Ints, ints, join, mix, run_starts
from patternlearn.cache import Cache, fingerprint
from patternlearn.corpus.columns import Lookup
from patternlearn.language.tokenizer import reads_as_one_token
from patternlearn.language.words import SKIPPED_WORDS, stop_words
from patternlearn.patterns.labelling import Labelling
from patternlearn.patterns.language import Element, Pattern, element
from patternlearn.patterns.occurrences import LEFT, RIGHT
from patternlearn.patterns.slots import Slots

MIN_STOP_WORDS = 3
"""A context of stop words alone needs this many."""

_FILTER_BITS = 22
_WIDTHS = 8
"""More than the widest context that the settings allow."""


class Walk(NamedTuple):
    """Contexts that are being read."""

    slot: Ints
    place: Ints
    key: Ints
    has_label: Bools
    has_content: Bools
    is_general: Bools
    """Whether each word was read as its label or else its lemma: only such readings make candidates."""

    def take(self, rows: Ints | Bools) -> "Walk":
        return Walk(*(column[rows] for column in self))  # type: ignore[arg-type]


class Candidates(NamedTuple):
    """Patterns, sorted by key, each with the first slot that it was made from."""

    key: Ints
    slot: Ints
    left_words: Ints
    right_words: Ints


class ContextIndex:
    def __init__(self, slots: Slots, widths: range, keep_single: bool, cache: Cache) -> None:
        """It knows of no labels. With `keep_single`, contexts that occur just once are indexed too."""
        corpus = self.corpus = slots.corpus
        self.slots = slots
        self.widths = widths
        self._lemma = corpus.column("lemma")
        self._lemmas = corpus.attribute("lemma").values
        stops = stop_words(corpus.language)
        self._is_content = np.array([lemma not in stops and lemma[0].isalnum() for lemma in self._lemmas], bool)
        self._is_nameable = np.array([_is_nameable(lemma, corpus.language) for lemma in self._lemmas], bool)
        # A bare word also matches as it is written, so `left` is read as `leave` and, if that is a lemma, as `left`.
        lemmas = corpus.attribute("lemma").numbers
        as_written = ints(lemmas.get(form.word, -1) if form.word != form.lemma else -1 for form in corpus.forms)
        self._as_written = Lookup(as_written, corpus.form)
        self._labels: Sequence[str] = []
        # For each direction and place: the label that stands next to it, and that label's length.
        self._label_at = {side: np.full(len(corpus) + 1, -1, np.int16) for side in (LEFT, RIGHT)}
        self._length_at = {side: np.zeros(len(corpus) + 1, np.int16) for side in (LEFT, RIGHT)}
        self._general_key, self._general_slot = ints(), ints()
        self._lexical = cache.stored(ContextIndex._contexts, self, keep_single)
        self._latest: Self | None = None

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.slots, list(self.widths))

    def _contexts(self, keep_single: bool) -> Arrays:
        """Those of lemmas alone."""
        keys, slots = [ints()], [ints()]
        for walk, _, _ in self._read(np.arange(len(self.slots)), shared_only=not keep_single):
            keys.append(walk.key)
            slots.append(walk.slot)
        key = np.concatenate(keys)
        order = np.argsort(key)
        return {"key": key[order], "slot": np.concatenate(slots)[order].astype(np.int32)}

    def with_labels(self, labelling: Labelling) -> Self:
        """An index that knows these labels too. It starts from the last that was made, which only saves time."""
        index = copy(self._latest or self)
        index._label_at, index._length_at, index._latest = dict(index._label_at), dict(index._length_at), None
        index._read_labels(labelling)
        self._latest = index
        return index

    def _read_labels(self, labelling: Labelling) -> None:
        labelled = labelling.label < len(labelling.labels)
        spans, label = labelling.spans[labelled], labelling.label[labelled]
        touched = np.zeros(len(self.corpus.sentences), bool)
        for side, places in ((LEFT, spans.end), (RIGHT, spans.start)):
            label_at, length_at = np.full_like(self._label_at[side], -1), np.zeros_like(self._length_at[side])
            label_at[places], length_at[places] = label, spans.end - spans.start
            changed = np.flatnonzero((label_at != self._label_at[side]) | (length_at != self._length_at[side]))
            # A term may run over a sentence break, and a context with it.
            touched[self.corpus.sentence[changed - (side == LEFT)]] = True
            self._label_at[side], self._length_at[side] = label_at, length_at
        self._labels = labelling.labels
        if not touched.any():
            return
        crossing = spans[self.corpus.sentence[spans.start] != self.corpus.sentence[spans.end - 1]]
        touched[self.corpus.sentence[np.concatenate([crossing.start, crossing.end - 1])]] = True
        stale = touched[self.corpus.sentence[self.slots.spans.start]]
        kept = ~stale[self._general_slot]
        walks = [walk.take(walk.has_label) for walk, _, _ in self._read(np.flatnonzero(stale))]
        self._general_key = np.concatenate([self._general_key[kept], *(walk.key for walk in walks)])
        self._general_slot = np.concatenate([self._general_slot[kept], *(walk.slot for walk in walks)])

    def candidates(self, positive_slots: Ints, min_slots: int) -> Candidates:
        """The patterns made from these slots. Some that match fewer than `min_slots` of them may be left out."""
        parts = [(ints(),) * 4]
        for walk, left, right in self._read(positive_slots, shared_only=min_slots > 1):
            made = walk.take(walk.is_general)
            parts.append((made.key, made.slot, np.full(len(made.key), left), np.full(len(made.key), right)))
        key, slot, left_words, right_words = map(np.concatenate, zip(*parts, strict=True))
        order = np.lexsort((slot, key))
        order = order[run_starts(key[order])]
        return Candidates(key[order], slot[order], left_words[order], right_words[order])

    def extractions(self, sorted_keys: Ints) -> tuple[Ints, Ints]:
        """Every pair of a pattern, by its row in `sorted_keys`, and a slot that it extracts."""
        rows, found = join(sorted_keys, self._lexical["key"])
        # A table of the keys' low bits spares most of the binary searches.
        wanted = np.zeros(1 << _FILTER_BITS, bool)
        wanted[sorted_keys & (len(wanted) - 1)] = True
        likely = np.flatnonzero(wanted[self._general_key & (len(wanted) - 1)])
        entries, general_rows = join(self._general_key[likely], sorted_keys)
        slots = np.concatenate([self._lexical["slot"][found], self._general_slot[likely[entries]]])
        return np.concatenate([rows, general_rows]), slots

    def pattern(self, slot: int, left_words: int, right_words: int) -> Pattern:
        """Spell out a candidate."""
        left = list(self._spell(int(self.slots.spans.start[slot]), LEFT, left_words))
        right = self._spell(int(self.slots.spans.end[slot]), RIGHT, right_words)
        return Pattern(tuple(reversed(left)), (self.slots.targets[self.slots.target[slot]],), tuple(right))

    def _spell(self, place: int, side: int, words: int) -> Iterator[Element]:
        while words:
            token = place - (side == LEFT)
            if (label := self._label_at[side][place]) >= 0:
                yield element("label", self._labels[label])
                place += side * int(self._length_at[side][place])
                words -= 1
                continue
            if not self.corpus.is_skipped[token]:
                yield element("lemma", self._lemmas[self._lemma[token]])
                words -= 1
            place += side

    def _read(self, slots: Ints, *, shared_only: bool = False) -> Iterator[tuple[Walk, int, int]]:
        """Every allowed context of these slots, with its words to the left and right.

        A context that only one slot has cannot become shared by growing, so `shared_only` drops it early.
        """

        def steps(walk: Walk, side: int, count: int) -> Iterator[tuple[int, Walk]]:
            places = self.slots.spans.start if side == LEFT else self.slots.spans.end
            walk = walk._replace(place=places[walk.slot], key=mix(walk.key, -2 + side))
            for words in range(1, count + 1):
                walk = self._step(walk, side)
                walk = walk.take(_is_repeated(walk.key)) if shared_only else walk
                yield words, walk

        def allowed(walk: Walk, left: int, right: int) -> tuple[Walk, int, int]:
            return (walk if left + right >= MIN_STOP_WORDS else walk.take(walk.has_content)), left, right

        no = np.zeros(len(slots), bool)
        origin = Walk(slots, slots, mix(np.zeros(len(slots), np.int64), self.slots.target[slots]), no, no, ~no)
        for words, walk in steps(origin, RIGHT, self.widths[-1]):
            if words in self.widths:
                yield allowed(walk, 0, words)
        for words, walk in steps(origin, LEFT, self.widths[-1]):
            if words in self.widths:
                yield allowed(walk, words, 0)
                *_, (_, both) = steps(walk, RIGHT, words)
                yield allowed(both, words, words)

    def _step(self, walk: Walk, side: int) -> Walk:
        """Read one more word in every possible way."""
        read = []
        while True:
            is_open = ~self.corpus.breaks[walk.place]
            label = self._label_at[side][walk.place]
            token = walk.place - (side == LEFT)
            lemma = self._lemma.take(token, mode="clip")
            rows = np.flatnonzero(is_open & (label >= 0))
            labelled = walk.take(rows)
            yes = np.ones(len(labelled.slot), bool)
            read.append(
                labelled._replace(
                    place=labelled.place + side * self._length_at[side][labelled.place],
                    key=mix(labelled.key, label[rows].astype(np.int64) + len(self._lemmas)),
                    has_label=yes,
                    has_content=yes,
                )
            )
            walk = walk._replace(place=walk.place + side, is_general=walk.is_general & (label < 0))
            skipped = self.corpus.is_skipped.take(token, mode="clip") & is_open
            as_lemma = walk._replace(key=mix(walk.key, lemma), has_content=walk.has_content | self._is_content[lemma])
            read.append(as_lemma.take(np.flatnonzero(is_open & ~skipped & self._is_nameable[lemma])))
            other = self._as_written[token.clip(max=len(self.corpus) - 1)]
            rows = np.flatnonzero(is_open & ~skipped & (other >= 0))
            written = walk.take(rows)
            has_content = written.has_content | self._is_content[other[rows]]
            read.append(
                written._replace(
                    key=mix(written.key, other[rows]), has_content=has_content, is_general=np.zeros(len(rows), bool)
                )
            )
            if not skipped.any():
                return Walk(*map(np.concatenate, zip(*read, strict=True)))
            walk = walk.take(np.flatnonzero(skipped))


def _is_nameable(lemma: str, language: str) -> bool:
    return lemma not in SKIPPED_WORDS and reads_as_one_token(lemma, language)


def _is_repeated(keys: Ints) -> Ints:
    """The rows whose key another row has too."""
    order = np.argsort(keys)
    first = run_starts(keys[order])
    return order[~(first & np.roll(first, -1))]


class CandidatePatterns:
    """A round's candidate patterns: those of the index, and then any that were given. Spelled out on demand."""

    def __init__(self, index: ContextIndex, indexed: Candidates, given: list[Pattern]) -> None:
        self._index, self._indexed, self.given = index, indexed, given
        lengths = ints(len(pattern.left) + len(pattern.right) for pattern in given)
        self.length = np.concatenate([indexed.left_words + indexed.right_words, lengths])
        self.place = np.concatenate(
            [indexed.slot * _WIDTHS + indexed.right_words, len(index.slots) * _WIDTHS + np.arange(len(given))]
        )
        """An order that depends on the text alone."""

    def pattern(self, row: int) -> Pattern:
        if row >= len(self._indexed.key):
            return self.given[row - len(self._indexed.key)]
        return self._index.pattern(*(int(column[row]) for column in self._indexed[1:]))
