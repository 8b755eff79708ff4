"""Finding many literal phrases at once, by their words, their lemmas or near spellings."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher

from patternlearn.arrays import Bools, Ints, ints, join, run_starts
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans, runs
from patternlearn.language import plurals
from patternlearn.language.folding import fold_case
from patternlearn.language.tokenizer import Gap
from patternlearn.language.units import Tie

FUZZY_MIN_CHARACTERS = 7


class Fit(IntEnum):
    """How a span matches a phrase; lower is closer."""

    WORDS = 0
    LEMMAS = 1
    SINGULAR = 2
    FUZZY = 3


class PhraseMatches(NamedTuple):
    phrase: Ints
    start: Ints
    end: Ints
    fit: Ints

    @property
    def spans(self) -> Spans:
        return Spans(self.start, self.end)

    def take(self, rows: Ints) -> "PhraseMatches":
        return PhraseMatches(*(column[rows] for column in self))

    @classmethod
    def concatenate(cls, parts: Sequence["PhraseMatches"]) -> "PhraseMatches":
        return cls(*map(np.concatenate, zip((ints(),) * 4, *parts, strict=True)))


class PhraseTrie:
    """Distinct term keys, ready to be matched against any corpus."""

    def __init__(self, keys: Sequence[str]) -> None:
        self.keys = keys
        self.words: dict[str, int] = {}
        children: dict[int, int] = {}
        last_nodes = []
        for key in keys:
            node = 0
            for word in key.split(" "):
                edge = node << 32 | self.words.setdefault(word, len(self.words))
                node = children.setdefault(edge, len(children) + 1)
            last_nodes.append(node)
        edges = ints(children)
        order = np.argsort(edges)
        self.edges, self.child = edges[order], order + 1
        self.phrase = np.full(len(children) + 1, -1)
        self.phrase[last_nodes] = np.arange(len(keys))


class PhraseFinder:
    def __init__(self, corpus: Corpus, *, fuzzy: bool, singulars: bool = False) -> None:
        """With `singulars`, a phrase that was given in the plural also finds its singular."""
        self.corpus = corpus
        self.fuzzy = fuzzy
        self.singulars = singulars

    def find(self, trie: PhraseTrie) -> PhraseMatches:
        """Every match, overlapping ones too. A phrase may run over a line break, but not over an empty line."""
        corpus = self.corpus
        form, word, word_fit = self._readings(trie.words)
        broken = self._broken_words(trie.words)
        readings, edges = join(word, trie.edges)
        starts = corpus.positions(form[readings])
        first = np.repeat(np.arange(len(readings)), corpus.form_counts[form[readings]])
        # Until a phrase is complete, the first column holds its node in the trie.
        live = PhraseMatches(trie.child[edges][first], starts, starts + 1, word_fit[readings][first])
        at_root = PhraseMatches(np.zeros_like(broken.start), broken.start, broken.start, broken.fit)
        live = PhraseMatches.concatenate([live, _extended(at_root, np.arange(len(broken.start)), broken, trie)])
        found = []
        while len(live.start):
            found.append(
                live._replace(phrase=trie.phrase[live.phrase]).take(np.flatnonzero(trie.phrase[live.phrase] >= 0))
            )
            live = self._going_on(live)
            rows, readings = join(corpus.form[live.end], form)
            following = PhraseMatches(word[readings], live.end[rows], live.end[rows] + 1, word_fit[readings])
            before_broken, which = join(live.end, broken.start)
            live = PhraseMatches.concatenate(
                [_extended(live, rows, following, trie), _extended(live, before_broken, broken.take(which), trie)]
            )
        matches = PhraseMatches.concatenate(found)
        return matches.take(np.flatnonzero(corpus.keeps_units_whole(matches.spans) & self._is_own_inflection(matches)))

    def _going_on(self, live: PhraseMatches) -> PhraseMatches:
        """Those that the text leaves room for, and again those before tags such as `<b>`, from beyond the tags."""
        rows, tags = join(live.end, self._style_tags.start)
        live = PhraseMatches.concatenate([live, live.take(rows)._replace(end=self._style_tags.end[tags])])
        live = live.take(np.flatnonzero(live.end < len(self.corpus)))
        return live.take(np.flatnonzero(self.corpus.gap[live.end] != Gap.PARAGRAPH))

    @cached_property
    def _style_tags(self) -> Spans:
        return runs(self.corpus.has(Tie.STYLE), np.append(self.corpus.gap == Gap.PARAGRAPH, True))

    @cached_property
    def _broken(self) -> tuple[Spans, list[str]]:
        """Where a line end or an invisible character may have broken a word, and that word."""
        later_parts = runs(self.corpus.has(Tie.SAME_WORD), np.zeros(len(self.corpus) + 1, bool))
        spans = Spans(later_parts.start - 1, later_parts.end)
        return spans, [fold_case(key).replace(" ", "").replace("-", "") for key in self.corpus.term_keys(spans)]

    def _broken_words(self, words: dict[str, int]) -> PhraseMatches:
        """The broken words that are among these, or are their plurals, in order. The first column numbers the word."""
        spans, joined = self._broken
        rows = [
            (words[word], start, end, Fit.WORDS if word == whole else Fit.LEMMAS)
            for start, end, whole in zip(spans.start.tolist(), spans.end.tolist(), joined, strict=True)
            for word in (whole, *plurals.singulars(whole, self.corpus.language))
            if word in words
        ]
        return PhraseMatches(*np.array(rows, np.int64).reshape(-1, len(PhraseMatches._fields)).T)

    def _is_own_inflection(self, matches: PhraseMatches) -> Bools:
        """`feel tired` finds `felt tired`, but a noun by itself does not find the verb that is spelled alike."""
        is_lone_lemma = (matches.fit == Fit.LEMMAS) & (matches.end - matches.start == 1)
        return np.asarray(~is_lone_lemma | self._is_found_by_lemma[self.corpus.form[matches.start]])

    @cached_property
    def _is_found_by_lemma(self) -> Bools:
        return self.corpus.forms_where(lambda form: form.base == form.lemma)

    def _readings(self, words: dict[str, int]) -> tuple[Ints, Ints, Ints]:
        """Each way to read a form as one of the words: (form, word, fit), sorted by form."""
        pairs = []
        for name, fit in (("word", Fit.WORDS), ("lemma", Fit.LEMMAS)):
            known = self.corpus.attribute(name).numbers
            # This goes through the smaller of the two: a gazetteer is far larger than a few sentences.
            shared = list(words.keys() & known.keys())
            pairs.append((name, fit, ints(map(words.__getitem__, shared)), ints(map(known.__getitem__, shared))))
        if self.fuzzy:
            (mine, long_words), (theirs, spellings) = _long_words(list(words)), self._spellings
            bounds, near, _ = spellings.within(long_words, score_cutoff=1, workers=-1)
            pairs.append(("word", Fit.FUZZY, np.repeat(mine, np.diff(bounds)), theirs[near]))
        columns = [self._singular_readings(words)] if self.singulars else []
        for name, fit, word, value in pairs:
            order, values = self._forms_by[name]
            rows, found = join(value, values)
            columns.append((order[found], word[rows], np.full(len(rows), fit)))
        form, word, fits = map(np.concatenate, zip(*columns, strict=True))
        order = np.lexsort((fits, word, form))
        order = order[run_starts(form[order], word[order])]
        return form[order], word[order], fits[order]

    def _singular_readings(self, words: dict[str, int]) -> tuple[Ints, Ints, Ints]:
        corpus, known = self.corpus, self.corpus.attribute("word").numbers
        pairs = [
            (number, known[singular])
            for word, number in words.items()
            for singular in plurals.singulars(word, corpus.language)
            if singular in known
        ]
        word, value = np.array(pairs, np.int64).reshape(-1, 2).T
        order, values = self._forms_by["word"]
        rows, found = join(value, values)
        is_noun = np.array([corpus.forms[form].tag == plurals.SINGULAR_NOUN_TAG for form in order[found]], bool)
        return order[found][is_noun], word[rows][is_noun], np.full(is_noun.sum(), Fit.SINGULAR)

    @cached_property
    def _forms_by(self) -> dict[str, tuple[Ints, Ints]]:
        values = {name: self.corpus.attribute(name).of_form for name in ("word", "lemma")}
        return {name: (np.argsort(column), np.sort(column)) for name, column in values.items()}

    @cached_property
    def _spellings(self) -> tuple[Ints, StringMatcher]:
        numbers, words = _long_words(self.corpus.attribute("word").values)
        return numbers, StringMatcher(words, scorer=OSA.distance)


def _extended(live: PhraseMatches, rows: Ints, words: PhraseMatches, trie: PhraseTrie) -> PhraseMatches:
    """Each of these rows with its word added, where some phrase goes on so."""
    going, edges = join(live.phrase[rows] << 32 | words.phrase, trie.edges)
    fit = np.maximum(live.fit[rows[going]], words.fit[going])
    return PhraseMatches(trie.child[edges], live.start[rows[going]], words.end[going], fit)


def _long_words(words: list[str]) -> tuple[Ints, list[str]]:
    numbers = [n for n, word in enumerate(words) if len(word) >= FUZZY_MIN_CHARACTERS and word[0].isalpha()]
    return ints(numbers), [words[number] for number in numbers]
