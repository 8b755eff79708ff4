"""The part of the API that tries things out and changes nothing."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from patternlearn.arrays import Floats
from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.columns import Form
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.tokenizer import term_key
from patternlearn.errors import InputError
from patternlearn.patterns.diagnosis import why_no_match
from patternlearn.patterns.items import Example, Item, examples
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.parser import parse_pattern
from patternlearn.project.extracting import item_spans
from patternlearn.project.inducing import alignable
from patternlearn.project.lookup import find_item
from patternlearn.project.workspace import Workspace

if TYPE_CHECKING:
    from patternlearn.alignment.explanation import Excerpt


class Suggestions(NamedTuple):
    items: list[Item]
    places: Floats
    """Two coordinates for each item; alike terms lie close together."""


class Probes:
    _space: Workspace

    def term(self, label: str, text: str) -> Item:
        """Any term as an item, which `decide` takes in place of an id."""
        if not (key := term_key(text, self._space.language)):
            raise InputError("The term is empty. Type a word or a phrase.")
        return Item("term", label, key, " ".join(text.split()), 1.0)

    def pattern(self, label: str, text: str) -> Item:
        """Any pattern as an item, scored against today's lexicon and with its evidence."""
        pattern, space = parse_pattern(text), self._space
        with space.lock:
            space.index()
            state = space.log.state
            if unknown := sorted({label, *pattern.labels} - set(state.rules.labels)):
                raise InputError(f"There is no label {unknown[0]!r}. The labels are: {', '.join(state.rules.labels)}.")
            return space.learner().score_pattern(state.rules, label, pattern, state.settings)

    def sentences(self, item: str | Item, limit: int = 30) -> list[Example]:
        """A spread of the spans that accepting an item would label."""
        space = self._space
        with space.lock:
            with space.transaction() as store:
                _, found = find_item(space.log.state, store, item)
            spans = item_spans(space, found)
            shown = spans[:: len(spans) // limit + 1]
            return examples(space.corpus(), shown, ["unlabelled"] * len(shown))

    def words(self, sentence: str) -> list[Form]:
        """How the tagger reads a sentence."""
        corpus = annotate([sentence], self._space.pipeline)
        return [corpus.forms[number] for number in corpus.form]

    def try_pattern(self, text: str, sentence: str) -> tuple[list[str], str]:
        """What a pattern matches in a sentence or, if nothing, which of its elements failed."""
        pattern, corpus = parse_pattern(text), annotate([sentence], self._space.pipeline)
        with self._space.lock:
            state = self._space.state()
            matcher = Matcher(corpus, Layers(corpus, state.rules.word_lists))
            matcher.set_labels(Labeller(corpus, fuzzy=state.settings.fuzzy).label(state.rules).by_label)
        found = corpus.spellings(matcher.match(pattern))
        return found, "" if found else why_no_match(matcher, pattern)

    def suggestions(self, each: int = 200) -> Suggestions:
        """The best undecided terms for each label, beyond what a round shows."""
        space = self._space

        def suggest() -> Suggestions:
            state, learner = space.log.state, space.learner()
            settings = state.settings.changed(terms_per_round=each, term_threshold=0.1)
            items = learner.propose_terms(state.rules, settings).items
            if len(items) < 3:
                return Suggestions(items, np.zeros((len(items), 2)))
            vectors = learner.term_vectors(items, settings)
            left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
            return Suggestions(items, np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2])

        with space.lock:
            space.index()
            return space.part("suggestions", (space.log.last, each), suggest)

    def examples(self) -> dict[str, list[Example]]:
        """The spans that could be aligned, by label: the annotated ones or, without any, those of the terms."""
        return alignable(self._space)[1]

    def excerpt(self, first: Example, second: Example) -> "Excerpt":
        """Two examples' sentences with all their layers, ready to be aligned."""
        from patternlearn.alignment.explanation import Excerpt

        with self._space.lock:
            places = [(example.document, example.start, example.end) for example in (first, second)]
            targets, exact = self._space.corpus(learning=True).locate(places)
            if not exact.all():
                raise InputError("One of these examples is in a document that is now held out. Choose another.")
            return Excerpt.of_corpus(self._space.layers(learning=True), alignable(self._space)[0], targets)

    def search(self, pattern: str, limit: int = 20) -> tuple[int, list[Example]]:
        """How often a pattern matches the corpus, and some of its matches."""
        with self._space.lock:
            matcher = self._space.matcher(learning=True)
            matcher.set_labels(alignable(self._space)[0])
            spans = matcher.match(parse_pattern(pattern))
            shown = spans[:: len(spans) // limit + 1]
            return len(spans), examples(matcher.corpus, shown, ["unlabelled"] * len(shown))
