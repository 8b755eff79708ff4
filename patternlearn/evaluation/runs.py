"""Whole unattended runs from the same seeds. They are never shown any gold."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from patternlearn.bootstrap.learner import Learner
from patternlearn.bootstrap.settings import BootstrapSettings
from patternlearn.patterns.items import Item
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import NO_LABEL, Rule, Rules, Term

SAMPLE_SHARE = 0.7


class Gain(NamedTuple):
    """A term or a pattern that a run learned."""

    kind: str
    label: str
    key: str
    text: str
    round: int
    score: float


def systems(settings: BootstrapSettings, measures: Sequence[str], *, ablate: bool) -> dict[str, BootstrapSettings]:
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


def run(learner: Learner, seeds: Rules, settings: BootstrapSettings, rounds: int) -> Iterator[list[Gain]]:
    """What each round learns, until one learns nothing."""
    rules = seeds.copy()
    thresholds: dict[str, float] = {}
    for number in range(1, rounds + 1):
        patterns = learner.propose_patterns(rules, settings, thresholds, with_evidence=False)
        thresholds = patterns.thresholds
        accept(rules, patterns.items, number)
        terms = learner.propose_terms(rules, settings, with_evidence=False).items
        accept(rules, terms, number)
        if not (items := patterns.items + terms):
            return
        yield [Gain(item.kind, item.label, item.content, item.text, number, round(item.score, 4)) for item in items]


def accept(rules: Rules, items: Sequence[Item], number: int) -> None:
    for item in items:
        if item.kind == "term":
            rules.accept_term(Term(item.label, item.content, item.text, number, item.score, "auto"))
        else:
            pattern = parse_pattern(item.content)
            rules.patterns[item.label, pattern] = Rule(item.label, pattern, number, item.score, "auto", 1)
