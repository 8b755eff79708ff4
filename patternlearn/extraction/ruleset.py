"""All that it takes to label new text, apart from any project."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import BUILT_IN, Layers, given_layers
from patternlearn.corpus.phrases import PhraseTrie
from patternlearn.estimation.estimator import word_vectors
from patternlearn.estimation.learned import Learned
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.extractor import Extractor, term_rule
from patternlearn.extraction.found import Found
from patternlearn.extraction.settings import ExtractionSettings
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import Rules


@dataclass(frozen=True, eq=False)
class Ruleset:
    rules: Rules
    learned: Learned
    settings: ExtractionSettings
    fuzzy: bool
    common_words: int
    pipeline: str

    def without_weights(self) -> Self:
        return replace(self, learned=replace(self.learned, estimator=None))

    def seeds_only(self) -> Self:
        return replace(self, rules=self.rules.seeds(), learned=Learned())

    @cached_property
    def _given_layers(self) -> set[str]:
        """The layers that must come with the text. Where they do not, they are empty."""
        used = {name for _, pattern in self.rules.patterns for name in pattern.layers}
        used.update(self.learned.estimator.layers if self.learned.estimator else ())
        return used - {*BUILT_IN, *self.rules.word_lists}

    @cached_property
    def main_terms(self) -> dict[str, tuple[str, Mapping[str, str]]]:
        terms = self.rules.terms
        return {
            term_rule(term.text): (terms.get(term.group, term).text, self.rules.columns_of(term))
            for term in terms.values()
        }

    @cached_property
    def _phrases(self) -> PhraseTrie:
        return PhraseTrie(sorted(self.rules.keys()))

    def find(self, corpus: Corpus, documents: Sequence[Document], embeddings: Callable[[str], Embeddings]) -> Found:
        """A document's spans depend on it alone, so text can come in any batches."""
        claims = Claims.concatenate([])
        if len(corpus):
            layers = Layers(
                corpus, self.rules.word_lists, given_layers(corpus, enumerate(documents), self._given_layers)
            )
            labeller = Labeller(corpus, fuzzy=self.fuzzy, known=self._phrases)
            claims = (
                Extractor(self.rules, labeller, Matcher(corpus, layers), self.common_words)
                .find(self.settings, self.learned, lambda encoder: word_vectors(corpus, embeddings(encoder)))
                .claims
            )
        return Found(corpus, self.rules.labels, claims, self.main_terms)
