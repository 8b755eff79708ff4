"""Whole unattended runs from the same seeds. They are never shown any gold."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from patternlearn.learners.rounds import unattended_round
from patternlearn.patterns.draft import decided
from patternlearn.patterns.rules import NO_LABEL, Rules, Term
from patternlearn.settings.presets import Settings
from patternlearn.snapshot import Snapshot

SAMPLE_SHARE = 0.7


class Gain(NamedTuple):
    """A term or a pattern that a run learned."""

    kind: str
    label: str
    key: str
    text: str
    round: int
    score: float


def systems(settings: Settings, measures: Sequence[str], *, ablate: bool) -> dict[str, Settings]:
    """Each measure; and the paper's with each feature alone and each left out, as in its Tables 2 and 3."""
    changes: dict[str, dict[str, object]] = {name: {"measure": name} for name in measures}
    if ablate and len(features := settings.pattern_features) > 1:
        subsets: dict[str, tuple[str, ...]] = {f"only {name}": (name,) for name in features}
        subsets |= {f"minus {name}": tuple(other for other in features if other != name) for name in features}
        changes |= {name: {"measure": "GuptaManning", "pattern_features": kept} for name, kept in subsets.items()}
    # Not `changed`, which knows only the built-in names.
    return {name: settings.model_copy(update=change) for name, change in changes.items()}


def seed_samples(seeds: Rules, count: int, random_seed: int) -> list[Rules]:
    """The seeds themselves or, for a spread, several draws of 70% of each label's."""
    if count == 1:
        return [seeds]
    generator, samples = random.Random(random_seed), []
    for _ in range(count):
        kept: list[Term] = []
        for label in [*seeds.labels, NO_LABEL]:
            terms = [term for term in seeds.terms.values() if term.label == label]
            size = max(round(SAMPLE_SHARE * len(terms)), min(len(terms), 2)) if label else len(terms)
            kept += generator.sample(terms, size)
        samples.append(Rules(seeds.labels, {term.key: term for term in kept}, word_lists=seeds.word_lists))
    return samples


def run(snapshot: Snapshot, rounds: int) -> Iterator[list[Gain]]:
    """What each round learns, until one learns nothing."""
    thresholds: Mapping[str, float] = {}
    for number in range(1, rounds + 1):
        taken = unattended_round(snapshot, thresholds, with_evidence=False)
        if taken.is_empty:
            return
        items, thresholds = taken.patterns.items + taken.terms.items, taken.patterns.thresholds
        kept = decided(snapshot.rules, taken.terms.withdrawn, "withdraw")
        snapshot = snapshot.with_rules(decided(kept, items, "accept", "auto", number))
        yield [Gain(item.kind, item.label, item.content, item.text, number, round(item.score, 4)) for item in items]
