"""The part of the API that compares measures. Its runs and judgements are stored beside the log, never in it."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from patternlearn.arrays import Floats
from patternlearn.bootstrap.features import Feature, TermFacts
from patternlearn.bootstrap.measures import MEASURES, Counts, Measure
from patternlearn.corpus.documents import Document
from patternlearn.errors import InputError
from patternlearn.evaluation.truth import GoldJudge, Truth, listed_truth
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import Rules, Term
from patternlearn.progress import Progress, silent
from patternlearn.project.inducing import gold_documents
from patternlearn.project.seeding import settle_seeds
from patternlearn.project.settings import Settings
from patternlearn.project.workspace import Workspace

if TYPE_CHECKING:
    from patternlearn.bootstrap.learner import Learner
    from patternlearn.evaluation.comparison import Comparison
    from patternlearn.evaluation.rankings import Rankings

OwnMeasure = Callable[[Counts], Floats]
OwnFeature = Callable[[TermFacts], Floats]
Seeds = Iterable[tuple[str, str]]
GoldSource = Sequence[Document] | Sequence[tuple[str, str]]
MAX_SAMPLES, MAX_ROUNDS = 50, 1000


class Comparing:
    _space: Workspace

    def _private_learner(
        self, settings: Settings, measures: Mapping[str, OwnMeasure], features: Mapping[str, OwnFeature] = {}
    ) -> "Learner":
        """One that the project's own rounds do not share."""
        space = self._space
        if taken := [name for name in measures if name in MEASURES]:
            raise InputError(f"{taken[0]!r} names a built-in measure. Give yours another name.")
        with space.lock:
            if not space.state().rules.terms:
                raise InputError("Measures are compared from seeds, and this project has none. Add some first.")
            layers = space.layers(learning=True)
            learner = space.new_learner(
                Matcher(layers.corpus, layers), Labeller(layers.corpus, fuzzy=settings.fuzzy), settings
            )
        learner.measures |= {name: Measure(score, "Your own measure.") for name, score in measures.items()}
        learner.features |= {name: Feature(score, reads_patterns=True) for name, score in features.items()}
        return learner

    def rankings(
        self, own_measures: Mapping[str, OwnMeasure] = {}, progress: Progress = silent
    ) -> dict[str, "Rankings"]:
        """For each label, how every measure ranks the patterns around today's lexicon."""
        from patternlearn.evaluation.rankings import Rankings

        space = self._space

        def rank() -> dict[str, Rankings]:
            state = space.log.state
            is_shared = state.rules.terms and not own_measures
            learner = space.learner() if is_shared else self._private_learner(state.settings, own_measures)
            learner.prepare(state.settings, progress, learner.measures)
            return Rankings.of_labels(learner, state.rules, state.settings, list(learner.measures))

        with space.lock:
            space.index(progress)
            return space.part("rankings", (space.log.last, dict(own_measures)), rank)

    @property
    def comparison_settings(self) -> Settings:
        """Where terms come from the estimate, the measure does not touch them, so the paper's loop stands in."""
        own = self._space.state().settings
        return own if own.term_finder == "patterns" else Settings.preset("paper").changed(encoder=own.encoder)

    def compare(
        self,
        *,
        measures: Sequence[str] = tuple(MEASURES),
        own_measures: Mapping[str, OwnMeasure] = {},
        own_features: Mapping[str, OwnFeature] = {},
        rounds: int = 20,
        samples: int | Sequence[Seeds] = 1,
        ablate: bool = False,
        random_seed: int = 0,
        gold: GoldSource | None = None,
        changes: Mapping[str, object] = {},
        progress: Progress = silent,
    ) -> "Comparison":
        """Run the paper's loop under each measure from the same seeds, and save the runs.

        `samples` is how many draws to make from the seeds, or the lists of seeds themselves.
        """
        from patternlearn.evaluation.comparison import Comparison, Run
        from patternlearn.evaluation.runs import SAMPLE_SHARE, run, seed_samples, systems

        space = self._space
        settings = self.comparison_settings.changed(**changes)
        if settings.term_finder != "patterns":
            raise InputError("Measures differ only where terms come from patterns. Leave term_finder as it is.")
        names = [*dict.fromkeys(settings.changed(measure=name).measure for name in measures), *own_measures]
        count = samples if isinstance(samples, int) else len(samples)
        if not (names and 1 <= count <= MAX_SAMPLES and 1 <= rounds <= MAX_ROUNDS):
            raise InputError(f"Choose at least one measure, 1 to {MAX_SAMPLES} samples and 1 to {MAX_ROUNDS} rounds.")
        space.corpus(progress)
        learner = self._private_learner(settings, own_measures, own_features)
        settings = settings.model_copy(update={"pattern_features": (*settings.pattern_features, *own_features)})
        if isinstance(samples, int):
            seeds = seed_samples(space.log.state.rules.seeds(), samples, random_seed)
            drawn = (
                f"{count} draws of {SAMPLE_SHARE:.0%} of the seeds (random seed {random_seed})"
                if count > 1
                else "the project's seeds"
            )
        else:
            seeds, drawn = [_as_rules(sample, space.language) for sample in samples], f"{count} given lists of seeds"
        variants = systems(settings, names, ablate=ablate)
        learner.prepare(settings, progress, [variant.measure for variant in variants.values()])

        runs: list[Run] = []
        for number, sample in enumerate(seeds, 1):
            for system, variant in variants.items():
                gains = []
                for done, learned in enumerate(run(learner, sample, variant, rounds), 1):
                    gains += learned
                    progress("Comparing", len(runs) * rounds + done, count * len(variants) * rounds)
                runs.append(Run(system, number, gains))
        method = (
            f"{rounds} rounds of up to {settings.patterns_per_round} patterns and {settings.terms_per_round} terms "
            f"({settings.targets}) a label, from {drawn}."
        )
        labels = list(dict.fromkeys(label for sample in seeds for label in sample.labels))
        judged = None if gold is None else self._judged(Comparison("", labels, runs, method), gold)
        with space.transaction(write=True) as store:
            name = f"{len(store.fact_names('comparison ')) + 1}: {datetime.now():%Y-%m-%d %H:%M}"
            saved = {"labels": labels, "runs": runs, "method": method, "settings": settings.model_dump()}
            store.set_fact(f"comparison {name}", saved)
            store.set_fact(f"gold {name}", judged)
        return self.comparison(name)

    @property
    def comparisons(self) -> list[str]:
        """The names of the saved comparisons, the newest first."""
        with self._space.transaction() as store:
            return sorted(store.fact_names("comparison "), key=lambda name: -int(name.partition(":")[0]))

    def _saved(self, name: str) -> "Comparison":
        from patternlearn.evaluation.comparison import Comparison, Run
        from patternlearn.evaluation.runs import Gain

        def load() -> Comparison:
            with self._space.transaction() as store:
                if not (saved := store.fact(f"comparison {name}")):
                    raise InputError(f"There is no comparison {name!r}. Run one first.")
            runs = [Run(system, sample, list(map(Gain._make, gains))) for system, sample, gains in saved["runs"]]
            return Comparison(name, saved["labels"], runs, saved["method"])

        return self._space.part("comparison", name, load)

    def comparison(self, name: str) -> "Comparison":
        """A saved comparison, judged by its gold or else the project's, and by your judgements, which overrule both."""
        space, saved = self._space, self._saved(name)
        with space.transaction() as store:
            given, own = store.fact(f"gold {name}"), store.judgements("term")
            revision = space.log.last
        if given:
            truth, sources = {(label, key): right for label, key, right in given["truth"]}, [given["source"]]
        else:
            truth = dict(space.part("truth", (name, revision), lambda: self._truth(saved, gold_documents(space))))
            sources = ["the project's gold spans"] * bool(truth)
        judged = {term: own[term] for term in saved.pool if term in own}
        sources += [f"{len(judged):,} of your judgements"] * bool(judged)
        return replace(saved, truth=truth | judged, truth_source=" and ".join(sources) or saved.truth_source)

    def _truth(self, saved: "Comparison", documents: Sequence[Document]) -> Truth:
        if not any(document.spans for document in documents):
            return {}
        return GoldJudge.of_documents(documents, self._space.language).truth(saved.pool)

    def set_gold(self, name: str, gold: GoldSource) -> "Comparison":
        """Judge a saved comparison by annotated documents, or by a list of (label, term)."""
        judged = self._judged(self._saved(name), gold)
        with self._space.transaction(write=True) as store:
            store.set_fact(f"gold {name}", judged)
        return self.comparison(name)

    def _judged(self, saved: "Comparison", gold: GoldSource) -> dict[str, Any]:
        """What is stored of a gold: its verdicts on the pool."""
        if documents := [entry for entry in gold if isinstance(entry, Document)]:
            truth, source = self._truth(saved, documents), "the gold spans that you gave"
        else:
            listed = [entry for entry in gold if not isinstance(entry, Document)]
            truth = listed_truth(listed, saved.pool, self._space.language)
            is_complete = all(label for label, _ in listed)
            source = "your gold list" + " (it names no wrong term, so it is taken as complete)" * is_complete
        if saved.pool and not truth:
            raise InputError(f"The gold judges none of the terms. Check that its labels are {', '.join(saved.labels)}.")
        return {"source": source, "truth": [(*term, right) for term, right in truth.items()]}

    def terms_to_judge(self, comparison: "Comparison") -> list[tuple[str, str]]:
        """The unjudged pool as (label, key), in an order that gives no system away. Early rounds come first."""
        pool = {term: gain for term, gain in comparison.pool.items() if term not in comparison.truth}
        return sorted(pool, key=lambda term: ((pool[term].round - 1) // 5, zlib.crc32(term[1].encode())))

    def judge_term(self, label: str, key: str, right: bool | None) -> None:
        """For comparisons only: the lexicon does not change. None takes a judgement back."""
        with self._space.transaction(write=True) as store:
            store.judge("term", (label, key), right)


def _as_rules(seeds: Seeds, language: str) -> Rules:
    keyed, _ = settle_seeds(seeds, language)
    return Rules(sorted({seed.label for seed in keyed if seed.label}), {seed.key: Term(*seed) for seed in keyed})
