"""Proposing terms by the estimate, whether or not a pattern has reached them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, ints, number_keys
from patternlearn.bootstrap.features import BOUNDARY
from patternlearn.bootstrap.settings import BootstrapSettings
from patternlearn.bootstrap.spellings import Spellings
from patternlearn.bootstrap.term_model import NONE, UNKNOWN, Known, TermEstimate, TermModel
from patternlearn.bootstrap.views import Views
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.estimation.cues import Cues, possible_spans_in_batches
from patternlearn.estimation.descent import row_max
from patternlearn.estimation.estimator import Estimator, Scene, word_vectors
from patternlearn.estimation.learned import Learned
from patternlearn.estimation.spreading import learn_spreads
from patternlearn.patterns.items import Evidence, Item, Proposal, examples
from patternlearn.patterns.labelling import Labelling
from patternlearn.patterns.rules import NO_LABEL, Rules
from patternlearn.progress import Progress

_EXAMPLES_KEPT, _LIKE_KEPT = 8, 3
_FIRST_TERMS, _FIRST_TERMS_THRESHOLD = 100, 0.1
"""Until a label has so many terms its scores are too timid to stop on."""
_WITHDRAWN_BELOW = 0.1
_LABELLED_FROM, _UNSURE_FROM = 0.5, 0.35
_LARGE_CORPUS_TOKENS = 500_000
_FEWEST_SPANS = 20
"""Weights learned from fewer would be noise."""
_GUESSED_SPREAD_PRECISION = 0.8


class Discovery:
    def __init__(self, views: Views) -> None:
        self.views, self.slots = views, views.slots
        self.model = TermModel(views)
        self.spellings = Spellings(views)
        self._last: tuple[Labelling, Known] | None = None

    def estimate(self, rules: Rules, labelling: Labelling, settings: BootstrapSettings) -> TermEstimate:
        # A labelling is made anew whenever the lexicon changes.
        if not self._last or self._last[0] is not labelling:
            self._last = labelling, self._known(rules, labelling)
        return self.model.estimate(self._last[1], settings.views)

    def _known(self, rules: Rules, labelling: Labelling) -> Known:
        slots, size = self.slots, len(self.slots.frequency)
        classes = {name: number for number, name in enumerate([NO_LABEL, *rules.labels])}
        of_term, is_sure, is_dropped = np.full(size, UNKNOWN), np.zeros(size, bool), np.zeros(size, bool)
        terms = [rules.terms.get(key) for key in labelling.keys]
        entry_class = ints(classes[term.label] if term else UNKNOWN for term in terms)
        entry_is_sure = np.array([bool(term and term.source != "auto") for term in terms], bool)
        # First the inflections that a term labels, and then the terms themselves, which overrule those.
        rows = slots.spans.rows_of(labelling.spans)
        labelled, entries = slots.term[rows[rows >= 0]], labelling.term[rows >= 0]
        of_term[labelled], is_sure[labelled] = entry_class[entries], entry_is_sure[entries]
        rejected = self._numbers(key for _, key in rules.rejected_terms)
        of_term[rejected], is_sure[rejected] = NONE, True
        own = ints(slots.numbers.get(key, -1) for key in labelling.keys)
        listed = (own >= 0) & (entry_class != UNKNOWN)
        of_term[own[listed]], is_sure[own[listed]] = entry_class[listed], entry_is_sure[listed]
        is_main = np.zeros(size, bool)
        is_main[own[listed & np.array([bool(term and not term.group) for term in terms], bool)]] = is_main[rejected] = (
            True
        )
        is_dropped[self._numbers(iter(rules.dropped_terms))] = True
        return Known(len(classes), of_term, is_sure, is_main, is_dropped)

    def _numbers(self, keys: Iterator[str]) -> Ints:
        return ints(self.slots.numbers[key] for key in keys if key in self.slots.numbers)

    def propose(
        self,
        rules: Rules,
        estimate: TermEstimate,
        settings: BootstrapSettings,
        finders: Callable[[str, str], list[tuple[str, float]]],
        *,
        attended: bool,
    ) -> Proposal:
        """For a person, the terms with most spans at stake; unattended, the surest. `finders` names their patterns."""
        known, model = estimate.known, self.model
        is_open = (known.of_term == UNKNOWN) & ~known.is_dropped
        best, share = estimate.shares[:, 1:].argmax(axis=1), row_max(estimate.shares[:, 1:])
        score = estimate.scores(np.arange(len(best)), best)
        if attended:
            spans_at_stake = np.bincount(
                self.slots.term, estimate.slot_share * np.sqrt(self.views.boundary), len(share)
            )
            # In a large corpus sheer frequency would put words like `drug` and `pill` before every name.
            spans_at_stake **= min(1, (_LARGE_CORPUS_TOKENS / len(self.slots.corpus)) ** 0.5)
            # An answer teaches most where a term may well have a label, and the estimate is not yet sure of it.
            merit = spans_at_stake * (1 - estimate.shares[:, NONE]) ** 0.6 * (1 - 0.88 * share)
            quotas = self._shared_out(merit * is_open, best, len(rules.labels), settings.terms_per_round)
        else:
            merit = score**2 * np.sqrt(model.wholeness) * model.support * model.specificity(known, best + 1)
            quotas = [settings.terms_per_round] * len(rules.labels)
        proposal = Proposal(withdrawn=[] if attended else self._doubted(rules, estimate))
        for number, (label, quota) in enumerate(zip(rules.labels, quotas, strict=True)):
            size = np.count_nonzero(known.of_term == number + 1)
            threshold = _FIRST_TERMS_THRESHOLD if attended or size < _FIRST_TERMS else settings.term_threshold
            terms = np.flatnonzero(is_open & (best == number) & (score >= threshold) & (size > 0))
            chosen = 0
            ranked = terms[np.argsort(-merit[terms], kind="stable")].tolist()
            self.spellings.look_up(ranked[: quota + quota // 4 + 2])
            for term in ranked:
                if chosen == quota:
                    break
                if is_open[term]:
                    others = self.spellings.of(term)
                    others = others[is_open[others]]
                    is_open[others] = False
                    proposal.items.append(self._item(estimate, term, others, label, number, finders))
                    for origin in self.spellings.origins(term) if rules.columns else []:
                        if (key := self.slots.keys[origin]) in rules.columns and known.of_term[origin] == number + 1:
                            proposal.items[-1].evidence.setdefault("spells", key)
                    chosen += 1
            if not chosen:
                proposal.notes[label] = "No new term is likely enough to have this label. Add seeds or text."
        return proposal

    def _shared_out(self, merit: Floats, label: Ints, labels: int, each: int) -> list[int]:
        """A label with more at stake gets more of the round, but less for each further term."""
        tops = [-np.sort(-merit[label == number])[: each * labels] for number in range(labels)]
        worth = np.concatenate([top / np.arange(1, len(top) + 1) ** 0.3 for top in tops])
        owner = np.repeat(np.arange(labels), ints(map(len, tops)))
        return [
            max(int(n), 1)
            for n in np.bincount(owner[np.argsort(-worth, kind="stable")[: each * labels]], minlength=labels)
        ]

    def _doubted(self, rules: Rules, estimate: TermEstimate) -> list[Item]:
        """Earlier guesses that the evidence has turned against."""
        known = estimate.known
        sizes = np.bincount(known.of_term[known.of_term > NONE], minlength=known.classes)
        guesses = np.flatnonzero((known.of_term > NONE) & ~known.is_sure & (sizes[known.of_term] >= _FIRST_TERMS))
        doubted = guesses[estimate.shares[guesses, known.of_term[guesses]] < _WITHDRAWN_BELOW]
        return [
            term.item
            for number in doubted.tolist()
            if (term := rules.terms.get(self.slots.keys[number])) and not term.group
        ]

    def _most_like(self, known: Known, term: int, label_class: int) -> list[str]:
        members = np.flatnonzero(known.is_main & (known.of_term == label_class))
        matrix: Any = self.views.matrices.get("Meaning", self.views.matrices["Context"])
        likeness = matrix[members] @ (matrix[term] if isinstance(matrix, np.ndarray) else matrix[[term]].toarray()[0])
        return [self.slots.keys[member] for member in members[np.argsort(-likeness, kind="stable")[:_LIKE_KEPT]]]

    def _item(
        self,
        estimate: TermEstimate,
        term: int,
        others: Ints,
        label: str,
        number: int,
        finders: Callable[[str, str], list[tuple[str, float]]],
    ) -> Item:
        slots = self.slots
        everywhere = slots.slots_of(term)
        shown = everywhere[:: len(everywhere) // _EXAMPLES_KEPT + 1]
        text, *spelled = slots.spellings(np.append(term, others))
        evidence = Evidence(
            occurrences=len(everywhere),
            feature_names=[*estimate.logits, BOUNDARY],
            features=estimate.view_scores(ints([term]), number)[0].round(3).tolist(),
            patterns=finders(label, slots.keys[term]),
            like=self._most_like(estimate.known, term, number + 1),
            spellings=[(slots.keys[other], spelling) for other, spelling in zip(others.tolist(), spelled, strict=True)],
            examples=examples(slots.corpus, slots.spans[shown], ["unlabelled"] * len(shown)),
        )
        score = round(float(estimate.scores(term, number)), 4)
        return Item("term", label, slots.keys[term], text, score, evidence)


def _sample(corpus: Corpus, first_uses: Spans) -> Bools:
    """The tokens to learn from. In a large corpus: a spread of the sentences, and one with each labelled term."""
    is_chosen = np.arange(len(corpus.sentences)) % (len(corpus) // _LARGE_CORPUS_TOKENS + 1) == 0
    is_chosen[corpus.sentence[first_uses.start]] = True
    return np.asarray(is_chosen[corpus.sentence] & corpus.is_evidence)


def generalise(
    layers: Layers, labels: list[str], estimate: TermEstimate, embeddings: Embeddings, progress: Progress
) -> Learned:
    """Learn to label any text, from how the estimate labels this one. Where it is unsure, it teaches nothing."""
    corpus, slots = layers.corpus, estimate.views.slots
    rows, classes, share = estimate.winners
    is_labelled = share >= _LABELLED_FROM
    labelled, unsure = slots.spans[rows[is_labelled]], slots.spans[rows[~is_labelled & (share >= _UNSURE_FROM)]]
    if len(labelled) < _FEWEST_SPANS:
        return Learned(labels)
    terms = slots.term[rows[is_labelled]]
    is_taught = _sample(corpus, labelled[number_keys(terms)[0]])
    spans = Spans.concatenate(part[is_taught[part.start]] for part in possible_spans_in_batches(corpus))
    targets = np.zeros((len(spans), len(labels) + 1), np.float32)
    targets[:, NONE] = (spans.count(unsure.owners(len(corpus)) >= 0) == 0) | (
        spans.count(labelled.owners(len(corpus)) >= 0) > 0
    )
    # A frequent term's thousandth use adds little.
    kept, weight = is_taught[labelled.start], slots.frequency[terms] ** -0.3
    targets[spans.rows_of(labelled[kept])] = (np.eye(len(labels) + 1)[classes[is_labelled]] * weight[:, None])[kept]
    vectors = word_vectors(corpus, embeddings, progress)
    centre = vectors.mean(axis=0)
    model = Scene(Cues(layers, layers.names), vectors - centre, spans, {}).fit(targets, progress)
    guessed = Gold(corpus, labels, labelled, classes[is_labelled] - 1, corpus.is_evidence)
    estimator = Estimator(labels, layers.names, embeddings.encoder, centre, model)
    return Learned(labels, None, learn_spreads(guessed, _GUESSED_SPREAD_PRECISION), estimator)
