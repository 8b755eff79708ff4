"""A corpus, its rules and its settings at one revision. Learners, the extractor and studies are functions of one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

from patternlearn.cache import Cache
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document, GoldSpan, as_documents
from patternlearn.corpus.encoder_files import NO_ENCODER
from patternlearn.corpus.layers import Layers, given_layers
from patternlearn.corpus.marks import Marks, Place
from patternlearn.corpus.spans import Spans
from patternlearn.corpus.text import DocumentSource, GivenDocuments, Text
from patternlearn.language.pipelines import ENGLISH
from patternlearn.models.features import FEATURES, Feature
from patternlearn.models.learned import Learned
from patternlearn.models.measures import MEASURES, Measure
from patternlearn.patterns.labelling import Labelling, label_terms
from patternlearn.patterns.lookups import TermIndex
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import Rules
from patternlearn.patterns.vocabulary import Vocabulary, vocabulary_of
from patternlearn.settings.presets import Settings

Result = TypeVar("Result")
_RESULTS_KEPT = 64


@dataclass(frozen=True, eq=False)
class LabelledText:
    """A text as some rules see it. Each part is made on first use, and shared with other snapshots of that text."""

    text: Text
    rules: Rules
    fuzzy: bool

    @property
    def cache(self) -> Cache:
        return self.text.cache

    @property
    def corpus(self) -> Corpus:
        return self.text.corpus()

    @cached_property
    def layers(self) -> Layers:
        given = self.cache.get(_given_layers, self.corpus, self.text.source, self.text.hidden)
        layers = self.cache.get(Layers, self.corpus, self.rules.word_lists, given, self.cache.files)
        # A pattern outlives the word list or the documents that its layer came from. The layer is then empty.
        return self.cache.get(Layers.with_empty, layers, self.rules.named_layers.difference(layers.nameable))

    @property
    def term_index(self) -> TermIndex:
        return self.cache.get(TermIndex, self.corpus, self.fuzzy)

    @cached_property
    def labelling(self) -> Labelling:
        return self.cache.get(label_terms, self.term_index, self.rules.lexicon, kept=2)

    def labelling_from(self, score: float) -> Labelling:
        """Without the guesses that score less."""
        return self.cache.get(label_terms, self.term_index, self.rules.lexicon.without_guessed_terms(score), kept=2)

    @property
    def plain_matcher(self) -> Matcher:
        """One for which no `<Label>` stands anywhere."""
        return self.cache.get(Matcher, self.corpus, self.layers)

    @cached_property
    def matcher(self) -> Matcher:
        return self.plain_matcher.with_labels(self.labelling.by_label)


def _given_layers(corpus: Corpus, source: DocumentSource, hidden: frozenset[int]) -> dict[str, Spans]:
    shown = [(position, document) for position, document in source.with_layers() if position not in hidden]
    return given_layers(corpus, shown)


@dataclass(frozen=True, eq=False)
class Snapshot:
    text: Text
    rules: Rules
    settings: Settings
    marks: Marks = field(default_factory=Marks)
    background: Mapping[str, int] = field(default_factory=dict)
    """Word counts of other text from the same field."""
    load_learned: Callable[[], Learned] = Learned
    """Called only by work that needs the priors and weights."""
    measures: Mapping[str, Measure] = field(default_factory=lambda: MEASURES)
    features: Mapping[str, Feature] = field(default_factory=lambda: FEATURES)
    """What the settings can name. A study may add a user's own."""
    revision: int = 0
    _results: Cache = field(default_factory=Cache, init=False, repr=False)

    @classmethod
    def of(cls, texts: Iterable[Document | str], rules: Rules, settings: Settings, pipeline: str = ENGLISH) -> Self:
        """One that belongs to no project."""
        source = GivenDocuments.of(list(as_documents(texts)))
        return cls(Text(source, pipeline, Cache()), rules, settings)

    @cached_property
    def whole(self) -> LabelledText:
        return LabelledText(self.text, self.rules, self.settings.fuzzy)

    @cached_property
    def learning(self) -> LabelledText:
        """All that a learner may read: the text without the held-out documents."""
        text = self.text.without(self.marks.held_out)
        return self.whole if text is self.text else LabelledText(text, self.rules, self.settings.fuzzy)

    @property
    def uses_weights(self) -> bool:
        """Whether there are any, and the settings allow them and their encoder."""
        model, settings = self.settings.estimate and self.load_learned().span_model, self.settings
        return bool(model and (model.encoder == NO_ENCODER or settings.encoder != NO_ENCODER))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.rules, self.text.source.with_layers(), self.text.pipeline)

    @cached_property
    def gold_documents(self) -> dict[int, Document]:
        """By position, the annotated documents with their gold. Only `induce` and scoring may read them unasked."""
        return self.marks.gold_documents(self.text.documents, self.rules.labels)

    @property
    def training_spans(self) -> dict[int, tuple[GoldSpan, ...]]:
        """By position, the gold of the annotated documents that are not held out."""
        annotated, held_out = self.gold_documents, self.marks.held_out
        return {position: annotated[position].spans or () for position in annotated if position not in held_out}

    @property
    def answered_sentences(self) -> dict[Place, list[GoldSpan]]:
        """The spans of those that learners may read, and that were answered for all of today's labels."""
        marks, hidden = self.marks, self.learning.text.hidden
        return {
            place: marks.sentence_spans[place]
            for place, sentence in marks.sentences.items()
            if place[0] not in hidden and sentence.answers_for(self.rules.labels)
        }

    @property
    def taught_documents(self) -> dict[int, tuple[GoldSpan, ...]]:
        """The gold of the documents that a person has marked for learning, while there were all of today's labels."""
        marks, labels = self.marks, self.rules.labels
        marked = [
            position
            for position, use in marks.uses.items()
            if use == "learn" and marks.labels_at_completion[position].issuperset(labels)
        ]
        gold = self.gold_documents if marked else {}
        return {position: gold[position].spans or () for position in marked if position in gold}

    def derived(self, study: Callable[..., Result], *inputs: object, **helpers: object) -> Result:
        """`study(self, *inputs)`, kept for as long as this snapshot is."""
        result: Result = self._results.get(_applied, study, inputs, snapshot=self, kept=_RESULTS_KEPT, **helpers)
        return result

    def with_rules(self, rules: Rules) -> Self:
        return replace(self, rules=rules)

    def with_settings(self, **changes: object) -> Self:
        return replace(self, settings=self.settings.changed(**changes))


def _applied(
    study: Callable[..., Result], inputs: tuple[object, ...], *, snapshot: Snapshot, **helpers: object
) -> Result:
    return study(snapshot, *inputs, **helpers)
