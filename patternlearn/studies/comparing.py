"""Comparing measures: on this round's candidates, and over whole runs from the same seeds."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from patternlearn.arrays import Floats
from patternlearn.corpus.documents import Document
from patternlearn.errors import InputError
from patternlearn.learners.rounds import prepare
from patternlearn.models.features import Feature, TermFacts
from patternlearn.models.measures import MEASURES, Counts, Measure
from patternlearn.patterns.rules import Rules
from patternlearn.patterns.seeds import seed_rules
from patternlearn.progress import Progress, silent
from patternlearn.settings.presets import Settings
from patternlearn.snapshot import Snapshot
from patternlearn.studies.comparison import Comparison, Run
from patternlearn.studies.rankings import Rankings
from patternlearn.studies.runs import SAMPLE_SHARE, run, seed_samples, systems
from patternlearn.studies.truth import GoldJudge, Truth, listed_truth

OwnMeasures = Mapping[str, Callable[[Counts], Floats]]
OwnFeatures = Mapping[str, Callable[[TermFacts], Floats]]
Seeds = Iterable[tuple[str, str]]
GoldSource = Sequence[Document] | Sequence[tuple[str, str]]
MAX_SAMPLES, MAX_ROUNDS = 50, 1000
_ROUNDS_JUDGED_TOGETHER = 5
_LEARNERS = {"patterns": "the paper's loop", "estimate": "the default learner"}


@dataclass(frozen=True)
class Plan:
    """What to compare. `samples` is how many draws to make from the seeds, or the lists of seeds themselves."""

    measures: Sequence[str] = tuple(MEASURES)
    own_measures: OwnMeasures = field(default_factory=dict)
    own_features: OwnFeatures = field(default_factory=dict)
    rounds: int = 20
    samples: int | Sequence[Seeds] = 1
    ablate: bool = False
    random_seed: int = 0
    preset: str | None = None
    """In place of the project's own settings."""
    changes: Mapping[str, object] = field(default_factory=dict)


def rankings(snapshot: Snapshot, own_measures: OwnMeasures, progress: Progress = silent) -> dict[str, Rankings]:
    """For each label, how every measure ranks the patterns around the lexicon."""
    return snapshot.derived(_rankings, dict(own_measures), progress=progress)


def _rankings(snapshot: Snapshot, own_measures: OwnMeasures, *, progress: Progress) -> dict[str, Rankings]:
    snapshot = _with_own(snapshot, own_measures, {})
    prepare(snapshot, progress, snapshot.measures)
    return Rankings.of_labels(snapshot, list(snapshot.measures))


def compare_measures(snapshot: Snapshot, plan: Plan, progress: Progress = silent) -> tuple[Comparison, Settings]:
    """The runs, and the settings that they shared."""
    own = snapshot.settings
    settings = (Settings.preset(plan.preset).changed(encoder=own.encoder) if plan.preset else own).changed(
        **plan.changes
    )
    names = [*dict.fromkeys(settings.changed(measure=name).measure for name in plan.measures), *plan.own_measures]
    count = plan.samples if isinstance(plan.samples, int) else len(plan.samples)
    if not (names and 1 <= count <= MAX_SAMPLES and 1 <= plan.rounds <= MAX_ROUNDS):
        raise InputError(f"Choose at least one measure, 1 to {MAX_SAMPLES} samples and 1 to {MAX_ROUNDS} rounds.")
    settings = settings.model_copy(update={"pattern_features": (*settings.pattern_features, *plan.own_features)})
    snapshot = replace(_with_own(snapshot, plan.own_measures, plan.own_features), settings=settings)
    samples, drawn = _samples(snapshot, plan)
    variants = systems(settings, names, ablate=plan.ablate)
    prepare(snapshot.with_rules(samples[0]), progress, [variant.measure for variant in variants.values()])

    runs: list[Run] = []
    for number, seeds in enumerate(samples, 1):
        for system, variant in variants.items():
            gains = []
            for done, learned in enumerate(run(replace(snapshot, rules=seeds, settings=variant), plan.rounds), 1):
                gains += learned
                progress("Comparing", len(runs) * plan.rounds + done, count * len(variants) * plan.rounds)
            runs.append(Run(system, number, gains))
    method = (
        f"{plan.rounds} rounds of up to {settings.patterns_per_round} patterns and {settings.terms_per_round} terms "
        f"({settings.targets}) a label, from {drawn}, by {_LEARNERS[settings.term_finder]}."
    )
    labels = list(dict.fromkeys(label for seeds in samples for label in seeds.labels))
    return Comparison("", labels, runs, method), settings


