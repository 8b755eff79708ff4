"""Terms as items, with the evidence of the refined weights."""

import math
from functools import cached_property

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Floats, Ints, ints
from patternlearn.corpus.phrases import Fit
from patternlearn.corpus.spans import Spans
from patternlearn.learners.default.cards import EXAMPLES_KEPT, FINDS_SHOWN, LIKE_KEPT, term_vectors
from patternlearn.learners.default.estimate import term_model
from patternlearn.learners.default.forecast import Forecast
from patternlearn.learners.default.spellings import Spellings
from patternlearn.models.calibration import log_odds_of
from patternlearn.models.features import CALIBRATION, OTHER_LABELS, PATTERNS, START
from patternlearn.models.reasons import FEATURE_NAMES
from patternlearn.models.softmax import softmax
from patternlearn.patterns.items import Evidence, Item, examples
from patternlearn.snapshot import Snapshot

_USES_SCORED = 12
_MOST_TERMS_COMPARED = 2000


class ForecastCards:
    def __init__(self, snapshot: Snapshot, forecast: Forecast) -> None:
        self._snapshot, self._forecast, self._rules = snapshot, forecast, snapshot.rules
        self._corpus, views = snapshot.learning.corpus, term_model(snapshot).views
        self._candidates, self._spellings = views.slots, snapshot.learning.cache.get(Spellings, views)
        self._likely = forecast.pool.spans[forecast.best >= tuning.LABELLED_FROM]

    def items(self, spans: Spans, texts: list[str]) -> list[Item | None]:
        """For the term of each span; None if a person has decided it, or it would label nothing."""
        keys = self._corpus.term_keys(spans)
        self._spellings.look_up([number for number in self._candidates.terms_like(spans).tolist() if number >= 0])
        uses = self._uses(keys)
        scored = [self._standing_alone(own) for own in uses]
        every, bounds = Spans.concatenate(scored), np.cumsum([len(own) for own in scored])[:-1]
        bonus = self._forecast.pattern_bonus(every)[:, None, 1:]
        parts = np.split(np.concatenate([self._forecast.log_odds_by_feature(every), bonus], axis=1), bounds)
        return [
            self._item(key, text, own, part.mean(axis=0)) if len(own) and self._is_open(key) else None
            for key, text, own, part in zip(keys, texts, uses, parts, strict=True)
        ]

    def _is_open(self, key: str) -> bool:
        rules, known = self._rules, self._rules.terms.get(key)
        is_refused = key in rules.dropped_terms or any((label, key) in rules.rejected_terms for label in rules.labels)
        return not is_refused and (not known or known.is_guess)

    def _uses(self, keys: list[str]) -> list[Spans]:
        """In the whole text, outside a person's longer terms and repeated sentences."""
        learning = self._snapshot.learning
        found, matches = learning.term_index.find(set(keys), {})
        is_free = self._corpus.is_evidence[matches.start] & (matches.fit <= Fit.LEMMAS)
        is_free &= learning.labelling.without_guesses.holders(matches.spans) < 0
        numbers = {key: number for number, key in enumerate(found)}
        return [matches.spans[is_free & (matches.phrase == numbers.get(key, -1))].distinct() for key in keys]

    def _standing_alone(self, uses: Spans) -> Spans:
        """A spread of them, if possible without those that seem to be part of a longer span."""
        spread = uses[:: len(uses) // _USES_SCORED + 1]
        alone = spread[~spread.lie_inside(self._likely)]
        return alone if len(alone) else spread

    def _item(self, key: str, text: str, uses: Spans, parts: Floats) -> Item:
        """`parts` is features × labels."""
        start = self._forecast.typical_log_odds
        log_odds = start + parts.sum(axis=0)
        number = int(log_odds.argmax())
        label, chance = self._rules.labels[number], softmax(np.append(0, log_odds)[None])[0, number + 1]
        score = self._forecast.term_calibration.confidence(chance)
        reasons = {START: start[number], **dict(zip([*FEATURE_NAMES, PATTERNS], parts[:, number], strict=True))}
        reasons[OTHER_LABELS] = log_odds_of(chance) - log_odds[number]
        reasons[CALIBRATION] = log_odds_of(score) - log_odds_of(chance)
        finders, finds = self._finders(uses, label)
        spread = range(0, len(uses), math.ceil(len(uses) / EXAMPLES_KEPT))
        shown = uses[ints(dict.fromkeys([*finds[:FINDS_SHOWN].tolist(), *spread]))[:EXAMPLES_KEPT]]
        evidence = Evidence(
            occurrences=len(uses),
            reasons=[(name, round(float(part), 3)) for name, part in reasons.items()],
            chance=round(float(chance), 4),
            patterns=finders,
            like=self._most_like(key, label),
            examples=examples(self._corpus, shown, ["unlabelled"] * len(shown)),
        )
        evidence |= self._other_spellings(key, label)
        if key in self._rules.terms:
            evidence["reviews_a_guess"] = True
        return Item("term", label, key, text, round(float(score), 4), evidence)

    def _finders(self, uses: Spans, label: str) -> tuple[list[tuple[str, float]], Ints]:
        """The patterns that raised its score, those that match it most often first; and the uses that they match."""
        found = {
            known: np.flatnonzero(matches.rows_of(uses) >= 0)
            for known, matches in self._forecast.matches.items()
            if known.label == label
        }
        finders = sorted((known for known in found if len(found[known])), key=lambda known: -len(found[known]))
        return [(str(known.pattern), known.score) for known in finders], np.concatenate([ints(), *found.values()])

    @cached_property
    def _known(self) -> dict[str, tuple[list[str], Floats]]:
        """By label, the keys and the vectors of a person's terms that occur."""
        terms = [term for term in self._snapshot.learning.labelling.terms if term and not (term.is_guess or term.group)]
        keys = {label: [term.key for term in terms if term.label == label] for label in self._rules.labels}
        keys = {label: own[:: len(own) // _MOST_TERMS_COMPARED + 1] for label, own in keys.items()}
        return {label: (own, term_vectors(self._snapshot, own)) for label, own in keys.items()}

    def _most_like(self, key: str, label: str) -> list[str]:
        keys, vectors = self._known[label]
        likeness = vectors @ term_vectors(self._snapshot, [key])[0]
        return [keys[row] for row in np.argsort(-likeness, kind="stable")[:LIKE_KEPT] if likeness[row] > 0]

    def _other_spellings(self, key: str, label: str) -> Evidence:
        slots, rules = self._candidates, self._rules
        if (term := slots.numbers.get(key)) is None:
            return Evidence(spellings=[])
        others = ints(
            n for n in self._spellings.of(term) if self._is_open(slots.keys[n]) and slots.keys[n] not in rules.terms
        )
        evidence = Evidence(spellings=list(zip((slots.keys[n] for n in others), slots.spellings(others), strict=True)))
        if origin := self._spellings.origin_with_columns(term, label, rules):
            evidence["spells"] = origin
        return evidence
