"""Where terms begin and end: how likely each two neighbouring tokens are to belong together.

The rules look at kinds of word, never at particular words.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, number_keys
from patternlearn.corpus.columns import NAME_TAGS, Corpus
from patternlearn.corpus.spans import Spans, runs
from patternlearn.language.tokenizer import Gap
from patternlearn.language.units import Tie
from patternlearn.language.words import conjunctions, endings, zipf
from patternlearn.tuning import Bond

_MAX_PHRASE_TOKENS = 7


def _before(values: np.ndarray) -> np.ndarray:
    return np.roll(values, 1)


def _after(values: np.ndarray) -> np.ndarray:
    return np.roll(values, -1)


class Bonds:
    def __init__(self, corpus: Corpus, layer: Callable[[str], Spans], *, use_counts: bool) -> None:
        """With `use_counts` the corpus's own habits count too, so that a sentence's bonds depend on the rest."""
        self.corpus = corpus
        self._layer = layer
        self._use_counts = use_counts
        self._is_stop = corpus.is_stop_outside_names if use_counts else corpus.is_stop
        self._endings = endings(corpus.language)
        self._is_inside_a_name = corpus.has(Tie.WELDED) & ~corpus.has(Tie.MARKUP)
        """The later tokens of `C++` and `node.js`."""
        where = corpus.where
        words = corpus.attribute("word")
        self.zipf = np.array([zipf(word, corpus.language) for word in words.values])[words.of_form][corpus.form]
        self.is_figure = where(lambda form: form.word[0].isdigit())
        self.is_adjective = where(lambda form: form.pos == "adj")
        self.is_noun = where(lambda form: form.pos in ("noun", "x"))
        self._is_small = where(lambda form: form.spelling[0].islower())
        self._is_capital = where(lambda form: form.spelling[0].isupper())
        has_no_small = (corpus.sentences.count(self._is_small) == 0)[corpus.sentence]
        self.is_shouted = has_no_small & where(lambda form: form.spelling.isupper())
        self.is_acronym = where(lambda form: sum(map(str.isupper, form.spelling)) > 1) & ~self.is_shouted

    @cached_property
    def capital_share(self) -> Floats:
        """How often each token's word has a capital in mid-sentence. Rare words are thought to."""
        prior = np.where(self.zipf < tuning.UNUSUAL_WORD_ZIPF, tuning.UNUSUAL_CAPITAL_PRIOR, tuning.CAPITAL_PRIOR)
        if not self._use_counts:
            return np.asarray(prior)
        word = self.corpus.column("word")
        capital = np.bincount(word, self._is_capital & ~self.corpus.opens_sentence & ~self.is_shouted)[word]
        return np.asarray((capital + prior) / (capital + np.bincount(word, self._is_small)[word] + 1))

    @cached_property
    def is_name(self) -> Bools:
        """Whether a token has a capital of its own, and not just that of a headline or a sentence's start."""
        is_own = self.capital_share > 0.5 if self._use_counts else self.corpus.where(lambda f: f.tag in NAME_TAGS)
        return np.asarray(self._is_capital & (is_own | ~self.corpus.opens_sentence & ~self.is_shouted))

    @cached_property
    def is_content(self) -> Bools:
        """Words that can end a term. Taggers often take a rare noun for something else."""
        corpus = self.corpus
        rare = (self.zipf < tuning.RARE_WORD_ZIPF) & ~corpus.where(lambda f: f.word.endswith(self._endings.no_noun))
        is_word = ~self._is_stop & ~self.is_figure & (self.is_noun | self.is_adjective | self.is_name | rare)
        return np.asarray(is_word | self._is_inside_a_name)

    @cached_property
    def strength(self) -> Floats:
        """For each place between tokens, both ends included."""
        corpus, content, adjective = self.corpus, self.is_content, self.is_adjective
        word = ~self._is_stop & ~self.is_figure
        words, contents = word & _before(word), content & _before(content)
        bond = np.where(words, Bond.BETWEEN_WORDS, Bond.BESIDE_STOP_WORD)
        bond[contents] = Bond.BETWEEN_CONTENT_WORDS
        bond[contents & _before(adjective & (self.zipf > tuning.COMMON_ADJECTIVE_ZIPF))] = Bond.AFTER_COMMON_ADJECTIVE
        bond[contents & adjective & _before(self.is_noun)] = Bond.FROM_NOUN_TO_ADJECTIVE
        if self._use_counts:
            odds = bond / (1 - bond) * np.exp(self._collocation())
            bond[words] = (odds / (1 + odds))[words]
        self._join_names(bond, words)
        if self._use_counts:
            self._join_over_links(bond)
        self._join_over_marks(bond)
        is_markup = corpus.has(Tie.MARKUP)
        bond[self._is_inside_a_name] = 1
        bond[corpus.opens_sentence | is_markup | _before(is_markup)] = 0
        return np.append(bond, 0).clip(Bond.WEAKEST, Bond.STRONGEST)

    def _collocation(self) -> Floats:
        word = self.corpus.column("word").astype(np.int64)
        _, pair = number_keys(_before(word) << 32 | word)
        repeats, uses = np.bincount(pair).astype(np.float32)[pair] - 1, np.bincount(word).astype(np.float32)[word]
        mutual = repeats / np.sqrt((uses + 1) * (_before(uses) + 1))
        one_sided = repeats / (np.minimum(uses, _before(uses)) + 2)
        return np.asarray(tuning.MUTUAL_COLLOCATION * mutual + tuning.ONE_SIDED_COLLOCATION * one_sided)

    def _in_layer(self, name: str) -> Bools:
        return self._layer(name).covers(len(self.corpus))

    def _join_names(self, bond: Floats, words: Bools) -> None:
        name, given, date = self.is_name, self._in_layer("given_name"), self._in_layer("date")
        plain = words & ~self.is_acronym & ~_before(self.is_acronym)
        names = words & name & _before(name)
        bond[plain & (name != _before(name))] = Bond.AT_EDGE_OF_NAME
        bond[plain & names] = Bond.INSIDE_NAME
        bond[names & _before(self._in_layer("job_title") & ~given)] = Bond.AFTER_JOB_TITLE
        is_ordinary = ~given & (self.zipf > tuning.TITLE_ZIPF) & (self.capital_share < tuning.TITLE_CAPITAL_SHARE)
        opens_full_name = given & (self.zipf < tuning.EVERYDAY_WORD_ZIPF) & _after(name)
        bond[names & opens_full_name & _before(is_ordinary)] = Bond.BEFORE_GIVEN_NAME
        bond[names & _before(self.is_adjective)] = Bond.AFTER_CAPITAL_ADJECTIVE
        bond[names & self.is_shouted & _before(self.is_shouted)] = Bond.INSIDE_HEADLINE
        bond[names & (date | _before(date))] = Bond.BESIDE_DATE

    def _join_over_links(self, bond: Floats) -> None:
        """A small word between two names links them as far as the first name usually goes on with it."""
        corpus, name = self.corpus, self.is_name & ~self._is_stop
        links = np.flatnonzero(self._is_stop & self._is_small & _before(name) & _after(name) & ~corpus.opens_sentence)
        word = corpus.column("word").astype(np.int64)
        _, pair = number_keys(word[links - 1] << 32 | word[links])
        uses_of_name = np.bincount(word, name)[word[links - 1]]
        is_conjunction = corpus.where(lambda form: form.word in conjunctions(corpus.language))[links]
        share = (np.bincount(pair)[pair] - 1) / (uses_of_name + 1) * ~is_conjunction
        for places in (links, links + 1):
            bond[places] = np.maximum(bond[places], Bond.LINK_IN_NAME * share**tuning.LINK_POWER)

    def _join_over_marks(self, bond: Floats) -> None:
        corpus, name, figure = self.corpus, self.is_name, self.is_figure
        glued, hyphen = corpus.gap == Gap.NONE, corpus.is_inner_hyphen

        def join(marks: Bools, strength: Floats | float) -> None:
            strengths = np.broadcast_to(strength, len(bond))[marks]
            bond[marks], bond[np.flatnonzero(marks[:-1]) + 1] = strengths, strengths[: np.count_nonzero(marks[:-1])]

        is_participle = corpus.where(lambda form: form.word.endswith(self._endings.participle))
        is_modifier = is_participle | (self._is_small & self.is_adjective & (self.zipf > tuning.MODIFIER_ZIPF))
        is_short = corpus.where(lambda form: len(form.word) <= 2) | figure
        over_hyphen = np.full(len(bond), Bond.HYPHEN)
        over_hyphen[_before(name) & _after(name)] = Bond.HYPHEN_IN_NAME
        over_hyphen[_before(is_short) | _after(figure)] = Bond.HYPHEN_IN_CODE
        over_hyphen[_after(is_modifier)] = Bond.HYPHEN_BEFORE_MODIFIER
        over_hyphen[_before(figure) & _after(figure)] = Bond.HYPHEN_BETWEEN_FIGURES
        join(hyphen, over_hyphen)
        bond[_before(is_modifier & _before(hyphen)) & ~hyphen] = Bond.AFTER_HYPHENATED_MODIFIER
        initial = name & corpus.where(lambda form: len(form.word) == 1)
        join(
            corpus.where(lambda form: form.word == ".") & glued & _before(initial) & _after(name),
            Bond.FULL_STOP_OF_INITIAL,
        )
        join(
            corpus.where(lambda form: form.word == "'s") & glued & _before(name) & _after(self.is_noun),
            Bond.POSSESSIVE_OF_NAME,
        )

    @cached_property
    def _holding(self) -> Floats:
        return np.concatenate([[0], np.cumsum(np.log(self.strength))])

    def score(self, spans: Spans) -> Floats:
        """How likely each span is to be a whole unit: its inner bonds hold, and its outer ones do not."""
        strength, last = self.strength, spans.end - 1
        holding = self._holding
        whole = (
            np.exp(holding[spans.end] - holding[spans.start + 1])
            * (1 - strength[spans.start])
            * (1 - strength[spans.end])
        )
        single = last == spans.start
        ends_well = self.is_content[last] | ~single & (self.corpus.gap[last] == Gap.NONE)
        return np.asarray(whole * np.where(ends_well, 1, tuning.ODD_ENDING) * ~(single & self.is_figure[last]))

    def phrases(self) -> Spans:
        """The text cut at every weak bond."""
        # Without counts to go by, an everyday word does not go on a rare one: metformin | today.
        is_everyday = self._is_small & (self.zipf > tuning.EVERYDAY_WORD_ZIPF)
        is_aside = is_everyday & _before(self.zipf < tuning.UNUSUAL_WORD_ZIPF) & (self.corpus.gap != Gap.NONE)
        pieces = runs(
            np.ones(len(self.corpus), bool), (self.strength < tuning.PHRASE_BOND) | np.append(is_aside, False)
        )
        is_word = self.is_content[pieces.end - 1] | (pieces.end - pieces.start > 1) & ~self.corpus.is_stop[pieces.start]
        return pieces[is_word & (pieces.end - pieces.start <= _MAX_PHRASE_TOKENS)]