def _with_own(snapshot: Snapshot, measures: OwnMeasures, features: OwnFeatures) -> Snapshot:
    if taken := [name for name in measures if name in MEASURES]:
        raise InputError(f"{taken[0]!r} names a built-in measure. Give yours another name.")
    if not snapshot.rules.labelled_terms:
        raise InputError("Measures are compared from seeds, and this project has none. Add some first.")
    return replace(
        snapshot,
        measures={
            **snapshot.measures,
            **{name: Measure(score, "Your own measure.") for name, score in measures.items()},
        },
        features={
            **snapshot.features,
            **{name: Feature(score, reads_patterns=True) for name, score in features.items()},
        },
    )


def _samples(snapshot: Snapshot, plan: Plan) -> tuple[list[Rules], str]:
    """The seeds of each run, and how they were chosen."""
    if not isinstance(plan.samples, int):
        given = [seed_rules(seeds, snapshot.text.language) for seeds in plan.samples]
        return [
            replace(seeds, word_lists=snapshot.rules.word_lists) for seeds in given
        ], f"{len(given)} given lists of seeds"
    drawn = f"{plan.samples} draws of {SAMPLE_SHARE:.0%} of the seeds (random seed {plan.random_seed})"
    samples = seed_samples(snapshot.rules.seeds(), plan.samples, plan.random_seed)
    return samples, drawn if plan.samples > 1 else "the project's seeds"


def own_truth(snapshot: Snapshot, saved: Comparison) -> Truth:
    """By the project's gold spans. The runs keep the names that the labels had then."""
    return snapshot.derived(_own_truth, saved)


def _own_truth(snapshot: Snapshot, saved: Comparison) -> Truth:
    former, labels = snapshot.marks.former_labels, snapshot.rules.labels
    today = {label: label if label in labels else former.get(label.casefold()) or label for label in saved.labels}
    pool = [(today[label], key) for label, key in saved.pool]
    truth = _truth_of_spans(pool, list(snapshot.gold_documents.values()), snapshot.text.language)
    return {(label, key): truth[today[label], key] for label, key in saved.pool if (today[label], key) in truth}


def given_truth(saved: Comparison, gold: GoldSource, language: str) -> tuple[Truth, str]:
    """By annotated documents or by a list of (label, term), with its name."""
    if documents := [entry for entry in gold if isinstance(entry, Document)]:
        truth, source = _truth_of_spans(saved.pool, documents, language), "the gold spans that you gave"
    else:
        listed = [entry for entry in gold if not isinstance(entry, Document)]
        truth, source = listed_truth(listed, saved.pool, language), "your gold list"
        if all(label for label, _ in listed):
            source += " (it names no wrong term, so it is taken as complete)"
    if saved.pool and not truth:
        raise InputError(f"The gold judges none of the terms. Check that its labels are {', '.join(saved.labels)}.")
    return truth, source


def _truth_of_spans(pool: Iterable[tuple[str, str]], documents: Sequence[Document], language: str) -> Truth:
    if not any(document.spans for document in documents):
        return {}
    return GoldJudge.of_documents(documents, language).truth(pool)


def terms_to_judge(comparison: Comparison) -> list[tuple[str, str]]:
    """The unjudged pool as (label, key), in an order that gives no system away. Early rounds come first."""
    rounds = {term: gain.round for term, gain in comparison.pool.items() if term not in comparison.truth}
    return sorted(
        rounds, key=lambda term: ((rounds[term] - 1) // _ROUNDS_JUDGED_TOGETHER, zlib.crc32(term[1].encode()))
    )
