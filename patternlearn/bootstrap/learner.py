"""The two steps of a round: proposing patterns, and proposing terms (Gupta & Manning, steps 2 and 3)."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, ints
from patternlearn.bootstrap.contexts import ContextIndex, Made
from patternlearn.bootstrap.discovery import Discovery
from patternlearn.bootstrap.extractions import POSITIVE, UNLABELLED, Extractions
from patternlearn.bootstrap.facts import FactFinder
from patternlearn.bootstrap.features import FEATURES
from patternlearn.bootstrap.measures import MEASURES
from patternlearn.bootstrap.scoring import ScoredPatterns, TermScores
from patternlearn.bootstrap.settings import BootstrapSettings
from patternlearn.bootstrap.slots import Slots
from patternlearn.bootstrap.target_rules import target_rules
from patternlearn.bootstrap.term_step import TermStep, finders
from patternlearn.bootstrap.views import VIEWS_VERSION, Views, compute_views
from patternlearn.cache import Cache
from patternlearn.corpus.bonds import PHRASES_VERSION
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.language import common_words
from patternlearn.corpus.layers import BUILT_IN
from patternlearn.patterns.items import Evidence, Item, Proposal
from patternlearn.patterns.labelling import Labeller, Labelling
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import Rules
from patternlearn.progress import Progress, silent

INDEXED_SETTINGS = {"targets", "min_context", "max_context", "min_positives", "common_words", "encoder", "term_finder"}
"""A learner is built for one value of these."""

MAX_PATTERN_SLOTS = 250_000


class Learner:
    """Proposes from the rules that it is given. What it keeps between calls only saves time."""

    def __init__(
        self,
        matcher: Matcher,
        labeller: Labeller,
        settings: BootstrapSettings,
        cache: Cache = Cache(),
        corpus_version: str = "",
        background: Mapping[str, int] | None = None,
        embeddings: Embeddings | None = None,
    ) -> None:
        self.corpus = matcher.corpus
        self.matcher = matcher
        self.labeller = labeller
        self._fixed = settings
        self._cache = cache
        self._corpus_version = corpus_version
        self._background = background or {}
        self.embeddings = embeddings or Embeddings(settings.encoder, cache)
        self.measures, self.features = dict(MEASURES), dict(FEATURES)
        """Settings name these. A user may add their own."""
        self._progress: Progress = silent
        self._looked_up: dict[bool, tuple[Ints, Bools]] = {}
        self._slots_of_pattern: dict[Pattern, Ints] = {}

    @cached_property
    def slots(self) -> Slots:
        if self._fixed.targets == "words":
            return Slots.of_words(self.corpus)
        # Where terms do not come from patterns, a sample is enough to find the best patterns.
        return Slots.of_layer(
            self.matcher, "phrase", MAX_PATTERN_SLOTS if self._fixed.term_finder == "estimate" else None
        )

    @cached_property
    def contexts(self) -> ContextIndex:
        fixed = self._fixed
        widths = range(fixed.min_context, fixed.max_context + 1)
        name = f"{self._corpus_version}-{fixed.targets}-{PHRASES_VERSION}-{len(self.slots)}"
        return ContextIndex(self.slots, widths, self._cache, name, keep_single=fixed.min_positives == 1)

    @cached_property
    def term_step(self) -> TermStep:
        finder = FactFinder(self.slots, self._cache, self._corpus_version, self._background)
        return TermStep(self.slots, finder, common_words(self.corpus.language, self._fixed.common_words), self.features)

    @cached_property
    def discovery(self) -> Discovery:
        layers = self.matcher.layers
        basis = repr(
            (
                VIEWS_VERSION,
                self._fixed.encoder,
                [(name, len(layers[name])) for name in layers.names if name not in BUILT_IN],
            )
        )
        name = f"views-{self._corpus_version}-{hashlib.sha256(basis.encode()).hexdigest()[:12]}"
        arrays = self._cache.get(name, lambda: compute_views(layers, self.embeddings, self._progress))
        return Discovery(Views.from_arrays(layers, arrays))

    def prepare(self, settings: BootstrapSettings, progress: Progress, measures: Iterable[str] = ()) -> None:
        """Build the indexes now, not in the first round: for these settings, and for any further measures."""
        estimates = [self.measures[name].uses_estimate for name in measures or [settings.measure]]
        estimates.append(settings.term_finder == "estimate")
        stages = {"contexts": "Indexing contexts"}
        stages |= {} if all(estimates) else {"term_step": "Clustering words"}
        stages |= {"discovery": "Describing terms"} if any(estimates) else {}
        self._progress = progress
        try:
            for part, stage in stages.items():
                if part not in vars(self):
                    progress(stage, 0, 1)
                    getattr(self, part)
                    progress(stage, 1, 1)
        finally:
            self._progress = silent

    def warm_up(self, rules: Rules, settings: BootstrapSettings) -> None:
        """Take a round and drop it, so that the next finds all that is made on first use."""
        self.propose_patterns(rules, settings, {})
        self.propose_terms(rules, settings)

    def label(self, rules: Rules) -> Labelling:
        labelling = self.labeller.label(rules)
        self.matcher.set_labels(labelling.by_label)
        return labelling

    def score_candidates(
        self, rules: Rules, settings: BootstrapSettings, contexts: Mapping[str, list[Pattern]] = {}
    ) -> dict[str, tuple[Made, ScoredPatterns]]:
        """Each label's candidate patterns. `contexts` are further ones, whose targets are filled in here."""
        labelling = self.label(rules)
        with ThreadPoolExecutor() as pool:
            # The estimate is remembered, so it can be made on another core while the contexts are counted.
            warming = self.measures[settings.measure].uses_estimate and pool.submit(
                self.discovery.estimate, rules, labelling, settings
            )
            self.contexts.update(labelling)
            tallies = [
                self._candidates(rules, labelling, name, settings, contexts.get(name, [])) for name in rules.labels
            ]
            if warming:
                warming.result()
        scored = {}
        for label, (made, extractions) in zip(rules.labels, tallies, strict=True):
            # A pattern needs enough positives, and something left to teach.
            eligible = (extractions.sizes(POSITIVE) >= settings.min_positives) & (extractions.sizes(UNLABELLED) > 0)
            scored[label] = made, self._scored(rules, labelling, label, self.slots, extractions, eligible, settings)
        return scored

    def propose_patterns(
        self,
        rules: Rules,
        settings: BootstrapSettings,
        thresholds: Mapping[str, float],
        contexts: Mapping[str, list[Pattern]] = {},
        *,
        with_evidence: bool = True,
    ) -> Proposal:
        proposal = Proposal()
        for label, (made, scored) in self.score_candidates(rules, settings, contexts).items():
            is_precise = scored.precision >= settings.min_pattern_precision
            scores = scored.scores(self.measures[settings.measure]) * is_precise
            ranked = new_patterns(rules, label, made, scored, scores, settings.lowest_threshold)
            best = list(islice(ranked, settings.patterns_per_round))
            threshold = thresholds.get(label, settings.pattern_threshold)
            while best and scores[best[0][0]] < threshold:
                threshold = max(threshold * settings.threshold_decay, settings.lowest_threshold)
            proposal.thresholds[label] = threshold
            for row, pattern in best:
                if scores[row] >= threshold and self.slots.is_sample:
                    proposal.items.append(self.score_pattern(rules, label, pattern, settings))
                elif scores[row] >= threshold:
                    evidence = scored.evidence(row, settings.measure) if with_evidence else Evidence()
                    proposal.items.append(
                        Item("pattern", label, str(pattern), str(pattern), float(scores[row]), evidence)
                    )
            if not best:
                proposal.notes[label] = _why_no_patterns(self.label(rules), label, settings, len(scores))
        return proposal

    def _candidates(
        self,
        rules: Rules,
        labelling: Labelling,
        label: str,
        settings: BootstrapSettings,
        contexts: Sequence[Pattern],
    ) -> tuple[Made, Extractions]:
        """The patterns around the label's spans, and what they extract."""
        positive_slots = self.slots.within(labelling.by_label[label])
        indexed = self.contexts.candidates(positive_slots, settings.min_positives)
        target = self.slots.targets[int(np.bincount(self.slots.target[positive_slots], minlength=1).argmax())]
        given = [replace(context, target=(target,)) for context in contexts]
        if settings.term_finder == "estimate":
            keys = [key for key in labelling.keys if (term := rules.terms.get(key)) and term.label == label]
            given += target_rules(sorted(keys), self.matcher.layers.names)
        made = Made(self.contexts, indexed, given)
        rows, slots = self.contexts.extractions(indexed.key)
        more_rows, more_slots = self._extract_all(made.given)
        pairs = np.concatenate([rows, more_rows + len(indexed.key)]), np.concatenate([slots, more_slots])
        return made, Extractions.tally(len(made.length), *pairs, self.slots, labelling, label)

    def score_pattern(self, rules: Rules, label: str, pattern: Pattern, settings: BootstrapSettings) -> Item:
        """Any pattern, whatever its target, with its evidence from the whole corpus."""
        labelling = self.label(rules)
        spans = self.matcher.match(pattern)
        slots = Slots.of_spans(self.corpus, spans[self.corpus.is_evidence[spans.start]])
        extractions = Extractions.tally(1, np.zeros(len(slots), int), np.arange(len(slots)), slots, labelling, label)
        scored = self._scored(rules, labelling, label, slots, extractions, np.ones(1, bool), settings)
        score = max(float(scored.scores(self.measures[settings.measure])[0]), 0) if scored.counts.p[0] else 0.0
        return Item("pattern", label, str(pattern), str(pattern), score, scored.evidence(0, settings.measure))

    def _scored(
        self,
        rules: Rules,
        labelling: Labelling,
        label: str,
        slots: Slots,
        extractions: Extractions,
        eligible: Bools,
        settings: BootstrapSettings,
    ) -> ScoredPatterns:
        """Estimate the patterns' unlabelled terms. One that the features know nothing of scores 0."""
        terms = extractions.unlabelled_terms(eligible)
        uses_estimate = self.measures[settings.measure].uses_estimate
        if slots is not self.slots:
            known, is_common = self._look_up([slots.keys[term] for term in terms.tolist()], uses_estimate)
        else:
            if uses_estimate not in self._looked_up:
                self._looked_up[uses_estimate] = self._look_up(slots.keys, uses_estimate)
            numbers, are_common = self._looked_up[uses_estimate]
            known, is_common = numbers[terms], are_common[terms]
        rows = known[known >= 0]
        if uses_estimate:
            estimate, number = self.discovery.estimate(rules, labelling, settings), rules.labels.index(label)
            names, values = list(estimate.logits), estimate.view_scores(rows, number)[:, :-1]
            means = estimate.shares[rows, number + 1]
        else:
            mean = self.term_step.score(
                rules, labelling, label, rows, settings.pattern_features, lambda: self._learned(rules, labelling, label)
            )
            names, values, means = mean.feature_names, mean.features, mean.score
        features, score = np.zeros((len(terms), len(names))), np.zeros(len(terms))
        features[known >= 0], score[known >= 0] = values, means
        texts = [term.text if (term := rules.terms.get(key)) else key for key in labelling.keys]
        estimates = TermScores(terms, names, features, score * ~is_common, is_common)
        return ScoredPatterns(slots, extractions, np.flatnonzero(eligible), estimates, texts)

    def _look_up(self, keys: Sequence[str], uses_estimate: bool) -> tuple[Ints, Bools]:
        """Each term's number among those that have scores, or -1; and whether it is a common word."""
        numbers = (self.discovery.slots if uses_estimate else self.slots).numbers
        common = common_words(self.corpus.language, self._fixed.common_words)
        return ints(numbers.get(key, -1) for key in keys), np.array([key.lower() in common for key in keys], bool)

    def term_vectors(self, items: Sequence[Item], settings: BootstrapSettings) -> Floats:
        """Proposed terms by their meaning or, without an encoder, by their features."""
        if settings.term_finder == "estimate" and isinstance(
            meaning := self.discovery.views.matrices.get("Meaning"), np.ndarray
        ):
            return meaning[ints(self.discovery.slots.numbers[item.content] for item in items)]
        return np.array([item.evidence["features"] for item in items])

    def propose_terms(
        self, rules: Rules, settings: BootstrapSettings, *, attended: bool = False, with_evidence: bool = True
    ) -> Proposal:
        labelling = self.label(rules)
        learned = {label: self._learned(rules, labelling, label) for label in rules.labels}
        if settings.term_finder == "patterns":
            return self.term_step.propose(rules, labelling, learned, settings, with_evidence=with_evidence)

        def patterns_of(label: str, key: str) -> list[tuple[str, float]]:
            return finders(rules, label, learned[label], self.slots.numbers.get(key, -1))

        estimate = self.discovery.estimate(rules, labelling, settings)
        return self.discovery.propose(rules, estimate, settings, patterns_of, attended=attended)

    def _learned(self, rules: Rules, labelling: Labelling, label: str) -> Extractions:
        """What the label's accepted patterns extract now."""
        patterns = [pattern for name, pattern in rules.patterns if name == label]
        return Extractions.tally(len(patterns), *self._extract_all(patterns), self.slots, labelling, label)

    def _extract_all(self, patterns: Sequence[Pattern]) -> tuple[Ints, Ints]:
        found = [self._extract(pattern) for pattern in patterns]
        return np.repeat(np.arange(len(found)), ints(map(len, found))), np.concatenate([ints(), *found])

    def _extract(self, pattern: Pattern) -> Ints:
        if (slots := self._slots_of_pattern.get(pattern)) is None:
            slots = self.slots.spans.rows_of(self.matcher.match(pattern))
            slots = slots[slots >= 0]
            if not pattern.labels:
                self._slots_of_pattern[pattern] = slots
        return slots


