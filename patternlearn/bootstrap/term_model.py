"""The calibrated estimate of each term's label: one logistic regression a view, with their logits added.

Unlabelled terms stand in for "no label". Each half of the terms is scored by models that learned only from the other
half's guesses, so a guess cannot confirm itself. The constants were chosen on development text from four fields.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from patternlearn.arrays import Bools, Floats, Ints, batches, one_thread, ranges
from patternlearn.bootstrap.views import Matrix, Views
from patternlearn.corpus.spans import Spans, without_overlaps
from patternlearn.estimation.descent import cross_entropy, minimise, row_max, softmax

UNKNOWN, NONE = -1, 0
"""A term's class; label n is class n + 1."""


class Trust(NamedTuple):
    weight: float
    penalty: float


TRUST = {
    "Meaning": Trust(0.72, 1.0),
    "Context": Trust(0.675, 1.0),
    "Neighbours": Trust(0.27, 1.0),
    "Spelling": Trust(0.36, 1.0),
    "Form": Trust(0.35, 3.3),
}

_BACKGROUND_TERMS = 2500
_BACKGROUND_WEIGHT, _BACKGROUND_PER_POSITIVE = 100.0, 0.25
_STEPS, _FEW_CLASSES = 12, 5
_GUESS_WEIGHT = 0.5
_GENERIC = 1.0
_BALANCE = 0.9
_NONE_BIAS = 0.7
_LONGER_BIAS, _LONGER_BY_SHARE = 0.0, 2.0
_ODDS_POWER, _KNOWN_ODDS = 0.7, 4.0


@dataclass(frozen=True, eq=False)
class Known:
    """What the lexicon says of each candidate term."""

    classes: int
    of_term: Ints
    is_sure: Bools
    """A seed, or a person's decision."""
    is_main: Bools
    """Not just another spelling of a term. Only these are learned from, or a term would count once for each."""
    is_dropped: Bools

    def equals(self, other: "Known") -> bool:
        return all(
            np.array_equal(mine, theirs) for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )


@dataclass(frozen=True, eq=False)
class TermEstimate:
    views: Views
    known: Known
    shares: Floats
    """Terms × classes."""
    logits: dict[str, Floats]
    """By view, terms × classes."""
    slot_share: Floats
    """For each slot, its chance against the slots that overlap it."""
    extent: Floats
    """For each term, the mean of those."""

    def scores(self, terms: Ints | int, label: Ints | int) -> Floats:
        """The chance that a term is right. Both factors are timid, so their geometric mean is nearer the truth."""
        return np.asarray(np.sqrt(self.shares[terms, label + 1] * self.extent[terms]))

    def view_scores(self, terms: Ints, label: int) -> Floats:
        """From 0 to 1: a column for each view, and a last one for the boundaries."""
        columns = [softmax(logits[terms])[:, label + 1] for logits in self.logits.values()]
        return np.stack([*columns, self.extent[terms]], axis=1)

    @cached_property
    def winners(self) -> tuple[Ints, Ints, Floats]:
        """The slots that beat their rivals, each with its likeliest class and that class's share."""
        known, slots = self.known, self.views.slots
        is_certain = known.is_sure & (known.of_term > NONE)
        best = np.where(is_certain, known.of_term, self.shares[:, 1:].argmax(axis=1) + 1)[slots.term]
        share = np.where(is_certain, 1, row_max(self.shares[:, 1:]))[slots.term]
        merit = share * self.slot_share
        rows = np.flatnonzero(merit > 0.005)
        rows = without_overlaps(slots.spans, rows[np.argsort(-merit[rows], kind="stable")])
        return rows, best[rows], share[rows]


