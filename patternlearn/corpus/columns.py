"""An annotated corpus, as columns of integers."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, groupby
from typing import NamedTuple, Self

import numpy as np

from patternlearn.arrayfile import Arrays, pack_text, unpack_text
from patternlearn.arrays import Bools, Ints, Postings, encode, hash_ranges, ints, ranges
from patternlearn.cache import fingerprint
from patternlearn.corpus.spans import Spans
from patternlearn.language.folding import unescaped
from patternlearn.language.tokenizer import Gap
from patternlearn.language.units import Tie
from patternlearn.language.words import SKIPPED_WORDS, common_words, stop_words

NAME_TAGS = ("NNP", "PROPN")
FINITE_VERB_TAGS = ("VBZ", "VBP", "VBD", "MD")
_TOKEN_COLUMNS = ("form", "start", "gap", "ties", "opens_sentence")


class Form(NamedTuple):
    """All that is known of a token apart from its place."""

    spelling: str
    word: str
    lemma: str
    tag: str
    pos: str
    base: str
    """What a term of one word finds it by. That is its lemma, but the noun `lead` does not find `led`."""

    @property
    def shape(self) -> str:
        """`Xx` for Paris, `Xd` for B12."""
        return _shape(self.spelling)


@lru_cache(maxsize=1 << 18)
def _shape(spelling: str) -> str:
    spelling = unescaped(spelling)
    if spelling.isascii() and spelling.isalpha() and spelling[1:].islower():
        return "Xx" if spelling[0].isupper() else "x"
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in spelling)
    return "".join(kind for kind, _ in groupby(kinds))


class Lookup:
    """A value for each token, found through its form when it is asked for. It takes no memory of its own."""

    def __init__(self, of_form: Ints, form: Ints) -> None:
        self.of_form, self._form = of_form, form

    def __getitem__(self, tokens: Ints) -> Ints:
        return self.of_form[self._form[tokens]]


class Attribute:
    """One attribute of every form, numbered."""

    def __init__(self, values: Sequence[str]) -> None:
        self.numbers, self.of_form = encode(values)
        self.values = list(self.numbers)
        self._sorted: dict[int, tuple[list[str], Ints]] = {}

    def with_affix(self, affix: str, *, at_end: bool) -> Bools:
        """For each form, whether its value begins or ends so."""
        step = -1 if at_end else 1
        if step not in self._sorted:
            texts = [value[::step] for value in self.values]
            order = sorted(range(len(texts)), key=texts.__getitem__)
            self._sorted[step] = [texts[number] for number in order], np.argsort(order)[self.of_form]
        texts, rank = self._sorted[step]
        first, last = (bisect_left(texts, affix[::step] + end) for end in ("", chr(0x10FFFF)))
        return (rank >= first) & (rank < last)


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
    ties: Ints
    opens_sentence: Bools
    document_bounds: Ints

    def __len__(self) -> int:
        return len(self.form)

    @cached_property
    def fingerprint(self) -> str:
        forms = np.frombuffer("\0".join(chain.from_iterable(self.forms)).encode(errors="replace"), np.uint8)
        columns = self.form, self.gap, self.ties, self.opens_sentence, self.document_bounds
        return fingerprint(self.language, forms, *columns)

    @classmethod
    def concatenate(cls, shards: Iterable["Corpus"]) -> Self:
        numbers: dict[Form, int] = {}
        # One at a time, since each shard has its own copy of the common forms.
        parts = [
            replace(
                shard,
                forms=[],
                form=np.array([numbers.setdefault(f, len(numbers)) for f in shard.forms], np.int32)[shard.form],
            )
            for shard in shards
        ]
        columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _TOKEN_COLUMNS}
        return cls(
            parts[0].language,
            [text for part in parts for text in part.texts],
            list(numbers),
            **columns,
            document_bounds=np.cumsum(np.concatenate([[0], *(np.diff(part.document_bounds) for part in parts)])),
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
        columns = {name: getattr(self, name)[tokens] for name in _TOKEN_COLUMNS}
        columns["form"] = form.astype(np.int32)
        forms = [self.forms[number] for number in used.tolist()]
        return Corpus(self.language, texts, forms, **columns, document_bounds=bounds)

    def to_arrays(self) -> Arrays:
        columns = {name: getattr(self, name) for name in _TOKEN_COLUMNS}
        return {"forms": pack_text(self.forms), **columns, "document_bounds": self.document_bounds}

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

    def lookup(self, name: str) -> Lookup:
        """The same, for when only some tokens' are needed."""
        return Lookup(self.attribute(name).of_form, self.form)

    def word_hashes(self, spans: Spans) -> Ints:
        """Spans that have the same words get the same number."""
        return hash_ranges(self.lookup("word"), spans.start, spans.end)

    def forms_where(self, test: Callable[[Form], bool]) -> Bools:
        return np.fromiter(map(test, self.forms), bool, len(self.forms))

    def where(self, test: Callable[[Form], bool]) -> Bools:
        return self.forms_where(test)[self.form]

    @cached_property
    def _common_forms(self) -> dict[int, Bools]:
        return {}

    def common_forms(self, size: int) -> Bools:
        """The stop words, and those among the language's so many most frequent words."""
        if size not in self._common_forms:
            common = common_words(self.language, size)
            self._common_forms[size] = self.forms_where(lambda form: form.word.lower() in common)
        return self._common_forms[size]

    @cached_property
    def forms_without_letters(self) -> Bools:
        return self.forms_where(lambda form: not any(map(str.isalpha, form.word)))

    @cached_property
    def form_counts(self) -> Ints:
        return np.bincount(self.form, minlength=len(self.forms))

    @cached_property
    def _by_form(self) -> Postings:
        return Postings(self.form, len(self.forms))

    def positions(self, forms: Ints) -> Ints:
        """Where these forms stand, form by form."""
        return self._by_form.rows(forms)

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
        keys = self.word_hashes(self.sentences)
        first = np.zeros(len(keys), bool)
        first[np.unique(keys, return_index=True)[1]] = True
        return first[self.sentence]

    @cached_property
    def is_skipped(self) -> Bools:
        return self.where(lambda form: form.word.lower() in SKIPPED_WORDS)

    @cached_property
    def unskipped_before(self) -> Ints:
        """For each place between tokens, both ends included, how many tokens before it are not stepped over."""
        return np.append(0, np.cumsum(~self.is_skipped))

    @cached_property
    def is_word(self) -> Bools:
        """Words and figures, as against marks."""
        return self.where(lambda form: form.word[0].isalnum())

    @cached_property
    def is_stop(self) -> Bools:
        """Stop words, punctuation and markup."""
        stops = stop_words(self.language)
        return self.where(lambda form: form.word in stops or not form.word[0].isalnum()) | self.has(Tie.MARKUP)

    @cached_property
    def is_stop_outside_names(self) -> Bools:
        """spaCy's stop words for other languages hold words of content, such as the first of `Nueva York`."""
        is_stop = self.is_stop | self._is_shouted_stop_word
        if self.language == "en":
            return is_stop
        return is_stop & ~(self.where(lambda form: form.shape == "Xx") & ~self.opens_sentence)

    @property
    def _is_shouted_stop_word(self) -> Bools:
        """`WHO` may be a name, but not in `THE MAN WHO WON`."""
        stops, in_capitals = stop_words(self.language), self.where(lambda form: form.spelling.isupper())
        in_small_letters = self.where(lambda form: form.spelling[0].islower())
        is_headline = (self.sentences.count(in_small_letters) == 0)[self.sentence]
        return np.asarray(is_headline & in_capitals & self.where(lambda form: form.word.lower() in stops))

    def has(self, tie: Tie) -> Bools:
        return np.asarray(self.ties & tie.value != 0)

    @cached_property
    def is_welded(self) -> Bools:
        """For each place between tokens, both ends included, whether it lies inside a unit such as `C++`."""
        return np.append(self.has(Tie.WELDED), False)

    def keeps_units_whole(self, spans: Spans) -> Bools:
        return ~self.is_welded[spans.start] & ~self.is_welded[spans.end]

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
        texts = (unescaped(self.texts[number][start:end]) for number, start, end in self.offsets(spans))
        return [" ".join(text.split()) for text in texts]

    def term_keys(self, spans: Spans) -> list[str]:
        words = self.attribute("word")
        numbers = words.of_form[self.form[ranges(spans.start, spans.end)[1]]]
        flat = [words.values[number] for number in numbers.tolist()]
        ends = np.cumsum(spans.end - spans.start).tolist()
        return [" ".join(flat[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
