"""The estimate of each term's label: one logistic regression a view, with their logits added.

Unlabelled terms stand in for "no label". Each half of the terms is scored by models that learned only from the other
half's guesses, so a guess cannot confirm itself.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, one_thread, ranks_within
from patternlearn.corpus.spans import Spans, without_overlaps
from patternlearn.models.calibration import log_odds_of
from patternlearn.models.features import BOUNDARY, PATTERNS, START
from patternlearn.models.overlaps import Overlaps
from patternlearn.models.softmax import Effort, WithIntercept, fit_softmax, row_max, softmax
from patternlearn.models.views import Matrix, Views

UNKNOWN, NONE = -1, 0
"""A term's class; label n is class n + 1."""
_MOST_COMPARED, _HOPELESS_LOG_ODDS = 300, -3
"""For speed: how many sure terms a stray is compared with, and below what no term is looked at."""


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
    guesses: Ints
    """The guessed terms, oldest first."""

    def first_guesses(self, label: int, most: int) -> Ints:
        """Of a class, without their other spellings."""
        is_own = self.is_main[self.guesses] & (self.of_term[self.guesses] == label)
        return np.asarray(self.guesses[is_own][:most])


class Finds(NamedTuple):
    """A row for each accepted pattern and slot that it matches."""

    pattern: Ints
    slot: Ints
    label: Ints
    trust: Floats


