"""What the refined weights expect of the spans that a person could be asked about, and how much is in doubt."""

import weakref
from functools import cached_property

import numpy as np
from scipy.special import expit

from patternlearn import tuning
from patternlearn.answers.examples import answered_text
from patternlearn.answers.refining import Refinement, refined, refinement
from patternlearn.answers.weights import FirstWeights, possible_spans
from patternlearn.arrayfile import Arrays
from patternlearn.arrays import Bools, Floats, Ints, mix, number_keys
from patternlearn.corpus.spans import Spans
from patternlearn.learners.default.phrases import phrase_bonus, recurrence
from patternlearn.learners.default.prospects import sample_matcher
from patternlearn.models.features import BOUNDARY
from patternlearn.models.learned import Learned
from patternlearn.models.linear import Design
from patternlearn.models.reasons import FEATURE_NAMES, log_odds_by_feature
from patternlearn.models.softmax import row_max, softmax
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.patterns.slots import Slots
from patternlearn.snapshot import Snapshot

_TYPICAL_SPANS = 300


class Pool:
    """The likeliest spans of a text, or of an even sample of a large one. They are described only once."""

    def __init__(self, weights: FirstWeights, *, snapshot: Snapshot) -> None:
        stored = snapshot.learning.cache.stored_last(
            _likeliest_spans, weights.learned, weights=weights, snapshot=snapshot
        )
        self.spans, self.logits = Spans(stored["start"], stored["end"]), stored["logits"]
        self.slots = Slots.of_spans(weights.corpus, self.spans)
        self.all_uses: Ints = stored["uses"][self.slots.first_slot]
        """For each term, with its uses that were too unlikely to be kept."""
        inputs = weights.described(self.spans).inputs()
        self.design = Design.of_all_cues(inputs)

    @cached_property
    def reach(self) -> Floats:
        """For each term, how often other text may be expected to use it. Uses that lie close together count less."""
        slots, start = self.slots, self.spans.start
        passage = mix(slots.corpus.document_of(start), start // tuning.PASSAGE_TOKENS)
        first, _ = number_keys(mix(passage, slots.term))
        return np.asarray(np.sqrt(slots.frequency * np.bincount(slots.term[first])) - tuning.REACH_DISCOUNT)


def _likeliest_spans(_: Learned, *, weights: FirstWeights, snapshot: Snapshot) -> Arrays:
    learning, corpus = snapshot.learning, weights.corpus
    is_read = learning.cache.get(sample_matcher, learning.plain_matcher).is_read
    spans = possible_spans(learning).all(corpus.is_evidence if is_read is None else corpus.is_evidence & is_read)
    logits, term = weights.logits(spans), number_keys(corpus.word_hashes(spans))[1]
    uses = np.bincount(term)[term]
    promise = row_max(logits[:, 1:]) - logits[:, 0] + tuning.AROUND_A_DROPPED_TERM * recurrence(spans, uses)
    rows = np.sort(np.argsort(-promise, kind="stable")[: tuning.POOL_SPANS])
    return {
        "start": spans.start[rows],
        "end": spans.end[rows],
        "logits": logits[rows],
        "uses": uses[rows],
    }


class Forecast:
    def __init__(self, snapshot: Snapshot, found: Refinement) -> None:
        self._snapshot, self._found = snapshot, found
        self.term_calibration = found.first.calibration.fitted(snapshot.marks.term_predictions)
        """From a term's chance to how often the person accepted such terms as they stood."""
        self._weights = FirstWeights.of(snapshot, found.first, found.model)
        self.pool = snapshot.learning.cache.get(Pool, self._weights, snapshot=snapshot)
        logits = found.trust * self.pool.logits + self.pool.design.logits_under(found.correction)
        logits = found.model.by_label(logits, snapshot.rules.labels) + self.pattern_bonus(self.pool.spans)
        labelling = snapshot.learning.labelling.without_guesses
        bonus, self.follow_ups = phrase_bonus(self.pool.slots, self.pool.all_uses, logits, labelling)
        self._phrase_bonus = np.append(bonus, 0)
        """For each of the pool's terms, and one more."""
        logits[:, 1:] += self._phrase_bonus[self.pool.slots.term, None]
        shares = softmax(logits)
        self.chance: Floats = shares[:, 1:]
        """The pool's spans × labels."""
        self.best = row_max(self.chance)

    @cached_property
    def matches(self) -> dict[AcceptedPattern, Spans]:
        """Of each pattern that a person accepted. No guess counts as a `<Label>` here."""
        learning = self._snapshot.learning
        matcher = learning.plain_matcher.with_labels(learning.labelling.without_guesses.by_label)
        return {
            known: matcher.match(known.as_matched) for known in learning.rules.patterns.values() if not known.is_guess
        }

    def pattern_bonus(self, spans: Spans) -> Floats:
        """Spans × (no label, then the labels): what a person's patterns add to the logits."""
        labels = self._snapshot.rules.labels
        bonus = np.zeros((len(spans), len(labels) + 1), np.float32)
        for number, label in enumerate(labels):
            own = (found for known, found in self.matches.items() if known.label == label)
            bonus[Spans.concatenate(own).distinct().rows_of(spans) >= 0, number + 1] = tuning.RULE_BONUS
        return bonus

    @cached_property
    def is_open(self) -> Bools:
        """The pool's spans on which a person has said nothing."""
        spans, labelling = self.pool.spans, self._snapshot.learning.labelling.without_guesses
        places, is_complete = answered_text(self._snapshot)
        is_decided = is_complete[spans.start] | (places.spans.rows_of(spans) >= 0)
        is_decided |= labelling.refused.rows_of(spans) >= 0
        return np.asarray(~is_decided & spans.spare(labelling.spans))

    @cached_property
    def doubt(self) -> Floats:
        """For each of the pool's spans, the chance that the best answer about it is wrong."""
        chance_of_none = 1 - self.chance.sum(axis=1)
        return np.asarray((1 - np.maximum(self.best, chance_of_none)).clip(0) * self.is_open)

    def points_of_f1(self, spans_put_right: float) -> float:
        """F1 divides by the found spans and the true ones together."""
        return float(100 * spans_put_right / (2 * self.best.sum() + 1))

    def chance_of(self, spans: Spans) -> Floats:
        """Spans × labels. A span outside the pool has none."""
        return np.asarray(np.pad(self.chance, ((0, 1), (0, 0)))[self.pool.spans.rows_of(spans)], np.float32)

    def log_odds_by_feature(self, spans: Spans) -> Floats:
        """Any spans × features × labels: how far each feature takes them from a typical candidate."""
        parts: Floats = self._by_feature(spans) - self._typical
        parts[:, FEATURE_NAMES.index(BOUNDARY)] += self._phrase_bonus[self.pool.slots.terms_like(spans), None]
        return parts

    def feature_scores(self, spans: Spans, label: int) -> tuple[Floats, Floats]:
        """Spans × features, where 0.5 speaks neither for nor against the label; and each span's chance of it."""
        parts = self.log_odds_by_feature(spans)
        shares = softmax(np.pad(self.typical_log_odds + parts.sum(axis=1), ((0, 0), (1, 0))))
        return expit(parts[:, :, label]), self.term_calibration.confidence(shares[:, label + 1])

    @property
    def typical_log_odds(self) -> Floats:
        """For each label."""
        return np.asarray(self._typical.sum(axis=0))

    @cached_property
    def _typical(self) -> Floats:
        rows = np.flatnonzero(self.best >= min(tuning.TYPICAL_CHANCE, self.best.max(initial=0)))
        return np.asarray(self._by_feature(self.pool.spans[rows[:: len(rows) // _TYPICAL_SPANS + 1]]).mean(axis=0))

    def _by_feature(self, spans: Spans) -> Floats:
        model, labels = refined(self._snapshot).span_model or self._found.model, self._snapshot.rules.labels
        classes = [model.labels.index(label) + 1 for label in labels]
        return log_odds_by_feature(model.model, self._weights.described(spans).inputs())[:, :, classes]


def forecast(snapshot: Snapshot) -> Forecast | None:
    """None without weights that have a class for each label. The term model then stands in."""
    return snapshot.derived(_forecast)


def _forecast(snapshot: Snapshot) -> Forecast | None:
    found = refinement(snapshot) if snapshot.settings.term_finder == "estimate" else None
    if not found or sorted(found.model.labels) != sorted(snapshot.rules.labels) or not len(snapshot.learning.corpus):
        return None
    # The snapshot keeps this. Were it kept in turn, its large arrays would wait for the garbage collector.
    return Forecast(weakref.proxy(snapshot), found)
