"""Where one element of a pattern stands in a corpus."""

import time
from functools import cached_property

import numpy as np
import regex

from patternlearn.arrays import Bools, Ints, join
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.phrases import PhraseFinder, PhraseTrie
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.language.folding import fold_case, unescaped
from patternlearn.language.stored_keys import current_key
from patternlearn.language.tokenizer import normal_word, term_key
from patternlearn.patterns.language import Constraint, Element

LEFT, RIGHT = -1, 1
REGEX_SECONDS = 2.0
"""For all the distinct words of a corpus together."""
_PLACES_FOR_A_TABLE = 20_000
"""A table of edges is as long as the corpus, so one for every small set would fill the memory."""


class TokenSet:
    """An element that is one token long."""

    def __init__(self, corpus: Corpus, forms: Bools) -> None:
        self.corpus = corpus
        self.forms = forms
        self.size = int(corpus.form_counts[forms].sum())

    def spans(self) -> Spans:
        positions = self.corpus.positions(np.flatnonzero(self.forms))
        return Spans(positions, positions + 1)

    def holds(self, spans: Spans) -> Bools:
        return np.asarray(self.forms[self.corpus.form[spans.start]] & (spans.end - spans.start == 1))

    covers = holds

    def step(self, places: Ints, direction: int) -> tuple[Ints, Ints]:
        """Which places have the element next to them, and the places on its far side."""
        rows = np.flatnonzero(self.forms[self.corpus.form[places - (direction == LEFT)]])
        return rows, places[rows] + direction


class OtherTokens:
    """An element that is any token outside some spans. Its own spans would be as many as the corpus has tokens."""

    def __init__(self, fits: Bools) -> None:
        self._fits, self.size = fits, int(np.count_nonzero(fits))

    def spans(self) -> Spans:
        positions = np.flatnonzero(self._fits)
        return Spans(positions, positions + 1)

    def holds(self, spans: Spans) -> Bools:
        return np.asarray(self._fits[spans.start] & (spans.end - spans.start == 1))

    covers = holds

    def step(self, places: Ints, direction: int) -> tuple[Ints, Ints]:
        rows = np.flatnonzero(self._fits[places - (direction == LEFT)])
        return rows, places[rows] + direction


class SpanSet:
    """An element of any length."""

    def __init__(self, spans: Spans) -> None:
        """They are distinct, and in order."""
        self._spans = spans
        self.size = len(spans)

    def spans(self) -> Spans:
        return self._spans

    def holds(self, spans: Spans) -> Bools:
        return self._spans.rows_of(spans) >= 0

    def covers(self, spans: Spans) -> Bools:
        return self.holds(spans) | spans.lie_inside(self._spans)

    @cached_property
    def _by_end(self) -> Spans:
        return self._spans[np.argsort(self._spans.end, kind="stable")]

    @cached_property
    def _is_edge(self) -> Bools:
        """For each place and one more, whether a span begins or ends there. It spares most of the binary searches."""
        is_edge = np.zeros(self._spans.end.max(initial=0) + 2, bool)
        is_edge[self._spans.start] = is_edge[self._spans.end] = True
        return is_edge

    def step(self, places: Ints, direction: int) -> tuple[Ints, Ints]:
        is_worth_a_table = max(self.size, len(places)) >= _PLACES_FOR_A_TABLE
        likely = np.flatnonzero(self._is_edge.take(places, mode="clip")) if is_worth_a_table else np.arange(len(places))
        near, far = (
            (self._spans.start, self._spans.end) if direction == RIGHT else (self._by_end.end, self._by_end.start)
        )
        rows, found = join(places[likely], near)
        return likely[rows], far[found]


Occurrences = TokenSet | OtherTokens | SpanSet


def fitting_forms(corpus: Corpus, element: Element) -> Bools:
    """For an element that is one token."""
    tests = [_forms_of(corpus, constraint) for constraint in element.constraints]
    tests += [np.logical_or.reduce([fitting_forms(corpus, part) for (part,) in group]) for group in element.groups]
    tests += [~fitting_forms(corpus, excluded) for excluded in element.exclusions]
    fits: Bools = np.logical_and.reduce(tests) if tests else np.ones(len(corpus.forms), bool)
    return fits


def _forms_of(corpus: Corpus, constraint: Constraint) -> Bools:
    def having(name: str, value: str) -> Bools:
        attribute = corpus.attribute(name)
        return np.asarray(attribute.of_form == attribute.numbers.get(value, -1))

    kind, value = constraint
    match kind:
        case "prefix" | "suffix" | "ending":
            return corpus.attribute("word").with_affix(fold_case(value), at_end=kind != "prefix")
        case "word" | "head":
            return having("word", normal_word(value, corpus.language))
        case "only_lemma":
            return having("lemma", normal_word(fold_case(value), corpus.language))
        case "lemma":
            return having("word", normal_word(value, corpus.language)) | _forms_of(
                corpus, Constraint("only_lemma", value)
            )
        case "regex":
            return _spelled_like(corpus, value)
    return having(kind, value)


def _spelled_like(corpus: Corpus, expression: str) -> Bools:
    spellings, compiled = corpus.attribute("spelling"), regex.compile(expression)
    deadline = time.monotonic() + REGEX_SECONDS
    try:
        fits = [
            compiled.fullmatch(unescaped(spelling), timeout=max(deadline - time.monotonic(), 0)) is not None
            for spelling in spellings.values
        ]
    except TimeoutError:
        raise InputError(
            f"The regular expression /{expression}/ took more than {REGEX_SECONDS:g} seconds. "
            "Simplify it: a repeat inside a repeat is the usual cause."
        ) from None
    return np.array(fits, bool)[spellings.of_form]


def several_words(element: Element, language: str) -> str:
    """The term key of an element that is written as one and is several tokens, as `didn't` is. Otherwise nothing."""
    match element:
        case Element([("word" | "lemma", value)], _, [], []):
            key = term_key(value, language)
        case Element([("only_lemma", value)], _, [], []):
            key = current_key(value)
        case _:
            return ""
    return key if " " in key else ""


def phrase_spans(corpus: Corpus, element: Element, key: str) -> Spans:
    """With the single tokens that read the same, as `…` does for three full stops."""
    phrases = PhraseFinder(corpus, fuzzy=False).find(PhraseTrie([key])).spans
    return Spans.concatenate([phrases, TokenSet(corpus, fitting_forms(corpus, element)).spans()]).distinct()
