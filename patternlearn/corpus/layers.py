"""Span layers, which patterns name as `@name`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache, cached_property

import numpy as np

from patternlearn.arrayfile import Arrays
from patternlearn.arrays import Bools
from patternlearn.cache import Cache, fingerprint
from patternlearn.corpus.bonds import Bonds
from patternlearn.corpus.columns import FINITE_VERB_TAGS, Corpus, Form
from patternlearn.corpus.documents import Document
from patternlearn.corpus.numbers import amounts, numbers, units
from patternlearn.corpus.phrases import PhraseFinder, PhraseTrie
from patternlearn.corpus.spans import Spans, runs
from patternlearn.errors import InputError
from patternlearn.language.gazetteers import GAZETTEERS, gazetteer
from patternlearn.language.role_words import HAVING, JOINING_WORDS, RELATIVES, TURNING_WORDS
from patternlearn.language.tokenizer import Gap
from patternlearn.language.words import stop_words, zipf

MAX_PHRASE_TOKENS = 6
RARE_BELOW_ZIPF = 3.0
"""Once in a million words, as `aspirin` is. Stored patterns depend on it."""

_FUNCTION_WORDS = ("adp", "cconj", "sconj", "pron")
_DAY_OR_MONTH = re.compile(
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)


def noun_phrases(corpus: Corpus) -> Spans:
    """Runs of adjectives and nouns, hyphens included, cut back to their last noun."""
    noun = corpus.where(lambda form: form.pos == "noun") & ~corpus.is_stop
    modifier = corpus.where(lambda form: form.pos == "adj") & ~corpus.is_stop
    content = noun | modifier
    hyphen = corpus.is_inner_hyphen & np.roll(content, 1) & np.roll(content, -1)
    stretches = runs(content | hyphen, corpus.breaks)
    last_noun = np.maximum.accumulate(np.where(noun, np.arange(len(corpus)), -1))
    phrases = Spans(stretches.start, last_noun[stretches.end - 1] + 1)
    return phrases[(phrases.end > phrases.start) & (phrases.end - phrases.start <= MAX_PHRASE_TOKENS)]


def names(corpus: Corpus) -> Spans:
    """Runs of capitalised words, with the hyphens and apostrophes inside them and the full stops of initials."""
    capital = corpus.where(lambda form: form.spelling[0].isupper() and form.word != "i")
    capital &= ~(corpus.is_stop & corpus.opens_sentence)
    glued = corpus.gap == Gap.NONE
    inner = corpus.where(lambda form: form.word in ("-", "'", "&")) & glued & np.roll(glued, -1)
    inner |= corpus.where(lambda form: form.word == ".") & np.roll(corpus.where(lambda form: len(form.word) == 1), 1)
    inner &= np.roll(capital, 1) & np.roll(capital, -1) & ~corpus.breaks[:-1] & ~corpus.breaks[1:]
    return runs(capital | inner, corpus.breaks)


def number_runs(corpus: Corpus) -> Spans:
    """Figures and number words, with the marks that join them."""
    number = corpus.where(lambda form: form.pos == "num" or form.word.replace(",", "").replace(".", "").isdigit())
    glued = corpus.gap == Gap.NONE
    inner = corpus.where(lambda form: form.word in ("-", "/", ":", ".")) & glued & np.roll(glued, -1)
    inner &= np.roll(number, 1) & np.roll(number, -1)
    figure = corpus.where(lambda form: form.word[0].isdigit())
    # Two figures side by side are two numbers, as in a table.
    return runs(number | inner, corpus.breaks | np.append(figure & np.roll(figure, 1), False))


def dates(corpus: Corpus) -> Spans:
    """English days and months with the figures beside them, years, and dates written in figures."""
    named = corpus.where(lambda form: _DAY_OR_MONTH.fullmatch(form.word) is not None and form.spelling[0].isupper())
    year = corpus.where(lambda form: len(form.word) == 4 and form.word.isdigit() and form.word[:2] in ("19", "20"))
    day = corpus.where(lambda form: len(form.word) <= 2 and form.word.isdigit())
    written = runs(named | year | day & (np.roll(named, 1) | np.roll(named, -1)), corpus.breaks)
    figures = number_runs(corpus)
    return Spans.concatenate([written, figures[(figures.end - figures.start == 5) & (figures.count(year) == 1)]])


def rare_words(corpus: Corpus) -> Spans:
    """Words that general language hardly knows."""
    is_rare = corpus.where(lambda form: form.word[0].isalpha() and zipf(form.word, corpus.language) < RARE_BELOW_ZIPF)
    return corpus.tokens[is_rare & ~corpus.is_stop]


def noun_parts(corpus: Corpus) -> Spans:
    """The tokens that a role reaches over: nouns, what describes them, and `any`, `of` and `or`."""
    ends = stop_words(corpus.language).union(TURNING_WORDS)

    def is_part(form: Form) -> bool:
        is_content = form.word[0].isalnum() and form.tag not in FINITE_VERB_TAGS and form.pos not in _FUNCTION_WORDS
        return form.word.lower() in JOINING_WORDS or (is_content and form.word.lower() not in ends)

    return corpus.tokens[corpus.where(is_part) | corpus.is_inner_hyphen]


def _listed(phrases: Sequence[str]) -> Callable[[Corpus], Spans]:
    return lambda corpus: PhraseFinder(corpus, fuzzy=False).find(PhraseTrie(phrases)).spans


_RULES: dict[str, Callable[[Corpus], Spans]] = {
    "noun_phrase": noun_phrases,
    "name": names,
    "number": numbers,
    "date": dates,
}
_PROPER = {"given_name", "surname", "place", "country", "organisation_word"}
BUILT_IN = ("phrase", *_RULES, *GAZETTEERS)
NUMBER_RUN = "number-run"
"""What `@number` is to the patterns and weights of releases up to 0.3."""
_RULES_FOR_PATTERNS: dict[str, Callable[[Corpus], Spans]] = {
    "unit": units,
    "rare": rare_words,
    NUMBER_RUN: number_runs,
    "having": _listed(HAVING),
    "noun_part": noun_parts,
    "relative": _listed(RELATIVES),
}
FOR_ROLES = ("having", "noun_part", "relative")
FOR_PATTERNS = ("amount", "unit", "rare", *FOR_ROLES)
"""Layers that grids and weights leave out. A user's own layer may take one of these names."""