class TermModel:
    def __init__(self, views: Views) -> None:
        self.views = views
        slots, boundary = views.slots, views.boundary
        size = len(slots.frequency)
        self.mass = np.bincount(slots.term, boundary, size)
        """How often each term is likely to stand as a whole unit."""
        self.wholeness = (np.bincount(slots.term, boundary**2, size) / self.mass + self.mass / slots.frequency) / 2
        self.support = 1 - 0.7 / np.sqrt(slots.frequency)
        random = np.random.default_rng(0)
        self._half = random.integers(2, size=size)
        self._rows = [np.flatnonzero(self._half == half) for half in range(2)]
        self._halves = {name: [matrix[rows] for rows in self._rows] for name, matrix in views.matrices.items()}
        # Weighted sampling without replacement: the smallest exponential draws over the weights.
        draws = random.exponential(size=size) / (np.sqrt(self.mass) * self.wholeness)
        self._background = np.argsort(draws)[: min(_BACKGROUND_TERMS, (size + 1) // 2)]
        terms = slots.spans[slots.first_slot]
        self._is_phrase = terms.end - terms.start > 1
        self._first_word = slots.corpus.lookup("word")[terms.start]
        lemma = slots.corpus.attribute("lemma").of_form
        self._head_uses = np.bincount(lemma, slots.corpus.form_counts)[lemma[slots.corpus.form[terms.end - 1]]]
        self._rivalry = Rivalry(slots.spans)
        self._last: tuple[Sequence[str], TermEstimate] | None = None

    def estimate(self, known: Known, view_names: Sequence[str]) -> TermEstimate:
        if not (self._last and self._last[0] == view_names and self._last[1].known.equals(known)):
            with one_thread():
                self._last = view_names, self._estimate(known, [n for n in view_names if n in self.views.matrices])
        return self._last[1]

    def _estimate(self, known: Known, view_names: Sequence[str]) -> TermEstimate:
        weight = np.where(
            known.is_sure,
            1,
            _GUESS_WEIGHT * self.wholeness**1.5 * np.sqrt(self.support) * self.specificity(known, known.of_term),
        )
        samples = [self._sample(known, weight, known.is_sure | (self._half != half)) for half in range(2)]
        priors = np.stack([np.log((targets.sum(axis=0) + 1e-9) / (targets.sum() + 1e-9)) for _, targets in samples])
        logits = {name: np.empty((len(weight), known.classes), np.float32) for name in view_names}

        def score_half(half: int) -> None:
            for name in view_names:
                fitted = _fit(self.views.matrices[name], *samples[half], priors[half], TRUST[name].penalty)
                logits[name][self._rows[half]] = _times(self._halves[name][half], fitted[1:]) + fitted[0]

        with ThreadPoolExecutor() as pool:
            list(pool.map(score_half, range(2)))
        total = priors[self._half] + sum(TRUST[name].weight * part for name, part in logits.items())
        for label in range(1, known.classes):
            total[:, label] += self._unlike(np.flatnonzero((known.of_term == label) & known.is_sure))
        total[:, NONE] += _NONE_BIAS
        shares = self._with_abbreviations(softmax(total), known)
        slot_share = self._compete(shares, known)
        extent = np.bincount(self.views.slots.term, slot_share * self.views.boundary, len(shares)) / self.mass
        return TermEstimate(self.views, known, shares, logits, slot_share, extent)

    def specificity(self, known: Known, classes: Ints) -> Floats:
        """Near 0 for a term whose head is far more frequent than any sure term's: `restaurant` names no restaurant."""
        most = np.ones(known.classes)
        sure = known.is_sure & (known.of_term > NONE)
        np.maximum.at(most, known.of_term[sure], self._head_uses[sure])
        return np.asarray(1 / (1 + (self._head_uses / (_GENERIC * most[classes])) ** 2))

    def _sample(self, known: Known, weight: Floats, usable: Bools) -> tuple[Ints, Floats]:
        """The terms to learn from, and their weights by class."""
        labelled = np.flatnonzero(known.is_main & usable)
        background = self._background[(known.of_term[self._background] == UNKNOWN) & usable[self._background]]
        classes = known.of_term[labelled]
        totals = np.bincount(classes, weight[labelled], known.classes)[1:]
        balance = np.append(1, (totals.mean() / np.maximum(totals, 1e-9)) ** _BALANCE)
        targets = np.zeros((len(labelled) + len(background), known.classes), np.float32)
        targets[np.arange(len(labelled)), classes] = weight[labelled] * balance[classes]
        each = (_BACKGROUND_WEIGHT + _BACKGROUND_PER_POSITIVE * totals.sum()) / max(len(background), 1)
        targets[len(labelled) :, NONE] = min(each, 1)
        return np.concatenate([labelled, background]), targets

    def _unlike(self, members: Ints) -> Floats:
        """A penalty for looking unlike all the sure terms: a lower-case word among names, a verb among nouns."""
        penalty = np.zeros(len(self.mass))
        for look in self.views.looks:
            usual = look[self._background].sum(axis=0) / max(len(self._background), 1) + 0.01
            theirs = (look[members].sum(axis=0) + usual) / (len(members) + 1)
            penalty += np.log(look @ (theirs / usual) + 1e-6).clip(max=0)
        return penalty

    def _with_abbreviations(self, shares: Floats, known: Known) -> Floats:
        """An abbreviation mostly is what its long form is."""
        definitions = self.views.definitions
        counts = definitions.sum(axis=1)
        settled = np.where(known.is_sure[:, None], np.eye(known.classes)[known.of_term], shares)
        short = np.flatnonzero(counts)
        shares[short] = 0.25 * shares[short] + 0.75 * (definitions @ settled)[short] / counts[short, None]
        return shares

    def _compete(self, shares: Floats, known: Known) -> Floats:
        slots = self.views.slots
        odds = ((1.03 - shares[:, NONE]) / (shares[:, NONE] + 0.05)) ** _ODDS_POWER
        odds = (
            np.where(known.of_term > NONE, np.maximum(odds, _KNOWN_ODDS), odds)
            * ~known.is_dropped
            * (known.of_term != NONE)
        )
        # Decisions teach boundaries: how often a label's terms are phrases, and which first words belong.
        sure = known.is_sure & (known.of_term > NONE)
        sizes = np.bincount(known.of_term[sure], minlength=known.classes)
        phrase_share = np.bincount(known.of_term[sure], self._is_phrase[sure], known.classes) / np.maximum(sizes, 1)
        votes = np.bincount(self._first_word, self._is_phrase * (0.5 * sure - 1.5 * known.is_dropped))[self._first_word]
        longer = _LONGER_BIAS + _LONGER_BY_SHARE * phrase_share[shares[:, 1:].argmax(axis=1) + 1] + votes.clip(-3, 1)
        return self._rivalry.shares(
            (odds * np.exp(longer * self._is_phrase)).astype(np.float32).take(slots.term) * self.views.boundary
        )


class Rivalry:
    """Which spans overlap which."""

    def __init__(self, spans: Spans) -> None:
        sizes = spans.end - spans.start
        tokens = np.concatenate(
            [ranges(spans.start[rows], spans.end[rows])[1].astype(np.int32) for rows in batches(len(spans))]
        )
        bounds = np.append(0, np.cumsum(sizes)).astype(np.int32)
        self._covers = csc_array(
            (np.ones(len(tokens), np.float32), tokens, bounds), shape=(spans.end.max(initial=1), len(spans))
        )
        self._first = spans.start.astype(np.int32)
        longer = (np.flatnonzero(sizes > step).astype(np.int32) for step in range(1, sizes.max(initial=0)))
        self._further = [(rows, self._first[rows] + step) for step, rows in enumerate(longer, 1)]

    def shares(self, merit: Floats) -> Floats:
        """Each span's share of the merit on its most contested token."""
        on_token = np.asarray(self._covers @ merit)
        rivals = on_token.take(self._first)
        for rows, tokens in self._further:
            rivals[rows] = np.maximum(rivals.take(rows), on_token.take(tokens))
        return np.asarray(merit / (rivals + 1e-9))


def _times(matrix: Any, classes: Floats) -> Floats:
    """A product with a column for each class. Weights and errors sum to 0 over the classes, so the last comes free.

    With so few columns, one at a time is also faster than all together.
    """
    if classes.shape[1] > _FEW_CLASSES:
        return np.asarray(matrix @ classes)
    columns = [matrix @ np.ascontiguousarray(column) for column in classes.T[:-1]]
    return np.stack([*columns, -sum(columns)], axis=1)


def _fit(matrix: Matrix, rows: Ints, targets: Floats, prior: Floats, penalty: float) -> Floats:
    """A row of intercepts, and then a row of weights for each of the matrix's columns."""
    sample: Any = matrix[rows]
    basis = None if isinstance(sample, np.ndarray) else _basis(sample)
    sample = sample if basis is None else sample @ basis
    transposed, misfit, offset = sample.T, cross_entropy(targets), prior.astype(np.float32)
    shape, ones = (sample.shape[1] + 1, targets.shape[1]), np.ones(len(targets), np.float32)

    def loss(values: Floats) -> tuple[float, Floats]:
        weights, slopes = values.reshape(shape), values[shape[1] :]
        total, error = misfit(_times(sample, weights[1:]) + (weights[0] + offset))
        gradient = np.concatenate([ones @ error, _times(transposed, error).ravel() + penalty * slopes])
        return total + penalty / 2 * float(slopes @ slopes), gradient

    fitted = minimise(loss, shape[0] * shape[1], _STEPS).reshape(shape)
    return fitted if basis is None else np.vstack([fitted[:1], basis @ fitted[1:]])


def _basis(sample: csr_array) -> csr_array:
    """Orthonormal columns that give the same fit with far fewer weights: those that just one row has merge into one."""
    cells = sample.tocoo()
    uses = np.bincount(cells.col, minlength=sample.shape[1])
    shared, alone = np.flatnonzero(uses > 1), uses[cells.col] == 1
    row, values = cells.row[alone], cells.data[alone]
    lengths = np.sqrt(np.bincount(row, values**2, sample.shape[0])) + 1e-12
    entries = np.concatenate([np.ones(len(shared)), values / lengths[row]]).astype(np.float32)
    places = np.concatenate([shared, cells.col[alone]]), np.concatenate([np.arange(len(shared)), len(shared) + row])
    return csr_array((entries, places), shape=(sample.shape[1], len(shared) + sample.shape[0]))