def _why_no_patterns(labelling: Labelling, label: str, settings: BootstrapSettings, candidates: int) -> str:
    found = len(np.unique(labelling.term[labelling.label == labelling.labels.index(label)]))
    if not found:
        return "None of its terms occurs in the text. Check their spelling, or add seeds."
    if found < settings.min_positives:
        return f"A pattern needs {settings.min_positives} different terms, and only {found} occurs. Add seeds."
    if not candidates:
        return (
            f"No context holds {settings.min_positives} of its terms and also a new one. "
            "Add seeds or text, or lower the setting min_context."
        )
    return "No new pattern is good enough yet. Accept more terms, or lower lowest_threshold or min_pattern_precision."


def ranked_rows(made: Made, scored: ScoredPatterns, scores: Floats) -> Ints:
    """Ties go to more positives, then less context, then the first in the text."""
    return np.lexsort((made.place[scored.rows], made.length[scored.rows], -scored.counts.p, -scores))


def new_patterns(
    rules: Rules, label: str, made: Made, scored: ScoredPatterns, scores: Floats, lowest: float
) -> Iterator[tuple[int, Pattern]]:
    """Best first, without those that were rejected or that contain a chosen one."""
    chosen = {pattern for name, pattern in rules.patterns if name == label}
    for row in ranked_rows(made, scored, scores).tolist():
        if not scores[row] >= lowest:
            return
        pattern = made.pattern(int(scored.rows[row]))
        if (label, pattern) not in rules.rejected_patterns and chosen.isdisjoint(pattern.shortenings()):
            chosen.add(pattern)
            yield row, pattern