class Layers:
    """A corpus's layers, each found on first use."""

    def __init__(
        self,
        corpus: Corpus,
        word_lists: Mapping[str, Sequence[str]] = {},
        given: Mapping[str, Spans] = {},
        cache: Cache | None = None,
    ) -> None:
        """`word_lists` holds the term keys of the user's own lists, and `given` the layers that came with the text."""
        self.corpus = corpus
        self.names = list(dict.fromkeys([*BUILT_IN, *word_lists, *given]))
        self.nameable = list(dict.fromkeys([*self.names, *FOR_PATTERNS]))
        self._cache = cache or Cache()
        self._word_lists = word_lists
        self._given = {name: spans.distinct() for name, spans in given.items()}
        self._found = dict(self._given)

    @cached_property
    def fingerprint(self) -> str:
        given = {name: spans.keys for name, spans in self._given.items()}
        return fingerprint(self.corpus, dict(self._word_lists), given)

    def with_empty(self, names: Iterable[str]) -> "Layers":
        """These layers, and an empty one for each name that none of them has."""
        lost = set(names) - {*self.nameable, NUMBER_RUN}
        word_lists = {**self._word_lists, **dict.fromkeys(sorted(lost), ())}
        return Layers(self.corpus, word_lists, self._given, self._cache) if lost else self

    @cached_property
    def _finder(self) -> PhraseFinder:
        return PhraseFinder(self.corpus, fuzzy=False)

    def __getitem__(self, name: str) -> Spans:
        if name not in self._found:
            if name in self._word_lists:
                self._found[name] = self._finder.find(PhraseTrie(self._word_lists[name])).spans.distinct()
            elif name in (*BUILT_IN, *FOR_PATTERNS, NUMBER_RUN):
                self._found[name] = Spans(**self._cache.stored(Layers._layer, self, name))
            else:
                raise InputError(f"There is no layer @{name}. The layers are: {', '.join(self.nameable)}.")
        return self._found[name]

    def _layer(self, name: str) -> Arrays:
        if name == "phrase":
            spans = Bonds(self.corpus, self.__getitem__, use_counts=False).phrases()
        elif name == "amount":
            spans = amounts(self.corpus, self["number"], units(self.corpus))
        elif rule := (_RULES | _RULES_FOR_PATTERNS).get(name):
            spans = rule(self.corpus)
        else:
            spans = self._finder.find(_gazetteer_trie(name)).spans
            spans = spans[self._is_capital[spans.start]] if name in _PROPER else spans
        return asdict(spans.distinct())

    @cached_property
    def _is_capital(self) -> Bools:
        return self.corpus.where(lambda form: form.spelling[0].isupper())


@cache
def _gazetteer_trie(name: str) -> PhraseTrie:
    return PhraseTrie(gazetteer(name))


def given_places(documents: Iterable[tuple[int, Document]]) -> Iterator[tuple[str, tuple[int, int, int]]]:
    """Each span in a document's field `layers`: its layer, and its document and offsets."""
    for number, document in documents:
        for span in layers if isinstance(layers := document.columns.get("layers"), list) else ():
            match span:
                case {"start": int(start), "end": int(end), "label": str(name)} if (
                    0 <= start < end <= len(document.text)
                ):
                    yield name, (number, start, end)


def given_layers(
    corpus: Corpus, documents: Iterable[tuple[int, Document]], names: Iterable[str] = ()
) -> dict[str, Spans]:
    """The layers that came with the documents at these positions. Those in `names` may be empty."""
    places: dict[str, list[tuple[int, int, int]]] = {name: [] for name in names}
    for name, place in given_places(documents):
        places.setdefault(name, []).append(place)
    return {name: corpus.locate(spans)[0] for name, spans in places.items()}
