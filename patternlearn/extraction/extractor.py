"""Rules to spans: terms, then patterns and priors, then the span model, then echoes through the document."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn import tuning
from patternlearn.answers.refining import refined
from patternlearn.arrays import ints, one_thread
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import BUILT_IN, FOR_PATTERNS, NUMBER_RUN, Layers, given_layers
from patternlearn.corpus.marks import Place
from patternlearn.corpus.phrases import PhraseTrie
from patternlearn.corpus.spans import NO_SPAN
from patternlearn.extraction.chaining import patterns_in_force, run_rules
from patternlearn.extraction.claims import Claims, Standing, who_wins
from patternlearn.extraction.found import Span, spans_by_document
from patternlearn.extraction.matching import Matching
from patternlearn.extraction.weighing import Weighing
from patternlearn.models.learned import Learned
from patternlearn.models.span_model import word_vectors
from patternlearn.models.spreading import echoes
from patternlearn.patterns.labelling import label_terms
from patternlearn.patterns.lookups import TermIndex
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import AcceptedPattern, Rules
from patternlearn.settings.extraction import ExtractionSettings
from patternlearn.snapshot import Snapshot

PLACE_RULE = "person: this place"


@dataclass(frozen=True)
class Batch:
    """Some documents to label, with what a person has said of places in them. Positions count within the batch."""

    corpus: Corpus
    documents: Sequence[Document] = ()
    places: Mapping[Place, str | None] = field(default_factory=dict)
    complete: Sequence[int] = ()
    """The documents that have no spans but those in `places`."""
    sentences: Mapping[Place, frozenset[str]] = field(default_factory=dict)
    """The sentences that have no other spans of these labels."""


@dataclass(frozen=True)
class Extractor:
    """All that it takes to label text, apart from any project."""

    rules: Rules
    learned: Learned
    settings: ExtractionSettings
    fuzzy: bool
    common_words: int
    pipeline: str

    @classmethod
    def of(cls, snapshot: Snapshot, *, rules_only: bool = False) -> Self:
        settings, uses_weights = snapshot.settings, snapshot.uses_weights and not rules_only
        learned = refined(snapshot) if uses_weights else snapshot.load_learned().without_weights
        return cls(snapshot.rules, learned, settings, settings.fuzzy, settings.common_words, snapshot.text.pipeline)

    def seeds_only(self) -> Self:
        return replace(self, rules=self.rules.seeds(), learned=Learned())

    def find(self, batch: Batch, embeddings: Callable[[str], Embeddings] = Embeddings) -> list[list[Span]]:
        """Each document's spans. They depend on it alone, so text can come in any batches."""
        corpus = batch.corpus
        if not len(corpus):
            return [[] for _ in corpus.texts]
        layers, index, winners = self.winners(batch, embeddings)
        return spans_by_document(layers, winners, self.rules, index)

    def winners(self, batch: Batch, embeddings: Callable[[str], Embeddings]) -> tuple[Layers, TermIndex, Claims]:
        corpus = batch.corpus
        layers = Layers(corpus, self.rules.word_lists, given_layers(corpus, enumerate(batch.documents), self._given))
        index = TermIndex(corpus, self.fuzzy, self._trie)
        claims = self.claims(Matcher(corpus, layers), index, embeddings)
        return layers, index, who_wins(_with_places(claims, batch, self.rules.labels), self.settings.min_confidence)

    def claims(self, matcher: Matcher, index: TermIndex, embeddings: Callable[[str], Embeddings]) -> Claims:
        """All that is claimed in the matcher's corpus, before `who_wins`."""
        matching = Matching(matcher, label_terms(index, self._rules_in_force), self.common_words)
        threshold, model = self.settings.min_confidence, self.learned.span_model
        claims = self._rule_claims(matching)
        if self.settings.estimate and model and threshold < 1:
            vectors = word_vectors(matcher.corpus, embeddings(model.encoder))
            with one_thread():
                weighing = Weighing(matching, claims, self.learned, model, vectors)
                claims = weighing.claims(threshold, self.rules.sometimes_terms)
        if self.settings.spread and self.learned.spreads:
            claims = Claims.join(claims[~claims.is_guess], self._spread(matching, who_wins(claims, threshold)))
        return claims

    @cached_property
    def _rules_in_force(self) -> Rules:
        """A guess below the threshold takes part in nothing: it hides no other term, and is no `<Label>`."""
        return self.rules.without_guessed_terms(below=self.settings.min_confidence)

    @cached_property
    def _given(self) -> set[str]:
        """The layers that must come with the text. Where they do not, they are empty."""
        of_weights = self.learned.span_model.layers if self.learned.span_model else ()
        return {*self.rules.named_layers, *of_weights} - {*BUILT_IN, *FOR_PATTERNS, NUMBER_RUN, *self.rules.word_lists}

    @cached_property
    def _trie(self) -> PhraseTrie:
        return PhraseTrie(sorted(self.rules.keys()))

    @cached_property
    def _patterns(self) -> list[AcceptedPattern]:
        return patterns_in_force(self.rules, self.settings.min_confidence)

    def _rule_claims(self, matching: Matching) -> Claims:
        settings = self.settings
        priors = [matching.prior_claims(self.learned)] if settings.priors_add else []

        def vetted(claims: Claims) -> Claims:
            return claims[~matching.is_unlikely(claims, self.learned)] if settings.priors_remove else claims

        return run_rules(matching, self._patterns, settings.min_confidence, priors, vetted).claims

    def _spread(self, matching: Matching, found: Claims) -> Claims:
        """The guesses among `found`, and echoes: in free room, and where a guess has just their extent."""
        sources = found[found.confidence >= tuning.SPREADS_FROM]
        sources = sources[np.argsort(-sources.confidence, kind="stable")]
        parts = []
        for part, rows, spans in echoes(matching.corpus, sources.spans, sources.label):
            rates = {spread.label: spread.precision for spread in self.learned.spreads if spread.part == part}
            label = sources.label[rows]
            confidence = sources.confidence[rows] * np.array([rates.get(name, 0) for name in matching.labels])[label]
            rule = f"document: {part} of a span labelled elsewhere in it"
            parts.append(Claims.of(spans, label, confidence.clip(max=tuning.SUREST_GUESS), rule))
        echoed = Claims.join(*parts)
        same = found.spans.rows_of(echoed.spans)
        disagrees = (same >= 0) & (np.append(found.label, NO_SPAN)[same] != echoed.label)
        has_room = echoed.spans.avoid(found.spans) | disagrees
        return Claims.join(found[found.is_guess], echoed[has_room & matching.is_allowed(echoed)])


def _with_places(claims: Claims, batch: Batch, labels: Sequence[str]) -> Claims:
    """To call a place no span takes away that span and any guess inside it, and leaves what else overlaps it."""
    if not (batch.places or batch.complete or batch.sentences):
        return claims
    spans, is_exact = batch.corpus.locate(list(batch.places))
    label = ints(labels.index(name) if name else NO_SPAN for name in batch.places.values())[is_exact]
    refused = spans[label == NO_SPAN].distinct()
    is_refused = (refused.rows_of(claims.spans) >= 0) | (claims.is_guess & claims.spans.lie_inside(refused))
    is_open = ~np.isin(batch.corpus.document_of(claims.start), batch.complete)
    for number, name in enumerate(labels):
        answered, _ = batch.corpus.locate([place for place, on_offer in batch.sentences.items() if name in on_offer])
        is_open &= (claims.label != number) | ~claims.spans.touch(answered)
    places = Claims.of(spans, label, 1.0, PLACE_RULE, Standing.PLACE)[label != NO_SPAN]
    return Claims.join(places, claims[is_open & ~is_refused])
