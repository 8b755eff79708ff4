"""An annotated corpus, as columns of integers."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from patternlearn.arrays import Bools, Ints, encode, hash_ranges, ints, ranges
from patternlearn.cache import Arrays, pack_text, unpack_text
from patternlearn.corpus.language import SKIPPED_WORDS, stop_words
from patternlearn.corpus.spans import Spans
from patternlearn.corpus.tokenizer import Gap


class Form(NamedTuple):
    """All that is known of a token apart from its place."""

    spelling: str
    word: str
    lemma: str
    tag: str
    pos: str

    @property
    def shape(self) -> str:
        """`Xx` for Paris, `Xd` for B12."""
        kinds = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in self.spelling)
        return re.sub(r"(.)\1+", r"\1", "".join(kinds))


class Attribute:
    """One attribute of every form, numbered."""

    def __init__(self, values: Sequence[str]) -> None:
        self.numbers, self.of_form = encode(values)
        self.values = list(self.numbers)


@dataclass(frozen=True, eq=False)
class Corpus:
    language: str
    texts: Sequence[str]
    forms: list[Form]
    form: Ints
    """Each token's index into `forms`."""
    start: Ints
    """Each token's offset in its document."""
    gap: Ints
    opens_sentence: Bools
    document_bounds: Ints

    def __len__(self) -> int:
        return len(self.form)

    @classmethod
    def concatenate(cls, shards: Sequence["Corpus"]) -> Self:
        numbers: dict[Form, int] = {}
        renumbered = [
            np.array([numbers.setdefault(form, len(numbers)) for form in shard.forms], np.int32)[shard.form]
            for shard in shards
        ]
        return cls(
            shards[0].language,
            [text for shard in shards for text in shard.texts],
            list(numbers),
            np.concatenate(renumbered),
            np.concatenate([shard.start for shard in shards]),
            np.concatenate([shard.gap for shard in shards]),
            np.concatenate([shard.opens_sentence for shard in shards]),
            np.cumsum(np.concatenate([[0], *(np.diff(shard.document_bounds) for shard in shards)])),
        )

    def only(self, documents: Sequence[int]) -> "Corpus":
        """A corpus of these documents, in this order."""
        numbers = ints(documents)
        starts, ends = self.document_bounds[numbers], self.document_bounds[numbers + 1]
        return self.excerpt(Spans(starts, ends), [self.texts[number] for number in documents])

    def without(self, documents: Collection[int]) -> "Corpus":
        """The same corpus with these documents empty, so that the others keep their positions."""
        is_kept = ~np.isin(np.arange(len(self.texts)), list(documents))
        starts, ends = self.document_bounds[:-1], self.document_bounds[1:]
        texts = [text if kept else "" for text, kept in zip(self.texts, is_kept, strict=True)]
        return self.excerpt(Spans(starts, np.where(is_kept, ends, starts)), texts)

    def excerpt(self, stretches: Spans, texts: Sequence[str]) -> "Corpus":
        """A corpus whose documents have just these tokens of these texts."""
        _, tokens = ranges(stretches.start, stretches.end)
        used, form = np.unique(self.form[tokens], return_inverse=True)
        bounds = np.concatenate([[0], np.cumsum(stretches.end - stretches.start)])
        columns = form.astype(np.int32), self.start[tokens], self.gap[tokens], self.opens_sentence[tokens], bounds
        return Corpus(self.language, texts, [self.forms[number] for number in used.tolist()], *columns)

    def to_arrays(self) -> Arrays:
        return {
            "forms": pack_text(self.forms),
            "form": self.form,
            "start": self.start,
            "gap": self.gap,
            "opens_sentence": self.opens_sentence,
            "document_bounds": self.document_bounds,
        }

    @classmethod
    def from_arrays(cls, language: str, texts: Sequence[str], arrays: Arrays) -> Self:
        forms = list(map(Form._make, unpack_text(arrays["forms"])))
        return cls(language, texts, forms, **{name: column for name, column in arrays.items() if name != "forms"})

    @cached_property
    def _attributes(self) -> dict[str, Attribute]:
        return {}

    def attribute(self, name: str) -> Attribute:
        """`spelling`, `word`, `lemma`, `tag`, `pos` or `shape`."""
        if name not in self._attributes:
            self._attributes[name] = Attribute([getattr(form, name) for form in self.forms])
        return self._attributes[name]

    def column(self, name: str) -> Ints:
        """An attribute's number for every token."""
        return self.attribute(name).of_form.astype(np.int32)[self.form]

    def forms_where(self, test: Callable[[Form], bool]) -> Bools:
        return np.fromiter(map(test, self.forms), bool, len(self.forms))

    def where(self, test: Callable[[Form], bool]) -> Bools:
        return self.forms_where(test)[self.form]

    @cached_property
    def form_counts(self) -> Ints:
        return np.bincount(self.form, minlength=len(self.forms))

    @cached_property
    def _by_form(self) -> tuple[Ints, Ints]:
        return np.argsort(self.form, kind="stable").astype(np.int32), np.cumsum(self.form_counts)

    def positions(self, forms: Ints) -> Ints:
        """Where these forms stand, in no order."""
        order, ends = self._by_form
        return order[ranges(ends[forms] - self.form_counts[forms], ends[forms])[1]].astype(np.int64)

    @cached_property
    def breaks(self) -> Bools:
        """For each place between tokens, both ends included, whether a sentence begins or ends there."""
        return np.append(self.opens_sentence, True)

    @property
    def tokens(self) -> Spans:
        return Spans(np.arange(len(self)), np.arange(len(self)) + 1)

    @cached_property
    def sentences(self) -> Spans:
        bounds = np.flatnonzero(self.breaks)
        return Spans(bounds[:-1], bounds[1:])

    @cached_property
    def sentence(self) -> Ints:
        """Each token's sentence."""
        return np.cumsum(self.opens_sentence, dtype=np.int32) - 1

    def sentences_around(self, spans: Spans) -> Spans:
        return Spans(self.sentences.start[self.sentence[spans.start]], self.sentences.end[self.sentence[spans.end - 1]])

    @cached_property
    def is_evidence(self) -> Bools:
        """False for the tokens of a sentence that repeats an earlier one."""
        keys = hash_ranges(self.column("word"), self.sentences.start, self.sentences.end)
        first = np.zeros(len(keys), bool)
        first[np.unique(keys, return_index=True)[1]] = True
        return first[self.sentence]

    @cached_property
    def is_skipped(self) -> Bools:
        return self.where(lambda form: form.word.lower() in SKIPPED_WORDS)

    @cached_property
    def is_stop(self) -> Bools:
        """Stop words and punctuation."""
        stops = stop_words(self.language)
        return self.where(lambda form: form.word in stops or not form.word[0].isalnum())

    @cached_property
    def is_inner_hyphen(self) -> Bools:
        glued: Bools = self.gap == Gap.NONE
        return self.where(lambda form: form.word == "-") & glued & np.roll(glued, -1)

    @cached_property
    def _lengths(self) -> Ints:
        return ints(len(form.spelling) for form in self.forms)

    def document_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.document_bounds, positions, "right") - 1

    def offsets(self, spans: Spans) -> list[tuple[int, int, int]]:
        """Each span as (document, first character, one past the last character)."""
        last = spans.end - 1
        ends = self.start[last] + self._lengths[self.form[last]]
        columns = self.document_of(spans.start), self.start[spans.start], ends
        return list(zip(*(column.tolist() for column in columns), strict=True))

    @cached_property
    def _edges(self) -> tuple[Ints, Ints]:
        """Each token's start and end with its document in the high bits, and then -1."""
        keys = self.document_of(np.arange(len(self))) << 32 | self.start
        return np.append(keys, -1), np.append(keys + self._lengths[self.form], -1)

    def locate(self, places: Sequence[tuple[int, int, int]]) -> tuple[Spans, Bools]:
        """The spans at these (document, start, end) offsets, and which of the offsets are at the edges of tokens."""
        document, start, end = np.array(places, np.int64).reshape(-1, 3).T
        keys, ends = self._edges
        first, last = (
            np.searchsorted(keys[:-1], document << 32 | start),
            np.searchsorted(ends[:-1], document << 32 | end),
        )
        exact = (keys[first] == document << 32 | start) & (ends[last] == document << 32 | end)
        return Spans(first, last + 1)[exact], exact

    def spellings(self, spans: Spans) -> list[str]:
        return [" ".join(self.texts[number][start:end].split()) for number, start, end in self.offsets(spans)]

    def term_keys(self, spans: Spans) -> list[str]:
        words = self.attribute("word")
        numbers = words.of_form[self.form[ranges(spans.start, spans.end)[1]]]
        flat = [words.values[number] for number in numbers.tolist()]
        ends = np.cumsum(spans.end - spans.start).tolist()
        return [" ".join(flat[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