@dataclass(frozen=True, eq=False)
class Fitted:
    """What the views make of each term under one lexicon."""

    known: Known
    logits: dict[str, Floats]
    total: Floats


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
    finds: Finds
    support: Floats
    """Terms × labels, from 0 to 1: how far the accepted patterns vouch for each."""

    def scores(self, terms: Ints | int, label: Ints | int) -> Floats:
        """The chance that a term is right. Both factors are timid, so their geometric mean is nearer the truth."""
        return np.asarray(np.sqrt(self.shares[terms, label + 1] * self.extent[terms]))

    def chance_of(self, spans: Spans) -> Floats:
        """Spans × labels. A span that is no slot has none."""
        chance = np.zeros((len(spans), self.known.classes - 1), np.float32)
        slot = self.views.slots.spans.rows_of(spans)
        chance[slot >= 0] = self.slot_chances(slot[slot >= 0])
        return chance

    def slot_chances(self, slots: Ints) -> Floats:
        """Slots × labels. The shares are timid: with ten seeds, one of 0.03 is right half the time."""
        known, terms, fit = self.known, self.views.slots.term[slots], tuning.SLOT_CHANCE
        shares, is_term = self.shares[terms, 1:] + 1e-9, known.is_main & (known.of_term > NONE)
        sizes = np.bincount(
            known.of_term[is_term], np.where(known.is_sure[is_term], 1, tuning.GUESS_WEIGHT), known.classes
        )
        best = row_max(shares)
        uses = self.views.slots.frequency[terms] * min(tuning.SLOT_CHANCE_TOKENS / len(self.views.slots.corpus), 1)
        log_odds = (
            fit.intercept
            + fit.share * np.log(best)
            + fit.boundary * np.log(self.slot_share[slots] + 1e-9)
            + fit.known_terms * np.log1p(sizes[shares.argmax(axis=1) + 1])
            + fit.uses * np.log(uses.clip(min=1))
        )
        return np.asarray(expit(log_odds)[:, None] * shares / shares.sum(axis=1, keepdims=True))

    def view_scores(self, terms: Ints, label: int) -> Floats:
        """From 0 to 1: a column for each view, then one for the patterns, and a last one for the boundaries."""
        columns = [softmax(logits[terms])[:, label + 1] for logits in self.logits.values()]
        return np.stack([*columns, self.support[terms, label], self.extent[terms]], axis=1)

    def reasons(self, term: int, label: int) -> list[tuple[str, float]]:
        """Parts of the log-odds of a term's score, which add up to them."""
        parts = {
            name: tuning.VIEW_TRUST[name].weight * float(logits[term, label + 1] - logits[term, NONE])
            for name, logits in self.logits.items()
        }
        parts[PATTERNS] = tuning.PATTERN_EVIDENCE * float(self.support[term, label])
        of_label, of_score = log_odds_of(np.array([self.shares[term, label + 1], self.scores(term, label)])).tolist()
        parts = {START: of_label - sum(parts.values()), **parts, BOUNDARY: of_score - of_label}
        return [(name, round(part, 3)) for name, part in parts.items()]

    @cached_property
    def winners(self) -> tuple[Ints, Ints, Floats]:
        """The slots that beat their rivals, each with its likeliest class and that class's share."""
        known, slots = self.known, self.views.slots
        is_certain = known.is_sure & (known.of_term > NONE)
        best = np.where(is_certain, known.of_term, self.shares[:, 1:].argmax(axis=1) + 1)[slots.term]
        share = np.where(is_certain, 1, row_max(self.shares[:, 1:]))[slots.term]
        merit = share * self.slot_share
        rows = np.flatnonzero(merit > tuning.LEAST_MERIT)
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
        self.support = 1 - tuning.SINGLE_USE_DOUBT / np.sqrt(slots.frequency)
        random = np.random.default_rng(0)
        self._half = random.integers(2, size=size)
        self._rows = [np.flatnonzero(self._half == half) for half in range(2)]
        self._halves = {name: [matrix[rows] for rows in self._rows] for name, matrix in views.matrices.items()}
        # Weighted sampling without replacement: the smallest exponential draws over the weights.
        draws = random.exponential(size=size) / (np.sqrt(self.mass) * self.wholeness)
        self._background = np.argsort(draws)[: min(tuning.BACKGROUND_TERMS, (size + 1) // 2)]
        terms = slots.spans[slots.first_slot]
        self._is_phrase = terms.end - terms.start > 1
        lemma = slots.corpus.attribute("lemma").of_form
        self._head_uses = np.bincount(lemma, slots.corpus.form_counts)[lemma[slots.corpus.form[terms.end - 1]]]
        self._overlaps = Overlaps(slots.spans)

    def fit(self, known: Known, view_names: Sequence[str]) -> Fitted:
        with one_thread():
            return self._fit(known, [name for name in view_names if name in self.views.matrices])

    def _fit(self, known: Known, view_names: Sequence[str]) -> Fitted:
        """If a label crowds the unlabelled terms, those that look like it are taken out of "no label"."""
        weight = self._weights(known)
        fitted = self._fit_views(known, view_names, weight, np.ones(len(weight)))
        if not (lift := _lift_of_crowding_labels(fitted)).any():
            return fitted
        shares = softmax(fitted.total + lift)
        fitted = self._fit_views(known, view_names, weight, 1 - shares[:, lift > 0].sum(axis=1))
        return replace(fitted, total=fitted.total + _lift_of_crowding_labels(fitted))

    def _weights(self, known: Known) -> Floats:
        """A guess weighs less than a decision, and a label's later guesses less again, since they drift."""
        trust_in_guess = self.wholeness**tuning.GUESS_WHOLENESS_POWER * np.sqrt(self.support)
        weight = tuning.GUESS_WEIGHT * trust_in_guess * self.specificity(known, known.of_term)
        guesses = known.guesses[known.is_main[known.guesses]]
        rank, _ = ranks_within(known.of_term[guesses], np.arange(len(guesses)))
        weight[guesses] *= (tuning.FULL_GUESSES / (rank + 1)).clip(max=1) ** tuning.LATE_GUESS_POWER
        return np.where(known.is_sure, 1, weight)

    def _fit_views(self, known: Known, view_names: Sequence[str], weight: Floats, has_no_label: Floats) -> Fitted:
        samples = [self._sample(known, weight, has_no_label, known.is_sure | (self._half != half)) for half in range(2)]
        priors = np.stack([np.log((targets.sum(axis=0) + 1e-9) / (targets.sum() + 1e-9)) for _, targets in samples])
        logits = {name: np.empty((len(weight), known.classes), np.float32) for name in view_names}

        def score_half(half: int) -> None:
            for name in view_names:
                fitted = _fit(self.views.matrices[name], *samples[half], priors[half], tuning.VIEW_TRUST[name].penalty)
                logits[name][self._rows[half]] = WithIntercept(self._halves[name][half]).logits(fitted)

        with ThreadPoolExecutor() as pool:
            list(pool.map(score_half, range(2)))
        total = priors[self._half] + sum(tuning.VIEW_TRUST[name].weight * part for name, part in logits.items())
        for label in range(1, known.classes):
            total[:, label] += self._unlike(np.flatnonzero((known.of_term == label) & known.is_sure))
        total[:, NONE] += tuning.NO_LABEL_BIAS
        if "Meaning" in view_names:
            self._hold_back_strays(total, known)
        return Fitted(known, logits, total)

    def estimate(self, fitted: Fitted, finds: Finds) -> TermEstimate:
        known, logits, total = fitted.known, fitted.logits, fitted.total.copy()
        support = self._support(finds, known.classes - 1)
        total[:, 1:] += tuning.PATTERN_EVIDENCE * support
        shares = softmax(total)
        # However unlike the known terms it is, a term that an accepted pattern finds is worth asking about.
        lift = (tuning.LEAST_SHARE_OF_A_FIND * support - shares[:, 1:]).clip(0, shares[:, :1] / support.shape[1])
        shares += np.column_stack([-lift.sum(axis=1), lift])
        shares = self._with_abbreviations(shares, known)
        slot_share = self._compete(shares, known, finds)
        extent = np.bincount(self.views.slots.term, slot_share * self.views.boundary, len(shares)) / self.mass
        return TermEstimate(self.views, known, shares, logits, slot_share, extent, finds, support)

    def _support(self, finds: Finds, labels: int) -> Floats:
        """One match vouches for a term that occurs once, and hardly for one that occurs a thousand times."""
        slots = self.views.slots
        cells = slots.term[finds.slot].astype(np.int64) * labels + finds.label
        matches = np.bincount(cells, finds.trust, len(self.mass) * labels).reshape(-1, labels)
        return np.asarray((matches / slots.frequency[:, None] ** tuning.PATTERN_USES_POWER).clip(max=1), np.float32)

    def specificity(self, known: Known, classes: Ints) -> Floats:
        """Near 0 for a term whose head is far more frequent than any sure term's: `restaurant` names no restaurant."""
        most = np.ones(known.classes)
        sure = known.is_sure & (known.of_term > NONE)
        np.maximum.at(most, known.of_term[sure], self._head_uses[sure])
        return np.asarray(1 / (1 + (self._head_uses / most[classes]) ** 2))

    def _sample(self, known: Known, weight: Floats, has_no_label: Floats, usable: Bools) -> tuple[Ints, Floats]:
        """The terms to learn from, and their weights by class."""
        labelled = np.flatnonzero(known.is_main & usable)
        background = self._background[(known.of_term[self._background] == UNKNOWN) & usable[self._background]]
        classes = known.of_term[labelled]
        totals = np.bincount(classes, weight[labelled], known.classes)[1:]
        balance = np.append(1, (totals.mean() / np.maximum(totals, 1e-9)) ** tuning.LABEL_BALANCE)
        targets = np.zeros((len(labelled) + len(background), known.classes), np.float32)
        targets[np.arange(len(labelled)), classes] = weight[labelled] * balance[classes]
        each = (tuning.BACKGROUND_WEIGHT + tuning.BACKGROUND_WEIGHT_A_TERM * totals.sum()) / max(len(background), 1)
        targets[len(labelled) :, NONE] = min(each, 1) * has_no_label[background]
        return np.concatenate([labelled, background]), targets

    def _unlike(self, members: Ints) -> Floats:
        """A penalty for looking unlike all the sure terms: a lower-case word among names, a verb among nouns."""

        def penalty(look: Floats) -> Floats:
            usual = look[self._background].sum(axis=0) / max(len(self._background), 1) + tuning.RAREST_LOOK
            theirs = (look[members].sum(axis=0) + usual) / (len(members) + 1)
            return np.asarray(np.log(look @ (theirs / usual) + 1e-6).clip(max=0))

        # Seeds are frequent, and so mostly plain. That says nothing against a rare word.
        is_plain = self.views.is_plain
        return np.asarray(sum(map(penalty, self.views.looks)) + is_plain * penalty(is_plain[:, None].astype(float)))

    def _hold_back_strays(self, logits: Floats, known: Known) -> None:
        """Drift goes in small steps, from `nausea` over `hunger` to `bananas`. Each ends far from where it began."""
        meaning: Any = self.views.matrices["Meaning"]
        for label in range(1, known.classes):
            first = known.first_guesses(label, tuning.FIRST_TERMS)
            if len(first) < tuning.FIRST_TERMS:
                continue
            sure = np.flatnonzero(known.is_sure & known.is_main & (known.of_term == label))
            core = np.concatenate([first, sure[:: len(sure) // _MOST_COMPARED + 1]])
            rows = np.union1d(core, np.flatnonzero(logits[:, label] - logits[:, NONE] > _HOPELESS_LOG_ODDS))
            cosines = meaning[rows] @ meaning[core].T / tuning.VIEW_LENGTH**2
            own = np.searchsorted(rows, core)
            cosines[own, np.arange(len(core))] = 0
            nearest = cosines.max(axis=1)
            usual = np.quantile(nearest[own], tuning.STRAY_QUANTILE)
            logits[rows, label] -= tuning.STRAY_PENALTY * (usual - nearest).clip(0)

    def _with_abbreviations(self, shares: Floats, known: Known) -> Floats:
        """An abbreviation mostly is what its long form is."""
        definitions = self.views.definitions
        counts = definitions.sum(axis=1)
        settled = np.where(known.is_sure[:, None], np.eye(known.classes)[known.of_term], shares)
        short = np.flatnonzero(counts)
        of_long_forms = (definitions @ settled)[short] / counts[short, None]
        shares[short] = (1 - tuning.LONG_FORM_SHARE) * shares[short] + tuning.LONG_FORM_SHARE * of_long_forms
        return shares

    def _compete(self, shares: Floats, known: Known, finds: Finds) -> Floats:
        """Each slot's chance against those that overlap it."""
        odds = _damped_odds(shares[:, NONE])
        odds = np.where(known.of_term > NONE, np.maximum(odds, tuning.KNOWN_ODDS), odds)
        odds[known.is_dropped | (known.of_term == NONE)] = 0
        odds = odds * np.exp(self._phrase_preference(shares, known) * self._is_phrase)
        merit = odds.astype(np.float32).take(self.views.slots.term) * self.views.boundary
        merit[finds.slot] *= tuning.PATTERN_BOUNDARY_ODDS**finds.trust
        return self._overlaps.shares(merit)

    def _phrase_preference(self, shares: Floats, known: Known) -> Floats:
        """How often a label's sure terms are phrases. The refined weights learn the rest of a person's boundaries."""
        sure = known.is_sure & (known.of_term > NONE)
        sizes = np.bincount(known.of_term[sure], minlength=known.classes)
        phrase_share = np.bincount(known.of_term[sure], self._is_phrase[sure], known.classes) / np.maximum(sizes, 1)
        return np.asarray(tuning.PHRASE_PREFERENCE * phrase_share[shares[:, 1:].argmax(axis=1) + 1])


def _lift_of_crowding_labels(fitted: Fitted) -> Floats:
    """For each class, how far its first guesses score too low (after Elkan & Noto, 2008).

    Those are mostly right, and no model has seen the ones that it scores. If even they score low, the unlabelled terms
    that stand in for "no label" are full of the label, as a recipe is of foods.
    """
    known, lift = fitted.known, np.zeros(fitted.known.classes, np.float32)
    for label in range(1, known.classes):
        first = known.first_guesses(label, tuning.ANCHOR_TERMS)
        if len(first) == tuning.ANCHOR_TERMS:
            log_odds = np.median(fitted.total[first, label] - fitted.total[first, NONE])
            lift[label] = max(tuning.ANCHOR_LOG_ODDS - log_odds, 0)
    return lift


def _damped_odds(chance_of_none: Floats) -> Floats:
    """The odds of having a label, kept away from 0 and from infinity."""
    odds = (1 + tuning.LABEL_SMOOTHING - chance_of_none) / (chance_of_none + tuning.NO_LABEL_SMOOTHING)
    return np.asarray(odds**tuning.ODDS_POWER)


def _fit(matrix: Matrix, rows: Ints, targets: Floats, prior: Floats, penalty: float) -> Floats:
    """A row of intercepts, and then a row of weights for each of the matrix's columns."""
    sample: Any = matrix[rows]
    basis = None if isinstance(sample, np.ndarray) else _basis(sample)
    sample = sample if basis is None else sample @ basis
    penalties = np.append(0, np.full(sample.shape[1], penalty))
    fitted = fit_softmax(WithIntercept(sample), targets, penalties, Effort(tuning.VIEW_STEPS), offset=prior)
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
