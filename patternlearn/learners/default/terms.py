"""Choosing terms by the estimate: those to ask a person about, and those to accept unattended."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, ints
from patternlearn.learners.default.asking import NOTHING_LIKELY, open_terms
from patternlearn.learners.default.cards import TermCards
from patternlearn.learners.default.estimate import term_estimate, term_model, term_numbers, terms_at
from patternlearn.learners.default.spellings import Spellings
from patternlearn.learners.default.stopping import doubted, guess_threshold, has_run_dry, why_too_little
from patternlearn.models.softmax import row_max
from patternlearn.models.term_model import NONE, UNKNOWN
from patternlearn.patterns.items import Item, Proposal
from patternlearn.snapshot import Snapshot

_RUN_DRY = "Too few new terms are likely enough to go on guessing. Decide some yourself, or add seeds or text."


def terms_to_ask(snapshot: Snapshot) -> Proposal:
    """Those with most spans at stake, where an answer teaches most: they may well have a label, but not surely."""
    if by_the_weights := open_terms(snapshot):
        return by_the_weights.proposal()
    choice, settings = _Choice(snapshot), snapshot.settings
    estimate, slots = choice.estimate, choice.slots
    stake = estimate.slot_share * np.sqrt(estimate.views.boundary)
    stake[estimate.finds.slot] *= tuning.STAKE_IF_MATCHED
    at_stake = np.bincount(slots.term, stake, len(choice.score))
    # In a large corpus sheer frequency would put words like `drug` and `pill` before every name.
    at_stake **= min(1, (tuning.LARGE_CORPUS_TOKENS / max(len(slots.corpus), 1)) ** 0.5)
    may_have_label = (1 - estimate.shares[:, NONE]) ** tuning.LIKELY_LABEL_POWER
    is_unsure = 1 - tuning.CERTAINTY_DISCOUNT * row_max(estimate.shares[:, 1:])
    merit = at_stake * may_have_label * is_unsure
    labels = snapshot.rules.labels
    quotas = _shared_out(merit * choice.is_open, choice.best, len(labels), settings.terms_per_round)
    return choice.best_of_each(merit, quotas, [settings.term_threshold] * len(labels))


def terms_to_guess(snapshot: Snapshot, *, with_evidence: bool = True) -> Proposal:
    """The surest, and the earlier guesses that the evidence has turned against."""
    choice, model, labels = _Choice(snapshot), term_model(snapshot), snapshot.rules.labels
    specificity = model.specificity(choice.estimate.known, choice.best + 1)
    merit = choice.score**2 * np.sqrt(model.wholeness) * model.support * specificity
    too_little = {label: why for label in labels if (why := why_too_little(snapshot, label))}
    quotas = [0 if label in too_little else snapshot.settings.terms_per_round for label in labels]
    thresholds = np.array([guess_threshold(snapshot, label) for label in labels])
    passing = choice.is_open & (choice.score >= thresholds[choice.best]) & (np.array(quotas)[choice.best] > 0)
    if has_run_dry(snapshot, int(passing.sum())):
        return Proposal(notes=dict.fromkeys(labels, _RUN_DRY) | too_little)
    proposal = choice.best_of_each(merit, quotas, thresholds.tolist(), with_evidence=with_evidence)
    withdrawn = [item for label in labels for item in doubted(snapshot, label)]
    return replace(proposal, notes=proposal.notes | too_little, withdrawn=withdrawn)


class _Choice:
    """The terms that are still open, each under its likeliest label."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.estimate = snapshot, term_estimate(snapshot)
        self.slots = self.estimate.views.slots
        self.spellings = snapshot.learning.cache.get(Spellings, self.estimate.views)
        self.best = self.estimate.shares[:, 1:].argmax(axis=1)
        self.score = self.estimate.scores(np.arange(len(self.best)), self.best)
        known = self.estimate.known
        self.is_open = (known.of_term == UNKNOWN) & ~known.is_dropped & ~self._spell_refused_terms()

    def _spell_refused_terms(self) -> Bools:
        """A term's spellings share its verdict, whether or not its card named them."""
        rules, labelling = self.snapshot.rules, self.snapshot.learning.labelling
        is_spelling = np.zeros(len(self.best), bool)
        is_spelling[terms_at(self.slots, labelling.refused)] = True
        keys = (key for (_, key), main in rules.rejected_terms.items() if not main and key not in rules.terms)
        rejected = term_numbers(self.slots, keys).tolist()
        self.spellings.look_up(rejected)
        for term in rejected:
            is_spelling[self.spellings.of(term)] = True
        return is_spelling

    def best_of_each(
        self, merit: Floats, quotas: Sequence[int], thresholds: Sequence[float], *, with_evidence: bool = True
    ) -> Proposal:
        is_open, cards = self.is_open.copy(), TermCards(self.snapshot, self.estimate, self.spellings)
        items, notes = [], {}
        for number, label in enumerate(self.snapshot.rules.labels):
            has_terms = ((self.estimate.known.of_term == number + 1) & self.estimate.known.is_main).any()
            terms = np.flatnonzero(is_open & (self.best == number) & (self.score >= thresholds[number]) & has_terms)
            ranked = terms[np.argsort(-merit[terms], kind="stable")].tolist()
            # Some will turn out to be spellings of those before them.
            self.spellings.look_up(ranked[: quotas[number] * 5 // 4 + 2])
            chosen: list[Item] = []
            for term in ranked:
                if len(chosen) == quotas[number]:
                    break
                if is_open[term]:
                    others = self.spellings.of(term)
                    others = others[is_open[others]]
                    is_open[others] = is_open[term] = False
                    chosen.append((cards.item if with_evidence else cards.bare_item)(term, others, number))
            items += chosen
            if not chosen:
                notes[label] = NOTHING_LIKELY
        return Proposal(items, notes=notes)


def _shared_out(merit: Floats, label: Ints, labels: int, each: int) -> list[int]:
    """A label with more at stake gets more of the round, but less for each further term. Each gets at least one."""
    tops = [-np.sort(-merit[label == number])[: each * labels] for number in range(labels)]
    worth = np.concatenate([top / np.arange(1, len(top) + 1) ** tuning.QUOTA_DECAY for top in tops])
    owner = np.repeat(np.arange(labels), ints(map(len, tops)))
    winners = owner[np.argsort(-worth, kind="stable")[: each * labels]]
    quotas: list[int] = np.bincount(winners, minlength=labels).clip(1).tolist()
    return quotas
