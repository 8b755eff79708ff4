"""The weights that extraction uses: the first weights, and on top of them what a person's answers teach.

They follow from the log and are only cached, so a new decision or an undo reaches the spans at once.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patternlearn import tuning
from patternlearn.answers.examples import examples
from patternlearn.answers.weights import FirstWeights
from patternlearn.arrayfile import Arrays
from patternlearn.cache import fingerprint
from patternlearn.models.calibration import Calibration
from patternlearn.models.learned import Learned
from patternlearn.models.linear import LinearModel
from patternlearn.models.softmax import softmax
from patternlearn.models.span_model import SpanModel
from patternlearn.snapshot import Snapshot


class Refinement(NamedTuple):
    first: Learned
    model: SpanModel
    correction: LinearModel
    calibration: Calibration

    @property
    def trust(self) -> float:
        return _trust(self.first)


def _trust(first: Learned) -> float:
    """What the first weights' logits are multiplied by. Those that were learned from guesses are too sure."""
    return 1 if first.priors else tuning.TRUST_IN_FIRST_WEIGHTS


def refinement(snapshot: Snapshot) -> Refinement | None:
    """None if there are no weights to refine."""
    return snapshot.derived(_refinement)


def refined(snapshot: Snapshot) -> Learned:
    if not (found := refinement(snapshot)):
        return snapshot.load_learned()
    return snapshot.learning.cache.get(_merged, found)


def _merged(found: Refinement) -> Learned:
    span_model = replace(found.model, model=found.model.model.plus(found.correction, found.trust))
    return replace(found.first, span_model=span_model, calibration=found.calibration, is_refinable=False)


def _refinement(snapshot: Snapshot) -> Refinement | None:
    first = snapshot.load_learned()
    if not (first.is_refinable and first.span_model and snapshot.uses_weights):
        return None
    correction = snapshot.learning.cache.get(_stored_correction, first, _answers(snapshot), snapshot=snapshot)
    marks = snapshot.marks
    answers = len(marks.term_predictions) + len(marks.sentences) + len(snapshot.taught_documents)
    calibration = first.calibration if first.priors else first.calibration.with_doubt(answers)
    return Refinement(first, first.span_model, correction, calibration.fitted(marks.span_predictions))


def _answers(snapshot: Snapshot) -> str:
    """A fingerprint of all that the correction depends on, apart from the text and the first weights."""
    rules, marks = snapshot.rules, snapshot.marks
    return fingerprint(
        [rules.labels, dict(rules.word_lists), snapshot.settings.fuzzy],
        [term for term in rules.all_terms if not term.is_guess],
        [sorted(rules.rejected_terms), sorted(rules.dropped_terms)],
        [list(part.items()) for part in (marks.places, snapshot.answered_sentences, snapshot.taught_documents)],
    )


def _stored_correction(first: Learned, answers: str, *, snapshot: Snapshot) -> LinearModel:
    """With its file, labelling new text need not load the project's own."""
    return LinearModel(**snapshot.learning.cache.stored_last(_correction, first, answers, snapshot=snapshot))


def _correction(first: Learned, _: str, *, snapshot: Snapshot) -> Arrays:
    assert first.span_model
    model, weights = first.span_model, FirstWeights.of(snapshot, first, first.span_model)
    taught = examples(snapshot, weights)
    # Spans × classes. Of merged labels, the first class learns, and a label newer than the weights has none.
    is_class = taught.label[:, None] == model.label_of_class(snapshot.rules.labels)
    is_class &= is_class.cumsum(axis=1) == 1
    rows = np.flatnonzero(is_class.any(axis=1) & (taught.weight > 0))
    if not len(rows):
        return vars(LinearModel(model.model.keys[:0], model.model.weights[:0], 0 * model.model.projection))
    inputs, targets = weights.described(taught.spans[rows]).inputs(), (is_class * taught.weight[:, None])[rows]
    offset = _trust(first) * model.model.logits(inputs)
    is_telling = targets[:, 1:].any(axis=1) | (softmax(offset)[:, 0] < 1 - tuning.TELLING_CHANCE)
    return vars(LinearModel.fit(inputs, targets, tuning.REFINING_FIT, offset=offset, in_full=is_telling))
