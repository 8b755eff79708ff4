"""Rules to spans: terms, then patterns and priors, then the span model, then echoes through the document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn import tuning
from patternlearn.answers.refining import refined
from patternlearn.arrays import one_thread
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import BUILT_IN, FOR_PATTERNS, NUMBER_RUN, Layers, given_layers
from patternlearn.corpus.phrases import PhraseTrie
from patternlearn.corpus.spans import NO_SPAN
from patternlearn.extraction.batches import Batch
from patternlearn.extraction.chaining import patterns_in_force, run_rules
from patternlearn.extraction.claims import Claims, who_wins
from patternlearn.extraction.found import Link, Span, links_by_document, spans_by_document
from patternlearn.extraction.linking import LinkClaims, pattern_claims, weighed, with_answers, without_excluded
from patternlearn.extraction.matching import Matching
from patternlearn.extraction.weighing import Weighing
from patternlearn.language.roles import NEGATED
from patternlearn.models.learned import Learned
from patternlearn.models.link_cues import DescribedLinks
from patternlearn.models.link_model import LinkModel
from patternlearn.models.link_zones import Symbols
from patternlearn.models.span_model import word_vectors
from patternlearn.models.spreading import echoes
from patternlearn.patterns.labelling import label_terms
from patternlearn.patterns.link_matcher import LinkMatcher
from patternlearn.patterns.linkable import Linkable
from patternlearn.patterns.lookups import TermIndex
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import AcceptedPattern, Rules
from patternlearn.settings.extraction import ExtractionSettings
from patternlearn.snapshot import Snapshot

EmbeddingsOf = Callable[[str], Embeddings]


@dataclass(frozen=True)
class Extractor:
    """All that it takes to label text, apart from any project."""

    rules: Rules
    learned: Learned
    settings: ExtractionSettings
    fuzzy: bool
    common_words: int
    pipeline: str
    link_models: Mapping[str, LinkModel] = field(default_factory=dict)
    """By the key of their relation."""
    takes_given_spans: bool = False
    """Whether the documents' own spans count as found."""

    @classmethod
    def of(cls, snapshot: Snapshot, *, rules_only: bool = False) -> Self:
        """For spans. Of the relations it has just the role that they need for their field `negated`."""
        settings, uses_weights = snapshot.settings, snapshot.uses_weights and not rules_only
        learned = refined(snapshot) if uses_weights else snapshot.load_learned().without_weights
        relations = {key: each for key, each in snapshot.rules.relations.items() if key == NEGATED}
        rules = replace(snapshot.rules, relations=relations)
        return cls(rules, learned, settings, settings.fuzzy, settings.common_words, snapshot.text.pipeline)

    def find(self, batch: Batch, embeddings: EmbeddingsOf = Embeddings) -> list[tuple[list[Span], list[Link]]]:
        """Each document's spans and links. They depend on it alone, so text can come in any batches."""
        corpus, rules = batch.corpus, self.rules
        if not len(corpus):
            return [([], []) for _ in corpus.texts]
        matcher, index = self._readers(batch)
        if self.takes_given_spans:
            winners, labels = batch.given_spans(rules.labels)
            rules = replace(rules, labels=labels)
        else:
            winners = self._winners(batch, matcher, index, embeddings)
        linkable = Linkable(matcher, winners.spans, winners.label, rules.labels)
        links = self._links(batch, linkable, embeddings)
        is_negated = np.isin(np.arange(len(winners)), links[NEGATED].first if NEGATED in links else [])
        by_name = {rules.relations[key].name: claims for key, claims in links.items()}
        spans = spans_by_document(matcher.layers, winners, is_negated, rules, index)
        return list(zip(spans, links_by_document(linkable, by_name), strict=True))

    def winners(self, batch: Batch, embeddings: EmbeddingsOf) -> Claims:
        return self._winners(batch, *self._readers(batch), embeddings)

    def _readers(self, batch: Batch) -> tuple[Matcher, TermIndex]:
        corpus = batch.corpus
        layers = Layers(corpus, self.rules.word_lists, given_layers(corpus, enumerate(batch.documents), self._given))
        return Matcher(corpus, layers), TermIndex(corpus, self.fuzzy, self._trie)

    def _winners(self, batch: Batch, matcher: Matcher, index: TermIndex, embeddings: EmbeddingsOf) -> Claims:
        claims = self.claims(matcher, index, embeddings, batch.ends_of_links(self.rules.labels))
        return who_wins(batch.with_places(claims, self.rules.labels), self.settings.min_confidence)

    def _links(self, batch: Batch, linkable: Linkable, embeddings: EmbeddingsOf) -> dict[str, LinkClaims]:
        """By the key of each relation."""
        matcher, threshold, found = LinkMatcher(linkable), self.settings.min_link_confidence, {}
        symbols = Symbols(linkable) if self.link_models else None
        for key, relation in self.rules.relations.items():
            claims = pattern_claims(matcher, relation, relation.patterns_in_force(threshold))
            if symbols and (model := self.link_models.get(key)) and threshold < 1:
                candidates = DescribedLinks(
                    symbols, linkable.candidates(relation.signatures), embeddings(model.encoder)
                )
                claims = weighed(claims, candidates, model, threshold)
            found[key] = with_answers(matcher, claims, batch.answers_of(key))
        return without_excluded(list(self.rules.relations.values()), found)

    def claims(self, matcher: Matcher, index: TermIndex, embeddings: EmbeddingsOf, *vouched: Claims) -> Claims:
        """All that is claimed in the matcher's corpus, before `who_wins`. A refusal overrules the `vouched` spans."""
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
        return Claims.join(claims, *(part[matching.is_allowed(part)] for part in vouched))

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
