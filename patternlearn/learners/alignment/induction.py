"""The whole method: from annotated spans to pattern-target pairs and priors."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import ints
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.learners.alignment.generation import Generator
from patternlearn.learners.alignment.grids import Annotations
from patternlearn.learners.alignment.neighbours import pairs_to_align
from patternlearn.learners.alignment.refinement import Pair, Refiner
from patternlearn.models.cues import Cues
from patternlearn.models.learned import Learned
from patternlearn.models.possible import PossibleSpans
from patternlearn.models.priors import Priors
from patternlearn.models.span_model import DescribedSpans, SpanModel, word_vectors
from patternlearn.models.spreading import learn_spreads
from patternlearn.patterns.items import Evidence, Item, Status, examples
from patternlearn.patterns.matcher import Matcher
from patternlearn.progress import Progress, silent
from patternlearn.settings.alignment import AlignmentSettings
from patternlearn.snapshot import Snapshot

DOUBTFUL_KEPT = 300
_TERMS_KEPT = 12
_EXAMPLES_KEPT = 3


class CurvePoint(NamedTuple):
    """What the pairs from this precision up find together, in the text that they came from."""

    threshold: float
    pairs: int
    precision: float
    recall: float


class Induction(NamedTuple):
    items: list[Item]
    learned: Learned
    curve: list[CurvePoint]
    gold: Gold


def induce(snapshot: Snapshot, progress: Progress = silent) -> Induction:
    """Learn from the annotated documents and the answered sentences that are not held out."""
    learning, settings = snapshot.learning, snapshot.settings
    gold = Gold.locate(learning.text.corpus(progress), snapshot.training_spans, snapshot.answered_sentences)
    if len(gold.spans) < 2:
        raise InputError(
            "Alignment needs annotated spans, and this project has fewer than two. Answer some sentence cards, or "
            "load JSONL with `spans`, CoNLL or PubTator."
        )
    pairs = induce_pairs(learning.layers, gold, settings, progress)
    embeddings = learning.text.embeddings(settings.encoder) if settings.estimate else None
    learned = learn_priors(learning.layers, gold, embeddings, progress)
    pairs = [pair for pair in pairs if (gold.labels[pair.label], pair.pattern) not in snapshot.rules.rejected_patterns]
    return Induction([pair_item(pair, gold) for pair in pairs], learned, threshold_curve(pairs, gold), gold)


def induce_pairs(layers: Layers, gold: Gold, settings: AlignmentSettings, progress: Progress) -> list[Pair]:
    """The precise pairs, the most used first, and then the best of those below the threshold."""
    xs, ys = pairs_to_align(gold.corpus, gold.spans, gold.label, settings.neighbours)
    drafts = Generator(Annotations(layers, gold.by_label, settings), gold.spans).drafts(xs, ys, progress)
    matcher = Matcher(gold.corpus, layers).with_labels(gold.by_label)
    precise, doubtful = Refiner(drafts, matcher, gold, settings).run(progress)
    return [
        pair
        for part in (precise, doubtful[:DOUBTFUL_KEPT])
        for pair in sorted(part, key=lambda p: (p.label, -len(p.right)))
    ]


def pair_item(pair: Pair, gold: Gold) -> Item:
    corpus = gold.corpus
    right = gold.spans[pair.right]
    shown = [spans[:: len(spans) // _EXAMPLES_KEPT + 1] for spans in (right, pair.wrong)]
    statuses: list[Status] = ["positive" for _ in range(len(shown[0]))]
    statuses += ["negative" for _ in range(len(shown[1]))]
    evidence = Evidence(
        counts={"p": len(right), "n": len(pair.wrong), "u": 0},
        precision=round(len(right) / (len(right) + len(pair.wrong) + 1), 4),
        positive=Counter(corpus.spellings(right)).most_common(_TERMS_KEPT),
        negative=Counter(corpus.spellings(pair.wrong)).most_common(_TERMS_KEPT),
        examples=examples(corpus, Spans.concatenate(shown), statuses),
        aligned=examples(corpus, gold.spans[ints(pair.examples)], ["positive", "positive"]),
    )
    text = str(pair.pattern)
    return Item("pattern", gold.labels[pair.label], text, text, pair.precision, evidence)


def threshold_curve(pairs: list[Pair], gold: Gold) -> list[CurvePoint]:
    total = int(gold.is_evidence[gold.spans.start].sum())
    points = []
    for threshold in (percent / 100 for percent in range(60, 101)):
        if chosen := [pair for pair in pairs if pair.precision >= threshold]:
            right = len(np.unique(np.concatenate([pair.right for pair in chosen])))
            wrong = len(Spans.concatenate(pair.wrong for pair in chosen).distinct())
            points.append(CurvePoint(threshold, len(chosen), right / (right + wrong), right / total))
    return points


def learn_priors(layers: Layers, gold: Gold, embeddings: Embeddings | None, progress: Progress) -> Learned:
    """Without `embeddings`, no estimate is learned."""
    cues = Cues(layers, layers.names)
    spans = Spans.concatenate([PossibleSpans(gold.corpus).all(gold.is_evidence), gold.spans]).distinct()
    spans = spans[gold.is_evidence[spans.start]]
    priors, prior_cues = Priors.count(cues, gold, spans)
    span_model = None
    if embeddings:
        vectors = word_vectors(gold.corpus, embeddings, progress)
        centre = vectors.mean(axis=0)
        targets = np.eye(len(gold.labels) + 1, dtype=np.float32)[
            np.append(gold.label + 1, 0)[gold.spans.rows_of(spans)]
        ]
        model = DescribedSpans(cues, vectors - centre, spans, prior_cues).fit(targets, progress)
        span_model = SpanModel(gold.labels, layers.names, embeddings.encoder, centre, model)
    return Learned(gold.labels, priors, learn_spreads(gold), span_model, is_refinable=True)
